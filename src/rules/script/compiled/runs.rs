//! Runs a tape, taking many rounds of the innermost loop at once.
//!
//! A register holds a value and its slope: what each further round adds to it. `length` is the number
//! of rounds, from this one on, for which every register is right and every jump goes the same way.
//! It begins as all the rounds that are left, and each instruction cuts it back as far as it must: a
//! comparison to where its sides cross, a quotient to where it changes, a product of two slopes to 1.
//! So `for k = 1, a do leave(a - k, b) end` is one pass, and leaves one run of positions.
//!
//! Slopes mean nothing once `length` is 1, and are 0 in all that is computed outside the innermost loop.

use super::tape::{Instruction, Loop, Register, Tape};
use crate::job::Job;
use crate::rules::LARGEST_PILE;
use crate::rules::script::typed::Operator;

/// The most runs, and numbers in them, for one call.
const MOST_KEPT: usize = 8_000_000;

#[derive(Clone, Copy)]
struct Sloped {
    value: i64,
    slope: i64,
}

/// What one thread needs to run a tape, and what the last run left.
pub(crate) struct Machine {
    registers: Vec<Sloped>,
    firsts: Vec<u64>,
    slopes: Vec<i64>,
    /// For each run, where its numbers end and how many moves it has.
    runs: Vec<(usize, u64)>,
}

/// Cuts `length` back to the rounds in which a gap that shrinks by `closing` a round has not passed 0.
#[inline(always)]
fn cut(length: &mut u64, gap: u64, closing: u64) {
    *length = (*length).min(if closing == 1 { gap } else { gap / closing }.saturating_add(1));
}

#[inline(always)]
fn less(left: Sloped, right: Sloped, length: &mut u64) -> bool {
    let holds = left.value < right.value;
    if left.slope != right.slope && holds == (left.slope > right.slope) {
        cut(length, left.value.abs_diff(right.value) - u64::from(holds), left.slope.abs_diff(right.slope));
    }
    holds
}

#[inline(always)]
fn equal(left: Sloped, right: Sloped, length: &mut u64) -> bool {
    !less(left, right, length) && !less(right, left, length)
}

#[inline(always)]
fn apply(operator: Operator, left: Sloped, right: Sloped, length: &mut u64, steps: &mut u64) -> Option<Sloped> {
    let (value, slope) = match operator {
        Operator::Add => (left.value.checked_add(right.value)?, left.slope.checked_add(right.slope)),
        Operator::Subtract => (left.value.checked_sub(right.value)?, left.slope.checked_sub(right.slope)),
        Operator::Min => return Some(if less(right, left, length) { right } else { left }),
        Operator::Max => return Some(if less(left, right, length) { right } else { left }),
        _ => {
            *steps += if let Operator::Call(function) = operator { function.steps(left.value) } else { 1 };
            (operator.apply(left.value, right.value)?, other_slope(operator, left, right, length))
        }
    };
    let fits = |slope: &i64| slope.checked_mul(*length as i64 - 1).and_then(|rise| rise.checked_add(value)).is_some();
    let slope = slope.filter(fits).unwrap_or_else(|| {
        *length = 1;
        0
    });
    Some(Sloped { value, slope })
}

/// None where the result does not go on in a line.
#[inline]
fn other_slope(operator: Operator, left: Sloped, right: Sloped, length: &mut u64) -> Option<i64> {
    match (operator, left.slope, right.slope) {
        _ if *length == 1 => None,
        (_, 0, 0) => Some(0),
        (Operator::Multiply, slope, 0) => slope.checked_mul(right.value),
        (Operator::Multiply, 0, slope) => slope.checked_mul(left.value),
        (Operator::Divide | Operator::Remainder, slope, 0) if right.value > 0 => {
            let (quotient, remainder) = if slope % right.value == 0 {
                (slope / right.value, 0)
            } else {
                let rest = left.value.rem_euclid(right.value);
                cut(length, if slope > 0 { right.value - 1 - rest } else { rest } as u64, slope.unsigned_abs());
                (0, slope)
            };
            Some(if operator == Operator::Divide { quotient } else { remainder })
        }
        _ => None,
    }
}

impl Machine {
    pub(crate) fn new(tape: &Tape) -> Self {
        let registers = tape.registers.iter().map(|&value| Sloped { value, slope: 0 }).collect();
        Self { registers, firsts: Vec::new(), slopes: Vec::new(), runs: Vec::new() }
    }

    /// The moves of the last run: the numbers that the first leaves, what each further one adds to them, and how many there are.
    #[inline]
    pub(crate) fn runs(&self) -> impl Iterator<Item = (&[u64], &[i64], u64)> {
        self.runs.iter().scan(0, |start, &(end, count)| {
            let numbers = std::mem::replace(start, end)..end;
            Some((&self.firsts[numbers.clone()], &self.slopes[numbers], count))
        })
    }

