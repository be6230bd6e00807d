//! Grundy tables on one thread, beside the plain scalar loop that a textbook would give; how their
//! time grows; and a sweep of subtraction sets. `ogsolve.py` measures octal games against another solver.

mod harness;

use nimlab::survey::{Survey, Sweep};
use nimlab::{GrundyTable, Job};

const RUNS: usize = 9;

/// A game for each method, and the shorter of its two tables.
const GROWING: [(&str, u64); 11] = [
    ("0.[3]", 200_000),
    ("0.[330]", 200_000),
    ("allbut:100000", 200_000),
    ("subtract:1,5,1000", 200_000),
    ("subtract:primes", 200_000),
    ("subtract:squares", 100_000),
    ("fibonacci", 100_000),
    ("0.6", 100_000),
    ("0.06", 13_000),
    ("lasker", 10_000),
    ("0.F6", 1_000),
];

/// Marks each option's value with the heap's number, and takes the least value without that mark.
fn plain(last: usize, mark_options: impl Fn(&[u32], &mut [u32], u32)) -> Vec<u32> {
    let (mut values, mut marks) = (vec![0], vec![0; 2 * (last + 2).next_power_of_two()]);
    for heap in 1..=last as u32 {
        mark_options(&values, &mut marks, heap);
        values.push(marks.iter().take_while(|&&mark| mark == heap).count() as u32);
    }
    values
}

fn lasker(values: &[u32], marks: &mut [u32], heap: u32) {
    for &value in values {
        marks[value as usize] = heap;
    }
    for (smaller, larger) in values[1..=values.len() / 2].iter().zip(values.iter().rev()) {
        marks[(smaller ^ larger) as usize] = heap;
    }
}

fn squares(values: &[u32], marks: &mut [u32], heap: u32) {
    for root in 1..=values.len().isqrt() {
        marks[values[values.len() - root * root] as usize] = heap;
    }
}

/// Marks the options of a subtraction game.
fn taking(amounts: &[usize], values: &[u32], marks: &mut [u32], heap: u32) {
    for left in amounts.iter().map_while(|&amount| values.len().checked_sub(amount)) {
        marks[values[left] as usize] = heap;
    }
}

/// How the time grows from `last` heaps to ten times as many.
fn growth(name: &str, last: u64) {
    let game = name.parse().expect("the game exists");
    let table = |last| GrundyTable::compute(&game, last, &Job::new()).expect("it is within limits");
    let [short, long] = harness::side_by_side(3, [&mut || table(last), &mut || table(10 * last)]);
    assert!((0..=last).all(|heap| short.result.get(heap) == long.result.get(heap)), "{name}: the tables differ");
    let (short, long) = (short.seconds, long.seconds);
    println!("{name} to {}: {long:.3} s, {:.0} times as long as a tenth of that", 10 * last, long / short);
}

fn compare(name: &str, last: usize, mark_options: impl Fn(&[u32], &mut [u32], u32) + Copy) {
    let game = name.parse().expect("the game exists");
    let mut engine = || {
        let table = GrundyTable::compute(&game, last as u64, &Job::new()).expect("it is within limits");
        (0..).map_while(|heap| table.get(heap)).map(|value| value as u32).collect()
    };
    let [fast, slow] = harness::side_by_side(RUNS, [&mut engine, &mut || plain(last, mark_options)]);
    assert!(fast.result == slow.result, "{name}: the tables differ");
    let (fast, slow) = (fast.seconds, slow.seconds);
    println!("{name} to {last}: {fast:.3} s, plain loop {slow:.3} s, {:.1}×", slow / fast);
}

/// The most memory that this process has held, where the system says.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().into()
}

fn sweep(up_to: u64) {
    let survey = Survey::new().including(Sweep::subtraction(3, up_to).expect("it is within limits"));
    let timed = harness::timed(3, || {
        let mut run = survey.run(&Job::new()).expect("the games have tables");
        let rows: usize = run.by_ref().map(|findings| findings.expect("no game fails").table().height()).sum();
        (rows as u64, run.tally().proved())
    });
    assert_eq!(timed.result, (survey.games(), survey.games()), "every period is proved");
    let (games, seconds) = (survey.games(), timed.seconds);
    println!("{games} sets of three amounts up to {up_to}: {seconds:.2} s, peak memory {}", peak_memory());
}

fn main() {
    harness::threads(1).install(|| {
        // The sweeps come first, so that the peak of memory is theirs.
        [50, 100].into_iter().for_each(sweep);
        compare("lasker", 100_000, lasker);
        compare("subtract:squares", 1_000_000, squares);
        let primes: Vec<_> = primal::Primes::all().take_while(|&prime| prime <= 100_000).collect();
        compare("subtract:primes", 100_000, |values, marks, heap| taking(&primes, values, marks, heap));
        GROWING.into_iter().for_each(|(name, last)| growth(name, last));
    });
    for (runs, line) in
        [(20, "grundy --variant lasker --max 200"), (3, "pattern --all-subtract 3 --up-to 100 --format csv")]
    {
        println!("nimlab {line}, as a whole process: {:.4} s", harness::timed(runs, || harness::nimlab(line)).seconds);
    }
}
