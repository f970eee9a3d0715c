//! Fetches a handle from its keeper, and starts that keeper if there is none yet.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use cwt_core::exec::{Answer, Hosting, Recipe};
use cwt_core::lock;
use cwt_core::outcome::Cause;
use cwt_os::background::in_background;
use cwt_os::platform;
use cwt_os::process::Process;

use super::earlier::AfterKeepers;
use super::folder::{Folder, Lock, NextestRun, Order};
use crate::hosted::owners::Owners;
use crate::role;

const POLL: Duration = Duration::from_millis(10);

/// Fetches handles from the keepers of this run of nextest.
pub struct Keepers {
    run_id: String,
    /// nextest's process. It is looked for late, since most scenarios never ask.
    process: OnceLock<Option<Process>>,
    /// Hosts the fixtures if nextest cannot be seen from here, since a keeper would not know when to end.
    fallback: AfterKeepers,
    asker: Arc<Asker>,
}

struct Asker {
    /// The current folder at the start of the run.
    current_folder: PathBuf,
    /// Which lock tells a keeper that this process still uses its fixture.
    kind: Lock,
    held: Mutex<Vec<File>>,
}

impl Keepers {
    /// For a test of the run that nextest has given this id.
    pub fn for_a_test(run_id: &str, fallback: Owners) -> Self {
        Self::new(run_id, OnceLock::new(), fallback, Lock::Tests)
    }

    /// For a keeper whose fixture takes other hosted fixtures.
    pub(super) fn for_a_keeper(run: &NextestRun) -> Self {
        Self::new(&run.id, Some(run.process).into(), Owners::default(), Lock::Keepers)
    }

    fn new(run_id: &str, process: OnceLock<Option<Process>>, fallback: Owners, kind: Lock) -> Self {
        let current_folder = std::env::current_dir().unwrap_or_else(|_| ".".into());
        let asker = Arc::new(Asker { current_folder, kind, held: Mutex::default() });
        Self { run_id: run_id.to_owned(), process, fallback: AfterKeepers(fallback), asker }
    }
}

impl Hosting for Keepers {
    fn ask(&self, recipe: &Recipe) -> Receiver<Answer> {
        let process = self.process.get_or_init(|| {
            Process::that_has_set("NEXTEST_RUN_ID", &self.run_id).or_else(|| {
                let note = "nextest's process cannot be seen from here, so hosted fixtures start for each test";
                cwt_reports::print_notes(&[note.to_owned()]);
                None
            })
        });
        let Some(process) = *process else { return self.fallback.ask(recipe) };
        let run = NextestRun { id: self.run_id.clone(), process };
        let asker = Arc::clone(&self.asker);
        let order = Order { run, recipe: recipe.clone() };
        in_background(move || {
            let unreachable =
                |error| Answer::failure(Cause::Error, format!("cannot reach the fixture's host: {error}"));
            asker.fetch(&order).unwrap_or_else(unreachable)
        })
    }
}

impl Asker {
    fn fetch(&self, order: &Order) -> io::Result<Answer> {
        let folder = Folder::open(order)?;
        let in_use = folder.lock_file(self.kind)?;
        in_use.lock_shared()?;
        lock(&self.held).push(in_use);
        // One asker at a time starts the keeper and watches it. If that one is killed, the next takes over.
        let turn = folder.lock_file(Lock::Turn)?;
        turn.lock()?;
        let mut child = if folder.has_had_a_keeper() { None } else { Some(self.spawn_keeper(&folder, order)?) };
        loop {
            // These are read before the answer, which a keeper may give just before it dies.
            let status = child.as_mut().map(Child::try_wait).transpose()?.flatten();
            let is_dead = match folder.has_had_a_keeper() {
                true => !folder.is_held(Lock::Alive)?,
                false => status.is_some() || child.is_none(),
            };
            match folder.read_answer()? {
                Some(answer) if !is_dead || answer.handle.is_err() => return Ok(answer),
                _ if is_dead => return record_death(&folder, child),
                _ => std::thread::sleep(POLL),
            }
        }
    }

    fn spawn_keeper(&self, folder: &Folder, order: &Order) -> io::Result<Child> {
        let log = folder.log_file()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(role::keeper_arguments()).current_dir(&self.current_folder);
        platform::spawn_detached(command.stdin(folder.write_order(order)?).stdout(log.try_clone()?).stderr(log))
    }
}

/// Makes the keeper's death the answer for the rest of the run. Only its parent can tell how it died.
fn record_death(folder: &Folder, keeper: Option<Child>) -> io::Result<Answer> {
    let mut cause = String::new();
    if let Some(mut keeper) = keeper {
        cause = format!(" ({})", keeper.wait()?);
        platform::kill_group_of(&keeper);
    }
    let answer = Answer::failure(Cause::Crash, format!("the process that hosts the fixture died{cause}"));
    folder.write_answer(answer)
}
