//! `--report usage`: where each definition is used, and how long it takes.
//!
//! Times must be added up, so a part cannot render the report's own text. It puts aside a paragraph for each definition: a line
//! that names it, and one for each use. Their fields are parted by NUL, which `one_line` keeps out of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use cwt_core::definition::StepDefinition;
use cwt_core::plan::Action;
use cwt_core::text::one_line;
use cwt_os::parallel::map_in_parallel;
use cwt_plan::Plan;

use crate::assembly::{Assembled, Condition, Format, PartWriter};
use crate::event::Tried;

/// The paragraphs of this run, by suite and by definition. That of an unused one is empty.
#[derive(Default)]
pub struct Usage(Vec<Vec<String>>);

/// One step of a feature. An outline's line has a step for each row.
struct Use<'a> {
    path: &'a str,
    line: u32,
    text: &'a str,
    /// The line of the first scenario or row that has the step.
    first_in: u32,
    count: usize,
    nanos: u64,
}

/// It sorts by the definition's place, and ends with its heading in the report.
fn first_line(step: &StepDefinition) -> String {
    let place = step.function.place;
    format!("{}\0{:010}\0{}\n", one_line(place.file), place.line, one_line(&format!("{step}  {place}")))
}

impl Usage {
    /// A step uses its definition also when it is skipped: the definition is not dead code.
    fn add(&mut self, plan: &Plan, Tried { test, case, attempts }: Tried<'_>) {
        let path = plan.suite_of(test).path_in_workspace(&case.header.path);
        let path = plan.suite_name(test).map_or_else(|| path.clone(), |suite| format!("{suite}::{path}"));
        let path = one_line(&path);
        let first_in = case.header.location.line;
        let mut times = vec![0; case.steps.len()];
        for result in attempts.iter().flat_map(|attempt| &attempt.actions) {
            if let Action::Step(position) = result.action {
                times[position as usize] += result.duration().as_nanos();
            }
        }
        let paragraphs = &mut self.0[plan.files[test.id.file].suite];
        for (planned, nanos) in case.steps.iter().zip(times) {
            let (line, keyword, text) = (planned.step.line(), planned.written_keyword(), one_line(planned.step.text()));
            for found in planned.resolution.matches() {
                let paragraph = &mut paragraphs[found.definition.0 as usize];
                if paragraph.is_empty() {
                    *paragraph = first_line(plan.table(test).step(found.definition));
                }
                paragraph.push_str(&format!("{path}\0{line}\0{keyword}{text}\0{first_in}\0{nanos}\n"));
            }
        }
    }
}

fn read_use(line: &str) -> Option<Use<'_>> {
    let mut fields = line.split('\0');
    Some(Use {
        path: fields.next()?,
        line: fields.next()?.parse().ok()?,
        text: fields.next()?,
        first_in: fields.next()?.parse().ok()?,
        count: 1,
        nanos: fields.next()?.parse().ok()?,
    })
}

/// The time of one definition, and what the report says under its heading. `None` means that the lines are damaged.
fn add_up(lines: &str) -> Option<(u64, String)> {
    let mut uses = lines.lines().map(read_use).collect::<Option<Vec<_>>>()?;
    let count = uses.len();
    let nanos = uses.iter().map(|it| it.nanos).sum();
    uses.sort_by_key(|it| (it.path, it.line, it.text));
    uses.dedup_by(|later, kept| {
        let is_same = (later.line, later.path, later.text) == (kept.line, kept.path, kept.text);
        if is_same {
            kept.first_in = kept.first_in.min(later.first_in);
            kept.count += later.count;
            kept.nanos += later.nanos;
        }
        is_same
    });
    for rows in uses.chunk_by_mut(|one, next| (one.line, one.path) == (next.line, next.path)) {
        rows.sort_by_key(|it| it.first_in);
    }
    let millis = |nanos: u64| nanos as f64 / 1e6;
    let mut shown = format!("  {count} use{}, {:.3} ms\n", if count == 1 { "" } else { "s" }, millis(nanos));
    for Use { path, line, text, count, nanos, .. } in uses {
        shown.push_str(&format!("  {count:>5} x {:>9.3} ms  {text}  {path}:{line}\n", millis(nanos)));
    }
    Some((nanos, shown))
}

impl Format for Usage {
    fn begin(&mut self, plan: &Plan, part: &mut PartWriter<'_>) -> io::Result<()> {
        for (number, suite) in plan.suites.iter().enumerate() {
            let key = part.context.definitions_id(plan, number);
            if part.context.lacks(&key) {
                let all: String = suite.table.steps.iter().map(|step| first_line(step) + "\n").collect();
                part.aside(Condition::once(&key), &all)?;
            }
            self.0.push(vec![String::new(); suite.table.steps.len()]);
        }
        Ok(())
    }

    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], _: &mut PartWriter<'_>) -> io::Result<()> {
        all.iter().for_each(|tried| self.add(plan, *tried));
        Ok(())
    }

    fn finish(&mut self, part: &mut PartWriter<'_>) -> io::Result<()> {
        let mut used = std::mem::take(&mut self.0).into_iter().flatten().filter(|paragraph| !paragraph.is_empty());
        used.try_for_each(|paragraph| part.aside(Condition::ALWAYS, &(paragraph + "\n")))
    }

    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()> {
        let paragraphs = report.contents.aside.read(report.storage)?;
        let mut by_definition: BTreeMap<&str, String> = BTreeMap::new();
        for paragraph in paragraphs.split_terminator("\n\n") {
            let (first_line, uses) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
            let all = by_definition.entry(first_line).or_default();
            all.push_str(if all.is_empty() || uses.is_empty() { "" } else { "\n" });
            all.push_str(uses);
        }
        let headed = by_definition.into_iter().map(|(line, uses)| (line.rsplit('\0').next().unwrap_or(line), uses));
        let (unused, used): (Vec<_>, Vec<_>) = headed.partition(|(_, uses)| uses.is_empty());
        let added: Option<Vec<_>> = map_in_parallel(&used, |(heading, uses)| Some((*heading, add_up(uses)?))).collect();
        let mut added = added.ok_or_else(|| io::Error::other("its parts are damaged; delete it to start it afresh"))?;
        added.sort_by_key(|(_, (nanos, _))| Reverse(*nanos));
        added.iter().try_for_each(|(heading, (_, uses))| writeln!(out, "{heading}\n{uses}"))?;
        report.ending.pass_rate.map_or(Ok(()), |rate| writeln!(out, "{rate}\n"))?;
        writeln!(out, "Unused by the selected scenarios: {}", unused.len())?;
        unused.iter().try_for_each(|(heading, _)| writeln!(out, "{heading}"))
    }
}
