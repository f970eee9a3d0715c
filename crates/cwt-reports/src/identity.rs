//! What tells one feature file's results from all others, for CI servers that follow a test from run to run.

use std::collections::BTreeMap;

use cwt_plan::{Plan, Test};

/// It does not depend on which other files are in the run, so shards and filtered runs agree on it.
#[derive(Default)]
pub struct Identity {
    /// These two may be empty.
    pub package: String,
    pub suite: String,
    /// From the workspace's root.
    pub path: String,
    /// How often the report has had the same three before, as when two runners of a program run one file.
    repeats: usize,
}

impl Identity {
    /// That of what fails a run outside its scenarios.
    pub fn of_faults(package: &str) -> Self {
        Self { package: package.to_owned(), path: "cwt".to_owned(), ..Self::default() }
    }

    /// The package, the suite and the path, as far as there are any.
    pub fn joined(&self, separator: &str) -> String {
        self.joined_with(separator, &self.path)
    }

    /// Jenkins takes what follows the last dot for a class, and what comes before it for a package.
    pub fn class_name(&self) -> String {
        self.joined_with(".", self.path.strip_suffix(".feature").unwrap_or(&self.path))
    }

    fn joined_with(&self, separator: &str, path: &str) -> String {
        let parts: Vec<&str> = [&self.package, &self.suite, path].into_iter().filter(|part| !part.is_empty()).collect();
        let number = if self.repeats == 0 { String::new() } else { format!(" #{}", self.repeats + 1) };
        parts.join(separator) + &number
    }
}

/// The identities that a report has given out.
#[derive(Default)]
pub struct Identities(BTreeMap<String, usize>);

impl Identities {
    /// A new one for the file of this test.
    pub fn next(&mut self, plan: &Plan, test: &Test) -> Identity {
        let suite = &plan.suites[plan.files[test.id.file].suite];
        let path = suite.path_in_workspace(&plan.case(test).header.path);
        let first = Identity { package: suite.package.clone(), suite: suite.name.clone(), path, repeats: 0 };
        let count = self.0.entry(first.class_name()).or_default();
        Identity { repeats: std::mem::replace(count, *count + 1), ..first }
    }
}
