//! Makes room for cwt in a workspace's `Cargo.lock`.
//!
//! For a new dependency from git, cargo holds the workspace's own dependencies at their locked versions. If cwt needs a later
//! one of any, cargo fails, and names that package alone.

use std::path::Path;

use crate::targets::{ask, cargo};

const CONFLICT: &str = "previously selected package `";

/// Updates only the packages that are in the way, and gives a line for the user if there were any.
///
/// Any other failure is left for the first build to explain.
pub fn make_room(root: &Path) -> Option<String> {
    root.join("Cargo.lock").exists().then_some(())?;
    let mut unlocked: Vec<String> = Vec::new();
    while let Err(error) = ask(cargo().args(["update", "--workspace"]).args(&unlocked).current_dir(root)) {
        let error = error.to_string();
        let (package, _) = error.split_once(CONFLICT)?.1.split_once('`')?;
        let spec = package.replacen(" v", "@", 1);
        (!unlocked.contains(&spec)).then_some(())?;
        unlocked.push(spec);
    }
    (!unlocked.is_empty())
        .then(|| format!("updated {} in Cargo.lock, since cwt needs later versions", unlocked.join(", ")))
}
