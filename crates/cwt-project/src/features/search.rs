//! Turns paths into feature files, and notices what is wrong with them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;

use super::data_file_users::{User, users_of};
use super::folders::{Misnamed, Unseen, Walked, features_in};
use super::memory::is_in_memory;
use super::names::{is_data_file, is_feature_name};
use super::paths::{self, DEFAULT_FOLDERS};
use crate::options::Options;
use crate::workspace::{Workspace, way_down};

/// A feature file that has been asked for.
#[derive(Clone)]
pub struct FoundFile {
    /// As it was reached, through any links.
    pub path: PathBuf,
    /// With links resolved, so that a file that is named twice is found once.
    pub real: PathBuf,
    /// Its path as users see it, and as test names have it.
    pub shown: String,
    /// The lines that were asked for.
    pub lines: BTreeSet<u32>,
    /// Whether it was also asked for with no line.
    pub is_whole: bool,
    /// Whether `--exclude` leaves it out.
    pub is_excluded: bool,
}

/// A path that was asked for, and so must select something.
pub struct Request {
    /// As it was written.
    pub argument: String,
    /// The real paths of its files.
    pub files: Vec<PathBuf>,
}

/// What a [`Search`] has come to.
#[derive(Default)]
pub struct Found {
    /// Each file once, in the order of the paths and then of the names.
    pub files: Vec<FoundFile>,
    /// The paths that lead somewhere.
    pub requests: Vec<Request>,
    /// The paths that lead nowhere.
    pub missing: Vec<String>,
    /// The patterns of `--exclude` that have left something out.
    pub used_exclusions: BTreeSet<String>,
    /// Errors and warnings.
    pub problems: Vec<Diagnostic>,
}

/// One search for the features of a package.
pub struct Search<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    /// The paths of the features that the program has in memory.
    in_memory: HashSet<&'a str>,
    found: Found,
    /// The position of each file, by its real path.
    positions: HashMap<PathBuf, usize>,
    /// The misnamed and unseen paths so far, since two arguments may lead to the same one.
    reported: HashSet<PathBuf>,
}

impl<'a> Search<'a> {
    /// The options say what to exclude.
    pub fn new(workspace: &'a Workspace, options: &'a Options) -> Self {
        Self {
            workspace,
            options,
            in_memory: HashSet::new(),
            found: Found::default(),
            positions: HashMap::new(),
            reported: HashSet::new(),
        }
    }

    /// Lets it find the features from memory that have these paths.
    pub fn with_memory(self, paths: impl Iterator<Item = &'a str>) -> Self {
        Self { in_memory: paths.collect(), ..self }
    }

    /// The features that a `main` names, or with no paths those of the default folder.
    pub fn declared(mut self, paths: &[String]) -> Found {
        let root = &self.workspace.root;
        if !paths.is_empty() {
            paths.iter().for_each(|path| self.add_path(path, None));
        } else if let Some(folder) = paths::default_folder(self.workspace) {
            self.add_path(folder, None);
            for other in DEFAULT_FOLDERS.into_iter().filter(|other| *other != folder) {
                self.warn_if_passed_over(other, folder);
            }
        } else if !self.options.allow_empty {
            let message =
                format!("there are no features: {} has neither features/ nor tests/features/", root.display());
            self.found.problems.push(Diagnostic::error(message).help("add a .feature file there, or pass a path"));
        }
        self.found
    }

    /// The features at the paths of a command line.
    pub fn arguments(mut self, paths: &[&str]) -> Found {
        let user_folder = self.options.start.handover().map(|handover| handover.user_folder.as_path());
        paths.iter().for_each(|path| self.add_path(path, user_folder));
        self.found
    }

    /// Those of these files that exist. Each is given as it is shown.
    pub fn files(mut self, shown: &[&str]) -> Found {
        for shown in shown {
            let path = self.workspace.root.join(shown);
            if self.in_memory.contains(shown) {
                self.add_from_memory(shown);
            } else if path.exists() {
                self.add_file(&path, (*shown).to_owned(), &[]);
            }
        }
        self.found
    }

