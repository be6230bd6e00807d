//! Tournaments, played or read from their files.

use std::path::PathBuf;

use nimlab::arena::{Arena, Checkpoint, GamesEncoder, Results, Seats, Shard, Shards, Side, Tournament};
use nimlab::charts::{ChartFormat, CrossTable, Running, WinRates};
use nimlab::rng::fresh_seed;
use nimlab::stats::Sprt;
use nimlab::store::Draft;
use nimlab::tables::{DataFormat, Page, Table};
use nimlab::text::grouped;
use nimlab::{Error, Game, Job, Limit, Result};
use pyo3::prelude::*;

use crate::agents::{Field, listed_starts, practice, start_bounds};
use crate::answer::{Answer, Shown, json};
use crate::arguments::{Arguments, chosen};
use crate::call::Call;
use crate::failure::{Failure, Fallible};
use crate::frame::Frame;

/// Unasked, a row a game is kept of runs up to this size.
const MOST_GAMES_KEPT_UNASKED: u64 = 100_000;
const MOST_KEPT_ROWS: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Keep {
    Standings,
    Games,
    Moves,
}

/// The batches of a long table.
#[derive(Default)]
pub struct Kept {
    batches: Vec<Table>,
    rows: u64,
}

impl Kept {
    fn admit(rows: u64) -> Result<()> {
        if rows <= MOST_KEPT_ROWS {
            return Ok(());
        }
        Err(Error::over(Limit::Rows, MOST_KEPT_ROWS, format!("at most {} rows are kept", grouped(MOST_KEPT_ROWS))))
    }

    pub fn add(&mut self, batch: &Table) -> Result<()> {
        self.rows += batch.height() as u64;
        Self::admit(self.rows).map(|()| self.batches.push(batch.clone()))
    }

    /// `how` says how to have had them kept.
    pub fn frame(&self, how: &str) -> Result<Frame> {
        if self.batches.is_empty() {
            return Err(Error::input(format!("these rows were not kept; run it with {how}")));
        }
        let mut frame = Frame::default();
        self.batches.iter().try_for_each(|batch| frame.add(batch)).map(|()| frame)
    }
}

enum Source {
    Played { arena: Box<Arena>, games: Kept, moves: Kept },
    Files(Shards),
}

struct Run {
    results: Results,
    source: Source,
    notes: Vec<String>,
}

fn settings(arguments: &Arguments<'_>) -> Fallible<Tournament> {
    let game: Game = arguments.get("game")?;
    let bounds = start_bounds(arguments, &game)?;
    let tournament = Tournament::new(game).practice(practice(arguments, bounds.clone())?);
    let tournament = match listed_starts(arguments)? {
        Some(starts) => tournament.starts(starts),
        None => tournament.within(bounds.unequal(!arguments.get("allow_equal")?)),
    };
    let seats = chosen(&arguments.get::<String>("seats")?, &[("swap", Seats::Swap), ("fixed", Seats::Fixed)])?;
    let (hypotheses, error) = (arguments.get::<Option<(f64, f64)>>("sprt")?, arguments.get("sprt_error")?);
    let (index, count) = arguments.get::<Option<_>>("shard")?.unwrap_or((1, 1));
    Ok(tournament
        .games(arguments.get("games")?)
        .seats(seats)
        .only(arguments.get::<Option<Side>>("only")?)
        .against(arguments.get::<Option<String>>("against")?.as_deref())
        .same_starts(arguments.get("same_starts")?)
        .exact(arguments.get("exact")?)
        .sprt(hypotheses.map(|(low, high)| Sprt::new(low, high, error)).transpose()?)
        .shard(Shard::new(index, count)?))
}

