//! A room as it stands, and what each visitor is shown of it. Nothing here tells who can win a game.

use std::collections::HashMap;
use std::sync::Arc;

use nimlab::record::{Fixture, Record};
use serde::Serialize;
use serde_json::{Value, json};

use super::no_such_room;
use super::register::Register;
use crate::web::key::Caller;
use crate::web::refusal::Answer;
use crate::web::wording::with;

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Glimpse {
    ply: usize,
    /// Empty once the game is over.
    piles: Vec<String>,
    winner: Option<usize>,
}

impl Glimpse {
    pub(super) fn of(record: &Record, winner: Option<usize>) -> Self {
        let piles = record.position().sizes().filter(|_| winner.is_none()).map(|size| size.to_string());
        Self { ply: record.moves().len(), piles: piles.collect(), winner }
    }

    pub(super) fn stage(glimpse: Option<&Self>) -> &'static str {
        glimpse.map_or("owed", |glimpse| if glimpse.winner.is_some() { "over" } else { "playing" })
    }
}

#[derive(Clone)]
pub(super) struct Scene {
    pub(super) register: Arc<Register>,
    /// By id. None for a game whose record cannot be read.
    pub(super) games: Arc<HashMap<String, Option<Glimpse>>>,
    pub(super) is_deleted: bool,
}

impl Scene {
    pub(super) fn existing(&self) -> Answer<&Register> {
        if self.is_deleted { Err(no_such_room()) } else { Ok(&self.register) }
    }

    pub(super) fn glimpse(&self, id: &str) -> Option<&Glimpse> {
        self.games.get(id)?.as_ref()
    }

    pub(super) fn stage(&self, id: &str) -> &'static str {
        Glimpse::stage(self.glimpse(id))
    }

    pub(super) fn is_over(&self, id: &str) -> bool {
        self.glimpse(id).is_some_and(|glimpse| glimpse.winner.is_some())
    }

    pub(super) fn summary(&self) -> Value {
        let Register { id, title, opened, about, exercise, .. } = &*self.register;
        json!({"id": id, "title": title, "opened": opened, "game": about, "size": exercise.students().count()})
    }

    fn fixture(&self, fixture: Fixture<'_>) -> Value {
        let glimpse = fixture.label().and_then(|id| self.glimpse(id));
        let game = glimpse.map(|glimpse| with(json!(glimpse), json!({"id": fixture.label()})));
        let names = fixture.players().map(|student| self.register.exercise.name(student));
        json!({"players": fixture.players(), "names": names, "stage": Glimpse::stage(glimpse), "game": game})
    }

    /// Names are for those who have joined, and a group's games for its members.
    pub(super) fn view(&self, caller: &Caller) -> Answer<Value> {
        let (register, exercise) = (self.existing()?, &self.register.exercise);
        let mine = register.students_of(caller);
        let is_inside = caller.is_owner || !mine.is_empty();
        let students = exercise
            .students()
            .filter(|_| is_inside)
            .map(|student| json!({"id": student, "name": exercise.name(student), "group": exercise.group_of(student)}));
        let groups = exercise.groups().into_iter().filter(|_| is_inside).map(|(name, members)| {
            let is_shown = caller.is_owner || members.iter().any(|member| mine.contains(member));
            let fixtures = if is_shown { exercise.fixtures(name) } else { Vec::new() };
            let fixtures: Value = fixtures.into_iter().map(|fixture| self.fixture(fixture)).collect();
            json!({"name": name, "members": members, "fixtures": fixtures})
        });
        let claims = register.claims.iter().filter_map(|(&student, claim)| {
            let is_own = caller.key.as_ref() == Some(&claim.key);
            let shown =
                json!({"student": student, "name": exercise.name(student), "number": claim.number, "isOwn": is_own});
            (is_own || caller.is_owner || mine.contains(&student)).then_some(shown)
        });
        let view = json!({
            "hints": register.hints,
            "locked": register.is_locked,
            "starts": exercise.starts(),
            "students": students.collect::<Value>(),
            "groups": groups.collect::<Value>(),
            "claims": claims.collect::<Value>(),
            "mine": mine,
        });
        Ok(with(self.summary(), view))
    }
}
