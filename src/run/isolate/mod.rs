//! `--isolate`: scenarios run in copies of this program, one at a time in each.
//!
//! A worker reads requests from what was its standard input and writes replies to what was its
//! standard output, a line of JSON each. What steps print goes to a file that the parent reads.

mod child;
mod parent;

use std::io::{self, Write};

use cwt_core::event::Event;
use cwt_core::outcome::Detail;
use cwt_core::step_table::HookId;
use serde::{Deserialize, Serialize};

pub use self::child::serve_if_worker;
pub(super) use self::parent::{Process, Remote};
use crate::options::Execution;

/// The last argument of a worker. The environment would not do: what steps start inherits it.
const WORKER_FLAG: &str = "--cwt-worker";

/// Ends the worker's first line. Anything before it was printed by the program's own `main`.
const GREETING: &str = "cwt worker ready";

#[derive(Serialize, Deserialize)]
enum Request {
    Begin {
        execution: Execution,
        before_all: Vec<HookId>,
    },
    /// The path and text of a file come with its first scenario, so an edit during the run changes nothing.
    Attempt {
        file: usize,
        source: Option<(String, String)>,
        line: u32,
    },
    Cancel(Detail),
    Finish {
        after_all: Vec<HookId>,
    },
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Event(Event),
    Done,
}

fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}
