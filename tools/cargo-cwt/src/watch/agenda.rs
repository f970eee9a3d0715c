//! What is still to be done, and in which order. Nothing here does any of it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::inputs::Key;
use super::saves::{FileKind, kind_of};

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Build,
    /// With the files of Rust that have been edited since the last such run.
    All(BTreeSet<PathBuf>),
    /// The scenarios that have changed in these features.
    Changed(BTreeSet<PathBuf>),
    Failures,
    /// The features that have failures, with `--update`.
    Update,
}

/// A job stays on the agenda until it has been done without being cancelled.
pub struct Agenda {
    needs_build: bool,
    /// After a build error there is nothing to do until the user does something.
    is_stuck: bool,
    all: Option<BTreeSet<PathBuf>>,
    features: BTreeSet<PathBuf>,
    asked_for: Option<Job>,
}

impl Agenda {
    pub fn new() -> Self {
        let all = Some(BTreeSet::new());
        Self { needs_build: true, is_stuck: false, all, features: BTreeSet::new(), asked_for: None }
    }

    pub fn is_full_run_due(&self) -> bool {
        self.all.is_some()
    }

    pub fn ask_for_all(&mut self) {
        self.all.get_or_insert_default();
        self.features.clear();
    }

    /// Takes the next job off the agenda.
    pub fn take(&mut self) -> Option<Job> {
        match () {
            () if self.is_stuck => None,
            () if std::mem::take(&mut self.needs_build) => Some(Job::Build),
            () if !self.features.is_empty() => Some(Job::Changed(std::mem::take(&mut self.features))),
            () => self.asked_for.take().or_else(|| self.all.take().map(Job::All)),
        }
    }

    /// Puts back a job that has been cancelled.
    pub fn put_back(&mut self, job: Job) {
        match job {
            Job::Build => self.needs_build = true,
            Job::All(edited) => self.all.get_or_insert_default().extend(edited),
            Job::Changed(features) => self.features.extend(features),
            // What a key has asked for is out of date now. Above all, nothing is updated behind the user's back.
            Job::Failures | Job::Update => {}
        }
    }

    pub fn enter_build(&mut self, has_succeeded: bool) {
        self.is_stuck = !has_succeeded && !self.needs_build;
        self.needs_build |= !has_succeeded;
        self.ask_for_all();
    }

    /// Tells whether the save makes the job in progress pointless. `is_run` says if a feature is some target's.
    pub fn enter_save(&mut self, file: PathBuf, doing: Option<&Job>, is_run: bool) -> bool {
        let is_building = doing == Some(&Job::Build);
        match kind_of(&file) {
            None => false,
            Some(FileKind::LockFile) if is_building => false,
            Some(FileKind::Code | FileKind::LockFile) => {
                self.all.get_or_insert_default().insert(file);
                (self.needs_build, self.is_stuck, self.asked_for) = (true, false, None);
                true
            }
            Some(FileKind::Feature) => {
                self.features.insert(file);
                self.is_stuck = false;
                // An update writes features itself, and a step may write one that is only its data.
                is_run && !is_building && doing != Some(&Job::Update)
            }
        }
    }

    /// Tells whether the key cancels the job in progress.
    pub fn enter_key(&mut self, key: Key, doing: Option<&Job>) -> bool {
        let is_building = doing == Some(&Job::Build);
        self.is_stuck = false;
        match key {
            // The build takes in what is not watched, such as the file of an `include_str!`.
            Key::All => (self.needs_build, self.asked_for) = (self.needs_build || !is_building, None),
            Key::Failures => self.asked_for = Some(Job::Failures),
            Key::Update => self.asked_for = Some(Job::Update),
            Key::Quit => return true,
        }
        // The other two need the failures that the run in progress is finding.
        key == Key::All && !is_building
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths<const N: usize>(names: [&str; N]) -> BTreeSet<PathBuf> {
        names.map(PathBuf::from).into()
    }

    fn built() -> Agenda {
        let mut agenda = Agenda::new();
        assert_eq!(agenda.take(), Some(Job::Build));
        agenda.enter_build(true);
        agenda
    }

    #[test]
    fn a_whole_run_that_a_feature_has_cancelled_follows_that_feature() {
        let mut agenda = built();
        let all = agenda.take().unwrap();
        assert!(agenda.enter_save("a.feature".into(), Some(&all), true));
        agenda.put_back(all.clone());
        assert_eq!([(); 3].map(|()| agenda.take()), [Some(Job::Changed(paths(["a.feature"]))), Some(all), None]);
    }

    #[test]
    fn nothing_runs_on_an_old_build() {
        let mut agenda = built();
        agenda.enter_save("a.rs".into(), None, false);
        assert_eq!(agenda.take(), Some(Job::Build));
        agenda.enter_build(false);
        assert_eq!(agenda.take(), None);
        agenda.enter_save("a.feature".into(), None, true);
        assert_eq!(agenda.take(), Some(Job::Build));
        agenda.enter_build(true);
        assert_eq!([agenda.take(), agenda.take()], [Some(Job::All(paths(["a.rs"]))), None]);
    }

    #[test]
    fn what_a_job_writes_does_not_cancel_it() {
        let mut agenda = built();
        assert!(!agenda.enter_save("Cargo.lock".into(), Some(&Job::Build), false));
        assert!(!agenda.enter_save("a.feature".into(), Some(&Job::Update), true));
        assert!(!agenda.enter_save("data.feature".into(), Some(&Job::Failures), false));
        assert!(agenda.enter_save("Cargo.lock".into(), Some(&Job::Failures), false));
    }
}
