//! A game in memory. It takes one step at a time, and shows nobody a step that is not on disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use nimlab::agents::AgentSpec;
use nimlab::record::{SaveFile, Sitting};
use nimlab::{Job, Result};
use serde_json::json;
use tokio::sync::{Mutex, OwnedSemaphorePermit, watch};

use super::moment::{Moment, Scene};
use super::seating::Seating;
use crate::web::folder::{self, Folder};
use crate::web::key::{Caller, Key};
use crate::web::lanes::{Lane, Lanes, at_once};
use crate::web::refusal::{Answer, Refusal};

/// What all games share.
pub(super) struct Venue {
    pub(super) folder: Arc<Folder>,
    pub(super) lanes: Arc<Lanes>,
}

/// What a step may change.
pub(super) struct State {
    pub(super) sitting: Sitting,
    pub(super) seating: Seating,
    pub(super) file: SaveFile,
}

impl State {
    /// The record goes first, so that a crash between the two files leaves an invitation open, and no seat nameless.
    pub(super) fn save(&mut self, folder: &Folder, id: &str, stored: Option<&Seating>) -> Result<()> {
        self.file.save(self.sitting.saved()).map_err(folder::as_failure)?;
        folder::settle(self.file.path())?;
        // Where something else has changed its file, the record goes on under another name.
        self.seating.record = self.file.path().file_name().unwrap_or_default().to_string_lossy().into();
        if json!(stored) == json!(self.seating) { Ok(()) } else { self.seating.write(folder, id) }
    }
}

pub(in crate::web) struct Match {
    venue: Arc<Venue>,
    state: Arc<Mutex<State>>,
    scene: watch::Sender<Scene>,
    is_thinking: AtomicBool,
    _places: OwnedSemaphorePermit,
}

/// An open socket.
pub(super) struct Presence(Arc<Match>, Option<Key>);

impl Match {
    pub(super) fn new(venue: Arc<Venue>, state: State, moment: Moment, places: OwnedSemaphorePermit) -> Arc<Self> {
        // Counting from the clock keeps versions growing when the game is read again. JavaScript holds these exactly.
        let version = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let scene = Scene { moment: Arc::new(moment), version, present: Vec::new(), trouble: None, is_spoilt: false };
        let (state, scene) = (Arc::new(Mutex::new(state)), watch::Sender::new(scene));
        Arc::new(Self { venue, state, scene, is_thinking: AtomicBool::new(false), _places: places })
    }

    pub(in crate::web) fn now(&self) -> Arc<Moment> {
        self.scene.borrow().moment.clone()
    }

    pub(super) fn scene(&self) -> Scene {
        self.scene.borrow().clone()
    }

    pub(super) fn watch(&self) -> watch::Receiver<Scene> {
        self.scene.subscribe()
    }

    fn show(&self, change: impl FnOnce(&mut Scene)) {
        self.scene.send_modify(|scene| {
            change(scene);
            scene.version += 1;
        });
    }

    /// Takes a step, saves it, and then shows it. A step that refuses must have changed nothing.
    /// Without a lane it runs at once, so it must be short.
    /// Also gives the scene just after the step, before any reply of the computer's.
    pub(super) async fn step<T: Send + 'static>(
        self: &Arc<Self>,
        lane: Option<&Lane>,
        step: impl FnOnce(&mut State, &Moment, &Job) -> Answer<T> + Send + 'static,
    ) -> Answer<(T, Scene)> {
        let (game, runtime) = (self.clone(), tokio::runtime::Handle::current());
        // All of this is one piece of work, which a client that leaves cannot cut in two.
        let work = move |state: &mut State, job: &Job| {
            let before = game.scene();
            before.check_unspoilt()?;
            let outcome = step(state, &before.moment, job)?;
            if let Err(error) = state.save(&game.venue.folder, &before.moment.id, Some(&before.moment.seating)) {
                game.show(|scene| scene.is_spoilt = true);
                return Err(Refusal::failure("that could not be saved", error));
            }
            let moment = Arc::new(Moment::of(&before.moment.id, &state.sitting, &state.seating));
            game.show(|scene| (scene.moment, scene.trouble) = (moment, None));
            let _within = runtime.enter();
            game.prompt_computer();
            Ok((outcome, game.scene()))
        };
        let state = self.state.clone();
        match lane {
            // The game stays free while the work waits for its turn.
            Some(lane) => lane.run(move |job| work(&mut state.blocking_lock(), job)).await,
            None => {
                let mut state = state.lock_owned().await;
                at_once(move || work(&mut state, &Job::new())).await
            }
        }
    }

    /// Has the computer move, if it is its turn and it is not thinking already.
    pub(super) fn prompt_computer(self: &Arc<Self>) {
        if self.now().awaits_computer() && !self.is_thinking.swap(true, Ordering::SeqCst) {
            tokio::spawn(self.clone().think());
        }
    }

    async fn think(self: Arc<Self>) {
        let now = self.now();
        let agent = now.record().name(now.record().seat_to_move()).parse();
        let is_quick = matches!(agent, Ok(AgentSpec::Random | AgentSpec::Optimal | AgentSpec::Noisy { .. }));
        if self.scene().trouble.is_some() {
            self.show(|scene| scene.trouble = None);
        }
        let turn = self.step((!is_quick).then_some(&self.venue.lanes.agents), |state, now, job| {
            if now.awaits_computer() { Ok(state.sitting.agent_turn(job)?) } else { Ok(()) }
        });
        let outcome = turn.await;
        self.is_thinking.store(false, Ordering::SeqCst);
        match outcome {
            // A quick player may have answered already.
            Ok(_) => self.prompt_computer(),
            Err(refusal) => self.show(|scene| scene.trouble = scene.moment.awaits_computer().then_some(refusal.error)),
        }
    }

    pub(super) fn attend(self: Arc<Self>, caller: &Caller) -> Presence {
        self.note_presence(caller.key.as_ref(), |present, key| present.push(key.clone()));
        self.prompt_computer();
        Presence(self, caller.key.clone())
    }

    /// Someone who watches may take a seat later, so all are noted, but only a player's coming and going is news.
    fn note_presence(&self, key: Option<&Key>, change: impl FnOnce(&mut Vec<Key>, &Key)) {
        let Some(key) = key else { return };
        self.scene.send_if_modified(|scene| {
            change(&mut scene.present, key);
            scene.version += 1;
            scene.moment.seating.keys.iter().flatten().any(|seated| seated == key)
        });
    }

    /// Gives each seat that has a key here to that key, as when a student goes on at another device.
    pub(in crate::web) async fn reseat(self: &Arc<Self>, keys: [Option<Key>; 2]) -> Answer<()> {
        let reseat = move |state: &mut State, _: &Moment, _: &Job| {
            state.seating.keys.iter_mut().zip(keys).for_each(|(seat, key)| *seat = key.or(seat.take()));
            Ok(())
        };
        self.step(None, reseat).await.map(drop)
    }

    /// A short change that is no player's step, such as a corrected name.
    pub(in crate::web) async fn edit(
        self: &Arc<Self>,
        edit: impl FnOnce(&mut Sitting) -> Result<()> + Send + 'static,
    ) -> Answer<()> {
        self.step(None, move |state, _, _| Ok(edit(&mut state.sitting)?)).await.map(drop)
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.note_presence(self.1.as_ref(), |present, key| {
            present.iter().position(|other| other == key).map(|index| present.swap_remove(index));
        });
    }
}
