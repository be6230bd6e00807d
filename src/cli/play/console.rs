//! Where a game's text goes and its input comes from: a terminal, or a pipe.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin};

use console::{Term, measure_text_width};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use nimlab::text::shortened;
use nimlab::{Error, Result};

use crate::cli::output::print;

/// Room for `to` and the largest position. The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 1 << 20;

/// The room that a board has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// Whether sentences are broken to fit, which only a terminal needs.
    pub(super) wraps: bool,
}

impl Window {
    pub(super) const PLAIN: Self = Self { columns: 80, rows: 64, wraps: false };

    /// `text` broken between words, with a newline after each line.
    pub(super) fn paragraph(self, text: &str) -> String {
        if !self.wraps {
            return [text, "\n"].concat();
        }
        let mut wrapped = String::new();
        for line in text.split('\n') {
            let mut used = 0;
            for (index, word) in line.split(' ').enumerate() {
                let width = measure_text_width(word);
                if index > 0 {
                    let breaks = used + 1 + width > self.columns;
                    wrapped.push(if breaks { '\n' } else { ' ' });
                    used = if breaks { 0 } else { used + 1 };
                }
                wrapped.push_str(word);
                used += width;
            }
            wrapped.push('\n');
        }
        wrapped
    }
}

/// The line editor on a terminal, and plain lines otherwise.
pub(super) struct Console {
    editor: Option<DefaultEditor>,
    input: BufReader<Stdin>,
    /// Piped lines are repeated after their prompts, so that the output reads as a dialogue.
    echoes: bool,
    first_window: Window,
}

impl Console {
    pub(super) fn open() -> Self {
        let is_typed = io::stdin().is_terminal();
        let editor = (is_typed && io::stdout().is_terminal()).then(DefaultEditor::new).and_then(|editor| editor.ok());
        Self { editor, input: BufReader::new(io::stdin()), echoes: !is_typed, first_window: window_of_stdout() }
    }

    pub(super) fn window(&self) -> Window {
        if self.editor.is_some() { window_of_stdout() } else { self.first_window }
    }

    pub(super) fn say(&self, text: &str) -> Result<()> {
        print(self.window().paragraph(text))
    }

    /// The next line; None at the end of input. Ctrl-C is an interruption error.
    pub(super) fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        if let Some(editor) = &mut self.editor {
            return edited_line(editor, prompt);
        }
        print(prompt)?;
        let line = plain_line(&mut self.input)?;
        if self.echoes || line.is_none() {
            print(echo(line.as_deref().unwrap_or_default()))?;
        }
        Ok(line)
    }

    /// If the next line has already arrived: how it would have looked on the screen, and the line.
    pub(super) fn take_waiting(&mut self, prompt: &str) -> Result<Option<(String, String)>> {
        let line = if self.input.buffer().contains(&b'\n') { plain_line(&mut self.input)? } else { None };
        Ok(line.map(|line| (format!("{prompt}{}", echo(&line)), line)))
    }
}

fn window_of_stdout() -> Window {
    let size = Term::stdout().size_checked();
    size.map_or(Window::PLAIN, |(rows, columns)| Window { columns: columns.into(), rows: rows.into(), wraps: true })
}

fn edited_line(editor: &mut DefaultEditor, prompt: &str) -> Result<Option<String>> {
    match editor.readline(prompt) {
        Ok(line) => {
            // The history is in memory only, where adding cannot fail.
            let _ = editor.add_history_entry(&line);
            Ok(Some(line))
        }
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Error::interrupted()),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Some("\u{fffd}".into())),
        Err(error) => Err(Error::failure(format!("cannot read the terminal: {error}"))),
    }
}

fn plain_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 == LONGEST_LINE {
        input.skip_until(b'\n')?;
        // What is left of the line must not pass for a move.
        bytes.extend(" (cut short)".as_bytes());
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty()).then(|| line.trim_start_matches('\u{feff}').trim().to_owned()))
}

fn echo(line: &str) -> String {
    shortened(line, 200) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_break_between_words() {
        let window = Window { columns: 10, rows: 5, wraps: true };
        assert_eq!(window.paragraph("take two from pile\n  one"), "take two\nfrom pile\n  one\n");
    }

    #[test]
    fn an_endless_line_is_one_bad_line() {
        let text = format!("1 1{}2\n2 2\n", " ".repeat(2 << 20));
        let mut input = text.as_bytes();
        assert!(plain_line(&mut input).unwrap().unwrap().ends_with("(cut short)"));
        assert_eq!(plain_line(&mut input).unwrap().as_deref(), Some("2 2"));
        assert_eq!(plain_line(&mut input).unwrap(), None);
    }
}