#[pyfunction]
pub fn tournament(arguments: Arguments<'_>) -> Fallible<Answer> {
    let Field { entrants, programs, is_serial, notes } = Field::read(&arguments)?;
    let tournament = settings(&arguments)?.enter(entrants).programs(programs);
    let (seed, checkpoint): (Option<u64>, Option<PathBuf>) = (arguments.get("seed")?, arguments.get("checkpoint")?);
    let keeps = [("standings", Keep::Standings), ("games", Keep::Games), ("moves", Keep::Moves)];
    let keep = arguments.get::<Option<String>>("keep")?.map(|word| chosen(&word, &keeps)).transpose()?;
    let is_shard = arguments.get::<Option<(u64, u64)>>("shard")?.is_some();
    if is_shard && (seed.is_none() || keep == Some(Keep::Standings)) {
        return Err(Failure::input("a shard needs a `seed`, and has to keep its games"));
    }
    let recorded: Option<u64> = arguments.get("record")?;
    Call::new(arguments.py()).serial(is_serial).saving(checkpoint.is_some()).run(move |job| {
        let checkpoint = checkpoint.map(Checkpoint::open).transpose()?;
        let seed = seed.or_else(|| checkpoint.as_ref()?.seed()).unwrap_or_else(fresh_seed);
        let arena = tournament.seed(seed).prepare(job);
        let arena =
            arena.map_err(|error| error.advise_on(Limit::UnequalPiles, "widen `pile_size`, or `allow_equal`"))?;
        let (numbers, mut games, mut moves) = (arena.game_numbers(), Kept::default(), Kept::default());
        let count = numbers.end - numbers.start;
        let keep =
            keep.unwrap_or(if is_shard || count <= MOST_GAMES_KEPT_UNASKED { Keep::Games } else { Keep::Standings });
        let mut run = arena.run().record(recorded.or(numbers.clone().next())).checkpoint(checkpoint);
        if keep >= Keep::Games {
            Kept::admit(count)?;
            run = run.games(|rows| games.add(rows));
        }
        if keep == Keep::Moves {
            run = run.moves(|rows| moves.add(rows));
        }
        let results = run.play(job)?;
        Ok(Answer::of(Run { results, source: Source::Played { arena: arena.into(), games, moves }, notes }))
    })
}

#[pyfunction]
pub fn open_tournament(arguments: Arguments<'_>) -> Fallible<Answer> {
    let paths: Vec<PathBuf> = arguments.get("paths")?;
    Call::new(arguments.py()).run(move |job| {
        let shards = Shards::open(&paths)?;
        Ok(Answer::of(Run { results: shards.results(job)?, source: Source::Files(shards), notes: Vec::new() }))
    })
}

impl Shown for Run {
    fn fields(&self, _: &Job) -> Result<String> {
        json(&self.results)
    }

    fn page(&self, _: &Job) -> Result<Page> {
        Ok(self.results.page())
    }

    fn frame(&self, name: &str, job: &Job) -> Result<Frame> {
        match (name, &self.source) {
            ("pairings", _) => Frame::of_table(self.results.pairings_table()),
            ("games", Source::Played { games, .. }) => games.frame(r#"keep="games""#),
            ("moves", Source::Played { moves, .. }) => moves.frame(r#"keep="moves""#),
            ("games", Source::Files(shards)) => {
                let mut frame = Frame::default();
                shards.games(job, |rows| frame.add(rows)).map(|()| frame)
            }
            ("moves", Source::Files(_)) => Err(Error::input("a tournament's file does not hold the moves")),
            _ => Frame::of_table(self.results.table()),
        }
    }

    fn chart(&self, name: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        type Draw = fn(&Results, ChartFormat) -> Result<Vec<u8>>;
        let charts: [(&str, Draw); 3] = [
            ("rates", |results, format| format.encode(&WinRates::of(results))),
            ("cross", |results, format| format.encode(&CrossTable::of(results))),
            ("running", |results, format| format.encode(&Running::of(results))),
        ];
        chosen(name, &charts)?(&self.results, format)
    }

    fn part(&self, job: &Job) -> Result<Answer> {
        let record = self.results.record().ok_or_else(|| Error::input("this run has no game move by move"))?;
        record.review(job).map(Answer::of)
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    /// The games where it has them, and else the standings with the counts behind them.
    fn write_json(&self, draft: &mut Draft, job: &Job) -> Result<()> {
        let mut encoder;
        match &self.source {
            Source::Played { arena, games, .. } if !games.batches.is_empty() => {
                encoder = GamesEncoder::new(arena, DataFormat::Json)?;
                games.batches.iter().try_for_each(|rows| job.check().and_then(|()| encoder.write(rows, draft)))?;
            }
            Source::Files(shards) if shards.has_games() => {
                encoder = shards.encoder(DataFormat::Json)?;
                shards.games(job, |rows| encoder.write(rows, draft))?;
            }
            _ => {
                encoder = GamesEncoder::of_standings(&self.results, DataFormat::Json)?;
                encoder.write(&self.results.table(), draft)?;
            }
        }
        encoder.finish(draft)
    }
}
