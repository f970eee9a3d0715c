//! Which command this process belongs to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::fingerprint;
use super::layout::Layout;
use cwt_os::platform::process_info;

/// How many programs may stand between cargo and a test, as a configured runner does.
const MAX_WRAPPERS: usize = 3;

/// One `cargo test` or `cargo nextest run`, which may start many test programs.
#[derive(Debug, Clone, PartialEq)]
pub struct Invocation {
    /// The same in all of its processes, and in no other command's. It can be a file's name.
    pub id: String,
    pub is_nextest: bool,
}

impl Invocation {
    /// Nothing for a program that is a command of its own: one that a shell, a debugger or another test has started.
    ///
    /// This asks the system about other processes, so call it only when the answer is needed.
    pub fn of_this_process() -> Option<Self> {
        if let Ok(run) = std::env::var("NEXTEST_RUN_ID") {
            let owner = ancestor("cargo-nextest");
            // A test's own children inherit the variable. They do not get nextest's arguments.
            let is_its_test = owner.is_some() || std::env::args_os().any(|argument| argument == "--exact");
            let id = format!("{}-{}", owner.as_deref().unwrap_or("nextest"), fingerprint(&run));
            return is_its_test.then_some(Self { id, is_nextest: true });
        }
        std::env::var_os("CARGO_PKG_NAME")?;
        ancestor("cargo").map(|id| Self { id, is_nextest: false })
    }

    /// The `cargo nextest run` that has started this process to list its tests.
    pub fn of_listing() -> Option<Self> {
        std::env::var_os("NEXTEST")?;
        let (words, _) = command_line()?;
        let verb = words.iter().find(|word| ["run", "r", "list", "archive"].contains(&word.as_str()))?;
        let owner = ancestor("cargo-nextest").filter(|_| verb.starts_with('r'))?;
        Some(Self { id: format!("{owner}-listing"), is_nextest: true })
    }

    /// Whether its process is known, so that [`has_ended`](Self::has_ended) will tell of its end.
    pub fn can_be_watched(&self) -> bool {
        self.id.starts_with(|first: char| first.is_ascii_digit())
    }

    /// Whether the command with this id is known to have ended.
    pub fn has_ended(id: &str) -> bool {
        let Some(process) = id.split('-').next().and_then(|number| number.parse().ok()) else { return false };
        process_info(process).is_none_or(|info| !id.starts_with(&process_name(process, &info.started)))
    }
}

fn process_name(id: u32, started: &str) -> String {
    format!("{id}-{}", fingerprint(started))
}

/// The process of this name that has started this one, with no other test between them.
fn ancestor(name: &str) -> Option<String> {
    ancestor_process(name).map(|(id, started)| process_name(id, &started))
}

/// The arguments and the current folder of the cargo or nextest that has started this process.
pub fn command_line() -> Option<(Vec<String>, PathBuf)> {
    let name = if std::env::var_os("NEXTEST").is_some() { "cargo-nextest" } else { "cargo" };
    cwt_os::platform::command_line(ancestor_process(name)?.0)
}

/// Whether the command line of cargo or nextest says that a failure does not stop it.
pub fn goes_on_after_failure() -> bool {
    let words = command_line().map(|(words, _)| words).unwrap_or_default();
    words.iter().any(|word| ["--no-fail-fast", "--nff", "--max-fail=all"].contains(&word.as_str()))
        || words.windows(2).any(|pair| pair == ["--max-fail", "all"])
}

fn ancestor_process(name: &str) -> Option<(u32, String)> {
    let mut id = process_info(std::process::id())?.parent;
    for _ in 0..=MAX_WRAPPERS {
        let info = process_info(id)?;
        if info.program.file_stem() == Some(OsStr::new(name)) {
            return Some((id, info.started));
        }
        if is_built_by_cargo(&info.program) {
            return None;
        }
        id = info.parent;
    }
    None
}

fn is_built_by_cargo(program: &Path) -> bool {
    !Layout::of(program.to_owned()).possible_kinds.is_empty()
}
