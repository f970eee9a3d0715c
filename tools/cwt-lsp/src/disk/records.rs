//! Reads what test runs have left in the target folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use cwt_core::target_record::{RUNNERS_ENDING, STEPS_ENDING, StepRecord, SuiteRecord, VERSION};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Stamp, stamp};
use crate::project::Target;

/// The step tables that have been read, by their paths.
#[derive(Default)]
pub struct Records(HashMap<PathBuf, (Stamp, Option<Arc<StepRecord>>)>);

/// The parts of a target's record that an editor needs.
#[derive(Deserialize)]
pub struct TargetRecord {
    version: u32,
    root: PathBuf,
    program: String,
    built: Option<SystemTime>,
    runners: BTreeMap<String, RunnerRecord>,
    #[serde(skip)]
    steps_path: PathBuf,
}

#[derive(Deserialize)]
struct RunnerRecord {
    suites: Vec<SuiteRecord>,
}

/// Those of every profile, with and without `--target`.
pub fn find(build_folders: &[PathBuf]) -> Vec<TargetRecord> {
    let inside = |folder: &PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut profiles: Vec<_> = build_folders.iter().flat_map(inside).collect();
    profiles.extend(profiles.clone().iter().filter(|folder| !folder.join(".fingerprint").exists()).flat_map(inside));
    let record = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.strip_suffix(RUNNERS_ENDING)?;
        let record = read::<TargetRecord>(&path).filter(|record| record.version == VERSION)?;
        let steps_path = path.with_file_name(format!("{name}{STEPS_ENDING}"));
        Some(TargetRecord { root: dunce::canonicalize(&record.root).ok()?, steps_path, ..record })
    };
    profiles.iter().flat_map(|profile| inside(&profile.join("cwt"))).filter_map(record).collect()
}

impl Records {
    /// The target, with what its newest build that has run says.
    pub fn added_to(&mut self, target: &Target, all: &[TargetRecord]) -> Target {
        let own =
            all.iter().filter(|it| it.root == target.folder && it.program.replace('-', "_") == target.source.name);
        let Some(record) = own.max_by_key(|record| record.built) else { return target.clone() };
        let recorded_suites = record.runners.values().flat_map(|runner| runner.suites.clone()).collect();
        Target { recorded_suites, recorded_steps: self.steps(&record.steps_path), ..target.clone() }
    }

    fn steps(&mut self, path: &Path) -> Option<Arc<StepRecord>> {
        let now = stamp(path);
        if let Some((_, steps)) = self.0.get(path).filter(|(known, _)| *known == now) {
            return steps.clone();
        }
        let steps = read::<StepRecord>(path).filter(|steps| steps.version == VERSION).map(unraw).map(Arc::new);
        self.0.insert(path.to_owned(), (now, steps.clone()));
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

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&stamp(path).and_then(|_| std::fs::read(path).ok())?).ok()
}
