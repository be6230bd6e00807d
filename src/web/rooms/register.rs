//! What is stored of a room: its terms, its exercise, and which browsers are which students.

use std::collections::BTreeMap;

use nimlab::Result;
use nimlab::record::Exercise;
use nimlab::store::Format;
use nimlab::text::quoted;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::web::choice::{self, GameChoice};
use crate::web::folder::{Folder, as_failure};
use crate::web::key::{Caller, Key, draw};
use crate::web::limits;
use crate::web::refusal::{Answer, Refusal};

const FORMAT: Format = Format::new("nimlab-room", 1);
const PREFIX: &str = "room-";
/// A room's code is typed from a projector, so none of these looks like another.
const CODE_LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const CODE_LENGTH: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Register {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) opened: String,
    pub(super) game: GameChoice,
    /// The game in words, which own rules would have to be compiled to give.
    pub(super) about: Value,
    pub(super) hints: bool,
    /// Whether new names are refused.
    pub(super) is_locked: bool,
    pub(super) exercise: Exercise,
    /// Each student's browsers, the latest last.
    keys: BTreeMap<u32, Vec<Key>>,
    pub(super) claims: BTreeMap<u32, Claim>,
}

/// A further browser's request to be a student. Both screens show its number, so the right one is let in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub(super) key: Key,
    pub(super) number: u64,
}

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub(super) enum Step {
    Join { name: String },
    Claim { name: String },
    Admit { student: u32, number: u64, agreed: bool },
    Forget { student: u32 },
    Rename { student: u32, name: String },
    Group { student: u32, group: String },
    Remove { student: u32 },
    Lock { locked: bool },
}

impl Register {
    pub(super) fn new(title: String, game: GameChoice, about: Value, hints: bool, exercise: Exercise) -> Self {
        let letter = |_| char::from(CODE_LETTERS[draw() as usize % CODE_LETTERS.len()]);
        let (id, opened) = ((0..CODE_LENGTH).map(letter).collect(), format!("{:.0}", jiff::Timestamp::now()));
        let (keys, claims) = Default::default();
        Self { id, title, opened, game, about, hints, is_locked: false, exercise, keys, claims }
    }

    pub(super) fn read_all(folder: &Folder) -> Result<Vec<Self>> {
        folder.names(PREFIX)?.iter().filter_map(|name| folder.read(name, FORMAT).transpose()).collect()
    }

    pub(super) fn write(&self, folder: &Folder) -> Result<()> {
        folder.write(&format!("{PREFIX}{}", self.id), FORMAT, self)
    }

    pub(super) fn remove(&self, folder: &Folder) -> Result<()> {
        folder.remove(&format!("{PREFIX}{}", self.id)).map_err(as_failure)
    }

    pub(super) fn is(&self, caller: &Caller, student: u32) -> bool {
        self.keys.get(&student).zip(caller.key.as_ref()).is_some_and(|(keys, key)| keys.contains(key))
    }

    /// Several where they share a screen.
    pub(super) fn students_of(&self, caller: &Caller) -> Vec<u32> {
        self.exercise.students().filter(|&student| self.is(caller, student)).collect()
    }

    pub(super) fn latest_key(&self, student: u32) -> Option<&Key> {
        self.keys.get(&student)?.last()
    }

    pub(super) fn may_see_group(&self, caller: &Caller, group: &str) -> bool {
        let is_member = |&student: &u32| self.exercise.group_of(student) == Some(group);
        caller.is_owner || self.students_of(caller).iter().any(is_member)
    }

    pub(super) fn take(&mut self, step: Step, caller: &Caller) -> Answer<()> {
        let key = caller.key()?;
        if let Step::Admit { student, .. } | Step::Rename { student, .. } | Step::Group { student, .. } = step
            && !(caller.is_owner || self.is(caller, student))
        {
            return Err(Refusal::forbidden("only that student or the room's owner may do that"));
        }
        match step {
            Step::Join { name } => self.join(&choice::name(&name)?, caller)?,
            Step::Claim { name } => {
                let nobody = || Refusal::missing(format!("nobody here is called {}", quoted(&name)));
                let student = self.exercise.student_named(&name).ok_or_else(nobody)?;
                self.claims.retain(|_, claim| claim.key != *key);
                self.claims.insert(student, Claim { key: key.clone(), number: 1_000 + draw() % 9_000 });
            }
            Step::Admit { student, number, agreed } => {
                let claim = self.claims.remove(&student).filter(|claim| claim.number == number);
                let claim = claim.ok_or_else(|| Refusal::stale("that request is no longer open"))?;
                let keys = self.keys.entry(student).or_default();
                keys.extend(agreed.then_some(claim.key));
                keys.drain(..keys.len().saturating_sub(limits::BROWSERS_A_STUDENT));
            }
            Step::Forget { student } => {
                self.keys.entry(student).and_modify(|keys| keys.retain(|known| known != key));
                self.claims.retain(|&claimed, claim| claimed != student || claim.key != *key);
            }
            Step::Rename { student, name } => self.exercise.rename(student, &choice::name(&name)?)?,
            Step::Group { student, group } => self.exercise.enter_group(student, &choice::name(&group)?)?,
            Step::Remove { student } => {
                caller.owner()?;
                self.exercise.remove(student)?;
                self.keys.remove(&student);
                self.claims.remove(&student);
            }
            Step::Lock { locked } => caller.owner().map(|()| self.is_locked = locked)?,
        }
        Ok(())
    }

    fn join(&mut self, name: &str, caller: &Caller) -> Answer<()> {
        match self.exercise.student_named(name) {
            Some(student) if self.is(caller, student) => Ok(()),
            Some(student) => Err(Refusal::stale(format!("{} is here already", quoted(self.exercise.name(student))))),
            None if self.is_locked => {
                Err(Refusal::forbidden("this room takes no new names; ask its owner to unlock it"))
            }
            None => {
                Refusal::past(self.students_of(caller).len() + 1, Exercise::LARGEST_GROUP, "students at one screen")?;
                self.keys.insert(self.exercise.join(name)?, vec![caller.key()?.clone()]);
                Ok(())
            }
        }
    }
}
