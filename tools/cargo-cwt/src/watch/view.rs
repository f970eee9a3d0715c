//! What the watch itself says, between the output of cargo and of the targets.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use cwt_core::text::one_line;

use super::agenda::Job;
use super::board::{Board, has_failed};
use crate::walk::show;

/// More failures than this would push the run's own output off the screen.
const MAX_LISTED: usize = 15;
const MAX_NAMED: usize = 3;

const HEADING: Style = Style::new().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();

pub struct View {
    pub is_coloured: bool,
}

impl View {
    fn say(&self, style: Style, text: &str) {
        let style = if self.is_coloured { style } else { Style::new() };
        // With stderr gone there is nobody to tell.
        let _ = io::stderr().write_all(format!("{style}{text}{style:#}\n").as_bytes());
    }

    pub fn note(&self, text: &str) {
        self.say(HEADING, text);
    }

    pub fn error(&self, text: &str) {
        self.say(BAD, text);
    }

    pub fn heading(&self, job: &Job) {
        let what = match job {
            Job::Build => "Building".to_owned(),
            Job::All(_) => "Running everything".to_owned(),
            Job::Changed(features) => format!("Running what has changed in {}", names(features.iter())),
            Job::Failures => "Running the failures".to_owned(),
            Job::Update => "Updating the features that have failures".to_owned(),
        };
        self.note(&format!("\n── {what}"));
    }

    /// Says that a run was partial. `ran` counts its scenarios.
    pub fn partial(&self, job: &Job, ran: usize, board: &Board) {
        let total: usize = board.values().map(|results| results.scenarios().count()).sum();
        self.note(&match (ran, job) {
            (0, _) if board.values().any(|results| !results.blocked.is_empty()) => "Nothing has run.".to_owned(),
            (0, Job::Changed(_)) => "No selected scenario is new or has changed.".to_owned(),
            (0, _) => "There is no failure to run.".to_owned(),
            _ => format!("\nPartial run: {ran} of {total} scenarios. The others keep their earlier results."),
        });
    }

    /// Shows what an update has written, and what it has left.
    pub fn updates(&self, updates: &cwt_results::update::Updates) {
        let text = cwt_reports::describe_updates(updates, "", cwt_reports::Palette { is_on: false });
        text.lines().for_each(|line| self.say(Style::new(), line));
    }

    /// Shows all that is wrong now, whichever run has found it. `has_run_failed` is for what the board lacks.
    pub fn summary(&self, board: &Board, has_run_failed: bool) {
        let mut failures = Vec::new();
        let mut errors = Vec::new();
        let mut not_run = 0;
        let mut total = 0;
        for (target, results) in board {
            let owner = if board.len() > 1 { format!(" ({target})") } else { String::new() };
            for (path, scenario) in results.scenarios() {
                total += 1;
                not_run += usize::from(scenario.status.is_none());
                if let Some(status) = scenario.status.filter(|_| has_failed(scenario)) {
                    let data_file = scenario.data_file.as_ref().map(|name| path.with_file_name(name));
                    let place = format!("{}:{}", shown(data_file.as_ref().unwrap_or(path)), scenario.line);
                    let name = one_line(&scenario.name);
                    failures.push(format!("  {place} {name}: {status}{owner}"));
                }
            }
            let faulty = results.features.iter().filter(|(_, feature)| feature.has_error);
            errors.extend(faulty.map(|(path, _)| format!("{} has an error.", shown(path))));
            if !results.blocked.is_empty() {
                errors.push(format!("An error keeps {} from running{owner}.", names(results.blocked.iter())));
            }
            if results.is_silent {
                errors.push(format!("{target} has told the watch nothing; its cwt-bdd may be older than this tool."));
            } else if results.is_broken {
                errors.push(format!("An error keeps {target} from running."));
            } else if results.has_fault {
                errors.push(format!("{target} has failed outside its scenarios; run everything to check it again."));
            }
        }
        if !failures.is_empty() {
            self.error(&format!("{} failing:", scenarios(failures.len())));
            failures.iter().take(MAX_LISTED).for_each(|line| self.say(Style::new(), line));
            if failures.len() > MAX_LISTED {
                self.say(Style::new(), &format!("  and {} more", failures.len() - MAX_LISTED));
            }
        }
        errors.extend((not_run > 0).then(|| format!("{} not run.", scenarios(not_run))));
        errors.iter().for_each(|error| self.error(error));
        match () {
            () if !failures.is_empty() || !errors.is_empty() => {}
            () if has_run_failed => self.error("The run has failed."),
            () => self.say(GOOD, &format!("No failures in {}.", scenarios(total))),
        }
    }

    pub fn waiting(&self) {
        let keys = match () {
            () if !io::stdin().is_terminal() => "",
            () if cfg!(unix) => " Press a to run all, f to run the failures, u to update expectations, q to quit.",
            () => " Enter a to run all, f to run the failures, u to update expectations, q to quit.",
        };
        self.say(Style::new(), &format!("Watching for saves.{keys}"));
    }
}

fn scenarios(count: usize) -> String {
    format!("{count} scenario{}", if count == 1 { "" } else { "s" })
}

fn shown(path: &Path) -> String {
    one_line(&show(path)).into_owned()
}

fn names<'p>(paths: impl ExactSizeIterator<Item = &'p PathBuf>) -> String {
    let more = paths.len().saturating_sub(MAX_NAMED);
    let named = paths.take(MAX_NAMED).map(|path| shown(path)).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}
