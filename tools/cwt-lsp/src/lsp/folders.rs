//! The folders that the editor has open. The server knows each file by its real path, but the editor takes a path
//! through a link for another file. So every path that it is told of must be spelt in its own way.

use std::path::{Path, PathBuf};

struct Folder {
    real: PathBuf,
    spelt: PathBuf,
}

#[derive(Default)]
pub struct Folders(Vec<Folder>);

impl Folders {
    pub fn add(&mut self, spelt: &Path) {
        let real = dunce::canonicalize(spelt).unwrap_or_else(|_| spelt.to_owned());
        self.0.push(Folder { real, spelt: spelt.to_owned() });
    }

    pub fn remove(&mut self, spelt: &Path) {
        self.0.retain(|folder| folder.spelt != spelt);
    }

    /// The editor's spelling of a path. `None` if it is in none of the folders.
    pub fn spell(&self, real: &Path) -> Option<PathBuf> {
        self.0.iter().find_map(|folder| {
            let inside = real.strip_prefix(&folder.real).ok()?;
            Some(folder.spelt.components().chain(inside.components()).collect())
        })
    }

    /// Whether a path is in one of the folders, or holds one.
    pub fn overlap(&self, real: &Path) -> bool {
        self.0.iter().any(|folder| real.starts_with(&folder.real) || folder.real.starts_with(real))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
