//! Reads what test runs have left in the target folder.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use cwt_project::records::{StepRecord, TargetRecord};
use cwt_project::store::{self, Store, StoredFile};

use super::{Stamp, cargo_features, stamp};
use crate::project::Target;

/// The step tables that have been read, by their paths.
#[derive(Default)]
pub struct Records(HashMap<PathBuf, (Stamp, Option<Arc<StepRecord>>)>);

/// A target's record in one profile.
pub struct Recorded {
    /// The real path of its package.
    package: PathBuf,
    record: TargetRecord,
    steps: StoredFile,
}

/// Those of every profile, with and without `--target`.
pub fn find(build_folders: &[PathBuf]) -> Vec<Recorded> {
    let inside = |folder: &PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut profiles: Vec<_> = build_folders.iter().flat_map(inside).collect();
    profiles.extend(profiles.clone().iter().filter(|folder| !folder.join(".fingerprint").exists()).flat_map(inside));
    let in_store = |store: Store| {
        store.files_of_targets(store::RUNNERS).filter_map(move |file| {
            let record: TargetRecord = stamp(&file.path).and_then(|_| file.read())?;
            let steps = store.file_of_target(&record.program, &record.root, store::STEPS);
            Some(Recorded { package: dunce::canonicalize(&record.root).ok()?, record, steps })
        })
    };
    profiles.iter().map(|profile| Store::of_profile(profile)).flat_map(in_store).collect()
}

impl Records {
    /// The target, with what its newest build that has run says.
    pub fn added_to(&mut self, target: &Target, all: &[Recorded]) -> Target {
        let is_own =
            |it: &&Recorded| it.package == target.folder && it.record.program.replace('-', "_") == target.source.name;
        let Some(newest) = all.iter().filter(is_own).max_by_key(|it| it.record.built) else { return target.clone() };
        let recorded_suites = newest.record.runners.values().flat_map(|runner| runner.suites.clone()).collect();
        let mut target = Target { recorded_suites, recorded_steps: self.steps(&newest.steps), ..target.clone() };
        cargo_features::adopt(&mut target, &newest.record.executable);
        target
    }

    fn steps(&mut self, file: &StoredFile) -> Option<Arc<StepRecord>> {
        let now = stamp(&file.path);
        if let Some((_, steps)) = self.0.get(&file.path).filter(|(known, _)| *known == now) {
            return steps.clone();
        }
        let steps = now.and_then(|_| file.read()).map(unraw).map(Arc::new);
        self.0.insert(file.path.clone(), (now, steps.clone()));
        steps
    }
}

/// `module_path!` writes a name that is a keyword as `r#box`. Modules that are read from source have plain names.
fn unraw(mut record: StepRecord) -> StepRecord {
    let of_steps = record.steps.iter_mut().map(|step| &mut step.place);
    for place in of_steps.chain(record.parameter_types.iter_mut().map(|kind| &mut kind.place)) {
        place.module = place.module.replace("r#", "");
    }
    record
}
