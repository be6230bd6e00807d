//! Who began a typed game, and whether what it says of the result is true.

use super::{Ending, Record};
use crate::error::Result;
use crate::notation::sheet::{Details, Entry, Outcome, Said, Sheet, Statement, folded, in_line};
use crate::text::quoted;

fn same(one: &str, other: &str) -> bool {
    one == other || folded(one).split_whitespace().eq(folded(other).split_whitespace())
}

/// Whether `short` may stand for `name`: its beginning, its initials, or a slip in typing it.
fn resembles(short: &str, name: &str) -> bool {
    let (short, name) = (folded(short.trim_end_matches('.')), folded(name));
    let initials: String = name.split_whitespace().filter_map(|word| word.chars().next()).collect();
    let is_slip = name.len() < 100
        && strsim::damerau_levenshtein(&short, &name) <= usize::from(name.len() > 2)
        && !short.ends_with(|c: char| c.is_ascii_digit());
    !short.is_empty()
        && (name.starts_with(&short)
            || short.starts_with(&format!("{name} "))
            || initials == short
            || short.len() > 2 && name.contains(&short)
            || name.split_whitespace().any(|word| word == short)
            || is_slip)
}

/// Which of two names `text` means.
fn which(text: &str, names: [Option<&str>; 2]) -> Option<usize> {
    let only = |test: &dyn Fn(&str) -> bool| match names.map(|name| name.is_some_and(test)) {
        [true, false] => Some(0),
        [false, true] => Some(1),
        _ => None,
    };
    let words = |text: &str| {
        let trimmed = |word: &str| word.trim_matches(['(', ')', ',', '.', '!', ':', '"']).to_owned();
        format!(" {} ", folded(text).split_whitespace().map(trimmed).collect::<Vec<_>>().join(" "))
    };
    only(&|name| name == text)
        .or_else(|| only(&|name| same(name, text)))
        .or_else(|| only(&|name| words(text).contains(&words(name))))
        .or_else(|| only(&|name| resembles(text, name)))
}

/// `1`, `P2` or `the first player`.
fn by_number(text: &str) -> Option<usize> {
    let text = folded(text).replace("player", "").replace("the", "");
    [["1", "p1", "first", "1st", "one"], ["2", "p2", "second", "2nd", "two"]]
        .iter()
        .position(|ways| ways.contains(&text.trim()))
}

/// The name in each seat, from names that must take turns. `movers` are the lines of the start and of each move.
fn in_turn<'a>(
    movers: &[&'a Entry],
    name_of: impl Fn(&Details) -> &Option<String>,
    listed: [Option<&str>; 2],
) -> Result<[Option<&'a str>; 2]> {
    let name = |row: usize| name_of(movers.get(row)?.details()).as_deref();
    let is_one = |one: &str, other: &str| {
        same(one, other) || which(one, listed).is_some() && which(one, listed) == which(other, listed)
    };
    // Beside the start, a name that differs from the next one says who is to move, not who has moved.
    // Beside a move in words, a name can only be of who made it.
    let names_the_next = !movers.iter().any(|mover| mover.details().words_bind)
        && name(0).is_some_and(|first| {
            name(1).is_none_or(|second| !is_one(first, second))
                && name(2).is_none_or(|third| is_one(first, third) || resembles(third, first))
        });
    let mut names = [None, None];
    for (turn, row) in (usize::from(!names_the_next)..movers.len()).enumerate() {
        let Some(name) = name(row) else { continue };
        let (own, other): (&str, Option<&str>) = (*names[turn % 2].get_or_insert(name), names[1 - turn % 2]);
        let why = match other {
            Some(other) if is_one(other, name) && (own != name || other == name || turn < 2) => {
                format!("it is not the turn of {}; two players alternate", quoted(name))
            }
            _ if is_one(own, name) || which(name, [Some(own), other]) == Some(0) || resembles(own, name) => continue,
            _ => format!(
                "it is the turn of {}, not of {}; two players alternate, and a new game needs a line such as `Game 2`",
                quoted(own),
                quoted(name)
            ),
        };
        return Err(in_line(movers[row].line, why));
    }
    Ok(names)
}

