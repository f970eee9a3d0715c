//! `--report usage`: where each definition is used, and how long it takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use cwt_core::definition::StepDefinition;
use cwt_core::text::one_line;
use cwt_plan::Plan;
use serde::{Deserialize, Serialize};

use crate::assembly::{Assembled, Condition, Format, PartWriter};
use crate::describe::step_of;
use crate::event::{RunEvent, Tried};

/// A definition's file and line, and its heading in the report.
type Definition = (String, u32, String);

/// A feature's path, a line in it, and a step's text. An outline's line has a text for each row.
type Step = (String, u32, String);

#[derive(Serialize, Deserialize)]
struct Use {
    /// The line of the first scenario or row that has the step.
    first_in: u32,
    count: usize,
    time: Duration,
}

/// One line of what a part puts aside. Times must be added up, so a part cannot render the report's own text.
type Record = (Definition, Vec<(Step, Use)>);

/// The uses of this run, by the address of their definition.
#[derive(Default)]
pub struct Usage(BTreeMap<usize, (Definition, BTreeMap<Step, Use>)>);

fn definition(step: &StepDefinition) -> Definition {
    let place = step.function.place;
    (place.file.to_owned(), place.line, format!("{}  {place}", one_line(&step.to_string())))
}

fn add_use(uses: &mut BTreeMap<Step, Use>, step: Step, added: Use) {
    let known = uses.entry(step).or_insert(Use { count: 0, time: Duration::ZERO, ..added });
    known.first_in = known.first_in.min(added.first_in);
    known.count += added.count;
    known.time += added.time;
}

fn put_aside(record: &Record, condition: Condition, part: &mut PartWriter<'_>) -> io::Result<()> {
    part.aside(condition, &(serde_json::to_string(record)? + "\n"))
}

impl Usage {
    /// A step uses its definition also when it is skipped: the definition is not dead code.
    fn add(&mut self, plan: &Plan, Tried { test, case, attempts }: Tried<'_>) {
        let path = plan.suite_of(test).path_in_workspace(&case.header.path);
        let path = plan.suite_name(test).map_or_else(|| path.clone(), |suite| format!("{suite}::{path}"));
        let counted = case.steps.iter().map(|planned| (planned, 1, Duration::ZERO));
        let results = attempts.iter().flat_map(|attempt| &attempt.actions);
        let timed = results.filter_map(|result| Some((step_of(Some(case), result.action)?, 0, result.duration())));
        for (planned, count, time) in counted.chain(timed) {
            for found in planned.resolution.matches() {
                let used = plan.table(test).step(found.definition);
                let address = std::ptr::from_ref(used).addr();
                let (_, uses) = self.0.entry(address).or_insert_with(|| (definition(used), BTreeMap::new()));
                let text = format!("{}{}", planned.written_keyword(), planned.step.text());
                let added = Use { first_in: case.header.location.line, count, time };
                add_use(uses, (path.clone(), planned.step.line(), text), added);
            }
        }
    }
}

impl Format for Usage {
    fn render(&mut self, plan: &Plan, event: &RunEvent, part: &mut PartWriter<'_>) -> io::Result<()> {
        if let RunEvent::Began = event {
            for (number, suite) in plan.suites.iter().enumerate() {
                let key = part.context.definitions_id(plan, number);
                for step in &suite.table.steps {
                    put_aside(&(definition(step), Vec::new()), Condition::once(&key), part)?;
                }
            }
        }
        event.tried(plan).inspect(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn finish(&mut self, part: &mut PartWriter<'_>) -> io::Result<()> {
        for (definition, uses) in std::mem::take(&mut self.0).into_values() {
            put_aside(&(definition, uses.into_iter().collect()), Condition::ALWAYS, part)?;
        }
        Ok(())
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        let mut all: BTreeMap<Definition, BTreeMap<Step, Use>> = BTreeMap::new();
        for line in report.contents.aside.read(report.storage)?.lines() {
            let (definition, added): Record = serde_json::from_str(line)?;
            let uses = all.entry(definition).or_default();
            added.into_iter().for_each(|(step, added)| add_use(uses, step, added));
        }
        let millis = |time: Duration| format!("{:.3} ms", time.as_secs_f64() * 1000.0);
        let time = |uses: &BTreeMap<Step, Use>| uses.values().map(|it| it.time).sum::<Duration>();
        let (unused, mut used): (Vec<_>, Vec<_>) = all.iter().partition(|(_, uses)| uses.is_empty());
        used.sort_by_cached_key(|(_, uses)| Reverse(time(uses)));
        for ((.., heading), uses) in used {
            let count: usize = uses.values().map(|it| it.count).sum();
            let plural = if count == 1 { "" } else { "s" };
            writeln!(out, "{heading}\n  {count} use{plural}, {}", millis(time(uses)))?;
            let mut lines: Vec<_> = uses.iter().collect();
            lines.sort_by_key(|&((path, line, text), first)| (path, line, first.first_in, text));
            for ((path, line, text), Use { count, time, .. }) in lines {
                writeln!(out, "  {count:>5} x {:>12}  {}  {}:{line}", millis(*time), one_line(text), one_line(path))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "Unused by the selected scenarios: {}", unused.len())?;
        unused.into_iter().try_for_each(|((.., heading), _)| writeln!(out, "{heading}"))
    }
}
