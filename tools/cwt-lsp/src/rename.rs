//! The editor's rename, for the saved files of a workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};

use crate::disk::{BYTE_ORDER_MARK, Disk};
use crate::file::edited;
use crate::ide::Analysis;
use crate::rust::STACK_BYTES;

/// A file that a rename changes.
#[derive(Debug)]
pub struct RenamedFile {
    /// With links resolved.
    pub path: PathBuf,
    /// The text that the change was worked out from.
    pub old: String,
    /// Its text afterwards.
    pub new: String,
}

/// Works out how to give every definition with the pattern `old` the pattern `new`, and to reword its steps, in the
/// cargo workspace that `folder` is in. It writes nothing.
pub fn rename(folder: &Path, old: &str, new: &str) -> anyhow::Result<Vec<RenamedFile>> {
    std::thread::scope(|scope| {
        let work =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || plan(folder, old, new))?;
        work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn plan(folder: &Path, old: &str, new: &str) -> anyhow::Result<Vec<RenamedFile>> {
    let mut disk = Disk::default();
    let folder = disk.real_path(folder);
    disk.include_nearest(&folder);
    if let Some(complaint) = disk.complaints.first() {
        bail!("{complaint}");
    }
    let project = disk.project();
    if project.targets.is_empty() {
        bail!("no package in or above {} depends on cwt", folder.display());
    }
    let mut analysis = Analysis::default();
    analysis.update(&project, &mut disk, &[]);
    let edits = analysis.rename_pattern(old, new).map_err(|reason| anyhow!(reason))?;
    let files: BTreeMap<_, _> = edits.iter().map(|edit| (&edit.site.file.path, &edit.site.file)).collect();
    let mut renamed = Vec::new();
    for (path, file) in files {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        // The analysis sees a text without its byte-order mark.
        let mark = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let old = format!("{mark}{}", file.text);
        let new = format!("{mark}{}", edited(file, &edits));
        renamed.extend((old != new).then(|| RenamedFile { path: path.to_path_buf(), old, new }));
    }
    Ok(renamed)
}
