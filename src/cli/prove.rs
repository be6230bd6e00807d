//! `nimlab prove`.

use std::path::PathBuf;

use nimlab::charts::{AutomatonDiagram, ChartFile};
use nimlab::proof::{Certificate, Claim, Prover, Verdict};
use nimlab::store::{Draft, shown};
use nimlab::tables::Heading;
use nimlab::{Job, Limit, Result};

use super::game_options::GameOptions;
use super::numbers;
use super::output::{OutputOptions, note};

/// Prove which positions are lost, or what each is worth, for piles of every size
///
/// Without a claim, nimlab finds the statement itself. The verdict is proved, refuted or unknown.
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Claim that exactly these positions are lost: Lua in n, or in the parameters of position_moves
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true, conflicts_with = "value")]
    losing: Option<String>,

    /// Claim that each position has this Grundy value, as in 'n % 4'
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    value: Option<String>,

    /// The number of coupled piles, where the rules take any number
    #[arg(long, value_name = "N", value_parser = numbers::whole)]
    pile_count: Option<u64>,

    /// Give up after this many steps of work [default: 2e8, a few seconds; twice that for --check]
    #[arg(long, value_name = "N", value_parser = numbers::whole)]
    steps: Option<u64>,

    /// Save the proof, with its rules, as JSON
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    /// Decide a saved proof again; the exit status is 2 if it does not hold
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "losing", "value", "pile_count", "certificate", "variant", "take", "split", "rules", "misere",
    ])]
    check: Option<PathBuf>,

    /// Draw the automaton as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let output = args.output.open()?;
    let draft = args.certificate.as_deref().map(Draft::new).transpose()?;
    let chart_file = args.plot.as_deref().map(ChartFile::new).transpose()?;
    let verdict = args.verdict(job)?;
    let wants_files = draft.is_some() || chart_file.is_some();
    match verdict.theorem() {
        Some(theorem) => {
            draft.map(|draft| theorem.certificate().save_in(draft)).transpose()?;
            chart_file.map(|file| file.save(&AutomatonDiagram::of(theorem)?)).transpose()?;
        }
        None if wants_files => note("Nothing was proved, so no certificate or chart was saved."),
        None => {}
    }
    let is_for_people = output.is_for_people();
    output.result(|| verdict.page(), &verdict, Heading::new(verdict.game().to_string()), &verdict.table())?;
    if is_for_people && verdict.limit_passed() == Some(Limit::Work) {
        note("More --steps may help. `nimlab pattern` has other theorems for the periods of single piles.");
    }
    Ok(())
}

impl Args {
    fn verdict(&self, job: &Job) -> Result<Verdict> {
        if let Some(path) = &self.check {
            let checked = Certificate::read(path)?.check(self.steps.unwrap_or(Certificate::USUAL_STEPS), job);
            return checked.map_err(|error| error.at(shown(path)).advise_on(Limit::Work, "allow more with --steps"));
        }
        let mut prover = Prover::new(&self.game.game()?).steps(self.steps.unwrap_or(Prover::USUAL_STEPS));
        if let Some(claim) = self.losing.as_ref().map(Claim::losing).or(self.value.as_ref().map(Claim::value)) {
            prover = prover.claim(claim);
        }
        if let Some(count) = self.pile_count {
            prover = prover.pile_count(usize::try_from(count).unwrap_or(usize::MAX));
        }
        prover.run(job)
    }
}
