//! What a person reads: sentences and tables, for a terminal or for paper.

use std::fmt;

use super::{Table, latex, markdown};
use crate::text::printable;

const LINE_WIDTH: usize = 100;

/// A result as a person reads it. It displays as plain text, with a blank line between its parts.
#[derive(Debug, Clone, Default)]
pub struct Page {
    pub(super) blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub(super) enum Block {
    Title(String),
    Text(String),
    Sentence(String),
    Formulas(String, Vec<String>),
    Table(String, Table),
}

impl Page {
    /// An empty page.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line that LaTeX sets in bold.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        self.with(Block::Title(title.into()))
    }

    /// Adds a paragraph that is set just as it is, as people's names and own rules must be. It keeps its line breaks.
    #[must_use]
    pub fn text(self, text: impl Into<String>) -> Self {
        self.with(Block::Text(text.into()))
    }

    /// Adds a paragraph in which LaTeX sets formulas, such as `G(n + 12) = G(n)`, as mathematics, and what
    /// stands between backticks as code. It keeps its line breaks.
    #[must_use]
    pub fn sentence(self, sentence: impl Into<String>) -> Self {
        self.with(Block::Sentence(sentence.into()))
    }

    /// Adds a list of formulas, such as `ab^2 = a`, that runs on from line to line under its caption.
    #[must_use]
    pub fn formulas(self, caption: impl Into<String>, formulas: impl IntoIterator<Item = String>) -> Self {
        self.with(Block::Formulas(caption.into(), formulas.into_iter().collect()))
    }

    /// Adds a table under its caption, which may be empty.
    #[must_use]
    pub fn table(self, caption: impl Into<String>, table: Table) -> Self {
        self.with(Block::Table(caption.into(), table))
    }

    /// Adds all of another page.
    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        self.blocks.extend(more.blocks);
        self
    }

    fn with(mut self, block: Block) -> Self {
        if !matches!(&block, Block::Title(text) | Block::Text(text) | Block::Sentence(text) if text.trim().is_empty()) {
            self.blocks.push(block);
        }
        self
    }

    /// The page as LaTeX that compiles alone and under `\input`, with nothing wider than the text.
    pub fn latex(&self) -> String {
        latex::document(self)
    }

    /// Only the page's tables, each as one `tabular` to place and caption oneself.
    pub fn bare_latex(&self) -> String {
        latex::tabulars(self)
    }

    /// The page as Markdown.
    pub fn markdown(&self) -> String {
        let paragraph =
            |text: &str| markdown::escaped(&lines(text).to_string()).trim_end().replace('\n', "  \n") + "\n";
        let set = |block: &Block| match block {
            Block::Title(text) | Block::Text(text) | Block::Sentence(text) => paragraph(text),
            Block::Formulas(caption, formulas) => paragraph(&format!("{caption}\n{}", formulas.join(", "))),
            Block::Table(caption, table) => markdown::head(caption, table) + &markdown::rows(table),
        };
        self.blocks.iter().map(set).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, block) in self.blocks.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            match block {
                Block::Title(text) | Block::Text(text) | Block::Sentence(text) => write!(f, "{}", lines(text)),
                Block::Formulas(caption, formulas) => write!(f, "{}{}", lines(caption), flowed(formulas)),
                Block::Table(caption, table) => write!(f, "{}{table}", lines(caption)),
            }?;
        }
        Ok(())
    }
}

fn lines(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| text.trim_end().lines().try_for_each(|line| writeln!(f, "{}", printable(line))))
}

/// An indented list that breaks between its items.
fn flowed(items: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(|item| printable(item)) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 5 <= LINE_WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    format!("  {}\n", if lines.is_empty() { "none".into() } else { lines.join(",\n  ") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_page_serves_the_terminal_and_markdown() {
        let page = Page::new()
            .title("<b>a|b_c")
            .sentence("")
            .table("Wins", Table::new().with("n", [1u64]))
            .formulas("Relations", ["a^2 = 1".to_owned(), "b^3 = b".to_owned()]);
        assert_eq!(page.to_string(), "<b>a|b_c\n\nWins\nn\n1\n\nRelations\n  a^2 = 1, b^3 = b\n");
        assert_eq!(
            page.markdown(),
            "\\<b\\>a\\|b\\_c\n\nWins\n\n| n |\n|--:|\n| 1 |\n\nRelations  \na\\^2 = 1, b\\^3 = b\n"
        );
    }
}
