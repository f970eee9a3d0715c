//! Which suites run which files. A file is found once for each suite that runs it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cwt_plan::names::file_of_test;
use cwt_project::options::Options;
use cwt_project::workspace::Workspace;

use super::declared::Declaration;
use super::discover::{Found, FoundFile, Request, search_from};
use super::paths;
use super::places::Places;

/// The positional arguments, with the suite taken off each whole test name, so that its file can be looked up.
pub fn without_suites(options: &Options, suites: &[Declaration]) -> Vec<String> {
    let plain = |word: &String| {
        let rest = suites.iter().find_map(|suite| suite.strip_from(word));
        rest.filter(|rest| options.exact && file_of_test(rest).is_some()).unwrap_or(word).to_owned()
    };
    options.positional.iter().map(plain).collect()
}

pub fn search(options: &Options, suites: &[Declaration], workspace: &Workspace) -> Found {
    if let [only] = suites
        && only.name.is_empty()
    {
        return search_from(options, &options.positional, &only.paths, workspace);
    }
    let own_files = |suite: &Declaration| search_from(options, &[], &suite.paths, workspace);
    let (arguments, filters): (Vec<_>, Vec<_>) =
        options.positional.iter().cloned().partition(|argument| paths::is_path(argument, options.exact, workspace));
    let has_only_names = options.exact && arguments.is_empty() && !filters.is_empty();
    let found = if arguments.is_empty() && !has_only_names {
        joined(suites.iter().map(own_files))
    } else {
        // Whole names spare the search of the folders, but `--update` must know who else reads their files.
        let reals = |suite| own_files(suite).files.into_iter().map(|file| file.real).collect();
        let searched = suites.iter().filter(|_| !has_only_names || options.execution.update);
        let owned: Vec<BTreeSet<PathBuf>> = searched.map(reals).collect();
        let owns = |suite: usize, file: &FoundFile| owned.get(suite).is_some_and(|own| own.contains(&file.real));
        let is_named = |suite: usize, file: &FoundFile| {
            filters.iter().any(|name| suites[suite].strip_from(name).and_then(file_of_test) == Some(&file.shown))
        };
        let asked = search_from(options, &without_suites(options, suites), &all_paths(suites, workspace), workspace);
        shared_out(asked, suites.len(), |suite, file| {
            owns(suite, file)
                || if has_only_names { is_named(suite, file) } else { !(0..suites.len()).any(|any| owns(any, file)) }
        })
    };
    Found { filters, suite_prefixes: suites.iter().map(|suite| format!("{}::", suite.name)).collect(), ..found }
}

/// The features of all the suites together.
pub fn all_paths(suites: &[Declaration], workspace: &Workspace) -> Vec<String> {
    let mut paths: Vec<_> = suites.iter().flat_map(|suite| suite.paths.clone()).collect();
    if !paths.is_empty() && suites.iter().any(|suite| suite.paths.is_empty()) {
        let exists = |folder: &&str| workspace.root.join(folder).exists();
        paths.extend(paths::DEFAULT_FOLDERS.into_iter().find(exists).map(String::from));
    }
    paths
}

/// What the suites run when the arguments name nothing.
pub fn declared_places(suites: &[Declaration], workspace: &Workspace) -> Places {
    Places::of(&all_paths(suites, workspace), workspace)
}

/// Puts what each suite has found by itself into one list.
fn joined(parts: impl Iterator<Item = Found>) -> Found {
    let mut all = Found::default();
    for (suite, part) in parts.enumerate() {
        let offset = all.files.len();
        all.files.extend(part.files.into_iter().map(|file| FoundFile { suite, ..file }));
        all.requests.extend(part.requests.into_iter().map(|Request { argument, files }| Request {
            argument,
            files: files.into_iter().map(|file| file + offset).collect(),
        }));
        all.has_exclusions |= part.has_exclusions;
        all.excluded_but_failed.extend(part.excluded_but_failed);
        all.problems.extend(part.problems);
        all.notes.extend(part.notes);
    }
    all
}

/// Gives each suite a copy of the files that it runs.
fn shared_out(mut found: Found, suites: usize, runs: impl Fn(usize, &FoundFile) -> bool) -> Found {
    let files = std::mem::take(&mut found.files);
    let mut copies = vec![Vec::new(); files.len()];
    for suite in 0..suites {
        for (number, file) in files.iter().enumerate().filter(|(_, file)| runs(suite, file)) {
            copies[number].push(found.files.len());
            found.files.push(FoundFile { suite, ..file.clone() });
        }
    }
    for request in &mut found.requests {
        request.files = request.files.iter().flat_map(|file| &copies[*file]).copied().collect();
    }
    found
}
