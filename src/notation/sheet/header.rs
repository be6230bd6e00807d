//! What each column of a table holds, as its header tells.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::{Line, cut};
use super::piles::{Gap, is_numeric};
use super::words::{COUNTERS, NUMBERED, PILES, TURNS, folded, is_in, is_whole};
use crate::error::{Error, Result};
use crate::text::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    /// Move numbers, or else the moves in words.
    Turn,
    /// Other numbering, such as a spreadsheet's row names.
    Index,
    Game,
    Player,
    Opponent,
    /// Who moves first, or second.
    Seat(usize),
    Pile,
    /// All piles in one cell.
    Position,
    Before,
    Start,
    /// A move in words.
    Words,
    /// The pile that a move is made on.
    Source,
    Taken,
    /// What that pile holds afterwards.
    Left,
    /// What a split leaves.
    Parts,
    Rules,
    /// Yes or no.
    Misere,
    Winner,
    Loser,
    Forfeit,
    Remark,
    /// Known to be no part of the game: a total, a date, a verdict.
    Aside,
    Unknown,
}
use Column::*;

const ASIDES: &str = "total totals sum summe somme suma gesamt punkte datum xor nimsum grundy nimber sg value values verdict status method date time \
    timestamp seconds duration score scores points marks mark answer solution expected difficulty ending blunders \
    favourite file seed average mean max min binary parity";
const REMARKS: &str = "note notes comment comments remark remarks reason why description explanation result outcome \
    notiz bemerkung commentaire";
const PLAYERS: &str = "player players who whose name mover by student spieler joueur jugador";
const TAKEN: &str = "taken take takes took removed remove removes picked pulled subtracted genommen pris";
const AMOUNTS: &str = "amount count quantity qty many anzahl";
/// Words that add nothing to a heading.
const PADDING: &str = "the of in on no nr num number id size sizes value";

impl Column {
    fn named(heading: &str) -> Self {
        let text = folded(heading);
        let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let has = |list: &str| words.iter().any(|word| is_in(word, list));
        let is_numbered = text.contains(|c: char| c.is_ascii_digit());
        let telling: Vec<&str> =
            words.iter().copied().filter(|word| !is_in(word, PADDING) && !is_in(word, COUNTERS)).collect();
        match telling[..] {
            _ if matches!(heading, "#" | "№") || words.first() == Some(&"unnamed") => Index,
            [] if words.is_empty() => Unknown,
            [] if has("size sizes") => Pile,
            [] if has(COUNTERS) || is_numbered => Unknown,
            [] => Index,
            ["player"] if text.ends_with(['1', '2']) => Seat(usize::from(text.ends_with('2'))),
            ["first"] | ["first", "player"] | ["starter"] | ["who", "starts" | "started"] => Seat(0),
            ["second"] | ["second", "player"] => Seat(1),
            ["opponent"] => Opponent,
            ["winner"] | ["won", "by"] | ["who", "won" | "wins"] => Winner,
            ["loser"] => Loser,
            ["forfeit"] => Forfeit,
            ["variant" | "rules" | "rule" | "convention"] | ["game", "type"] => Rules,
            ["misere"] | ["is", "misere"] | ["misere", "play"] => Misere,
            ["game" | "match" | "spiel" | "partie"] | ["game", "name"] if !is_numbered => Game,
            ["piles" | "heaps"] if has("number no num") => Aside,
            ["action" | "play" | "played"] | ["move", "made" | "played"] => Words,
            ["start"] | ["start" | "starting" | "initial", "position" | "piles" | "heaps"] => Start,
            _ if has("total sum xor grundy nimber") => Aside,
            _ if has("before") && telling.len() <= 3 => Before,
            ["split" | "into" | "parts" | "part"] | ["split", "into"] | ["part", _] => Parts,
            ["from" | "which" | "chosen", pile] | [pile, "chosen" | "from" | "used"] | ["taken", "from", pile]
                if is_in(pile, PILES) && !is_numbered =>
            {
                Source
            }
            ["taken", "from"] => Source,
            [pile] if is_in(pile, PILES) && has("no nr num number id") && !is_numbered => Source,
            _ if has(TAKEN) && telling.len() <= 2 && (!is_numbered || has(PILES)) => Taken,
            _ if has(REMARKS) => Remark,
            [pile] | [pile, _] | [_, pile] | [pile, _, "after" | "left"] if is_in(pile, PILES) => Pile,
            ["piles" | "heaps" | "stacks" | "rows" | "position" | "positions" | "after" | "board" | "state"]
                if !is_numbered =>
            {
                Position
            }
            ["piles" | "heaps" | "position" | "board" | "state", "after" | "left" | "remaining" | "now", ..]
            | ["after", "move"] => Position,
            ["new" | "resulting" | "current" | "remaining", "position" | "piles" | "state"] => Position,
            ["to", "move"] | ["next"] => Player,
            _ if has(PLAYERS) && telling.len() <= 3 => Player,
            [turn] if !is_numbered && (is_in(turn, TURNS) || turn == "moves") => Turn,
            [noun] if !is_numbered && noun.len() > 1 && (is_in(noun, NUMBERED) || is_in(noun, "index idx label")) => {
                Index
            }
            _ if has(ASIDES) => Aside,
            _ => Unknown,
        }
    }

