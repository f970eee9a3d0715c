//! `--update`

mod captures;
mod files;
mod layout;
mod left;
mod patterns;
mod property;
mod runs;

use crate::project::{Project, Ran};

const PATH: &str = "features/a.feature";

/// A step whose table, `| old |`, has to become `| new |`.
const STALE: &str = "the cell is each of new; | old |";

fn run(project: &Project, arguments: &[&str]) -> Ran {
    project.run_with(("PROBE", "update"), arguments)
}

fn update(project: &Project, arguments: &[&str]) -> Ran {
    run(project, &[&["--update"], arguments].concat())
}

/// A feature from lines that are parted by `; `. A line that is no heading, tag or row is a step.
fn feature(lines: &str) -> String {
    let is_step = |line: &str| !line.starts_with(['|', '@']) && !line.starts_with(char::is_uppercase);
    let line = |line| format!("{}{line}\n", if is_step(line) { "* " } else { "" });
    format!("Feature: F\n{}", lines.split("; ").map(line).collect::<String>())
}

/// Checks that an update changes nothing, and names this line with this reason.
#[track_caller]
fn assert_left(path: &str, text: &str, arguments: &[&str], line: u32, reason: &str) -> Ran {
    let project = Project::empty().and(path, text);
    let ran = update(&project, arguments).never_says("Updated (").says("Not updated:\n");
    assert_eq!(project.read(path), text);
    ran.says(&format!("  {path}:{line}\n    {reason}"))
}
