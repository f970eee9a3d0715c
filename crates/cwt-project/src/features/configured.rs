//! Whose features are those that `--paths` names. As a setting or a variable, it is meant for the whole workspace.

use super::search::FoundFile;
use crate::options::Options;
use crate::workspace::Workspace;

/// Where a file is, as a package sees it.
#[derive(PartialEq)]
pub enum Home {
    /// Inside the package, or outside it and named by its own settings or command line.
    ThisPackage,
    /// Inside another.
    OtherPackage,
    /// Beside the packages.
    Shared,
}

/// Where a file that `--paths` names is.
pub fn home_of(file: &FoundFile, options: &Options, workspace: &Workspace) -> Home {
    let root = &*workspace.root;
    let path = workspace.path_of_shown(&file.shown);
    let is_own_choice = options.is_from_command_line("paths") || options.base_of("paths") == Some(root);
    match path.ancestors().find(|folder| *folder == root || folder.join("Cargo.toml").exists()) {
        Some(package) if package == root => Home::ThisPackage,
        Some(package) if package.starts_with(root) => Home::OtherPackage,
        _ if is_own_choice => Home::ThisPackage,
        Some(package) if !root.starts_with(package) => Home::OtherPackage,
        _ => Home::Shared,
    }
}
