//! The file in which one run tells the other processes of its command what it has done.
//!
//! It is a version, then packed entries, each after its length.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::source::Source;
use cwt_os::packed;
use cwt_project::options::{Format, ReportKind};
use serde::{Deserialize, Serialize};

use super::{Definitions, SavedEnding, SavedPlan, SavedRun, Stream, source_id};
use crate::record::Attempt;

/// Any change to an [`Entry`], or to a type in one, needs a new version.
const VERSION: u32 = 3;
const EXTENSION: &str = "journal";

/// What a journal starts with. It is written before anything runs.
#[derive(Default, Serialize, Deserialize)]
pub struct Heading {
    /// The target, and under nextest the scenario.
    pub name: String,
    pub process: u32,
    pub format: Format,
    pub fails_fast: bool,
    /// The reports that its results belong in.
    pub reports: Vec<(ReportKind, PathBuf)>,
    pub package: String,
    /// Whether the process could not start its run. It may not know its reports, so it belongs in all.
    pub is_refusal: bool,
}

impl Heading {
    pub fn belongs_in(&self, report: &Path) -> bool {
        self.is_refusal || self.reports.iter().any(|(_, own)| own == report)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Entry<'a> {
    Heading(Heading),
    Source {
        path: Cow<'a, str>,
        text: Cow<'a, str>,
    },
    /// Those of the next suite of the plan that follows.
    Definitions(Definitions),
    Plan(SavedPlan),
    Started,
    RunHooks {
        suite: usize,
        hooks: Cow<'a, Attempt>,
    },
    Finished {
        position: usize,
        attempts: Cow<'a, [Attempt]>,
    },
    Ending(SavedEnding),
}

impl Entry<'_> {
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
    let heading = Entry::Heading(heading);
    cwt_os::whole_file::write_private(&new_path(folder, EXTENSION), &mut |mut file| heading.write(&mut file))
}

/// The files of one kind in a folder, oldest first.
pub fn paths_in(folder: &Path, wanted: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == wanted));
    paths.sort();
    Ok(paths)
}

/// Reads all the journals in a folder. One that is cut off gives what it has.
pub fn read_all(folder: &Path) -> io::Result<Vec<(Heading, Stream)>> {
    let mut reader = Reader::default();
    let read = |path: &PathBuf| reader.read(&std::fs::read(path)?).ok_or_else(|| unreadable(path));
    paths_in(folder, EXTENSION)?.iter().map(read).collect::<Result<Vec<_>, _>>()
}

pub fn headings(folder: &Path) -> io::Result<Vec<Heading>> {
    let read = |path: &PathBuf| {
        let mut file = io::BufReader::new(File::open(path)?);
        file.seek_relative(size_of_val(&VERSION) as i64)?;
        match packed::read(&mut file) {
            Ok(Entry::Heading(heading)) => Ok(heading),
            _ => Err(unreadable(path)),
        }
    };
    paths_in(folder, EXTENSION)?.iter().map(read).collect::<Result<Vec<_>, _>>()
}

fn unreadable(path: &Path) -> io::Error {
    io::Error::other(format!("{} is damaged, or another version of cwt has written it", path.display()))
}

/// Under nextest, a thousand journals have the same definitions and features. Each is decoded only once.
#[derive(Default)]
struct Reader {
    definitions: BTreeMap<Vec<u8>, Arc<Definitions>>,
    sources: BTreeMap<Vec<u8>, (String, Arc<Source>)>,
}

impl Reader {
    fn read(&mut self, bytes: &[u8]) -> Option<(Heading, Stream)> {
        let mut rest = bytes.strip_prefix(&VERSION.to_le_bytes())?;
        let mut entries = std::iter::from_fn(|| {
            let (length, after) = rest.split_first_chunk()?;
            let entry;
            (entry, rest) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            Some(entry)
        });
        let decode = |bytes| packed::decode::<Entry<'_>>(bytes).ok();
        let Entry::Heading(heading) = decode(entries.next()?)? else { return None };
        let (mut stream, mut definitions) = (
            Stream { name: heading.name.clone(), package: Some(heading.package.clone()), ..Stream::default() },
            Vec::new(),
        );
        for bytes in entries {
            if !self.definitions.contains_key(bytes) && !self.sources.contains_key(bytes) {
                match decode(bytes)? {
                    Entry::Heading(_) => return None,
                    Entry::Source { path, text } => {
                        let source = Source::new(&path, text.into_owned());
                        self.sources.insert(bytes.to_vec(), (source_id(&source), source));
                    }
                    Entry::Definitions(new) => _ = self.definitions.insert(bytes.to_vec(), Arc::new(new)),
                    Entry::Plan(plan) => stream.runs.push(SavedRun::new(plan, std::mem::take(&mut definitions))),
                    Entry::Started => stream.runs.last_mut()?.has_started = true,
                    Entry::RunHooks { suite, hooks } => {
                        stream.runs.last_mut()?.add_run_hooks(suite, hooks.into_owned())
                    }
                    Entry::Finished { position, attempts } => {
                        *stream.runs.last_mut()?.attempts.get_mut(position)? = attempts.into_owned();
                    }
                    Entry::Ending(ending) => stream.ending = Some(ending),
                }
            }
            definitions.extend(self.definitions.get(bytes).cloned());
            stream.sources.extend(self.sources.get(bytes).cloned());
        }
        Some((heading, stream))
    }
}
