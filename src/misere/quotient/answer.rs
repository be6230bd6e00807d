//! A quotient as users ask for it and read it.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::{GrowingQuotient, Presentation, QuotientSoFar};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::{Budget, Job};
use crate::misere::independent_piles;
use crate::pattern::{GuySmith, Period};
use crate::rules::{Convention, Game, Position, Structure, SubtractionSet};
use crate::tables::{Page, Shown, Table};
use crate::text::{counted, grouped};

/// About a minute of work.
const STEPS: u64 = 10_000_000_000;
/// What is kept back from a memory limit for the program's own code and the allocator's slack.
const RESERVED_MEGABYTES: u64 = 40;
const ROWS_A_BATCH: usize = 1 << 16;
const LINE_WIDTH: usize = 96;

/// The search for a game's misère [`Quotient`].
#[derive(Debug, Clone)]
#[must_use]
pub struct QuotientSearch {
    game: Game,
    last_heap: Option<u64>,
    time_limit: Option<Duration>,
    megabytes: u64,
}

impl QuotientSearch {
    /// The largest heap that a quotient takes in.
    pub const LAST_HEAP: u64 = 10_000_000;

    /// A search for the quotient of the whole game, in misère play whatever the game's convention.
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone().with_convention(Convention::Misere),
            last_heap: None,
            time_limit: None,
            megabytes: 1000,
        }
    }

    /// Takes in only the heaps up to `last`.
    pub fn up_to(self, last: impl Into<Option<u64>>) -> Self {
        Self { last_heap: last.into(), ..self }
    }

    /// Stops by the clock, and not after the usual work of about a minute.
    pub fn time_limit(self, allowed: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: allowed.into(), ..self }
    }

    /// Stops before the process would hold more than this. The default is 1,000.
    pub fn memory_limit(self, megabytes: u64) -> Self {
        Self { megabytes, ..self }
    }

    /// A limit or a cancellation does not lose the heaps that were finished: see [`Quotient::stopped_by`].
    pub fn run(self, job: &Job) -> Result<Quotient> {
        let rules = independent_piles(&self.game)?;
        match self.last_heap {
            None => self.check_whole(&rules.structure())?,
            Some(last) if last > Self::LAST_HEAP => {
                let message = format!("heap `{last}` is too large: a quotient goes up to {}", grouped(Self::LAST_HEAP));
                return Err(Error::over(Limit::PileSize, Self::LAST_HEAP, message));
            }
            Some(_) => {}
        }
        let budget = self.time_limit.map_or_else(|| Budget::of_steps(STEPS, job), |time| Budget::of_time(time, job));
        let (mut budget, mut growing) = (budget.with_megabytes(self.megabytes), GrowingQuotient::default());
        budget.hold((RESERVED_MEGABYTES * 1_000_000).min(self.megabytes.saturating_mul(500_000)) as usize)?;
        let stopped_by = growing.extend_to(rules, self.last_heap.unwrap_or(Self::LAST_HEAP), &mut budget).err();
        let found = growing.into_quotient();
        match stopped_by {
            Some(error) if found.heaps() == 0 || !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Interrupted) => {
                Err(error)
            }
            stopped_by => Ok(Quotient { game: self.game, names: found.presentation(), found, stopped_by }),
        }
    }

    /// Refuses a game whose whole quotient is infinite, or cannot be proved whole.
    fn check_whole(&self, structure: &Structure) -> Result<()> {
        // A position and its option are different elements. These games have endless chains of heaps
        // in which each is an option of all the later ones.
        let infinite = match structure {
            Structure::Code(code) if !code.cycle().is_empty() => {
                code.allows((code.head().len() * code.cycle().len()) as u64, 1)
            }
            Structure::Subtraction(SubtractionSet::AllBut(_)) | Structure::TakeAnyOrPass => true,
            _ => false,
        };
        let refusal = match GuySmith::of(structure) {
            Some(_) => return Ok(()),
            None if infinite => format!("the misère quotient of `{}` is infinite", self.game.name()),
            None => format!("no theorem can prove a quotient of `{}` whole", self.game.name()),
        };
        Err(Error::over(Limit::LastHeap, Self::LAST_HEAP, refusal))
    }
}

/// A misère quotient: the algebra that says who wins every sum of some heaps. It has passed verification.
///
/// Its elements are named by products of generators, such as `ab^2`.
pub struct Quotient {
    game: Game,
    found: QuotientSoFar,
    names: Presentation,
    stopped_by: Option<Error>,
}

