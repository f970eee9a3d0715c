//! Work on another thread, for a caller that may not want to wait until it ends.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Starts the work on a thread of its own. If it panics, the channel closes with no result.
pub fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    Background::start().run(work)
}

/// Waits for a moment without sleeping, for a message that usually comes sooner than this thread could wake.
pub fn recv_soon<T>(receiver: &Receiver<T>) -> Option<T> {
    const MOMENT: Duration = Duration::from_micros(50);
    let start = Instant::now();
    while start.elapsed() < MOMENT {
        if let Ok(message) = receiver.try_recv() {
            return Some(message);
        }
        // The sender may be waiting for this core.
        std::thread::yield_now();
    }
    None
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
