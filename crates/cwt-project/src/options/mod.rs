//! What the user asks for: on the command line, in the environment and in settings files, in that order of strength.

mod arguments;
mod choice;
mod environment;
mod flags;
mod help;
mod origins;
mod salvage;
mod settings;
mod values;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cwt_core::TagExpression;
use cwt_core::diagnostic::Diagnostic;
use regex::Regex;

use self::choice::{Choice, Choices};
pub use self::help::help;
pub use self::salvage::{asks_for_no_run, wanted_reports};
use self::settings::Settings;
pub use self::values::*;
use crate::start::Start;
use crate::workspace::Workspace;

/// Everything that a user can ask for.
#[derive(Debug, Default)]
pub struct Options {
    pub task: Task,
    /// Paths and name filters, which only the file system can tell apart.
    pub positional: Vec<String>,
    /// The flags on the command line that only cwt knows. They show that it is meant for no other kind of test.
    pub cwt_flags_given: Vec<&'static str>,
    pub exact: bool,
    pub skip: Vec<String>,
    pub tags: Vec<TagExpression>,
    pub names: Vec<Regex>,
    pub exclude: Vec<glob::Pattern>,
    pub ignored: Ignored,
    pub only_failed: bool,
    pub shard: Option<Shard>,
    /// Under nextest, the shard that the listing has applied.
    pub listed_shard: Option<Shard>,
    /// The Messages report whose times balance the shards.
    pub durations: Option<PathBuf>,
    pub allow_empty: bool,
    /// `cargo bench` passes `--bench`, and runs tests only if `--test` is given too.
    pub bench: bool,
    pub test: bool,

    pub execution: Execution,
    pub dry_run: bool,
    pub threads: Option<usize>,
    pub isolate: bool,
    pub timeout: Option<Duration>,
    pub slow: Option<Duration>,
    pub retries: u32,
    pub is_in_debugger: bool,
    pub fail_fast: bool,
    pub order: Order,
    pub deny_warnings: bool,

    pub format: Format,
    pub color: Option<bool>,
    pub verbose: bool,
    pub show_output: bool,
    pub reports: Vec<(ReportKind, String)>,
    pub start: Start,
    /// What is amiss with the settings, though the run can go on.
    pub warnings: Vec<Diagnostic>,
    choices: Choices,
}

impl Options {
    /// What the arguments and the variables say. [`with_settings`](Self::with_settings) completes it.
    ///
    /// A nested run reads no variables and no settings, since they were made for the run around it.
    pub fn parse(arguments: Vec<OsString>, start: Start) -> Result<Self, Diagnostic> {
        let mut options = Self::read(arguments, start)?;
        if !options.start.is_nested() {
            environment::add_to(&mut options.choices)?;
        } else if options.choices.of("profile").is_some() {
            return Err(Diagnostic::error("a run inside a step reads no settings, so it has no profiles")
                .help("pass the flags themselves in place of --profile"));
        }
        options.apply(|_| true)?;
        Ok(options)
    }

    /// Adds what the settings files of a package and its workspace say.
    pub fn with_settings(mut self, workspace: &Workspace) -> Result<Self, Diagnostic> {
        if !self.start.is_nested() && !matches!(self.task, Task::Help | Task::Version) {
            let settings = Settings::find(workspace)?;
            settings.add_to(&mut self.choices)?;
            self.warnings = settings.warnings;
            self.apply(Choice::is_from_file)?;
        }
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
        let cwt_only = given.iter().filter(|choice| choice.flag.is_cwt_only() || choice.value.is_none());
        let cwt_flags_given = cwt_only.map(|choice| choice.flag.long).collect();
        let choices = Choices { in_force: given, overruled: Vec::new() };
        Ok(Self { start, positional, cwt_flags_given, choices, ..Self::default() })
    }

    fn apply(&mut self, is_wanted: fn(&Choice) -> bool) -> Result<(), Diagnostic> {
        let wanted: Vec<_> = self.choices.in_force.iter().filter(|choice| is_wanted(choice)).cloned().collect();
        wanted.iter().try_for_each(|choice| choice.apply(self))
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
        // A step's own run may inherit the flag, but its features are that step's data.
        self.execution.update &= self.task == Task::Run && !self.start.is_nested();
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
        Ok(self)
    }

    fn sparing_durations(self, workspace: &Workspace) -> Result<Self, Diagnostic> {
        if let Some((_, file)) = self.reports.iter().find(|(_, file)| self.is_dealt_by(file, workspace)) {
            let message = format!("the report {file} would replace the times that the other shards have yet to read");
            let help = format!("give {} and {} different files", self.origin("report"), self.origin("durations"));
            return Err(Diagnostic::error(message).help(help));
        }
        Ok(self)
    }

    /// The file that `--durations` names, in the first of these folders that has it. Each member of a workspace runs in
    /// its own folder, and all must find the one file.
    pub fn durations_file(&self, folders: &mut dyn Iterator<Item = &Path>) -> Option<PathBuf> {
        let name = self.durations.as_ref()?;
        let paths: Vec<_> = folders.map(|folder| folder.join(name)).collect();
        paths.iter().find(|path| path.exists()).or(paths.first()).cloned()
    }

    /// Whether the shards are balanced by the times in this file, however each of the two is spelt.
    fn is_dealt_by(&self, file: &str, workspace: &Workspace) -> bool {
        let durations = self.shard.or(self.listed_shard).and_then(|_| self.durations_file(&mut workspace.bases()));
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        durations.map(real).is_some_and(|durations| durations == real(workspace.root.join(file)))
    }

    /// How many threads may be busy at a time.
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(cwt_os::platform::cores)
    }

    /// Whether to colour a stream.
    pub fn colors(&self, is_terminal: bool) -> bool {
        let is_able = || is_terminal && cwt_os::platform::terminal_takes_escapes();
        self.color.unwrap_or_else(|| !anstyle_query::no_color() && (anstyle_query::clicolor_force() || is_able()))
    }

    /// Whether no flag narrows the selection.
    pub fn is_unfiltered(&self) -> bool {
        self.tags.is_empty() && self.is_unfiltered_but_for_tags()
    }

    pub fn is_unfiltered_but_for_tags(&self) -> bool {
        let has_lists = !(self.names.is_empty() && self.skip.is_empty() && self.exclude.is_empty());
        !has_lists && !self.only_failed && self.shard.is_none() && self.ignored != Ignored::Only
    }
}