    fn add_from_memory(&mut self, argument: &str) {
        let mut path = argument;
        let mut lines = Vec::new();
        while let Some((shorter, line)) = paths::split_line(path) {
            path = shorter;
            lines.push(line);
        }
        if !self.in_memory.contains(path) {
            return self.found.missing.push(argument.to_owned());
        }
        let files = vec![self.add_file(Path::new(path), path.to_owned(), &lines)];
        self.found.requests.push(Request { argument: argument.to_owned(), files });
    }

    fn add_path(&mut self, argument: &str, user_folder: Option<&Path>) {
        if is_in_memory(argument) {
            return self.add_from_memory(argument);
        }
        let resolved = match paths::resolve(argument, self.workspace, user_folder) {
            Ok(resolved) => resolved,
            Err(problem) => return self.found.problems.push(problem),
        };
        resolved.misnamed.into_iter().for_each(|file| self.warn_of_misnamed(file));
        resolved.unseen.iter().for_each(|unseen| self.refuse_unseen(unseen));
        if resolved.paths.is_empty() {
            if !resolved.unseen.iter().any(|unseen| self.reported.contains(&unseen.path)) {
                self.found.missing.push(argument.to_owned());
            }
            return;
        }
        let mut files = Vec::new();
        for path in &resolved.paths {
            if is_data_file(path) && path.is_file() {
                files.extend(self.add_rows(path, &resolved.lines));
                continue;
            }
            for file in self.expand(path, argument, &resolved.lines) {
                files.push(self.add_file(&file, self.workspace.show(&file), &resolved.lines));
            }
        }
        self.found.requests.push(Request { argument: argument.to_owned(), files });
    }

    /// Adds the rows at these lines of a data file, or all of them, in each feature that names it.
    fn add_rows(&mut self, data_file: &Path, lines: &[u32]) -> Vec<PathBuf> {
        let shown = self.workspace.show(data_file);
        let features = users_of(data_file);
        if features.is_empty() {
            let message = format!("no feature takes its examples from {shown}");
            self.found
                .problems
                .push(Diagnostic::error(message).help("name it with `@examples(FILE)` above `Examples:`"));
        }
        let add = |User { feature, rows }| {
            // With no rows the feature has an error, which it gives when it is read.
            for line in lines.iter().filter(|line| !rows.is_empty() && rows.iter().all(|(own, _)| own != *line)) {
                self.found.problems.push(Diagnostic::error(format!("there is no scenario at {shown}:{line}")));
            }
            let wanted = rows.iter().filter(|(line, _)| lines.is_empty() || lines.contains(line));
            self.add_file(
                &feature,
                self.workspace.show(&feature),
                &wanted.map(|(_, number)| *number).collect::<Vec<_>>(),
            )
        };
        features.into_iter().map(add).collect()
    }

    fn expand(&mut self, path: &Path, argument: &str, lines: &[u32]) -> Vec<PathBuf> {
        let problem = match (path.is_dir(), is_feature_name(&path.to_string_lossy())) {
            (false, true) => return vec![path.to_owned()],
            (false, false) => Diagnostic::error(format!("`{argument}` is no feature file"))
                .help("its name must end in .feature or .feature.md"),
            (true, _) if !lines.is_empty() => Diagnostic::error(format!("`{argument}` gives a line of a folder")),
            (true, _) => return self.walk(path),
        };
        self.found.problems.push(problem);
        Vec::new()
    }

    fn walk(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut features = Vec::new();
        for found in features_in(folder) {
            match found {
                Walked::Feature(path) => features.push(path),
                Walked::Misnamed(file) => self.warn_of_misnamed(file),
                Walked::Unseen(unseen) => self.refuse_unseen(&unseen),
            }
        }
        features
    }

