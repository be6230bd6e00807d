//! Standings that explain themselves.

use super::{Pairing, Results, Seats, Standing};
use crate::stats::{Decision, elo_of_score};
use crate::tables::{Page, Table};
use crate::text::{bar, counted, grouped, percent, printable};

/// More agents make a cross-table too wide to read.
const MOST_CROSSED: usize = 12;
/// Of one sort of remark that many agents or pairings may earn.
const MOST_REMARKS: usize = 8;
const KEY: &str = "\
A start is won for the player who can force a win from it. A blunder throws such a win away.
Blunders are counted out of the winning positions; \"first at\" is the mean move of a game's first.\n";
const REPEATS: &str =
    "Where neither agent varies its play, a repeat is no new evidence and the interval is far too narrow.\n";

impl Results {
    /// The standings, best first, with what a reader needs to judge them.
    pub fn page(&self) -> Page {
        let (writer, plan) = (Writer::of(self), &self.plan);
        let same = if plan.same_starts { "; the same for every pairing" } else { "" };
        let mut opening = format!("{}\nStarts: {}{same}", self.conditions(), printable(&plan.starts));
        opening.extend(plan.against.map(|agent| format!("\nEveryone plays only {}.", writer.names[agent])));
        opening
            .extend(plan.practice.as_ref().map(|starts| format!("\nLearners practised from: {}", printable(starts))));
        let mut page = Page::new().title(self.game().to_string()).text(opening);
        if self.games() == 0 {
            return page;
        }
        page = page.table("", writer.win_rates());
        page = match &self.plan.ungraded {
            None => page.table("", writer.grades()).text(KEY.to_owned() + &writer.excuses()),
            Some(why) => page.text(format!("Moves are not graded, because the game is too large to solve: {why}")),
        };
        if (3..=MOST_CROSSED).contains(&self.standings.len()) && plan.against.is_none() {
            page = page.table("How often the agent of each row beat the agent of each column:", writer.cross_table());
        }
        if self.plan.exact.is_some() {
            page = page.table("", writer.exact_odds());
        }
        let disqualified: String = self.disqualified().iter().map(|entry| format!("{entry}\n")).collect();
        page.text(writer.first_player() + &writer.sequential_test() + &self.warnings())
            .text(writer.forfeits() + &disqualified)
    }

    /// What a reader of the intervals must know, in a line each: repeated games, and learners trained once.
    pub fn warnings(&self) -> String {
        let writer = Writer::of(self);
        writer.repetitions() + &writer.learners()
    }
}

struct Writer<'a> {
    results: &'a Results,
    ranked: Vec<(usize, &'a Standing)>,
    /// Short ones, by index.
    names: Vec<String>,
}

fn out_of([whole, part]: [u64; 2]) -> String {
    format!("{} of {}", grouped(part), grouped(whole))
}

/// The first few lines, and how many others there are.
fn at_most_a_few(lines: impl Iterator<Item = String>, others: &str) -> String {
    let mut lines = lines.fuse();
    let first: String = lines.by_ref().take(MOST_REMARKS).collect();
    match lines.count() as u64 {
        0 => first,
        rest => format!("{first}So it was for {}.\n", counted(rest, others)),
    }
}

impl<'a> Writer<'a> {
    fn of(results: &'a Results) -> Self {
        Self { results, ranked: results.ranked(), names: results.short_names() }
    }

    fn rows(&self) -> impl Iterator<Item = &Standing> {
        self.ranked.iter().map(|row| row.1)
    }

    fn named(&self, table: Table) -> Table {
        table.with("agent", self.ranked.iter().map(|row| &self.names[row.0]))
    }

    fn win_rates(&self) -> Table {
        // Adding zero turns -0 into 0.
        let elo = |row: &Standing| format!("{:+} ± {:.0}", row.elo().round() + 0.0, row.rating.high - row.elo());
        let table = self
            .named(Table::new())
            .with("wins", self.rows().map(|row| grouped(row.wins())))
            .with("rate", self.rows().map(|row| Some(percent(row.win_rate()?.value))))
            .with("", self.rows().map(|row| Some(bar(row.win_rate()?.value, 20))))
            .with("95% interval", self.rows().map(|row| Some(row.win_rate()?.percent_range())))
            .with("Elo", self.rows().map(elo));
        let any_forfeit = self.rows().any(|row| row.forfeits() > 0);
        if any_forfeit { table.with("forfeits", self.rows().map(|row| grouped(row.forfeits()))) } else { table }
    }

