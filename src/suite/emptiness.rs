//! Decides what comes of a path, a flag or a filter that selects nothing here.
//!
//! The command line is meant for this target, so what it asks for must be here. Variables and settings are meant for
//! the workspace, so another target may have what they ask for. The tool judges its own arguments for all targets.

use std::ffi::OsString;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::text::one_line;
use cwt_plan::FeatureFile;
use cwt_plan::names::file_of_test;
use cwt_project::features;
use cwt_project::options::Options;
use cwt_project::start::{Handover, Start};
use cwt_project::workspace::{Workspace, shell_word};
use cwt_results::saved::SavedProblem;
use cwt_results::saved::handover::Selected;

use super::find::{Found, Take};
use super::other_targets::OtherTarget;
use super::select::{Asked, CONDITIONS, Empty, Selection};

#[derive(Default)]
pub struct Judgement {
    pub errors: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

pub struct Judge<'a> {
    pub options: &'a Options,
    /// What the options were read from.
    pub arguments: &'a [OsString],
    pub workspace: &'a Workspace,
    pub found: &'a Found,
    pub files: &'a [FeatureFile],
    pub take: Take,
}

impl Judge<'_> {
    pub fn judge(&self, selection: &Selection) -> Judgement {
        if !selection.stale.is_empty() {
            return Judgement { errors: selection.stale.clone(), notes: Vec::new() };
        }
        let empties = if self.options.allow_empty { &[] } else { &selection.empties[..] };
        let (for_workspace, for_target): (Vec<_>, Vec<_>) = empties.iter().partition(|it| self.is_for_workspace(it));
        let all_errors = || empties.iter().map(|empty| empty.problem.clone()).collect();
        match &self.options.start {
            Start::NextestTest(_) if self.is_for_another_runner() => Judgement::default(),
            Start::NextestTest(_) | Start::Nested => Judgement { errors: all_errors(), notes: Vec::new() },
            Start::Plain | Start::NextestListing { .. } => {
                let mut judgement = self.ask_the_workspace(&for_workspace);
                judgement.errors.extend(self.with_way_to_the_scenarios(&for_target));
                let unused = self.exclusions().filter(|(_, is_used)| !is_used);
                judgement
                    .notes
                    .extend(unused.map(|(pattern, _)| format!("`--exclude {pattern}` leaves out no feature")));
                judgement
            }
            Start::Tool(handover) => {
                // The tool must not pass where `cargo test` would fail, so the workspace is asked here too.
                let mut errors = self.ask_the_workspace(&for_workspace).errors;
                errors.extend(for_target.iter().filter(|it| it.asked == Asked::Place).map(|it| it.problem.clone()));
                if errors.is_empty() {
                    errors.extend(self.hand_over(selection, empties, handover).err());
                }
                Judgement { errors, notes: Vec::new() }
            }
        }
    }

    /// Each pattern of `--exclude` on the command line, and whether it has left something out.
    fn exclusions(&self) -> impl Iterator<Item = (String, bool)> {
        let patterns = self.options.exclude.iter().filter(|_| self.options.is_from_command_line("exclude"));
        patterns.map(|pattern| (pattern.to_string(), self.found.used_exclusions.contains(pattern.as_str())))
    }

    /// Whether only variables and settings have emptied the selection.
    fn is_for_workspace(&self, empty: &Empty) -> bool {
        matches!(empty.asked, Asked::Condition(flag) if CONDITIONS.contains(&flag))
            && self.found.paths.is_empty()
            && !CONDITIONS.iter().any(|flag| self.options.is_from_command_line(flag))
    }

    /// nextest gives every runner of a `main` the name that one of them has listed.
    fn is_for_another_runner(&self) -> bool {
        let is_another_s = |name: &String| {
            let without_suite = name.split_once("::").map(|(_, rest)| rest);
            let mut paths = [Some(name.as_str()), without_suite].into_iter().flatten().filter_map(file_of_test);
            let is_gone_from = |file: &FeatureFile| {
                name.starts_with(&format!("{}::", one_line(&file.label()))) && !file.names().contains(name)
            };
            paths.any(|path| features::may_exist(path, self.workspace)) && !self.files.iter().any(is_gone_from)
        };
        self.take == Take::OwnFeatures && self.found.filters.iter().all(is_another_s)
    }

    fn ask_the_workspace(&self, empties: &[&Empty]) -> Judgement {
        let mut judgement = Judgement::default();
        if empties.is_empty() {
            return judgement;
        }
        let others = OtherTarget::all(self.arguments, self.workspace).unwrap_or_else(|problem| {
            judgement.notes.push(problem.message);
            Vec::new()
        });
        for Empty { asked, problem } in empties {
            // A failure that is gone is for its own target to report.
            let fits =
                |it: &Selection| it.meets_conditions || (*asked == Asked::Condition("failed") && !it.stale.is_empty());
            let has_scenarios = |other: &&OtherTarget| {
                // A package's own settings are not meant for the others.
                matches!(asked, Asked::Condition(flag) if self.options.agrees_with(&other.options, flag))
                    && ((other.options.only_failed && other.has_rerun_failures()) || other.has_selection(fits))
            };
            match others.iter().find(has_scenarios) {
                None => judgement.errors.push(problem.clone()),
                Some(other) => {
                    let doubt = if other.is_known() { "" } else { ", whose features are not known until it has run" };
                    judgement
                        .notes
                        .push(format!("here {}, so that is left to {}{doubt}", problem.message, other.target));
                }
            }
        }
        judgement
    }

    /// Gives the errors. If another target has what the arguments ask for, each says how to run that.
    fn with_way_to_the_scenarios(&self, empties: &[&Empty]) -> Vec<Diagnostic> {
        let mut errors: Vec<_> = empties.iter().map(|empty| empty.problem.clone()).collect();
        if empties.iter().all(|empty| empty.asked == Asked::Place) {
            return errors;
        }
        let others = OtherTarget::all(self.arguments, self.workspace).unwrap_or_default();
        let has_scenarios = |other: &&OtherTarget| other.has_selection(|it| it.chosen.iter().any(|it| !it.is_empty()));
        let arguments: Vec<_> = self.arguments.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
        let arguments = arguments.join(" ");
        let way = |other: &OtherTarget| {
            let target = &other.target;
            // Each runner judges the arguments by itself, and only one may have the scenarios.
            let allow_empty = if other.has_several_runners() { "--allow-empty " } else { "" };
            let features: String = target.required_features.iter().map(|name| format!(" --features {name}")).collect();
            let command = format!("cargo test -p {} --test {}{features}", target.package, target.name);
            format!("to run the scenarios of {target}: {command} -- {allow_empty}{arguments}\n")
        };
        let ways: String = others.iter().filter(has_scenarios).map(way).collect();
        if let Some(last) = errors.last_mut().filter(|_| !ways.is_empty()) {
            last.help = Some(format!("{ways}to choose among all targets: cargo cwt test --workspace {arguments}"));
        }
        errors
    }

    fn hand_over(&self, selection: &Selection, empties: &[Empty], handover: &Handover) -> Result<(), Diagnostic> {
        let saved = |empty: &Empty| SavedProblem::all(std::slice::from_ref(&empty.problem)).remove(0);
        let has_any = |entries: &[Vec<usize>]| entries.iter().any(|entries| !entries.is_empty());
        let is_empty_shard = self.options.shard.is_some() && has_any(&selection.unsharded) && empties.is_empty();
        let mut selected = Selected {
            is_enough: has_any(&selection.chosen) || is_empty_shard || self.options.allow_empty,
            arguments: self.options.positional.iter().map(|word| (word.clone(), None)).collect(),
            taken: self.found.files.iter().map(|it| it.file.real.clone()).collect(),
            exclusions: self.exclusions().collect(),
            ..Selected::default()
        };
        if !self.options.allow_empty {
            selected.left = self.found.left.iter().map(|file| file.real.clone()).collect();
        }
        for empty in empties {
            match &empty.asked {
                Asked::Argument(word) => _ = selected.arguments.insert(word.clone(), Some(saved(empty))),
                Asked::Condition(_) => selected.conditions.push(saved(empty)),
                Asked::Place => {}
            }
        }
        let cannot_write = |error| Diagnostic::error(format!("cannot write to {}: {error}", handover.folder.display()));
        selected.leave_in(&handover.folder).map_err(cannot_write)
    }
}
