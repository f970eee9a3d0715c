//! What one path argument stands for on disk.

use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::lean::Gather;
use cwt_env::workspace::Workspace;
use cwt_results::plan::names::is_feature_name;
use cwt_results::saved::handover;
use walkdir::WalkDir;

use super::file_names::{intended_name, is_companion};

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
        // A folder that cannot be read may hold some, and must not pass for a filter that matches nothing.
        folder.is_dir() && workspace.is_base(base) && features_in(&folder).next().is_some()
    };
    let is_folder_at_start = || {
        let folder = handover::start_of(argument).map(|start| start.join(argument));
        folder.is_some_and(|folder| folder.is_dir() && features_in(&folder).next().is_some())
    };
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
}

/// What the search of a folder finds.
pub enum Walked {
    Feature(PathBuf),
    Misnamed(Misnamed),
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
    let mut misnamed = Vec::new();
    for base in workspace.bases().followed_by(start.as_deref()) {
        let (mut text, mut lines) = (argument, Vec::new());
        loop {
            let path = base.join(text);
            match path.symlink_metadata() {
                Ok(_) => return Ok(Target { paths: vec![path], lines, misnamed }),
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                    return Err(unreadable(text, &error));
                }
                Err(_) => {}
            }
            let Some((shorter, line)) = split_line(text) else { break };
            text = shorter;
            lines.insert(0, line);
        }
        if argument.contains(['*', '?', '[']) {
            let mut target = expand_glob(base, argument, workspace)?;
            if !target.paths.is_empty() {
                return Ok(target);
            }
            misnamed.append(&mut target.misnamed);
        }
    }
    Ok(Target { misnamed, ..Target::default() })
}

/// Walks the folder before the first wildcard. The glob crate's own walk would follow a symlink loop.
fn expand_glob(base: &Path, argument: &str, workspace: &Workspace) -> Result<Target, Diagnostic> {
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
    let mut target = Target::default();
    for found in features_in(&start).filter(|_| start.is_dir()) {
        match found.map_err(|error| walk_error(&error, workspace))? {
            Walked::Feature(path) if matches(&path) => target.paths.push(path),
            Walked::Misnamed(file) if matches(&file.path.with_file_name(&file.intended_name)) => {
                target.misnamed.push(file)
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

/// The feature files in a folder and under it, and the files that were probably meant as such, sorted.
pub fn features_in(folder: &Path) -> impl Iterator<Item = Result<Walked, walkdir::Error>> + use<> {
    let is_feature = |path: &Path| matches!(classify(path), Some(Walked::Feature(_)));
    // Cargo marks its target folder so.
    let is_cache = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| !is_cache(entry));
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => classify(entry.path()).map(Ok),
        // A loop leads back to what is walked already, and a dead link with another name hides no feature.
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) if error.path().is_some_and(|path| is_dead_link(path) && !is_feature(path)) => None,
        Err(error) => Some(Err(error)),
    })
}

fn is_dead_link(path: &Path) -> bool {
    path.is_symlink() && path.metadata().is_err_and(|error| error.kind() != std::io::ErrorKind::PermissionDenied)
}

pub fn walk_error(error: &walkdir::Error, workspace: &Workspace) -> Diagnostic {
    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
    unreadable(&workspace.show(error.path().unwrap_or(&workspace.root)), &reason)
}

pub fn unreadable(shown: &str, reason: &impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {shown}: {reason}")).help("make it readable, or leave it out with --exclude")
}
