//! Rooms, in which a class does its [`Exercise`](nimlab::record::Exercise).

mod register;
mod reports;
mod routes;
mod scene;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use nimlab::record::Sitting;
use nimlab::{Error, Job, Result};
use tokio::sync::{OnceCell, watch};

use register::Register;
pub(super) use routes::routes;
use scene::{Glimpse, Scene};

use super::folder::Folder;
use super::games::Terms;
use super::key::{Caller, Key};
use super::lanes::at_once;
use super::refusal::{Answer, Refusal};
use super::{Server, limits};

/// How often a room looks at its games.
const GLANCE: Duration = Duration::from_millis(500);

fn no_such_room() -> Refusal {
    Refusal::missing("there is no such room on this server; check the link or the code")
}

pub(super) struct Rooms(Mutex<BTreeMap<String, Arc<Room>>>);

impl Rooms {
    pub(super) fn open(folder: &Folder) -> Result<Self> {
        let registers = Register::read_all(folder).map_err(|error| Error::input(error.to_string()))?;
        Ok(Self(Mutex::new(registers.into_iter().map(|register| (register.id.clone(), Room::new(register))).collect())))
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Room>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It blocks.
    fn add(&self, register: Register, folder: &Folder) -> Answer<()> {
        let mut rooms = self.all();
        Refusal::past(rooms.len() + 1, limits::ROOMS, "rooms; delete one that is over")?;
        register.write(folder)?;
        rooms.insert(register.id.clone(), Room::new(register));
        Ok(())
    }
}

struct Room {
    /// Follows every move.
    scene: watch::Sender<Scene>,
    /// Follows only the register and the ends of games, which is all that students are shown.
    calm_scene: watch::Sender<Scene>,
    /// Held from reading the register to replacing it, so a pair that presses twice gets one game.
    turn: tokio::sync::Mutex<()>,
    /// An old room's games are read only if someone visits it.
    visited: OnceCell<()>,
}

impl Room {
    fn new(register: Register) -> Arc<Self> {
        let scene = Scene { register: Arc::new(register), games: Arc::default(), is_deleted: false };
        let (calm_scene, scene) = (watch::Sender::new(scene.clone()), watch::Sender::new(scene));
        Arc::new(Self { scene, calm_scene, turn: Default::default(), visited: OnceCell::new() })
    }

    /// The room, with its games as they now stand.
    async fn find(server: &Arc<Server>, id: &str) -> Answer<Arc<Self>> {
        let room = server.rooms.all().get(id).cloned().ok_or_else(no_such_room)?;
        let first_visit = async || {
            room.glance(server).await?;
            tokio::spawn(Self::keep_glancing(Arc::downgrade(&room), server.clone()));
            Answer::Ok(())
        };
        room.visited.get_or_try_init(first_visit).await?;
        room.glance(server).await?;
        Ok(room)
    }

    fn now(&self) -> Scene {
        self.scene.borrow().clone()
    }

    fn show(&self, is_news_to_students: bool, change: impl FnOnce(&mut Scene)) {
        self.scene.send_modify(|scene| {
            change(scene);
            if is_news_to_students {
                self.calm_scene.send_replace(scene.clone());
            }
        });
    }

    async fn keep_glancing(room: Weak<Self>, server: Arc<Server>) {
        while let Some(room) = room.upgrade() {
            let _ = room.glance(&server).await;
            tokio::time::sleep(GLANCE).await;
        }
    }

    /// A sleeping game does not change, nor does the result of a finished one, so each file is read once at most.
    async fn glance(&self, server: &Arc<Server>) -> Answer<()> {
        let (before, mut news, mut unread) = (self.now(), HashMap::new(), Vec::new());
        for id in before.register.exercise.begun().filter_map(|game| game.label()).filter(|id| !before.is_over(id)) {
            match (server.games.peek(id), before.games.get(id)) {
                (Some(now), known) => {
                    let seen =
                        Some(Glimpse::of(now.record(), now.is_over.then(|| now.record().ending().winner()).flatten()));
                    news.extend((known != Some(&seen)).then(|| (id.to_owned(), seen)));
                }
                (None, None) => unread.push(id.to_owned()),
                (None, Some(_)) => {}
            }
        }
        if !unread.is_empty() {
            let server = server.clone();
            let read = move |id: String| {
                let saved = server.games.saved(&id, &Job::new()).ok();
                (id, saved.map(|saved| Glimpse::of(saved.record(), saved.record().ending().winner())))
            };
            news.extend(at_once(move || Ok(unread.into_iter().map(read).collect::<Vec<_>>())).await?);
        }
        if !news.is_empty() {
            let begins_or_ends = news.iter().any(|(id, seen)| before.stage(id) != Glimpse::stage(seen.as_ref()));
            self.show(begins_or_ends, |scene| Arc::make_mut(&mut scene.games).extend(news));
        }
        Ok(())
    }

