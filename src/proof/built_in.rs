//! The built-in games as Lua, so that they are proved from their rules like any other.

use crate::rules::{Code, EndlessSet, Family, Game, Source, SubtractionSet};

/// A set with more runs of amounts than this is not worth a formula.
const MOST_RUNS: usize = 200;
const TAKE_ANY: &str = "for left = 0, n - 1 do leave(left) end";

/// The rules as text, for so many piles if they are coupled. Else why there is none.
pub(super) fn source_of(game: &Game, piles: usize) -> Result<Source, String> {
    if game.is_plain_lua() {
        return Err("these stored rules rest on Lua's own rounding, which no formula has".into());
    }
    if let Some(source) = game.source() {
        return Ok(source.clone());
    }
    let names: Vec<String> = ('a'..='z').take(piles).map(String::from).collect();
    let single = |lines: Vec<String>| function("moves(n, state)", lines);
    let coupled = |lines: Vec<String>| function(&format!("position_moves({})", names.join(", ")), lines);
    let text = match game.family() {
        Family::Nim(_) => single(vec![TAKE_ANY.into()]),
        Family::Lasker(_) => single(vec![TAKE_ANY.into(), "for a = 1, n // 2 do leave(a, n - a) end".into()]),
        Family::UnequalSplits(_) => single(vec!["for a = 1, (n - 1) // 2 do leave(a, n - a) end".into()]),
        Family::ZeroMove(_) => single(vec![
            "if n > 0 then leave() end".into(),
            "for left = 1, n - 1 do leave({left, state}) end".into(),
            "if n > 0 and state == 0 then leave({n, 1}) end".into(),
        ]),
        Family::Fibonacci(_) => single(vec![
            "for k = 1, n - 1 do if state == 0 or k <= state then leave({n - k, 2 * k}) end end".into(),
            "if n > 0 and n <= state then leave() end".into(),
        ]),
        Family::Code(code) => single(code_moves(code)),
        Family::SubtractionSet(set) => {
            single(vec![format!("for k = 1, n do if {} then leave(n - k) end end", amounts(set)?)])
        }
        Family::Wythoff(_) => coupled(vec![
            "for k = 1, a do leave(a - k, b) end".into(),
            "for k = 1, b do leave(a, b - k) end".into(),
            "for k = 1, min(a, b) do leave(a - k, b - k) end".into(),
        ]),
        Family::Moore(rules) => coupled(moore_moves(&names, rules.most_piles)),
        Family::Staircase(_) => coupled((1..names.len()).map(|step| staircase_move(&names, step)).collect()),
        _ => return Err("only built-in games and rules written in Lua can be read as formulas".into()),
    };
    Ok(Source::Script { name: game.name().into(), text })
}

fn function(head: &str, lines: Vec<String>) -> String {
    format!("function {head}\n{}end\n", lines.iter().map(|line| format!("  {line}\n")).collect::<String>())
}

/// That `k` is in one of the runs of these amounts.
fn among(amounts: &[u64]) -> String {
    let run = |run: &[u64]| match run {
        [first, .., last] => format!("k >= {first} and k <= {last}"),
        _ => format!("k == {}", run[0]),
    };
    let runs: Vec<String> = amounts.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    if runs.is_empty() { "false".into() } else { runs.join(" or ") }
}

fn amounts(set: &SubtractionSet) -> Result<String, String> {
    match set {
        SubtractionSet::Finite(listed) | SubtractionSet::AllBut(listed)
            if listed.chunk_by(|a, b| a + 1 == *b).count() > MOST_RUNS =>
        {
            Err(format!("the set has more than {MOST_RUNS} runs of amounts"))
        }
        SubtractionSet::Finite(allowed) => Ok(among(allowed)),
        SubtractionSet::AllBut(barred) => Ok(format!("not ({})", among(barred))),
        SubtractionSet::Endless(EndlessSet::Fibonacci) => Ok("is_fibonacci(k)".into()),
        SubtractionSet::Endless(EndlessSet::PowersOf2) => Ok("is_power(k, 2)".into()),
        SubtractionSet::Endless(set) => Err(format!("no automaton recognises the {}", set.name())),
    }
}

fn code_moves(code: &Code) -> Vec<String> {
    const LEAVING: [&str; Code::MOST_PARTS + 1] = [
        "if k == n then leave() end",
        "if k < n then leave(n - k) end",
        "for a = 1, (n - k) // 2 do leave(a, n - k - a) end",
        "for a = 1, n - k do for b = a, (n - k - a) // 2 do leave(a, b, n - k - a - b) end end",
    ];
    let (head, period) = (code.head().len() as u64, code.cycle().len() as u64);
    let line = |(parts, leaving): (usize, &str)| {
        let listed: Vec<u64> = code.amounts_leaving(parts).collect();
        let repeating = (head..head + period).filter(|&taken| code.allows(taken, parts));
        let repeating = repeating.map(|taken| format!("k >= {head} and k % {period} == {}", taken % period));
        let allowed: Vec<String> = (!listed.is_empty()).then(|| among(&listed)).into_iter().chain(repeating).collect();
        (!allowed.is_empty()).then(|| format!("for k = 0, n do if {} then {leaving} end end", allowed.join(" or ")))
    };
    LEAVING.into_iter().enumerate().filter_map(line).collect()
}

/// A line for each choice of as many piles as may change.
fn moore_moves(names: &[String], most_piles: usize) -> Vec<String> {
    let line = |chosen: u32| {
        let piles = || names.iter().enumerate().map(move |(index, name)| (chosen >> index & 1 == 1, name));
        let changing = || piles().filter(|pile| pile.0).map(|pile| pile.1);
        let loops: String = changing().map(|name| format!("for new_{name} = 0, {name} do ")).collect();
        let takes: Vec<String> = changing().map(|name| format!("new_{name} < {name}")).collect();
        let left: Vec<String> =
            piles().map(|(changes, name)| if changes { format!("new_{name}") } else { name.clone() }).collect();
        format!("{loops}if {} then leave({}) end{}", takes.join(" or "), left.join(", "), " end".repeat(takes.len()))
    };
    (1u32..1 << names.len())
        .filter(|chosen| chosen.count_ones() as usize == most_piles.min(names.len()))
        .map(line)
        .collect()
}

fn staircase_move(names: &[String], step: usize) -> String {
    let mut left = names.to_vec();
    left[step - 1] += " + k";
    left[step] += " - k";
    format!("for k = 1, {} do leave({}) end", names[step], left.join(", "))
}
