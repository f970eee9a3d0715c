//! A temporary folder of features, and what the binary does in it.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

/// A flag that changes nothing, for a run on threads, and the one for a run in worker processes.
pub const MODES: [&str; 2] = ["--test", "--isolate"];

pub struct Project(cwt_test_support::TestFolder);

impl Project {
    pub fn empty() -> Self {
        Self(cwt_test_support::TestFolder::create())
    }

    /// A project whose features/a.feature has this text.
    pub fn with(text: &str) -> Self {
        Self::empty().and("features/a.feature", text)
    }

    /// A feature with a scenario for each `[@tags ]name: step; step`.
    pub fn of(scenarios: &[&str]) -> Self {
        Self::with(&feature(scenarios))
    }

    pub fn and(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    /// What the steps have noted, joined by `, `. Reading it empties it.
    pub fn journal(&self) -> String {
        let lines = self.read("journal").lines().collect::<Vec<_>>().join(", ");
        self.write("journal", "");
        lines
    }

    /// Waits until the journal has a line that starts so, and gives the rest of that line.
    pub fn wait_for(&self, start: &str) -> String {
        eventually(|| self.read("journal").lines().find_map(|line| Some(line.strip_prefix(start)?.to_owned())))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command_for(Path::new(crate::PROBE));
        command.args(arguments);
        command
    }

    /// Nothing of the surrounding test run's settings may reach the binary.
    pub fn command_for(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        cwt_test_support::reset_signals(&mut command);
        for (name, _) in std::env::vars_os() {
            if ["CWT_", "NEXTEST", "GITHUB_", "RUST_", "CARGO_PKG", "CARGO_MANIFEST", "NO_COLOR", "CLICOLOR"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
            {
                command.env_remove(name);
            }
        }
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with(&self, variable: (&str, &str), arguments: &[&str]) -> Ran {
        self.command(arguments).env(variable.0, variable.1).output().unwrap().into()
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }
}

pub fn feature(scenarios: &[&str]) -> String {
    let scenario = |short: &&str| {
        let (heading, steps) = short.rsplit_once(": ").unwrap();
        let (tags, name): (Vec<_>, Vec<_>) = heading.split(' ').partition(|word| word.starts_with('@'));
        let steps: String = steps.split("; ").map(|step| format!("    * {step}\n")).collect();
        format!("  {}\n  Scenario: {}\n{steps}", tags.join(" "), name.join(" "))
    };
    format!("Feature: F\n{}", scenarios.iter().map(scenario).collect::<String>())
}

/// The minute only keeps a broken build from hanging.
pub fn eventually<T>(attempt: impl Fn() -> Option<T>) -> T {
    let tries = (0..12_000).map(|_| attempt().ok_or_else(|| std::thread::sleep(Duration::from_millis(5))));
    tries.flatten().next().expect("it has not happened in a minute")
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    fn check(self, holds: bool, expectation: String) -> Self {
        let end = |text: &str| (text.len().saturating_sub(4000)..).find_map(|at| text.get(at..)).unwrap().to_owned();
        assert!(
            holds,
            "expected {expectation}\n-- status {:?}\n-- stdout\n{}\n-- stderr\n{}",
            self.code,
            end(&self.stdout),
            end(&self.stderr)
        );
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.check(holds, format!("status {code}"))
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.check(holds, format!("{text:?} on stdout"))
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.check(holds, format!("{text:?} on stderr"))
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.check(holds, format!("no {text:?}"))
    }

    #[track_caller]
    pub fn never_warns(self) -> Self {
        let holds = self.stderr.is_empty();
        self.check(holds, "nothing on stderr".into())
    }

    /// The names of the scenarios that were shown, joined by spaces.
    pub fn scenarios(&self) -> String {
        let names = self
            .stdout
            .lines()
            .filter_map(|line| line.strip_prefix("Scenario")?.split_once(": ")?.1.split("  ").next());
        names.collect::<Vec<_>>().join(" ")
    }

    /// Stdout without the run's time, which ends it.
    pub fn untimed(&self) -> String {
        self.stdout.rsplit_once("finished in ").map_or(&*self.stdout, |(rest, _)| rest).to_owned()
    }

    /// Stdout as one JSON value a line.
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
            .collect()
    }
}

/// A Messages report in which the scenarios have taken these seconds, in the order of their tries.
pub fn retimed(report: &str, seconds: &[u64]) -> String {
    let mut seconds = seconds.iter();
    let retime = |line: &str| {
        let mut envelope: serde_json::Value = serde_json::from_str(line).unwrap();
        let mut set = |kind: &str, seconds: &mut dyn FnMut() -> u64| {
            if let Some(message) = envelope.get_mut(kind) {
                message["timestamp"] = serde_json::json!({ "seconds": seconds(), "nanos": 0 });
            }
        };
        set("testCaseStarted", &mut || 0);
        set("testCaseFinished", &mut || *seconds.next().unwrap());
        format!("{envelope}\n")
    };
    report.lines().map(retime).collect()
}
