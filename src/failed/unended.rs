//! The record that a run has begun, which outlives a crash and so tells `--failed` what the run was about to do.
//!
//! Each run has a file of its own, so nextest's processes never wait for each other. It holds a lock on the file,
//! which the system lifts when the process dies: that tells a run that has crashed from one that is still going.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cwt_core::TagExpression;
use cwt_plan::{FeatureFile, Policy};
use cwt_project::options::Options;
use cwt_project::store::{BEGUN, Store};
use serde::{Deserialize, Serialize};

use super::failure::Failure;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    runner: String,
    intent: Intent,
}

/// What a run has selected.
#[derive(Serialize, Deserialize)]
pub enum Intent {
    #[serde(rename = "Sweep")]
    Tagged(Presumed),
    Scenarios(Vec<Failure>),
}

/// All scenarios with certain tags, which are presumed to have failed. This takes the same room however many they are.
#[derive(Clone, Serialize, Deserialize)]
pub struct Presumed {
    pub tags: Vec<String>,
    pub includes_ignored: bool,
    /// The labels of the files that it is confined to, if paths have chosen them.
    pub files: Option<BTreeSet<String>>,
    /// The labels of the files whose scenarios have since been put on the list one by one.
    pub entered: BTreeSet<String>,
}

impl Presumed {
    /// Whether a file that fits may still have scenarios that only this stands for.
    pub fn is_open_for(&self, fits: impl Fn(&String) -> bool) -> bool {
        match &self.files {
            Some(files) => files.iter().any(|file| fits(file) && !self.entered.contains(file)),
            None => !self.entered.iter().any(fits),
        }
    }

    pub fn entries_of(&self, file: &FeatureFile) -> Vec<usize> {
        let label = file.label();
        if !self.is_open_for(|other| *other == label) {
            return Vec::new();
        }
        // An expression that cannot be read leaves nothing out.
        let expressions: Vec<_> = self.tags.iter().filter_map(|text| TagExpression::for_scenarios(text).ok()).collect();
        let options = Options::default();
        let was_selected = |entry: &usize| {
            let tags = &file.entries[*entry].header.tags;
            expressions.iter().all(|expression| expression.matches(tags))
                && (self.includes_ignored || !Policy::of(tags, &options).has_ignore_tag)
        };
        (0..file.entries.len()).filter(was_selected).collect()
    }
}

/// The record of this process's run. Dropping it leaves the record, since a panic is no proper end.
pub struct Begun {
    file: File,
    path: PathBuf,
}

impl Begun {
    /// `list` is the path of the list of failures that the run will renew.
    pub fn record(list: &Path, runner: &str, intent: Intent) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = folder().join(format!("{}{}-{now}", prefix(list), std::process::id()));
        let create = || File::create_new(&path);
        let mut file = create().or_else(|_| std::fs::create_dir_all(folder()).and_then(|()| create()))?;
        file.lock()?;
        file.write_all(&serde_json::to_vec(&Record { version: BEGUN.version, runner: runner.to_owned(), intent })?)?;
        Ok(Self { file, path })
    }

    pub fn end(self) {
        // Another process may have opened the file already, and must find nothing in it once the lock is lifted.
        let _ = self.file.set_len(0);
        let _ = std::fs::remove_file(&self.path);
    }
}

/// A run whose process has gone without ending it.
pub struct Unended {
    pub path: PathBuf,
    pub runner: String,
    pub intent: Intent,
}

impl Unended {
    /// A record that is not whole is passed over: its run has either ended, or not started a scenario.
    pub fn all_of(list: &Path) -> Vec<Self> {
        let prefix = prefix(list);
        let read = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            file.try_lock_shared().ok()?;
            let Record { version, runner, intent } = serde_json::from_str(&io::read_to_string(file).ok()?).ok()?;
            (version == BEGUN.version).then_some(Self { path, runner, intent })
        };
        let entries = folder().read_dir().into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        ours.filter_map(|entry| read(entry.path())).collect()
    }
}

fn folder() -> PathBuf {
    Store::of_this_program().folder(BEGUN)
}

fn prefix(list: &Path) -> String {
    format!("{}.", list.file_stem().unwrap_or_default().to_string_lossy())
}
