//! Python's values as the library's. Whatever does not fit is bad input, and the error names the argument.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use nimlab::arena::Side;
use nimlab::notation::{parse_number, parse_range};
use nimlab::text::{listed, quoted};
use nimlab::{Error, Limit, Pile, Position};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyIterator, PyList, PyRange, PyString, PyTuple};

use crate::failure::{Failure, Fallible};

/// A larger float may be another number, rounded.
const LARGEST_EXACT_FLOAT: f64 = ((1u64 << 53) - 1) as f64;
/// An endless iterator stops here.
const MOST_PILES: usize = 1_000_000;
const MOST_ITEMS: usize = 10_000_000;

pub type Range = RangeInclusive<u64>;

/// A Python function's arguments, by name.
#[derive(FromPyObject)]
pub struct Arguments<'py>(Bound<'py, PyDict>);

impl<'py> Arguments<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// An argument that is absent is None.
    pub fn get<T: Read>(&self, name: &str) -> Fallible<T> {
        let value = self.0.get_item(name)?.unwrap_or_else(|| self.py().None().into_bound(self.py()));
        T::read(&value).map_err(|failure| failure.at(name))
    }

    pub fn within(&self, name: &str, allowed: Range) -> Fallible<Option<u64>> {
        match self.get::<Option<u64>>(name)? {
            Some(number) if !allowed.contains(&number) => {
                let message = format!("{name}: `{number}` is not within {} to {}", allowed.start(), allowed.end());
                Err(Error::over(Limit::Setting, *allowed.end(), message).into())
            }
            number => Ok(number),
        }
    }

    /// Refuses `name` beside any of the `others`.
    pub fn excludes(&self, name: &str, others: &[&str]) -> Fallible<()> {
        let is_given = |name: &str| self.0.get_item(name).is_ok_and(|value| value.is_some_and(|it| !it.is_none()));
        match others.iter().find(|other| is_given(name) && is_given(other)) {
            Some(other) => Err(Failure::input(format!("give `{name}` or `{other}`, not both"))),
            None => Ok(()),
        }
    }
}

pub trait Read: Sized {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self>;
}

pub fn refusal(value: &Bound<'_, PyAny>, wanted: &str) -> Failure {
    let shown = value.repr().map(|text| quoted(&text.to_string_lossy()));
    shown.map_or_else(Failure::from, |shown| Failure::input(format!("{shown} is not {wanted}")))
}

/// The meaning of one of these words.
pub fn chosen<T: Copy>(word: &str, words: &[(&str, T)]) -> nimlab::Result<T> {
    let found = words.iter().find(|known| known.0.eq_ignore_ascii_case(word)).map(|known| known.1);
    let known = || listed(words.iter().map(|known| quoted(known.0)), "or");
    found.ok_or_else(|| Error::input(format!("{} is not {}", quoted(word), known())))
}

macro_rules! read_as_extracted {
    ($($kind:ty: $wanted:literal),*) => {$(
        impl Read for $kind {
            fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
                value.extract().map_err(|_| refusal(value, $wanted))
            }
        }
    )*};
}

read_as_extracted!(bool: "True or False", f64: "a number", String: "text", PathBuf: "a path");

impl<T: Read> Read for Option<T> {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        (!value.is_none()).then(|| T::read(value)).transpose()
    }
}

impl Read for Py<PyAny> {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        Ok(value.clone().unbind())
    }
}

fn whole(value: &Bound<'_, PyAny>, what: &str) -> Fallible<u64> {
    match (value.extract(), value.cast::<PyFloat>().map(|float| float.value())) {
        (Ok(number), _) => Ok(number),
        (_, Ok(float)) if float > LARGEST_EXACT_FLOAT => {
            Err(refusal(value, "exact, since it is a float; write an integer, such as 10**18"))
        }
        (_, Ok(float)) if float >= 0.0 && float.fract() == 0.0 => Ok(float as u64),
        _ => Ok(parse_number(&value.str()?.to_string_lossy(), what)?),
    }
}

impl Read for u64 {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        whole(value, "a count")
    }
}

