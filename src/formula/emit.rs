//! A formula as source code, ready to paste: `grundy(n)`, or `is_losing(n)` where only that is known.

use super::losing::{LosingPiles, Strand};
use super::piecewise::Piecewise;
use super::writing::Style;
use super::{Formula, Period, Shape};

const LINE_WIDTH: usize = 100;

/// A language that a pattern can be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later.
    Cpp,
    /// Python 3.
    Python,
}

impl Formula {
    /// The formula as a function, with all that it needs. Each of `remarks` is a line of comment: it
    /// holds no line break, and ends in no backslash.
    pub(crate) fn emit(&self, language: Language, remarks: impl IntoIterator<Item = String>) -> String {
        let mut code = Code { language, blocks: Vec::new() };
        match &self.0 {
            Shape::Periodic(period, values) => code.periodic(*period, values),
            Shape::Piecewise(formula) => code.piecewise(formula, "grundy"),
            Shape::Losing(losing) => code.losing(losing),
        }
        let mut text = code.blocks.join(language.pick("\n\n", "\n\n\n")) + "\n";
        if language == Language::Cpp {
            let uses = [("algorithm", ["std::min", "std::count"]), ("vector", ["std::vector"; 2])];
            let headers = uses.iter().filter(|(_, names)| names.iter().any(|name| text.contains(name)));
            let includes: String = headers.map(|(header, _)| format!("#include <{header}>\n")).collect();
            text = format!("{includes}{}{text}", if includes.is_empty() { "" } else { "\n" });
        }
        let mark = language.pick("// ", "# ");
        let remarks: String = remarks.into_iter().map(|remark| format!("{mark}{remark}\n")).collect();
        format!("{}\n{remarks}{text}", wrapped(self.description().split(' '), mark))
    }
}

impl Language {
    fn pick<T>(self, cpp: T, python: T) -> T {
        if self == Self::Cpp { cpp } else { python }
    }
}

/// Words on as few lines as hold them, each line after `prefix`.
fn wrapped(words: impl Iterator<Item = impl AsRef<str>>, prefix: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        let word = word.as_ref();
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{prefix}{word}")),
        }
    }
    lines.join("\n")
}

/// Top-level definitions, in order.
struct Code {
    language: Language,
    blocks: Vec<String>,
}

impl Code {
    fn list(&mut self, name: &str, numbers: &[u64]) {
        let items = wrapped(numbers.iter().map(|number| format!("{number},")), "    ");
        let items =
            if items.contains('\n') { format!("\n{items}\n") } else { items.trim().trim_end_matches(',').into() };
        let cpp = format!("const std::vector<long long> {name} = {{{items}}};");
        self.blocks.push(self.language.pick(cpp, format!("{name} = [{items}]")));
    }

    /// A function of n that returns the result of the first branch whose condition holds, or else `last`.
    fn function(&mut self, name: &str, setup: &[(&str, String)], branches: &[(String, String)], last: &str) {
        let (cpp_type, python_type) = if name == "is_losing" { ("bool", "bool") } else { ("long long", "int") };
        let cpp = format!("{cpp_type} {name}(long long n) {{\n");
        let mut text = self.language.pick(cpp, format!("def {name}(n: int) -> {python_type}:\n"));
        for (variable, value) in setup {
            let cpp = format!("    long long {variable} = {value};\n");
            text += &self.language.pick(cpp, format!("    {variable} = {value}\n"));
        }
        for (condition, result) in branches {
            let cpp = format!("    if ({condition}) return {result};\n");
            text += &self.language.pick(cpp, format!("    if {condition}:\n        return {result}\n"));
        }
        self.blocks.push(format!("{text}    return {last}{}", self.language.pick(";\n}", "")));
    }

    /// Lists the values of the first piles, and gives the branch that looks them up.
    fn head(&mut self, values: &[u64]) -> Option<(String, String)> {
        match values {
            [] => None,
            [only] => Some(("n == 0".into(), only.to_string())),
            _ => {
                self.list("FIRST", values);
                Some((format!("n < {}", values.len()), "FIRST[n]".into()))
            }
        }
    }

