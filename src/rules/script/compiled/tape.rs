//! Typed statements as a flat list of instructions over registers, one register a term.

use crate::rules::script::typed::{Number, NumberTerm, Operator, Statement, Terms, Truth, TruthTerm};

/// A term is written again in each branch that needs it, which could go on doubling.
const LONGEST_TAPE: usize = 100_000;

pub(super) type Register = u32;
/// An index into [`Writer::targets`] while the tape is written, and afterwards into its instructions.
type Label = u32;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    /// The result comes first.
    Apply(Operator, Register, Register, Register),
    Copy(Register, Register),
    /// Jumps if the comparison comes out as the truth says.
    JumpIfLess(bool, Register, Register, Label),
    JumpIfEqual(bool, Register, Register, Label),
    Jump(Label),
    /// With the first value, the last, and where to go if there is no round.
    Begin(Loop, Register, Register, Label),
    Again(Loop, Label),
    /// A range of [`Tape::left`].
    Leave(u32, u32),
    Fail,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub(super) counter: Register,
    pub(super) step: Register,
    /// Holds the rounds that are left.
    pub(super) rounds: Register,
    /// Only the innermost loop takes many rounds at once.
    pub(super) is_innermost: bool,
}

pub(crate) struct Tape {
    pub(super) instructions: Vec<Instruction>,
    /// The registers as they begin, with the constants in place.
    pub(super) registers: Vec<i64>,
    /// Each with the index of its argument.
    pub(super) parameters: Vec<(Register, usize)>,
    /// What the moves leave, one after another.
    pub(super) left: Vec<Register>,
}

struct Writer<'a> {
    terms: &'a Terms,
    has_states: bool,
    tape: Tape,
    targets: Vec<u32>,
    /// Whether a term's register is sure to hold it here, and the order in which they came to.
    is_ready: Vec<bool>,
    readied: Vec<Number>,
}

impl Tape {
    /// With `has_states`, a move leaves a size and a state for each pile. None where the tape would be too long.
    pub(crate) fn new(terms: &Terms, statements: &[Statement], has_states: bool) -> Option<Self> {
        let registers = terms.numbers().map(|term| term.constant().unwrap_or(0)).collect();
        let parameters = terms.numbers().zip(0..).filter_map(|(term, register)| match term {
            NumberTerm::Parameter(index) => Some((register, index)),
            _ => None,
        });
        let tape = Self { instructions: Vec::new(), registers, parameters: parameters.collect(), left: Vec::new() };
        let is_ready = vec![false; terms.numbers().len()];
        let mut writer = Writer { terms, has_states, tape, targets: Vec::new(), is_ready, readied: Vec::new() };
        writer.block(statements)?;
        for instruction in &mut writer.tape.instructions {
            use Instruction::{Again, Begin, Jump, JumpIfEqual, JumpIfLess};
            if let JumpIfLess(.., label) | JumpIfEqual(.., label) | Jump(label) | Begin(.., label) | Again(_, label) =
                instruction
            {
                *label = writer.targets[*label as usize];
            }
        }
        Some(writer.tape)
    }
}

fn has_loop(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::If { then, otherwise, .. } => has_loop(then) || has_loop(otherwise),
        _ => matches!(statement, Statement::For { .. }),
    })
}

impl Writer<'_> {
    fn push(&mut self, instruction: Instruction) -> Option<()> {
        self.tape.instructions.push(instruction);
        (self.tape.instructions.len() < LONGEST_TAPE).then_some(())
    }

    fn new_label(&mut self) -> Label {
        self.targets.push(0);
        self.targets.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.targets[label as usize] = self.tape.instructions.len() as u32;
    }

    /// Writes code that may be jumped over.
    fn branch(&mut self, write: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.readied.len();
        write(self)?;
        self.readied.drain(before..).for_each(|term| self.is_ready[term.index()] = false);
        Some(())
    }

    /// Writes `side` for the case that the condition holds, and if `has_other` for the case that it does not.
    fn choice(
        &mut self,
        condition: Truth,
        has_other: bool,
        side: &dyn Fn(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let (otherwise, end) = (self.new_label(), self.new_label());
        self.jump_if(false, condition, otherwise)?;
        self.branch(|writer| side(writer, true))?;
        if has_other {
            self.push(Instruction::Jump(end))?;
        }
        self.place(otherwise);
        self.branch(|writer| side(writer, false))?;
        self.place(end);
        Some(())
    }

    fn number(&mut self, term: Number) -> Option<Register> {
        let register = term.index() as Register;
        match self.terms.number(term) {
            _ if self.is_ready[term.index()] => return Some(register),
            NumberTerm::Apply(operator, left, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.push(Instruction::Apply(operator, register, left, right))?;
            }
            NumberTerm::Choose(condition, then, otherwise) => self.choice(condition, true, &|writer, holds| {
                let chosen = writer.number(if holds { then } else { otherwise })?;
                writer.push(Instruction::Copy(register, chosen))
            })?,
            _ => return Some(register),
        }
        self.is_ready[term.index()] = true;
        self.readied.push(term);
        Some(register)
    }

    fn jump_if(&mut self, wanted: bool, truth: Truth, label: Label) -> Option<()> {
        let instruction = match self.terms.truth(truth) {
            TruthTerm::Constant(holds) if holds != wanted => return Some(()),
            TruthTerm::Constant(_) => Instruction::Jump(label),
            TruthTerm::Less(left, right) => {
                Instruction::JumpIfLess(wanted, self.number(left)?, self.number(right)?, label)
            }
            TruthTerm::Equal(left, right) => {
                Instruction::JumpIfEqual(wanted, self.number(left)?, self.number(right)?, label)
            }
            TruthTerm::Not(inner) => return self.jump_if(!wanted, inner, label),
            both @ (TruthTerm::And(left, right) | TruthTerm::Or(left, right)) => {
                let (deciding, end) = (matches!(both, TruthTerm::Or(..)), self.new_label());
                self.jump_if(deciding, left, if deciding == wanted { label } else { end })?;
                self.branch(|writer| writer.jump_if(wanted, right, label))?;
                self.place(end);
                return Some(());
            }
        };
        self.push(instruction)
    }

    fn block(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::If { condition, then, otherwise } => {
                self.choice(*condition, !otherwise.is_empty(), &|writer, holds| {
                    writer.block(if holds { then } else { otherwise })
                })
            }
            Statement::For { counter, first, last, step, body, .. } => {
                let (first, last, step) = (self.number(*first)?, self.number(*last)?, self.number(*step)?);
                let (rounds, start, end) = (self.tape.registers.len() as Register, self.new_label(), self.new_label());
                self.tape.registers.push(0);
                let this = Loop { counter: counter.index() as Register, step, rounds, is_innermost: !has_loop(body) };
                self.push(Instruction::Begin(this, first, last, end))?;
                self.place(start);
                self.branch(|writer| writer.block(body))?;
                self.push(Instruction::Again(this, start))?;
                self.place(end);
                Some(())
            }
            Statement::Leave { piles, .. } => {
                let (start, numbers) = (self.tape.left.len() as u32, 1 + usize::from(self.has_states));
                for term in piles.iter().flat_map(|pile| [pile.size, pile.state].into_iter().take(numbers)) {
                    let register = self.number(term)?;
                    self.tape.left.push(register);
                }
                self.push(Instruction::Leave(start, self.tape.left.len() as u32))
            }
            Statement::Fail { .. } => self.push(Instruction::Fail),
        })
    }
}
