//! What `cargo cwt test` and the programs that it starts tell each other.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SavedProblem;

/// The folder in which a program is to leave its journals. Only a program that can run features has this text in it.
pub const FOLDER_VARIABLE: &str = "CARGO_CWT_HANDOVER_FOLDER";
/// The file name of that program. Whatever its steps start inherits the variables, and must not heed them.
pub const PROGRAM_VARIABLE: &str = "CARGO_CWT_HANDOVER_PROGRAM";

pub const SELECTION_EXTENSION: &str = "selection";

/// What one run has selected. Whether an empty selection is an error depends on those of the others.
#[derive(Serialize, Deserialize)]
pub struct Selected {
    pub scenarios: usize,
    /// Whether the user has allowed that nothing is selected, or has asked for one shard, which may be empty.
    pub may_be_empty: bool,
    /// The errors that it would have given by itself.
    pub emptiness: Vec<SavedProblem>,
}

/// The folder, if the tool has started this very program.
pub fn folder() -> Option<PathBuf> {
    // The tool looks for this text in the program, so the optimiser must leave it whole.
    let folder = std::env::var_os(std::hint::black_box(FOLDER_VARIABLE))?;
    let is_meant = std::env::current_exe().ok()?.file_name()? == std::env::var_os(PROGRAM_VARIABLE)?;
    is_meant.then(|| folder.into())
}

impl Selected {
    pub fn leave_in(&self, folder: &Path) -> std::io::Result<()> {
        std::fs::write(super::journal::new_path(folder, SELECTION_EXTENSION), serde_json::to_vec(self)?)
    }
}
