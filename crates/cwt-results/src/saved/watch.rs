//! What `cargo cwt watch` asks of a program, and what the program answers. Both are files in the folder of one run.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::saved::journal::new_path;
use cwt_core::outcome::Status;
use cwt_os::packed;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Each file starts with it. The tool and the library may be of different releases.
const VERSION: u32 = 3;

const REQUEST: &str = "watch.request";
const ANSWER_EXTENSION: &str = "answer";
/// Where there are no signals to send, a file of this name stands for Ctrl-C.
pub const CANCEL: &str = "watch.cancel";

/// Stands for all that a scenario does, and not for where it is.
pub type Key = u64;

/// Which of the scenarios that its arguments select a program is to run. All paths are real ones.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// All: the last failures first, and then those that use a definition in one of the `edited` files.
    All {
        /// Files of Rust.
        edited: BTreeSet<PathBuf>,
    },
    /// Those in these features, but for the `settled` ones.
    Part {
        /// They need not be there, nor be this program's.
        features: BTreeSet<PathBuf>,
        /// The scenarios to leave out.
        settled: BTreeSet<Key>,
    },
}

/// What one runner has found and done.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// Those that it has looked at, whether they could be read or not.
    pub features: Vec<SeenFeature>,
    /// The files of Rust that have its steps and hooks.
    pub definition_files: BTreeSet<PathBuf>,
    /// Whether an error has kept everything from running. Then the features have no scenarios.
    pub is_broken: bool,
    /// Whether something has failed that is neither a scenario nor a line of a feature.
    pub has_fault: bool,
}

/// A feature file, as one suite has read it.
#[derive(Serialize, Deserialize)]
pub struct SeenFeature {
    /// Its real path.
    pub path: PathBuf,
    /// Whether it has an error, such as a step that is read as description.
    pub has_error: bool,
    /// All that the arguments select, whether the request has left them out or not.
    pub scenarios: Vec<SeenScenario>,
}

/// A scenario, or a row of an outline.
#[derive(Serialize, Deserialize)]
pub struct SeenScenario {
    /// No other scenario of the program has the same.
    pub key: Key,
    /// With its suite's name before it, if that has one.
    pub name: String,
    /// The line of its heading or its row.
    pub line: u32,
    /// The name by which its feature calls the data file that has the row.
    pub data_file: Option<String>,
    /// `None` if it has not run.
    pub status: Option<Status>,
}

impl Request {
    /// Leaves it for the program that is going to be given this folder.
    pub fn leave_in(&self, folder: &Path) -> io::Result<()> {
        write(&folder.join(REQUEST), self)
    }

    /// `None` means that the program was not started by `cargo cwt watch`.
    pub fn find_in(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(REQUEST);
        path.exists().then(|| read(&path)).transpose()
    }
}

impl Answer {
    /// Leaves it in the folder that the tool has given the program.
    pub fn leave_in(&self, folder: &Path) -> io::Result<()> {
        write(&new_path(folder, ANSWER_EXTENSION), self)
    }

    /// One for each of the program's runners that has come to its end.
    pub fn all_in(folder: &Path) -> io::Result<Vec<Self>> {
        crate::saved::journal::paths_in(folder, ANSWER_EXTENSION)?.iter().map(|path| read(path)).collect()
    }
}

fn write(path: &Path, content: &impl Serialize) -> io::Result<()> {
    let bytes = packed::encode(content)?;
    std::fs::write(path, [&VERSION.to_le_bytes()[..], &bytes].concat())
}

fn read<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    match std::fs::read(path)?.strip_prefix(&VERSION.to_le_bytes()) {
        Some(bytes) => packed::decode(bytes),
        None => Err(io::Error::other("cargo-cwt and cwt-bdd are of different releases")),
    }
}