    #[inline(always)]
    fn get(&self, register: Register) -> Sloped {
        self.registers[register as usize]
    }

    /// Gives the steps that it took, or None to leave the call to Lua.
    pub(crate) fn run(&mut self, tape: &Tape, arguments: &[u64], most_steps: u64, job: &Job) -> Option<u64> {
        for &(register, index) in &tape.parameters {
            self.registers[register as usize].value = arguments[index].try_into().ok()?;
        }
        self.firsts.clear();
        self.slopes.clear();
        self.runs.clear();
        let (mut next, mut steps, mut length, mut first_open_run) = (0, 0, 1, 0);
        while let Some(&instruction) = tape.instructions.get(next) {
            (next, steps) = (next + 1, steps + 1);
            let (jumps, label) = match instruction {
                Instruction::Apply(operator, result, left, right) => {
                    self.registers[result as usize] =
                        apply(operator, self.get(left), self.get(right), &mut length, &mut steps)?;
                    continue;
                }
                Instruction::Copy(result, from) => {
                    self.registers[result as usize] = self.get(from);
                    continue;
                }
                Instruction::Leave(start, end) => {
                    for &register in &tape.left[start as usize..end as usize] {
                        let Sloped { value, slope } = self.get(register);
                        self.firsts.push(Some(value as u64).filter(|&size| size <= LARGEST_PILE)?);
                        self.slopes.push(slope);
                    }
                    self.runs.push((self.firsts.len(), 1));
                    continue;
                }
                Instruction::Fail => return None,
                Instruction::Jump(label) => (true, label),
                Instruction::JumpIfLess(wanted, left, right, label) => {
                    (less(self.get(left), self.get(right), &mut length) == wanted, label)
                }
                Instruction::JumpIfEqual(wanted, left, right, label) => {
                    (equal(self.get(left), self.get(right), &mut length) == wanted, label)
                }
                Instruction::Begin(this, first, last, label) => {
                    let rounds = self.begin(this, self.get(first).value, self.get(last).value)?;
                    (length, first_open_run) = (if this.is_innermost { rounds.max(1) } else { 1 }, self.runs.len());
                    (rounds == 0, label)
                }
                Instruction::Again(this, label) => {
                    if steps > most_steps || self.firsts.len() + self.runs.len() > MOST_KEPT || job.is_cancelled() {
                        return None;
                    }
                    if length > 1 {
                        self.lengthen(first_open_run, length)?;
                    }
                    let rounds = self.advance(this, length);
                    (length, first_open_run) = (if this.is_innermost { rounds.max(1) } else { 1 }, self.runs.len());
                    (rounds > 0, label)
                }
            };
            if jumps {
                next = label as usize;
            }
        }
        Some(steps)
    }

    /// Sets a loop up, and gives its number of rounds.
    #[inline(always)]
    fn begin(&mut self, this: Loop, first: i64, last: i64) -> Option<u64> {
        let step = self.get(this.step).value;
        let distance = if step > 0 { last.checked_sub(first)? } else { first.checked_sub(last)? };
        let rounds = match distance {
            ..0 => 0,
            _ if step == 1 => distance.checked_add(1)?,
            _ => distance.checked_div(step.checked_abs()?)?.checked_add(1)?,
        };
        self.registers[this.counter as usize] =
            Sloped { value: first, slope: if this.is_innermost { step } else { 0 } };
        self.registers[this.rounds as usize].value = rounds;
        Some(rounds as u64)
    }

    /// Takes `length` rounds, and gives the number that are left.
    #[inline(always)]
    fn advance(&mut self, this: Loop, length: u64) -> u64 {
        let rise = self.get(this.step).value.wrapping_mul(length as i64);
        let counter = &mut self.registers[this.counter as usize].value;
        *counter = counter.wrapping_add(rise);
        let rounds = &mut self.registers[this.rounds as usize].value;
        *rounds -= length as i64;
        *rounds as u64
    }

    /// Makes runs of the moves that this pass has left, if their last piles are in range too.
    #[inline(always)]
    fn lengthen(&mut self, first_open_run: usize, length: u64) -> Option<()> {
        let start = first_open_run.checked_sub(1).map_or(0, |before| self.runs[before].0);
        self.runs[first_open_run..].iter_mut().for_each(|run| run.1 = length);
        let mut ends = self.firsts[start..].iter().zip(&self.slopes[start..]);
        ends.all(|(first, slope)| first.wrapping_add_signed(slope.wrapping_mul(length as i64 - 1)) <= LARGEST_PILE)
            .then_some(())
    }
}