/// Seats the players by the names beside the moves, by lines such as `Bob starts`, or as they are listed.
pub(super) fn name_players(record: &mut Record, sheet: &Sheet, movers: &[&Entry]) -> Result<()> {
    let mut listed = [None, None];
    let as_firm = |is_firm| sheet.all_statements().filter(move |statement| statement.is_firm == is_firm);
    for statement in as_firm(false).chain(as_firm(true)) {
        if let Said::Player(place, name) = &statement.said {
            listed[*place] = Some(name.as_str());
        }
    }
    let mut seated = in_turn(movers, |details| &details.mover, listed)?;
    // Remarks name the movers only where every move has one, and they take turns.
    let is_complete = |rows: &[&Entry]| !rows.is_empty() && rows.iter().all(|row| row.details().bystander.is_some());
    if seated == [None, None] && (is_complete(&movers[1..]) || is_complete(&movers[..movers.len() - 1])) {
        let are_listed =
            movers.iter().flat_map(|row| &row.details().bystander).all(|name| which(name, listed).is_some());
        match in_turn(movers, |details| &details.bystander, listed) {
            Ok(names) if are_listed && movers.len() > 2 || listed == [None, None] && movers.len() > 3 => seated = names,
            Err(error) if are_listed => return Err(error),
            _ => {}
        }
    }
    if seated == [None, None] {
        let beside_the_start = movers[0].details().bystander.as_deref();
        seated[0] = beside_the_start.filter(|name| listed.iter().flatten().any(|player| same(player, name)));
    }
    // A name that is no listed player's, such as `me`, leaves the list's order alone.
    let place_of = |name: &str| which(name, listed).or(by_number(name)).filter(|_| listed != [None, None]);
    let mut first = (0..2).find_map(|seat| Some(place_of(seated[seat]?)? ^ seat));
    for statement in sheet.statements.iter().chain(&sheet.shared) {
        let Said::Seat(seat, name) = &statement.said else { continue };
        let said = place_of(name).map(|place| place ^ seat);
        if said.zip(first).is_some_and(|(said, first)| said != first) || which(name, seated) == Some(1 - seat) {
            return Err(statement.refusal("contradicts the order in which the players move"));
        }
        first = first.or(said);
        match (said, statement.is_firm) {
            (None, true) if listed.iter().all(Option::is_some) => {
                return Err(statement.refusal("names neither of the players"));
            }
            (None, true) => seated[*seat] = Some(name),
            _ => {}
        }
    }
    for seat in 0..2 {
        let name = listed[seat ^ first.unwrap_or(0)].or(seated[seat]);
        record.rename(seat, &name.map_or_else(|| unnamed(seat), String::from));
    }
    Ok(())
}

fn unnamed(seat: usize) -> String {
    format!("Player {}", seat + 1)
}

/// Holds each line on the result against the moves. A resignation ends the game, and a winner's name is taken where there was none.
pub(super) fn check_outcomes(record: &mut Record, sheet: &Sheet) -> Result<()> {
    let mut outcomes: Vec<(&Statement, &str, &Outcome)> = Vec::new();
    for statement in sheet.all_statements() {
        if let Said::Outcome(who, outcome) = &statement.said {
            outcomes.push((statement, who, outcome));
        }
    }
    outcomes.sort_by_key(|said| !matches!(said.2, Outcome::Forfeits(_)));
    for (statement, who, outcome) in outcomes {
        let is_winner = matches!(outcome, Outcome::Wins | Outcome::WinsByForfeit);
        let named = which(who, [Some(record.name(0)), Some(record.name(1))])
            .filter(|_| !folded(who).starts_with("play") || by_number(who).is_none())
            .or(by_number(who));
        if record.ending() == Ending::Unfinished {
            match outcome {
                Outcome::Forfeits(cause) if named.is_some() || statement.is_firm => record.forfeit(cause),
                Outcome::WinsByForfeit => record.forfeit("no cause is given"),
                _ if statement.is_firm => {
                    let stop = format!("gives a result, but the moves stop at {}", record.position().abridged());
                    return Err(statement.refusal(stop).advise("add the rest, or write who resigns"));
                }
                _ => continue,
            }
        }
        let seat = record.ending().winner().unwrap_or_default() ^ usize::from(!is_winner);
        let is_name = who.starts_with(char::is_uppercase)
            && who.split_whitespace().count() <= 3
            && !["He", "She", "I", "We", "Who", "Nobody"].contains(&who);
        match named {
            Some(named) if named == seat => {}
            Some(_) => {
                let (game, outcome) = (record.game(), record.outcome());
                return Err(statement.refusal(format!("contradicts the moves: in {game}, {outcome}")));
            }
            None if who.is_empty() || !statement.is_firm => {}
            None if is_name && record.name(seat) == unnamed(seat) => record.rename(seat, who),
            None => {
                let [first, second] = record.players().each_ref().map(|name| quoted(name));
                return Err(statement.refusal(format!("names neither {first} nor {second}")));
            }
        }
    }
    Ok(())
}
