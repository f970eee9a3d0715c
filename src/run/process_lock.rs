//! `@serial` and `@lock` across processes, for nextest, which starts one for each scenario.

use std::fs::File;
use std::io;

use crate::suite::Policy;
use crate::suite::workspace::{fingerprint, state_folder};

/// Waits for the scenario's turn, which lasts while the files are open. Every process locks in
/// the same order, so there is no deadlock.
pub fn wait_for_turn(policy: &Policy) -> io::Result<Vec<File>> {
    std::fs::create_dir_all(state_folder())?;
    let open = |name: &str| File::create(state_folder().join(format!("{}.lock", fingerprint(name))));
    let everything = open("")?;
    if policy.is_serial {
        everything.lock()?
    } else {
        everything.lock_shared()?
    }
    let mut files = vec![everything];
    for name in &policy.locks {
        let file = open(name)?;
        file.lock()?;
        files.push(file);
    }
    Ok(files)
}