impl Quotient {
    /// The game, in misère play.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.found.order()
    }

    /// The last heap that was computed.
    pub fn last_heap(&self) -> u64 {
        self.found.heaps() - 1
    }

    /// The proved period of the heap map. With one, this is the quotient of the whole game.
    pub fn period(&self) -> Option<Period> {
        self.found.period()
    }

    /// The limit or the cancellation that ended the search early.
    pub fn stopped_by(&self) -> Option<&Error> {
        self.stopped_by.as_ref()
    }

    /// Each generator's name, and the smallest pile that it stands for.
    pub fn generators(&self) -> Vec<(String, Position)> {
        let named = |&generator| (self.names.name(generator), Position::from_iter(self.found.smallest_pile(generator)));
        self.names.generators().iter().map(named).collect()
    }

    /// Such as `b^3 = b`. Applied from left to right, in any order, they take a product to its name.
    pub fn relations(&self) -> Vec<String> {
        self.names.relations()
    }

    /// The elements of the positions that are lost for the player to move.
    pub fn p_portion(&self) -> Vec<String> {
        self.found.p_portion().map(|element| self.names.name(element)).collect()
    }

    /// The element that the piles multiply to. None where a pile was not taken in.
    pub fn element(&self, position: &Position) -> Option<String> {
        let piles = position.piles();
        piles.iter().all(|&pile| self.found.knows(pile)).then(|| self.names.name(self.found.image(piles)))
    }

    fn heap_map(&self) -> impl Iterator<Item = String> {
        self.found.heap_map().iter().map(|&element| self.names.name(element))
    }

    /// A row a heap: `n`, its `element`, whether that is `in_p`, and the `order` of the heaps so far.
    pub fn batches(&self) -> impl Iterator<Item = Table> {
        let growth = &self.found.growth;
        let order_at = |heap| growth[..growth.partition_point(|step| step.0 <= heap)].last().map_or(1, |step| step.1);
        self.found.heap_map().chunks(ROWS_A_BATCH).zip((0..).step_by(ROWS_A_BATCH)).map(move |(elements, first)| {
            let heaps = first..first + elements.len() as u64;
            Table::new()
                .with("n", heaps.clone())
                .with("element", elements.iter().map(|&element| self.names.name(element)))
                .with("in_p", elements.iter().map(|&element| self.found.in_p(element)))
                .with("order", heaps.map(order_at))
                .mathematical("element")
                .naming_game(&self.game)
        })
    }

    /// The presentation, the P-portion and the heap map.
    pub fn page(&self) -> Page {
        let (last, p_portion) = (grouped(self.last_heap()), self.p_portion());
        let scope = if self.period().is_some() { "the whole game".into() } else { format!("heaps up to {last}") };
        let whole = self.period().map(|period| {
            format!(
                "The heap map has period {} from heap {} on. That holds up to heap {last},\nso by the Guy–Smith theorem it holds for ever.",
                grouped(period.period),
                grouped(period.preperiod),
            )
        });
        Page::new()
            .text(format!(
                "{}: the quotient of {scope}\nOrder {}, with {} in the P-portion. It has passed verification.",
                self.game,
                grouped(self.order() as u64),
                counted(p_portion.len() as u64, "element"),
            ))
            .formulas("Generators", self.generators().iter().map(|(name, pile)| format!("{name} = pile {pile}")))
            .formulas("Relations", self.relations())
            .formulas("P-portion: a position is lost when its heaps multiply to one of these", p_portion)
            .table("Heap map", self.heap_map_in_rows())
            .formulas(
                "The order grew to",
                self.found.growth.iter().map(|(heap, order)| format!("{order} at heap {heap}")),
            )
            .text(whole.unwrap_or_default())
    }

    /// A row holds whole periods where they fit, so that the columns repeat.
    fn heap_map_in_rows(&self) -> Table {
        let shown = self.period().map_or(usize::MAX, |period| (period.preperiod + 2 * period.period) as usize);
        let names: Vec<String> = self.heap_map().take(shown).collect();
        let width = names.iter().map(String::len).max().unwrap_or(0).max(3) + 2;
        let fitting = ((LINE_WIDTH - self.last_heap().to_string().len()) / width).max(1);
        let across = match self.period().map(|period| period.period as usize) {
            Some(period) if period <= fitting => period * 5usize.div_ceil(period).min(fitting / period),
            _ if fitting >= 10 => 10,
            _ => fitting.min(5),
        };
        (0..across.min(names.len())).fold(
            Table::new().with("heap", (0..names.len()).step_by(across)),
            |table, offset| {
                let name = format!("+{offset}");
                table.with(&name, names.chunks(across).map(|row| row.get(offset))).mathematical(&name)
            },
        )
    }
}

#[derive(Serialize)]
struct Document<'a> {
    variant: &'a str,
    convention: Convention,
    order: usize,
    p_count: usize,
    complete: bool,
    last_heap: u64,
    stopped_by: Option<String>,
    preperiod: Option<u64>,
    period: Option<u64>,
    presentation: Presented,
    p_portion: Vec<String>,
    #[serde(serialize_with = "names_of_heaps")]
    heap_map: &'a Quotient,
    growth: Table,
}

#[derive(Serialize)]
struct Presented {
    generators: Table,
    relations: Vec<String>,
}

fn names_of_heaps<S: Serializer>(quotient: &&Quotient, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(quotient.heap_map())
}

impl Serialize for Quotient {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let ((names, piles), growth): ((Vec<_>, Vec<_>), _) =
            (self.generators().into_iter().unzip(), &self.found.growth);
        let generators = Table::new().with("name", names).with("pile", piles.iter().map(Shown));
        let document = Document {
            variant: self.game.name(),
            convention: self.game.convention(),
            order: self.order(),
            p_count: self.found.p_portion().count(),
            complete: self.period().is_some(),
            last_heap: self.last_heap(),
            stopped_by: self.stopped_by().map(Error::to_string),
            preperiod: self.period().map(|period| period.preperiod),
            period: self.period().map(|period| period.period),
            presentation: Presented { generators, relations: self.relations() },
            p_portion: self.p_portion(),
            heap_map: self,
            growth: Table::new()
                .with("heap", growth.iter().map(|step| step.0))
                .with("order", growth.iter().map(|step| step.1)),
        };
        document.serialize(serializer)
    }
}