    fn refuse_unseen(&mut self, unseen: &Unseen) {
        let shown = self.workspace.show(&unseen.path);
        // A pattern for all that is inside it will do too.
        if !self.leaves_out(&format!("{shown}/*.feature")) && self.reported.insert(unseen.path.clone()) {
            self.found.problems.push(unseen.problem(&shown));
        }
    }

    fn warn_of_misnamed(&mut self, Misnamed { path, intended_name }: Misnamed) {
        let shown = self.workspace.show(&path);
        if !self.leaves_out(&shown) && self.reported.insert(path) {
            let message = format!("{shown} is not run, because its name does not end in .feature or .feature.md");
            let help = format!("rename it to {intended_name}, or leave it out with --exclude");
            self.found.problems.push(Diagnostic::warning(message).help(help));
        }
    }

    /// Warns if a default folder has a feature that the chosen one does not reach through a link.
    fn warn_if_passed_over(&mut self, folder: &str, chosen: &str) {
        let path = self.workspace.root.join(folder);
        let is_passed_over = path.is_dir()
            && features_in(&path).any(|found| {
                let Walked::Feature(path) = found else { return false };
                !self.leaves_out(&self.workspace.show(&path))
                    && path.canonicalize().is_ok_and(|real| !self.positions.contains_key(&real))
            });
        if is_passed_over {
            let message = format!("{folder}/ is not run, because {chosen}/ exists too");
            let help = format!("name the folders to run, as in cwt::main!({chosen:?}, {folder:?})");
            self.found.problems.push(Diagnostic::warning(message).help(help));
        }
    }

    /// Whether `--exclude` leaves out the file that is shown with this path.
    pub fn is_excluded(&self, shown: &str) -> bool {
        !self.exclusions_of(shown).is_empty()
    }

    /// The same, and it remembers the patterns as used.
    fn leaves_out(&mut self, shown: &str) -> bool {
        let patterns = self.exclusions_of(shown);
        self.found.used_exclusions.extend(patterns.iter().map(ToString::to_string));
        !patterns.is_empty()
    }

    fn exclusions_of(&self, shown: &str) -> Vec<&'a glob::Pattern> {
        let matches = |pattern: &glob::Pattern, part: &Path| {
            pattern.matches_path(part) || part.file_name().is_some_and(|name| pattern.matches_path(name.as_ref()))
        };
        let fits = |pattern, path: &str| Path::new(path).ancestors().any(|part| matches(pattern, part));
        let from_settings = || way_down(self.options.base_of("exclude")?, &self.workspace.path_of_shown(shown));
        // The console shows a member's paths from the workspace's root, and those must work when they are pasted.
        let is_pasted = |pattern: &glob::Pattern| {
            let inside = Path::new(pattern.as_str()).strip_prefix(&self.options.package_folder);
            inside.is_ok_and(|inside| !inside.as_os_str().is_empty() && Path::new(shown).starts_with(inside))
        };
        let all = self.options.exclude.iter();
        all.filter(|pattern| {
            fits(*pattern, shown) || is_pasted(pattern) || from_settings().is_some_and(|path| fits(*pattern, &path))
        })
        .collect()
    }

    /// Gives the file's real path.
    fn add_file(&mut self, path: &Path, shown: String, lines: &[u32]) -> PathBuf {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_excluded = self.leaves_out(&shown);
        let position = *self.positions.entry(real.clone()).or_insert(self.found.files.len());
        let new = FoundFile {
            path: path.to_owned(),
            real: real.clone(),
            shown,
            lines: BTreeSet::new(),
            is_whole: false,
            is_excluded,
        };
        match self.found.files.get_mut(position) {
            None => self.found.files.push(new),
            // A link may lead to a file that is excluded under another name.
            Some(known) if known.is_excluded && !is_excluded => *known = new,
            Some(known) if !known.is_excluded && is_excluded => return real,
            Some(_) => {}
        }
        let file = &mut self.found.files[position];
        file.lines.extend(lines);
        file.is_whole |= lines.is_empty();
        real
    }
}
