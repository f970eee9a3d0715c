//! Files in the work folder. An unchanged file keeps its date, so cargo keeps its builds.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn write_if_changed(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// Leaves exactly these feature files in `folder`; their paths are relative to it.
pub fn fill_folder(folder: &Path, features: impl Iterator<Item = Result<(PathBuf, Vec<u8>)>>) -> Result<()> {
    let mut wanted = HashSet::new();
    for feature in features {
        let (path, contents) = feature?;
        write_if_changed(&folder.join(&path), contents)?;
        wanted.insert(path);
    }
    for path in features_in(folder)? {
        if !wanted.contains(&path) {
            fs::remove_file(folder.join(path))?;
        }
    }
    Ok(())
}

/// The feature files at any depth, sorted and relative to `folder`.
pub fn features_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut features = Vec::new();
    let mut unvisited = vec![folder.to_owned()];
    while let Some(next) = unvisited.pop() {
        let entries = fs::read_dir(&next).with_context(|| format!("cannot list {}", next.display()))?;
        for entry in entries {
            let path = entry?.path();
            if path.is_dir() {
                unvisited.push(path);
            } else if path.extension().is_some_and(|end| end == "feature") {
                features.push(path.strip_prefix(folder)?.to_owned());
            }
        }
    }
    features.sort();
    Ok(features)
}

pub fn read_tail(path: &Path, bytes: u64) -> Result<String> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(bytes)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    Ok(String::from_utf8_lossy(&tail).into_owned())
}
