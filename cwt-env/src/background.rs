//! Work on another thread, for a caller that may not want to wait until it ends.

use cwt_core::lean::boxed;
use cwt_core::lean::channel::{Receiver, channel};

/// Starts the work on a thread of its own. If it panics, the channel closes with no result.
pub fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, result) = channel();
    std::thread::spawn(boxed(move || sender.send(work())));
    result
}
