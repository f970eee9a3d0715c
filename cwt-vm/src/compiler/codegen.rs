//! Lays out one scenario's code in three parts: the lane that runs its before-hooks and steps,
//! the lane that skips them, and its after-hooks. A halt jumps from the first lane into the
//! second, at the next thing that would have run.

use cwt_core::step_table::HookId;

use crate::bytecode::{Chunk, Instruction, Offset, StepNumber};

/// All that a scenario's code depends on. Hooks are in running order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub steps: u32,
    /// The positions of the steps that are undefined or ambiguous, in order.
    pub uncallable: Vec<u32>,
    pub before: Vec<HookId>,
    pub before_step: Vec<HookId>,
    pub after_step: Vec<HookId>,
    pub after: Vec<HookId>,
}

/// A jump whose target is not known yet.
const LATER: Offset = Offset(u32::MAX);

pub fn chunk(shape: &Shape) -> Chunk {
    let mut code = Code(Vec::new());
    // For each hook or step but the first: the jump that bypasses it, and what skips it.
    let mut skips = Vec::new();
    let mut guard = |code: &mut Code, skip| {
        if !code.0.is_empty() {
            skips.push((code.emit(Instruction::JumpIfHalted(LATER)), skip));
        }
    };
    for &hook in &shape.before {
        guard(&mut code, Instruction::SkipHook(hook));
        code.emit(Instruction::Hook(hook));
    }
    for step in (0..shape.steps).map(StepNumber) {
        guard(&mut code, Instruction::Skip(step));
        match shape.uncallable.binary_search(&step.0) {
            Ok(_) => _ = code.emit(Instruction::Skip(step)),
            Err(_) => code.emit_call(step, shape),
        }
    }
    if !skips.is_empty() {
        let over_skips = code.emit(Instruction::Jump(LATER));
        for &(jump, skip) in &skips {
            code.land(jump);
            code.emit(skip);
        }
        code.land(over_skips);
    }
    for &hook in &shape.after {
        code.emit(Instruction::Hook(hook));
    }
    code.0.into()
}

struct Code(Vec<Instruction>);

impl Code {
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.0.push(instruction);
        self.0.len() - 1
    }

    /// Points an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        let here = Offset(self.0.len() as u32);
        match &mut self.0[jump] {
            Instruction::Jump(target) | Instruction::JumpIfHalted(target) | Instruction::JumpUnlessPassed(target) => {
                *target = here
            }
            other => unreachable!("{other:?} is no jump"),
        }
    }

    fn emit_call(&mut self, step: StepNumber, shape: &Shape) {
        if shape.before_step.is_empty() && shape.after_step.is_empty() {
            self.emit(Instruction::Step(step));
            return;
        }
        self.emit(Instruction::Begin(step));
        let mut over_call = Vec::new();
        for &hook in &shape.before_step {
            self.emit(Instruction::StepHook(hook));
            over_call.push(self.emit(Instruction::JumpUnlessPassed(LATER)));
        }
        self.emit(Instruction::Call);
        for &jump in &over_call {
            self.land(jump);
        }
        for &hook in &shape.after_step {
            self.emit(Instruction::StepHook(hook));
        }
        self.emit(Instruction::End);
    }
}
