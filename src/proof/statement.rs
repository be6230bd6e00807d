//! A theorem in words.

use super::checker::{Automaton, Claim, Solved, Subject};
use super::solutions::first_members;
use crate::rules::Convention;
use crate::text::counted;

const POSITIONS_LISTED: usize = 9;
const TAME: &str = "In misère play, if no pile is worth more than 1 in normal play, a sum is lost exactly when the \
                    XOR of those values is 1; otherwise exactly when it is 0.";

/// A claim, and how people would say it.
#[derive(Debug, Clone)]
pub(super) struct Worded {
    pub(super) claim: Claim,
    pub(super) words: String,
}

impl Worded {
    pub(super) fn of(claim: Claim) -> Self {
        Self { words: claim.to_string(), claim }
    }
}

/// A proved automaton, and claims that follow from it.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub(super) solved: Solved,
    pub(super) claims: Vec<Worded>,
    /// In a tame game, the values in normal play.
    pub(super) normal_values: Option<String>,
}

pub(super) fn live_states(automaton: &Automaton) -> usize {
    automaton.states() - usize::from(automaton.dead_state().is_some())
}

fn described(automaton: &Automaton) -> String {
    format!("an automaton with {}, reading {}", counted(live_states(automaton) as u64, "state"), automaton.numeration())
}

pub(super) fn of(finding: &Finding, lost: &Automaton) -> String {
    let (solved, model) = (&finding.solved, finding.solved.model());
    let names = model.names().join(", ");
    let noun = |is_fresh: bool| match (model.is_coupled(), model.has_states(), is_fresh) {
        (true, ..) => format!("A position ({names})"),
        (_, false, _) => "A lone pile n".into(),
        (_, true, true) => "A lone fresh pile n".into(),
        (_, true, false) => "A lone pile (n, state)".into(),
    };
    let mut sentences = Vec::new();
    let covers = |subject| {
        finding.claims.iter().any(|guess| guess.claim.subject() == subject && !guess.claim.is_about_fresh_piles(model))
    };
    if finding.claims.is_empty() && finding.normal_values.is_none() {
        let (position, automaton) = (noun(false), described(lost));
        sentences.push(format!("{position} is lost exactly when it is accepted by {automaton}. {}", first_lost(lost)));
    }
    for guess in &finding.claims {
        let is_fresh = guess.claim.is_about_fresh_piles(model);
        let scope = match (model.is_coupled(), solved.convention() == Convention::Misere, is_fresh) {
            (true, ..) => format!("For all positions ({names})"),
            (_, false, false) => "For every pile n".into(),
            (_, false, true) => "For every fresh pile n".into(),
            (_, true, _) => format!("For every lone {}pile n in misère play", if is_fresh { "fresh " } else { "" }),
        };
        sentences.push(match guess.claim.subject() {
            Subject::Lost => format!("{} is {}.", noun(is_fresh), guess.words),
            _ => format!("{scope}, {}.", guess.words),
        });
    }
    let automaton = described(solved.automaton());
    match (solved.subject(), &finding.normal_values) {
        (Subject::Lost, _) if !finding.claims.is_empty() && !covers(Subject::Lost) => {
            sentences.push(format!("The lost piles in all states are those accepted by {automaton}."));
        }
        (Subject::Values, _) if !covers(Subject::Values) => {
            let which = if model.has_states() { "The values in all states" } else { "All values" };
            sentences.push(format!("{which} are given by {automaton}."));
        }
        (Subject::Tame, Some(values)) => {
            let which = if model.has_states() { " of a fresh pile" } else { "" };
            sentences.push(format!("In normal play{which}, {values}. {TAME}"));
        }
        (Subject::Tame, None) => sentences.push(format!("The values in normal play are given by {automaton}. {TAME}")),
        _ => {}
    }
    sentences.join(" ")
}

fn first_lost(lost: &Automaton) -> String {
    let written = |point: &Vec<u64>| match &point[..] {
        [size] => size.to_string(),
        _ => format!("({})", point.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")),
    };
    let first: Vec<String> = first_members(lost, POSITIONS_LISTED).iter().map(written).collect();
    if first.is_empty() { "There is none.".into() } else { format!("The first are {}.", first.join(", ")) }
}
