//! A program and all that it starts, as a process group.

use std::io::{self, Write};
pub use std::os::fd::OwnedFd as OwnedPipe;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{self, Pid};

use super::Signal;

/// Each line of its input lists the groups that live. The input ends when this process does, however that happens.
const GUARD: &str = r#"for group in $(tail -n 1); do kill -s KILL -- "-$group"; done"#;

/// Dropping it kills every process in it.
#[derive(Debug)]
pub struct Group(Pid);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // macOS marks a new pipe as not inherited only afterwards, so there another thread must not start a process meanwhile.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = cfg!(target_vendor = "apple").then(|| TURN.lock());
        guard().start()?;
        let child = command.process_group(0).spawn()?;
        let id = Pid::from_child(&child);
        guard().change(|groups| groups.push(id));
        Ok((child, Self(id)))
    }

    pub fn is_empty(&self) -> bool {
        process::test_kill_process_group(self.0).is_err()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The only error is that it is empty.
        let _ = process::kill_process_group(self.0, process::Signal::KILL);
        guard().change(|groups| groups.retain(|group| *group != self.0));
    }
}

pub fn signal(child: &Child, signal: Signal) -> io::Result<()> {
    Ok(process::kill_process(Pid::from_child(child), native(signal))?)
}

/// Whether a signal has ended it that no step has sent.
pub fn is_crash(status: ExitStatus, sent: &[Signal]) -> bool {
    status.signal().is_some_and(|number| sent.iter().all(|signal| native(*signal).as_raw() != number))
}

fn native(signal: Signal) -> process::Signal {
    match signal {
        Signal::Hup => process::Signal::HUP,
        Signal::Int => process::Signal::INT,
        Signal::Kill => process::Signal::KILL,
        Signal::Quit => process::Signal::QUIT,
        Signal::Term => process::Signal::TERM,
        Signal::Usr1 => process::Signal::USR1,
        Signal::Usr2 => process::Signal::USR2,
    }
}

/// A shell that kills the groups if this process is killed or aborts, since then nothing is dropped.
struct Guard {
    shell: Option<Child>,
    groups: Vec<Pid>,
}

fn guard() -> MutexGuard<'static, Guard> {
    static ONLY: Mutex<Guard> = Mutex::new(Guard { shell: None, groups: Vec::new() });
    ONLY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Guard {
    /// A run that is cut short kills all its children, and a later run of this process needs a new one.
    fn start(&mut self) -> io::Result<()> {
        if self.shell.as_mut().is_none_or(|shell| !matches!(shell.try_wait(), Ok(None))) {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", GUARD]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            // In a group of its own, it outlives a signal to that of this process.
            let started = shell.process_group(0).spawn();
            self.shell =
                Some(started.map_err(|error| io::Error::other(format!("/bin/sh is needed to clean up: {error}")))?);
        }
        Ok(())
    }

    fn change(&mut self, change: impl FnOnce(&mut Vec<Pid>)) {
        change(&mut self.groups);
        let line: String = self.groups.iter().map(|group| format!("{} ", group.as_raw_nonzero())).collect();
        if let Some(input) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            // If the shell has gone, the next one is told everything.
            let _ = input.write_all((line + "\n").as_bytes());
        }
    }
}
