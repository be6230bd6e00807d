//! Asks for whatever the options left open.

use nimlab::agents::{AgentSpec, LISTED_AGENTS};
use nimlab::notation::game_and_convention;
use nimlab::record::{Player, Setup, usual_start};
use nimlab::text::closest;
use nimlab::{Convention, Error, ErrorKind, Game, Job, Limit, Position, Result};

use super::console::Console;

const SEATS: [&str; 2] = ["first", "second"];
const USUAL_PLAYERS: [&str; 2] = ["human", "optimal"];

/// What the options say.
pub(super) struct Wishes {
    pub(super) game: Option<Game>,
    pub(super) misere: bool,
    pub(super) players: [Option<Player>; 2],
    /// With a start, nothing is asked.
    pub(super) start: Option<Position>,
}

/// A game before its first move, and its players. None where the person leaves before that.
pub(super) fn set_up(wishes: Wishes, console: &mut Console, job: &Job) -> Result<Option<Setup>> {
    let mut questions = Questions { console, asks: wishes.start.is_none() };
    if questions.asks {
        questions.console.say("A new game. Press Enter to accept what is in [brackets].")?;
    }
    let convention = wishes.misere.then_some(Convention::Misere);
    let choices = "Games: nim, lasker, zero-move, kayles, wythoff and all in `nimlab list`. Add `misere` to make the last move lose.";
    let read_game = |answer: &str| {
        let (game, named) = game_and_convention(answer)?;
        Ok(game.unwrap_or_default().with_convention(named.or(convention).unwrap_or_default()))
    };
    let Some(game) = questions.unless(wishes.game, Some(choices), "Game", "nim", read_game)? else { return Ok(None) };

    let is_built_in = |name: &&str| !name.parse::<AgentSpec>().is_ok_and(|agent| agent.is_outside_program());
    let agents: Vec<&str> = LISTED_AGENTS.iter().map(|agent| agent.0).filter(is_built_in).collect();
    let mut choices = Some(format!("Players: human, a person's name, or a computer: {}.", agents.join(", ")));
    let mut ask_who = |seat: usize| {
        let wish = wishes.players[seat].clone();
        let (choices, question) = (choices.take_if(|_| wish.is_none()), format!("Who moves {}", SEATS[seat]));
        questions.unless(wish, choices.as_deref(), &question, USUAL_PLAYERS[seat], read_who)
    };
    let Some(first) = ask_who(0)? else { return Ok(None) };
    let Some(second) = ask_who(1)? else { return Ok(None) };

    let playable = |start: Position| start.check_playable().and_then(|()| game.admit(&start, job)).map(|()| start);
    let start = match wishes.start {
        Some(start) => Some(playable(start).map_err(|error| {
            error.at("--piles").advise_on(Limit::PileSize, "`nimlab solve` takes piles up to 10^18")
        })?),
        None => {
            let person_is_second = first.agent().is_some() && second.agent().is_none();
            let usual = usual_start(&game, !person_is_second, job)?.to_string();
            questions.unless(None, None, "Piles", &usual, |answer| playable(answer.parse()?))?
        }
    };
    Ok(start.map(|start| Setup::new(game, start).first(first).second(second)))
}

/// At the prompt a bare name is a person, unless it looks like a mistyped agent.
fn read_who(answer: &str) -> Result<Player> {
    let kinds = LISTED_AGENTS.iter().filter_map(|agent| agent.0.split(':').next());
    let is_name = answer.starts_with(char::is_uppercase) || closest(answer, kinds).is_none();
    let is_name = is_name && answer.starts_with(char::is_alphabetic) && !answer.contains(':');
    answer.parse().or_else(|error| if is_name { Player::named(answer) } else { Err(error) })
}

struct Questions<'a> {
    console: &'a mut Console,
    asks: bool,
}

impl Questions<'_> {
    /// Asks until the answer can be read, unless it is already `known`.
    fn unless<T>(
        &mut self,
        known: Option<T>,
        choices: Option<&str>,
        question: &str,
        usual: &str,
        read: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        if known.is_some() || !self.asks {
            return known.map_or_else(|| read(usual), Ok).map(Some);
        }
        choices.map_or(Ok(()), |choices| self.console.say(choices))?;
        loop {
            let Some(answer) = self.console.ask(&format!("{question} [{usual}]: "))? else { return Ok(None) };
            let outcome = match answer.trim() {
                "quit" | "exit" => return Ok(None),
                "help" | "?" => Err(Error::input(choices.unwrap_or("Press Enter to accept, or type `quit` to leave."))),
                "" => read(usual),
                answer => read(answer),
            };
            match outcome {
                Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => {
                    self.console.say(&error.to_string())?
                }
                outcome => return outcome.map(Some),
            }
        }
    }
}
