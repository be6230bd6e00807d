//! A class's exercise: who is there, in which groups, and which games each pair still owes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::player::{checked_name, normalised};
use super::{Player, Setup};
use crate::error::{Error, Limit, Result};
use crate::rules::{Game, Position};
use crate::text::{grouped, quoted};

/// Each pair in a group plays two games from one start, and each of the two begins one of them.
///
/// Students are known by the numbers that [`join`](Self::join) gives, and games by any label of the caller's.
/// A step that is refused changes nothing. It serialises, to be stored.
///
/// ```
/// use nimlab::{Position, record::Exercise};
///
/// let mut exercise = Exercise::new(&[Position::new([3, 4, 5])])?;
/// for name in ["Ann", "Bob", "Cai", "Dee"] {
///     let student = exercise.join(name)?;
///     exercise.enter_group(student, "Owls")?;
/// }
/// assert_eq!(exercise.fixtures("Owls").len(), 12);
/// # Ok::<(), nimlab::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exercise {
    starts: Vec<String>,
    /// A number is never given twice.
    joined: u32,
    students: BTreeMap<u32, Student>,
    games: Vec<Begun>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Student {
    name: String,
    group: Option<String>,
    /// Whoever has played keeps their name after leaving, so that nobody inherits their results.
    has_left: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Begun {
    label: String,
    players: [u32; 2],
    /// The last that both players were in.
    group: String,
    start: String,
}

/// One game of an [`Exercise`], begun or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fixture<'a> {
    players: [u32; 2],
    group: &'a str,
    label: Option<&'a str>,
}

impl<'a> Fixture<'a> {
    /// The students, by seat.
    pub fn players(self) -> [u32; 2] {
        self.players
    }

    /// The group that it counts for.
    pub fn group(self) -> &'a str {
        self.group
    }

    /// The game's label, once it has begun.
    pub fn label(self) -> Option<&'a str> {
        self.label
    }
}

/// Names that differ only in case would be mistaken for each other.
fn is_same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

fn check_room(count: usize, most: usize, whole: &str, parts: &str) -> Result<()> {
    let refusal =
        || Error::over(Limit::Setting, most as u64, format!("{whole} has at most {} {parts}", grouped(most as u64)));
    (count <= most).then_some(()).ok_or_else(refusal)
}

impl Exercise {
    /// The most students at one time.
    pub const MOST_STUDENTS: usize = 300;
    /// The most students in a group, who owe 56 games.
    pub const LARGEST_GROUP: usize = 8;
    /// The most games that may be begun.
    pub const MOST_GAMES: usize = 2_500;
    /// The most starts: one for each pair of the largest group.
    pub const MOST_STARTS: usize = 28;

    /// The pairs of a group take these starts in turn.
    pub fn new(starts: &[Position]) -> Result<Self> {
        if starts.is_empty() {
            return Err(Error::input("an exercise needs a start"));
        }
        check_room(starts.len(), Self::MOST_STARTS, "an exercise", "starts")?;
        let starts = starts.iter().map(Position::to_string).collect();
        Ok(Self { starts, joined: 0, students: BTreeMap::new(), games: Vec::new() })
    }

    /// The starts, as text.
    pub fn starts(&self) -> &[String] {
        &self.starts
    }

    /// Who is there, in the order of joining.
    pub fn students(&self) -> impl Iterator<Item = u32> {
        self.students.iter().filter(|(_, student)| !student.has_left).map(|(&number, _)| number)
    }

    /// A student's name; empty for a number that is nobody's.
    pub fn name(&self, student: u32) -> &str {
        self.students.get(&student).map_or("", |student| &student.name)
    }

    /// Who has this name, whatever its case and spacing.
    pub fn student_named(&self, name: &str) -> Option<u32> {
        let name = normalised(name);
        self.students().find(|&student| is_same(self.name(student), &name))
    }

    /// A student's group.
    pub fn group_of(&self, student: u32) -> Option<&str> {
        self.students.get(&student)?.group.as_deref()
    }

