//! Lays out one scenario's code in three parts: the lane that runs its before-hooks and steps,
//! the lane that skips them, and its after-hooks. A halt jumps from the first lane into the
//! second, at the next thing that would have run.

use cwt_core::plan::{Case, Resolution};
use cwt_core::step_table::HookId;

use crate::bytecode::{Chunk, Constant, Instruction, Offset};

/// The hooks around each step of a scenario, in running order.
pub struct StepHooks {
    pub before: Vec<HookId>,
    pub after: Vec<HookId>,
}

/// A jump whose target is not known yet.
const LATER: Offset = Offset(u32::MAX);

/// `constants` has one entry for each of the case's steps.
pub fn chunk(case: &Case, constants: &[Constant], step_hooks: &StepHooks) -> Chunk {
    let capacity = 3 * constants.len();
    let mut chunk = Chunk { code: Vec::with_capacity(capacity), lines: Vec::with_capacity(capacity) };
    let heading = case.header.location.line;
    // For each hook or step but the first: the jump that bypasses it, what skips it, and its line.
    let mut skips = Vec::with_capacity(case.before.len() + constants.len());
    let mut guard = |chunk: &mut Chunk, skip, line| {
        if !chunk.code.is_empty() {
            skips.push((chunk.emit(Instruction::JumpIfHalted(LATER), line), skip, line));
        }
    };
    for &hook in &case.before {
        guard(&mut chunk, Instruction::SkipHook(hook), heading);
        chunk.emit(Instruction::Hook(hook), heading);
    }
    for (planned, &constant) in case.steps.iter().zip(constants) {
        let line = planned.step.line();
        guard(&mut chunk, Instruction::Skip(constant), line);
        match planned.resolution {
            Resolution::Defined(_) => chunk.emit_call(constant, step_hooks, line),
            _ => _ = chunk.emit(Instruction::Skip(constant), line),
        }
    }
    if !skips.is_empty() {
        let over_skips = chunk.emit(Instruction::Jump(LATER), heading);
        for &(jump, skip, line) in &skips {
            chunk.land(jump);
            chunk.emit(skip, line);
        }
        chunk.land(over_skips);
    }
    for &hook in &case.after {
        chunk.emit(Instruction::Hook(hook), heading);
    }
    chunk
}

impl Chunk {
    fn emit(&mut self, instruction: Instruction, line: u32) -> usize {
        self.code.push(instruction);
        self.lines.push(line);
        self.code.len() - 1
    }

    /// Points an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        let here = Offset(self.code.len() as u32);
        match &mut self.code[jump] {
            Instruction::Jump(target) | Instruction::JumpIfHalted(target) | Instruction::JumpUnlessPassed(target) => {
                *target = here
            }
            other => unreachable!("{other:?} is no jump"),
        }
    }

    fn emit_call(&mut self, step: Constant, hooks: &StepHooks, line: u32) {
        if hooks.before.is_empty() && hooks.after.is_empty() {
            self.emit(Instruction::Step(step), line);
            return;
        }
        self.emit(Instruction::Begin(step), line);
        let mut over_call = Vec::new();
        for &hook in &hooks.before {
            self.emit(Instruction::StepHook(hook), line);
            over_call.push(self.emit(Instruction::JumpUnlessPassed(LATER), line));
        }
        self.emit(Instruction::Call, line);
        for &jump in &over_call {
            self.land(jump);
        }
        for &hook in &hooks.after {
            self.emit(Instruction::StepHook(hook), line);
        }
        self.emit(Instruction::End, line);
    }
}
