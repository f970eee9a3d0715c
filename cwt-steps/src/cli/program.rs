//! One program that a scenario has started.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::group::{self, Group, OwnedPipe};
use super::signal::Signal;
use super::stream::Stream;
use crate::shorten::shortened;
use crate::{MAX_BYTES, Result};

/// A program's streams end with it, unless it has left a child that holds them. Then this is how long they are awaited.
const STREAMS_GRACE: Duration = Duration::from_secs(1);

pub enum Mode {
    /// Its step is going to wait for its end. It has this input, or none.
    Foreground(Option<String>),
    /// Its input stays open and empty until a step waits for its end.
    Background,
}

#[derive(Debug)]
pub struct Program {
    /// As the step has it, since a variable may hold a secret.
    pub line: String,
    child: Child,
    /// Taking it out kills the program and all that it has started.
    group: Arc<Mutex<Option<Group>>>,
    pub stdout: Stream,
    pub stderr: Stream,
    status: Option<ExitStatus>,
    /// Whether a step has waited for its end, and so can check its status.
    is_waited_for: bool,
    /// Those that steps have sent it. An end by any other is a crash.
    signals: Vec<Signal>,
    /// Whether it was killed because its scenario was cut short.
    is_cancelled: Arc<AtomicBool>,
}

impl Program {
    pub fn spawn(line: &str, mut command: Command, mode: Mode) -> io::Result<Self> {
        let stdin = if matches!(mode, Mode::Foreground(None)) { Stdio::null() } else { Stdio::piped() };
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, group) = Group::spawn(&mut command)?;
        let group = Arc::new(Mutex::new(Some(group)));
        let is_cancelled = Arc::<AtomicBool>::default();
        let (to_kill, to_set) = (Arc::downgrade(&group), Arc::clone(&is_cancelled));
        cwt::on_cancel(move || {
            to_set.store(true, Ordering::SeqCst);
            to_kill.upgrade().iter().for_each(|group| kill(group));
        });
        let mut stdout = Stream::new(OwnedPipe::from(child.stdout.take().expect("it is piped")).into());
        let mut stderr = Stream::new(OwnedPipe::from(child.stderr.take().expect("it is piped")).into());
        if let Mode::Foreground(input) = mode {
            if let Some((input, mut stdin)) = input.zip(child.stdin.take()) {
                // The program may print first, or never read it all.
                std::thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
            }
            #[cfg(unix)]
            super::stream::read_while_busy([&mut stdout, &mut stderr]);
        }
        stdout.read_in_background()?;
        stderr.read_in_background()?;
        let line = line.to_owned();
        Ok(Self {
            line,
            child,
            group,
            stdout,
            stderr,
            status: None,
            is_waited_for: false,
            signals: Vec::new(),
            is_cancelled,
        })
    }

    pub fn is_waited_for(&self) -> bool {
        self.is_waited_for
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// How it has ended, if it has. It does not block.
    pub fn poll(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none()
            && let Some(status) = self.child.try_wait()?
        {
            self.note_end(status);
        }
        Ok(self.status)
    }

    /// Blocks until it ends. A crash is an error.
    pub fn wait(&mut self) -> Result {
        let status = self.child.wait()?;
        if self.status.is_none() {
            self.note_end(status);
        }
        self.is_waited_for = true;
        if self.stdout.is_cut_off() || self.stderr.is_cut_off() {
            return Err(
                format!("`{}` has printed more than {} MiB, which is the limit", self.line, MAX_BYTES >> 20).into()
            );
        }
        if self.has_crashed(status) {
            Err(format!("`{}` has crashed, with {status}", self.line).into())
        } else {
            Ok(())
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::SeqCst)
    }

    fn has_crashed(&self, status: ExitStatus) -> bool {
        !self.is_cancelled() && group::is_crash(status, &self.signals)
    }

    fn note_end(&mut self, status: ExitStatus) {
        self.status = Some(status);
        // The number of a group that is empty may be given to another, which must not be killed later.
        self.group.lock().unwrap_or_else(PoisonError::into_inner).take_if(|group| group.is_empty());
        let start = Instant::now();
        self.stdout.wait_for_end(STREAMS_GRACE);
        self.stderr.wait_for_end(STREAMS_GRACE.saturating_sub(start.elapsed()));
    }

    pub fn signal(&mut self, signal: Signal) -> Result {
        if let Some(status) = self.poll()? {
            return Err(format!("`{}` has already ended, with {status}", self.line).into());
        }
        self.signals.push(signal);
        match signal {
            Signal::Kill => kill(&self.group),
            _ => group::signal(&self.child, signal)?,
        }
        Ok(())
    }

    pub fn status(&self) -> Result<ExitStatus> {
        self.status.ok_or_else(|| format!("`{}` has not ended", self.line).into())
    }

    pub fn output(&self) -> Result<Output> {
        Ok(Output { status: self.status()?, stdout: self.stdout.bytes().clone(), stderr: self.stderr.bytes().clone() })
    }

    /// Says so if it has failed in the background, and no step has asked for its end.
    pub fn unnoticed_failure(&mut self) -> Option<String> {
        let status = self.poll().ok()?.filter(|_| !self.is_waited_for && !self.is_cancelled())?;
        // A signal may be meant to end it, and then any exit status may be right.
        if !self.has_crashed(status) && (status.success() || !self.signals.is_empty()) {
            return None;
        }
        let advice = "if that is meant, add `When I wait for the program to end`";
        Some(format!("`{}` has ended in the background, with {status}\n{advice}", self.line))
    }

    pub fn transcript(&self) -> String {
        let state = self.status.map_or("still running".to_owned(), |status| status.to_string());
        let mut text = format!("$ {} ({state})", self.line);
        for (name, stream) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            let printed = shortened(&String::from_utf8_lossy(&stream.bytes()));
            text.extend(printed.lines().map(|line| format!("\n{name} | {line}")));
        }
        text
    }
}

fn kill(group: &Mutex<Option<Group>>) {
    *group.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

impl Drop for Program {
    fn drop(&mut self) {
        kill(&self.group);
        // It may have left its group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
