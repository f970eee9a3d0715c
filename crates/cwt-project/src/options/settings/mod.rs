//! Finds the settings files of a package and its workspace, and picks the profiles that apply.

mod file;
mod keys;
mod tables;

pub(super) use self::keys::nearest;
pub use self::tables::TagRule;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::{Diagnostic, clip};

use self::file::{Profile, SettingsFile};
use super::choice::{Choice, Choices};
use crate::workspace::Workspace;

/// Where the settings of a workspace or a package are.
pub const PATH: &str = ".config/cwt.toml";

/// Where users of other tools may expect the file.
const WRONG_PATHS: [&str; 3] = ["cwt.toml", ".cwt.toml", ".cargo/cwt.toml"];

const DEFAULT_PROFILE: &str = "default";

/// Whether a folder has a settings file, in the right place or in a wrong one.
pub fn has_settings(folder: &Path) -> bool {
    [PATH].into_iter().chain(WRONG_PATHS).any(|name| folder.join(name).symlink_metadata().is_ok())
}

#[derive(Default)]
pub struct Settings {
    /// The package's, then the workspace's.
    files: Vec<SettingsFile>,
    pub warnings: Vec<Diagnostic>,
}

impl Settings {
    /// The workspace's manifest is not parsed unless a file is found outside the package.
    pub fn find(workspace: &Workspace) -> Result<Self, Diagnostic> {
        let (settings, errors) = Self::read_all(workspace);
        errors.into_iter().next().map_or(Ok(settings), Err)
    }

    /// Leaves out the files that have an error.
    pub fn find_readable(workspace: &Workspace) -> Self {
        Self::read_all(workspace).0
    }

    fn read_all(workspace: &Workspace) -> (Self, Vec<Diagnostic>) {
        let mut settings = Self::default();
        let mut errors = Vec::new();
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let has_manifest = |folder: &PathBuf| *folder == workspace.root || is_there(&folder.join("Cargo.toml"));
        for folder in workspace.possible_bases().filter(has_manifest) {
            let folder = folder.as_path();
            let is_read = || folder == workspace.root || folder == workspace.top_folder();
            for name in [PATH].into_iter().chain(WRONG_PATHS) {
                let path = folder.join(name);
                if !is_there(&path) || !workspace.is_base(folder) {
                    continue;
                }
                let shown = workspace.show(&path);
                if name == PATH && is_read() {
                    settings
                        .files
                        .extend(SettingsFile::read(&path, &shown, folder).map_err(|error| errors.push(error)));
                } else if name != PATH {
                    let right = workspace.show(&folder.join(PATH));
                    let warning = Diagnostic::warning(format!("{shown} is not read, because settings are in {right}"));
                    settings.warnings.push(warning.help("move it there"));
                }
            }
        }
        (settings, errors)
    }

    /// Adds the chosen profile of each file, and below those the default profile of each.
    pub fn add_to(&self, choices: &mut Choices) -> Result<(), Diagnostic> {
        if let Some((name, choice)) = chosen_profile(choices)
            && self.profile_names().all(|known| known != name)
        {
            return Err(self.unknown_profile(name, choice));
        }
        self.profiles(choices).into_iter().for_each(|profile| choices.add_weaker(profile.choices.clone()));
        Ok(())
    }

    /// The tag rules of all the profiles that apply, the weakest first, and the strongest limit for each lock.
    pub fn tables(&self, choices: &Choices) -> (Vec<TagRule>, BTreeMap<String, usize>) {
        let profiles = self.profiles(choices);
        let tag_rules = profiles.iter().rev().flat_map(|profile| profile.tag_rules.clone());
        let lock_limits = profiles.iter().rev().flat_map(|profile| profile.lock_limits.clone());
        (tag_rules.collect(), lock_limits.collect())
    }

    /// Those that apply, the strongest first.
    fn profiles(&self, choices: &Choices) -> Vec<&Profile> {
        let names = chosen_profile(choices).map(|(name, _)| name).into_iter().chain([DEFAULT_PROFILE]);
        names.flat_map(|name| self.files.iter().filter_map(move |file| file.profiles.get(name))).collect()
    }

    fn profile_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(|file| file.profiles.keys()).map(String::as_str)
    }

    fn unknown_profile(&self, name: &str, choice: &Choice) -> Diagnostic {
        let asked = format!("{choice} asks for the profile `{}`", clip(name));
        if self.files.is_empty() {
            let problem = Diagnostic::error(format!("{asked}, and there is no {PATH}"));
            return problem.help(match self.warnings.first() {
                Some(misplaced) => misplaced.message.clone(),
                None => format!("add that file to the workspace's root, with a table [profile.{}]", clip(name)),
            });
        }
        let paths: Vec<_> = self.files.iter().map(|file| &*file.source.path).collect();
        let mut names: Vec<_> = self.profile_names().chain([DEFAULT_PROFILE]).collect();
        names.sort();
        names.dedup();
        let help = match keys::nearest(name, &names) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the profiles are: {}", names.join(", ")),
        };
        Diagnostic::error(format!("{asked}, which is not in {}", paths.join(" or "))).help(help)
    }
}

/// The profile that is asked for, unless it is the default one.
fn chosen_profile(choices: &Choices) -> Option<(&str, &Choice)> {
    let choice = choices.of("profile")?;
    Some((choice.value.as_deref().filter(|name| *name != DEFAULT_PROFILE)?, choice))
}
