//! Where a keeper and those who ask it meet: one folder for each fixture, program and run of nextest.
//!
//! The handle may hold a password, so the folder and its files are their user's alone.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cwt_core::exec::{Answer, Recipe};
use cwt_os::packed;
use cwt_os::platform;
use cwt_os::process::{Liveness, Process};
use cwt_project::store::{self, Store};
use cwt_project::workspace::fingerprint;
use serde::{Deserialize, Serialize};

/// How much of the end of a keeper's output a failure shows.
const SHOWN_BYTES: u64 = 16 << 10;

/// One run of nextest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NextestRun {
    /// As nextest names it.
    pub id: String,
    /// nextest's own.
    pub process: Process,
}

impl NextestRun {
    /// Only the system's word that it has ended counts. If the system cannot tell, the run may still need its fixtures.
    pub fn has_ended(&self) -> bool {
        self.process.liveness() == Liveness::Ended
    }
}

/// What a keeper is told.
#[derive(Serialize, Deserialize)]
pub struct Order {
    /// Whom it serves.
    pub run: NextestRun,
    /// What it hosts.
    pub recipe: Recipe,
}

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

/// The folder of one keeper.
pub struct Folder(PathBuf);

/// Where the folders may be, with the better place first, and how their names start.
fn places() -> ([PathBuf; 2], String) {
    let in_store = Store::of_this_program().folder(store::HOSTED);
    // Other projects have their folders in the temporary folder too.
    let prefix = format!("cwt-hosted-{}-{}-", store::HOSTED.version, fingerprint(&in_store.to_string_lossy()));
    ([in_store, std::env::temp_dir()], prefix)
}

impl Folder {
    /// It is under the target folder, unless that is read-only or cannot keep a folder private.
    pub fn open(Order { run, recipe }: &Order) -> io::Result<Self> {
        let program = std::env::current_exe()?;
        let ([in_store, temporary], prefix) = places();
        let name = prefix + &fingerprint(&format!("{run:?} {program:?} {recipe:?}"));
        let open_in = |parent: PathBuf| {
            let path = parent.join(&name);
            match fs::create_dir_all(&parent).and_then(|()| platform::make_private_folder(&path)) {
                Ok(()) => Ok(Self(path)),
                Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
            }
        };
        open_in(in_store).or_else(|_| open_in(temporary))
    }

    /// The folders of the runs that have ended, for every program that shares this one's target folder and profile.
    pub fn of_ended_runs() -> Vec<Self> {
        let (parents, prefix) = places();
        let entries = parents.iter().filter_map(|parent| parent.read_dir().ok()).flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let folders = ours.map(|entry| entry.path()).filter(|path| platform::is_private_folder(path)).map(Self);
        folders.filter(|folder| folder.run().is_some_and(|run| run.has_ended())).collect()
    }

    fn run(&self) -> Option<NextestRun> {
        packed::decode(&fs::read(self.0.join("run")).ok()?).ok()
    }

    fn path_of(&self, lock: Lock) -> PathBuf {
        self.0.join(format!("{lock:?}.lock").to_lowercase())
    }

    /// The file to take this lock on.
    pub fn lock_file(&self, lock: Lock) -> io::Result<File> {
        platform::private(File::options().write(true).create(true).truncate(false)).open(self.path_of(lock))
    }

    /// Whether any process has this lock. It makes no file, since the keeper may be removing the folder.
    pub fn is_held(&self, lock: Lock) -> io::Result<bool> {
        match File::options().write(true).open(self.path_of(lock)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            file => store::is_locked(&file?),
        }
    }

    /// Makes this process the keeper for as long as the file is open, unless another has come first.
    pub fn claim(&self) -> io::Result<File> {
        let alive = self.lock_file(Lock::Alive)?;
        alive.lock_shared()?;
        platform::private(File::options().write(true).create_new(true)).open(self.0.join("claimed"))?;
        Ok(alive)
    }

    /// Whether a keeper has claimed it. That one may have died since.
    pub fn has_had_a_keeper(&self) -> bool {
        self.0.join("claimed").exists()
    }

    /// Gives the file, open for reading.
    pub fn write_order(&self, order: &Order) -> io::Result<File> {
        // Other programs read this too, and they could not read the recipe.
        write_whole(&self.0.join("run"), &packed::encode(&order.run)?)?;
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

    /// `None` means that the fixture is still starting.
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

    /// Leaves a failure that nobody is left to hear of in a log, or removes that of an earlier run.
    pub fn leave_failure(&self, fixture: &str, failure: Option<String>) {
        let name = format!("cwt-failed-drop-{fixture}");
        let path = match self.0.starts_with(Store::of_this_program().folder(store::HOSTED)) {
            true => Store::of_this_program().log(&name),
            false => self.0.with_file_name(format!("{name}.log")),
        };
        let _ = match failure {
            Some(failure) => write_whole(&path, format!("{failure}{}\n", self.printed()).as_bytes()),
            None => fs::remove_file(path),
        };
    }

    /// Removes it with the handle. If that fails, a later keeper tries again.
    pub fn remove(&self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    cwt_os::whole_file::write_private(path, &mut |mut file| file.write_all(bytes)).map(drop)
}
