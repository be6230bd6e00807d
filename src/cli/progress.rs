//! Progress bars: only on a terminal, and only for work that lasts.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use nimlab::job::{Gauge, Job};
use nimlab::text::grouped;

const PATIENCE: Duration = Duration::from_millis(400);

pub(super) fn on_terminal(job: Job) -> Job {
    if std::io::stderr().is_terminal() { job.with_gauges(|units, total| Box::new(Bar::new(units, total))) } else { job }
}

struct Bar(ProgressBar, Arc<Mutex<Pace>>);

/// After how many seconds so many units were done: the latest count, and earlier ones about an eighth apart.
#[derive(Default)]
struct Pace(Vec<(f64, f64)>);

impl Pace {
    /// Fewer units than this, and a lower power than that, show no growth but only chance.
    const FEWEST_UNITS: f64 = 16.0;
    const LEAST_POWER: f64 = 1.25;

    fn note(&mut self, done: f64, seconds: f64) {
        if let [.., before, last] = self.0[..]
            && last.0 < 1.125 * before.0 + 1.0
        {
            self.0.pop();
        }
        self.0.push((done, seconds));
    }

    /// A heap costs more the larger it is, so time is taken to be the power of the count that fits the latter half so far.
    fn seconds_left(&self, total: f64) -> Option<f64> {
        let &(done, seconds) = self.0.last()?;
        let half = self.0.iter().rfind(|mark| (Self::FEWEST_UNITS..=done / 2.0).contains(&mark.0));
        let (earlier, then) = half.copied().unwrap_or_default();
        let power = (seconds / then).ln() / (done / earlier).ln();
        let power = if power >= Self::LEAST_POWER { power.min(3.0) } else { 1.0 };
        Some((seconds - then) * (total.powf(power) - done.powf(power)) / (done.powf(power) - earlier.powf(power)))
    }
}

impl Bar {
    fn new(units: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:24.cyan} {human_pos}/{human_len} {prefix}, {rate} a second, {left} left {wide_msg}",
            None => "{spinner} {human_pos} {prefix}, {rate} a second, {elapsed} {wide_msg}",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = match state.per_sec() {
                slow if slow < 10.0 => write!(out, "{slow:.2}"),
                fast => out.write_str(&grouped(fast as u64)),
            };
        };
        let pace = Arc::<Mutex<Pace>>::default();
        let shared_pace = Arc::clone(&pace);
        let left = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let pace = shared_pace.lock().unwrap_or_else(PoisonError::into_inner);
            let seconds = pace.seconds_left(state.len().unwrap_or(0) as f64);
            let _ = match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
                Some(left) => write!(out, "{:#}", HumanDuration(left)),
                None => out.write_str("?"),
            };
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(
            ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
                .with_style(style.with_key("rate", rate).with_key("left", left))
                .with_prefix(units.to_owned()),
            pace,
        )
    }

    fn reveal_when_due(&self) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

impl Gauge for Bar {
    fn advance(&self, steps: u64) {
        self.reveal_when_due();
        let (done, seconds) = ((self.0.position() + steps) as f64, self.0.elapsed().as_secs_f64());
        self.1.lock().unwrap_or_else(PoisonError::into_inner).note(done, seconds);
        self.0.inc(steps);
    }

    fn remark(&self, text: &str) {
        self.reveal_when_due();
        self.0.set_message(text.to_owned());
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_growth_of_the_work() {
        for power in [1.0, 1.5, 2.0, 3.0] {
            let (mut pace, seconds) = (Pace::default(), |done: f64| 1e-6 * done.powf(power));
            (1..=10_000).map(f64::from).for_each(|done| pace.note(done, seconds(done)));
            let left = pace.seconds_left(1e6).unwrap();
            assert!((left / (seconds(1e6) - seconds(1e4)) - 1.0).abs() < 1e-6 && pace.0.len() < 100, "{power}: {left}");
        }
    }

    #[test]
    fn a_slow_start_or_a_few_units_give_a_steady_pace() {
        let left = |marks: &[(f64, f64)]| Pace(marks.into()).seconds_left(1_000.0);
        assert_eq!(left(&[(100.0, 50.0), (200.0, 51.0)]), Some(8.0));
        assert_eq!(left(&[(1.0, 0.1), (2.0, 4.0)]), Some(1_996.0));
    }
}