    /// Whether it holds part of a position or of a move.
    pub(super) fn is_data(self) -> bool {
        matches!(self, Pile | Position | Before | Start | Words | Source | Taken | Left | Parts)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Header {
    pub(super) line: usize,
    pub(super) headings: Vec<String>,
    pub(super) columns: Vec<Column>,
    /// A space where nothing else separates the headings.
    pub(super) separator: char,
    /// The columns of piles, in the order of the piles.
    pub(super) piles: Vec<usize>,
    /// Whether columns were taken for piles only because they hold numbers.
    pub(super) is_guessed: bool,
    /// Whether each line opens with a bar, as in Markdown.
    pub(super) is_framed: bool,
    /// See [`bare_pile`](Self::bare_pile).
    pub(super) bare: Option<usize>,
}

impl Header {
    /// The header in `line`, where its own words show that it is one.
    pub(super) fn evident(line: &Line<'_>, above: Option<&Self>) -> Result<Option<Self>> {
        let Some(mut header) = Self::of(line, above) else { return Ok(None) };
        header.find_moves()?;
        if !header.has_piles() {
            header.find_family();
        }
        // `Player, Move` heads moves in words.
        let is_log = header.columns.len() > 1
            && !header.has(Unknown)
            && !header.columns.iter().any(|&column| column.is_data() && column != Start);
        if let Some(last) = header.places(Turn).last().filter(|_| is_log && !header.has(Aside)) {
            header.columns[last] = Words;
        }
        let is_prose = header.separator == ' '
            && header.has(Unknown)
            && header.columns.len() > 1
            && header.places(Pile).count() < 2;
        Ok((header.columns.iter().any(|column| column.is_data()) && !is_prose).then(|| header.ordered()))
    }

    /// The header in `line`, where only the numbers in `row` below it show that it is one.
    pub(super) fn over(line: &Line<'_>, row: &Line<'_>) -> Option<Self> {
        if line.text.starts_with("# ") {
            // A comment that names the piles is their header only if the row has a number for the `#` too.
            let cells = cut(&row.text, ' ');
            let is_numbered = |header: &Self| {
                cells.len() > header.piles.len()
                    || cells.len() < header.piles.len() && row.text.starts_with("0 ")
                    || header.has(Player)
            };
            return Self::evident(line, None).ok()?.filter(is_numbered);
        }
        let mut header = Self::of(line, None)?;
        header.allow_for_row_names(row);
        let (cells, count) = (cut(&row.text, header.separator), header.columns.len());
        let fits = row.separator().unwrap_or(' ') == header.separator && cells.len() <= count && count > 1;
        for (index, column) in header.columns.iter_mut().enumerate() {
            let holds_text = cells.get(index).is_some_and(|cell| !is_numeric(cell) && Gap::of(cell).is_none());
            match column {
                Unknown | Seat(_) if !holds_text || is_label(&header.headings[index]) => *column = Pile,
                _ => {}
            }
        }
        let has_numbers = cells.iter().zip(&header.columns).any(|(cell, &column)| column == Pile && is_numeric(cell));
        // Between spaces, unknown words are a title, unless known ones lead them.
        let is_title =
            header.separator == ' ' && !matches!(header.columns[0], Turn | Player) && !line.text.starts_with('"');
        let is_guessed = header.places(Pile).any(|index| !is_label(&header.headings[index]));
        (fits && has_numbers && !is_title).then(|| Self { is_guessed, ..header }.ordered())
    }

    /// R's `write.table` gives its row names no heading, which its first `row` shows.
    pub(super) fn allow_for_row_names(&mut self, row: &Line<'_>) {
        let is_named = row.text.starts_with("\"1\"") && !row.text.ends_with('"');
        if is_named && cut(&row.text, self.separator).len() == self.columns.len() + 1 {
            self.headings.insert(0, String::new());
            self.columns.insert(0, Index);
            self.piles.iter_mut().chain(&mut self.bare).for_each(|index| *index += 1);
        }
    }

    /// Whether `line` begins as a header does, so that a later `Winner` or `Misère` may be a heading.
    pub(super) fn may_begin(line: &Line<'_>) -> bool {
        let Some(Self { separator, columns, .. }) = Self::of(line, None) else { return false };
        separator != ' ' && matches!(columns[..], [Turn | Index | Player | Game, _, _, ..])
    }

    /// `above` is the upper row of a header of two.
    fn of(line: &Line<'_>, above: Option<&Self>) -> Option<Self> {
        if line.text.starts_with(|c: char| c.is_ascii_digit()) && !line.text.contains(char::is_alphabetic) {
            return None;
        }
        let separator = line.separator().unwrap_or(' ');
        let mut headings: Vec<String> = Vec::new();
        for cell in cut(&line.text, separator) {
            // Between spaces, `Pile 1`, `pile A` and `Move no.` are one heading each.
            let last = headings.last_mut().filter(|last| separator == ' ' && !last.contains(' '));
            let continues = |last: &&mut String| match folded(last) {
                noun if is_in(&noun, PILES) || noun == "row" => is_whole(&cell) || cell.len() == 1,
                noun => is_in(&noun, TURNS) && matches!(&*cell, "#" | "no" | "no." | "number"),
            };
            match last.filter(continues) {
                Some(last) => *last = format!("{last} {cell}"),
                None => headings.push(cell.into()),
            }
        }
        for (heading, upper) in headings.iter_mut().zip(above.iter().flat_map(|above| &above.headings)) {
            if heading.is_empty() {
                heading.clone_from(upper);
            }
        }
        let mut columns: Vec<Column> = headings.iter().map(|heading| Column::named(heading)).collect();
        let margin = headings.iter().take_while(|heading| heading.is_empty()).count();
        columns[..margin].fill(Index);
        // Numbers head piles in `Move,1,2,3`, and in pandas's `,0,1,2`.
        let numbered: Vec<usize> = (0..headings.len()).filter(|&index| is_numeric(&headings[index])).collect();
        let is_pandas = margin == 1 && numbered.len() == headings.len() - 1 && !line.text.starts_with(['\t', ';']);
        let counts_up =
            numbered.iter().zip(usize::from(!is_pandas)..).all(|(&index, rank)| headings[index].parse() == Ok(rank));
        let is_led =
            is_pandas || margin == 0 && separator != ' ' && matches!(columns.first()?, Turn | Index | Player | Pile);
        let is_statement =
            headings.iter().any(|heading| heading.split_once([':', '=']).is_some_and(|parts| !parts.1.is_empty()));
        let numbers_piles = counts_up && is_led && numbered.len() > 1;
        if is_statement || !numbered.is_empty() && !numbers_piles {
            return None;
        }
        if !numbered.is_empty() {
            columns.iter_mut().filter(|column| **column == Pile).for_each(|column| *column = Index);
            numbered.into_iter().for_each(|index| columns[index] = Pile);
        }
        let (line, is_framed) = (line.number, line.text.starts_with('|'));
        (!headings.is_empty()).then_some(Self { line, headings, columns, separator, is_framed, ..Self::default() })
    }

    pub(super) fn has(&self, wanted: Column) -> bool {
        self.columns.contains(&wanted)
    }

    fn has_one(&self, wanted: Column) -> bool {
        self.places(wanted).count() == 1
    }

    fn has_piles(&self) -> bool {
        self.has(Pile) || self.has(Position)
    }

    /// Where the columns of one kind stand.
    pub(super) fn places(&self, wanted: Column) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&index| self.columns[index] == wanted)
    }

