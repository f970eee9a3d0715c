//! Bytecode as text.

use std::fmt::Write;

use cwt_core::plan::{Case, PlannedStep, Resolution};
use cwt_core::step_table::{HookId, StepTable};
use cwt_core::text::one_line;

use crate::bytecode::{Instruction, Program, StepNumber};

impl Program {
    /// Lists the constant pool, then each chunk with its offsets and source lines.
    pub fn disassemble(&self, table: &StepTable) -> String {
        let Some(first) = self.cases.first() else { return String::new() };
        let mut listing = format!("== {} ==\nconstants\n", one_line(&first.header.path));
        for (number, planned) in self.constants.steps.iter().enumerate() {
            let step = &planned.step;
            let _ = writeln!(listing, "  c{number:<4} {}{}", planned.written_keyword(), one_line(step.text()));
            planned.write_arguments(&mut |line| _ = writeln!(listing, "          {}", one_line(line)));
            for found in planned.resolution.matches() {
                let values: Vec<_> = found.captures.iter().map(|capture| capture.value(step.text())).collect();
                let values: Vec<_> = values
                    .iter()
                    .map(|value| value.as_ref().map_or("None".into(), |text| format!("{text:?}")))
                    .collect();
                let function = table.step(found.definition).function;
                let _ = writeln!(listing, "        -> {}({}) at {}", function.name, values.join(", "), function.place);
            }
            if !matches!(planned.resolution, Resolution::Defined(_)) {
                let _ = writeln!(listing, "        -> {}", planned.resolution.status_unrun());
            }
        }
        for (number, (case, chunk)) in self.cases.iter().zip(&self.chunks).enumerate() {
            let _ = writeln!(
                listing,
                "\nchunk {number}: {} (line {})",
                one_line(&case.header.name),
                case.header.location.line
            );
            for offset in 0..chunk.len() {
                let _ = writeln!(listing, "  {}", self.describe(number, offset, table));
            }
        }
        listing
    }

    /// One instruction, after its offset and its source line.
    pub(crate) fn describe(&self, chunk: usize, offset: usize, table: &StepTable) -> String {
        let case = &self.cases[chunk];
        let code = &*self.chunks[chunk];
        let hook = |id: HookId| format!("{} at {}", table.hook(id).label(), table.hook(id).function.place);
        let step = |StepNumber(position)| {
            let position = position as usize;
            format!("c{} {:?}", case.steps.positions_in_pool()[position], case.steps[position].step.text())
        };
        let callee = || {
            let found = step_at(case, code, offset).and_then(|planned| planned.resolution.matches().first());
            let function = found.map(|found| table.step(found.definition).function);
            function.map_or_else(String::new, |function| format!("{} at {}", function.name, function.place))
        };
        let (name, operand) = match code[offset] {
            Instruction::Hook(id) => ("HOOK", hook(id)),
            Instruction::SkipHook(id) => ("SKIP_HOOK", hook(id)),
            Instruction::Begin(number) => ("BEGIN", step(number)),
            Instruction::StepHook(id) => ("STEP_HOOK", hook(id)),
            Instruction::Call => ("CALL", callee()),
            Instruction::Step(number) => ("STEP", format!("{} -> {}", step(number), callee())),
            Instruction::End => ("END", String::new()),
            Instruction::Skip(number) => ("SKIP", step(number)),
            Instruction::Jump(target) => ("JUMP", format!("-> {:04}", target.0)),
            Instruction::JumpIfHalted(target) => ("JUMP_IF_HALTED", format!("-> {:04}", target.0)),
            Instruction::JumpUnlessPassed(target) => ("JUMP_UNLESS_PASSED", format!("-> {:04}", target.0)),
        };
        let line = step_at(case, code, offset).map_or(case.header.location.line, |planned| planned.step.line());
        format!("{offset:04} {line:>4}  {name:<18} {operand}").trim_end().to_owned()
    }
}

/// The step that the instruction at this offset is for, unless it is for the scenario as a whole.
fn step_at<'c>(case: &'c Case, code: &[Instruction], offset: usize) -> Option<&'c PlannedStep> {
    let own = match code[offset] {
        // It guards what follows it.
        Instruction::JumpIfHalted(_) => code.get(offset + 1),
        Instruction::StepHook(_) | Instruction::JumpUnlessPassed(_) | Instruction::Call | Instruction::End => {
            code[..offset].iter().rfind(|earlier| matches!(earlier, Instruction::Begin(_)))
        }
        _ => code.get(offset),
    };
    match own? {
        Instruction::Begin(step) | Instruction::Step(step) | Instruction::Skip(step) => {
            Some(&case.steps[step.0 as usize])
        }
        _ => None,
    }
}
