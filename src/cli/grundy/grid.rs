//! `nimlab grundy` for coupled piles: a table of whole positions.

use nimlab::charts::{ChartFile, PositionMap};
use nimlab::grundy::Working;
use nimlab::positions::PositionTable;
use nimlab::tables::Heading;
use nimlab::{Error, Game, Job, Limit, Result};

use super::Args;
use crate::cli::output::print;

pub(super) fn run(args: &Args, game: &Game, job: &Job) -> Result<()> {
    let piles = args.pile_count.map_or(game.usual_pile_count(), |count| count as usize);
    let request = PositionTable::request(game).pile_count(piles);
    let sizes = args.heaps(*request.sizes().end())?;
    let request = request.from(*sizes.start()).up_to(*sizes.end());
    let request = if args.losing { request.lost_only() } else { request };

    let (mut output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let advised = |error: Error| {
        let smaller =
            if args.losing { "draw less with --max" } else { "draw less with --max, or only the lost with --losing" };
        let error = if piles <= 3 { error.advise_on(Limit::Chart, smaller) } else { error };
        error.advise_on(Limit::Positions, "lower --max, or ask `nimlab solve` about one position")
    };
    plot.iter().try_for_each(|_| PositionMap::admit(&request)).map_err(advised)?;
    args.explain.then(|| Working::admit(*sizes.end())).transpose()?;
    let table = request.compute(job).map_err(advised)?;
    let chart = plot.map(|file| Ok((file, PositionMap::of(&table)?))).transpose().map_err(advised)?;
    chart.map_or(Ok(()), |(file, map)| file.save(&map))?;

    if args.explain {
        return super::explain(output, &table.working(job)?);
    }
    let title = if piles == 2 { "Values of two piles" } else { "Values of positions" };
    let (for_people, heading) = (output.is_for_people(), Heading::of_game(title, game));
    if args.summary {
        let summary = table.summary();
        return output.result(|| summary.page(), &summary, heading, &summary.table());
    }
    output.paper(|| table.page())?;
    output.batches(heading, table.batches(job))?;
    if for_people { print(table.page()) } else { Ok(()) }
}
