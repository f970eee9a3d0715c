//! What each test target says about itself for the others, and for editors: its runners, their suites and features.
//!
//! Only a target's own `main` knows these, so each run leaves them in a file of the state folder.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use cwt_core::target_record::SuiteRecord;
use cwt_core::target_record::{RUNNERS_ENDING, STEPS_ENDING, VERSION};
use cwt_project::workspace::{fingerprint, program_name, state_folder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::select::Condition;
use super::{Declaration, step_record};
use crate::definitions::Scope;

#[derive(Default, Serialize, Deserialize)]
pub struct TargetRecord {
    version: u32,
    /// The package's folder, which the features' paths start from.
    root: PathBuf,
    program: String,
    /// When the program that wrote this was built.
    pub built: Option<SystemTime>,
    /// By name, the runners that this build has been seen to start.
    pub runners: BTreeMap<String, RunnerRecord>,
    /// Those of earlier builds, which may be gone.
    pub earlier_runners: BTreeMap<String, RunnerRecord>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunnerRecord {
    /// What `Runner::args` has given it besides the process's arguments.
    pub arguments: Vec<String>,
    pub suites: Vec<SuiteRecord>,
}

impl RunnerRecord {
    pub fn of(arguments: &[String], suites: &[Declaration]) -> Self {
        let record = |suite: &Declaration| SuiteRecord {
            name: suite.name.clone(),
            features: suite.paths.clone(),
            module: if let Scope::Module(module) = suite.scope() { Some(module) } else { None },
        };
        Self { arguments: arguments.to_vec(), suites: suites.iter().map(record).collect() }
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        let declare = |suite: &SuiteRecord| Declaration {
            name: suite.name.clone(),
            paths: suite.features.clone(),
            ..Declaration::default()
        };
        self.suites.iter().map(declare).collect()
    }
}

impl TargetRecord {
    /// A record that is missing, damaged or of another version is empty.
    pub fn read(program: &str, root: &Path) -> Self {
        read(&path(program, root, RUNNERS_ENDING)).filter(|record: &Self| record.version == VERSION).unwrap_or_default()
    }

    /// Enters a runner of this program. Nothing is written if it is known already, or the folder is no package.
    pub fn enter(root: &Path, name: &str, runner: &RunnerRecord) -> io::Result<()> {
        let (program, built) = (program_name(), std::env::current_exe()?.metadata()?.modified().ok());
        let mut record = Self::read(&program, root);
        if record.built.is_none() && !root.join("Cargo.toml").exists() {
            return Ok(());
        } else if record.built != built {
            record.earlier_runners.extend(std::mem::take(&mut record.runners));
            // Definitions change only with a build, so no later run spends any time on them.
            let (path, steps) = (path(&program, root, STEPS_ENDING), step_record::of_this_program(root));
            let steps = serde_json::to_vec(&steps)?;
            if std::fs::read(&path).ok().as_ref() != Some(&steps) {
                write_bytes(&path, &steps)?;
            }
        } else if record.runners.get(name) == Some(runner) {
            return Ok(());
        }
        record.earlier_runners.remove(name);
        record.runners.insert(name.to_owned(), runner.clone());
        write(
            &path(&program, root, RUNNERS_ENDING),
            &Self { version: VERSION, root: root.into(), program, built, ..record },
        )
    }
}

/// What a program has selected with `--failed`. The targets after it cannot work that out, since it has renewed its list.
#[derive(Serialize, Deserialize)]
pub struct Rerun {
    version: u32,
    /// The id of the cargo command, if that is known.
    command: Option<String>,
    met: BTreeSet<Condition>,
}

impl Rerun {
    pub fn write(root: &Path, command: Option<String>, met: BTreeSet<Condition>) -> io::Result<()> {
        write(&path(&program_name(), root, "rerun.json"), &Self { version: VERSION, command, met })
    }

    pub fn met_by(program: &str, root: &Path, command: Option<&str>) -> BTreeSet<Condition> {
        let is_current = |rerun: &Self| rerun.version == VERSION && rerun.command.as_deref() == command;
        read(&path(program, root, "rerun.json")).filter(is_current).map(|rerun| rerun.met).unwrap_or_default()
    }
}

/// Members of a workspace share a target folder, and often a target's name.
pub fn path(program: &str, root: &Path, ending: &str) -> PathBuf {
    let root: PathBuf = root.components().collect();
    state_folder().join(format!("{program}-{}.{ending}", fingerprint(&root.to_string_lossy())))
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

fn write(path: &Path, content: &impl Serialize) -> io::Result<()> {
    write_bytes(path, &serde_json::to_vec(content)?)
}

fn write_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(state_folder())?;
    cwt_os::whole_file::write(path, bytes)
}
