//! Periods and formulas conjectured from a table: by residue, by recurrence, by arithmetic function,
//! or for the losing piles alone. Each is fitted to the start of the table and tested on all the rest.
//!
//! ```
//! use nimlab::formula::{Kind, Period, discover};
//!
//! let halvings: Vec<u64> = (0..500u64).map(|n| if n == 0 { 0 } else { n.trailing_zeros().into() }).collect();
//! assert_eq!(Period::observed(&halvings), None);
//!
//! let formula = discover(&halvings).unwrap();
//! assert!(formula.description().starts_with("G(n) = valuation(n, 2)"));
//! assert_eq!((formula.kind(), formula.value(1 << 50)), (Kind::Formula, Some(50)));
//! ```

mod emit;
mod fit;
mod function;
mod losing;
mod losing_fit;
#[cfg(feature = "lua")]
mod lua;
mod period;
mod piecewise;
mod writing;

#[cfg(test)]
mod tests;

pub use emit::Language;
use losing::LosingPiles;
pub use period::Period;
use piecewise::Piecewise;
#[cfg(feature = "lua")]
pub(crate) use writing::sum;

/// The form of a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// The values repeat.
    Periodic,
    /// They repeat, a fixed amount higher each time.
    Arithmetic,
    /// A value follows from that of a smaller pile.
    Recurrence,
    /// A value, or whether it is 0, follows from the pile's size.
    Formula,
}

impl Kind {
    /// The `kind` field of data files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Periodic => "periodic",
            Self::Arithmetic => "arithmetic",
            Self::Recurrence => "recurrence",
            Self::Formula => "formula",
        }
    }
}

/// A rule that gives the value of a pile of any size, or at least whether that value is 0.
#[derive(Debug, Clone)]
pub struct Formula(Shape);

#[derive(Debug, Clone)]
enum Shape {
    /// With the values up to the end of the first period.
    Periodic(Period, Vec<u64>),
    Piecewise(Piecewise),
    Losing(LosingPiles),
}

/// The simplest formula for the values of heaps 0, 1, 2, …, if there is one that holds for all.
pub fn discover(values: &[u64]) -> Option<Formula> {
    let whole = fit::piecewise(values).map(Shape::Piecewise);
    whole.or_else(|| losing_fit::losing_piles(values).map(Shape::Losing)).map(Formula)
}

impl Formula {
    /// That no pile loses but a few small ones. It is too weak to count as a pattern, yet it names a winner.
    pub(crate) fn few_losing_piles(values: &[u64]) -> Option<Self> {
        losing_fit::last_losing_piles(values).map(|losing| Self(Shape::Losing(losing)))
    }

    /// G(n + period) = G(n) + saltus from the preperiod on. `values` must reach the end of the first period.
    pub(crate) fn periodic(values: &[u64], preperiod: usize, period: usize, saltus: u64) -> Self {
        let first = values[..preperiod + period].to_vec();
        Self(Shape::Periodic(Period { preperiod: preperiod as u64, period: period as u64, saltus }, first))
    }

    /// Its form.
    pub fn kind(&self) -> Kind {
        match &self.0 {
            Shape::Periodic(period, _) => period.kind(),
            Shape::Piecewise(piecewise) if piecewise.is_recursive() => Kind::Recurrence,
            Shape::Piecewise(_) | Shape::Losing(_) => Kind::Formula,
        }
    }

    /// The formula on one line, as people write it.
    pub fn description(&self) -> String {
        match &self.0 {
            Shape::Periodic(Period { preperiod, period, saltus }, _) => {
                let rise = if *saltus == 0 { String::new() } else { format!(" + {saltus}") };
                format!("G(n + {period}) = G(n){rise}{}", writing::from_pile(*preperiod))
            }
            Shape::Piecewise(piecewise) => writing::description(piecewise, "G"),
            Shape::Losing(losing) => losing.description(),
        }
    }

    /// The value of a pile. None where only the losing piles are known, or the value is too large to work out.
    pub fn value(&self, size: u64) -> Option<u64> {
        u64::try_from(self.wide_value(size)?).ok()
    }

    /// Whether the value is 0. None where the formula breaks down.
    pub fn is_losing(&self, size: u64) -> Option<bool> {
        match &self.0 {
            Shape::Losing(losing) => losing.contains(size),
            _ => self.wide_value(size).map(|value| value == 0),
        }
    }

    /// Sizes below `bound` among which those of value `target` are likely to be.
    pub(crate) fn likely_sizes(&self, target: u64, bound: u64) -> Vec<u64> {
        let mut sizes = match &self.0 {
            &Shape::Periodic(Period { preperiod, period, saltus }, ref values) => {
                let size_in_class = |(first, &value): (u64, &u64)| {
                    let turns = match saltus {
                        0 => bound.checked_sub(first + 1).filter(|_| value == target)? / period,
                        _ => target.checked_sub(value)? / saltus,
                    };
                    turns.checked_mul(period)?.checked_add(first)
                };
                (preperiod..).zip(&values[preperiod as usize..]).filter_map(size_in_class).collect()
            }
            Shape::Piecewise(piecewise) => piecewise.likely_sizes(target, bound),
            Shape::Losing(losing) => losing.last_before(bound),
        };
        sizes.retain(|&size| size < bound);
        sizes
    }

    fn wide_value(&self, size: u64) -> Option<i128> {
        match &self.0 {
            Shape::Periodic(Period { preperiod, period, saltus }, values) => {
                let laps = size.saturating_sub(*preperiod) / period;
                i128::from(laps)
                    .checked_mul((*saltus).into())?
                    .checked_add(values[(size - laps * period) as usize].into())
            }
            Shape::Piecewise(piecewise) => piecewise.value(size),
            Shape::Losing(_) => None,
        }
    }
}
