//! One game, turn by turn. Text waits until the moves that it tells of are saved, so whatever a
//! player has seen survives a kill.

use std::time::{Duration, Instant};

use console::style;
use nimlab::record::{Record, SaveFile, Sitting};
use nimlab::store::shown;
use nimlab::text::{closest, listed, printable, quoted, shortened};
use nimlab::{ErrorKind, Job, Result};

use super::board::{self, player_style};
use super::console::{Console, Window};
use super::help;
use super::saving::note_as_last;
use crate::cli::output::print;

/// Each save writes the whole game. Past this many moves, those that come faster than they can be
/// saved are saved together.
const SHORT_GAME: usize = 200;

struct Session<'a> {
    sitting: Sitting,
    file: SaveFile,
    explains: bool,
    console: Console,
    job: &'a Job,
    unsaid: String,
    unsaved: bool,
    next_save: Instant,
}

/// Saves the game as it stands, and plays until it ends or the person leaves.
pub(super) fn play(sitting: Sitting, mut file: SaveFile, explains: bool, console: Console, job: &Job) -> Result<()> {
    if !sitting.is_over() || !file.path().exists() {
        file.save(sitting.saved())?;
    }
    note_as_last(&file);
    let next_save = Instant::now();
    Session { sitting, file, explains, console, job, unsaid: String::new(), unsaved: false, next_save }.run()
}

