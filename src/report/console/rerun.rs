//! The shell command that runs one scenario again.

use crate::options::{EngineChoice, Options};
use crate::suite::workspace::shell_word;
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
        let start = suite.workspace.rerun_command();
        move |test| {
            let header = &suite.case(test).header;
            let not_a_flag = if header.path.starts_with('-') { "./" } else { "" };
            let place = shell_word(&format!("{not_a_flag}{}:{}", header.path, header.location.line));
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
