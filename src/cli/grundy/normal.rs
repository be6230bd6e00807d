//! The table of a game in normal play.

use std::io::Write;

use nimlab::charts::{ChartFile, ValuesChart};
use nimlab::pattern::{Certainty, HeapValues};
use nimlab::tables::Heading;
use nimlab::{Game, Job, Result};

use super::Args;
use crate::cli::long_run::resumably;
use crate::cli::output::{note, stdout};

/// Rows that have gone to a file are shown as well only up to this many.
const MOST_ROWS_BESIDE_A_FILE: u64 = 10_000;
/// LaTeX for more heaps than this is streamed as rows, not laid out as a page.
const MOST_HEAPS_ON_PAPER: u64 = 1_000_000;
/// By default `pattern` goes further than this in any game.
const SHORT_TABLE: u64 = 1_000;

pub(super) fn run(args: &Args, game: &Game, job: &Job) -> Result<()> {
    let heaps = args.heaps(100)?;
    let (last, span) = (*heaps.end(), heaps.end() - heaps.start());
    if !args.summary || args.plot.is_some() {
        HeapValues::admit_rows(&heaps).map_err(|error| error.advise("lower --max, or raise --from"))?;
    }
    let (mut output, chart) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let values = resumably(game, args.checkpoint.as_deref(), job, |search| search.values(heaps, job))?;
    let values = if args.losing { values.only_losing() } else { values };
    let working = args.explain.then(|| values.working(job)).transpose()?;
    chart.map_or(Ok(()), |file| file.save(&ValuesChart::of(&values)))?;
    if let Some(working) = working {
        return super::explain(output, &working);
    }
    let (for_people, has_file) = (output.is_for_people(), output.wants_data());
    if args.summary {
        output.paper(|| values.summary_page())?;
        if let Some(summary) = output.wants_data().then(|| values.summary()) {
            output.document(&summary, Heading::of_game("Grundy values", game), &summary.table())?;
        }
    } else {
        if span <= MOST_HEAPS_ON_PAPER {
            output.paper(|| values.page())?;
        }
        has_file.then(|| output.batches(values.heading(), values.batches(job))).transpose()?;
    }
    if !for_people {
        if values.has_closed_form() && values.computed_to() < last {
            note(values.origin());
        }
        return Ok(());
    }
    let mut out = stdout();
    if args.summary || has_file && span > MOST_ROWS_BESIDE_A_FILE {
        write!(out, "{}", values.summary_page())?;
    } else {
        values.write_text(&mut out, job)?;
    }
    if values.has_closed_form() {
        writeln!(out, "`nimlab prove --variant {}` proves it from the rules, by machine.", game.name())?;
    } else if values.pattern().certainty() == Certainty::Unknown && last <= SHORT_TABLE {
        writeln!(out, "`nimlab pattern` searches further.")?;
    }
    Ok(out.flush()?)
}
