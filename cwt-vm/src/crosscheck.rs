//! Holds one engine's events against the other's.

use std::fmt::Write;

use cwt_core::attachment::Content;
use cwt_core::diagnostic::clip;
use cwt_core::event::Event;
use cwt_core::plan::{Action, PlannedStep, Resolution};
use cwt_core::step_table::StepTable;
use cwt_core::text::{one_line, width};

/// Compares two runs of a scenario, and shows the first events that differ side by side.
pub fn compare(vm: &[Event], walker: &[Event], table: &StepTable) -> Result<(), String> {
    // Traces hold times, and a run fixture is built by whichever engine comes first.
    let [vm, walker] = [vm, walker].map(|events| {
        events.iter().filter(|event| !matches!(event, Event::Traced(_) | Event::AttachedOnce(_))).collect::<Vec<_>>()
    });
    if vm == walker {
        return Ok(());
    }
    let agreed = vm.iter().zip(&walker).take_while(|(left, right)| left == right).count();
    let mut report = format!("the engines differ at event {}", agreed + 1);
    let place = vm[..agreed]
        .iter()
        .rev()
        .find(|event| matches!(event, Event::Reached(_) | Event::Started(Action::Hook(_) | Action::Teardown)));
    if let Some(event) = place {
        let _ = write!(report, ", after: {}", describe(event, table)[0]);
    }
    let side = |title: &str, events: &[&Event]| {
        let lines = events.get(agreed).map_or(vec!["(no more events)".to_owned()], |event| describe(event, table));
        [title.to_owned()].into_iter().chain(lines.iter().map(|line| one_line(line).into_owned())).collect::<Vec<_>>()
    };
    let left = side("vm", &vm);
    let right = side("treewalk", &walker);
    let column = left.iter().map(|line| width(line)).max().unwrap_or_default();
    for row in 0..left.len().max(right.len()) {
        let [left, right] = [&left, &right].map(|lines| lines.get(row).map_or("", String::as_str));
        let _ = write!(report, "\n  {left}{} | {right}", " ".repeat(column - width(left)));
    }
    Err(report + "\nEither a step does not give the same result twice, or cwt has a bug.")
}

fn describe(event: &Event, table: &StepTable) -> Vec<String> {
    match event {
        Event::Entered(header) => {
            vec![format!("scenario {:?} at line {}", header.name, header.location.line), header.tags.join(" ")]
        }
        Event::Reached(planned) => describe_step(planned, table),
        Event::Started(Action::Hook(id)) | Event::StepHook(id) => vec![format!("hook {}", table.hook(*id).function)],
        Event::Started(action) => vec![format!("start of {action:?}")],
        Event::Attached(attachment) | Event::AttachedOnce(attachment) => vec![match &attachment.content {
            Content::Text(text) => format!("{} {text:?}", attachment.media_type),
            Content::Bytes(bytes) => format!("{}, {} bytes", attachment.media_type, bytes.len()),
        }],
        Event::Compared(comparison) => vec![clip(&format!("{comparison:?}"))],
        Event::InStepFunction(true) => vec!["call of the step's function".to_owned()],
        Event::InStepFunction(false) => vec!["return of the step's function".to_owned()],
        Event::Traced(text) => vec![text.clone()],
        Event::Finished(outcome) => {
            let details =
                outcome.details.iter().flat_map(|detail| detail.message.lines().chain(detail.place.as_deref()));
            [outcome.status.as_str()].into_iter().chain(details).map(String::from).collect()
        }
    }
}

fn describe_step(planned: &PlannedStep, table: &StepTable) -> Vec<String> {
    let PlannedStep { step, keyword, resolution } = planned;
    let mut lines =
        vec![format!("{}{} (line {})", planned.written_keyword(), step.text(), step.line()), format!("as {keyword:?}")];
    planned.write_arguments(&mut |line| lines.push(line.to_owned()));
    if let Resolution::Undefined { barred } = resolution {
        lines.push(format!("undefined, barring {barred:?}"));
    }
    for found in resolution.matches() {
        let values: Vec<_> = found.captures.iter().map(|capture| capture.value(step.text())).collect();
        lines.push(format!("{} with {values:?}", table.step(found.definition).function));
    }
    lines
}
