//! `--isolate`: each host is a copy of this program.
//!
//! The copy reads requests from what was its standard input and writes replies to what was its
//! standard output, as MessagePack. What steps print goes to a file that the parent reads.

mod child;
mod parent;

use std::io::{self, Write};

use cwt_core::exec::{Answer, Recipe};
use serde::{Deserialize, Serialize};

pub use self::child::serve;
pub use self::parent::{Launch, Process};
use super::protocol::{Reply, Request, Setup};
use crate::packed;

/// Ends the worker's first line. Anything before it was printed by the program's own `main`.
const GREETING: &str = "cwt worker ready";

/// What the parent writes.
#[derive(Serialize, Deserialize)]
enum Letter {
    Setup(Setup),
    /// A file comes before its first scenario, so an edit during the run changes nothing.
    Source {
        file: usize,
        path: String,
        text: String,
    },
    Request(Request),
    Hosted(Recipe, Answer),
}

/// What the worker writes.
#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly every one is a reply, and none is kept")]
enum Response {
    Reply(Reply),
    /// Asks for the handle of a hosted fixture.
    Hosted(Recipe),
}

fn write(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    packed::write(stream, message)?;
    stream.flush()
}
