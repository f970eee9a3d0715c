//! A scenario's folders, environment and programs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cwt::{Scenario, Vars, after, fixture};
use tempfile::TempDir;

use super::program::{Mode, Program};
use super::{command_line, lookup};
use crate::{Port, Result, TIMEOUT};

/// Each of these would lead a program to the user's real settings.
const USER_FOLDERS: [&str; 4] = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/// The state of the steps in this module. When its scenario ends, its programs are killed and its folders deleted.
#[derive(Debug)]
pub struct Cli {
    /// These are dropped before the folders that they may be using.
    pub(super) programs: Vec<Program>,
    /// The one that has ended last, which steps call "it".
    pub(super) ended: Option<usize>,
    pub(super) current: PathBuf,
    /// `None` takes a variable away.
    environment: BTreeMap<String, Option<OsString>>,
    pub(super) timeout: Duration,
    root: PathBuf,
    _root: TempDir,
}

#[fixture]
fn cli(vars: &mut Vars, _: &Port) -> std::io::Result<Cli> {
    let temporary = TempDir::with_prefix("cwt-")?;
    // A program that prints its folder prints the real path.
    let root = dunce::canonicalize(temporary.path())?;
    for name in ["dir", "home"] {
        std::fs::create_dir(root.join(name))?;
        vars.set(name, root.join(name).display());
    }
    let home = root.join("home");
    let mut environment = BTreeMap::from(USER_FOLDERS.map(|name| (name.to_owned(), None)));
    let homes: &[_] = if cfg!(windows) { &["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"] } else { &["HOME"] };
    environment.extend(homes.iter().map(|name| ((*name).to_owned(), Some(home.clone().into()))));
    environment.insert("PATH".to_owned(), lookup::search_path());
    let current = root.join("dir");
    Ok(Cli { programs: Vec::new(), ended: None, current, environment, timeout: TIMEOUT, root, _root: temporary })
}

impl Cli {
    /// Where a path leads from the folder in which programs start.
    ///
    /// # Errors
    /// If it leads out of the scenario's folders.
    pub fn path(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let mut whole = PathBuf::new();
        for part in self.current.join(&path).components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        if !whole.starts_with(&self.root) {
            return Err(
                format!("{} is outside the scenario's `${{dir}}` and `${{home}}`", path.as_ref().display()).into()
            );
        }
        Ok(whole)
    }

    /// Sets an environment variable for the programs that start from now on. The value is taken as it is.
    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.environment.insert(name.to_owned(), Some(value.into()));
    }

    /// Keeps an environment variable from the programs that start from now on.
    pub fn remove_env(&mut self, name: &str) {
        self.environment.insert(name.to_owned(), None);
    }

    /// How long a step waits for a program in the background. The default is 30 seconds.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// How the last program has ended, and exactly what it has printed.
    ///
    /// # Errors
    /// If none has ended.
    pub fn output(&self) -> Result<std::process::Output> {
        self.last()?.output()
    }

    pub(super) fn last(&self) -> Result<&Program> {
        match self.ended {
            Some(position) => Ok(&self.programs[position]),
            None if self.programs.is_empty() => Err("no program has run; add `When I run` before this step".into()),
            None => Err("the program is still in the background; stop it, or wait for it to end or for a line".into()),
        }
    }

    /// The position of the last program that was started, and that no step has waited for.
    pub(super) fn in_background(&self) -> Result<usize> {
        let found = self.programs.iter().rposition(|program| !program.is_waited_for());
        found.ok_or_else(|| "no program is in the background; add `Given I start` before this step".into())
    }

    /// Gives the new program's position.
    pub(super) fn spawn(&mut self, line: &str, vars: &Vars, mode: Mode) -> Result<usize> {
        let (name, arguments) = command_line::split(line, vars)?;
        let search_path = self.environment["PATH"].as_ref();
        let mut command = Command::new(lookup::find(&name, search_path, &self.current)?);
        command.args(arguments).current_dir(&self.current).env("PWD", &self.current);
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let program = Program::spawn(line, command, mode).map_err(|error| format!("cannot start `{name}`: {error}"))?;
        self.programs.push(program);
        self.ended = None;
        Ok(self.programs.len() - 1)
    }
}

/// A server that has crashed fails its scenario, even if no step has noticed.
#[after(name = "check on the programs")]
fn check_on_programs(scenario: &Scenario, cli: Option<&mut Cli>) -> Result {
    let Some(Cli { programs, .. }) = cli else { return Ok(()) };
    let has_failed = scenario.status().is_failure();
    let crash = programs.iter_mut().filter_map(Program::unnoticed_failure).last();
    if has_failed || crash.is_some() {
        programs.iter().for_each(|program| scenario.log(program.transcript()));
    }
    crash.map_or(Ok(()), |crash| Err(crash.into()))
}
