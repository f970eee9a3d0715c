//! `--report usage`: where each definition is used, and how long it takes.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::step_table::DefinitionId;
use cwt_core::text::one_line;

use super::describe::step_of;
use super::{Output, Report, RunEvent, Tried};
use crate::suite::Suite;

/// The steps that one line of a feature gave rise to.
#[derive(Default)]
struct Use {
    /// The text of the first.
    text: String,
    count: usize,
    time: Duration,
}

pub struct Usage {
    output: Output,
    /// By definition, then by file and line.
    uses: BTreeMap<DefinitionId, BTreeMap<(usize, u32), Use>>,
}

impl Usage {
    pub fn new(output: Output) -> Self {
        Self { output, uses: BTreeMap::new() }
    }

    /// A step uses its definition also when it is skipped: the definition is not dead code.
    fn add(&mut self, suite: &Suite, Tried { test, attempts }: Tried<'_>) {
        let case = suite.case(test);
        let counted = case.steps.iter().map(|planned| (&**planned, 1, Duration::ZERO));
        let entries = attempts.iter().flat_map(|attempt| &attempt.entries);
        let timed = entries.filter_map(|entry| Some((step_of(Some(case), entry.action)?, 0, entry.duration())));
        for (planned, count, time) in counted.chain(timed) {
            for found in planned.resolution.matches() {
                let first = || Use { text: format!("{}{}", planned.step.keyword, planned.step.text), ..Use::default() };
                let line = self
                    .uses
                    .entry(found.definition)
                    .or_default()
                    .entry((test.file, planned.step.line))
                    .or_insert_with(first);
                line.count += count;
                line.time += time;
            }
        }
    }

    fn write(&mut self, suite: &Suite) -> io::Result<()> {
        let heading =
            |id| format!("{}  {}", one_line(&suite.table.step(id).to_string()), suite.table.step(id).function.place);
        let millis = |time: Duration| format!("{:.3} ms", time.as_secs_f64() * 1000.0);
        let mut used: Vec<_> = self
            .uses
            .iter()
            .map(|(id, lines)| (lines.values().map(|line| line.time).sum::<Duration>(), *id, lines))
            .collect();
        used.sort_by_key(|(time, id, _)| (std::cmp::Reverse(*time), *id));
        for (time, id, lines) in used {
            let count: usize = lines.values().map(|line| line.count).sum();
            writeln!(
                self.output,
                "{}\n  {count} use{}, {}",
                heading(id),
                if count == 1 { "" } else { "s" },
                millis(time)
            )?;
            for ((file, line), Use { text, count, time }) in lines {
                let path = one_line(&suite.files[*file].document.source.path);
                writeln!(self.output, "  {count:>5} x {:>12}  {}  {path}:{line}", millis(*time), one_line(text))?;
            }
            writeln!(self.output)?;
        }
        let unused: Vec<_> = suite.table.step_ids().filter(|id| !self.uses.contains_key(id)).collect();
        writeln!(self.output, "Unused by the selected scenarios: {}", unused.len())?;
        unused.into_iter().try_for_each(|id| writeln!(self.output, "{}", heading(id)))?;
        self.output.flush()
    }
}

impl Report for Usage {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Scenario(tried) => self.add(suite, tried),
            RunEvent::Ended(_) => self.write(suite)?,
            _ => {}
        }
        Ok(())
    }
}
