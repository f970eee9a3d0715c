//! What goes through a worker process's pipes.

use std::ffi::OsString;
use std::io::{self, Write};

use cwt_core::exec::{Answer, Recipe};
use cwt_os::packed;
use serde::{Deserialize, Serialize};

use super::mark::Encoded;
use crate::run::protocol::{Reply, Request, Setup};

/// Ends the worker's first line. Anything before it was printed by the program's own `main`.
pub const GREETING: &str = "cwt worker ready";

/// What the parent writes.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Setup {
        setup: Setup,
        /// The path of the [trail](super::trail).
        trail: OsString,
    },
    /// A file comes before its first scenario, so an edit during the run changes nothing.
    Source {
        file: usize,
        path: String,
        text: String,
    },
    Request(Request),
    /// The handle of a hosted fixture.
    Hosted(Recipe, Answer),
}

/// What the worker writes.
#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Reply(Reply),
    /// Asks for the handle of a hosted fixture.
    Hosted(Recipe),
    /// The last [mark](super::mark) of a task.
    Done(Encoded),
}

/// Writes a message and flushes it. [`packed::read`] reads it.
pub fn send(pipe: &mut dyn Write, message: &impl Serialize) -> io::Result<()> {
    packed::write(pipe, message)?;
    pipe.flush()
}
