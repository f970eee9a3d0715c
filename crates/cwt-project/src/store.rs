//! cwt's files under `target/`: where each is, its version, and how it is locked and written.
//!
//! All are in `target/PROFILE/cwt/`, which the programs of one cargo command share. Only the list of failures must be
//! read by later versions of cwt. The others are caches, and one of another version counts as missing.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::start::bazel_scratch_folder;
use crate::workspace::{Layout, fingerprint};

/// A kind of file or folder.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    /// The ending of a target's file, or the name of a folder.
    pub name: &'static str,
    /// A change that older files do not fit needs a new one.
    pub version: u32,
}

/// A target's scenarios that failed when they last ran.
pub const FAILED: Format = Format { name: "failed.json", version: 2 };
/// How long a target's scenarios took.
pub const DURATIONS: Format = Format { name: "durations.json", version: 2 };
/// A target's runners, with their suites and features.
pub const RUNNERS: Format = Format { name: "target.json", version: 2 };
/// A target's definitions, for the language server.
pub const STEPS: Format = Format { name: "steps.json", version: 2 };
/// The folder with a file for each run that has begun and not ended.
pub const BEGUN: Format = Format { name: "begun", version: 1 };
/// The folder in which the keepers of hosted fixtures meet their tests.
pub const HOSTED: Format = Format { name: "hosted", version: 1 };
/// The folder in which the listings of each nextest run leave what they have selected.
pub const LISTINGS: Format = Format { name: "listings", version: 1 };
/// The folder with the locks of `--update` and `--update-baseline`, and those of `@serial` and `@lock` under nextest.
pub const LOCKS: Format = Format { name: "locks", version: 1 };
/// The folder with one for each report file, which holds the parts that the report is made of.
pub const REPORTS: Format = Format { name: "reports", version: 2 };

/// The folder `cwt` of one build profile.
#[derive(Debug, Clone)]
pub struct Store(PathBuf);

impl Store {
    /// That of the profile that this program was built with. Under Bazel, a test may not write beside its program.
    pub fn of_this_program() -> Self {
        Self::of_profile(&bazel_scratch_folder().unwrap_or_else(|| Layout::of_this_program().profile_folder))
    }

    /// That of a folder such as `target/debug`.
    pub fn of_profile(folder: &Path) -> Self {
        Self(folder.join("cwt"))
    }

    /// A target's own file. Members share a target folder and often a target's name, so the package's folder counts too.
    pub fn file_of_target(&self, program: &str, package: &Path, format: Format) -> StoredFile {
        let package: PathBuf = package.components().collect();
        let name = format!("{program}-{}.{}", fingerprint(&package.to_string_lossy()), format.name);
        StoredFile { path: self.0.join(name), version: format.version }
    }

    /// Every target's file of one kind.
    pub fn files_of_targets(&self, format: Format) -> impl Iterator<Item = StoredFile> + use<> {
        let paths = self.0.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_of_kind = move |path: &PathBuf| path.to_string_lossy().ends_with(format.name);
        paths.filter(is_of_kind).map(move |path| StoredFile { path, version: format.version })
    }

    /// The folder for files of this kind. It is made when the first is written.
    pub fn folder(&self, format: Format) -> PathBuf {
        self.0.join(format.name)
    }

    /// A file of text for the user to read.
    pub fn log(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.log"))
    }

    /// A file in that folder.
    pub fn file(&self, format: Format, name: impl AsRef<Path>) -> StoredFile {
        StoredFile { path: self.folder(format).join(name), version: format.version }
    }
}

/// One file of a [`Store`]. It need not be there.
#[derive(Debug, Clone)]
pub struct StoredFile {
    /// Where it is.
    pub path: PathBuf,
    /// The version that this cwt writes.
    pub version: u32,
}

/// Held until it is dropped. The system also lifts it if the process dies.
#[must_use]
pub struct Lock(#[expect(dead_code, reason = "closing it lifts the lock")] File);

/// Whether a process that is alive has any lock on this file.
pub fn is_locked(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => {
            // On Windows std unlocks twice, and Wine fails the second time although the lock is gone.
            let _ = file.unlock();
            Ok(false)
        }
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

impl StoredFile {
    /// What [`write`](Self::write) has written. `None` if the file is missing, damaged or of another version.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let (version, content): (u32, T) = serde_json::from_slice(&std::fs::read(&self.path).ok()?).ok()?;
        (version == self.version).then_some(content)
    }

    /// Writes the version and the content as JSON, whole or not at all.
    pub fn write(&self, content: &impl Serialize) -> io::Result<()> {
        self.write_bytes(&serde_json::to_vec(&(self.version, content))?)
    }

    /// What [`write_packed`](Self::write_packed) has written. `None` if the file is missing, damaged or of another version.
    pub fn read_packed<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = std::fs::read(&self.path).ok()?;
        cwt_os::packed::decode(bytes.strip_prefix(&self.version.to_le_bytes())?).ok()
    }

    /// As [`write`](Self::write), in the binary encoding, for a file that each of nextest's processes reads.
    pub fn write_packed(&self, content: &impl Serialize) -> io::Result<()> {
        self.write_bytes(&[&self.version.to_le_bytes()[..], &cwt_os::packed::encode(content)?].concat())
    }

    /// Writes a file that has its version inside it, whole or not at all.
    pub fn write_bytes(&self, bytes: &[u8]) -> io::Result<()> {
        self.make_folder()?;
        cwt_os::whole_file::write(&self.path, bytes)
    }

    /// Waits until no other process has any lock on this file.
    pub fn lock(&self) -> io::Result<Lock> {
        self.lock_with(File::lock)
    }

    /// As [`lock`](Self::lock), but gives `None` in place of waiting.
    pub fn try_lock(&self) -> io::Result<Option<Lock>> {
        match self.lock_with(|file| Ok(file.try_lock()?)) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            lock => lock.map(Some),
        }
    }

    /// Waits until no other process has the lock to itself.
    pub fn lock_shared(&self) -> io::Result<Lock> {
        self.lock_with(File::lock_shared)
    }

    /// The file itself is replaced when it is written, so one beside it holds the lock.
    fn lock_with(&self, lock: fn(&File) -> io::Result<()>) -> io::Result<Lock> {
        self.make_folder()?;
        let file = File::create(self.path.with_extension("lock"))?;
        lock(&file).map(|()| Lock(file))
    }

    /// Makes the folder that it is in.
    pub fn make_folder(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all)
    }
}
