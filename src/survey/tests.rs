use std::fs;
use std::path::Path;

use super::*;
use crate::{Job, Result};

const SAMPLE: &str = include_str!("../../tests/samples/survey-v1.checkpoint");

fn names(sweep: Result<Sweep>) -> Vec<String> {
    let sweep = sweep.unwrap();
    (0..sweep.len()).map(|index| sweep.game(index).name().to_owned()).collect()
}

fn json(run: Result<Run<'_>>) -> Result<String> {
    run?.map(|findings| Ok(serde_json::to_string(&findings?).unwrap())).collect()
}

/// It has a proved period, a conjectured one, a broken one, a formula and a game without a pattern.
fn sample_survey() -> Survey {
    let games = ["kayles", "subtract:1,2", "subtract:factorials", "fibonacci", "0.6", "subtract:1,150"];
    Survey::of(games.map(|name| name.parse().unwrap())).up_to(160)
}

fn resumed(path: &Path, contents: &str) -> Result<String> {
    fs::write(path, contents).unwrap();
    json(sample_survey().run_with_checkpoint(path, &Job::new()))
}

#[test]
fn sets_come_as_nested_loops_give_them() {
    let looped =
        (1..=9).flat_map(|a| (a + 1..=9).flat_map(move |b| (b + 1..=9).map(move |c| format!("allbut:{a},{b},{c}"))));
    let wanted: Vec<String> = looped.map(|name| name.parse::<crate::Game>().unwrap().name().into()).collect();
    assert_eq!(names(Sweep::all_but(3, 9)), wanted);
    assert_eq!(names(Sweep::subtraction(4, 4)), ["subtract:1-4"]);
    let large = Sweep::subtraction(3, 100).unwrap();
    assert_eq!((large.len(), large.game(161_699).name()), (161_700, "subtract:98-100"));
    for (size, up_to) in [(3, 2), (0, 5), (13, 20), (12, 1_000_000)] {
        assert!(Sweep::subtraction(size, up_to).is_err());
    }
}

#[test]
fn every_code_comes_once() {
    assert_eq!(names(Sweep::octal(1))[6..10], ["0.6", "0.7", "4.0", "4.1"]);
    let hexadecimal = names(Sweep::hexadecimal(2));
    assert_eq!(hexadecimal.iter().collect::<std::collections::BTreeSet<_>>().len(), 1024);
    assert_eq!([&hexadecimal[0x3F], &hexadecimal[1023]], ["0.3F", "C.FF"]);
}

#[test]
fn a_survey_goes_on_from_any_cut_of_its_checkpoint_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("survey"), json(sample_survey().run(&Job::new())).unwrap());
    for words in ["\"proved\"", "\"conjectured\"", "\"unknown\"", "\"broken_at\":150"] {
        assert!(whole.contains(words), "{words} is not in {whole}");
    }
    for cut in (SAMPLE.find('\n').unwrap() + 1..SAMPLE.len()).step_by(97).chain([SAMPLE.len()]) {
        assert_eq!(resumed(&path, &SAMPLE[..cut]).unwrap(), whole, "cut at {cut}");
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), SAMPLE.lines().count());
    }
    // With every game recalled, even a cancelled job has nothing left to leave out.
    let cancelled = Job::new();
    cancelled.cancel();
    assert_eq!(json(sample_survey().run_with_checkpoint(&path, &cancelled)).unwrap(), whole);
}

#[test]
fn a_checkpoint_that_is_in_use_damaged_foreign_or_newer_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey");
    for (contents, cause) in [
        (SAMPLE.replacen("\"checked_to\":160", "\"checked_to\":161", 1), "is damaged; delete that line"),
        (SAMPLE.replace("heap 160", "heap 170"), "heap 170"),
        (SAMPLE.replace("\"version\":1", "\"version\":2"), "upgrade"),
        ("a,b\n".into(), "no checkpoint"),
    ] {
        assert!(resumed(&path, &contents).unwrap_err().to_string().contains(cause), "{cause}");
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
    }
    let (survey, other) = (sample_survey(), folder.path().join("other"));
    let _running = survey.run_with_checkpoint(&other, &Job::new()).unwrap();
    assert!(resumed(&other, "").unwrap_err().to_string().contains("another run"));
}
