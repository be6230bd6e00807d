//! A guard on the translation: in small positions, the automata must give the moves that the game gives.

use std::collections::BTreeSet;

use super::checker::Model;
use super::guess::tuples;
use super::solutions::Options;
use super::theorem::{comparable, piles_of, position_of};
use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::rules::{GO_ON, Game, Position, STOP};

/// Positions with more moves are passed over.
const MOST_MOVES: usize = 2000;

/// The first of about `count` small positions at which the two differ.
pub(super) fn disagreement(model: &Model, game: &Game, count: u32, job: &Job) -> Result<Option<Position>> {
    let side = f64::from(count).powf(1.0 / model.arity() as f64).max(2.0) as i64;
    let mut listers: Vec<Options> = model.shapes().iter().map(|shape| Options::all(shape, &model.position())).collect();
    for point in tuples(0..=side - 1, model.arity()) {
        let point: Vec<u64> = point.into_iter().map(|number| number as u64).collect();
        let position = position_of(model, &point);
        let is_position = model.domain().contains(|track| point[track]);
        if model.is_coupled() && is_position != game.is_position(&position, job)? {
            return Ok(Some(position));
        }
        let mut modelled = BTreeSet::new();
        let listing = listers.iter_mut().try_for_each(|options| {
            options.visit(&point, |parts| {
                modelled.insert(comparable(model, piles_of(model, parts).collect()));
                if modelled.len() < MOST_MOVES { GO_ON } else { STOP }
            })
        });
        if !is_position || listing.is_break() {
            continue;
        }
        match game.admit(&position, job) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            // Such as rules that run too long, or an empty pile with a move: the game lists nothing to compare with.
            Err(_) => return Ok(None),
            Ok(()) => {}
        }
        let played =
            game.moves(&position).into_iter().map(|played| comparable(model, position.after(&played).piles().to_vec()));
        if played.collect::<BTreeSet<_>>() != modelled {
            return Ok(Some(position));
        }
    }
    Ok(None)
}
