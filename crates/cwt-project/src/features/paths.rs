//! What one path argument stands for on disk.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::names::is_feature_name;
use crate::walk::is_dead_link;
use crate::workspace::Workspace;
use cwt_core::diagnostic::Diagnostic;

use super::folders::{Misnamed, Unseen, Walked, features_in, unreadable};

pub const DEFAULT_FOLDERS: [&str; 2] = ["features", "tests/features"];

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
        // What cannot be seen may hold some, and must not pass for a filter that matches nothing.
        (folder.is_dir() || is_dead_link(&folder)) && workspace.is_base(base) && features_in(&folder).next().is_some()
    };
    let is_folder_at_start = || {
        let folder = None::<PathBuf>.map(|start| start.join(argument));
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
    /// What may hide files that it would name.
    pub unseen: Vec<Unseen>,
}

/// Looks an argument up from the package's root, and then from the folders above it, and last from where
/// `cargo cwt test` was started. A name that exists is taken as it is, whatever colons or stars it has.
pub fn resolve(argument: &str, workspace: &Workspace) -> Result<Target, Diagnostic> {
    let start = None::<PathBuf>;
    // The `?` that starts a canonical path on Windows is no wildcard.
    let respelled = workspace.respell(Path::new(argument));
    let argument = &*respelled.to_string_lossy();
    let (mut misnamed, mut unseen) = (Vec::new(), Vec::new());
    for base in workspace.bases().chain(start.as_deref()) {
        // What cannot be seen may be what is meant, so a folder further up must not quietly stand in for it.
        let mut on_the_way = Path::new(argument).ancestors().map(|part| base.join(part.components().as_path()));
        if let Some(link) = on_the_way.find(|path| is_dead_link(path)) {
            unseen.push(Unseen::dead_link(link));
            continue;
        }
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
    let may_match_inside = |folder: &Path| {
        let parts = varying.split(std::path::is_separator).take_while(|part| *part != "**");
        let fits = |(part, name): (&str, &OsStr)| {
            glob::Pattern::new(part).map_or(true, |part| part.matches_path(name.as_ref()))
        };
        parts.filter(|part| !part.is_empty()).zip(folder.strip_prefix(&start).unwrap_or(folder)).all(fits)
    };
    let mut target = Target::default();
    for found in features_in(&start).filter(|_| start.is_dir()) {
        match found {
            Walked::Feature(path) if matches(&path) => target.paths.push(path),
            Walked::Misnamed(file) if matches(&file.path.with_file_name(&file.intended_name)) => {
                target.misnamed.push(file)
            }
            Walked::Unseen(unseen) if may_match_inside(&unseen.path) => target.unseen.push(unseen),
            _ => {}
        }
    }
    Ok(target)
}
