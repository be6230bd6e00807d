//! How `nimlab grundy` shows a table, or its summary.

use std::io::Write;
use std::mem::replace;

use nimlab::pattern::{Certainty, HeapValues};
use nimlab::tables::Heading;
use nimlab::values::Values;
use nimlab::{Game, Job, Result};

use crate::cli::output::{Output, note, print, stdout};

/// Rows of normal play that have gone to a file are shown as well only up to this many.
const MOST_ROWS_BESIDE_A_FILE: u64 = 10_000;
/// LaTeX for more heaps of normal play than this is streamed as rows, not laid out as a page.
const MOST_HEAPS_ON_PAPER: u64 = 1_000_000;
/// By default `pattern` goes further than this in any game.
const SHORT_TABLE: u64 = 1_000;

fn heading(game: &Game, values: &Values) -> Heading {
    let title = match values {
        Values::Misere(_) => "Misère values and genera",
        Values::Coupled(table) if table.pile_count() == 2 => "Values of two piles",
        Values::Coupled(_) => "Values of positions",
        _ => "Grundy values",
    };
    Heading::of_game(title, game)
}

pub(super) fn summary(game: &Game, values: &Values, mut output: Output, job: &Job) -> Result<()> {
    let (for_people, summary) = (output.is_for_people(), values.summary(job)?);
    output.paper(|| summary.page())?;
    if output.wants_data() {
        let table = summary.table();
        output.document(&table.row(0), heading(game, values), &table)?;
    }
    if for_people { print(summary.page()) } else { Ok(()) }
}

pub(super) fn rows(game: &Game, values: &Values, mut output: Output, job: &Job) -> Result<()> {
    let (for_people, has_file) = (output.is_for_people(), output.wants_data());
    let span = values.sizes().end() - values.sizes().start();
    let (heading, fits_paper) = match values {
        Values::Normal(values) => (values.heading(), span <= MOST_HEAPS_ON_PAPER),
        _ => (heading(game, values), true),
    };
    if fits_paper {
        output.paper(|| values.page())?;
    }
    if has_file {
        output.batches(heading, values.batches(job))?;
    }
    match values {
        _ if !for_people => Ok(()),
        Values::Normal(values) if has_file && span > MOST_ROWS_BESIDE_A_FILE => print(values.summary_page()),
        Values::Normal(values) => {
            let mut out = stdout();
            values.write_text(&mut out, job)?;
            Ok(out.flush()?)
        }
        Values::Misere(table) => {
            let mut gap = "";
            table.pages(job).try_for_each(|part| print(format_args!("{}{}", replace(&mut gap, "\n"), part?)))
        }
        _ => print(values.page()),
    }
}

/// What follows a table of normal play: beside data, where its values come from; for people, what to try next.
pub(super) fn remark(values: &HeapValues, for_people: bool) -> Result<()> {
    let last = *values.heaps().end();
    if !for_people {
        if values.has_closed_form() && values.computed_to() < last {
            note(values.origin());
        }
    } else if values.has_closed_form() {
        print(format!("`nimlab prove --variant {}` proves it from the rules, by machine.\n", values.game().name()))?;
    } else if values.pattern().certainty() == Certainty::Unknown && last <= SHORT_TABLE {
        print("`nimlab pattern` searches further.\n")?;
    }
    Ok(())
}
