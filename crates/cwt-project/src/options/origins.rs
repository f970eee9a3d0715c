//! Tells the user where options came from, since a variable or a settings file is easily forgotten.

use std::path::Path;

use cwt_core::diagnostic::clip;

use super::asked::Options;
use super::choice::{Choice, Origin};
use super::environment;
use super::flags::INSTEAD_OF_A_RUN;
use super::values::{EngineChoice, Ignored, Task};
use crate::start::Start;
use crate::workspace::shell_word;

/// The flags that leave scenarios out.
const NARROWING: [&str; 8] = ["tags", "name", "exclude", "paths", "skip", "failed", "shard", "ignored"];

/// The other flags that can change how a scenario ends.
const DECIDING: [&str; 5] = ["isolate", "timeout", "step-delay", "engine", "retry"];

impl Options {
    /// Where a flag was given: `--tags`, `CWT_TAGS`, or its key and place in a settings file.
    pub fn origin(&self, flag: &str) -> String {
        self.choices.of(flag).map_or_else(|| format!("--{flag}"), Choice::to_string)
    }

    /// Whether a flag was given on the command line, and so is meant for this target alone.
    pub fn is_from_command_line(&self, flag: &str) -> bool {
        self.choices.of(flag).is_some_and(|choice| matches!(choice.origin, Origin::CommandLine))
    }

    /// Whether a flag has the same values here and in another package.
    pub fn agrees_with(&self, other: &Self, flag: &str) -> bool {
        let values = |options: &Self| {
            let given = options.choices.in_force.iter().filter(|choice| choice.sets(&[flag]));
            given.map(|choice| choice.value.clone()).collect::<Vec<_>>()
        };
        values(self) == values(other)
    }

    /// Whether `Runner::default_args` has given any flag.
    pub fn has_defaults(&self) -> bool {
        self.choices.in_force.iter().any(|choice| matches!(choice.origin, Origin::Program))
    }

    /// Whether a flag was given in a settings file.
    pub fn is_from_settings(&self, flag: &str) -> bool {
        self.choices.of(flag).is_some_and(Choice::is_from_file)
    }

    /// Whether no flag and no variable leaves scenarios out.
    pub fn is_narrowed_only_by_settings(&self) -> bool {
        self.choices.in_force.iter().filter(|choice| choice.sets(&NARROWING)).all(Choice::is_from_file)
    }

    /// Lets through what `--failed` has listed for nextest in spite of the settings.
    pub(super) fn lift_narrowing_settings(&mut self) {
        let [tags, name, exclude, skip, ignored] =
            ["tags", "name", "exclude", "skip", "ignored"].map(|flag| self.is_from_settings(flag));
        self.tags.retain(|_| !tags);
        self.names.retain(|_| !name);
        self.exclude.retain(|_| !exclude);
        self.skip.retain(|_| !skip);
        if ignored {
            self.ignored = Ignored::Included;
        }
    }

    /// Such as `the tags @web (from CWT_TAGS)`.
    pub fn tag_condition(&self) -> String {
        let expressions: Vec<_> = self.tags.iter().map(ToString::to_string).collect();
        format!("the tags {} (from {})", expressions.join(" and "), self.origin("tags"))
    }

    /// Such as `` `a.*` (from --name) ``.
    pub fn name_condition(&self) -> String {
        let patterns: Vec<_> = self.names.iter().map(|name| format!("`{}`", clip(name.as_str()))).collect();
        format!("{} (from {})", patterns.join(" or "), self.origin("name"))
    }

    /// The end of a sentence about an empty selection, which names the paths and those of the flags that have narrowed it.
    pub fn among(&self, paths: &[String], flags: &[&str]) -> String {
        let flags = flags.iter().filter_map(|flag| self.choices.of(flag)).map(Choice::to_string);
        let given: Vec<_> = paths.iter().cloned().chain(flags).collect();
        if given.is_empty() { String::new() } else { format!(", among those selected by {}", given.join(" and ")) }
    }

