//! Games that users define in Rust.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashSet;

use super::position_rules::position_name;
use super::{About, Flow, Game, LARGEST_PILE, Leaves, Mover, Options, Pile, PileRules, Position, PositionRules};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::text::grouped;

/// The most options of one pile.
pub(crate) const MOST_OPTIONS: usize = 1_000_000;
/// The most options that are followed from one pile, to show that play ends.
const MOST_FOLLOWED: usize = 50_000_000;
/// What a pile counts for among those, which bounds the memory.
const OPTIONS_A_PILE: usize = 25;
/// A line of play that rises above its start may have so many more moves than that has counters.
const MOST_MOVES_ABOVE: u64 = 100_000;
/// What it costs to make one [`Position`], in simple operations.
const WORK_AN_OPTION: u64 = 40;

/// A game of independent piles: a move replaces one pile, and looks at no other.
/// [`Game::from_piles`] makes it a [`Game`]. Rules under which play might never end are refused when they are used.
pub trait PileGame: Send + Sync + 'static {
    /// What each move leaves in place of `pile`: one pile, or the parts of a split. An empty pile is gone, and
    /// has no move. The order and repeats do not matter, but a pile must always have the same options.
    fn options(&self, pile: Pile) -> impl Iterator<Item = Position>;

    /// What results call the game.
    fn name(&self) -> &str {
        "own game"
    }

    /// What a move is, in one sentence.
    fn rule(&self) -> &str {
        "Replace one pile as the game's options allow."
    }
}

/// A game of coupled piles: a move may look at, and change, all of them. [`Game::from_positions`] makes it a [`Game`].
/// Rules under which play might never end are refused when they are used.
pub trait PositionGame: Send + Sync + 'static {
    /// The position that each move leaves, with as many piles as before. The order and repeats do not matter,
    /// but a position must always have the same options.
    fn options(&self, piles: &[u64]) -> impl Iterator<Item = Position>;

    /// Which positions exist. An option that is none is no move.
    fn is_position(&self, _piles: &[u64]) -> bool {
        true
    }

    /// The number of piles, or None where any number will do.
    fn pile_count(&self) -> Option<usize> {
        None
    }

    /// What results call the game.
    fn name(&self) -> &str {
        "own game"
    }

    /// What a move is, in one sentence.
    fn rule(&self) -> &str {
        "Change the piles as the game's options allow."
    }
}

impl Game {
    /// A game of your own with independent piles, in normal play.
    pub fn from_piles(game: impl PileGame) -> Self {
        let about = Arc::new(About::new(game.name(), game.name(), game.rule()));
        let options = move |pile, most| game.options(pile).take(most).collect();
        Self::of(OwnPiles { about, options: Arc::new(options), ending: Arc::default() }).unnamed()
    }

    /// A game of your own over whole positions, in normal play.
    pub fn from_positions(game: impl PositionGame) -> Self {
        Self::of_positions(About::new(game.name(), game.name(), game.rule()), OwnPositions(game)).unnamed()
    }
}

#[derive(Clone)]
pub(crate) struct OwnPiles {
    about: Arc<About>,
    /// The first so many options of a pile, as the user gives them.
    options: Arc<dyn Fn(Pile, usize) -> Vec<Position> + Send + Sync>,
    /// The piles from which all play is known to end.
    ending: Arc<RwLock<FxHashSet<Pile>>>,
}

impl OwnPiles {
    /// Up to `most` options, tidied, and whether they are all.
    fn first_options(&self, pile: Pile, most: usize) -> (Vec<Leaves>, bool) {
        let tidy = |option: &Position| {
            let mut leaves: Leaves = option.piles().iter().copied().filter(|part| part.size > 0).collect();
            leaves.sort_unstable();
            leaves
        };
        let mut options: Vec<Leaves> = (self.options)(pile, most).iter().map(tidy).collect();
        let are_all = options.len() < most;
        options.sort_unstable();
        options.dedup();
        (options, are_all)
    }

