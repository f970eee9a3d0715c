//! The value of every flag.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cwt_core::TagExpression;
use cwt_core::diagnostic::Diagnostic;
use regex::Regex;

use super::choice::Choices;
use super::settings::TagRule;
use super::values::{Execution, Format, Ignored, Mutate, Order, ReportKind, Shard, Task};
use crate::start::Start;
use crate::workspace::Workspace;

/// Everything that a user can ask for.
#[derive(Debug, Default)]
pub struct Options {
    /// A run, or what is to be done in its place.
    pub task: Task,
    /// The way from the workspace's root to the package. The console puts it before the package's own paths, since
    /// those of Rust code start at that root.
    pub package_folder: String,
    /// Paths and name filters, which only the file system can tell apart.
    pub positional: Vec<String>,
    /// The flags on the command line that only cwt knows. They show that it is meant for no other kind of test.
    pub cwt_flags_given: Vec<&'static str>,
    /// `--exact`
    pub exact: bool,
    /// `--skip`
    pub skip: Vec<String>,
    /// `--tags`: a scenario must fit all.
    pub tags: Vec<TagExpression>,
    /// `--name`: a scenario must fit one.
    pub names: Vec<Regex>,
    /// `--exclude`
    pub exclude: Vec<glob::Pattern>,
    /// `--paths`
    pub paths: Vec<String>,
    /// Whether a path among the arguments has taken their place.
    pub(super) are_paths_overruled: bool,
    /// `--ignored` and `--include-ignored`
    pub ignored: Ignored,
    /// `--failed`
    pub only_failed: bool,
    /// `--shard`
    pub shard: Option<Shard>,
    /// Under nextest, the shard that the listing has applied.
    pub listed_shard: Option<Shard>,
    /// The Messages report whose times balance the shards.
    pub durations: Option<PathBuf>,
    /// `--allow-empty`
    pub allow_empty: bool,
    /// `cargo bench` passes `--bench`, and runs tests only if `--test` is given too.
    pub bench: bool,
    /// `--test`
    pub test: bool,

    /// How each scenario is run.
    pub execution: Execution,
    /// `--dry-run`
    pub dry_run: bool,
    /// `--test-threads`
    pub threads: Option<usize>,
    /// `--isolate`
    pub isolate: bool,
    /// `--timeout`
    pub timeout: Option<Duration>,
    /// `--slow`
    pub slow: Option<Duration>,
    /// `--retry`
    pub retries: u32,
    /// `--retry-delay`
    pub retry_delay: Option<Duration>,
    /// `--deny-flaky`
    pub deny_flaky: bool,
    /// `--repeat`
    pub repetitions: Option<usize>,
    /// `--baseline`
    pub baseline: Option<PathBuf>,
    /// `--update-baseline`
    pub updates_baseline: bool,
    /// The `tag` tables of the settings, the weakest first.
    pub tag_rules: Vec<TagRule>,
    /// How many scenarios each lock admits, where that is not one.
    pub lock_limits: BTreeMap<String, usize>,
    /// `--debugger`
    pub is_in_debugger: bool,
    /// `--fail-fast`
    pub fail_fast: bool,
    /// `--order` and `--shuffle`
    pub order: Order,
    /// `--mutate` and `--mutate-all`
    pub mutate: Option<Mutate>,
    /// `--deny-warnings`
    pub deny_warnings: bool,

    /// `--format` and `--quiet`
    pub format: Format,
    /// `--color`. `None` leaves it to the stream.
    pub color: Option<bool>,
    /// `--verbose`
    pub verbose: bool,
    /// `--show-output` and `--no-capture`
    pub show_output: bool,
    /// `--report`: each kind with its file, or with `-` for stdout.
    pub reports: Vec<(ReportKind, String)>,
    /// How the run was started.
    pub start: Start,
    /// What is amiss with the settings, though the run can go on.
    pub warnings: Vec<Diagnostic>,
    pub(super) choices: Choices,
}

impl Options {
    /// The file that `--durations` names.
    pub fn durations_file(&self, user_folder: &Path, workspace: &Workspace) -> Option<PathBuf> {
        Some(input_file(self.durations.as_ref()?, user_folder, workspace))
    }

    /// The file that `--baseline` names.
    pub fn baseline_file(&self, workspace: &Workspace) -> Option<PathBuf> {
        Some(input_file(self.baseline.as_ref()?, self.start.user_folder(workspace), workspace))
    }

    /// Whether the shards are balanced by the times in this report's file, however each of the two is spelt.
    pub(super) fn is_dealt_by(&self, file: &str, user_folder: &Path, workspace: &Workspace) -> bool {
        let durations = self.shard.or(self.listed_shard).and_then(|_| self.durations_file(user_folder, workspace));
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        durations.map(real).is_some_and(|durations| durations == real(user_folder.join(file)))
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

    /// Whether no flag but `--tags` narrows it.
    pub fn is_unfiltered_but_for_tags(&self) -> bool {
        let has_lists =
            !(self.names.is_empty() && self.skip.is_empty() && self.exclude.is_empty() && self.paths.is_empty());
        !has_lists && !self.only_failed && self.shard.is_none() && self.ignored != Ignored::Only
    }
}

/// Looks a file up from the user's folder, and then from each base. Each member of a workspace runs in its own folder, and
/// all must find the one file.
fn input_file(name: &Path, user_folder: &Path, workspace: &Workspace) -> PathBuf {
    let mut paths = [user_folder].into_iter().chain(workspace.bases()).map(|folder| folder.join(name));
    paths.find(|path| path.exists()).unwrap_or_else(|| user_folder.join(name))
}
