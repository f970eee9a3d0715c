//! Makes the options from the command line, the variables and the settings, and checks that they go together.

use std::ffi::OsString;

use cwt_core::diagnostic::Diagnostic;

use super::asked::Options;
use super::choice::{Choice, Choices};
use super::settings::Settings;
use super::values::{EngineChoice, Ignored, Mutate, Task};
use super::{arguments, bazel, environment, flags};
use crate::features::is_path;
use crate::start::Start;
use crate::workspace::Workspace;

impl Options {
    /// What the arguments, the variables and the program's default arguments say. [`with_settings`](Self::with_settings) completes it.
    ///
    /// A nested run reads no variables and no settings, since they were made for the run around it.
    pub fn parse(arguments: Vec<OsString>, defaults: Vec<OsString>, start: Start) -> Result<Self, Diagnostic> {
        let mut options = Self::read(arguments, start)?;
        let is_nested = options.start.is_nested();
        environment::add_to(&mut options.choices, arguments::defaults(defaults)?, |_| !is_nested)?;
        if is_nested && options.choices.of("profile").is_some() {
            return Err(Diagnostic::error("a run inside a step reads no settings, so it has no profiles")
                .help("pass the flags themselves in place of --profile"));
        }
        options.apply(|_| true)?;
        Ok(options)
    }

    /// Adds what the settings files of a package and its workspace say.
    pub fn with_settings(mut self, workspace: &Workspace) -> Result<Self, Diagnostic> {
        if !self.start.is_nested() && !matches!(self.task, Task::Help | Task::Version) {
            self.package_folder = workspace.package_and_folder().1;
            let settings = Settings::find(workspace)?;
            settings.add_to(&mut self.choices)?;
            (self.tag_rules, self.lock_limits) = settings.tables(&self.choices);
            self.warnings = settings.warnings;
            self.apply(Choice::is_from_file)?;
        }
        bazel::adapt(&mut self)?;
        self.are_paths_overruled =
            !self.paths.is_empty() && self.positional.iter().any(|word| is_path(word, &self, workspace));
        if self.updates_baseline && self.baseline.is_none() {
            return Err(Diagnostic::error("--update-baseline needs a file").help("name it with --baseline FILE"));
        }
        // A debugger does not follow the steps into a worker process.
        self.isolate &= !self.is_in_debugger || self.is_from_command_line("isolate");
        // A worker process's trace is a part of what it has printed.
        self.show_output |= self.isolate && self.execution.trace;
        self.adapt_to_nextest()?;
        self.without_conflicts()?.sparing_durations(workspace)
    }

    /// What the arguments say by themselves. Each target adds the variables and its own settings.
    pub fn of_arguments(arguments: Vec<OsString>) -> Result<Self, Diagnostic> {
        let mut options = Self::read(arguments, Start::Plain)?;
        options.apply(|_| true)?;
        options.without_conflicts()?.sparing_durations(&Workspace::of_current_folder())
    }

    fn read(arguments: Vec<OsString>, start: Start) -> Result<Self, Diagnostic> {
        let arguments::Arguments { choices: given, positional } = arguments::read(arguments)?;
        let cwt_only = given.iter().filter(|choice| flags::of(choice).is_cwt_only() || choice.value.is_none());
        let cwt_flags_given = cwt_only.map(|choice| choice.flag).collect();
        let choices = Choices { in_force: given, overruled: Vec::new() };
        Ok(Self { start, positional, cwt_flags_given, choices, ..Self::default() })
    }

    fn apply(&mut self, is_wanted: fn(&Choice) -> bool) -> Result<(), Diagnostic> {
        let wanted: Vec<_> = self.choices.in_force.iter().filter(|choice| is_wanted(choice)).cloned().collect();
        wanted.iter().try_for_each(|choice| flags::apply(choice, self))
    }