    fn find(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.headings.iter().position(|heading| test(&folded(heading)))
    }

    /// The column headed just `Pile`, which may hold a size or say which pile.
    fn bare_pile(&self) -> Option<usize> {
        self.find(|heading| is_in(heading.trim_end_matches([' ', '#']), PILES)).filter(|&at| self.columns[at] == Pile)
    }

    /// Tells `Pile, Taken` from a column of sizes.
    fn find_moves(&mut self) -> Result<()> {
        let is_one_of = |heading: &str, list: &str| heading.split([' ', '_']).any(|word| is_in(word, list));
        let amount = self.find(|heading| is_one_of(heading, AMOUNTS) || is_in(heading, COUNTERS));
        let amount = amount.filter(|&at| self.columns[at] == Unknown);
        let left = self.find(|heading| {
            is_one_of(heading, "left remaining remains leaves leaving") && !is_one_of(heading, "piles heaps")
        });
        let left = left.filter(|&at| self.columns[at] != Pile || is_one_of(&folded(&self.headings[at]), "in"));
        let tells_a_move = self.has(Taken) || self.has(Parts) || amount.is_some();
        let tells_sizes = left.is_some() || self.has(Before) && self.find(|heading| heading == "after").is_some();
        let place = self.find(|heading| matches!(heading, "from" | "row" | "column")).filter(|_| tells_a_move);
        let source = self.bare_pile().filter(|_| tells_a_move || tells_sizes).or(place);
        if let Some(at) = source.filter(|_| !self.has(Source)) {
            self.columns[at] = Source;
        }
        if self.has(Source) {
            amount.filter(|_| !self.has(Taken)).into_iter().for_each(|at| self.columns[at] = Taken);
            left.into_iter().for_each(|at| self.columns[at] = Left);
        } else if let [Some(from), Some(to)] = ["from", "to"].map(|word| self.find(|heading| heading == word)) {
            (self.columns[from], self.columns[to]) = (Before, Position);
        } else if let Some(at) = left.filter(|_| self.has(Taken) && !self.has_piles() && self.has_one(Unknown)) {
            self.columns[at] = Pile;
        }
        let mut taken = self.places(Taken).map(|index| quoted(&self.headings[index]));
        match (taken.next(), taken.next()) {
            (Some(one), Some(other)) if self.separator != ' ' && !self.has_piles() => Err(Error::input(format!(
                "both {one} and {other} hold what was taken; give each move a row, under `Pile` and `Taken`"
            ))),
            _ => Ok(()),
        }
    }

