//! Bytecode as text.

use std::fmt::Write;

use cwt_core::plan::Resolution;
use cwt_core::step_table::{HookId, StepTable};
use cwt_core::text::one_line;

use crate::bytecode::{Constant, Instruction, Program};

impl Program {
    /// Lists the constant pool, then each chunk with its offsets and source lines.
    pub fn disassemble(&self, table: &StepTable) -> String {
        let Some(first) = self.cases.first() else { return String::new() };
        let mut listing = format!("== {} ==\nconstants\n", one_line(&first.header.path));
        for (number, planned) in self.constants.iter().enumerate() {
            let step = &planned.step;
            let _ = writeln!(listing, "  c{number:<4} {}{}", planned.written_keyword(), one_line(step.text()));
            for line in planned.argument_lines() {
                let _ = writeln!(listing, "          {}", one_line(&line));
            }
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
            for offset in 0..chunk.code.len() {
                let _ = writeln!(listing, "  {}", self.describe(number, offset, table));
            }
        }
        listing
    }

    /// One instruction, after its offset and its source line.
    pub(crate) fn describe(&self, chunk: usize, offset: usize, table: &StepTable) -> String {
        let hook = |id: HookId| format!("{} at {}", table.hook(id).label(), table.hook(id).function.place);
        let step = |Constant(number)| format!("c{number} {:?}", self.constants[number as usize].step.text());
        let chunk = &self.chunks[chunk];
        let (name, operand) = match chunk.code[offset] {
            Instruction::Hook(id) => ("HOOK", hook(id)),
            Instruction::SkipHook(id) => ("SKIP_HOOK", hook(id)),
            Instruction::Begin(constant) => ("BEGIN", step(constant)),
            Instruction::StepHook(id) => ("STEP_HOOK", hook(id)),
            Instruction::Call => ("CALL", self.callee(&chunk.code[..offset], table)),
            Instruction::Step(constant) => {
                ("STEP", format!("{} -> {}", step(constant), self.callee(&chunk.code[..=offset], table)))
            }
            Instruction::End => ("END", String::new()),
            Instruction::Skip(constant) => ("SKIP", step(constant)),
            Instruction::Jump(target) => ("JUMP", format!("-> {:04}", target.0)),
            Instruction::JumpIfHalted(target) => ("JUMP_IF_HALTED", format!("-> {:04}", target.0)),
            Instruction::JumpUnlessPassed(target) => ("JUMP_UNLESS_PASSED", format!("-> {:04}", target.0)),
        };
        format!("{offset:04} {:>4}  {name:<18} {operand}", chunk.lines[offset]).trim_end().to_owned()
    }

    /// The function of the last step that `code` begins.
    fn callee(&self, code: &[Instruction], table: &StepTable) -> String {
        let found = code.iter().rev().find_map(|instruction| match instruction {
            Instruction::Begin(Constant(number)) | Instruction::Step(Constant(number)) => {
                self.constants[*number as usize].resolution.matches().first()
            }
            _ => None,
        });
        found
            .map(|found| table.step(found.definition).function)
            .map_or_else(String::new, |function| format!("{} at {}", function.name, function.place))
    }
}
