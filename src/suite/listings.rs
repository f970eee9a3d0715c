//! What nextest's listings tell the test processes of the same run.
//!
//! A test process sees one scenario, so only the listings know all that the run has selected.

use std::io;
use std::path::Path;
use std::time::Duration;

use cwt_plan::{Identity, Whole};
use cwt_project::store::{self, Store};
use cwt_project::workspace::fingerprint;

/// Nothing says when a run has ended, so its folder is kept for this long.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// Leaves one runner's share of the whole for the run's test processes.
pub fn leave(run: &str, runner: &Identity, whole: &Whole) -> io::Result<()> {
    let store = Store::of_this_program();
    remove_old_runs(&store.folder(store::LISTINGS));
    store.file(store::LISTINGS, Path::new(&fingerprint(run)).join(file_name(runner))).write(whole)
}

/// What all the listings of a run have left. `None` if this runner's is not among them, or if one cannot be read.
pub fn read(run: &str, runner: &Identity) -> Option<Whole> {
    let store = Store::of_this_program();
    let folder = store.folder(store::LISTINGS).join(fingerprint(run));
    let mut whole = Whole::default();
    for entry in folder.read_dir().ok()? {
        let path = entry.ok()?.path();
        if path.extension().is_some_and(|extension| extension == "json") {
            whole.add(&store.file(store::LISTINGS, path).read()?);
        }
    }
    whole.selections.iter().any(|selection| selection.runner == *runner).then_some(whole)
}

fn file_name(Identity { package, target, runner, .. }: &Identity) -> String {
    format!("{}.json", fingerprint(&format!("{package} {target} {runner}")))
}

/// What is left over only takes up room, so a failure here is no error.
fn remove_old_runs(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|modified| modified.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
