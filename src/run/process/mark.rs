//! The usual progress of a worker, in a few numbers: one action has passed, and the next has begun.
//!
//! There is a mark for every step, and serde is slow in a debug build. Encoding marks with it makes `--isolate` take
//! half as long again, so they are the one thing that cwt packs by hand.

use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_core::step_table::HookId;
use cwt_results::record::{ActionResult, Attempt};

use crate::run::protocol::WorkerId;

pub type Encoded = [u64; 4];

pub struct Mark {
    pub worker: WorkerId,
    /// How many responses its process had sent before it.
    pub responses: u32,
    /// The action that has passed, and when that began. The first mark of a task has none.
    passed: Option<(Action, Duration)>,
    now: Duration,
    /// The last mark of a task has none.
    next: Option<Action>,
}

impl Mark {
    /// The mark that says all that is in the progress, if one can.
    pub fn of(worker: WorkerId, responses: u32, progress: &Attempt) -> Option<Self> {
        let is_plain = |result: &ActionResult| {
            result.outcome.is_passed() && result.attachments.is_empty() && encode_action(Some(result.action)) != NONE
        };
        let passed = match progress.actions.as_slice() {
            [] => None,
            [result] if is_plain(result) => Some((result.action, result.started)),
            _ => return None,
        };
        let next = match &progress.running {
            None => None,
            Some(running) if is_plain(running) => Some(running.action),
            Some(_) => return None,
        };
        let is_all = progress.output.is_empty() && progress.comparisons.is_empty();
        is_all.then_some(Self { worker, responses, passed, now: progress.ended, next })
    }

    /// What it says, with room for this many actions.
    pub fn progress(&self, actions: usize) -> Attempt {
        let mut progress = Attempt::new(self.now);
        progress.actions.reserve_exact(actions);
        self.add_to(&mut progress);
        progress
    }

    pub fn add_to(&self, progress: &mut Attempt) {
        if let Some((action, started)) = self.passed {
            let mut result = ActionResult::new(action, Status::Passed, started);
            result.ended = self.now;
            progress.actions.push(result);
        }
        progress.running = self.next.map(|action| ActionResult::new(action, Status::Passed, self.now));
        progress.ended = self.now;
    }

    pub fn encode(&self) -> Encoded {
        let (passed, started) = match self.passed {
            Some((action, started)) => (Some(action), started),
            None => (None, Duration::ZERO),
        };
        [
            (self.worker.0 as u64) << 32 | self.responses as u64,
            (encode_action(passed) as u64) << 32 | encode_action(self.next) as u64,
            started.as_nanos() as u64,
            self.now.as_nanos() as u64,
        ]
    }

    pub fn decode([sender, actions, started, now]: Encoded) -> Self {
        Self {
            worker: WorkerId((sender >> 32) as usize),
            responses: sender as u32,
            passed: decode_action((actions >> 32) as u32).map(|action| (action, Duration::from_nanos(started))),
            now: Duration::from_nanos(now),
            next: decode_action(actions as u32),
        }
    }
}

// An action's two lowest bits give its kind, and the others its number.
const NONE: u32 = 0;
const STEP: u32 = 1;
const HOOK: u32 = 2;
const TEARDOWN: u32 = 3;

fn encode_action(action: Option<Action>) -> u32 {
    match action {
        Some(Action::Step(position)) => position << 2 | STEP,
        Some(Action::Hook(HookId(id))) => id << 2 | HOOK,
        Some(Action::Teardown) => TEARDOWN,
        _ => NONE,
    }
}

fn decode_action(code: u32) -> Option<Action> {
    match code & 3 {
        STEP => Some(Action::Step(code >> 2)),
        HOOK => Some(Action::Hook(HookId(code >> 2))),
        TEARDOWN => Some(Action::Teardown),
        _ => None,
    }
}
