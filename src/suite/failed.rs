//! The list that `--failed` reads: the scenarios that failed when they last ran.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use cwt_core::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::FeatureFile;
use super::workspace::{Workspace, fingerprint, program_name, state_folder};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    failed: BTreeSet<Failure>,
}

/// A scenario, known by what it is and not by where: rows and scenarios of one name come and go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Failure {
    pub path: String,
    pub name: String,
    /// A fingerprint of its row, or else of its steps.
    content: String,
}

impl Failure {
    pub fn of(file: &FeatureFile, entry: usize) -> Self {
        let (header, origin) = (&file.entries[entry].header, file.entries[entry].origin(&file.document));
        let content: Vec<&str> = match origin.row {
            Some((_, row)) => row.cells.iter().map(|cell| cell.value.as_str()).collect(),
            None => origin.scenario.steps.iter().flat_map(|step| step.templates()).map(|(text, _)| text).collect(),
        };
        Self { path: header.path.to_string(), name: header.name.clone(), content: fingerprint(&content.join("\n")) }
    }
}

/// Gives the entries of a file that are on the list, and takes their failures off it. A failure
/// whose scenario has been edited stands for all of that name; one whose name is gone stays.
pub fn take_entries(list: &mut BTreeSet<Failure>, file: &FeatureFile) -> BTreeSet<usize> {
    let path = &*file.document.source.path;
    let first = Failure { path: path.to_owned(), name: String::new(), content: String::new() };
    let listed: Vec<_> = list.range(first..).take_while(|failure| failure.path == path).cloned().collect();
    let mut present: HashMap<String, HashMap<String, Vec<usize>>> = HashMap::new();
    for entry in (0..file.entries.len()).filter(|_| !listed.is_empty()) {
        let Failure { name, content, .. } = Failure::of(file, entry);
        present.entry(name).or_default().entry(content).or_default().push(entry);
    }
    let mut entries = BTreeSet::new();
    for failure in listed {
        let Some(namesakes) = present.get_mut(&failure.name) else { continue };
        match namesakes.get(&failure.content) {
            Some(same) => entries.extend(same),
            None => entries.extend(namesakes.drain().flat_map(|(_, edited)| edited)),
        }
        list.remove(&failure);
    }
    entries
}

/// Members of a workspace share a target folder, and often a target's name.
fn path(workspace: &Workspace) -> PathBuf {
    state_folder().join(format!("{}-{}.failed.json", program_name(), fingerprint(&workspace.root.to_string_lossy())))
}

fn parse(mut file: &File) -> io::Result<BTreeSet<Failure>> {
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    match serde_json::from_str(&text)? {
        Stored { version: VERSION, failed } => Ok(failed),
        Stored { version, .. } => Err(io::Error::other(format!("its format is version {version}"))),
    }
}

pub fn read(workspace: &Workspace) -> Result<BTreeSet<Failure>, Diagnostic> {
    let path = path(workspace);
    match File::open(&path).and_then(|file| file.lock_shared().and_then(|()| parse(&file))) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeSet::new()),
        result => result.map_err(|error| {
            Diagnostic::error(format!("cannot read {}: {error}", path.display())).help("run once without --failed")
        }),
    }
}

/// Whether a test has ever failed here.
pub fn exists(workspace: &Workspace) -> bool {
    path(workspace).exists()
}

/// Changes the list. It is locked meanwhile, since nextest runs many processes at once.
pub fn update(workspace: &Workspace, change: impl FnOnce(&mut BTreeSet<Failure>)) -> io::Result<()> {
    std::fs::create_dir_all(state_folder())?;
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path(workspace))?;
    file.lock()?;
    let mut failed = parse(&file).unwrap_or_default();
    change(&mut failed);
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(&serde_json::to_vec(&Stored { version: VERSION, failed })?)
}
