//! What the search of a folder finds: features, near misses, and places that cannot be seen.

use std::io;
use std::path::{Path, PathBuf};

use crate::walk::{Entry, Walk};
use cwt_core::diagnostic::Diagnostic;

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

/// Searches a folder and those under it, in the order of their names.
pub fn features_in(folder: &Path) -> impl Iterator<Item = Walked> + use<> {
    let root = folder.to_owned();
    Walk::new(folder).filter_map(move |entry| match entry {
        Entry::File(path) => classify(&path),
        Entry::Unreadable(path, error) => Some(Walked::Unseen(Unseen { path, obstacle: Obstacle::Unreadable(error) })),
        Entry::DeadLink(path) => {
            may_have_led_to_features(&path, &root).then(|| Walked::Unseen(Unseen::dead_link(path)))
        }
    })
}

/// A folder that has moved, or a checkout that is missing, takes its features along. Only the link's name is left.
fn may_have_led_to_features(link: &Path, root: &Path) -> bool {
    let is_own = !link.strip_prefix(root).unwrap_or(link).ancestors().any(is_hidden_or_downloaded);
    classify(link).is_some() || (is_own && !is_file_like(link))
}

/// Gives nothing for a file that has nothing to do with features.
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
