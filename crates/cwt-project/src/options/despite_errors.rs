//! What can still be told from flags, variables and settings that have an error among them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::asked::Options;
use super::choice::Choices;
use super::settings::Settings;
use super::values::{ReportKind, Task};
use super::{arguments, environment, flags};
use crate::workspace::Workspace;

/// The flags that decide on the reports.
const DECIDING: [&str; 4] = ["report", "profile", "shard", "durations"];

/// The reports that are asked for, leaving out each flag, variable and file that cannot be read.
///
/// One that would replace the file of `--durations` is left out too. Their paths start from `user_folder`.
pub fn wanted_reports(words: &[OsString], user_folder: &Path, workspace: &Workspace) -> Vec<(ReportKind, String)> {
    let given = readable_flags(words).in_force;
    let mut reports = Vec::new();
    // A second profile is an error, which the reports of each must show.
    let profiles = given.iter().enumerate().filter(|(_, choice)| choice.sets(&["profile"])).map(|(at, _)| at);
    for last in profiles.chain([given.len()]) {
        let kept = given.iter().enumerate().filter(|(at, choice)| *at <= last || choice.flag != "profile");
        let choices = Choices { in_force: kept.map(|(_, choice)| choice.clone()).collect(), overruled: Vec::new() };
        for report in reports_of(choices, user_folder, workspace) {
            if !reports.contains(&report) {
                reports.push(report);
            }
        }
    }
    reports
}

/// The file whose times are to balance a package's shards.
pub fn wanted_durations(words: &[OsString], user_folder: &Path, workspace: &Workspace) -> Option<PathBuf> {
    let options = completed(readable_flags(words), workspace);
    options.shard.and_then(|_| options.durations_file(user_folder, workspace))
}

fn completed(mut choices: Choices, workspace: &Workspace) -> Options {
    let _ = environment::add_to(&mut choices, Vec::new(), |flag| DECIDING.contains(&flag.long));
    let _ = Settings::find_readable(workspace).add_to(&mut choices);
    applied(&choices)
}

fn reports_of(choices: Choices, user_folder: &Path, workspace: &Workspace) -> Vec<(ReportKind, String)> {
    let options = completed(choices, workspace);
    options.reports.iter().filter(|(_, file)| !options.is_dealt_by(file, user_folder, workspace)).cloned().collect()
}

/// Whether the arguments ask for something in place of a run, such as `--list`.
pub fn asks_for_no_run(words: &[OsString]) -> bool {
    applied(&readable_flags(words)).task != Task::Run
}

fn readable_flags(words: &[OsString]) -> Choices {
    let mut choices = Choices::default();
    let mut rest = words;
    while rest.first().is_some_and(|word| word != "--") {
        // A flag is one word, or two with its value.
        let read = |length| Some((length, arguments::read(rest.get(..length)?.to_vec()).ok()?.choices));
        let (length, given) = (1..=2).find_map(read).unwrap_or((1, Vec::new()));
        choices.in_force.extend(given);
        rest = &rest[length..];
    }
    choices
}

fn applied(choices: &Choices) -> Options {
    let mut options = Options::default();
    for choice in &choices.in_force {
        let _ = flags::apply(choice, &mut options);
    }
    options
}