    /// The piles that the options of `pile` leave, the largest first.
    fn parts(&self, pile: Pile, followed: &mut usize) -> Result<Vec<Pile>> {
        let (name, options) = (&self.about.name, (self.options)(pile, MOST_OPTIONS + 1));
        *followed += options.len() + OPTIONS_A_PILE;
        if options.len() > MOST_OPTIONS {
            let most = MOST_OPTIONS as u64;
            let message = format!("{name}: pile {pile} has more than {} moves, which is the limit", grouped(most));
            return Err(Error::over(Limit::Moves, most, message));
        }
        if pile.size == 0 && !options.is_empty() {
            return Err(Error::input(format!("{name}: an empty pile has a move, but in a position it is gone")));
        }
        options.iter().try_for_each(Position::check_size).map_err(|error| error.at(format!("{name}, pile {pile}")))?;
        let mut parts: Vec<Pile> = options.iter().flat_map(Position::piles).copied().collect();
        parts.sort_unstable_by(|a, b| b.cmp(a));
        parts.dedup();
        Ok(parts)
    }
}

impl PileRules for OwnPiles {
    fn about(&self) -> About {
        (*self.about).clone()
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        self.first_options(pile, MOST_OPTIONS + 1).0.iter().try_for_each(|leaves| visit(leaves))
    }

    fn sample_options(&self, pile: Pile, most: usize) -> Result<(Vec<Leaves>, bool)> {
        Ok(self.first_options(pile, most))
    }

    fn admit_pile(&self, pile: Pile, job: &Job) -> Result<()> {
        self.expand_pile(pile, job)
    }

    /// Follows all play from `start`, depth first.
    fn expand_pile(&self, start: Pile, job: &Job) -> Result<()> {
        let (name, mut ending) = (&self.about.name, self.ending.write().unwrap_or_else(PoisonError::into_inner));
        let (mut roots, mut followed) = (vec![start, Pile::EMPTY], 0);
        let (mut path, mut on_path) = (Vec::<(Pile, Vec<Pile>)>::new(), FxHashSet::default());
        loop {
            let from = path.last().map_or(start, |top| top.0);
            match path.last_mut().map_or(&mut roots, |top| &mut top.1).pop() {
                Some(next) if ending.contains(&next) => {}
                Some(next) if on_path.insert(next) => {
                    job.check()?;
                    path.push((next, self.parts(next, &mut followed)?));
                }
                Some(next) => {
                    let way = format!("a move from pile {from} leaves pile {next}, which leads back to it");
                    return Err(Error::input(format!("{name}: {way}: a cycle, so play might never end")));
                }
                None if path.pop().is_none() => return Ok(()),
                None => ending.extend(on_path.take(&from)),
            }
            let is_too_far = followed > MOST_FOLLOWED;
            if from.size > start.size && (is_too_far || path.len() as u64 > start.size + MOST_MOVES_ABOVE) {
                let message = format!("{name}: from pile {start} play reaches pile {from}, and may never end");
                return Err(Error::input(message));
            }
            if is_too_far {
                let message = format!("{name}: pile {start} leads to too many piles and moves to follow");
                return Err(Error::over(Limit::Work, MOST_FOLLOWED as u64, message));
            }
        }
    }

    fn expand_heaps(&self, last: u64, job: &Job) -> Result<()> {
        (0..=last).try_for_each(|size| self.expand_pile(Pile::new(size), job))
    }

    fn last_heap(&self) -> u64 {
        MOST_OPTIONS as u64
    }
}

struct OwnPositions<G>(G);

impl<G: PositionGame> PositionRules for OwnPositions<G> {
    fn pile_count(&self) -> Option<usize> {
        self.0.pile_count()
    }

    fn mover(&self, _: usize, _: &Job) -> Result<Box<dyn Mover + '_>> {
        Ok(Box::new(self))
    }

    fn place(&self, _: &[u64], _: Option<&[u64]>) -> String {
        self.0.name().into()
    }
}

