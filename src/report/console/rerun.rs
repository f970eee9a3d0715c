//! The shell command that runs one scenario again.

use std::path::Path;

use crate::options::{EngineChoice, Options};
use crate::suite::workspace::program_name;
use crate::suite::{Suite, Test};

pub struct Rerun {
    /// The flags without which the scenario might end otherwise.
    flags: Vec<String>,
}

impl Rerun {
    pub fn new(options: &Options) -> Self {
        let flags = [
            options.isolate.then(|| "--isolate".to_owned()),
            options.timeout.map(|limit| format!("--timeout {}", limit.as_secs_f64())),
            options.execution.step_delay.map(|delay| format!("--step-delay {}", delay.as_millis())),
            (options.execution.engine == EngineChoice::Both).then(|| "--engine both".to_owned()),
        ];
        Self { flags: flags.into_iter().flatten().collect() }
    }

    pub fn command<'a>(&'a self, suite: &'a Suite) -> impl Fn(&Test) -> String + 'a {
        let start = program(&suite.workspace.root);
        move |test| {
            let header = &suite.case(test).header;
            let not_a_flag = if header.path.starts_with('-') { "./" } else { "" };
            let place = quoted(&format!("{not_a_flag}{}:{}", header.path, header.location.line));
            let ignored = test.policy.has_ignore_tag.then_some("--include-ignored");
            [start.as_str(), &place]
                .into_iter()
                .chain(ignored)
                .chain(self.flags.iter().map(String::as_str))
                .collect::<Vec<_>>()
                .join(" ")
        }
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.escape_debug().to_string(), String::from)
}

/// The cargo command that starts this program, or else its own path.
fn program(root: &Path) -> String {
    let path = std::env::current_exe().unwrap_or_default();
    let is_in = |folder: &str| path.parent().is_some_and(|parent| parent.ends_with(folder));
    let (name, manifest) = (program_name(), std::fs::read_to_string(root.join("Cargo.toml")).unwrap_or_default());
    let package = std::env::var("CARGO_PKG_NAME").ok().filter(|package| manifest.contains(package.as_str()));
    // The file's name has `_` where the target's may have `-`, and a target with no harness is always in the manifest.
    let target = manifest.split(['"', '\'']).rfind(|word| word.replace('-', "_") == name);
    match (package, target) {
        (Some(package), Some(target)) if is_in("deps") => format!("cargo test -p {package} --test {target} --"),
        (Some(package), _) if is_in("examples") => format!("cargo run -p {package} --example {name} --"),
        _ => quoted(&path.to_string_lossy()),
    }
}
