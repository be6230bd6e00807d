//! The games of a server. Those in use are in memory; the others sleep in their files until they are asked for.

mod in_play;
mod moment;
mod routes;
mod seating;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nimlab::record::{SaveFile, SavedGame, Setup, Sitting};
use nimlab::{Game, Job, Position};
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};

pub(super) use in_play::Match;
use in_play::{State, Venue};
pub(super) use moment::Moment;
pub(super) use routes::routes;
pub(super) use seating::Terms;
use seating::{Seating, file_name, no_such_game};

use super::folder::{Folder, as_failure};
use super::key::{Caller, Key, fresh_id, is_id};
use super::lanes::{Lanes, at_once};
use super::limits;
use super::refusal::{Answer, Refusal};

/// What a table of single piles takes for each heap, at most.
const BYTES_A_HEAP: u64 = 4;
const TIDYING: Duration = Duration::from_secs(60);
const TIDYINGS_A_SWEEP: u64 = 60;

struct Entry {
    /// Empty while the game is being read. There is never a second `Match` of a game that could write its file.
    game: Arc<OnceCell<Arc<Match>>>,
    last_used: Instant,
}

impl Entry {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.game) > 1 || self.game.get().is_some_and(|game| Arc::strong_count(game) > 1)
    }
}

pub(super) struct Games {
    venue: Arc<Venue>,
    awake: Mutex<HashMap<String, Entry>>,
    places: Arc<Semaphore>,
    stored: AtomicUsize,
}

/// The places in memory that a game takes, which was solved under this job.
fn places_for(sitting: &Sitting, job: &Job) -> usize {
    let (game, largest) = (sitting.record().game(), sitting.record().start().largest());
    1 + ((job.most_bytes_held() + BYTES_A_HEAP * largest + game.bytes_held()) / 1_000_000) as usize
}

impl Games {
    pub(super) fn new(folder: Arc<Folder>, lanes: Arc<Lanes>) -> Self {
        let venue = Arc::new(Venue { folder, lanes });
        Self { venue, awake: Mutex::default(), places: Arc::new(Semaphore::new(limits::PLACES)), stored: 0.into() }
    }