    fn adapt_to_nextest(&mut self) -> Result<(), Diagnostic> {
        let lists_ignored = matches!(self.start, Start::NextestListing { .. }) && self.ignored == Ignored::Only;
        if lists_ignored && self.choices.overruled.iter().any(|choice| choice.sets(&["ignored", "include-ignored"])) {
            // nextest skips what this listing names, and the settings want it run. Every name has "" in it.
            self.skip.push(String::new());
        }
        if !matches!(self.start, Start::NextestListing { .. } | Start::NextestTest(_)) {
            return Ok(());
        }
        if let Some(variable) = self.no_run_variable() {
            let message = format!("{variable} is set, so no scenario runs, and nextest would count that as a pass");
            return Err(Diagnostic::error(message).help("unset it, or use `cargo test`"));
        }
        if self.start.nextest_test().is_some() {
            if self.only_failed {
                self.lift_narrowing_settings();
            }
            // The listing has applied these. Applied again, to one scenario, they would drop it.
            self.listed_shard = self.shard.take();
            self.only_failed = false;
        }
        Ok(())
    }

    fn without_conflicts(mut self) -> Result<Self, Diagnostic> {
        if self.execution.trace && self.execution.engine == EngineChoice::TreeWalk {
            return Err(Diagnostic::error("--trace shows the VM's instructions, and the tree walker has none")
                .help(format!("drop {} or {}", self.origin("trace"), self.origin("engine"))));
        }
        // A step's own run may inherit the flags, but its features are that step's data.
        self.execution.update &= self.task == Task::Run && !self.start.is_nested();
        if self.start.is_nested() {
            self.baseline = None;
            self.updates_baseline = false;
        }
        if self.execution.update && self.repetitions.is_some() {
            return Err(Diagnostic::error("--update could write a value that only one repetition has got")
                .help(format!("drop {}, or pass --no-repeat", self.origin("repeat"))));
        }
        if self.execution.update && self.dry_run {
            return Err(Diagnostic::error("--update needs actual values, and a dry run calls no step")
                .help("drop one of the two; to see what would change, run without either"));
        }
        if self.execution.update && self.start.nextest_test().is_some() {
            return Err(Diagnostic::error(
                "--update does not work under nextest, whose retry would pass on the new value",
            )
            .help("use `cargo test`"));
        }
        self.baseline_conflict().or_else(|| self.mutate_conflict()).map_or(Ok(self), Err)
    }

    fn baseline_conflict(&self) -> Option<Diagnostic> {
        let (reason, help) = match () {
            () if !self.updates_baseline => return None,
            () if self.dry_run => ("needs steps to be called, and a dry run calls none", "drop one of the two"),
            () if self.execution.update => ("would list what --update is about to mend", "run with --update first"),
            () if self.start.nextest_test().is_some() => ("does not work under nextest", "use `cargo test`"),
            () => return None,
        };
        Some(Diagnostic::error(format!("--update-baseline {reason}")).help(help))
    }

    fn mutate_conflict(&self) -> Option<Diagnostic> {
        let flag = self.origin(if self.mutate? == Mutate::Steps { "mutate-all" } else { "mutate" });
        let drop_one = "drop one of the two, or pass --no-mutate";
        let (reason, help) = match () {
            () if matches!(self.start, Start::NextestListing { .. } | Start::NextestTest(_)) => (
                "needs all scenarios in one run, and nextest gives each a process",
                "use `cargo test` or `cargo cwt test`",
            ),
            () if self.task != Task::Run => return None,
            () if self.dry_run => ("needs steps to be called, and a dry run calls none", drop_one),
            () if self.execution.update => ("needs wrong values to fail, and --update would write them", drop_one),
            () => return None,
        };
        Some(Diagnostic::error(format!("{flag} {reason}")).help(help))
    }

    fn sparing_durations(self, workspace: &Workspace) -> Result<Self, Diagnostic> {
        let user_folder = self.start.user_folder(workspace);
        if let Some((_, file)) = self.reports.iter().find(|(_, file)| self.is_dealt_by(file, user_folder, workspace)) {
            let message = format!("the report {file} would replace the times that the other shards have yet to read");
            let help = format!("give {} and {} different files", self.origin("report"), self.origin("durations"));
            return Err(Diagnostic::error(message).help(help));
        }
        Ok(self)
    }
}
