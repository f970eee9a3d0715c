//! What one run wants to write into a feature file. If a command has several targets, the tool hears them all first.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::edit::{Editor, Value};
use cwt_core::gherkin;
use cwt_core::source::Source;
use serde::{Deserialize, Serialize};

use super::{Place, Reason, Updates, file};
use crate::saved::journal::{new_path, paths_in};

const EXTENSION: &str = "updates";

/// What a run wants done to one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// The file's path, as it is to be shown.
    pub shown: String,
    /// Its text, as the run has read it.
    pub text: String,
    /// The new values, by the lines that [`Editor::set`] takes.
    pub wanted: BTreeMap<u32, Value>,
    /// By the same lines, why a value stays although it differs.
    pub left: BTreeMap<u32, Reason>,
}

/// Each file that one run has, by its real path. `None` means that nothing in it differs.
#[derive(Default, Serialize, Deserialize)]
pub struct Proposals(pub BTreeMap<PathBuf, Option<Proposal>>);

impl Proposals {
    /// Leaves them in the folder that the tool has given the target.
    pub fn leave_in(&self, folder: &Path) -> io::Result<()> {
        std::fs::write(new_path(folder, EXTENSION), serde_json::to_vec(self)?)
    }

    /// What the runners of one target have left.
    pub fn all_in(folder: &Path) -> io::Result<Vec<Self>> {
        paths_in(folder, EXTENSION)?.iter().map(|path| Ok(serde_json::from_slice(&std::fs::read(path)?)?)).collect()
    }

    /// Writes the files.
    pub fn carry_out(self) -> Updates {
        let mut updates = Updates::default();
        for (path, proposal) in self.0 {
            proposal.into_iter().for_each(|proposal| proposal.carry_out(&path, &mut updates));
        }
        updates
    }
}

impl Proposal {
    fn carry_out(self, path: &Path, updates: &mut Updates) {
        let Self { shown, text, mut wanted, mut left } = self;
        let source = Source::new(&shown, text);
        let mut written = None;
        if !wanted.is_empty() {
            // The run has tried these values with its definitions, which only add lints.
            let edited = gherkin::parse(&source).map(|document| Editor::new(&document).set(&wanted, &|_| false));
            let replaced = edited
                .map_err(|_| Reason::FileChanged)
                .and_then(|edited| file::replace(path, &source.text, &edited.text).map(|()| edited));
            match replaced {
                Ok(edited) => {
                    wanted.retain(|line, _| !edited.refused.contains_key(line));
                    left.extend(edited.refused.iter().map(|(line, why)| (*line, Reason::Refused(why.clone()))));
                    written = Some(edited);
                }
                Err(reason) => left.extend(std::mem::take(&mut wanted).into_keys().map(|line| (line, reason.clone()))),
            }
        }
        let place = |line| Place {
            path: Arc::clone(&source.path),
            line: written.as_ref().map_or(line, |edited| edited.new_line(line)),
        };
        updates.updated.extend(wanted.into_keys().map(place));
        updates.left.extend(left.into_iter().map(|(line, reason)| (place(line), reason)));
    }
}
