//! The project as it is on disk, with the editor's unsaved texts laid over it.
//!
//! Changes are found by looking again now and then, since many editors watch no files for their servers.

mod cargo;
mod cargo_features;
mod features;
mod manifests;
mod records;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use cwt_core::limits::MAX_FILE_BYTES;

use self::cargo::Workspace;
use self::records::Records;
use crate::file::File;
use crate::project::{Files, FoundFeature, Project};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Changes whenever a file does. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

/// A package's folder, and the paths that its `main` names.
type Search = (PathBuf, Vec<String>);

#[derive(Default)]
pub struct Disk {
    /// By the manifest that each was found from.
    workspaces: BTreeMap<PathBuf, Workspace>,
    records: Records,
    real_paths: HashMap<PathBuf, Arc<Path>>,
    saved: HashMap<Arc<Path>, (Stamp, Option<Arc<File>>)>,
    open: HashMap<Arc<Path>, Arc<File>>,
    searches: HashMap<Search, Arc<[FoundFeature]>>,
    /// What the user should be told.
    pub complaints: Vec<String>,
}

impl Disk {
    /// Loads the cargo workspace that a file or folder is in, and those that a folder holds.
    pub fn include(&mut self, path: &Path) {
        let above = manifests::above(path);
        // Features that are in no package may be beside the one that runs them.
        let repository = || path.ancestors().find(|folder| above.is_none() && folder.join(".git").exists());
        let below = repository().or(path.is_dir().then_some(path)).map(manifests::below).unwrap_or_default();
        above.into_iter().chain(below).for_each(|manifest| self.load(manifest));
    }

    /// Loads only the cargo workspace that a folder is in, if there is one.
    pub fn include_nearest(&mut self, folder: &Path) {
        match manifests::above(folder) {
            Some(manifest) => self.load(manifest),
            None => self.include(folder),
        }
    }

    fn load(&mut self, manifest: PathBuf) {
        if !self.workspaces.values().any(|workspace| workspace.has_member(&manifest)) {
            let mut workspace = Workspace::default();
            self.complaints.extend(workspace.load(&manifest).err());
            self.workspaces.insert(manifest, workspace);
        }
    }

    /// Whether the editor's text of a file differs from the saved one in more than its line breaks.
    pub fn is_unsaved(&self, path: &Path) -> bool {
        let lines_differ = |open: &str, saved: &str| {
            open.trim_start_matches(BYTE_ORDER_MARK).trim_end().lines().ne(saved.trim_end().lines())
        };
        self.open.get(path).is_some_and(|open| saved_text(path).is_none_or(|saved| lines_differ(&open.text, &saved)))
    }

    pub fn project(&mut self) -> Project {
        let mut project = Project::default();
        for workspace in self.workspaces.values() {
            let records = records::find(&workspace.build_folders);
            project.libraries.extend(workspace.project.libraries.iter().cloned());
            for target in &workspace.project.targets {
                if project
                    .targets
                    .iter()
                    .all(|known| known.source.root != target.source.root || known.name != target.name)
                {
                    project.targets.push(self.records.added_to(target, &records));
                }
            }
        }
        project
    }

    /// Where the server may keep a file about the package in a folder.
    pub fn scratch_folder(&self, package: &Path) -> Option<PathBuf> {
        let owner = self.workspaces.values().find(|it| it.project.targets.iter().any(|it| it.folder == package))?;
        Some(owner.build_folders.first()?.join("cwt"))
    }

    /// Gives a file the editor's text, or with none gives it back to the disk.
    pub fn set_text(&mut self, path: &Path, text: Option<String>) {
        let path = self.real_path(path);
        let was_open = self.open.contains_key(&path);
        match text {
            Some(text) => {
                let unchanged = self.read(&path).filter(|file| file.text == text);
                let file = unchanged.unwrap_or_else(|| Arc::new(File { path: Arc::clone(&path), text }));
                self.open.insert(Arc::clone(&path), file);
            }
            None => _ = (self.open.remove(&path), self.saved.remove(&path)),
        }
        if was_open != self.open.contains_key(&path) && !path.exists() {
            self.searches.clear();
        }
    }

    /// Forgets what has changed on disk, and tells whether any text or list of features has.
    pub fn look_again(&mut self) -> bool {
        for (manifest, workspace) in self.workspaces.iter_mut().filter(|(_, workspace)| workspace.is_outdated()) {
            self.complaints.extend(workspace.load(manifest).err());
        }
        let before = (self.saved.len(), self.searches.len());
        self.saved.retain(|path, (known, _)| *known == stamp(path));
        let mut searches = std::mem::take(&mut self.searches);
        searches.retain(|(folder, paths), found| self.search(folder, paths) == **found);
        self.searches = searches;
        let has_changed = before != (self.saved.len(), self.searches.len());
        if has_changed {
            self.real_paths.clear();
        }
        has_changed
    }

    pub fn real_path(&mut self, path: &Path) -> Arc<Path> {
        if let Some(known) = self.real_paths.get(path) {
            return Arc::clone(known);
        }
        // A new file has no real path until it is saved, but its folder may.
        let of_folder = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
        let real: Arc<Path> = dunce::canonicalize(path).ok().or_else(of_folder).as_deref().unwrap_or(path).into();
        self.real_paths.insert(path.to_owned(), Arc::clone(&real));
        real
    }

    fn search(&self, folder: &Path, paths: &[String]) -> Vec<FoundFeature> {
        let unsaved: Vec<_> = self.open.keys().map(|path| &**path).filter(|path| !path.exists()).collect();
        features::find(folder, paths, &unsaved)
    }
}

impl Files for Disk {
    fn read(&mut self, path: &Path) -> Option<Arc<File>> {
        let path = self.real_path(path);
        if let Some(file) = self.open.get(&path) {
            return Some(Arc::clone(file));
        }
        let read = || (stamp(&path), saved_text(&path).map(|text| Arc::new(File { path: Arc::clone(&path), text })));
        self.saved.entry(Arc::clone(&path)).or_insert_with(read).1.clone()
    }

    fn features(&mut self, folder: &Path, paths: &[String]) -> Arc<[FoundFeature]> {
        let key = (folder.to_owned(), paths.to_vec());
        let found = self.searches.get(&key).cloned().unwrap_or_else(|| self.search(folder, paths).into());
        self.searches.insert(key, Arc::clone(&found));
        found
    }
}

fn saved_text(path: &Path) -> Option<String> {
    stamp(path).filter(|(_, size)| *size <= MAX_FILE_BYTES)?;
    let text = std::fs::read_to_string(path).ok()?;
    // Editors do not count a byte-order mark among a line's characters.
    Some(text.strip_prefix(BYTE_ORDER_MARK).map(String::from).unwrap_or(text))
}

/// Only a regular file has one, since to read a pipe could take for ever.
fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.len()))
}
