//! `--isolate`: each host is a copy of this program.
//!
//! ```text
//! parent ─ requests ─► standard input    worker process
//!        ◄─ replies ── standard output
//!        ◄─ marks ──── the trail, a file
//!        ◄─ prints ─── standard error, a file
//! ```
//!
//! A quick scenario takes less time than waking another thread does. So it wakes each of the two processes once: the
//! thread that reads a reply writes the next request, and the thread that has run a scenario reads the next.

mod child;
mod mark;
mod parent;
mod replies;
mod requests;
mod sources;
mod trail;
mod wire;

pub use self::child::serve;
pub use self::parent::{Launch, Process};
