//! What the search of a folder finds: features, near misses, and places that cannot be seen.

use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use super::names::{intended_name, is_companion, is_feature_name, is_file_like, is_hidden_or_downloaded};

pub enum Walked {
    Feature(PathBuf),
    Misnamed(Misnamed),
    Unseen(Unseen),
}

/// A path that may be a feature, or hold some.
pub struct Unseen {
    pub path: PathBuf,
    obstacle: Obstacle,
}

enum Obstacle {
    Unreadable(io::Error),
    DeadLink,
}

impl Unseen {
    pub fn dead_link(path: PathBuf) -> Self {
        Self { path, obstacle: Obstacle::DeadLink }
    }

    pub fn problem(&self, shown: &str) -> Diagnostic {
        match &self.obstacle {
            Obstacle::Unreadable(error) => unreadable(shown, error),
            Obstacle::DeadLink => Diagnostic::error(format!("cannot read {shown}: it is a link that leads nowhere"))
                .help("mend or remove the link, or leave it out with --exclude"),
        }
    }
}

/// A file that was probably meant to be a feature.
pub struct Misnamed {
    pub path: PathBuf,
    pub intended_name: String,
}

/// Searches a folder and those under it, in the order of their names and through symbolic links.
pub fn features_in(folder: &Path) -> impl Iterator<Item = Walked> + use<> {
    Walk::new(folder, |_| false).through(folder)
}

/// Every feature under a package's folder, leaving out other packages and what is hidden or downloaded.
pub fn features_of_package(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_apart = |inner: &Path| is_hidden_or_downloaded(inner) || inner.join("Cargo.toml").exists();
    let found = Walk::new(folder, is_apart).through(folder);
    found.filter_map(|found| if let Walked::Feature(path) = found { Some(path) } else { None })
}

#[derive(Clone)]
struct Walk {
    root: PathBuf,
    is_left_out: fn(&Path) -> bool,
    /// The real paths of the folders that hold the links which have been followed to get here.
    linked_from: Vec<PathBuf>,
}

impl Walk {
    fn new(root: &Path, is_left_out: fn(&Path) -> bool) -> Self {
        Self { root: root.to_owned(), is_left_out, linked_from: Vec::new() }
    }

    /// walkdir is not told to follow links, since it would follow one that leads above the root.
    fn through(self, folder: &Path) -> Box<dyn Iterator<Item = Walked>> {
        let is_left_out = self.is_left_out;
        // Cargo marks its target folder as a cache.
        let is_apart = move |path: &Path| path.is_dir() && (path.join("CACHEDIR.TAG").exists() || is_left_out(path));
        let is_wanted = move |entry: &DirEntry| entry.file_type().is_file() || !is_apart(entry.path());
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted);
        let folder = folder.to_owned();
        Box::new(entries.flat_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => Vec::new(),
            Ok(entry) if entry.file_type().is_symlink() => self.follow(entry.path()),
            Ok(entry) => classify(entry.path()).into_iter().collect(),
            Err(error) => self.unseen(error.path().unwrap_or(&folder).to_owned(), error.into_io_error()),
        }))
    }

    fn follow(&self, link: &Path) -> Vec<Walked> {
        let real = match link.canonicalize() {
            Ok(real) if real.is_dir() => real,
            Ok(_) => return classify(link).into_iter().collect(),
            Err(error) => return self.unseen(link.to_owned(), Some(error)),
        };
        let mut inner = self.clone();
        inner.linked_from.extend(link.parent().and_then(|folder| folder.canonicalize().ok()));
        // A link upwards is a loop even if it leads above the root, where it would bring in the whole project.
        let is_loop = inner.linked_from.iter().any(|folder| folder.starts_with(&real));
        if is_loop { Vec::new() } else { inner.through(link).collect() }
    }

    fn unseen(&self, path: PathBuf, error: Option<io::Error>) -> Vec<Walked> {
        let obstacle = match is_dead_link(&path) {
            true => may_have_led_to_features(&path, &self.root).then_some(Obstacle::DeadLink),
            false => error.map(Obstacle::Unreadable),
        };
        obstacle.map(|obstacle| Walked::Unseen(Unseen { path, obstacle })).into_iter().collect()
    }
}

pub fn is_dead_link(path: &Path) -> bool {
    path.is_symlink() && path.metadata().is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
}

/// A folder that has moved, or a checkout that is missing, takes its features along. Only the link's name is left.
fn may_have_led_to_features(link: &Path, root: &Path) -> bool {
    let is_own = !link.strip_prefix(root).unwrap_or(link).ancestors().any(is_hidden_or_downloaded);
    classify(link).is_some() || (is_own && !is_file_like(link))
}

/// `None` for a file that has nothing to do with features.
fn classify(path: &Path) -> Option<Walked> {
    let name = path.file_name()?.to_string_lossy();
    if is_companion(&name) {
        None
    } else if is_feature_name(&name) {
        Some(Walked::Feature(path.to_owned()))
    } else {
        Some(Walked::Misnamed(Misnamed { intended_name: intended_name(&name)?, path: path.to_owned() }))
    }
}

pub fn unreadable(shown: &str, reason: &impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {shown}: {reason}")).help("make it readable, or leave it out with --exclude")
}
