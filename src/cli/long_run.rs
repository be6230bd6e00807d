//! `--checkpoint` for one table, in `grundy` and `pattern`.

use std::path::Path;

use nimlab::pattern::Checkpoint;
use nimlab::store::shown;
use nimlab::text::grouped;
use nimlab::{Error, Game, Job, Limit, Result};

use super::interrupt;
use super::output::note;

/// Has `ask` run a search that survives Ctrl-C: in the checkpoint that was named, or else in a spare one.
pub(super) fn resumably<T>(
    game: &Game,
    named: Option<&Path>,
    job: &Job,
    ask: impl FnOnce(Option<&mut Checkpoint>) -> Result<T>,
) -> Result<T> {
    // The spare is one file, so that forgotten runs do not fill the disk.
    let spare = || Some(Checkpoint::spare(&dirs::cache_dir()?.join("nimlab").join("interrupted.checkpoint")));
    let opened = named.map(|path| Checkpoint::open(path, game).map_err(|error| error.at("--checkpoint")));
    let mut checkpoint = opened.transpose()?.or_else(spare);
    interrupt::wind_down_first();
    if let Some(kept) = checkpoint.as_ref().filter(|kept| kept.heaps() > 0) {
        note(format!("Going on from the {} heaps in {}.", grouped(kept.heaps()), shown(kept.path())));
    }
    let answer = ask(checkpoint.as_mut());
    interrupt::exit_at_once();
    if let Some(kept) = checkpoint.filter(|kept| job.is_cancelled() && kept.heaps() > 0) {
        let (heaps, path) = (grouped(kept.heaps()), shown(kept.path()));
        note(format!("Saved {heaps} heaps. To go on, run again with --checkpoint {path}"));
    }
    job.check().and(answer.map_err(with_advice))
}

/// Adds a `--max` that works to an error about the last heap.
pub(super) fn with_advice(error: Error) -> Error {
    let most = error.most_allowed().unwrap_or_default();
    error.advise_on(Limit::LastHeap, format!("use --max {most} or less"))
}
