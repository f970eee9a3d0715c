//! Makes one stream of saves, keys and signals.

use std::collections::BTreeSet;
use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::saves::Saves;
use super::terminal::Terminal;
use super::watcher::Reach;
use crate::targets::Signals;

/// One save is several events, and the file is looked at when none has come for this long.
const QUIET: Duration = Duration::from_millis(25);
/// Files that are written without a pause must not hold back a save for ever.
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// How often the signals are looked at.
const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    All,
    Failures,
    Update,
    Quit,
}

pub enum Input {
    Saved(Vec<PathBuf>),
    Key(Key),
    Signal(i32),
    /// A [`DoneGuard`] has been dropped.
    Done,
}

enum Event {
    Touched(Option<PathBuf>),
    Ready(Input),
}

/// Tells when the thread that holds it ends, however that ends.
pub struct DoneGuard(Sender<Event>);

impl Drop for DoneGuard {
    fn drop(&mut self) {
        let _ = self.0.send(Event::Ready(Input::Done));
    }
}

pub struct Inputs {
    pub saves: Saves,
    terminal: Terminal,
    signals: Signals,
    sender: Sender<Event>,
    receiver: Receiver<Event>,
    touched: BTreeSet<PathBuf>,
    /// When the first and the last of those were touched.
    burst: Option<(Instant, Instant)>,
}

impl Inputs {
    pub fn open() -> anyhow::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let of_files = sender.clone();
        let saves = Saves::new(Reach::OF_THIS_SYSTEM, move |path| _ = of_files.send(Event::Touched(path)))?;
        // The signals are caught first, so that none can end the process with the terminal changed.
        let signals = Signals::catch().context("cannot watch for signals")?;
        let terminal = Terminal::take();
        if terminal.may_read() {
            let of_keys = sender.clone();
            std::thread::spawn(move || read_keys(&of_keys));
        }
        Ok(Self { saves, terminal, signals, sender, receiver, touched: BTreeSet::new(), burst: None })
    }

    /// For the thread that does a job.
    pub fn done_guard(&self) -> DoneGuard {
        DoneGuard(self.sender.clone())
    }

    pub fn wait(&mut self) -> anyhow::Result<Input> {
        loop {
            self.terminal.keep();
            if let Some(signal) = self.signals.take() {
                return Ok(Input::Signal(signal));
            }
            let due = self.burst.map(|(first, last)| (last + QUIET).min(first + LONGEST_BURST));
            let patience = due.map_or(POLL, |due| due.saturating_duration_since(Instant::now()));
            if patience.is_zero() {
                self.burst = None;
                match self.saves.look_at(&std::mem::take(&mut self.touched))? {
                    files if files.is_empty() => continue,
                    files => return Ok(Input::Saved(files)),
                }
            }
            match self.receiver.recv_timeout(patience) {
                Ok(Event::Ready(input)) => return Ok(input),
                Ok(Event::Touched(Some(path))) if self.saves.may_matter(&path) => _ = self.touched.insert(path),
                Ok(Event::Touched(None)) => self.touched.extend(self.saves.everything()),
                _ => continue,
            }
            let now = Instant::now();
            self.burst = Some((self.burst.map_or(now, |(first, _)| first), now));
        }
    }
}

/// The end of the input only ends the keys: a watch that a script has started has none.
fn read_keys(sender: &Sender<Event>) {
    let mut stdin = io::stdin().lock();
    while let Ok(bytes @ [_, ..]) = stdin.fill_buf() {
        // What an arrow or a function key sends starts with an escape, and may hold any letter.
        for byte in bytes.iter().take_while(|byte| **byte != 0x1b) {
            let key = match byte {
                b'a' => Key::All,
                b'f' => Key::Failures,
                b'u' => Key::Update,
                b'q' => Key::Quit,
                _ => continue,
            };
            let _ = sender.send(Event::Ready(Input::Key(key)));
        }
        let length = bytes.len();
        stdin.consume(length);
    }
}
