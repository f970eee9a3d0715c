//! What one path argument stands for on disk.

use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::lean::Gather;
use cwt_env::walk::{Entry, Walk};
use cwt_env::workspace::Workspace;
use cwt_results::plan::names::is_feature_name;
use cwt_results::saved::handover;

use super::file_names::{intended_name, is_companion, is_folder_like};

/// The text before the last `:LINE`, and the line.
fn split_line(text: &str) -> Option<(&str, u32)> {
    let (path, line) = text.rsplit_once(':')?;
    (!line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (path, line.parse().unwrap_or(u32::MAX)))
}

/// Whether an argument is a path, and not a name filter.
pub fn is_path(argument: &str, is_exact: bool, workspace: &Workspace) -> bool {
    let file = std::iter::successors(Some(argument), |text| Some(split_line(text)?.0)).last().unwrap_or(argument);
    let holds_features = |base: &Path| {
        let folder = base.join(argument);
        folder.is_dir() && workspace.is_base(base) && may_hold_features(&folder)
    };
    let is_folder_at_start =
        || handover::start_of(argument).is_some_and(|start| may_hold_features(&start.join(argument)));
    // The whole name of another binary's test, such as a doctest, may have a `/` in it.
    let is_path_like = argument.contains(std::path::is_separator) && (!is_exact || argument.contains('*'));
    !argument.is_empty()
        && !argument.contains("::")
        && (is_path_like
            || is_feature_name(file)
            || workspace.root.ancestors().any(holds_features)
            || is_folder_at_start())
}

/// What an argument names.
#[derive(Default)]
pub struct Target {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    pub lines: Vec<u32>,
    /// The files that a glob would match if they were named as features.
    pub misnamed: Vec<Misnamed>,
    /// What may hide files that a glob would match.
    pub unseen: Vec<Unseen>,
}

/// What the search of a folder finds.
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

/// Looks an argument up from the package's root, and then from the folders above it, and last from where
/// `cargo cwt test` was started. A name that exists is taken as it is, whatever colons or stars it has.
pub fn resolve(argument: &str, workspace: &Workspace) -> Result<Target, Diagnostic> {
    let start = handover::start_of(argument);
    // The `?` that starts a canonical path on Windows is no wildcard.
    let respelled = workspace.respell(Path::new(argument));
    let argument = &*respelled.to_string_lossy();
    let (mut misnamed, mut unseen) = (Vec::new(), Vec::new());
    for base in workspace.bases().followed_by(start.as_deref()) {
        let (mut text, mut lines) = (argument, Vec::new());
        loop {
            let path = base.join(text);
            match path.symlink_metadata() {
                Ok(_) => return Ok(Target { paths: vec![path], lines, misnamed, unseen }),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    return Err(unreadable(text, &error));
                }
                Err(_) => {}
            }
            let Some((shorter, line)) = split_line(text) else { break };
            text = shorter;
            lines.insert(0, line);
        }
        if argument.contains(['*', '?', '[']) {
            let mut target = expand_glob(base, argument)?;
            // What cannot be seen may be the match, so a folder further up must not stand in for it.
            unseen.append(&mut target.unseen);
            if !target.paths.is_empty() {
                return Ok(Target { unseen, ..target });
            }
            misnamed.append(&mut target.misnamed);
        }
    }
    Ok(Target { misnamed, unseen, ..Target::default() })
}

/// Walks the folder before the first wildcard. The glob crate's own walk would follow a symlink loop.
fn expand_glob(base: &Path, argument: &str) -> Result<Target, Diagnostic> {
    let wildcard = argument.find(['*', '?', '[']).unwrap_or_default();
    let (fixed, varying) =
        argument.split_at(argument[..wildcard].rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let pattern = glob::Pattern::new(varying.trim_end_matches('/'))
        .map_err(|error| Diagnostic::error(format!("`{argument}` is no glob: {error}")))?;
    let (start, options) =
        (base.join(fixed), glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() });
    let matches = |path: &Path| {
        path.strip_prefix(&start).is_ok_and(|inner| {
            inner.ancestors().any(|part| part != Path::new("") && pattern.matches_path_with(part, options))
        })
    };
    let reaches_into_folders = pattern.as_str().contains(std::path::is_separator);
    let mut target = Target::default();
    for found in features_in(&start).filter(|_| start.is_dir()) {
        match found {
            Walked::Feature(path) if matches(&path) => target.paths.push(path),
            Walked::Misnamed(file) if matches(&file.path.with_file_name(&file.intended_name)) => {
                target.misnamed.push(file)
            }
            Walked::Unseen(unseen) if reaches_into_folders || unseen.path == start || matches(&unseen.path) => {
                target.unseen.push(unseen)
            }
            _ => {}
        }
    }
    Ok(target)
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

/// The feature files in a folder and under it, the files that were probably meant as such, and what may hide some.
pub fn features_in(folder: &Path) -> impl Iterator<Item = Walked> + use<> {
    Walk::new(folder).filter_map(|entry| match entry {
        Entry::File(path) => classify(&path),
        Entry::Unreadable(path, error) => Some(Walked::Unseen(Unseen { path, obstacle: Obstacle::Unreadable(error) })),
        Entry::DeadLink(path, error) => {
            // A folder that has moved, or a checkout that is missing, takes its features along.
            let was_folder = error.kind() == io::ErrorKind::NotFound && is_folder_like(&path);
            let was_feature = matches!(classify(&path), Some(Walked::Feature(_)));
            (was_folder || was_feature).then_some(Walked::Unseen(Unseen { path, obstacle: Obstacle::DeadLink }))
        }
    })
}

/// A folder that cannot be read counts, so that its name does not pass for a filter that matches nothing.
fn may_hold_features(folder: &Path) -> bool {
    let counts = |found| match found {
        Walked::Unseen(Unseen { path, obstacle: Obstacle::DeadLink }) => !is_folder_like(&path),
        _ => true,
    };
    folder.is_dir() && features_in(folder).any(counts)
}

pub fn unreadable(shown: &str, reason: &impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {shown}: {reason}")).help("make it readable, or leave it out with --exclude")
}
