//! A game as it stood when it was last saved: who may do what, and what each is shown.

use nimlab::record::{Record, Review, Sitting};
use serde_json::{Value, json};

use super::seating::Seating;
use crate::web::key::{Caller, Key};
use crate::web::limits;
use crate::web::refusal::{Answer, Refusal};
use crate::web::wording::{self, with};

pub(in crate::web) struct Moment {
    pub(in crate::web) id: String,
    pub(in crate::web) review: Review,
    pub(in crate::web) seating: Seating,
    /// Own rules run when they are asked, so this and `shown` are worked out once, away from the connections' threads.
    pub(in crate::web) is_over: bool,
    agents: [bool; 2],
    /// The part of the view that is the same for everyone.
    shown: Value,
}

/// A moment, with what changes between saves.
#[derive(Clone)]
pub(super) struct Scene {
    pub(super) moment: std::sync::Arc<Moment>,
    pub(super) version: u64,
    /// The key of each open socket.
    pub(super) present: Vec<Key>,
    /// Why the computer has not moved.
    pub(super) trouble: Option<String>,
    /// Saving failed, so the game in memory is ahead of its file, and must be read again.
    pub(super) is_spoilt: bool,
}

impl Moment {
    pub(super) fn of(id: &str, sitting: &Sitting, seating: &Seating) -> Self {
        let (record, game, review) = (sitting.record(), sitting.record().game(), sitting.review());
        let mut moves = Vec::new();
        record.visit_steps(|step| moves.push(step.chosen().in_words(step.before())));
        let last = sitting.last_step().map(|step| {
            json!({
                "seat": step.seat(),
                "before": wording::piles(game, step.before()),
                "move": wording::legal_move(game, step.before(), step.chosen()),
                "reason": seating.terms.hints.then(|| sitting.agent_reason()).flatten(),
            })
        });
        let end = record.ending().winner().map(|winner| {
            let verdicts: Value = (1..=moves.len()).map(|ply| review.verdict(ply).name()).collect();
            json!({"winner": winner, "outcome": record.outcome(), "review": review.sentences(), "verdicts": verdicts})
        });
        let shown = json!({
            "id": id,
            "game": wording::about(game),
            "room": seating.terms.room,
            "hints": seating.terms.hints,
            "ply": moves.len(),
            "turn": record.seat_to_move(),
            "start": record.start().to_string(),
            "piles": wording::piles(game, record.position()),
            "moves": moves,
            "last": last,
            "end": end,
        });
        let agents = [0, 1].map(|seat| sitting.is_agent(seat));
        Self { id: id.into(), seating: seating.clone(), is_over: end.is_some(), review, agents, shown }
    }

    pub(in crate::web) fn record(&self) -> &Record {
        self.review.record()
    }

    pub(super) fn ply(&self) -> usize {
        self.record().moves().len()
    }

    pub(super) fn awaits_computer(&self) -> bool {
        !self.is_over && self.agents[self.record().seat_to_move()]
    }

    pub(super) fn free_seat(&self) -> Option<usize> {
        (0..2).find(|&seat| !self.agents[seat] && self.seating.keys[seat].is_none())
    }

    pub(super) fn undo_asked_by(&self) -> Option<usize> {
        self.seating.undo_asked.filter(|&ply| ply == self.ply() && !self.is_over).map(|ply| (ply + 1) % 2)
    }

    pub(super) fn check_player(&self, caller: &Caller) -> Answer<()> {
        let refusal = "you have no seat in this game; a seat belongs to the browser that took it";
        if self.seating.seats_of(caller).is_empty() { Err(Refusal::forbidden(refusal)) } else { Ok(()) }
    }

    pub(super) fn check_ply(&self, ply: usize) -> Answer<()> {
        if ply == self.ply() { Ok(()) } else { Err(Refusal::stale("the game has moved on since then")) }
    }

    pub(super) fn may_move(&self, caller: &Caller) -> Answer<()> {
        let seat = self.record().seat_to_move();
        if self.is_over {
            Err(Refusal::stale("the game is over"))
        } else if self.free_seat().is_some() {
            Err(Refusal::forbidden("the game begins when the other player has joined"))
        } else if !self.seating.holds(caller, seat) {
            Err(Refusal::forbidden(format!("it is the turn of {}", self.record().name(seat))))
        } else {
            Ok(())
        }
    }

    pub(super) fn may_hint(&self, caller: &Caller) -> Answer<()> {
        if self.seating.terms.hints {
            self.may_move(caller)
        } else {
            Err(Refusal::forbidden("hints are off in this game"))
        }
    }

    pub(super) fn may_undo(&self, caller: &Caller) -> Answer<()> {
        let terms = &self.seating.terms;
        let mover = (0..self.ply()).rev().map(|made| made % 2).find(|&seat| !self.agents[seat]);
        if !terms.undo {
            Err(Refusal::forbidden("moves cannot be taken back in this game"))
        } else if self.is_over && (!terms.hints || terms.room.is_some() || self.seating.is_between_two_browsers()) {
            // Its review has told the players what hints would have.
            Err(Refusal::forbidden("the game is over, and its result stands"))
        } else if !mover.is_some_and(|seat| self.seating.holds(caller, seat)) {
            Err(Refusal::forbidden("the last move is not yours to take back"))
        } else {
            let undos: u64 = (0..2).map(|seat| self.record().help_used(seat).1).sum();
            Refusal::past(undos + 1, limits::UNDOS, "undos in a game")
        }
    }
}

impl Scene {
    pub(super) fn check_unspoilt(&self) -> Answer<()> {
        if self.is_spoilt {
            Err(Refusal::busy("the game is being read from its file again; try once more"))
        } else {
            Ok(())
        }
    }

    pub(super) fn view(&self, caller: &Caller) -> Answer<Value> {
        self.check_unspoilt()?;
        let (moment, seating) = (&*self.moment, &self.moment.seating);
        let player = |seat: usize| {
            json!({
                "name": moment.record().name(seat),
                "isAgent": moment.agents[seat],
                "joined": moment.free_seat() != Some(seat),
                "connected": moment.agents[seat] || seating.keys[seat].as_ref().is_some_and(|key| self.present.contains(key)),
            })
        };
        let (seats, is_thinking) = (seating.seats_of(caller), moment.awaits_computer() && self.trouble.is_none());
        let own = json!({
            "version": self.version,
            "players": [player(0), player(1)],
            "invitation": seating.invitation.as_ref().filter(|_| !seats.is_empty()),
            "seats": seats,
            "undoAskedBy": moment.undo_asked_by(),
            "can": {
                "move": moment.may_move(caller).is_ok(),
                "hint": moment.may_hint(caller).is_ok(),
                "undo": moment.may_undo(caller).is_ok() && moment.undo_asked_by().is_none() && !is_thinking,
            },
            "trouble": self.trouble,
        });
        Ok(with(moment.shown.clone(), own))
    }
}
