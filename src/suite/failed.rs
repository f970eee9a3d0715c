//! The list that `--failed` reads: the names of the tests that failed when they last ran.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use cwt_core::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::workspace::{Workspace, fingerprint, program_name, state_folder};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    failed: BTreeSet<String>,
}

/// Members of a workspace share a target folder, and often a target's name.
fn path(workspace: &Workspace) -> PathBuf {
    state_folder().join(format!("{}-{}.failed.json", program_name(), fingerprint(&workspace.root.to_string_lossy())))
}

fn parse(mut file: &File) -> io::Result<BTreeSet<String>> {
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    match serde_json::from_str(&text)? {
        Stored { version: VERSION, failed } => Ok(failed),
        Stored { version, .. } => Err(io::Error::other(format!("its format is version {version}"))),
    }
}

pub fn read(workspace: &Workspace) -> Result<BTreeSet<String>, Diagnostic> {
    let path = path(workspace);
    match File::open(&path).and_then(|file| file.lock_shared().and_then(|()| parse(&file))) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeSet::new()),
        result => result.map_err(|error| {
            Diagnostic::error(format!("cannot read {}: {error}", path.display())).help("run once without --failed")
        }),
    }
}

/// Whether a test has ever failed here.
pub fn exists(workspace: &Workspace) -> bool {
    path(workspace).exists()
}

/// Changes the list. It is locked meanwhile, since nextest runs many processes at once.
pub fn update(workspace: &Workspace, change: impl FnOnce(&mut BTreeSet<String>)) -> io::Result<()> {
    std::fs::create_dir_all(state_folder())?;
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path(workspace))?;
    file.lock()?;
    let mut failed = parse(&file).unwrap_or_default();
    change(&mut failed);
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(&serde_json::to_vec(&Stored { version: VERSION, failed })?)
}