    fn awake(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.awake.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None while the game sleeps, and then it does not change. This neither wakes it nor keeps it awake.
    pub(super) fn peek(&self, id: &str) -> Option<Arc<Moment>> {
        Some(self.awake().get(id)?.game.get()?.now())
    }

    /// A person's seat without a key gets an invitation.
    pub(super) async fn create(
        &self,
        setup: impl FnOnce(&Job) -> Answer<Setup> + Send + 'static,
        terms: Terms,
        keys: [Option<Key>; 2],
    ) -> Answer<Arc<Match>> {
        let stored = self.stored.load(Ordering::Relaxed);
        Refusal::past(stored + 1, limits::STORED_GAMES, "games in its folder; its owner must move some away")?;
        let begun = self.venue.lanes.openings.run(|job| {
            let sitting = setup(job)?.begin(job)?;
            Ok((places_for(&sitting, job), sitting))
        });
        let (places, sitting) = begun.await?;
        if sitting.is_over() {
            return Err(Refusal::input(format!("no move can be made from {}", sitting.record().start().abridged())));
        }
        let (places, id, venue) = (self.take_places(places)?, fresh_id(), self.venue.clone());
        let is_open = (0..2).any(|seat| keys[seat].is_none() && !sitting.is_agent(seat));
        let record = format!("{}-{id}.json", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S"));
        let seating = Seating { record, terms, keys, invitation: is_open.then(Key::fresh), undo_asked: None };
        let game = at_once(move || {
            fs::create_dir_all(venue.folder.records(seating.terms.room.as_deref())).map_err(nimlab::Error::from)?;
            let file = SaveFile::new(seating.record_path(&venue.folder)).map_err(as_failure)?;
            let mut state = State { sitting, seating, file };
            state.save(&venue.folder, &id, None)?;
            let moment = Moment::of(&id, &state.sitting, &state.seating);
            Ok(Match::new(venue, state, moment, places))
        });
        let game = game.await?;
        self.stored.fetch_add(1, Ordering::Relaxed);
        let game = self.entry(&game.now().id).get_or_init(async || game).await.clone();
        game.prompt_computer();
        Ok(game)
    }

    /// Wakes the game if need be.
    pub(super) async fn find(&self, id: &str) -> Answer<Arc<Match>> {
        if !is_id(id) || !self.awake().contains_key(id) && self.venue.folder.age(&file_name(id)).is_none() {
            return Err(no_such_game());
        }
        self.entry(id).get_or_try_init(|| self.wake(id)).await.cloned()
    }

    /// Reads a game's record without waking it. It blocks.
    pub(super) fn saved(&self, id: &str, job: &Job) -> Answer<SavedGame> {
        Seating::read(&self.venue.folder, id)?.saved_game(&self.venue.folder, job)
    }

    fn entry(&self, id: &str) -> Arc<OnceCell<Arc<Match>>> {
        let mut awake = self.awake();
        let entry = awake.entry(id.into()).or_insert_with(|| Entry { game: Arc::default(), last_used: Instant::now() });
        if entry.game.get().is_some_and(|game| game.scene().is_spoilt) {
            entry.game = Arc::default();
        }
        entry.last_used = Instant::now();
        entry.game.clone()
    }

    async fn wake(&self, id: &str) -> Answer<Arc<Match>> {
        let (id, folder) = (id.to_owned(), self.venue.folder.clone());
        let read = self.venue.lanes.waking.run(move |job| {
            let seating = Seating::read(&folder, &id)?;
            let file = SaveFile::resumed(seating.record_path(&folder));
            let sitting = Setup::resuming(seating.saved_game(&folder, job)?).begin(job)?;
            Ok((places_for(&sitting, job), Moment::of(&id, &sitting, &seating), State { sitting, seating, file }))
        });
        let (places, moment, state) = read.await?;
        let game = Match::new(self.venue.clone(), state, moment, self.take_places(places)?);
        game.prompt_computer();
        Ok(game)
    }

    fn take_places(&self, wanted: usize) -> Answer<OwnedSemaphorePermit> {
        let needed = if wanted > 1 { wanted + limits::PLACES_FOR_SMALL_GAMES } else { wanted };
        let take = || {
            let places = Some(self.places.clone()).filter(|places| places.available_permits() >= needed);
            places?.try_acquire_many_owned(wanted as u32).ok()
        };
        let after_making_room = || {
            self.let_sleep(Duration::ZERO);
            take()
        };
        take().or_else(after_making_room).ok_or_else(|| match wanted {
            1 => Refusal::busy(format!(
                "this server has room for {} open games, and is full; try again soon",
                limits::PLACES
            )),
            _ => Refusal::busy("this server has no room for so large a game just now; try smaller piles"),
        })
    }

    fn let_sleep(&self, idle: Duration) {
        let is_idle = |_: &String, entry: &mut Entry| {
            if entry.is_in_use() {
                entry.last_used = Instant::now();
                return false;
            }
            entry.last_used.elapsed() >= idle
        };
        // They are freed after the lock is.
        let _sleepers: Vec<_> = self.awake().extract_if(is_idle).collect();
    }

    /// Keeps all but the owner from learning elsewhere what hints that are off would tell. It goes by the position and not
    /// by who asks, since a key is had for nothing.
    pub(super) fn refuse_help(&self, caller: &Caller, game: &Game, position: &Position) -> Answer<()> {
        let live_piles = |position: &Position| {
            let mut sizes: Vec<u64> = position.sizes().filter(|&size| size > 0).collect();
            sizes.sort_unstable();
            sizes
        };
        let moments: Vec<_> = self.awake().values().filter_map(|entry| Some(entry.game.get()?.now())).collect();
        let (asked, rules) = (live_piles(position), (game.rule(), game.convention()));
        let forbids = |now: &Arc<Moment>| {
            let (terms, played) = (&now.seating.terms, now.record().game());
            let is_contest =
                !terms.hints && !now.is_over && (terms.room.is_some() || now.seating.is_between_two_browsers());
            is_contest && (played.rule(), played.convention()) == rules && live_piles(now.record().position()) == asked
        };
        let refusal = "two people are playing that very position with hints off; ask again when they have moved on";
        if !caller.is_owner && moments.iter().any(forbids) { Err(Refusal::forbidden(refusal)) } else { Ok(()) }
    }

    /// Lets idle games sleep and sweeps the folder, for ever.
    pub(super) async fn keep_tidy(&self) {
        for tidying in 0.. {
            self.let_sleep(limits::IDLE);
            if tidying % TIDYINGS_A_SWEEP == 0 {
                let _ = self.sweep().await;
            }
            tokio::time::sleep(TIDYING).await;
        }
    }

    /// Counts the records. Of old games, it deletes those that nobody joined, and the seats of those whose record the
    /// owner has taken away.
    async fn sweep(&self) -> Answer<()> {
        let (folder, awake) = (self.venue.folder.clone(), self.awake().keys().cloned().collect::<HashSet<_>>());
        let counted = at_once(move || {
            let has_record = |name: &&String| {
                let id = &name[seating::PREFIX.len()..];
                let Ok(seating) = Seating::read(&folder, id) else { return true };
                let record = seating.record_path(&folder);
                let is_old = folder.age(name) > Some(limits::INVITATION) && !awake.contains(id);
                let is_unplayed = |saved: SavedGame| saved.record().moves().is_empty();
                if is_old
                    && seating.invitation.is_some()
                    && seating.saved_game(&folder, &Job::new()).is_ok_and(is_unplayed)
                {
                    let _ = fs::remove_file(&record);
                }
                if is_old && !record.exists() {
                    let _ = folder.remove(name);
                }
                record.exists()
            };
            Ok(folder.names(seating::PREFIX)?.iter().filter(has_record).count())
        });
        self.stored.store(counted.await?, Ordering::Relaxed);
        Ok(())
    }
}