    fn grades(&self) -> Table {
        let blunders = |row: &Standing| {
            let rate = row.conduct.blunder_rate().map_or(String::new(), |rate| format!(" ({})", percent(rate)));
            out_of([row.conduct.chances, row.conduct.blunders]) + &rate
        };
        self.named(Table::new())
            .with("wins from won starts", self.rows().map(|row| out_of(row.conduct.won_starts)))
            .with("from lost starts", self.rows().map(|row| out_of(row.conduct.lost_starts)))
            .with("blunders", self.rows().map(blunders))
            .with("first at", self.rows().map(|row| row.conduct.mean_first_blunder().map(|ply| format!("{ply:.1}"))))
    }

    fn excuses(&self) -> String {
        let excuse = |&(agent, standing): &(usize, &Standing)| {
            let (name, losses) = (&self.names[agent], standing.games() - standing.wins());
            (losses > 0 && standing.conduct.blunders == 0 && standing.forfeits() == 0).then(|| {
                let losses = counted(losses, "game");
                format!("{name} never blundered: it lost {losses} only because it was handed a lost start.\n")
            })
        };
        at_most_a_few(self.ranked.iter().filter_map(excuse), "more agent")
    }

    fn cross_table(&self) -> Table {
        let against = |table: Table, (place, &(opponent, _)): (u64, &(usize, _))| {
            let rates = self.ranked.iter().map(|row| self.results.win_rate_between(row.0, opponent));
            table.with(place.to_string(), rates.map(|rate| Some(percent(rate?.value))))
        };
        (1..).zip(&self.ranked).fold(self.named(Table::new().with("#", 1..=self.ranked.len())), against)
    }

    fn exact_odds(&self) -> Table {
        let is_large = self.names.len() > MOST_CROSSED;
        let rows = || self.results.pairings().iter().filter(|row| row.exact.is_some() || !is_large);
        let exact =
            |exact: Option<f64>| exact.map_or("odds not known".into(), |exact| format!("{:.6}%", 100.0 * exact));
        Table::new()
            .with("agent", rows().map(|row| &self.names[row.agents[0]]))
            .with("against", rows().map(|row| &self.names[row.agents[1]]))
            .with("simulated", rows().map(|row| Some(percent(row.win_rate()?.value))))
            .with("95% interval", rows().map(|row| Some(row.win_rate()?.percent_range())))
            .with("exact", rows().map(|row| exact(row.exact)))
    }

    fn first_player(&self) -> String {
        let rounds = self.results.tally.first_player;
        let worth = match self.results.plan.seats {
            Seats::Swap => format!(": moving first was worth {:+} Elo", elo_of_score(rounds).round() + 0.0),
            Seats::Fixed => String::new(),
        };
        let rate = rounds.win_rate();
        format!("The first player won {} ({}){worth}.\n", percent(rate.value), rate.percent_range())
    }

    fn sequential_test(&self) -> String {
        let Some(test) = self.results.plan.sprt else { return String::new() };
        let (rounds, name) = (self.results.pairings()[0].rounds, &self.names[0]);
        let lead = |nearer: f64, other: f64| format!("the lead of {name} is nearer {nearer} Elo than {other}");
        let finding = match test.decide(rounds) {
            Decision::H1 => format!("accepts H1: {}", lead(test.elo1, test.elo0)),
            Decision::H0 => format!("accepts H0: {}", lead(test.elo0, test.elo1)),
            Decision::Undecided => "is undecided, and needs more games".into(),
        };
        let (ratio, bound) = (test.log_likelihood_ratio(rounds), test.bound());
        format!("The sequential test {finding} (LLR {ratio:.2}, bounds ±{bound:.2}).\n")
    }

    fn repetitions(&self) -> String {
        let line = |pairing: &Pairing| {
            let ([a, b], games) = (pairing.agents.map(|agent| &self.names[agent]), grouped(pairing.games()));
            let different = counted(pairing.distinct.unwrap_or(0), "different game");
            format!("{a} and {b} played only {different} in {games}.\n")
        };
        let repetitive = self.results.pairings().iter().filter(|pairing| pairing.is_repetitive());
        let lines = at_most_a_few(repetitive.map(line), "more pairing");
        if lines.is_empty() { lines } else { lines + REPEATS }
    }

    fn learners(&self) -> String {
        let plan = &self.results.plan;
        let learns = |name: &String| plan.identities.get(name).unwrap_or(name).starts_with("qlearn:");
        let learners = plan.agents.iter().zip(&self.names).filter(|(name, _)| learns(name));
        let line =
            |(_, name)| format!("The interval of {name} describes one trained table; another seed trains another.\n");
        at_most_a_few(learners.map(line), "more learner")
    }

    fn forfeits(&self) -> String {
        self.ranked.iter().map(|&(agent, row)| row.conduct.forfeits.in_words(&self.names[agent], "game")).collect()
    }
}
