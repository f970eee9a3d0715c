//! The keepers of runs that have ended.
//!
//! A keeper stops its fixture only after nextest has ended, so the next command may begin while the last server still
//! has its port. Nobody waits for the keeper of a run that is still going, so two runs cannot wait for each other.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use cwt_core::exec::{Answer, Hosting, Recipe};
use cwt_core::outcome::Cause;
use cwt_os::background::in_background;

use super::folder::{Folder, Lock};
use crate::hosted::owners::Owners;

const POLL: Duration = Duration::from_millis(20);
/// This is longer than a keeper gives itself to stop.
const PATIENCE: Duration = Duration::from_secs(240);

/// The folders of the keepers that are still stopping. Those that crashed or killed keepers have left are removed.
pub fn stopping() -> Vec<Folder> {
    let mut folders = Folder::of_ended_runs();
    let dead = folders.extract_if(.., |folder| !may_have_a_keeper(folder));
    dead.filter(Folder::has_had_a_keeper).for_each(|folder| folder.remove());
    folders
}

fn may_have_a_keeper(folder: &Folder) -> bool {
    folder.is_held(Lock::Alive).unwrap_or(true)
}

/// Waits until these keepers have stopped, for as long as the fixture `is_wanted`.
pub fn wait_for(keepers: &[Folder], is_wanted: &dyn Fn() -> bool) {
    let began = Instant::now();
    while keepers.iter().any(may_have_a_keeper) && is_wanted() {
        if began.elapsed() > PATIENCE {
            let note = "a hosted fixture of an earlier run of nextest has not stopped, and cwt waits no longer";
            return cwt_reports::print_notes(&[note.to_owned()]);
        }
        std::thread::sleep(POLL);
    }
}

/// Hosts fixtures in this process, once the keepers of earlier runs have stopped theirs.
pub struct AfterKeepers(pub Owners);

impl Hosting for AfterKeepers {
    fn ask(&self, recipe: &Recipe) -> Receiver<Answer> {
        let keepers = stopping();
        if keepers.is_empty() {
            return self.0.ask(recipe);
        }
        let owners = self.0.clone();
        let recipe = recipe.clone();
        in_background(move || {
            wait_for(&keepers, &|| true);
            owners.ask(&recipe).recv().unwrap_or_else(|_| Answer::failure(Cause::Error, "the run has ended"))
        })
    }
}
