//! What the analysis is told about a workspace. Everything else it works out from the text of files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_platform::Cfg;
use cwt_project::records::{StepRecord, SuiteRecord};

use crate::file::File;

/// The programs that might run features, and the libraries that might have steps.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Project {
    pub targets: Vec<Target>,
    pub libraries: Vec<Crate>,
}

/// A test, bench, example or binary of a package that depends on cwt, or on a library that does.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Target {
    pub package: String,
    /// The package's folder.
    pub folder: PathBuf,
    /// The name of cargo's flag for it, such as `test`.
    pub kind: String,
    pub name: String,
    pub required_features: Vec<String>,
    /// All the cargo features of its package.
    pub declared_features: BTreeSet<String>,
    /// Those that are on when only the required ones are asked for.
    pub default_features: BTreeSet<String>,
    /// Cargo's flags for the features that its last run had, where they are not the default ones.
    pub feature_flags: Vec<String>,
    pub source: Crate,
    /// The suites of its last build that has run.
    pub recorded_suites: Vec<SuiteRecord>,
    /// The definitions of that build.
    pub recorded_steps: Option<Arc<StepRecord>>,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Crate {
    /// The first part of its modules' paths.
    pub name: String,
    pub root: PathBuf,
    /// What holds for `#[cfg(…)]` when it is built with no flags.
    pub cfg: Vec<Cfg>,
    /// By the name that its source uses for each.
    pub dependencies: Vec<(String, Dependency)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Dependency {
    Cwt,
    /// One of the project's libraries, by its root file.
    Library(PathBuf),
    Other,
}

/// A feature file, with the path that its target's test names have for it.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundFeature {
    pub path: PathBuf,
    pub shown: String,
    /// Whether the default profile's `exclude` leaves it out.
    pub is_excluded: bool,
}

/// Where texts come from. The analysis asks after every keystroke, so answers must be quick.
pub trait Files {
    /// Gives the same `Arc` for as long as the file is unchanged.
    fn read(&mut self, path: &Path) -> Option<Arc<File>>;

    /// The features that a runner in this package's folder finds, given these default paths.
    fn features(&mut self, folder: &Path, paths: &[String]) -> Arc<[FoundFeature]>;
}
