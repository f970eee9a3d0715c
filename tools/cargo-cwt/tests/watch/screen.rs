//! A running watch, and what it has printed.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use pty_process::blocking::{Pts, Pty};
use rustix::process::{Pid, Signal};
use rustix::termios::LocalModes;

use crate::project::Project;

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-cwt");
const ARGUMENTS: [&str; 4] = ["cwt", "watch", "--offline", "--test-threads=1"];
const VARIABLES: [(&str, &str); 4] = [
    ("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/outside")),
    ("CARGO_TERM_COLOR", "never"),
    ("NO_COLOR", "1"),
    ("RUST_BACKTRACE", "0"),
];

const IDLE: &str = "Watching for saves.";

/// Only so that a test that would hang shows what it has seen.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Screen {
    child: Child,
    /// The watch's end is held open too, so that its modes can be read after the watch has ended.
    terminal: Option<(Arc<Pty>, Pts)>,
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Screen {
    pub fn of(project: &Project, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        let command = pty_process::blocking::Command::new(TOOL).args(ARGUMENTS).args(arguments).envs(VARIABLES);
        let child = command.current_dir(project.path("")).spawn_borrowed(&pts).unwrap();
        let pty = Arc::new(pty);
        let reader = Arc::clone(&pty);
        Self {
            child,
            terminal: Some((pty, pts)),
            chunks: chunks(move |into| (&*reader).read(into)),
            unread: Vec::new(),
        }
    }

    pub fn without_terminal(project: &Project, arguments: &[&str]) -> Self {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut command = Command::new(TOOL);
        command.args(ARGUMENTS).args(arguments).envs(VARIABLES).current_dir(project.path(""));
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Self { child, terminal: None, chunks: chunks(move |into| reader.read(into)), unread: Vec::new() }
    }

    /// Gives all that has been printed since the last call, up to the end of this text.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread, text.as_bytes()) {
                let bytes: Vec<_> = self.unread.drain(..at + text.len()).collect();
                let seen = String::from_utf8_lossy(&bytes).replace('\r', "");
                print!("{seen}");
                return seen;
            }
            let is_idle = memchr::memmem::find(&self.unread, IDLE.as_bytes()).is_some();
            match self.chunks.recv_timeout(if is_idle { Duration::ZERO } else { PATIENCE }) {
                Ok(chunk) => self.unread.extend(chunk),
                Err(_) => panic!("no {text:?} after:\n{}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// Waits until the watch has nothing left to do, and checks that it has said these things, in this order.
    #[track_caller]
    pub fn settles_with(&mut self, texts: &[&str]) -> String {
        let seen = self.until(IDLE);
        let rest = texts.iter().try_fold(&*seen, |rest, text| Some(rest.split_once(text)?.1));
        assert!(rest.is_some(), "expected {texts:?} in:\n{seen}");
        seen
    }

    pub fn press(&self, keys: &str) {
        (&*self.terminal.as_ref().unwrap().0).write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Whether the terminal shows what is typed and waits for Enter, as a shell's commands expect.
    pub fn is_ordinary(&self) -> bool {
        let modes = rustix::termios::tcgetattr(&*self.terminal.as_ref().unwrap().0).unwrap();
        modes.local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::TERM);
            self.exit_status();
        }
    }
}

fn chunks(mut read: impl FnMut(&mut [u8]) -> std::io::Result<usize> + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = read(&mut buffer) {
            _ = sender.send(buffer[..length].to_vec());
        }
    });
    receiver
}
