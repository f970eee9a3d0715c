//! What the dispatcher and its workers say to each other. It is the same for threads and processes.
//!
//! A *worker* is a thread that does one task at a time. A *host* is the process that it is in, with
//! that process's run hooks and run fixtures. Without `--isolate`, this process is the only host.
//! A host serves one suite, so this process is a new host for each.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::exec::Stray;
use cwt_core::outcome::Detail;
use cwt_core::step_table::HookId;
use cwt_plan::ScenarioId;
use cwt_project::options::Execution;
use cwt_results::record::Attempt;
use serde::{Deserialize, Serialize};

use crate::executor::sleep::Activity;
use crate::mutate::Instructions;

/// No two hosts of a run have the same number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HostId(pub usize);

impl HostId {
    /// Under `--isolate`, this process itself. It has no workers, and replies only with stray failures.
    pub const PARENT: Self = Self(usize::MAX);
}

/// No two workers of a run have the same number, so a late reply cannot pass for another worker's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkerId(pub usize);

/// What a host must know before its first request.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The place of its suite. A worker process has come through the same `main`, and so has the same suites.
    pub suite: usize,
    pub execution: Execution,
    pub before_all: Vec<HookId>,
    pub after_all: Vec<HookId>,
    /// Whether workers reply with [`Reply::Activity`]. It is of no use if a sleep lets no other scenario start.
    pub reports_sleep: bool,
    /// The package's folder.
    pub root: PathBuf,
    /// The source file that has started the run.
    pub caller: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Run the `#[before_all]` hooks.
    Open,
    /// Try a scenario once. In lockstep, wait for [`Request::Proceed`] before each hook and step.
    Scenario {
        id: ScenarioId,
        is_in_lockstep: bool,
        /// Whether no other scenario runs in its host meanwhile, so that the current folder can be put back.
        is_alone: bool,
        /// `Some` makes it a trial of `--mutate`.
        trial: Option<Box<Instructions>>,
    },
    /// Drop the fixtures of the feature in this file.
    CloseFeature(Arc<str>),
    /// Run the `#[after_all]` hooks, and drop the run fixtures.
    Close,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The first task for a worker also starts its thread. `now` sets the worker's clock.
    Start {
        worker: WorkerId,
        task: Task,
        now: Duration,
    },
    Proceed(WorkerId),
    /// Fail the running action as soon as it gives way.
    Cancel(WorkerId, Detail),
    /// Nothing waits for this worker any more, and it must call nothing more.
    Abandon(WorkerId),
    /// End the process. Only a worker process is asked to.
    Exit,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// What a worker has recorded since its last reply.
    Progress {
        worker: WorkerId,
        progress: Attempt,
        state: TaskState,
    },
    /// A worker has begun to wait in an async function, or has ended that.
    Activity(WorkerId, Activity),
    Pause(WorkerId, Pause),
    /// A worker whose scenario is expected to fail has called a step's own function, or that has returned.
    InStepFunction(WorkerId, bool),
    /// A worker's thread has died, or could not be started.
    Broken(WorkerId, String),
    /// The shared fixtures that the host has built and not dropped.
    Fixtures(Vec<String>),
    Stray(Stray),
}

/// Takes a host's replies to the dispatcher.
pub type Replier = Arc<dyn Fn(Reply) + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TaskState {
    Running,
    /// In lockstep, before an action.
    Waiting,
    Done,
}

/// A worker's [stopwatch](super::stopwatch) pauses or resumes. It is also paused until a task's first action.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Pause {
    Began,
    Ended {
        /// The length of all the task's pauses so far.
        total: Duration,
    },
}

/// How a worker process has ended.
#[derive(Debug)]
pub struct Death {
    /// Whether it had got as far as taking requests.
    pub had_started: bool,
    pub is_success: bool,
    /// Its exit status or signal, in words.
    pub cause: String,
    /// What it has printed since its last task ended.
    pub output: String,
}

/// The driver's handle on a host. No method may block, since the whole run waits meanwhile.
pub trait Host: Send {
    fn send(&mut self, request: Request);

    /// The progress that workers have not replied with by themselves.
    fn collect(&mut self) -> Vec<Reply> {
        Vec::new()
    }

    /// Ends the host's process, with all that it has started.
    fn kill(&mut self) {}
}
