//! What a call of `Runner::run` is to do. A `main` may start several, one after another, and a step may start one too.
//!
//! A worker process starts at `main` again. It is told how the earlier runs have ended, and gives
//! `main` those outcomes without running anything, until `main` gets to the run that it is to serve.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::sync::{LazyLock, Mutex};

use cwt_core::exec::Notes;
use cwt_core::lock;
use cwt_results::ledger::{Exit, Tally};
use serde::{Deserialize, Serialize};

/// Starts the last argument of a worker. The environment would not do: what steps start inherits it.
const WORKER_FLAG: &str = "--cwt-worker=";
/// The same for a process that keeps a hosted fixture under nextest. It gets to its run as a worker does.
const KEEPER_FLAG: &str = "--cwt-keeper=";

/// The name of the first run of a `main` that chooses no module; see [`Role::Own`].
pub const USUAL_NAME: &str = "#1";

/// How a run has ended.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ending {
    pub exit: Exit,
    pub scenarios: Tally,
}

impl From<Exit> for Ending {
    fn from(exit: Exit) -> Self {
        Self { exit, scenarios: Tally::default() }
    }
}

#[derive(Default)]
struct History {
    /// The runs of the program's own, each with the name of its thread and its module.
    begun: Vec<(Option<String>, String)>,
    ended: Vec<Ending>,
    /// In a worker process, the endings that `main` has yet to be given.
    to_replay: Option<VecDeque<Ending>>,
    is_keeper: bool,
    is_serving: bool,
}

static HISTORY: LazyLock<Mutex<History>> = LazyLock::new(|| {
    let last = std::env::args_os().next_back().unwrap_or_default();
    let endings_after = |flag| serde_json::from_str(last.to_str()?.strip_prefix(flag)?).ok();
    let (of_worker, of_keeper) = (endings_after(WORKER_FLAG), endings_after(KEEPER_FLAG));
    Mutex::new(History { is_keeper: of_keeper.is_some(), to_replay: of_worker.or(of_keeper), ..History::default() })
});

/// What a call of `Runner::run` is to do.
pub enum Role {
    /// A run of the program's own. Its name is the same each time that the program is started: `MODULE#COUNT`, after
    /// the thread's name and a space unless that is `main`.
    Own {
        name: String,
    },
    /// A run inside a step. It is that step's business, so the outer run's variables, reports and list are not its.
    Nested,
    Replay(Ending),
    Serve,
    Keep,
}

/// `module` is the one that the runner's definitions are in, or empty.
pub fn begin(module: &str) -> Role {
    let mut history = lock(&HISTORY);
    if history.is_serving || Notes::current().is_some() {
        return Role::Nested;
    }
    match history.to_replay.as_mut().map(VecDeque::pop_front) {
        Some(Some(ending)) => {
            history.ended.push(ending);
            Role::Replay(ending)
        }
        Some(None) => {
            history.is_serving = true;
            if history.is_keeper { Role::Keep } else { Role::Serve }
        }
        None => {
            // `#[test]`s start in any order, and libtest names the thread of each after it.
            let thread = std::thread::current().name().filter(|name| *name != "main").map(|name| format!("{name} "));
            let run = (thread.clone(), module.to_owned());
            let count = 1 + history.begun.iter().filter(|earlier| **earlier == run).count();
            history.begun.push(run);
            Role::Own { name: format!("{}{module}#{count}", thread.unwrap_or_default()) }
        }
    }
}

pub fn end_own(ending: Ending) {
    lock(&HISTORY).ended.push(ending);
}

/// The arguments that the user has given this program.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if lock(&HISTORY).to_replay.is_some() {
        arguments.pop();
    }
    arguments
}

/// The arguments that make a copy of this program serve the current run.
pub fn worker_arguments() -> Vec<OsString> {
    arguments_of_copy(WORKER_FLAG)
}

/// The arguments that make a copy of this program keep a hosted fixture.
pub fn keeper_arguments() -> Vec<OsString> {
    arguments_of_copy(KEEPER_FLAG)
}

fn arguments_of_copy(flag: &str) -> Vec<OsString> {
    let endings = serde_json::to_string(&lock(&HISTORY).ended).expect("endings are plain numbers and names");
    arguments().into_iter().chain([format!("{flag}{endings}").into()]).collect()
}
