//! `nimlab grundy --misere`: the misère value, normal value and genus of each heap.

use nimlab::charts::{ChartFile, ValuesChart};
use nimlab::grundy::Working;
use nimlab::misere::GenusTable;
use nimlab::tables::Heading;
use nimlab::text::grouped;
use nimlab::{Error, Game, Job, Limit, Result};

use super::Args;
use crate::cli::output;

const DEFAULT_LAST: u64 = 100;
const MOST_ROWS: u64 = 100_000_000;

pub(super) fn run(args: &Args, game: &Game, job: &Job) -> Result<()> {
    let heaps = args.heaps(DEFAULT_LAST)?;
    if (!args.summary || args.plot.is_some()) && heaps.end() - heaps.start() > MOST_ROWS {
        let refusal = format!("--max `{}` asks for more than the limit of {} heaps", heaps.end(), grouped(MOST_ROWS));
        return Err(Error::over(Limit::Rows, MOST_ROWS, refusal).advise("lower it, or raise --from"));
    }
    if args.explain {
        Working::admit(*heaps.end())?;
    }
    let (mut output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let compute = if args.max.is_some() { GenusTable::compute } else { GenusTable::within_reach };
    let table = compute(game, heaps, job).map_err(|error| {
        let advice = format!("use --max {}", error.most_allowed().unwrap_or_default());
        error.advise_on(Limit::LastHeap, advice)
    })?;
    let table = table.only_losing(args.losing);
    if let Some(stop) = table.stopped_by() {
        output::note(format!("warning: {stop}; with an explicit --max it works longer"));
    }
    if let Some(file) = plot {
        file.save(&ValuesChart::of_misere(&table, job)?)?;
    }
    if args.explain {
        return super::explain(output, &table.working(job)?);
    }
    let (for_people, heading) = (output.is_for_people(), Heading::of_game("Misère values and genera", game));
    if args.summary {
        let summary = table.summary(job)?;
        return output.result(|| summary.page(), &summary, heading, &summary.table());
    }
    output.paper(|| table.page())?;
    output.batches(heading, table.batches(job))?;
    if !for_people {
        return Ok(());
    }
    let mut gap = "";
    table.pages(job).try_for_each(|part| output::print(format_args!("{}{}", std::mem::replace(&mut gap, "\n"), part?)))
}