impl Read for Duration {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        let seconds = Some(f64::read(value)?).filter(|&seconds| seconds > 0.0 && seconds <= 1e8);
        seconds.map(Self::from_secs_f64).ok_or_else(|| refusal(value, "a number of seconds above 0 and up to 10^8"))
    }
}

impl Read for Side {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        Ok(chosen(&String::read(value)?, &[("won", Self::Won), ("lost", Self::Lost)])?)
    }
}

impl<T: Read> Read for (T, T) {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        let pair = value.cast::<PyTuple>().ok().filter(|tuple| tuple.len() == 2);
        let pair = pair.ok_or_else(|| refusal(value, "a tuple of two numbers"))?;
        Ok((T::read(&pair.get_item(0)?)?, T::read(&pair.get_item(1)?)?))
    }
}

impl Read for Range {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        let (least, most) = if value.is_instance_of::<PyString>() {
            parse_range(&String::read(value)?, "a bound")?.into_inner()
        } else if value.is_instance_of::<PyRange>() && value.getattr("step")?.eq(1)? && value.is_truthy()? {
            (u64::read(&value.get_item(0)?)?, u64::read(&value.get_item(-1)?)?)
        } else if value.try_iter().is_ok() {
            Read::read(value)?
        } else {
            u64::read(value).map(|only| (only, only))?
        };
        if least <= most { Ok(least..=most) } else { Err(refusal(value, "a range; write the smaller bound first")) }
    }
}

/// One value, or a list of them.
pub struct Several<T>(pub Vec<T>);

impl<T: Read> Read for Several<T> {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        match value.cast::<PyList>() {
            Ok(list) if list.is_empty() => Err(Failure::input("the list is empty")),
            Ok(_) => Vec::read(value).map(Self),
            Err(_) => T::read(value).map(|only| Self(vec![only])),
        }
    }
}

fn items<'py>(value: &Bound<'py, PyAny>, wanted: &str) -> Fallible<Bound<'py, PyIterator>> {
    let is_no_list =
        value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyDict>();
    value.try_iter().ok().filter(|_| !is_no_list).ok_or_else(|| refusal(value, wanted))
}

fn collected<T>(
    items: Bound<'_, PyIterator>,
    most: usize,
    read: impl Fn(usize, &Bound<'_, PyAny>) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    let too_long = || Error::over(Limit::Input, most as u64, format!("the list has more than {most} items"));
    let py = items.py();
    let read = |(index, item): (usize, PyResult<Bound<'_, PyAny>>)| {
        py.check_signals()?;
        if index < most { read(index, &item?) } else { Err(too_long().into()) }
    };
    items.enumerate().map(read).collect()
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        // A polars frame would give its columns.
        let rows = value.getattr_opt("iter_rows")?.map(|rows| rows.call0()).transpose()?;
        collected(items(rows.as_ref().unwrap_or(value), "a list")?, MOST_ITEMS, |index, item| {
            T::read(item).map_err(|failure| failure.at(format_args!("item {index}")))
        })
    }
}

/// Text, or piles that are each a size or a pair of size and state. There may be none.
pub fn piles(value: &Bound<'_, PyAny>) -> Fallible<Position> {
    if value.is_instance_of::<PyString>() {
        return Ok(String::read(value)?.parse()?);
    }
    let is_plain = value.is_exact_instance_of::<PyList>() || value.is_exact_instance_of::<PyTuple>();
    let states = if is_plain { None } else { value.getattr_opt("states")? };
    let states = states.as_ref().map(Vec::<u64>::read).transpose()?.unwrap_or_default();
    let pile = |index: usize, item: &Bound<'_, PyAny>| match item.is_instance_of::<PyTuple>() {
        true => Read::read(item).map(|(size, state)| Pile::with_state(size, state)),
        false => Ok(Pile::with_state(whole(item, "a pile")?, states.get(index).copied().unwrap_or(0))),
    };
    Ok(collected(items(value, "a list of piles, such as [3, 4, 5]")?, MOST_PILES, pile)?.into_iter().collect())
}

impl Read for Position {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        let position = Some(piles(value)?).filter(|position| !position.piles().is_empty());
        position.ok_or_else(|| Failure::input("there are no piles; write their sizes, such as [3, 4, 5]"))
    }
}