impl<G: PositionGame> Mover for &OwnPositions<G> {
    fn is_position(&mut self, piles: &[u64]) -> Result<bool> {
        Ok(self.0.is_position(piles))
    }

    fn moves(&mut self, piles: &[u64], next: &mut Options) -> Result<u64> {
        let (mut sizes, mut work) = (Vec::new(), 0);
        for option in self.0.options(piles) {
            let left = option.piles();
            if left.len() != piles.len() || left.iter().any(|pile| pile.state != 0 || pile.size > LARGEST_PILE) {
                return Err(Error::input(format!(
                    "{}: a move from {} leaves `{option}`; it must leave as many piles, up to 10^18 and without states",
                    self.0.name(),
                    position_name(piles)
                )));
            }
            sizes.clear();
            sizes.extend(option.sizes());
            next.leave(&sizes);
            work += WORK_AN_OPTION;
            if next.is_full() {
                break;
            }
        }
        Ok(work)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::solver::brute_force::assert_solves_like_search;
    use crate::{Convention, ErrorKind, GrundyTable, Solution};

    struct Listed(fn(u64) -> Vec<Vec<u64>>);

    impl PileGame for Listed {
        fn options(&self, pile: Pile) -> impl Iterator<Item = Position> {
            self.0(pile.size).into_iter().map(Position::new)
        }
    }

    /// Share a pile out, less a counter, in place of itself and its neighbour. There are never 5 counters in all.
    struct Sharing;

    impl PositionGame for Sharing {
        fn options(&self, piles: &[u64]) -> impl Iterator<Item = Position> {
            (0..piles.len()).flat_map(move |at| {
                (0..piles[at]).map(move |kept| {
                    let mut after = piles.to_vec();
                    (after[at], after[(at + 1) % piles.len()]) = (kept, piles[at] - 1 - kept);
                    Position::new(after)
                })
            })
        }

        fn is_position(&self, piles: &[u64]) -> bool {
            piles.iter().sum::<u64>() != 5
        }
    }

    /// Kayles, with each split twice and with empty parts; and a game over whole positions.
    pub(in crate::rules) fn own_games() -> [Game; 2] {
        let kayles =
            |n: u64| (n.saturating_sub(2)..n).flat_map(|kept| (0..=kept).map(move |a| vec![a, kept - a])).collect();
        [Game::from_piles(Listed(kayles)), Game::from_positions(Sharing)]
    }

    #[test]
    fn a_game_of_piles_gets_its_table_and_perfect_play() {
        let ([kayles, _], job) = (own_games(), Job::new());
        let tables = [&kayles, &"kayles".parse().unwrap()].map(|game| GrundyTable::compute(game, 90, &job).unwrap());
        assert!((0..=90).all(|heap| tables[0].get(heap) == tables[1].get(heap)));
        assert_solves_like_search(&kayles, 2, 9);
        assert_solves_like_search(&kayles.with_convention(Convention::Misere), 2, 9);
    }

    #[test]
    fn play_that_might_not_end_is_refused() {
        for (rules, said) in [
            (
                Listed(|n| vec![vec![n ^ 6]; usize::from(n == 3 || n == 5)]),
                "from pile 5 leaves pile 3, which leads back",
            ),
            (Listed(|n| vec![vec![1, n]; usize::from(n > 1)]), "a cycle"),
            (Listed(|_| vec![vec![]]), "an empty pile has a move"),
            (Listed(|n| vec![vec![n + 1]; usize::from(n > 0)]), "may never end"),
        ] {
            let error = Solution::find(&Game::from_piles(rules), &Position::new([3]), 1, &Job::new()).unwrap_err();
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains(said), "{error}");
        }
    }

    #[test]
    fn a_file_cannot_pass_such_a_game_off_as_another() {
        let stored = serde_json::to_string(&crate::notation::GameSpec::of(&own_games()[0])).unwrap();
        let spec: crate::notation::GameSpec = serde_json::from_str(&stored.replace("own game", "nim")).unwrap();
        assert!(spec.game().unwrap_err().to_string().contains("not in the file"));
    }
}
