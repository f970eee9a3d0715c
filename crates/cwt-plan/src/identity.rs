//! Where a suite has run. A merge tells scenarios apart by this.

use serde::{Deserialize, Serialize};

/// Two suites with the same identity are one suite that has run twice, or in parts.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub package: String,
    pub target: String,
    /// Which of the program's runners it is in.
    pub runner: String,
    pub suite: String,
    /// A pass on one system says nothing about a failure on another.
    pub platform: String,
}

/// Which part of a suite has run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    pub index: usize,
    pub count: usize,
    /// A fingerprint of what was dealt. Under nextest there is none, since a process sees only its own scenario.
    pub selection: Option<String>,
    /// A fingerprint of the times by which it was dealt. Nothing if it was dealt by count.
    #[serde(default)]
    pub durations: Option<String>,
}

/// What a command that stops at a failure may leave out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// The same in all the runs of the command.
    pub command_id: String,
    /// Its other targets, each as a package and a program. Under nextest any scenario may be left out, so it is nothing.
    pub others: Option<Vec<(String, String)>>,
}

/// What a saved run says about a suite, besides its definitions.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub identity: Identity,
    pub shard: Option<Part>,
    /// The command that starts its program again. Empty if that is not known.
    pub command: String,
    /// The flags that a scenario needs in that command, to run as it did.
    #[serde(default)]
    pub flags: Vec<String>,
    /// Nothing if its command goes on after a failure.
    #[serde(default)]
    pub stop: Option<Stop>,
}

impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = [&self.package, &self.target, &self.suite].map(String::as_str);
        f.write_str(&names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join("::"))
    }
}
