//! The instruction set. docs/engines.md explains it with a listing.

use std::sync::Arc;

use cwt_core::plan::{Case, StepPool};
use cwt_core::step_table::HookId;

/// The position of a step in its scenario, which says where in the constant pool it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StepNumber(pub u32);

/// The position of an instruction in its chunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offset(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Instruction {
    /// Runs a scenario hook, and halts the scenario unless it passes.
    Hook(HookId),
    /// Reports a before-hook as skipped.
    SkipHook(HookId),
    /// Begins a step, whose outcome so far is a pass.
    Begin(StepNumber),
    /// Calls a step hook, and adds its outcome to the step's.
    StepHook(HookId),
    /// Calls the function of the step that has begun, and adds its outcome to the step's.
    Call,
    /// Reports the step's outcome, and halts the scenario unless it is a pass.
    End,
    /// `Begin`, `Call` and `End` in one, for a step with no hooks around it.
    Step(StepNumber),
    /// Reports a step without calling it: as undefined or ambiguous if it is, else as skipped.
    /// It halts the scenario.
    Skip(StepNumber),
    Jump(Offset),
    JumpIfHalted(Offset),
    JumpUnlessPassed(Offset),
}

/// The code of a scenario, with its backgrounds inlined. Scenarios that differ only in what their steps are share one.
pub type Chunk = Arc<[Instruction]>;

/// A compiled feature file.
#[derive(Debug, Default)]
pub struct Program {
    /// The plan of each scenario, in file order.
    pub cases: Arc<Vec<Case>>,
    /// The line and the position of each case, sorted.
    pub(crate) by_line: Vec<(u32, usize)>,
    /// The code of each case.
    pub(crate) chunks: Vec<Chunk>,
    /// The steps of all the cases, with their resolutions.
    pub(crate) constants: Arc<StepPool>,
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_instruction_is_eight_bytes() {
        assert_eq!(size_of::<super::Instruction>(), 8);
    }
}
