//! What one path argument stands for on disk.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::memory::is_in_memory;
use super::names::is_feature_name;
use crate::options::Options;
use crate::workspace::Workspace;
use cwt_core::diagnostic::Diagnostic;

use super::folders::{Misnamed, Unseen, Walked, features_in, is_dead_link, unreadable};

/// Where features are if a `main` names none. The first that exists counts.
pub const DEFAULT_FOLDERS: [&str; 2] = ["features", "tests/features"];

pub fn default_folder(workspace: &Workspace) -> Option<&'static str> {
    // One that cannot be seen must not be passed over.
    let may_exist =
        |path: PathBuf| path.symlink_metadata().err().is_none_or(|it| it.kind() == io::ErrorKind::PermissionDenied);
    DEFAULT_FOLDERS.into_iter().find(|folder| may_exist(workspace.root.join(folder)))
}

/// The files and folders that a `main` names with these paths, or else the default folder.
pub fn declared_places(paths: &[String], workspace: &Workspace) -> Vec<PathBuf> {
    if paths.is_empty() {
        return default_folder(workspace).map(|folder| workspace.root.join(folder)).into_iter().collect();
    }
    paths.iter().filter_map(|path| resolve(path, workspace, None).ok()).flat_map(|it| it.paths).collect()
}

/// The real paths of the files and folders that a path or a glob names, starting from `base`.
pub(crate) fn places_at(base: &Path, path: &str) -> Vec<PathBuf> {
    let named = base.join(path);
    let places = if named.exists() { vec![named] } else { expand_glob(base, path).unwrap_or_default().paths };
    places.iter().filter_map(|place| place.canonicalize().ok()).collect()
}

/// Whether there is anything at a path, even if it cannot be read.
pub fn leads_somewhere(path: &str, workspace: &Workspace) -> bool {
    !resolve(path, workspace, None).is_ok_and(|resolved| resolved.paths.is_empty())
}

/// Whether a feature that is shown with this path may still be there. Only its program knows of one from memory.
pub fn may_exist(shown: &str, workspace: &Workspace) -> bool {
    is_in_memory(shown) || workspace.path_of_shown(shown).exists()
}

/// The text before the last `:LINE`, and the line.
pub(super) fn split_line(text: &str) -> Option<(&str, u32)> {
    let (path, line) = text.rsplit_once(':')?;
    (!line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (path, line.parse().unwrap_or(u32::MAX)))
}

/// Whether an argument is a path, and not a name filter.
pub fn is_path(argument: &str, options: &Options, workspace: &Workspace) -> bool {
    let file = std::iter::successors(Some(argument), |text| Some(split_line(text)?.0)).last().unwrap_or(argument);
    let holds_features = |base: PathBuf| {
        let folder = base.join(argument);
        // What cannot be seen may hold some, and must not pass for a filter that matches nothing.
        (folder.is_dir() || is_dead_link(&folder)) && workspace.is_base(&base) && features_in(&folder).next().is_some()
    };
    let is_in_user_folder = || {
        let folder = options.start.handover().map(|handover| handover.user_folder.join(argument));
        folder.is_some_and(|folder| folder.is_dir() && features_in(&folder).next().is_some())
    };
    // The whole name of another binary's test, such as a doctest, may have a `/` in it.
    let is_path_like = argument.contains(std::path::is_separator) && (!options.exact || argument.contains('*'));
    !argument.is_empty()
        && !argument.contains("::")
        && (is_path_like
            || is_feature_name(file)
            || workspace.possible_bases().any(holds_features)
            || is_in_user_folder())
}

/// What an argument names.
#[derive(Default)]
pub struct Resolved {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    pub lines: Vec<u32>,
    /// The files that a glob would match if they were named as features.
    pub misnamed: Vec<Misnamed>,
    /// What may hide files that it would name.
    pub unseen: Vec<Unseen>,
}

/// Looks an argument up from the package's root, and then from the folders up to the workspace's, and last from
/// where the user has started the tool. A name that exists is taken as it is, whatever colons or stars it has.
pub fn resolve(argument: &str, workspace: &Workspace, user_folder: Option<&Path>) -> Result<Resolved, Diagnostic> {
    // The `?` that starts a canonical path on Windows is no wildcard.
    let respelled = workspace.respell(Path::new(argument));
    let argument = &*respelled.to_string_lossy();
    let mut misnamed = Vec::new();
    let mut unseen = Vec::new();
    for base in workspace.bases().chain(user_folder) {
        // What cannot be seen may be what is meant, so a folder further up must not quietly stand in for it.
        let mut on_the_way = Path::new(argument).ancestors().map(|part| base.join(part.components().as_path()));
        if let Some(link) = on_the_way.find(|path| is_dead_link(path)) {
            unseen.push(Unseen::dead_link(link));
            continue;
        }
        let mut text = argument;
        let mut lines = Vec::new();
        loop {
            let path = base.join(text);
            match path.symlink_metadata() {
                Ok(_) => return Ok(Resolved { paths: vec![path], lines, misnamed, unseen }),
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
            let mut resolved = expand_glob(base, argument)?;
            unseen.append(&mut resolved.unseen);
            if !resolved.paths.is_empty() {
                return Ok(Resolved { unseen, ..resolved });
            }
            misnamed.append(&mut resolved.misnamed);
        }
    }
    Ok(Resolved { misnamed, unseen, ..Resolved::default() })
}

/// Walks the folder before the first wildcard. The glob crate's own walk would follow a symlink loop.
fn expand_glob(base: &Path, argument: &str) -> Result<Resolved, Diagnostic> {
    let wildcard = argument.find(['*', '?', '[']).unwrap_or_default();
    let (fixed, varying) =
        argument.split_at(argument[..wildcard].rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let pattern = glob::Pattern::new(varying.trim_end_matches('/'))
        .map_err(|error| Diagnostic::error(format!("`{argument}` is no glob: {error}")))?;
    let start = base.join(fixed);
    let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let matches = |path: &Path| {
        path.strip_prefix(&start).is_ok_and(|inner| {
            inner.ancestors().any(|part| part != Path::new("") && pattern.matches_path_with(part, options))
        })
    };
    let may_match_inside = |folder: &Path| {
        let parts = varying.split(std::path::is_separator).take_while(|part| *part != "**");
        let fits = |(part, name): (&str, &OsStr)| {
            glob::Pattern::new(part).map_or(true, |part| part.matches_path(name.as_ref()))
        };
        parts.filter(|part| !part.is_empty()).zip(folder.strip_prefix(&start).unwrap_or(folder)).all(fits)
    };
    let mut resolved = Resolved::default();
    for found in start.is_dir().then(|| features_in(&start)).into_iter().flatten() {
        match found {
            Walked::Feature(path) if matches(&path) => resolved.paths.push(path),
            Walked::Misnamed(file) if matches(&file.path.with_file_name(&file.intended_name)) => {
                resolved.misnamed.push(file)
            }
            Walked::Unseen(unseen) if may_match_inside(&unseen.path) => resolved.unseen.push(unseen),
            _ => {}
        }
    }
    Ok(resolved)
}
