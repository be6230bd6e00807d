//! Reading the files that a class hands in, and counting each game once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use rayon::prelude::*;

use super::class::Played;
use super::{Class, Scoresheet};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::notation::Assumed;
use crate::rules::Move;

/// A game as it was handed in.
struct Handed {
    played: Played,
    seed: Option<u64>,
    /// A digest of its first 0, 1, 2… moves; for a typed game, only of them all.
    digests: Vec<u64>,
}

fn digests(moves: &[Move]) -> impl Iterator<Item = u64> {
    let digest = |hasher: &mut DefaultHasher, chosen: &Move| {
        chosen.hash(hasher);
        Some(hasher.finish())
    };
    [0].into_iter().chain(moves.iter().scan(DefaultHasher::new(), digest))
}

/// How files become a [`Class`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Reading {
    skips_unreadable: bool,
    keeps_moves: bool,
}

impl Reading {
    /// As [`Class::read`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to go on without the [unreadable](Class::unreadable) files, so long as one is left.
    #[must_use]
    pub fn skip_unreadable(self, skips_unreadable: bool) -> Self {
        Self { skips_unreadable, ..self }
    }

    /// Whether to keep what [`Class::moves`] needs, which takes memory for every move.
    #[must_use]
    pub fn keep_moves(self, keeps_moves: bool) -> Self {
        Self { keeps_moves, ..self }
    }

    /// Reads and judges every game in these files.
    pub fn read(self, files: &[impl AsRef<Path> + Sync], assumed: &Assumed, job: &Job) -> Result<Class> {
        let (stage, quiet) = (job.stage("games", Some(files.len() as u64)), job.quiet());
        let read = |path: &Path| {
            let sheet = Scoresheet::read(path, assumed, &quiet)?;
            let file = sheet.file.clone().unwrap_or_default();
            let judge = |(label, record): &(Option<String>, super::Record)| {
                let review = record.review(&quiet).map_err(|error| error.at(&file))?;
                let played = Played::of(&review, file.clone(), label.clone(), self.keeps_moves);
                let digests =
                    digests(record.moves()).skip(if sheet.seed.is_some() { 0 } else { played.moves }).collect();
                Ok(Handed { played, seed: sheet.seed, digests })
            };
            stage.advance(1);
            Ok((sheet.games.iter().map(judge).collect::<Result<Vec<_>>>()?, sheet.notes().to_vec()))
        };
        let outcomes: Vec<Result<_>> = files.par_iter().map(|path| read(path.as_ref())).collect();
        let (mut handed, mut notes, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok((games, said)) => {
                    handed.extend(games);
                    notes.extend(said);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(error) => unreadable.push(error),
            }
        }
        if !unreadable.is_empty() && (handed.is_empty() || !self.skips_unreadable) {
            return Err(refusal(&unreadable, files.len()));
        }
        Ok(Class::new(each_once(handed, &mut notes), notes, unreadable))
    }
}

fn refusal(errors: &[Error], files: usize) -> Error {
    let list: String = errors.iter().map(|error| format!("\n  {error}")).collect();
    match errors {
        [only] => only.clone(),
        _ => Error::input(format!("{} of the {files} files cannot be read; mend or move them:{list}", errors.len())),
    }
}

/// Each saved game draws its own seed, so two that share it, the players, the start and the moves are
/// one game. Typed games have none: two that look alike both count, with a note.
fn each_once(handed: Vec<Handed>, notes: &mut Vec<String>) -> Vec<Played> {
    let mut longest_first: Vec<usize> = (0..handed.len()).collect();
    longest_first
        .sort_by_key(|&index| std::cmp::Reverse((handed[index].played.moves, handed[index].played.winner.is_some())));
    let (mut alike, mut is_copy) = (HashMap::<_, Vec<&Handed>>::new(), vec![false; handed.len()]);
    for index in longest_first {
        let game @ Handed { played: played @ Played { file, .. }, seed, digests } = &handed[index];
        let kept = alike.entry((&played.players, &played.title, &played.start)).or_default();
        let is_end_of = |other: &Handed| other.digests.last() == digests.last() && other.played.ending == played.ending;
        let is_part_of = |other: &Handed| played.winner.is_none() && other.digests.get(played.moves) == digests.last();
        let is_original = |other: &Handed| other.seed == *seed && (is_end_of(other) || is_part_of(other));
        let is_twin = |other: &Handed| seed.and(other.seed).is_none() && other.played.file != *file && is_end_of(other);
        let recent = || kept.iter().rev().take(1_000);
        if let Some(original) = recent().find(|other| seed.is_some() && is_original(other)) {
            notes.push(format!("{file} is the same saved game as {}, and is counted once", original.played.file));
            is_copy[index] = true;
            continue;
        }
        if let Some(twin) = recent().find(|other| is_twin(other)) {
            notes.push(format!("{file} has the same players and moves as {}; both are counted", twin.played.file));
        }
        kept.push(game);
    }
    handed.into_iter().zip(is_copy).filter(|(_, is_copy)| !is_copy).map(|(game, _)| game.played).collect()
}
