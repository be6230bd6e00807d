//! A tournament's results. They follow from its settings and its games alone, so merged shards give the same.

use serde::{Serialize, Serializer};

use super::tally::{Conduct, Forfeits, Tally};
use super::{Pairing, Plan, Seats, Standing};
use crate::agents::Disqualified;
use crate::record::Record;
use crate::rules::{Convention, Game};
use crate::stats::{Decision, Estimate, Rounds, Sprt, elo_of_score, ratings};
use crate::tables::{Row, Table};
use crate::text::counted;

/// What a [`Tournament`](super::Tournament) found.
#[derive(Clone)]
pub struct Results {
    game: Game,
    pub(super) plan: Plan,
    pairings: Vec<Pairing>,
    pub(super) tally: Tally,
    pub(super) standings: Vec<Standing>,
    record: Option<Record>,
}

impl Results {
    pub(super) fn new(game: &Game, plan: &Plan, tally: &Tally, record: Option<Record>) -> Self {
        let pairings = tally.pairings(plan);
        let scores: Vec<_> =
            pairings.iter().map(|pairing| (pairing.agents[0], pairing.agents[1], pairing.rounds)).collect();
        let mut totals = vec![plan.no_rounds(); plan.agents.len()];
        for &(a, b, rounds) in &scores {
            (totals[a], totals[b]) = (totals[a].plus(rounds), totals[b].plus(rounds.reversed()));
        }
        let standing = |(agent, rating): (usize, Estimate)| Standing {
            name: plan.agents[agent].clone(),
            rounds: totals[agent],
            rating,
            conduct: tally.conduct[agent].clone(),
            graded: plan.ungraded.is_none(),
        };
        let standings = ratings(totals.len(), &scores).into_iter().enumerate().map(standing).collect();

        Self { game: game.clone(), plan: plan.clone(), pairings, tally: tally.clone(), standings, record }
    }

    /// The game that was played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The games played in all.
    pub fn games(&self) -> u64 {
        self.tally.first_player.games()
    }

    /// False for one of several shards, and for a run that was cancelled.
    pub fn is_complete(&self) -> bool {
        self.games() == self.plan.games * self.pairings().len() as u64 || self.tally.is_decided(&self.plan)
    }

    /// In the order in which the agents were entered.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// The standings, each with its index, best first.
    pub fn ranked(&self) -> Vec<(usize, &Standing)> {
        let mut ranked: Vec<_> = self.standings.iter().enumerate().collect();
        // Rounded, so that equal scores keep the order in which they were named.
        ranked.sort_by_key(|(_, standing)| (-1e4 * standing.elo()).round() as i64);
        ranked
    }

    /// Each two agents that met, ascending by their indices.
    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// How often one agent beat another, by their indices. None if they played no game.
    pub fn win_rate_between(&self, agent: usize, opponent: usize) -> Option<Estimate> {
        let agents = [agent.min(opponent), agent.max(opponent)];
        let rounds = self.pairings()[self.pairings().binary_search_by_key(&agents, Pairing::agents).ok()?].rounds;
        if agent < opponent { rounds } else { rounds.reversed() }.observed_rate()
    }

    /// The index of the agent that all others played, where it was no round robin.
    pub fn benchmark(&self) -> Option<usize> {
        self.plan.against
    }

    /// The entries that could not start.
    pub fn disqualified(&self) -> &[Disqualified] {
        &self.plan.disqualified
    }

    /// What the sequential test decided, if there was one.
    pub fn decision(&self) -> Option<Decision> {
        self.plan.sprt.map(|test| test.decide(self.pairings()[0].rounds))
    }

