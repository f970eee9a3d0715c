//! The bytecode interpreter. It matches nothing and looks up no name.

use std::sync::Arc;

use cwt_core::event::Event;
use cwt_core::exec::Context;
use cwt_core::outcome::{Outcome, Status};
use cwt_core::plan::{Action, Case, CaseSteps, PlannedStep, Resolution};

use crate::Engine;
use crate::bytecode::{Instruction, Offset, Program, StepNumber};

impl Engine for Program {
    fn lines(&self) -> Vec<u32> {
        self.cases.iter().map(|case| case.header.location.line).collect()
    }

    fn run(&self, line: u32, context: &mut Context<'_>) {
        self.execute(line, context, None);
    }
}

/// The VM, describing each instruction before it runs.
pub struct Traced<'p> {
    /// The code.
    pub program: &'p Program,
    /// Takes each line of the trace.
    pub write: &'p dyn Fn(&str),
}

impl Engine for Traced<'_> {
    fn lines(&self) -> Vec<u32> {
        self.program.lines()
    }

    fn run(&self, line: u32, context: &mut Context<'_>) {
        self.program.execute(line, context, Some(self.write));
    }
}

struct Registers<'p> {
    next: usize,
    steps: &'p CaseSteps,
    step: Option<&'p PlannedStep>,
    /// The outcome so far of the step that has begun.
    outcome: Outcome,
    /// The status that stopped the scenario's steps from being called.
    halted: Option<Status>,
}

impl Program {
    fn execute(&self, line: u32, context: &mut Context<'_>, trace: Option<&dyn Fn(&str)>) {
        let (_, number) = self.by_line[self.by_line.partition_point(|(own, _)| *own < line)];
        let Case { header, steps, .. } = &self.cases[number];
        let code = &*self.chunks[number];
        context.enter(Arc::clone(header), steps.clone());
        let mut vm = Registers { next: 0, steps, step: None, outcome: Outcome::of(Status::Passed), halted: None };
        while vm.next < code.len() {
            if let Some(write) = trace {
                let halted = vm.halted.map_or("no", Status::as_str);
                let instruction = self.describe(number, vm.next, &context.environment.library.table);
                write(&format!("{}:{line} [outcome={} halted={halted}] {instruction}", header.path, vm.outcome.status));
            }
            vm.next += 1;
            vm.dispatch(code[vm.next - 1], context);
        }
    }
}

impl<'p> Registers<'p> {
    fn dispatch(&mut self, instruction: Instruction, context: &mut Context<'_>) {
        match instruction {
            Instruction::Hook(hook) => {
                context.emit(Event::Started(Action::Hook(hook)));
                let outcome = context.call_hook(hook, None);
                self.halt_unless_passed(outcome.status);
                context.finish(outcome);
            }
            Instruction::SkipHook(hook) => {
                context.emit(Event::Started(Action::Hook(hook)));
                context.finish(Outcome::of(Status::Skipped));
            }
            Instruction::Begin(step) => _ = self.begin(step, context),
            Instruction::StepHook(hook) => {
                self.outcome.merge(context.call_hook(hook, self.step.map(|planned| &planned.step)))
            }
            Instruction::Call => self.call(context),
            Instruction::End => self.end(context),
            Instruction::Step(step) => {
                self.begin(step, context);
                self.call(context);
                self.end(context);
            }
            Instruction::Skip(step) => {
                let step = self.begin(step, context);
                let status = match self.halted {
                    Some(Status::Skipped | Status::Ignored) => Status::Skipped,
                    _ => step.resolution.status_unrun(),
                };
                self.halt_unless_passed(status);
                context.finish(Outcome::of(status));
            }
            Instruction::Jump(target) => self.jump_if(true, target),
            Instruction::JumpIfHalted(target) => self.jump_if(self.halted.is_some(), target),
            Instruction::JumpUnlessPassed(target) => self.jump_if(!self.outcome.is_passed(), target),
        }
    }

    fn begin(&mut self, StepNumber(position): StepNumber, context: &mut Context<'_>) -> &'p PlannedStep {
        let step = &self.steps[position as usize];
        context.reach(step);
        context.emit(Event::Started(Action::Step(position)));
        self.step = Some(step);
        step
    }

    fn call(&mut self, context: &mut Context<'_>) {
        let Some(step @ PlannedStep { resolution: Resolution::Defined(found), .. }) = self.step else {
            unreachable!("the compiler calls only a defined step that has begun");
        };
        self.outcome.merge(context.call_step(step, found));
    }

    fn end(&mut self, context: &mut Context<'_>) {
        let outcome = std::mem::replace(&mut self.outcome, Outcome::of(Status::Passed));
        if !outcome.is_passed() && !context.environment.goes_on_after(&outcome) {
            self.halted = Some(outcome.status);
        }
        context.finish(outcome);
    }

    fn halt_unless_passed(&mut self, status: Status) {
        if !matches!(status, Status::Passed) {
            self.halted.get_or_insert(status);
        }
    }

    fn jump_if(&mut self, condition: bool, target: Offset) {
        if condition {
            self.next = target.0 as usize;
        }
    }
}
