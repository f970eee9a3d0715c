//! The files of a crate, found by following its `mod` and `include!` items, and what the names in them stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::project::{Crate, Dependency, Files};
use crate::rust::RustFile;

/// More than any real crate has. `#[path]` can make a module tree that never ends.
const MAX_FILES: usize = 20_000;
const MAX_NESTING: usize = 32;
const MAX_RENAMES: usize = 4;

/// Reads each version of a Rust file once.
pub struct Sources<'a> {
    pub files: &'a mut dyn Files,
    pub known: &'a mut HashMap<Arc<Path>, Arc<RustFile>>,
}

impl Sources<'_> {
    pub fn read(&mut self, path: &Path) -> Option<Arc<RustFile>> {
        let file = self.files.read(path)?;
        if !self.known.get(&file.path).is_some_and(|known| Arc::ptr_eq(&known.file, &file)) {
            self.known.insert(Arc::clone(&file.path), Arc::new(RustFile::read(&file)));
        }
        self.known.get(&file.path).cloned()
    }
}

pub struct CrateSource<'p> {
    pub described: &'p Crate,
    /// The root comes first.
    pub files: Vec<ModuleFile>,
}

pub struct ModuleFile {
    pub rust: Arc<RustFile>,
    pub module: String,
    /// Whether a build with no flags has it.
    pub is_enabled: bool,
    path: PathBuf,
    /// Where the files of its submodules are.
    folder: PathBuf,
}

impl<'p> CrateSource<'p> {
    pub fn read(described: &'p Crate, sources: &mut Sources<'_>) -> Self {
        let beside = |path: &Path| path.parent().unwrap_or(path).to_owned();
        let root = sources.read(&described.root).map(|rust| ModuleFile {
            rust,
            module: described.name.clone(),
            is_enabled: true,
            path: described.root.clone(),
            folder: beside(&described.root),
        });
        let mut files = Vec::from_iter(root);
        let mut next = 0;
        while let Some(parent) = files.get(next).filter(|_| files.len() < MAX_FILES) {
            next += 1;
            let mut children = Vec::new();
            for item in
                parent.rust.items.submodules.iter().filter(|_| parent.module.matches("::").count() < MAX_NESTING)
            {
                let outer = item.scope.modules.iter().fold(parent.folder.clone(), |folder, name| folder.join(name));
                let candidates = match &item.path {
                    Some(path) if item.scope.modules.is_empty() => vec![beside(&parent.path).join(path)],
                    Some(path) => vec![outer.join(path)],
                    None => vec![outer.join(format!("{}.rs", item.name)), outer.join(&item.name).join("mod.rs")],
                };
                children.extend(candidates.into_iter().find_map(|path| {
                    Some(ModuleFile {
                        rust: sources.read(&path)?,
                        module: format!("{}::{}", item.scope.module_in(&parent.module), item.name),
                        is_enabled: parent.is_enabled && item.scope.is_enabled(&described.cfg),
                        folder: if item.path.is_some() { beside(&path) } else { outer.join(&item.name) },
                        path,
                    })
                }));
            }
            for (scope, path) in &parent.rust.items.includes {
                let path = beside(&parent.path).join(path);
                let module = scope.module_in(&parent.module);
                let Some(rust) = sources.read(&path) else { continue };
                if !files.iter().any(|known| Arc::ptr_eq(&known.rust, &rust) && known.module == module) {
                    let is_enabled = parent.is_enabled && scope.is_enabled(&described.cfg);
                    children.push(ModuleFile { rust, module, is_enabled, folder: beside(&path), path });
                }
            }
            files.extend(children);
        }
        Self { described, files }
    }

    /// Whether its source mentions a crate of this name.
    pub fn names(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.is_enabled && file.rust.items.roots.contains(name))
    }

    pub fn cwt_name(&self) -> Option<&str> {
        self.described.dependencies.iter().find(|(_, it)| *it == Dependency::Cwt).map(|(name, _)| &**name)
    }

    /// The name that cwt would have for the macro at this path. `None` means another crate's macro.
    pub fn resolve<'a>(&'a self, mut path: &'a [String], file: &'a ModuleFile) -> Option<&'a str> {
        for _ in 0..MAX_RENAMES {
            let root = path.first()?;
            let name = path.last()?;
            match self.described.dependencies.iter().find(|(known, _)| known == root && path.len() > 1) {
                Some((_, Dependency::Other)) => return None,
                Some(_) => break,
                None => {}
            }
            // A name that the file does not import has come through a glob from another.
            match [file].into_iter().chain(&self.files).find_map(|file| file.rust.items.imports.get(name)) {
                Some(imported) => path = imported,
                None => break,
            }
        }
        path.last().map(String::as_str)
    }
}