    fn periodic(&mut self, Period { preperiod, period, saltus }: Period, values: &[u64]) {
        let (first, repeated) = values.split_at(preperiod as usize);
        let (head, divide) = (self.head(first), self.language.pick("/", "//"));
        self.list("PERIOD", repeated);
        let past = if preperiod == 0 { "n".into() } else { format!("(n - {preperiod})") };
        let rise = if saltus == 0 { String::new() } else { format!(" + {past} {divide} {period} * {saltus}") };
        self.function("grundy", &[], head.as_slice(), &format!("PERIOD[{past} % {period}]{rise}"));
    }

    fn piecewise(&mut self, formula: &Piecewise, name: &str) {
        let modulus = formula.modulus();
        let mut recursions = formula.cases.iter().filter_map(|case| case.recursion());
        // Shrinking by less than a tenth takes hundreds of steps from 10¹⁸, and Python allows 1,000.
        if self.language == Language::Python && recursions.any(|(_, pile)| 10 * pile.slope > 9 * modulus as i64) {
            self.blocks.push("import sys\n\nsys.setrecursionlimit(10_000)".into());
        }
        formula.functions().into_iter().for_each(|function| self.helper(function.name_and_meaning().0));
        let mut branches: Vec<(String, String)> = self.head(&formula.head).into_iter().collect();
        let minimum = self.language.pick("std::min<long long>", "min");
        let variable = if modulus == 1 { "n" } else { "k" };
        let style = Style { function: name, variable, times: " * ", gap: " ", remainder: "%", minimum };
        let Some((&last, others)) = formula.cases.split_last() else { return };
        branches.extend((0..).zip(others).map(|(r, &case)| (format!("n % {modulus} == {r}"), style.case(case))));
        let uses_k = modulus > 1 && formula.cases.iter().any(|case| case.line.slope != 0 || case.term.is_some());
        let k = uses_k.then(|| ("k", format!("n {} {modulus}", self.language.pick("/", "//"))));
        self.function(name, k.as_slice(), &branches, &style.case(last));
    }

    fn losing(&mut self, losing: &LosingPiles) {
        let mut listed = |piles: &[u64]| {
            self.list("LOSING", piles);
            self.language.pick("std::count(LOSING.begin(), LOSING.end(), n) > 0", "n in LOSING").to_owned()
        };
        let mut tests: Vec<String> = match losing {
            LosingPiles::Only(piles) | LosingPiles::Sequence { piles, .. } => vec![listed(piles)],
            LosingPiles::Strands { head, strands } => {
                let head = (!head.is_empty()).then(|| listed(head));
                self.helper("in_strand");
                let test = |Strand { first, step, growth }: &Strand| format!("in_strand(n, {first}, {step}, {growth})");
                head.into_iter().chain(strands.iter().map(test)).collect()
            }
            LosingPiles::Indicator(wins) => {
                self.piecewise(wins, "wins");
                vec!["wins(n) == 0".into()]
            }
        };
        let last = tests.pop().unwrap_or_default();
        let branches: Vec<_> =
            tests.into_iter().map(|test| (test, self.language.pick("true", "True").into())).collect();
        self.function("is_losing", &[], &branches, &last);
    }

    /// Adds a function from the language's file of helpers, after those that it calls.
    fn helper(&mut self, name: &str) {
        let file = self.language.pick(include_str!("helpers.cpp"), include_str!("helpers.py"));
        let definitions =
            file.split(self.language.pick("\n\n", "\n\n\n")).map(str::trim).filter(|block| block.contains('('));
        let name_of = |definition: &'static str| definition.split('(').next()?.rsplit(' ').next();
        let wanted = definitions.clone().find(|&block| name_of(block) == Some(name)).expect("each function has code");
        let calls = |other: &&str| *other != name && wanted.contains(&format!("{other}("));
        definitions.filter_map(name_of).filter(calls).for_each(|other| self.helper(other));
        if !self.blocks.iter().any(|block| block == wanted) {
            self.blocks.push(wanted.into());
        }
    }
}