    /// Takes `A, B, C` or `V1, V2, V3` for piles, whatever stands beside them.
    fn find_family(&mut self) {
        let mut families: HashMap<String, Vec<usize>> = HashMap::new();
        for index in self.places(Unknown) {
            if let Some((stem, _)) = stem_and_rank(&self.headings[index]) {
                families.entry(stem).or_default().push(index);
            }
        }
        // One label is enough among headings such as `Move` and `Player`.
        let is_sole = self.has_one(Unknown) && (self.has(Turn) || self.has(Player) || self.headings[0] == "#");
        let is_family = |family: &Vec<usize>| family.len() > 1 || is_sole && is_label(&self.headings[family[0]]);
        let Some(mut family) = families.into_values().filter(is_family).max_by_key(|family| (family.len(), family[0]))
        else {
            return;
        };
        // In `Q, A, B, C` the letters that run on from A are the piles; in `L, M, R` all are.
        let rank = |index: usize| stem_and_rank(&self.headings[index]).map_or(0, |label| label.1);
        let ranks: Vec<u64> = family.iter().map(|&index| rank(index)).take(26).collect();
        let is_lettered = family.iter().all(|&index| self.headings[index].len() == 1);
        let run = |first: u64| first..(first..).find(|rank| !ranks.contains(rank)).unwrap_or(first);
        let is_whole_run = |run: &Range<u64>| run.end - run.start > 1 && !ranks.contains(&(run.start - 1));
        if let Some(run) = [run(1), run(24)].into_iter().find(|run| is_lettered && is_whole_run(run)) {
            family.retain(|&index| run.contains(&rank(index)));
        }
        family.into_iter().for_each(|index| self.columns[index] = Pile);
    }

    fn ordered(mut self) -> Self {
        // A split may put its parts under no heading, to the right of the last pile.
        if let Some(last) = self.columns.iter().rposition(|&column| matches!(column, Pile | Position)) {
            let unheaded = self.headings[last + 1..].iter().take_while(|heading| heading.is_empty()).count();
            let kind = self.columns[last];
            self.columns[last..=last + unheaded].fill(kind);
        }
        let is_lone_pile = self.has_one(Pile) && self.bare_pile().is_some();
        let has_pile_columns = self.has(Pile) && !(is_lone_pile && self.has(Position));
        let (kind, other) = if has_pile_columns { (Pile, Position) } else { (Position, Pile) };
        self.columns.iter_mut().filter(|column| **column == other).for_each(|column| *column = Aside);
        (self.bare, self.piles) = (self.bare_pile(), self.places(kind).collect());
        let with_rank = |&index: &usize| Some((stem_and_rank(&self.headings[index])?.1, index));
        if let Some(mut ranked) = self.piles.iter().map(with_rank).collect::<Option<Vec<_>>>() {
            ranked.sort_unstable();
            if ranked.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0) {
                self.piles = ranked.into_iter().map(|pile| pile.1).collect();
            }
        }
        self
    }

    /// Whether every column is a pile, in order, so that its rows need no header.
    pub(super) fn is_plain(&self) -> bool {
        self.bare.is_none() && self.piles.iter().copied().eq(0..self.columns.len())
    }
}

/// Such as `A` or `V1`.
fn is_label(heading: &str) -> bool {
    heading.chars().filter(|c| c.is_alphabetic()).count() <= 1
}

/// `Pile 2` and `pile B` are both the second of their stem.
fn stem_and_rank(heading: &str) -> Option<(String, u64)> {
    let text = folded(heading);
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    if let Ok(rank) = text[stem.len()..].parse() {
        return Some((format!("{stem}1"), rank));
    }
    let stem = text
        .strip_suffix(|c: char| c.is_ascii_lowercase())
        .filter(|stem| stem.is_empty() || stem.ends_with([' ', '_']))?;
    Some((format!("{stem}a"), u64::from(text.as_bytes()[stem.len()] - b'a') + 1))
}