    /// Each group with its members, by name.
    pub fn groups(&self) -> BTreeMap<&str, Vec<u32>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (student, group) in self.students().filter_map(|student| Some((student, self.group_of(student)?))) {
            groups.entry(group).or_default().push(student);
        }
        groups
    }

    /// Adds a student under a name that nobody has.
    pub fn join(&mut self, name: &str) -> Result<u32> {
        check_room(self.students().count() + 1, Self::MOST_STUDENTS, "a class", "students")?;
        let name = self.free_name(name, None)?;
        self.joined += 1;
        self.students.insert(self.joined, Student { name, group: None, has_left: false });
        Ok(self.joined)
    }

    /// Corrects a name.
    pub fn rename(&mut self, student: u32, name: &str) -> Result<()> {
        let name = self.free_name(name, Some(student))?;
        self.present(student).map(|student| student.name = name)
    }

    /// Moves a student to a group, which begins to exist if it is new. A pair that meets again there keeps its games.
    pub fn enter_group(&mut self, student: u32, group: &str) -> Result<()> {
        let typed = checked_name(&normalised(group))?;
        let known = self.groups().into_iter().find(|(name, _)| is_same(name, &typed));
        let (group, mut members) = known.map_or((typed, Vec::new()), |(name, members)| (name.to_owned(), members));
        members.retain(|&member| member != student);
        members.push(student);
        check_room(members.len(), Self::LARGEST_GROUP, "a group", "students")?;
        self.present(student)?.group = Some(group.clone());
        let reunited = self.games.iter_mut().filter(|game| game.players.iter().all(|who| members.contains(who)));
        reunited.for_each(|game| game.group.clone_from(&group));
        Ok(())
    }

    /// Takes a student out of the class. Games that were begun stay.
    pub fn remove(&mut self, student: u32) -> Result<()> {
        let leaver = self.present(student)?;
        (leaver.group, leaver.has_left) = (None, true);
        if !self.games.iter().any(|game| game.players.contains(&student)) {
            self.students.remove(&student);
        }
        Ok(())
    }

    /// The two games of each pair that is now in a group.
    pub fn fixtures(&self, group: &str) -> Vec<Fixture<'_>> {
        let Some((group, members)) = self.groups().remove_entry(group) else { return Vec::new() };
        let begun: Vec<_> = self.begun().filter(|game| game.group == group).collect();
        let pairs =
            members.iter().enumerate().flat_map(|(at, &late)| members[..at].iter().map(move |&early| (early, late)));
        let fixture = |players| {
            let game = begun.iter().find(|game| game.players == players);
            game.copied().unwrap_or(Fixture { players, group, label: None })
        };
        pairs.flat_map(|(early, late)| [[early, late], [late, early]]).map(fixture).collect()
    }

    /// Every game that was begun, in that order, also by pairs that have since parted.
    pub fn begun(&self) -> impl Iterator<Item = Fixture<'_>> {
        self.games.iter().map(|game| Fixture { players: game.players, group: &game.group, label: Some(&game.label) })
    }

    /// What a pair should play now: a game that has begun and is not over, or else the first that they owe.
    pub fn next_game(&self, [one, other]: [u32; 2], is_over: impl Fn(&str) -> bool) -> Result<Fixture<'_>> {
        let mut fixtures = self.fixtures(self.shared_group([one, other])?);
        fixtures
            .retain(|game| [[one, other], [other, one]].contains(&game.players) && !game.label.is_some_and(&is_over));
        let next = fixtures.into_iter().min_by_key(|game| game.label.is_none());
        next.ok_or_else(|| Error::input("this pair has played both of its games"))
    }

    /// Makes a game that has begun owed again.
    pub fn strike_out(&mut self, label: &str) {
        self.games.retain(|game| game.label != label);
    }

    /// The game that two students owe with the first beginning. Once it exists, [`begin`](Self::begin) it.
    pub fn setup(&self, game: Game, players: [u32; 2]) -> Result<Setup> {
        let (group, start) = self.owed(players)?;
        let [first, second] = players.map(|student| Player::named(self.name(student)));
        Setup::new(game, start.parse()?).first(first?).second(second?).group(group)
    }

    /// Notes that an owed game has begun.
    pub fn begin(&mut self, players: [u32; 2], label: &str) -> Result<()> {
        let (group, start) = self.owed(players)?;
        self.games.push(Begun { label: label.into(), players, group: group.into(), start: start.into() });
        Ok(())
    }

    fn shared_group(&self, [one, other]: [u32; 2]) -> Result<&str> {
        let shared = self.group_of(one).filter(|&group| one != other && self.group_of(other) == Some(group));
        shared.ok_or_else(|| Error::input("a game needs two students of one group"))
    }

    /// The group and the start of a game that is still to begin.
    fn owed(&self, players @ [first, second]: [u32; 2]) -> Result<(&str, &str)> {
        let group = self.shared_group(players)?;
        let begun = |players| self.games.iter().find(|game| game.players == players);
        if begun(players).is_some() {
            return Err(Error::input("that game has begun already"));
        }
        check_room(self.games.len() + 1, Self::MOST_GAMES, "an exercise", "games")?;
        let place = self.fixtures(group).iter().position(|fixture| fixture.players == players).unwrap_or(0);
        let in_turn = self.starts.iter().cycle().nth(place / 2);
        let start = begun([second, first]).map(|game| &game.start).or(in_turn);
        Ok((group, start.ok_or_else(|| Error::input("an exercise needs a start"))?))
    }

    fn present(&mut self, student: u32) -> Result<&mut Student> {
        let found = self.students.get_mut(&student).filter(|student| !student.has_left);
        found.ok_or_else(|| Error::input("that student is not in the class"))
    }

    fn free_name(&self, name: &str, own: Option<u32>) -> Result<String> {
        let name = checked_name(&normalised(name))?;
        match self.students.iter().find(|(number, other)| Some(**number) != own && is_same(&other.name, &name)) {
            Some((_, other)) => {
                Err(Error::input(format!("the name {} is taken; add a surname or an initial", quoted(&other.name))))
            }
            None => Ok(name),
        }
    }
}
