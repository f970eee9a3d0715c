//! The file in which one run tells the tool what it has done.
//!
//! It is a version, then packed records, each after its length.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cwt_os::packed;
use cwt_project::options::{Format, ReportKind};
use serde::{Deserialize, Serialize};

use super::definitions::Definitions;
use super::records::{SavedEnding, SavedPlan};
use crate::record::Attempt;

/// Any change to a [`Record`], or to a type in one, needs a new version.
pub const VERSION: u32 = 4;
/// What a journal's file name ends with.
pub const EXTENSION: &str = "journal";

/// What a journal starts with. It is written before anything runs.
#[derive(Default, Serialize, Deserialize)]
pub struct Heading {
    /// `PACKAGE::TARGET`
    pub name: String,
    /// The format that its flags and settings ask for.
    pub format: Format,
    /// Whether they have `--fail-fast`.
    pub fails_fast: bool,
    /// The reports that its results belong in.
    pub reports: Vec<(ReportKind, PathBuf)>,
    /// Its package's name.
    pub package: String,
}

/// One piece of a journal. They come in this order.
#[derive(Serialize, Deserialize)]
pub enum Record<'a> {
    /// The first, and only the first.
    Heading(Heading),
    /// A feature file.
    Source {
        /// As the reports show it.
        path: Cow<'a, str>,
        /// All of it.
        text: Cow<'a, str>,
    },
    /// Those of the next suite of the plan that follows.
    Definitions(Definitions),
    /// What the run is going to do.
    Plan(SavedPlan),
    /// The run has come to its scenarios.
    Started,
    /// One process's run hooks. Those that come after `Started` are `#[after_all]` hooks.
    RunHooks {
        /// Its place in the plan.
        suite: usize,
        /// How they went.
        hooks: Cow<'a, Attempt>,
    },
    /// A scenario has ended.
    Finished {
        /// Its place in the plan.
        position: usize,
        /// Its tries.
        attempts: Cow<'a, [Attempt]>,
    },
    /// A journal without it is cut off. If there are several, the last counts.
    Ending(SavedEnding),
}

impl Record<'_> {
    /// Appends it to a journal.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Self::Heading(_) = self {
            out.write_all(&VERSION.to_le_bytes())?;
        }
        packed::write(out, self)
    }
}

/// A path that sorts after those that were made before it.
pub fn new_path(folder: &Path, extension: &str) -> PathBuf {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    folder.join(format!("{:024}-{}.{extension}", now.as_nanos(), std::process::id()))
}

/// Starts a journal. It is never seen without its heading.
pub fn create(folder: &Path, heading: Heading) -> io::Result<File> {
    let heading = Record::Heading(heading);
    cwt_os::whole_file::write_private(&new_path(folder, EXTENSION), &mut |mut file| heading.write(&mut file))
}

/// The files of one kind in a folder, oldest first.
pub fn paths_in(folder: &Path, wanted: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == wanted));
    paths.sort();
    Ok(paths)
}
