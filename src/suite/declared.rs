//! The suites that a runner has been given, with its defaults filled in.

use std::collections::BTreeMap;
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::exec::{Library, Scenario};
use cwt_project::features;
use cwt_project::records::SuiteRecord;

use crate::callback::Callback;
use crate::definitions::closures::Hook;
use crate::definitions::{Definitions, Origin};

/// Features, and the definitions to run them with, as far as `main` has said.
#[derive(Debug, Default, Clone)]
pub struct Declaration {
    /// Empty for the runner's own.
    pub name: String,
    pub definitions: Option<Definitions>,
    /// Its files, folders and globs, and the paths of its features from memory.
    pub paths: Vec<String>,
    /// The features from memory, by their paths.
    pub texts: BTreeMap<String, Arc<str>>,
    pub hooks: Vec<Hook>,
    pub filters: Vec<Callback<Scenario, bool>>,
    /// What is wrong with the way that it is declared.
    pub problems: Vec<Diagnostic>,
}

/// There is at least one. A runner that names none has one without a name.
pub struct Suites {
    pub list: Vec<Declaration>,
    /// What is wrong with the way that they are declared.
    pub problems: Vec<Diagnostic>,
}

impl Declaration {
    /// The module that all its definitions are in, if it names one.
    pub fn module(&self) -> Option<&str> {
        if let Origin::Module(module) = &self.definitions.as_ref()?.origin { Some(module) } else { None }
    }

    pub fn library(&self) -> Arc<Library> {
        match &self.definitions {
            Some(definitions) => definitions.library(&self.hooks),
            None => Definitions::all().library(&self.hooks),
        }
    }

    pub fn add_text(&mut self, name: &str, gherkin: String) {
        match features::path_in_memory(name) {
            Ok(path) if self.texts.contains_key(&path) => self.problems.push(
                Diagnostic::error(format!("two features from memory are named `{}`", clip(name)))
                    .help("give each call of `text` a name of its own"),
            ),
            Ok(path) => {
                self.texts.insert(path.clone(), gherkin.into());
                self.paths.push(path);
            }
            Err(problem) => self.problems.push(problem),
        }
    }

    pub fn record(&self) -> SuiteRecord {
        let has_computed_steps = self.definitions.as_ref().is_some_and(|it| it.origin == Origin::Computed);
        SuiteRecord {
            name: self.name.clone(),
            features: self.paths.clone(),
            module: self.module().map(str::to_owned),
            is_computed: has_computed_steps || !self.filters.is_empty(),
        }
    }

    /// Another program's suite, as far as it decides which scenarios run.
    pub fn of_record(record: &SuiteRecord) -> Self {
        Self { name: record.name.clone(), paths: record.features.clone(), ..Self::default() }
    }

    /// What follows `NAME::` in a word that starts so.
    pub fn strip_from<'a>(&self, word: &'a str) -> Option<&'a str> {
        word.strip_prefix(&self.name).filter(|_| !self.name.is_empty())?.strip_prefix("::")
    }
}

impl Suites {
    /// A suite takes from the runner's `own` declaration what it does not say itself. Hooks and filters add up.
    pub fn new(own: Declaration, mut list: Vec<Declaration>) -> Self {
        let of_each =
            |it: &Declaration| [&it.problems[..], it.definitions.as_ref().map_or(&[], |it| &it.problems)].concat();
        let mut problems: Vec<_> = list.iter().chain([&own]).flat_map(of_each).collect();
        if list.is_empty() {
            return Self { list: vec![own], problems };
        }
        problems.extend((0..list.len()).filter_map(|at| check_name(&list[at].name, &list[..at])));
        // Otherwise what the runner names would be left out in silence.
        if !own.paths.is_empty() && list.iter().all(|suite| !suite.paths.is_empty()) {
            problems.push(unused("features"));
        }
        if own.definitions.is_some() && list.iter().all(|suite| suite.definitions.is_some()) {
            problems.push(unused("definitions"));
        }
        for suite in &mut list {
            suite.definitions = suite.definitions.take().or_else(|| own.definitions.clone());
            if suite.paths.is_empty() {
                suite.paths.clone_from(&own.paths);
                suite.texts.clone_from(&own.texts);
            }
            suite.hooks.extend(&own.hooks);
            suite.filters.extend(own.filters.iter().cloned());
        }
        Self { list, problems }
    }

    /// The suite that a word such as `lib::` stands for.
    pub fn named_by(&self, word: &str) -> Option<&Declaration> {
        self.list.iter().find(|suite| suite.strip_from(word) == Some(""))
    }

    /// The words that stand for the suites, for a message.
    pub fn choices(&self) -> String {
        self.list.iter().map(|suite| format!("`{}::`", suite.name)).collect::<Vec<_>>().join(" or ")
    }
}

/// A name starts test names, so it must be one word on a command line, and look like no flag or path.
fn check_name(name: &str, earlier: &[Declaration]) -> Option<Diagnostic> {
    if name.is_empty() || name.starts_with('-') || !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    {
        let problem = Diagnostic::error(format!("{:?} cannot be a suite's name", clip(name)));
        return Some(problem.help("give `Suite::new` letters, digits, `_` and `-`, with no `-` at the start"));
    }
    earlier.iter().any(|suite| suite.name == name).then(|| {
        Diagnostic::error(format!("two suites are named `{name}`")).help("give each `Suite::new` a name of its own")
    })
}

fn unused(method: &str) -> Diagnostic {
    Diagnostic::error(format!("no suite uses the runner's {method}, since each has its own"))
        .help(format!("remove the call of `Runner::{method}`, or add a suite that does not call `{method}`"))
}
