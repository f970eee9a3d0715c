//! Runs one target, and passes signals on to it.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::judge::{Ended, Run};
use anyhow::Context;

use super::Target;

const POLL: Duration = Duration::from_millis(5);

/// The signals that ask this process to end.
#[derive(Default)]
pub struct Signals {
    /// The one that is yet to be passed on, or 0.
    pending: Arc<AtomicUsize>,
    has_come: Arc<AtomicBool>,
}

impl Signals {
    pub fn watch() -> io::Result<Self> {
        let signals = Self::default();
        let mut watched = signal_hook::consts::TERM_SIGNALS.to_vec();
        // Under `nohup`, which takes the terminal away, SIGHUP must stay ignored.
        #[cfg(unix)]
        watched.extend(io::stdout().is_terminal().then_some(signal_hook::consts::SIGHUP));
        for signal in watched.drain(..) {
            signal_hook::flag::register_usize(signal, Arc::clone(&signals.pending), signal as usize)?;
            signal_hook::flag::register(signal, Arc::clone(&signals.has_come))?;
        }
        Ok(signals)
    }

    pub fn has_come(&self) -> bool {
        self.has_come.load(Ordering::SeqCst)
    }

    /// Takes the one that is yet to be passed on.
    pub fn take(&self) -> Option<i32> {
        Some(self.pending.swap(0, Ordering::SeqCst) as i32).filter(|signal| *signal != 0)
    }

    /// Acts as if this one had come.
    pub fn raise(&self, signal: i32) {
        self.has_come.store(true, Ordering::SeqCst);
        self.pending.store(signal as usize, Ordering::SeqCst);
    }
}

/// Runs a target to its end. It leaves its results in `folder`, which is made. Without `signals` it keeps the terminal.
pub fn run(
    target: &Target,
    arguments: &[OsString],
    folder: PathBuf,
    signals: Option<&Signals>,
) -> anyhow::Result<Ended> {
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut command = target.launch.command(target.runner.as_ref());
    command.args(arguments).envs(Run::variables(&target.launch.program, &folder, target.is_only_target));
    let status = status_of(&mut command, signals).with_context(|| format!("cannot run {}", target.name))?;
    Ok(Ended { name: target.name.clone(), folder, status })
}

pub(super) fn status_of(command: &mut Command, signals: Option<&Signals>) -> io::Result<std::process::ExitStatus> {
    match signals {
        Some(signals) => spawn_apart(command).and_then(|child| wait(child, signals)),
        None => command.status(),
    }
}

fn wait(mut child: Child, signals: &Signals) -> io::Result<std::process::ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        match signals.take() {
            None => std::thread::sleep(POLL),
            Some(signal) => pass_on(signal, &child),
        }
    }
}

/// In this process's group it would get each Ctrl-C twice, and a second one means that it must not clean up.
fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    // A process of another group is stopped if it reads from the terminal.
    if io::stdin().is_terminal() {
        command.stdin(std::process::Stdio::null());
    }
    command.spawn()
}

#[cfg(unix)]
fn pass_on(signal: i32, child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It may have just ended.
    let _ = Signal::from_named_raw(signal).map(|signal| kill_process_group(Pid::from_child(child), signal));
}

/// The console has told all its processes.
#[cfg(windows)]
fn pass_on(_: i32, _: &Child) {}
