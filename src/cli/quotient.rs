//! `nimlab quotient`.

use std::time::Duration;

use nimlab::misere::QuotientSearch;
use nimlab::tables::Heading;
use nimlab::text::grouped;
use nimlab::{Error, ErrorKind, Job, Limit, Result};

use super::game_options::GameOptions;
use super::numbers;
use super::output::{self, OutputOptions};

/// Compute the misère quotient: the algebra that says who wins every sum of heaps
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab quotient --variant kayles
  nimlab quotient --variant 0.07 --max 33 --format json")]
pub(super) struct Args {
    /// The largest heap [default: go on until the quotient of the whole game is proved]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(0, QuotientSearch::LAST_HEAP))]
    max: Option<u64>,

    /// Stop after this long, and report the last heap that was finished [default: a fixed amount of work, about a minute]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(1, 100_000_000))]
    time_limit: Option<u64>,

    /// Stop likewise before taking more than this much memory
    #[arg(long, value_name = "MB", default_value = "1000", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(1, 1_000_000))]
    memory_limit: u64,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let (game, mut output) = (args.game.game()?, args.output.open()?);
    let search = QuotientSearch::new(&game).up_to(args.max).memory_limit(args.memory_limit);
    let quotient = search.time_limit(args.time_limit.map(Duration::from_secs)).run(job);
    let quotient = quotient.map_err(|error| match args.max {
        None => error.advise_on(Limit::LastHeap, "give --max N for the quotient of heaps up to N"),
        Some(_) => error,
    })?;
    let (last, order) = (quotient.last_heap(), quotient.order());
    if quotient.stopped_by().is_some_and(|stop| stop.kind() == ErrorKind::Interrupted) {
        output::note(format!("The last heap finished was {last}, with order {order}."));
        return Err(Error::interrupted());
    }
    let for_people = output.is_for_people();
    output.paper(|| quotient.page())?;
    output.json(&quotient)?;
    let heading = Heading::of_game("Heap map of the quotient", quotient.game()).with("order", order);
    output.batches(heading.with("complete", quotient.period().is_some()), quotient.batches().map(Ok))?;
    if for_people {
        output::print(quotient.page())?;
    }
    let Some(stop) = quotient.stopped_by().cloned() else { return Ok(()) };
    let stop = stop
        .at(format!("stopped at heap {}, whose quotient may be infinite", grouped(last + 1)))
        .advise(format!("the result is for heaps up to {}", grouped(last)))
        .advise_on(Limit::Memory, "--memory-limit allows more")
        .advise_on(Limit::Time, "--time-limit allows more")
        .advise_on(Limit::Work, "--time-limit SECONDS goes by the clock instead");
    if args.max.is_some() {
        return Err(stop);
    }
    output::note(format!("warning: {stop}"));
    Ok(())
}
