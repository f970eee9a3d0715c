//! The features that a runner finds when it is given no arguments.

use std::path::Path;

use cwt_project::features::{Home, Search, declared_places, home_of, is_feature};
use cwt_project::options::Options;
use cwt_project::workspace::Workspace;

use crate::project::FoundFeature;

/// `paths` are those that the package's `main` names. `unsaved` are files that only the editor has so far.
pub fn find(package: &Path, paths: &[String], unsaved: &[&Path]) -> Vec<FoundFeature> {
    let workspace = Workspace::at(package.to_owned());
    // A run says what is wrong with the settings.
    let options = Options::default().with_settings(&workspace).unwrap_or_default();
    let search = || Search::new(&workspace, &options);
    // A `main` that names no features also has those that the settings name in its package.
    let mut configured = search().arguments(&options.paths.iter().map(String::as_str).collect::<Vec<_>>()).files;
    configured.retain(|file| paths.is_empty() && home_of(file, &options, &workspace) == Home::ThisPackage);
    let saved = search().declared(paths).files.into_iter().chain(configured).filter(|file| file.real.is_file());
    let places = if unsaved.is_empty() { Vec::new() } else { declared_places(paths, &workspace) };
    let places: Vec<_> = places.iter().filter_map(|place| dunce::canonicalize(place).ok()).collect();
    let new = unsaved.iter().filter(|path| is_feature(path) && places.iter().any(|place| path.starts_with(place)));
    let new = new.map(|path| workspace.show(path)).map(|shown| (search().is_excluded(&shown), shown));
    let all = saved.map(|file| (file.is_excluded, file.shown)).chain(new);
    all.map(|(is_excluded, shown)| FoundFeature { path: workspace.path_of_shown(&shown), shown, is_excluded }).collect()
}
