//! Searches a folder in the order of its names, through symbolic links, and says what it cannot see.
//!
//! walkdir does this too, but would add over half a second to every user's first build.

use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

pub enum Entry {
    /// Anything but a folder.
    File(PathBuf),
    DeadLink(PathBuf),
    Unreadable(PathBuf, io::Error),
}

/// All that is in a folder and under it. A file gives itself.
pub struct Walk {
    root: Option<PathBuf>,
    /// From the root down to the folder that is being listed.
    open: Vec<OpenFolder>,
    is_left_out: fn(&Path) -> bool,
}

struct OpenFolder {
    /// Its path with no link in it.
    real: PathBuf,
    /// The next is last.
    waiting: Vec<(PathBuf, FileType)>,
}

impl Walk {
    /// Leaves out the folders that are marked as caches, as cargo's target folder is.
    pub fn new(root: &Path) -> Self {
        Self::leaving_out(root, |_| false)
    }

    /// Also leaves out the folders under the root for which the function holds.
    pub fn leaving_out(root: &Path, is_left_out: fn(&Path) -> bool) -> Self {
        Self { root: Some(root.to_owned()), open: Vec::new(), is_left_out }
    }

    /// For a path that may be a link.
    fn follow(&mut self, path: PathBuf) -> Option<Entry> {
        match path.metadata() {
            Ok(target) if !target.is_dir() => Some(Entry::File(path)),
            Ok(_) => match path.canonicalize() {
                Ok(real) => self.enter(path, real),
                Err(error) => Some(Entry::Unreadable(path, error)),
            },
            Err(_) if is_dead_link(&path) => Some(Entry::DeadLink(path)),
            Err(error) => Some(Entry::Unreadable(path, error)),
        }
    }

    /// Gives an entry only if the folder cannot be read.
    fn enter(&mut self, folder: PathBuf, real: PathBuf) -> Option<Entry> {
        // A link upwards is a loop even if it leads above the root, where it would bring in the whole project.
        let (is_root, is_loop) = (self.open.is_empty(), self.open.iter().any(|open| open.real.starts_with(&real)));
        if is_loop || (!is_root && (folder.join("CACHEDIR.TAG").exists() || (self.is_left_out)(&folder))) {
            return None;
        }
        match children(&folder) {
            Ok(waiting) => self.open.push(OpenFolder { real, waiting }),
            Err(error) => return Some(Entry::Unreadable(folder, error)),
        }
        None
    }
}

impl Iterator for Walk {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let mut entry = self.root.take().and_then(|root| self.follow(root));
        while entry.is_none() {
            let folder = self.open.last_mut()?;
            match folder.waiting.pop() {
                None => _ = self.open.pop(),
                Some((path, kind)) if kind.is_symlink() => entry = self.follow(path),
                Some((path, kind)) if kind.is_dir() => {
                    let real = folder.real.join(path.file_name().unwrap_or_default());
                    entry = self.enter(path, real);
                }
                Some((path, _)) => entry = Some(Entry::File(path)),
            }
        }
        entry
    }
}

pub fn is_dead_link(path: &Path) -> bool {
    path.is_symlink() && path.metadata().is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
}

fn children(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let described = |entry: io::Result<fs::DirEntry>| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)));
    let mut children = folder.read_dir()?.map(described).collect::<Result<Vec<_>, _>>()?;
    children.sort_by(|(one, _), (other, _)| other.as_os_str().cmp(one.as_os_str()));
    Ok(children)
}
