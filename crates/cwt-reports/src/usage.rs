//! `--report usage`: where each definition is used, and how long it takes.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::definition::{SourceKey, StepDefinition};
use cwt_core::text::one_line;

use crate::describe::step_of;
use crate::{Output, Report, RunEvent, Summary, Tried};
use cwt_plan::Plan;

/// The steps with one text that one line of a feature gave rise to. An outline's line has a text for each row.
struct Use {
    /// The line of the first scenario or row that has it.
    first_in: u32,
    count: usize,
    time: Duration,
}

struct Uses {
    definition: &'static StepDefinition,
    /// By file, line and text.
    lines: HashMap<(Arc<str>, u32, String), Use>,
}

#[derive(Default)]
pub struct Usage(BTreeMap<SourceKey, Uses>);

impl Usage {
    fn uses(&mut self, definition: &'static StepDefinition) -> &mut Uses {
        self.0.entry(definition.source_key()).or_insert_with(|| Uses { definition, lines: HashMap::new() })
    }

    /// A step uses its definition also when it is skipped: the definition is not dead code.
    fn add(&mut self, plan: &Plan, Tried { test, case, attempts }: Tried<'_>) {
        let path = &case.header.path;
        let path = plan.suite_name(test).map_or_else(|| Arc::clone(path), |suite| format!("{suite}::{path}").into());
        let counted = case.steps.iter().map(|planned| (planned, 1, Duration::ZERO));
        let results = attempts.iter().flat_map(|attempt| &attempt.actions);
        let timed = results.filter_map(|result| Some((step_of(Some(case), result.action)?, 0, result.duration())));
        for (planned, count, time) in counted.chain(timed) {
            for found in planned.resolution.matches() {
                let text = format!("{}{}", planned.written_keyword(), planned.step.text());
                let first = Use { first_in: case.header.location.line, count: 0, time: Duration::ZERO };
                let lines = &mut self.uses(plan.table(test).step(found.definition)).lines;
                let line = lines.entry((Arc::clone(&path), planned.step.line(), text)).or_insert(first);
                line.count += count;
                line.time += time;
            }
        }
    }
}

impl Report for Usage {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, _: &mut Output) -> io::Result<()> {
        if let RunEvent::Began = event {
            plan.suites.iter().flat_map(|suite| &suite.table.steps).for_each(|definition| _ = self.uses(definition));
        }
        event.tried(plan).inspect(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn complete(&mut self, _: &Summary, out: &mut Output) -> io::Result<()> {
        let heading =
            |uses: &Uses| format!("{}  {}", one_line(&uses.definition.to_string()), uses.definition.function.place);
        let millis = |time: Duration| format!("{:.3} ms", time.as_secs_f64() * 1000.0);
        let time = |uses: &Uses| uses.lines.values().map(|line| line.time).sum::<Duration>();
        let (unused, mut used): (Vec<_>, Vec<_>) = self.0.values().partition(|uses| uses.lines.is_empty());
        used.sort_by_cached_key(|uses| std::cmp::Reverse(time(uses)));
        for uses in used {
            let count: usize = uses.lines.values().map(|line| line.count).sum();
            let plural = if count == 1 { "" } else { "s" };
            writeln!(out, "{}\n  {count} use{plural}, {}", heading(uses), millis(time(uses)))?;
            let mut lines: Vec<_> = uses.lines.iter().collect();
            lines.sort_by_key(|&((path, line, text), first)| (path, line, first.first_in, text));
            for ((path, line, text), Use { count, time, .. }) in lines {
                writeln!(out, "  {count:>5} x {:>12}  {}  {}:{line}", millis(*time), one_line(text), one_line(path))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "Unused by the selected scenarios: {}", unused.len())?;
        unused.into_iter().try_for_each(|uses| writeln!(out, "{}", heading(uses)))
    }
}
