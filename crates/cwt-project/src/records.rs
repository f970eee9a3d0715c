//! What a run records about its target, for the other targets and for tools that cannot link its steps.
//!
//! The record is two files. Every run reads the [`TargetRecord`], so the large [`StepRecord`] is kept apart from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::store::{self, Store};

/// The runners that one build of a target has been seen to start.
#[derive(Debug, Serialize, Deserialize)]
pub struct TargetRecord {
    /// The package's folder, which the features' paths start from.
    pub root: PathBuf,
    /// The program's name, without cargo's hash.
    pub program: String,
    /// The program's file.
    pub executable: PathBuf,
    /// When that was written.
    pub built: SystemTime,
    /// By name.
    pub runners: BTreeMap<String, RunnerRecord>,
}

/// One call of `Runner::run`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RunnerRecord {
    /// There is at least one.
    pub suites: Vec<SuiteRecord>,
    /// Whether its `main` has given it other arguments than the process's. They may name other features.
    pub has_own_arguments: bool,
    /// Whether its last run was one of `--failed` that had something to run.
    pub has_rerun_failures: bool,
}

impl TargetRecord {
    /// `None` if the target has not run with this version of cwt.
    pub fn read(store: &Store, program: &str, package: &Path) -> Option<Self> {
        store.file_of_target(program, package, store::RUNNERS).read()
    }

    /// Whether neither the program nor the file with its `main` has changed since.
    pub fn is_current(&self, source: &Path) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        modified(&self.executable) == Some(self.built) && modified(source) <= Some(self.built)
    }
}

/// The definitions of one program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    /// Every step definition that is linked.
    pub steps: Vec<RecordedStep>,
    /// Every custom parameter type that is linked.
    pub parameter_types: Vec<RecordedParameter>,
}

/// Features, and the definitions to run them with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SuiteRecord {
    /// Its name, which may be empty.
    pub name: String,
    /// The files, folders and globs that `main` names. None stands for the default folders.
    pub features: Vec<String>,
    /// The module that its definitions are in, unless it has them all.
    pub module: Option<String>,
    /// Whether code decides at run time which definitions it has, or which scenarios.
    #[serde(default)]
    pub is_computed: bool,
}

/// A step definition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    /// `given`, `when`, `then` or `step`.
    pub attribute: String,
    /// The pattern.
    pub pattern: String,
    /// Whether the pattern is a regex.
    pub is_regex: bool,
    /// The function's name.
    pub function: String,
    /// A number that the stacked attributes of one function share.
    pub function_number: usize,
    /// The type of each of the function's parameters.
    pub signature: Vec<String>,
    /// The doc comment.
    pub doc: String,
    /// Where it is.
    pub place: RecordedPlace,
}

/// A custom parameter type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedParameter {
    /// The name between the braces.
    pub name: String,
    /// The regex.
    pub regex: String,
    /// What it stands for.
    pub description: String,
    /// The Rust type.
    pub type_name: String,
    /// Where it is.
    pub place: RecordedPlace,
}

/// Where an attribute is, or the call of the macro that made it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedPlace {
    /// The file's whole path.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// That line without its indentation, by which it can be found after the file has been edited.
    pub text: String,
    /// The module's path.
    pub module: String,
}
