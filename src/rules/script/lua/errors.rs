//! Errors on their way through Lua, and Lua's own in plain words.

use crate::error::{Error, ErrorKind, Limit};
use crate::text::shortened;

pub(super) const MOST_MEBIBYTES: usize = 64;
/// What Lua calls the user's text in its messages.
pub(super) const CHUNK: &str = "<rules>";
/// And nimlab's own Lua, whose lines are of no use to anyone.
pub(super) const OWN_CHUNK: &str = "<nimlab>";

/// What Lua says of habits from C++ and Python, and what works instead.
const HABITS: [(&str, &str); 5] = [
    ("'n%0'", "that is a division by zero"),
    ("expected near '='", "compare with `==`"),
    ("unexpected symbol near '*'", "write a power as `k * k` or `k ^ 2`"),
    ("near '?'", "write `c ? a : b` as `c and a or b`"),
    ("near '!'", "in a script write `~=` and `not`"),
];

/// Ends the running rule with this error.
pub(super) fn raise<T>(error: Error) -> mlua::Result<T> {
    Err(mlua::Error::external(error))
}

/// The error at `origin`, at its line or else at `line`, and then at `subject`.
pub(super) fn explain(error: &mlua::Error, origin: &str, line: Option<usize>, subject: Option<String>) -> Error {
    let cause = root_cause(error);
    if cause.kind() == ErrorKind::Interrupted {
        return cause;
    }
    let whole = error.to_string();
    let own_line = whole.split(CHUNK).skip(1).find_map(|rest| split_line(rest).map(|found| found.0));
    let line = own_line.or(line).map(|line| format!("line {line}"));
    let place: Vec<String> = [Some(origin.to_owned()), line, subject].into_iter().flatten().collect();
    cause.at(place.join(", "))
}

/// `:12: text` as 12 and `text`.
fn split_line(message: &str) -> Option<(usize, &str)> {
    let (line, text) = message.strip_prefix(':')?.split_once(':')?;
    Some((line.parse().ok()?, text.trim_start()))
}

fn root_cause(error: &mlua::Error) -> Error {
    let plain = |message: &str| {
        let message = message.split("\nstack traceback:").next().unwrap_or(message);
        let after = |chunk: &str| split_line(message.strip_prefix(chunk)?).map(|found| found.1);
        // The names of nimlab's own variables would mislead.
        let own = after(OWN_CHUNK).and_then(|text| text.split(" (local '").next());
        let own = own.map(|text| text.replace(" to 'plain'", ""));
        let text = own.as_deref().or_else(|| after(CHUNK)).unwrap_or(message);
        let habit = HABITS.iter().find(|(symptom, _)| text.contains(symptom));
        shortened(text, 300) + &habit.map_or(String::new(), |(_, advice)| format!("; {advice}"))
    };
    match error {
        mlua::Error::CallbackError { cause, .. } | mlua::Error::BadArgument { cause, .. } => root_cause(cause),
        mlua::Error::MemoryError(_) => Error::over(
            Limit::Memory,
            (MOST_MEBIBYTES as u64) << 20,
            format!("the rules need more than {MOST_MEBIBYTES} MiB of memory, which is their limit"),
        ),
        mlua::Error::SyntaxError { message, .. } => Error::input(format!("syntax error: {}", plain(message))),
        mlua::Error::RuntimeError(message) => Error::input(plain(message)),
        _ => error.downcast_ref::<Error>().cloned().unwrap_or_else(|| Error::input(plain(&error.to_string()))),
    }
}