impl Session<'_> {
    fn run(mut self) -> Result<()> {
        self.introduce();
        let outcome = self.take_turns();
        if !self.sitting.is_over() {
            self.settle()?;
            let path = shown(self.file.path());
            let argument = shlex::try_quote(&path).unwrap_or_default();
            self.say("The game is saved. To go on:");
            self.unsaid += &format!("  nimlab play --resume {argument}\n");
        } else {
            self.conclude();
        }
        self.settle()?;
        outcome
    }

    fn record(&self) -> &Record {
        self.sitting.record()
    }

    fn say(&mut self, text: &str) {
        self.unsaid += &self.console.window().paragraph(text);
    }

    /// Saves, and then shows what has happened since the last time.
    fn settle(&mut self) -> Result<()> {
        if self.unsaved {
            let (began, path) = (Instant::now(), self.file.path().to_owned());
            self.file.save(self.sitting.saved())?;
            self.unsaved = false;
            self.next_save = Instant::now() + Duration::min(4 * began.elapsed(), Duration::from_secs(30));
            if self.file.path() != path {
                note_as_last(&self.file);
                let (old, new) = (shown(&path), shown(self.file.path()));
                self.say(&format!("Something else changed {old}. Now saving to {new}"));
            }
        }
        print(std::mem::take(&mut self.unsaid))
    }

    fn introduce(&mut self) {
        let (record, game) = (self.record(), self.record().game());
        let mut lines = vec![
            format!("\n{}: {} against {}", style(printable(&game.to_string())).bold(), self.name(0), self.name(1)),
            format!("{} {}", game.rule(), game.convention().rule()),
            format!("Saving to {}", shown(self.file.path())),
        ];
        if (0..2).any(|seat| self.sitting.is_agent(seat)) {
            lines.push(format!("Seed: {}", self.sitting.saved().seed()));
        }
        match record.moves().len() {
            0 => lines.extend(equal_piles_remark(record)),
            moves => lines.push(format!("Going on after move {moves}.")),
        }
        if !(0..2).all(|seat| self.sitting.is_agent(seat)) {
            let commands = listed(help::commands(), "or");
            lines.extend(self.example().map(|words| format!("Type a move such as `{words}`, or {commands}.")));
        }
        self.say(&(lines.join("\n") + "\n"));
        self.show_board(self.console.window());
    }

    fn conclude(&mut self) {
        let record = self.record();
        let review = self.sitting.review().sentences().join("\n");
        let outcome = player_style(record.ending().winner().unwrap_or(0)).apply_to(record.outcome());
        let title = style("Review").bold();
        self.say(&format!("{title}\n{review}\nTo draw the game: nimlab replay last --plot game.png\n"));
        self.unsaid += &format!("{outcome}\n");
    }

    fn name(&self, seat: usize) -> String {
        player_style(seat).apply_to(self.record().name(seat)).to_string()
    }

    /// The board as it stands, with the last move marked.
    fn show_board(&mut self, window: Window) {
        let (record, last) = (self.sitting.record(), self.sitting.last_step());
        self.unsaid += &(board::draw(record.game(), record.position(), last, window) + "\n");
    }

    fn take_turns(&mut self) -> Result<()> {
        while !self.sitting.is_over() {
            if self.record().moves().len() <= SHORT_GAME || Instant::now() >= self.next_save {
                self.settle()?;
            }
            if self.sitting.is_agent(self.record().seat_to_move()) {
                self.agents_turn()?;
            } else {
                match self.next_line()? {
                    Some(line) if !is_farewell(&line) => self.obey(&line)?,
                    _ => break,
                }
            }
        }
        Ok(())
    }

    fn agents_turn(&mut self) -> Result<()> {
        let made = self.record().moves().len();
        self.sitting.agent_turn(self.job)?;
        self.unsaved = true;
        if self.record().moves().len() > made {
            self.show_move(self.explains.then(|| self.sitting.agent_reason()).flatten());
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        let prompt = format!("{}> ", shortened(self.record().name(self.record().seat_to_move()), 30));
        if let Some((echo, line)) = self.console.take_waiting(&prompt)? {
            self.unsaid += &echo;
            return Ok(Some(line));
        }
        self.settle()?;
        self.console.ask(&prompt)
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let window = self.console.window();
        match line.trim().to_lowercase().as_str() {
            "hint" => {
                let hint = self.sitting.ask_hint();
                self.unsaved = true;
                self.say(&hint.to_string());
            }
            "why" => match self.sitting.ask_working(self.job) {
                Ok(Some(working)) => {
                    self.unsaved = true;
                    self.unsaid += &working.page().to_string();
                }
                Ok(None) => self.say("This game is too large to solve, so there is no working to show."),
                Err(error) if error.kind() == ErrorKind::Limit => self.say(&format!("No working: {error}")),
                Err(error) => return Err(error),
            },
            "help" | "?" | "rules" => self.say(&help::help(self.record().game(), self.example(), window.columns)),
            "board" => self.show_board(Window { rows: usize::MAX, ..window }),
            "undo" => self.undo(),
            word => match (self.sitting.play(line), closest(word, help::commands())) {
                (Ok(()), _) => self.show_move(None),
                (Err(error), _) if error.kind() != ErrorKind::Input || self.record().game().fault().is_err() => {
                    return Err(error);
                }
                (_, Some(meant)) if !word.contains(' ') => {
                    self.say(&format!("{} is not a move; did you mean `{meant}`?", quoted(word)))
                }
                (Err(error), _) => self.say(&format!("{} {error}", style("Not played:").red().bold())),
            },
        }
        Ok(())
    }

    fn example(&self) -> Option<String> {
        self.sitting.example().map(|legal| legal.in_words(self.record().position()))
    }

    fn show_move(&mut self, why: Option<String>) {
        let Some(step) = self.sitting.last_step() else { return };
        let words = step.chosen().in_words(step.before());
        self.say(&format!("Move {}, {}: {words}", step.ply(), self.name(step.seat())));
        why.inspect(|why| self.say(&format!("Why: {why}")));
        self.unsaved = true;
        self.show_board(self.console.window());
    }

    fn undo(&mut self) {
        let Some(gone) = self.sitting.undo() else { return self.say("There is no move of yours to take back.") };
        self.unsaved = true;
        let noun = if gone.start() < gone.end() { "moves" } else { "move" };
        self.say(&format!("Took back {noun} {}.", listed(gone, "and")));
        self.show_board(self.console.window());
    }
}

fn is_farewell(line: &str) -> bool {
    ["quit", "exit", "q"].iter().any(|word| line.trim().eq_ignore_ascii_case(word))
}

fn equal_piles_remark(record: &Record) -> Option<String> {
    let piles = record.start().piles();
    let twin = |index: usize| piles[..index].iter().position(|&other| other == piles[index] && other.size() > 0);
    let (first, second) = (0..piles.len()).find_map(|index| Some((twin(index)?, index)))?;
    let consequence = match record.game() {
        game if !game.has_independent_piles() => "",
        game if game.name() == "nim" => " Bouton advised unequal piles: a move in one can be copied in the other.",
        _ => " A move in one can be copied in the other.",
    };
    Some(format!("Piles {} and {} are equal.{consequence}", first + 1, second + 1))
}
