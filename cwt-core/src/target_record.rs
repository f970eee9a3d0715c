//! What a test run leaves in the target folder about its target, as far as tools that cannot link its steps read it.
//!
//! The record is two files of one name. Every run reads the first, so the large step table is kept apart from it.

use serde::{Deserialize, Serialize};

/// The ending of the file with the target's runners and their suites.
pub const RUNNERS_ENDING: &str = "target.json";

/// The ending of the file with its [`StepRecord`].
pub const STEPS_ENDING: &str = "steps.json";

/// The version of both files. A reader passes over a file of any other.
pub const VERSION: u32 = 1;

/// The definitions of one program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    /// See [`VERSION`].
    pub version: u32,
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
