//! Numbers that Lua would wrap or round: exact fractions where they fit, and else bounds on the true value.
//!
//! Every operation gives the true result, bounds that surely hold it, or an error. So a comparison
//! that is answered is answered rightly.

use std::cmp::Ordering;
use std::fmt;

use num_integer::{Integer, Roots};

use crate::error::{Error, Result};

/// From here on every `f64` is whole.
const FIRST_COARSE: f64 = (1u64 << 52) as f64;
const PAST_INTEGERS: f64 = (1u64 << 63) as f64;
/// Allowed for the error of the platform's `pow`, `log` and the like: thousands of times what any makes.
const LIBRARY_ERROR: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Real {
    /// In lowest terms, over a positive denominator.
    Fraction(i128, i128),
    /// Strictly between these.
    Between(f64, f64),
}

use Real::{Between, Fraction};

impl From<i64> for Real {
    fn from(whole: i64) -> Self {
        Fraction(whole.into(), 1)
    }
}

fn fraction(above: Option<i128>, below: Option<i128>) -> Option<Real> {
    let (above, below) = (above.filter(|&above| above != i128::MIN)?, below.filter(|&below| below != i128::MIN)?);
    if below == 1 {
        return Some(Fraction(above, 1));
    }
    let common = above.gcd(&below) * below.signum();
    (below != 0).then(|| Fraction(above / common, below / common))
}

/// Bounds on what lies among these rounded values, each off by at most `error` of itself and one rounding.
fn around(values: &[f64], error: f64) -> Real {
    if values.iter().any(|value| value.is_nan()) {
        return Between(f64::NEG_INFINITY, f64::INFINITY);
    }
    let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let slack = |value: f64| value.abs().min(f64::MAX) * error;
    Between((low - slack(low)).next_down(), (high + slack(high)).next_up())
}

fn imprecise() -> Error {
    Error::input(
        "this arithmetic loses precision, so that its result could be wrong; keep to whole numbers below 2^127, \
         with `//`, `isqrt(n)`, `bit_length(n)` or `digit_count(n, base)` in place of roots and logarithms",
    )
}

impl Real {
    pub(super) const HUGE: Self = Between(f64::MAX, f64::INFINITY);
    const ZERO: Self = Fraction(0, 1);
    const ONE: Self = Fraction(1, 1);

    /// A numeral of Lua's, meaning what it says: `0.1` is a tenth, and `0xFFFFFFFFFFFFFFFF` is positive.
    pub(super) fn parse(numeral: &str) -> Option<Self> {
        let numeral = numeral.to_ascii_lowercase();
        let (digits, radix, mark, scale) =
            numeral.strip_prefix("0x").map_or((&numeral[..], 10, 'e', 10), |digits| (digits, 16, 'p', 2));
        let (digits, exponent) = digits.split_once(mark).unwrap_or((digits, "0"));
        let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
        let value = Self::of_digits(&[whole, part].concat(), radix)?;
        let scaled = value.times(Self::from(scale).power(exponent.parse::<i64>().ok()?.into()).ok()?);
        scaled.over(Self::from(i64::from(radix)).power((part.len() as i64).into()).ok()?).ok()
    }

    /// A whole number of one digit or more, in a base from 2 to 36.
    pub(super) fn of_digits(digits: &str, base: u32) -> Option<Self> {
        let add = |sum: Self, digit: char| {
            Some(sum.times(i64::from(base).into()).plus(i64::from(digit.to_digit(base)?).into()))
        };
        ((2..=36).contains(&base) && !digits.is_empty()).then(|| digits.chars().try_fold(Self::ZERO, add))?
    }

    pub(super) fn integer(self) -> Option<i64> {
        match self {
            Fraction(whole, 1) => whole.try_into().ok(),
            _ => None,
        }
    }

    /// Refuses bounds that leave it open on which side of some 64-bit integer the value lies.
    pub(super) fn settled(self) -> Result<Self> {
        match self {
            Between(low, high) if low < PAST_INTEGERS && high > -PAST_INTEGERS => {
                let is_clear = low.abs() < FIRST_COARSE && low.floor() + 1.0 >= high;
                if is_clear { Ok(self) } else { Err(imprecise()) }
            }
            _ => Ok(self),
        }
    }