    /// How to make an empty selection pass. nextest hands no flag on.
    pub fn help_if_empty(&self) -> &'static str {
        match self.start {
            Start::NextestListing { .. } | Start::NextestTest(_) => "if that is expected, set CWT_ALLOW_EMPTY=1",
            _ => "if that is expected, pass --allow-empty",
        }
    }

    /// The folder that a flag's paths start from, if a settings file has given it.
    pub fn base_of(&self, flag: &str) -> Option<&Path> {
        match &self.choices.of(flag)?.origin {
            Origin::File { base, .. } => Some(base),
            _ => None,
        }
    }

    /// The variable, such as `CWT_DRY_RUN`, because of which no step will be called.
    pub(super) fn no_run_variable(&self) -> Option<&Choice> {
        let given = |flags: &[&str]| self.choices.in_force.iter().find(|choice| choice.sets(flags));
        let cause = given(&INSTEAD_OF_A_RUN).or_else(|| given(&["dry-run"]))?;
        matches!(cause.origin, Origin::Variable(_)).then_some(cause)
    }

    /// What the user should know about these options before anything is done.
    pub fn notes(&self) -> Vec<String> {
        let no_run = self.no_run_variable().map(|variable| format!("{variable} is set, so no scenario runs"));
        let narrowing = self.narrowing_note().filter(|_| matches!(self.task, Task::List | Task::Disassemble));
        let has_shard = self.shard.or(self.listed_shard).is_some();
        let durations = self.choices.of("durations").filter(|choice| !has_shard && !choice.is_from_file());
        let unused = durations.map(|choice| format!("{choice} has no effect without --shard"));
        let unknown = if self.start.is_nested() { Vec::new() } else { environment::notes_on_unknown() };
        no_run.into_iter().chain(narrowing).chain(unused).chain(unknown).collect()
    }

    /// Says which keys of a settings file leave scenarios out. A run ends with this.
    pub fn narrowing_note(&self) -> Option<String> {
        let describe = |choice: &Choice| {
            let Origin::File { source, location, base } = &choice.origin else { return None };
            let value = choice.value.as_deref()?;
            let value = clip(Path::new(value).strip_prefix(base).ok().and_then(Path::to_str).unwrap_or(value));
            let value =
                if super::flags::of(choice).value.is_empty() { "true".to_owned() } else { format!("'{value}'") };
            Some(format!("{} = {value} at {}:{}", choice.flag, source.path, location.line))
        };
        let narrows =
            |choice: &&Choice| choice.sets(&NARROWING) && (choice.flag != "paths" || !self.are_paths_overruled);
        let keys: Vec<_> = self.choices.in_force.iter().filter(narrows).filter_map(describe).collect();
        // They hide no failure from --failed.
        let is_overridden = self.only_failed && !self.is_from_settings("failed");
        (!keys.is_empty() && !is_overridden).then(|| format!("settings narrow the selection: {}", keys.join(", ")))
    }

    /// The flags without which a scenario that is run again might end otherwise.
    pub fn flags_for_rerun(&self) -> Vec<String> {
        let flags = [
            (self.isolate && !self.is_from_settings("isolate")).then(|| "--isolate".to_owned()),
            self.timeout.map(|limit| format!("--timeout {}", limit.as_secs_f64())),
            self.execution.step_delay.map(|delay| format!("--step-delay {}", delay.as_millis())),
            self.deny_flaky.then(|| "--deny-flaky".to_owned()),
            self.repetitions.map(|count| format!("--repeat {count}")),
            self.choices
                .of("baseline")
                .filter(|it| !it.is_from_file())
                .and_then(|it| it.value.as_deref())
                .map(|file| format!("--baseline {}", shell_word(file))),
            (self.execution.engine == EngineChoice::Both).then(|| "--engine both".to_owned()),
        ];
        self.settings_for_rerun().into_iter().chain(flags.into_iter().flatten()).collect()
    }

    /// The flags with which a command for one scenario gets this run's settings, and does not lose the scenario to them.
    fn settings_for_rerun(&self) -> Vec<String> {
        let profile = self.choices.of("profile").and_then(|choice| choice.value.as_deref());
        let is_in_the_way = |choice: &&Choice| {
            let is_set_aside = self.choices.of(choice.flag).is_none();
            choice.sets(&NARROWING) || (choice.sets(&DECIDING) && is_set_aside)
        };
        // Whether a scenario is in a shard, or has failed, is not the same from one command to the next.
        let changing = self.choices.in_force.iter().filter(|choice| choice.sets(&["shard", "failed"]));
        let lifted = self
            .choices
            .overruled
            .iter()
            .filter(is_in_the_way)
            .chain(changing)
            .filter(|choice| matches!(choice.origin, Origin::File { .. } | Origin::Program));
        let mut flags: Vec<_> = lifted.map(|choice| format!("--no-{}", choice.flag)).collect();
        flags.sort();
        flags.dedup();
        profile.map(|name| format!("--profile {}", shell_word(name))).into_iter().chain(flags).collect()
    }
}
