//! Where a keeper and those who ask it meet: one folder for each fixture, program and run of nextest.
//!
//! The handle may hold a password, so the folder and its files are their user's alone.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cwt_core::exec::Answer;
use cwt_os::packed;
use cwt_os::platform;
use cwt_project::workspace::{fingerprint, state_folder};

use super::Order;

const PREFIX: &str = "cwt-hosted-";
/// How much of the end of a keeper's output a failure shows.
const SHOWN_BYTES: u64 = 16 << 10;

/// The system frees a lock when its process dies, however it dies.
#[derive(Debug, Clone, Copy)]
pub enum Lock {
    /// Held by the asker that is waiting for the answer.
    Turn,
    /// Held by the keeper.
    Alive,
    /// Held by the tests that have asked.
    Tests,
    /// Held by the keepers whose fixtures take this one.
    Keepers,
}

pub struct Folder(PathBuf);

impl Folder {
    /// It is under the target folder, unless that is read-only or cannot keep a folder private.
    pub fn open(Order { run, recipe }: &Order) -> io::Result<Self> {
        let program = std::env::current_exe()?;
        let name = format!("{PREFIX}{}", fingerprint(&format!("{} {program:?} {recipe:?}", run.0)));
        let open_in = |parent: PathBuf| {
            let path = parent.join(&name);
            match fs::create_dir_all(&parent).and_then(|()| platform::make_private_folder(&path)) {
                Ok(()) => Ok(Self(path)),
                Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
            }
        };
        open_in(state_folder()).or_else(|_| open_in(std::env::temp_dir()))
    }

    pub fn lock_file(&self, lock: Lock) -> io::Result<File> {
        let path = self.0.join(format!("{lock:?}.lock").to_lowercase());
        platform::private(File::options().write(true).create(true).truncate(false)).open(path)
    }

    pub fn is_held(&self, lock: Lock) -> io::Result<bool> {
        let file = self.lock_file(lock)?;
        match file.try_lock() {
            Ok(()) => file.unlock().map(|()| false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Makes this process the keeper for as long as the file is open, unless another has come first.
    pub fn claim(&self) -> io::Result<File> {
        let alive = self.lock_file(Lock::Alive)?;
        alive.lock_shared()?;
        platform::private(File::options().write(true).create_new(true)).open(self.0.join("claimed"))?;
        Ok(alive)
    }

    pub fn has_had_a_keeper(&self) -> bool {
        self.0.join("claimed").exists()
    }

    /// Gives the file, open for reading.
    pub fn write_order(&self, order: &Order) -> io::Result<File> {
        write_whole(&self.0.join("order"), &packed::encode(order)?)?;
        File::open(self.0.join("order"))
    }

    /// Gives the answer as it is written: a failure has gained what the keeper has printed.
    pub fn write_answer(&self, mut answer: Answer) -> io::Result<Answer> {
        let failure = answer.handle.as_mut().err().filter(|outcome| outcome.status.is_failure());
        if let Some(detail) = failure.and_then(|outcome| outcome.details.last_mut()) {
            detail.message.push_str(&self.printed());
        }
        write_whole(&self.0.join("answer"), &packed::encode(&answer)?)?;
        Ok(answer)
    }

    pub fn read_answer(&self) -> io::Result<Option<Answer>> {
        match fs::read(self.0.join("answer")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => packed::decode(&bytes?).map(Some),
        }
    }

    /// Where the keeper prints.
    pub fn log_file(&self) -> io::Result<File> {
        platform::private(File::options().append(true).create(true)).open(self.0.join("log"))
    }

    /// The end of the log, to follow a message.
    fn printed(&self) -> String {
        let mut bytes = Vec::new();
        let _ = File::open(self.0.join("log")).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(SHOWN_BYTES)))?;
            log.read_to_end(&mut bytes)
        });
        match String::from_utf8_lossy(&bytes).trim_end() {
            "" => String::new(),
            text => format!("\nit printed:\n{text}"),
        }
    }

    /// Leaves a failure that nobody is left to hear of beside the folder, or removes that of an earlier run.
    pub fn leave_failure(&self, fixture: &str, failure: Option<String>) {
        let path = self.0.with_file_name(format!("cwt-failed-drop-{fixture}.log"));
        let _ = match failure {
            Some(failure) => write_whole(&path, format!("{failure}{}\n", self.printed()).as_bytes()),
            None => fs::remove_file(path),
        };
    }

    pub fn remove(&self) {
        let _ = fs::remove_dir_all(&self.0);
    }

    /// Removes what the keepers of earlier runs have left, because they crashed or were killed.
    pub fn remove_stale_neighbours(&self) {
        let entries = self.0.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
            let neighbour = Self(entry.path());
            if neighbour.is_stale() {
                neighbour.remove();
            }
        }
    }

    fn is_stale(&self) -> bool {
        let order = || packed::decode::<Order>(&fs::read(self.0.join("order")).ok()?).ok();
        platform::is_private_folder(&self.0)
            && self.has_had_a_keeper()
            && order().is_some_and(|order| order.run.has_ended())
            && self.is_held(Lock::Alive).is_ok_and(|is_held| !is_held)
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    cwt_os::whole_file::write_private(path, &mut |mut file| file.write_all(bytes)).map(drop)
}
