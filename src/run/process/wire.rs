//! What goes through a worker process's pipes.
//!
//! A message's first byte gives its form. Unoptimized, serde is slow beside a quick scenario,
//! so the two messages that every scenario has are a few plain numbers.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::time::Duration;

use cwt_core::exec::{Answer, Recipe};
use cwt_os::packed;
use cwt_plan::ScenarioId;
use serde::{Deserialize, Serialize};

use super::mark::Mark;
use super::matches::Matches;
use crate::run::protocol::{Reply, Request, Setup, WorkerId};

/// Ends the worker's first line. Anything before it was printed by the program's own `main`.
pub const GREETING: &str = "cwt worker ready";

const PACKED: u8 = 0;
const NUMBERS: u8 = 1;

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
    Hosted(Recipe, Answer),
    /// It takes the place of the request to start a scenario.
    #[serde(skip)]
    Scenario {
        worker: WorkerId,
        id: ScenarioId,
        now: Duration,
        matches: Matches,
    },
}

/// What the worker writes.
#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Reply(Reply),
    /// Asks for the handle of a hosted fixture.
    Hosted(Recipe),
    /// The last mark of a task.
    #[serde(skip)]
    Done(Mark),
}

impl ToWorker {
    pub fn write(&self, stream: &mut dyn Write) -> io::Result<()> {
        let Self::Scenario { worker, id: ScenarioId { file, entry, case }, now, matches } = self else {
            return write_packed(stream, self);
        };
        let numbers = [
            (worker.0 as u64).to_le_bytes(),
            (*file as u64).to_le_bytes(),
            (*entry as u64).to_le_bytes(),
            (*case as u64).to_le_bytes(),
            (now.as_nanos() as u64).to_le_bytes(),
            (matches.0.len() as u64).to_le_bytes(),
        ];
        write_numbers(stream, &numbers, &matches.0)
    }

    pub fn read(stream: &mut dyn Read) -> io::Result<Self> {
        let mut numbers = [[0; 8]; 6];
        if !read_numbers(stream, numbers.as_flattened_mut())? {
            return packed::read(stream);
        }
        let number = |position: usize| u64::from_le_bytes(numbers[position]);
        let mut matches = Matches(vec![[0; 8]; number(5) as usize]);
        stream.read_exact(matches.0.as_flattened_mut())?;
        Ok(Self::Scenario {
            worker: WorkerId(number(0) as usize),
            id: ScenarioId { file: number(1) as usize, entry: number(2) as usize, case: number(3) as usize },
            now: Duration::from_nanos(number(4)),
            matches,
        })
    }
}

impl FromWorker {
    pub fn write(&self, stream: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Done(mark) => write_numbers(stream, &mark.encode(), &[]),
            _ => write_packed(stream, self),
        }
    }

    pub fn read(stream: &mut dyn Read) -> io::Result<Self> {
        let mut numbers = super::mark::Encoded::default();
        if read_numbers(stream, numbers.as_flattened_mut())? {
            return Ok(Self::Done(Mark::decode(&numbers)));
        }
        packed::read(stream)
    }
}

fn write_packed(stream: &mut dyn Write, message: &impl Serialize) -> io::Result<()> {
    stream.write_all(&[PACKED])?;
    packed::write(stream, message)?;
    stream.flush()
}

fn write_numbers(stream: &mut dyn Write, numbers: &[[u8; 8]], more: &[[u8; 8]]) -> io::Result<()> {
    stream.write_all(&[NUMBERS])?;
    stream.write_all(numbers.as_flattened())?;
    stream.write_all(more.as_flattened())?;
    stream.flush()
}

/// Says whether the next message is numbers. If not, its packed value is still to be read.
fn read_numbers(stream: &mut dyn Read, numbers: &mut [u8]) -> io::Result<bool> {
    let mut form = [0];
    stream.read_exact(&mut form)?;
    match form {
        [PACKED] => Ok(false),
        [NUMBERS] => stream.read_exact(numbers).map(|()| true),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
