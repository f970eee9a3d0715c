//! A condition that selects nothing here is no error if it selects something in another runner of the same command.

use std::collections::BTreeSet;
use std::sync::Mutex;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::lock;
use cwt_project::options::{Options, Task};
use cwt_project::workspace::invocation::Invocation;
use cwt_project::workspace::{Company, TestTarget, Workspace};

use super::discover::FoundFile;
use super::peer::Peer;
use super::select::{Condition, Emptiness, Selection};
use super::target_record::Rerun;
use crate::runs;

/// What has selected something in this program's runners so far.
static MET: Mutex<BTreeSet<Condition>> = Mutex::new(BTreeSet::new());

/// The errors that are put off in the hope of a later runner, with their messages.
static PUT_OFF: Mutex<Vec<(Condition, String)>> = Mutex::new(Vec::new());

/// The errors that stand if `main` ends now. This never waits for a lock, since the process may be exiting.
pub fn errors_put_off() -> Option<String> {
    let put_off = PUT_OFF.try_lock().ok().filter(|errors| !errors.is_empty())?;
    Some(put_off.iter().map(|(_, message)| format!("error: {message}\n")).collect())
}

/// Tells the runners after this one what it has selected.
pub fn announce(selection: &Selection, workspace: &Workspace, options: &Options) {
    lock(&PUT_OFF).retain(|(condition, _)| !selection.met.contains(condition));
    let mut met = lock(&MET);
    met.extend(selection.met.iter().cloned());
    if options.only_failed && options.task == Task::Run {
        // If the state folder cannot be written, the list is not renewed either.
        let _ = Rerun::write(&workspace.root, command_id(), met.clone());
    }
}

/// Leaves a file to another runner of this program. It is an error if none takes it.
pub fn hand_over(file: &FoundFile) {
    let condition = asked_for(file);
    let (met, mut put_off) = (lock(&MET), lock(&PUT_OFF));
    if !met.contains(&condition) && put_off.iter().all(|(known, _)| *known != condition) {
        let message = format!("{} was left to a runner that `main` has not started", file.shown);
        put_off.push((condition, message + "; to run it in every runner, start its path with `..`"));
    }
}

pub fn take_over(file: &FoundFile) {
    let condition = asked_for(file);
    lock(&PUT_OFF).retain(|(known, _)| *known != condition);
    lock(&MET).insert(condition);
}

fn asked_for(file: &FoundFile) -> Condition {
    Condition::File(file.real.to_string_lossy().into_owned())
}

fn command_id() -> Option<String> {
    Invocation::of_this_process().map(|invocation| invocation.id)
}

/// Turns each of the selection's emptinesses that another runner makes up for into a note.
pub fn excuse(selection: &mut Selection, runner: &str, workspace: &Workspace, options: &Options) {
    let is_open = |selection: &Selection| selection.emptiness.iter().any(|empty| empty.condition.is_some());
    selection.excuse(&lock(&MET), "an earlier runner of this program");
    if !is_open(selection) {
        return;
    }
    // nextest has started this program for a test that this program has listed.
    let company = if options.start.nextest_test().is_some() { Company::default() } else { workspace.company() };
    let met_by = |target: &TestTarget| {
        let mut met: BTreeSet<_> = Peer::all_in(target, workspace.top_folder()).iter().flat_map(Peer::meets).collect();
        if options.only_failed {
            met.extend(Rerun::met_by(&target.program_name(), &target.folder, command_id().as_deref()));
        }
        met
    };
    let doubt = if company.is_guessed { "; cwt cannot see whether cargo runs that target" } else { "" };
    for target in &company.targets {
        if is_open(selection) {
            let who = match options.start.handover() {
                Some(_) => "any other target that `cargo cwt test` runs".to_owned(),
                None => format!("{target}{doubt}"),
            };
            selection.excuse(&met_by(target), &who);
        }
    }
    if is_open(selection) && runs::may_have_later_runners() {
        let later = Peer::recorded_beside(runner, workspace).into_iter().chain([Peer::yet_to_come(workspace)]);
        let met = later.flat_map(|peer| peer.meets()).collect();
        for (condition, problem) in selection.excuse(&met, "any later runner of this program") {
            let mut put_off = lock(&PUT_OFF);
            if put_off.iter().all(|(known, _)| *known != condition) {
                put_off.push((condition, format!("{}, in any runner of this program", problem.message)));
            }
        }
    }
    for target in company.left_out.iter().filter(|_| options.start.nextest_test().is_none()) {
        let met = if is_open(selection) { met_by(target) } else { break };
        for empty in selection.emptiness.iter_mut().filter(|empty| empty.is_in(&met)) {
            empty.problem.help =
                Some(format!("that may select something in {target}, which this command does not run"));
        }
    }
}

impl Emptiness {
    fn is_in(&self, met: &BTreeSet<Condition>) -> bool {
        self.condition.as_ref().is_some_and(|condition| met.contains(condition))
    }
}

impl Selection {
    /// Gives the errors that have become notes.
    fn excuse(&mut self, met: &BTreeSet<Condition>, who: &str) -> Vec<(Condition, Diagnostic)> {
        let excused = self.emptiness.extract_if(.., |empty| empty.is_in(met));
        let excused: Vec<_> = excused.filter_map(|empty| Some((empty.condition?, empty.problem))).collect();
        self.notes
            .extend(excused.iter().map(|(_, problem)| format!("here {}, so that is left to {who}", problem.message)));
        excused
    }
}
