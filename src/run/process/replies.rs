//! What the parent learns of a worker process, from its pipe and its two files, in the order in which it happened.

use std::fs::File;
use std::io::Read;

use cwt_core::exec::Recipe;
use cwt_results::record::Attempt;

use super::mark::Mark;
use super::trail;
use super::wire::FromWorker;
use crate::run::protocol::{Reply, TaskState, WorkerId};

pub struct Replies {
    trail: trail::Reader,
    output: File,
    /// How many responses have been dealt with.
    responses: u32,
}

impl Replies {
    pub fn new(trail: trail::Reader, output: File) -> Self {
        Self { trail, output, responses: 0 }
    }

    /// The progress that is only in the trail.
    pub fn progress(&mut self) -> Vec<Reply> {
        self.trail.take(self.responses).into_iter().map(running).collect()
    }

    /// Passes on the progress that came before a response, and then that.
    pub fn pass_on(&mut self, response: FromWorker, reply: &dyn Fn(Reply), ask: &dyn Fn(Recipe)) {
        let mut earlier = self.trail.take(self.responses);
        self.responses += 1;
        let last = match response {
            FromWorker::Reply(last) => Some(last),
            FromWorker::Hosted(recipe) => {
                ask(recipe);
                None
            }
            // The whole of a quick scenario makes one reply.
            FromWorker::Done(mark) => {
                let mark = Mark::decode(mark);
                let begun = earlier.pop_if(|(worker, _)| *worker == mark.worker);
                let mut progress = begun.map_or_else(|| Attempt::new(Default::default()), |(_, progress)| progress);
                mark.add_to(&mut progress);
                Some(Reply::Progress { worker: mark.worker, progress, state: TaskState::Done })
            }
        };
        for progress in earlier {
            reply(running(progress));
        }
        if let Some(mut last) = last {
            if let Reply::Progress { progress, state: TaskState::Done, .. } = &mut last {
                progress.output.insert_str(0, &self.take_output());
            }
            reply(last);
        }
    }

    /// What has been printed since the last call.
    pub fn take_output(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = self.output.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

fn running((worker, progress): (WorkerId, Attempt)) -> Reply {
    Reply::Progress { worker, progress, state: TaskState::Running }
}