    /// Changes a copy of the register, saves it, and then shows it. The caller has the turn.
    async fn amend(&self, server: &Server, change: impl FnOnce(&mut Register) -> Answer<()>) -> Answer<()> {
        let (mut register, folder) = (self.now().existing()?.clone(), server.folder.clone());
        change(&mut register)?;
        let register = at_once(move || Ok(register.write(&folder).map(|()| Arc::new(register))?)).await?;
        self.show(true, |scene| scene.register = register);
        Ok(())
    }

    /// Carries a student's name and group into the records of their games.
    async fn correct_records(&self, server: &Server, student: u32) -> Answer<()> {
        let scene = self.now();
        let exercise = &scene.register.exercise;
        for fixture in exercise.begun().filter(|fixture| fixture.players().contains(&student)) {
            let Some(id) = fixture.label().filter(|id| scene.glimpse(id).is_some()) else { continue };
            let seat = usize::from(fixture.players()[1] == student);
            let (name, group) = (exercise.name(student).to_owned(), fixture.group().to_owned());
            let correct =
                move |sitting: &mut Sitting| sitting.rename(seat, &name).and_then(|()| sitting.regroup(&group));
            server.games.find(id).await?.edit(correct).await?;
        }
        Ok(())
    }

    /// The pair's next game, begun if need be, with the caller in the seat of each student that they are.
    async fn play(&self, server: &Arc<Server>, caller: &Caller, pair: [u32; 2]) -> Answer<String> {
        self.glance(server).await?;
        let scene = self.now();
        let register = scene.existing()?;
        if !pair.iter().any(|&student| register.is(caller, student)) {
            return Err(Refusal::forbidden("that game is not yours"));
        }
        let fixture = register.exercise.next_game(pair, |id| scene.is_over(id))?;
        let players = fixture.players();
        let own_keys = players.map(|student| caller.key.clone().filter(|_| register.is(caller, student)));
        let mut exercise = register.exercise.clone();
        if let Some(id) = fixture.label() {
            match server.games.find(id).await {
                Ok(game) => return game.reseat(own_keys).await.map(|()| id.to_owned()),
                // The owner has deleted its record, so it is owed again.
                Err(refusal) if refusal.is_missing() => exercise.strike_out(id),
                Err(refusal) => return Err(refusal),
            }
        }
        let key = |seat: usize| own_keys[seat].clone().or_else(|| register.latest_key(players[seat]).cloned());
        let keys = [0, 1].map(|seat| Some(key(seat).unwrap_or_else(Key::fresh)));
        let terms = Terms { hints: register.hints, undo: true, room: Some(register.id.clone()) };
        let (choice, owing) = (register.game.clone(), exercise.clone());
        let game = server.games.create(move |_| Ok(owing.setup(choice.game()?, players)?), terms, keys).await?;
        let id = game.now().id.clone();
        exercise.begin(players, &id)?;
        let begun = |register: &mut Register| {
            register.exercise = exercise;
            Ok(())
        };
        self.amend(server, begun).await?;
        self.glance(server).await.map(|()| id)
    }

    /// Its games stay, as ordinary records.
    async fn delete(&self, server: &Server) -> Answer<()> {
        let (register, folder) = (self.now().existing()?.clone(), server.folder.clone());
        let id = at_once(move || Ok(register.remove(&folder).map(|()| register.id)?)).await?;
        server.rooms.all().remove(&id);
        self.show(true, |scene| scene.is_deleted = true);
        Ok(())
    }
}
