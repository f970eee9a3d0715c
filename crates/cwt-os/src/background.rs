//! Work on another thread, for a caller that may not want to wait until it ends.

use std::sync::mpsc::{Receiver, Sender, channel};

/// Starts the work on a thread of its own. If it panics, the channel closes with no result.
pub fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    Background::start().run(work)
}

/// A thread that does one piece of work after another, and ends when it is dropped and has none left.
#[derive(Clone)]
pub struct Background(Sender<Box<dyn FnOnce() + Send>>);

impl Background {
    /// Starts the thread.
    pub fn start() -> Self {
        let (sender, queue) = channel::<Box<dyn FnOnce() + Send>>();
        std::thread::spawn(move || {
            while let Ok(work) = queue.recv() {
                work();
            }
        });
        Self(sender)
    }

    /// Queues the work. If it or earlier work panics, the channel closes with no result.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let (sender, result) = channel();
        let _ = self.0.send(Box::new(move || _ = sender.send(work())));
        result
    }
}
