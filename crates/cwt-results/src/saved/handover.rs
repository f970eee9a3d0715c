//! What `cargo cwt test` and the programs that it starts tell each other.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SavedProblem;

/// The folder in which a program is to leave its journals. Only a program that can run features has this text in it.
pub const FOLDER_VARIABLE: &str = "CARGO_CWT_HANDOVER_FOLDER";
/// The file name of that program. Whatever its steps start inherits the variables, and must not heed them.
pub const PROGRAM_VARIABLE: &str = "CARGO_CWT_HANDOVER_PROGRAM";
/// The folder in which the user has started the tool.
pub const START_VARIABLE: &str = "CARGO_CWT_HANDOVER_START";

pub const SELECTION_EXTENSION: &str = "selection";

/// What one run has selected. Whether an empty selection is an error depends on those of the others.
#[derive(Serialize, Deserialize)]
pub struct Selected {
    pub scenarios: usize,
    /// Whether the user has allowed that nothing is selected, or has asked for one shard, which may be empty.
    pub may_be_empty: bool,
    /// The errors that it would have given by itself.
    pub emptiness: Vec<SavedProblem>,
    /// The tool's path arguments at which it has found nothing.
    #[serde(default)]
    pub missing: Vec<String>,
}

/// The folder, if the tool has started this very program.
pub fn folder() -> Option<PathBuf> {
    // The tool looks for this text in the program, so the optimiser must leave it whole.
    let folder = std::env::var_os(std::hint::black_box(FOLDER_VARIABLE))?;
    let is_meant = std::env::current_exe().ok()?.file_name()? == std::env::var_os(PROGRAM_VARIABLE)?;
    is_meant.then(|| folder.into())
}

/// Whether the tool has given this argument to every target.
pub fn is_from_tool(argument: &str) -> bool {
    folder().is_some() && std::env::args_os().skip(1).any(|given| given == argument)
}

/// The folder in which the user has typed this argument, if the tool has passed it on.
pub fn start_of(argument: &str) -> Option<PathBuf> {
    start().filter(|_| is_from_tool(argument))
}

/// The folder in which the user has started the tool, if that has started this very program.
pub fn start() -> Option<PathBuf> {
    std::env::var_os(START_VARIABLE).filter(|_| folder().is_some()).map(PathBuf::from)
}

impl Selected {
    pub fn leave_in(&self, folder: &Path) -> std::io::Result<()> {
        std::fs::write(super::journal::new_path(folder, SELECTION_EXTENSION), serde_json::to_vec(self)?)
    }
}
