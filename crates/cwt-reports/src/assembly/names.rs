//! What tells one feature file's results from all others, for CI servers that follow a test from run to run.

use std::collections::{HashMap, HashSet};

use super::part::FeatureKey;

/// It depends on no other file of the run, so shards and filtered runs agree on it.
#[derive(Default)]
pub struct FeatureName {
    /// It may be empty, and so may the suite.
    pub package: String,
    pub suite: String,
    /// From the workspace's root.
    pub path: String,
    /// How often the report has had the same three before, as when two runners of a program run one file.
    repeats: usize,
}

impl FeatureName {
    /// The name that a file has if the report has it only once.
    pub fn of(key: &FeatureKey) -> Self {
        Self { package: key.package.clone(), suite: key.suite.clone(), path: key.path.clone(), repeats: 0 }
    }

    /// That of what fails a run outside its scenarios.
    pub fn of_faults(package: &str) -> Self {
        Self { package: package.to_owned(), path: "cwt".to_owned(), ..Self::default() }
    }

    /// That of what `--mutate` has found.
    pub fn of_checks() -> Self {
        Self { path: "cwt --mutate".to_owned(), ..Self::default() }
    }

    /// That of the pass rate under `--baseline`.
    pub fn of_baseline() -> Self {
        Self { path: "cwt --baseline".to_owned(), ..Self::default() }
    }

    /// The package, the suite and the path, as far as there are any.
    pub fn joined(&self, separator: &str) -> String {
        self.joined_with(separator, &self.path)
    }

    /// Jenkins takes what follows the last dot for a class, and what comes before it for a package. So the path has none.
    pub fn class_name(&self) -> String {
        let stem = [".feature", ".feature.md"].into_iter().find_map(|extension| self.path.strip_suffix(extension));
        self.joined_with(".", &stem.unwrap_or(&self.path).replace('.', "_"))
    }

    fn joined_with(&self, separator: &str, path: &str) -> String {
        let parts: Vec<&str> = [&self.package, &self.suite, path].into_iter().filter(|part| !part.is_empty()).collect();
        let number = if self.repeats == 0 { String::new() } else { format!(" #{}", self.repeats + 1) };
        parts.join(separator) + &number
    }
}

/// A name for each key, and no two alike. Where two targets have run one file, the suites' names say which is which.
pub fn names_of(keys: &[&FeatureKey]) -> Vec<FeatureName> {
    let mut first_targets = HashMap::new();
    let mut ambiguous_suites = HashSet::new();
    for FeatureKey { runner, package, suite, path, .. } in keys {
        let first = *first_targets.entry((package, suite, path)).or_insert(&runner.target);
        if *first != runner.target {
            ambiguous_suites.extend([(package, first, suite), (package, &runner.target, suite)]);
        }
    }
    let mut uses = HashMap::new();
    let name = |key: &&FeatureKey| {
        let mut name = FeatureName::of(key);
        let target = &key.runner.target;
        if ambiguous_suites.contains(&(&key.package, target, &key.suite)) {
            name.suite = if key.suite.is_empty() { target.clone() } else { format!("{target}::{}", key.suite) };
        }
        let count = uses.entry(name.class_name()).or_insert(0);
        FeatureName { repeats: std::mem::replace(count, *count + 1), ..name }
    };
    keys.iter().map(name).collect()
}
