//! Catches the signals that ask the tool to end, and passes them on to the program that it is waiting for.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;

const POLL: Duration = Duration::from_millis(5);

/// Which process group a program runs in.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// Its own. In the tool's it would get each Ctrl-C twice, and a second one means that it must not clean up.
    Own,
    /// The tool's, so that it can read from the terminal.
    Shared,
}

/// The signals that ask this process to end.
#[derive(Default)]
pub struct Signals {
    /// The one that is yet to be passed on, or 0.
    pending: Arc<AtomicUsize>,
    has_come: Arc<AtomicBool>,
}

impl Signals {
    /// From now on they no longer end the process.
    pub fn catch() -> io::Result<Self> {
        let signals = Self::default();
        let caught = TERM_SIGNALS.iter().copied().chain(cwt_os::platform::termination_signals());
        for signal in caught.collect::<BTreeSet<_>>() {
            signal_hook::flag::register(signal, Arc::clone(&signals.has_come))?;
            signal_hook::flag::register_usize(signal, Arc::clone(&signals.pending), signal as usize)?;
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

    /// Runs a program to its end, and passes on each signal that comes meanwhile.
    pub fn run(&self, command: &mut Command, group: Group) -> io::Result<ExitStatus> {
        if group == Group::Own {
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(command, 0);
            // A process of another group is stopped if it reads from the terminal.
            if io::stdin().is_terminal() {
                command.stdin(Stdio::null());
            }
        }
        let mut child = command.spawn()?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            match self.take() {
                None => std::thread::sleep(POLL),
                Some(signal) => pass_on(signal, &child, group),
            }
        }
    }
}

#[cfg(unix)]
fn pass_on(signal: i32, child: &Child, group: Group) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    let Some(signal) = Signal::from_named_raw(signal) else { return };
    // It may have just ended.
    let _ = match group {
        Group::Own => kill_process_group(Pid::from_child(child), signal),
        // The terminal has sent its Ctrl-C to the whole group.
        Group::Shared if signal == Signal::INT && io::stdin().is_terminal() => Ok(()),
        Group::Shared => kill_process(Pid::from_child(child), signal),
    };
}

/// The console has told all its processes.
#[cfg(windows)]
fn pass_on(_: i32, _: &Child, _: Group) {}