    /// The value lies between these, ends included.
    pub(super) fn bounds(self) -> (f64, f64) {
        match self {
            Between(low, high) => (low, high),
            Fraction(whole, 1) if (whole as f64).abs() < FIRST_COARSE => (whole as f64, whole as f64),
            Fraction(above, below) => around(&[above as f64 / below as f64], 2.0 * f64::EPSILON).bounds(),
        }
    }

    pub(super) fn compare(self, other: Self) -> Result<Ordering> {
        if let (Fraction(a, b), Fraction(c, d)) = (self, other)
            && let (Some(left), Some(right)) = (a.checked_mul(d), c.checked_mul(b))
        {
            return Ok(left.cmp(&right));
        }
        match (self.bounds(), other.bounds()) {
            ((_, high), (low, _)) if high <= low => Ok(Ordering::Less),
            ((low, _), (_, high)) if high <= low => Ok(Ordering::Greater),
            _ => Err(imprecise()),
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Fraction(above, below) => Fraction(-above, below),
            Between(low, high) => Between(-high, -low),
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let exact = match (self, other) {
            (Self::ZERO, rest) | (rest, Self::ZERO) => Some(rest),
            (Fraction(a, b), Fraction(c, d)) => {
                let above = a.checked_mul(d).zip(c.checked_mul(b)).and_then(|(left, right)| left.checked_add(right));
                fraction(above, b.checked_mul(d))
            }
            _ => None,
        };
        exact.unwrap_or_else(|| {
            let ((a, b), (c, d)) = (self.bounds(), other.bounds());
            around(&[a + c, b + d], 0.0)
        })
    }

    pub(super) fn times(self, other: Self) -> Self {
        let exact = match (self, other) {
            (Self::ZERO, _) | (_, Self::ZERO) => Some(Self::ZERO),
            (Fraction(a, b), Fraction(c, d)) => fraction(a.checked_mul(c), b.checked_mul(d)),
            _ => None,
        };
        exact.unwrap_or_else(|| self.scaled(other, |a, b| a * b))
    }

    pub(super) fn over(self, other: Self) -> Result<Self> {
        match other {
            Self::ZERO => Err(Error::input("attempt to divide by zero")),
            Fraction(above, below) => Ok(self.times(Fraction(below * above.signum(), above.abs()))),
            Between(..) if other.compare(Self::ZERO).is_err() => Err(imprecise()),
            Between(..) if self == Self::ZERO => Ok(self),
            Between(..) => Ok(self.scaled(other, |a, b| a / b)),
        }
    }

    /// A product or a quotient, whose sign is known even where it is too small for an `f64`.
    fn scaled(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let ((a, b), (c, d)) = (self.bounds(), other.bounds());
        let (low, high) = around(&[(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| operation(x, y)), 0.0).bounds();
        match (self.compare(Self::ZERO), other.compare(Self::ZERO)) {
            (Ok(left), Ok(right)) if left == right => Between(low.max(0.0), high),
            (Ok(_), Ok(_)) => Between(low, high.min(-0.0)),
            _ => Between(low, high),
        }
    }

    pub(super) fn floor(self) -> Self {
        match self {
            Fraction(above, below) => Fraction(above.div_euclid(below), 1),
            Between(low, high) if low.abs() < FIRST_COARSE && low.floor() + 1.0 >= high => (low.floor() as i64).into(),
            Between(low, high) => Between(low.floor().next_down(), high),
        }
    }

    pub(super) fn remainder(self, other: Self) -> Result<Self> {
        Ok(self.plus(self.over(other)?.floor().times(other).negated()))
    }

    pub(super) fn power(self, exponent: Self) -> Result<Self> {
        let sign = self.compare(Self::ZERO)?;
        match (self, exponent) {
            (Self::ONE, _) | (_, Self::ZERO) => Ok(Self::ONE),
            _ if exponent.compare(Self::ZERO)?.is_lt() => Self::ONE.over(self.power(exponent.negated())?),
            (Self::ZERO, _) | (_, Self::ONE) => Ok(self),
            (_, Fraction(times, 1)) if sign.is_lt() => {
                self.negated().power(exponent).map(|size| if times.is_odd() { size.negated() } else { size })
            }
            _ if sign.is_lt() => Err(Error::input(format!("the negative number `{self}` has no root"))),
            _ => Ok(self.exact_power(exponent).unwrap_or_else(|| {
                let ((a, b), (c, d)) = (self.bounds(), exponent.bounds());
                let (low, high) = around(&[a.powf(c), a.powf(d), b.powf(c), b.powf(d)], LIBRARY_ERROR).bounds();
                Between(low.max(0.0), high)
            })),
        }
    }

    /// For a positive base and a positive exponent.
    fn exact_power(self, exponent: Self) -> Option<Self> {
        let (Fraction(above, below), Fraction(times, degree)) = (self, exponent) else { return None };
        let (times, degree) = (u32::try_from(times).ok()?, u32::try_from(degree).ok()?);
        let raised = |part: i128| {
            Some(part.nth_root(degree)).filter(|root| root.checked_pow(degree) == Some(part))?.checked_pow(times)
        };
        let root_bounds = || {
            let root = (below == 1 && times == 1).then(|| above.nth_root(degree) as f64)?;
            let (low, high) = around(&[(above as f64).powf(1.0 / f64::from(degree))], LIBRARY_ERROR).bounds();
            (root < FIRST_COARSE).then(|| Between(low.max(root), high.min(root + 1.0)))
        };
        fraction(raised(above), raised(below)).or_else(root_bounds)
    }

    /// To base e, unless another is given.
    pub(super) fn logarithm(self, base: Option<Self>) -> Result<Self> {
        if self.compare(Self::ZERO)?.is_le() {
            return Err(Error::input(format!("the number `{self}` has no logarithm")));
        }
        if self == Self::ONE {
            return Ok(Self::ZERO);
        }
        let (low, high) = self.bounds();
        let natural = around(&[low.ln(), high.ln()], LIBRARY_ERROR);
        let Some(base) = base else { return Ok(natural) };
        let rough = natural.over(base.logarithm(None)?)?;
        let (Fraction(whole, 1), Fraction(base @ 2.., 1)) = (self, base) else { return Ok(rough) };
        let (places, (low, high)) = (whole.ilog(base), rough.bounds());
        let between = Between(low.max(places.into()), high.min((places + 1).into()));
        Ok(if base.pow(places) == whole { i64::from(places).into() } else { between })
    }

    /// A function that rises or falls throughout, or with `is_wave` one whose slope is at most 1.
    pub(super) fn through(self, function: fn(f64) -> f64, is_wave: bool) -> Self {
        let (low, high) = self.bounds();
        if self == Self::ZERO && function(0.0).fract() == 0.0 {
            return (function(0.0) as i64).into();
        }
        let slack = if is_wave { high - low + LIBRARY_ERROR } else { 0.0 };
        around(&[function(low) - slack, function(low) + slack, function(high)], LIBRARY_ERROR)
    }

    /// The number as two's complement, for operations on bits.
    pub(super) fn bits(self) -> Result<i128> {
        match self {
            Fraction(whole, 1) => Ok(whole),
            Between(low, high) if low >= PAST_INTEGERS || high <= -PAST_INTEGERS => Err(Error::input(
                "bits are combined only in numbers below 2^127; to test bit k of n, write `(n >> k) & 1 == 1`",
            )),
            _ => Err(Error::input(format!("the number `{self}` is not whole, so it has no bits; divide with `//`"))),
        }
    }

    pub(super) fn of_bits(bits: i128) -> Result<Self> {
        fraction(Some(bits), Some(1)).ok_or_else(imprecise)
    }

    /// 2 to the power of this, as the count of a shift.
    fn shift_factor(self) -> Result<Self> {
        if self.bits()? < 0 {
            return Err(Error::input(format!("a shift by `{self}` would lose bits; the count must not be negative")));
        }
        Self::from(2).power(self)
    }

    pub(super) fn shifted_left(self, count: Self) -> Result<Self> {
        Ok(Self::of_bits(self.bits()?)?.times(count.shift_factor()?))
    }

    pub(super) fn shifted_right(self, count: Self) -> Result<Self> {
        if self.bits()? < 0 {
            return Err(Error::input(format!("`>>` would lose the sign of `{self}`; divide with `//` instead")));
        }
        Ok(self.over(count.shift_factor()?)?.floor())
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Fraction(whole, 1) => write!(f, "{whole}"),
            Fraction(above, below) => write!(f, "{:?}", above as f64 / below as f64),
            Between(low, high) => write!(f, "{:?}", if high.is_finite() { low.midpoint(high) } else { high }),
        }
    }
}