    /// The game that [`Run::record`](super::Run::record) asked for, if the run came to it.
    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }

    /// By index, cut where they are long.
    pub(crate) fn short_names(&self) -> Vec<String> {
        super::short_names(&self.plan.agents)
    }

    /// How many games were played, and how, in a line.
    pub(crate) fn conditions(&self) -> String {
        let seats = match self.plan.seats {
            Seats::Swap => "each start played from both seats",
            Seats::Fixed => "the agent named earlier begins",
        };
        format!("{}, {seats}, seed {}", counted(self.games(), "game"), self.plan.seed)
    }

    /// A row an agent.
    pub fn table(&self) -> Table {
        self.agents().naming_game(&self.game)
    }

    fn agents(&self) -> Table {
        let rows = || self.standings.iter();
        let graded = |count: fn(&Conduct) -> u64| rows().map(move |row| row.graded.then(|| count(&row.conduct)));
        Table::new()
            .with("name", rows().map(Standing::name))
            .with("games", rows().map(Standing::games))
            .with("wins", rows().map(Standing::wins))
            .with("win_rate", rows().map(|row| row.win_rate().map(Estimate::value)))
            .with("ci_low", rows().map(|row| row.win_rate_interval().0))
            .with("ci_high", rows().map(|row| row.win_rate_interval().1))
            .with("elo", rows().map(Standing::elo))
            .with("elo_low", rows().map(|row| row.rating.low))
            .with("elo_high", rows().map(|row| row.rating.high))
            .with("blunders", rows().map(Standing::blunders))
            .with("winning_positions", graded(|conduct| conduct.chances))
            .with("blunder_rate", rows().map(|row| row.conduct.blunder_rate()))
            .with("mean_first_blunder", rows().map(|row| row.conduct.mean_first_blunder()))
            .with("won_starts", graded(|conduct| conduct.won_starts[0]))
            .with("wins_from_won_starts", graded(|conduct| conduct.won_starts[1]))
            .with("conversion", rows().map(|row| row.conduct.conversion()))
            .with("lost_starts", graded(|conduct| conduct.lost_starts[0]))
            .with("wins_from_lost_starts", graded(|conduct| conduct.lost_starts[1]))
            .with("forfeits", rows().map(Standing::forfeits))
    }

    /// A row a pairing.
    pub fn pairings_table(&self) -> Table {
        let (rows, names) = (|| self.pairings().iter(), &self.plan.agents);
        let rates: Vec<_> = rows().map(|row| row.rounds.win_rate()).collect();
        let table = Table::new()
            .with("a", rows().map(|row| &names[row.agents[0]]))
            .with("b", rows().map(|row| &names[row.agents[1]]))
            .with("games", rows().map(Pairing::games))
            .with("a_wins", rows().map(|row| row.wins()[0]))
            .with("b_wins", rows().map(|row| row.wins()[1]))
            .with("forfeits", rows().map(|row| row.forfeits))
            .with("a_win_rate", rows().zip(&rates).map(|(row, rate)| (row.games() > 0).then_some(rate.value)))
            .with("ci_low", rates.iter().map(|rate| rate.low))
            .with("ci_high", rates.iter().map(|rate| rate.high));
        let table =
            if self.plan.exact.is_some() { table.with("exact_a_win_rate", rows().map(|row| row.exact)) } else { table };
        table.with("distinct_games", rows().map(Pairing::distinct_games))
    }
}

#[derive(Serialize)]
struct Document<'a> {
    variant: &'a str,
    convention: Convention,
    seed: u64,
    starts: &'a str,
    seats: Seats,
    games: u64,
    complete: bool,
    graded: bool,
    pairings: Table,
    agents: Vec<AgentEntry<'a>>,
    first_player: FirstPlayer,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<TestEntry>,
    same_starts: bool,
    against: Option<&'a str>,
    disqualified: &'a [Disqualified],
}

#[derive(Serialize)]
struct AgentEntry<'a> {
    #[serde(flatten)]
    row: Row<'a>,
    #[serde(serialize_with = "Forfeits::as_counts")]
    forfeits_by_cause: &'a Forfeits,
}

#[derive(Serialize)]
struct FirstPlayer {
    wins: u64,
    win_rate: Option<f64>,
    ci_low: f64,
    ci_high: f64,
    elo: f64,
}

impl From<Rounds> for FirstPlayer {
    fn from(rounds: Rounds) -> Self {
        let (rate, win_rate) = (rounds.win_rate(), rounds.observed_rate().map(Estimate::value));
        Self { wins: rounds.wins(), win_rate, ci_low: rate.low, ci_high: rate.high, elo: elo_of_score(rounds) }
    }
}

#[derive(Serialize)]
struct TestEntry {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    bound: f64,
    decision: Decision,
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (plan, agents, rounds) = (&self.plan, self.agents(), self.pairings()[0].rounds);
        let entry =
            |index| AgentEntry { row: agents.row(index), forfeits_by_cause: &self.standings[index].conduct.forfeits };
        let test = |test: Sprt| TestEntry {
            test,
            llr: test.log_likelihood_ratio(rounds),
            bound: test.bound(),
            decision: test.decide(rounds),
        };
        let document = Document {
            variant: self.game.name(),
            convention: self.game.convention(),
            seed: plan.seed,
            starts: &plan.starts,
            seats: plan.seats,
            games: self.games(),
            complete: self.is_complete(),
            graded: plan.ungraded.is_none(),
            pairings: self.pairings_table(),
            agents: (0..agents.height()).map(entry).collect(),
            first_player: self.tally.first_player.into(),
            sprt: plan.sprt.map(test),
            same_starts: plan.same_starts,
            against: plan.against.map(|agent| plan.agents[agent].as_str()),
            disqualified: &plan.disqualified,
        };
        document.serialize(serializer)
    }
}
