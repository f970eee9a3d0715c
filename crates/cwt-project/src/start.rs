//! How a run was started. It is decided once, from the arguments and the variables that nextest and the tool set.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::workspace::Workspace;

/// Who has started a run, which decides who judges it and who writes its reports.
#[derive(Debug, Default, Clone)]
pub enum Start {
    /// `cargo test`, a shell or a debugger. The run cannot know what else the command runs.
    #[default]
    Plain,
    /// nextest asks for the names of the tests.
    NextestListing {
        /// As [`NextestTest::run`]. Older versions of nextest do not tell it to a listing.
        run: Option<String>,
        /// nextest lists each program a second time, to learn which tests are ignored.
        is_of_ignored: bool,
    },
    /// nextest runs one scenario.
    NextestTest(NextestTest),
    /// `cargo cwt test` or `cargo cwt watch`, which judges the whole command and writes its reports.
    Tool(Handover),
    /// A step of another run. The variables, settings, reports and stored files are that run's, and not this one's.
    Nested,
}

/// What nextest says about the one test that this process is for.
#[derive(Debug, Clone)]
pub struct NextestTest {
    /// The same in every process of one `cargo nextest run`, and in no other.
    pub run: String,
    /// The test's name. For versions of nextest that do not tell it, this is the process's arguments.
    pub name: String,
    /// Which try this is, from 1.
    pub attempt: u32,
    /// How many tries nextest makes at most.
    pub total_attempts: u32,
    /// Under `--stress-count` or `--stress-duration`, which repetition of the whole run this is, from 0.
    pub stress_iteration: Option<u32>,
}

/// What the tool tells one target.
#[derive(Debug, Clone)]
pub struct Handover {
    /// Where the target leaves its results.
    pub folder: PathBuf,
    /// Where the user has typed the command.
    pub user_folder: PathBuf,
    /// Whether the command runs no other target.
    pub is_only_target: bool,
}

/// The variable for [`Handover::folder`]. The tool knows a cwt program by this text being in it.
pub const FOLDER_VARIABLE: &str = "CARGO_CWT_HANDOVER_FOLDER";
/// The file name of the program that is meant. Whatever its steps start inherits the variables, and must not heed them.
const PROGRAM_VARIABLE: &str = "CARGO_CWT_HANDOVER_PROGRAM";
const USER_FOLDER_VARIABLE: &str = "CARGO_CWT_HANDOVER_START";
const ONLY_TARGET_VARIABLE: &str = "CARGO_CWT_HANDOVER_ONLY_TARGET";

impl Start {
    /// How a run with these arguments was started, unless a step has started it.
    pub fn detect(arguments: &[OsString]) -> Self {
        let has = |word: &str| arguments.iter().any(|argument| argument == word);
        if let Some(handover) = Handover::read() {
            return Self::Tool(handover);
        }
        // A program that a test starts inherits nextest's variables, but not its arguments.
        if has("--list") {
            let is_listing =
                variable("NEXTEST").is_some() && variable("NEXTEST_TEST_PHASE").is_none_or(|it| it == "list");
            let listing = Self::NextestListing { run: variable("NEXTEST_RUN_ID"), is_of_ignored: has("--ignored") };
            return if is_listing { listing } else { Self::Plain };
        }
        let is_its_test = has("--exact") && variable("NEXTEST_TEST_NAME").is_none_or(|name| has(&name));
        NextestTest::around_this_process().filter(|_| is_its_test).map_or(Self::Plain, Self::NextestTest)
    }

    /// Whether a step has started the run.
    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Nested)
    }

    /// What nextest has said, if it has started this process for one scenario.
    pub fn nextest_test(&self) -> Option<&NextestTest> {
        if let Self::NextestTest(test) = self { Some(test) } else { None }
    }

    /// The folder that a report's path starts from: where the user has started the tool, or else the package's.
    pub fn user_folder<'a>(&'a self, workspace: &'a Workspace) -> &'a Path {
        self.handover().map_or(&workspace.root, |handover| &handover.user_folder)
    }

    /// What the tool has said, if it has started this process.
    pub fn handover(&self) -> Option<&Handover> {
        if let Self::Tool(handover) = self { Some(handover) } else { None }
    }
}

impl NextestTest {
    /// The test that this process is, or that has started it. That may be a plain `#[test]`, and no scenario.
    pub fn around_this_process() -> Option<Self> {
        let number = |name| variable(name)?.parse().ok();
        let arguments = || std::env::args_os().skip(1).collect::<Vec<_>>().join(" ".as_ref()).display().to_string();
        Some(Self {
            run: variable("NEXTEST_RUN_ID")?,
            name: variable("NEXTEST_TEST_NAME").unwrap_or_else(arguments),
            attempt: number("NEXTEST_ATTEMPT").unwrap_or(1),
            total_attempts: number("NEXTEST_TOTAL_ATTEMPTS").unwrap_or(1),
            stress_iteration: number("NEXTEST_STRESS_CURRENT"),
        })
    }
}

impl Handover {
    fn read() -> Option<Self> {
        // The optimiser must leave the text whole, for the tool to find.
        let folder = std::env::var_os(std::hint::black_box(FOLDER_VARIABLE))?.into();
        let is_meant = std::env::current_exe().ok()?.file_name()? == std::env::var_os(PROGRAM_VARIABLE)?;
        let user_folder = std::env::var_os(USER_FOLDER_VARIABLE)?.into();
        let is_only_target = variable(ONLY_TARGET_VARIABLE).is_some_and(|value| value == "true");
        is_meant.then_some(Self { folder, user_folder, is_only_target })
    }

    /// The variables that tell this to a program.
    pub fn variables(&self, program: &Path) -> [(&'static str, OsString); 4] {
        [
            (FOLDER_VARIABLE, self.folder.clone().into()),
            (PROGRAM_VARIABLE, program.file_name().unwrap_or_default().into()),
            (USER_FOLDER_VARIABLE, self.user_folder.clone().into()),
            (ONLY_TARGET_VARIABLE, self.is_only_target.to_string().into()),
        ]
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The folder that this test may write to, if Bazel has started it. Bazel always sets both of these variables.
pub(crate) fn bazel_scratch_folder() -> Option<PathBuf> {
    std::env::var_os("TEST_SRCDIR").and(std::env::var_os("TEST_TMPDIR")).map(PathBuf::from)
}
