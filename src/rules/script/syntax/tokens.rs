//! What is done on tokens, before there is a tree.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Token, TokenKind};

/// The most operators, calls and brackets on the way from a statement to any of its parts.
pub(super) const DEEPEST: usize = 1_000;

const OPENERS: [&str; 7] = ["(", "[", "{", "function", "do", "if", "repeat"];
const CLOSERS: [&str; 5] = [")", "]", "}", "end", "until"];

/// Tokens and comments, without whatever is not Lua.
fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::lua54());
    std::iter::from_fn(move || lexer.process_next()).filter_map(|result| match result {
        LexerResult::Ok(token) | LexerResult::Recovered(token, _) => Some(token),
        LexerResult::Fatal(_) => None,
    })
}

/// Spells `!=`, `&&`, `||` and `!` as Lua does.
pub(crate) fn respelled(code: &str) -> String {
    code.replace("!=", "~=").replace("&&", " and ").replace("||", " or ").replace('!', " not ")
}

/// The text [`respelled`] outside its quotes.
pub(crate) fn with_lua_operators(text: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for quote in tokens(text).filter(|token| token.token_kind() == TokenKind::StringLiteral) {
        let (start, end) = (quote.start_position().bytes(), quote.end_position().bytes());
        result += &(respelled(&text[done..start]) + &text[start..end]);
        done = end;
    }
    result + &respelled(&text[done..])
}

/// The same Lua, without what `full_moon` does not read: a line that ends in a lone carriage return, a form
/// feed, an empty statement, or a `break` in the middle of a block.
pub(super) fn plainly_spelled(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut result, mut done, mut open, mut after_semicolon) = (String::new(), 0, Vec::new(), false);
    for token in tokens(&text) {
        let (start, end) = (token.start_position().bytes(), token.end_position().bytes());
        result += if start > done { " " } else { "" };
        let spelled = &text[start..end];
        let ends_statement = spelled == ";" && open.last() != Some(&"{");
        result += match spelled {
            _ if ends_statement => " ",
            // Otherwise it would call what stood before the semicolon.
            "(" if after_semicolon => "do end (",
            "break" => "do break end",
            _ => spelled,
        };
        if OPENERS.contains(&spelled) {
            open.push(spelled);
        } else if CLOSERS.contains(&spelled) {
            open.pop();
        }
        (done, after_semicolon) = (end, ends_statement || after_semicolon && token.token_type().is_trivia());
    }
    result
}

/// The line on which the tree would get deeper than [`DEEPEST`]. Lua bounds brackets, but not a chain such as `a + b + …`.
pub(super) fn first_line_too_deep(text: &str) -> Option<usize> {
    /// The text between two brackets, or in a block.
    #[derive(Default)]
    struct Level {
        /// In the expression being read: the operators so far, and the depth of the deepest bracket.
        links: usize,
        inner: usize,
        deepest: usize,
    }
    let (mut level, mut outer, mut after_value) = (Level::default(), Vec::new(), false);
    for token in tokens(text).filter(|token| !token.token_type().is_trivia()) {
        let symbol = if token.token_kind() == TokenKind::Symbol { token.to_string() } else { String::new() };
        match &symbol[..] {
            opener if OPENERS.contains(&opener) => {
                if matches!(&symbol[..], "do" | "if" | "repeat") || symbol == "function" && after_value {
                    (level.links, level.inner) = (0, 0);
                }
                outer.push(std::mem::take(&mut level));
            }
            closer if CLOSERS.contains(&closer) => {
                let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner = level.inner.max(closed.deepest);
                level.links += 1;
            }
            "," | ";" | "=" | "then" | "else" | "elseif" | "local" | "return" | "for" | "while" => {
                (level.links, level.inner) = (0, 0);
            }
            // A name directly after a value begins a statement.
            "" if after_value && token.token_kind() == TokenKind::Identifier => (level.links, level.inner) = (0, 0),
            "" if after_value => level.links += 1,
            "" | "true" | "false" | "nil" | "..." => {}
            _ => level.links += 1,
        }
        after_value = matches!(&symbol[..], "" | ")" | "]" | "}" | "end");
        level.deepest = level.deepest.max(level.links + level.inner);
        if level.deepest > DEEPEST {
            return Some(token.start_position().line());
        }
    }
    None
}
