//! Which suite a result is of, and where it has run.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Two suites with the same identity are one suite that has run twice, or in parts.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity {
    /// The package's name. Empty outside a package.
    pub package: String,
    /// The program's name, in which cargo has made each `-` a `_`.
    pub target: String,
    /// Which of the program's runners it is in.
    pub runner: String,
    /// Empty for a runner that has no named suites.
    pub suite: String,
    /// The processor and the operating system. A pass on one says nothing about a failure on another.
    pub platform: String,
}

impl Identity {
    /// The same for all the suites of its runner.
    pub fn of_runner(&self) -> Self {
        Self { suite: String::new(), ..self.clone() }
    }

    /// The same for all the runners of its target.
    pub fn of_target(&self) -> Self {
        Self { runner: String::new(), ..self.of_runner() }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [&self.package, &self.target, &self.suite].map(String::as_str);
        f.write_str(&names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join("::"))
    }
}

/// What a saved run says about a suite, besides its definitions.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// Which suite it is.
    pub identity: Identity,
    /// The command that starts its program again. Empty if that is not known.
    pub command: String,
    /// The flags that a scenario needs in that command, to run as it did.
    #[serde(default)]
    pub flags: Vec<String>,
    /// Which repetition of nextest's stress run it is. A repetition is no retry, so each has results of its own.
    #[serde(default)]
    pub stress_iteration: Option<u32>,
}
