//! The parent's messages to a worker process.
//!
//! They are made under the run's lock, where nothing may block. So they wait in a queue for a thread that may.

use std::io::BufWriter;
use std::process::ChildStdin;
use std::sync::{Arc, Mutex};

use cwt_core::lock;
use cwt_plan::Plan;

use super::wire::{self, ToWorker};
use crate::run::protocol::{Request, Task};

#[derive(Default)]
pub struct Queue {
    messages: Vec<ToWorker>,
    /// Whether a thread is sure to write them, without being woken.
    is_attended: bool,
}

impl Queue {
    /// Says whether a thread must be woken to write it.
    pub fn add(&mut self, message: ToWorker) -> bool {
        self.messages.push(message);
        !self.is_attended
    }
}

pub struct Requests {
    queue: Arc<Mutex<Queue>>,
    plan: Arc<Plan>,
    input: Mutex<Input>,
}

struct Input {
    pipe: BufWriter<ChildStdin>,
    /// For each of the plan's files, whether the worker has it.
    has_file: Vec<bool>,
}

impl Requests {
    pub fn new(queue: Arc<Mutex<Queue>>, plan: Arc<Plan>, pipe: ChildStdin) -> Self {
        let input = Input { pipe: BufWriter::new(pipe), has_file: vec![false; plan.files.len()] };
        Self { queue, plan, input: Mutex::new(input) }
    }

    /// Does the work, and then writes the messages that it has led to.
    pub fn write_after(&self, work: impl FnOnce()) {
        lock(&self.queue).is_attended = true;
        work();
        self.write();
    }

    /// Writes the messages that wait. One that cannot be written shows as the death that is its cause.
    pub fn write(&self) {
        let Input { pipe, has_file } = &mut *lock(&self.input);
        let Queue { messages, .. } = std::mem::take(&mut *lock(&self.queue));
        for message in &messages {
            if let ToWorker::Request(Request::Start { task: Task::Scenario { id, .. }, .. }) = message
                && !std::mem::replace(&mut has_file[id.file], true)
            {
                let source = &self.plan.files[id.file].source;
                let file = ToWorker::Source {
                    file: id.file,
                    path: source.path.to_string(),
                    text: source.saved().into_owned(),
                };
                let _ = wire::send(pipe, &file);
            }
            let _ = wire::send(pipe, message);
        }
    }
}
