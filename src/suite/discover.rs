//! Turns the positional arguments into feature files and name filters.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::names::file_of_test;
use cwt_project::features::is_feature_name;
use cwt_project::options::Options;
use cwt_project::workspace::{Member, Members, TestTarget, Workspace, program_name, way_down};
use cwt_results::saved::handover::is_from_tool;

use super::declared::Declaration;
use super::failed::{FailedList, Listed};
use super::folders::{Misnamed, Unseen, Walked, features_in};
use super::paths::{self, DEFAULT_FOLDERS};
use super::places::Places;
use super::{owners, peer};

const NO_TARGET_HELP: &str = "\
to run it with this package's steps, start the path with `..`
to run it there, that package needs a dependency on cwt-bdd and a [[test]] with `harness = false`
if that test has `test = false` or `required-features`, choose the package with cargo's -p";

const NOT_TESTED_HELP: &str = "\
to run it there, choose that package with cargo's -p
to run it with this package's steps, start the path with `..`";

#[derive(Clone)]
pub struct FoundFile {
    /// The position of the suite that runs it.
    pub suite: usize,
    /// With links resolved, so that a file named twice is found once.
    pub real: PathBuf,
    pub shown: String,
    /// The lines that were asked for.
    pub lines: BTreeSet<u32>,
    /// Whether it was also asked for with no line.
    pub is_whole: bool,
}

/// A path that was asked for, and so must select something.
pub struct Request {
    pub argument: String,
    pub files: Vec<usize>,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    pub requests: Vec<Request>,
    pub filters: Vec<String>,
    /// `NAME::` for each named suite.
    pub suite_prefixes: Vec<String>,
    pub has_path_arguments: bool,
    /// Whether a path has been left to another member, whose tests the filters may be meant for.
    pub has_paths_elsewhere: bool,
    /// Whether `--exclude` has left a file out.
    pub has_exclusions: bool,
    /// The files, as they are shown, that a setting excludes and that `--failed` needs all the same.
    pub excluded_but_failed: BTreeSet<String>,
    pub problems: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

pub fn discover(options: &Options, suites: &[Declaration]) -> (Workspace, Found) {
    let here = Workspace::of_current_folder();
    let Some(package) = here.package_elsewhere(|| has_features(options, suites, &here)) else {
        let found = owners::search(options, suites, &here);
        return (here, found);
    };
    let mut found = owners::search(options, suites, &package);
    found.notes.push(format!("features are looked up from {}, as CARGO_MANIFEST_DIR says", package.root.display()));
    (package, found)
}

/// The package that `discover` will search.
pub fn find_package(options: &Options, suites: &[Declaration]) -> Workspace {
    let here = Workspace::of_current_folder();
    here.package_elsewhere(|| has_features(options, suites, &here)).unwrap_or(here)
}

/// Whether a relative path among the defaults or the arguments leads somewhere from this root.
fn has_features(options: &Options, suites: &[Declaration], workspace: &Workspace) -> bool {
    let (default_paths, positional) = (owners::all_paths(suites, workspace), owners::without_suites(options, suites));
    let defaults = DEFAULT_FOLDERS.into_iter().filter(|_| default_paths.is_empty());
    let arguments = positional.iter().filter_map(|argument| {
        file_of_test(argument).or_else(|| paths::is_path(argument, options.exact, workspace).then_some(argument))
    });
    let mut all = defaults.chain(default_paths.iter().map(String::as_str)).chain(arguments);
    all.any(|path| {
        Path::new(path).is_relative() && !paths::resolve(path, workspace).is_ok_and(|target| target.paths.is_empty())
    })
}

pub fn search_from(options: &Options, positional: &[String], default_paths: &[String], workspace: &Workspace) -> Found {
    let list = (options.only_failed && options.is_from_settings("exclude"))
        .then(|| FailedList::of_program(&program_name(), &workspace.root, None));
    let mut search = Search {
        // A damaged list is reported when the scenarios are chosen.
        spared: list.and_then(|list| list.read().ok()).unwrap_or_default(),
        options,
        workspace,
        default_paths,
        members: Members::of(workspace),
        found: Found::default(),
        numbers: HashMap::new(),
        reported: HashSet::new(),
        last_folder: Default::default(),
    };
    let (arguments, filters): (Vec<_>, Vec<_>) =
        positional.iter().cloned().partition(|argument| paths::is_path(argument, options.exact, workspace));
    if options.exact && arguments.is_empty() && !filters.is_empty() {
        for file in
            filters.iter().filter_map(|name| file_of_test(name)).filter(|file| workspace.root.join(file).exists())
        {
            search.add_file(&workspace.root.join(file), Some(file), &[]);
        }
    } else if !arguments.is_empty() {
        arguments.iter().for_each(|argument| search.add_argument(argument, true));
    } else if !default_paths.is_empty() {
        default_paths.iter().for_each(|path| search.add_argument(path, false));
    } else if let Some(folder) = DEFAULT_FOLDERS.iter().find(|folder| may_exist(&workspace.root.join(folder))) {
        search.add_argument(folder, false);
        DEFAULT_FOLDERS
            .iter()
            .filter(|other| *other != folder)
            .for_each(|other| search.warn_if_passed_over(other, folder));
    } else if !options.allow_empty {
        let message =
            format!("there are no features: {} has neither features/ nor tests/features/", workspace.root.display());
        search.found.problems.push(Diagnostic::error(message).help("add a .feature file there, or pass a path"));
    }
    Found { filters, has_path_arguments: !arguments.is_empty(), ..search.found }
}

fn may_exist(path: &Path) -> bool {
    path.symlink_metadata().err().is_none_or(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
}

struct Search<'a> {
    options: &'a Options,
    workspace: &'a Workspace,
    default_paths: &'a [String],
    members: Members<'a>,
    found: Found,
    /// The failures whose files are found even if they are excluded.
    spared: Listed,
    numbers: HashMap<PathBuf, usize>,
    /// The misnamed and unseen paths so far, since two arguments may lead to the same one.
    reported: HashSet<PathBuf>,
    /// A folder and its real path.
    last_folder: (PathBuf, PathBuf),
}

impl Search<'_> {
    fn add_argument(&mut self, argument: &str, is_from_cargo: bool) {
        let mut target = match paths::resolve(argument, self.workspace) {
            Ok(target) => target,
            Err(problem) => return self.found.problems.push(problem),
        };
        target.misnamed.drain(..).for_each(|file| self.warn_of_misnamed(file));
        target.unseen.iter().for_each(|unseen| self.refuse_unseen(unseen));
        if target.paths.is_empty() && target.unseen.iter().any(|unseen| self.reported.contains(&unseen.path)) {
            return;
        }
        // The tool checks that some target has found it.
        if target.paths.is_empty() && is_from_cargo && self.options.start.handover().is_some() && is_from_tool(argument)
        {
            return self.found.has_paths_elsewhere = true;
        }
        if target.paths.is_empty() && !self.options.allow_empty {
            let help =
                format!("paths are looked up from {}; to filter by name, use --name", self.workspace.root.display());
            return self.found.problems.push(Diagnostic::error(format!("nothing is found at `{argument}`")).help(help));
        }
        // Cargo hands one argument to the tests of every member. A path through `..` is meant for us.
        if is_from_cargo && !argument.starts_with("..") {
            let mut owners: BTreeMap<_, Vec<_>> = BTreeMap::new();
            let (default_paths, workspace) = (self.default_paths, self.workspace);
            let own = LazyCell::new(|| Places::of(default_paths, workspace));
            // What is at the workspace's root is everyone's, unless the package there is tested too.
            let is_root_idle =
                LazyCell::new(|| workspace.company().runs_tests_in(workspace.top_folder()) == Some(false));
            let is_free = |owner: &Member| owner.folder == workspace.top_folder() && *is_root_idle;
            target.paths.retain(|path| {
                let owner = self.members.other_owner(path).filter(|owner| !own.overlap(path) && !is_free(owner));
                owner.map(|owner| owners.entry(owner).or_default().push(path.clone())).is_none()
            });
            owners.iter().for_each(|(owner, paths)| self.leave_to(owner, paths, argument, target.paths.is_empty()));
            if !owners.is_empty() && target.paths.is_empty() {
                return;
            }
        }
        let mut request = Request { argument: argument.to_owned(), files: Vec::new() };
        let mut is_excluded = false;
        for path in target.paths.iter().flat_map(|path| self.expand(path, argument, &target.lines)).collect::<Vec<_>>()
        {
            let number = self.add_file(&path, None, &target.lines);
            is_excluded |= number.is_none();
            request.files.extend(number);
        }
        self.found.has_exclusions |= is_excluded;
        // What --exclude empties is judged with the selection as a whole.
        if !(is_excluded && request.files.is_empty()) {
            self.found.requests.push(request);
        }
    }

    /// Leaves an argument, or the part of a glob that is in another member, to that member's tests.
    fn leave_to(&mut self, owner: &Member, paths: &[PathBuf], argument: &str, is_all_elsewhere: bool) {
        self.found.has_paths_elsewhere = true;
        let folder = self.workspace.show(&owner.folder);
        let company = self.workspace.company();
        let is_run = company.runs_tests_in(&owner.folder).unwrap_or(owner.has_cwt_target);
        let has_features_there = |target: &TestTarget| {
            let places = peer::features_of(target);
            paths.iter().any(|path| places.overlap(path))
        };
        if !is_run && !self.options.allow_empty && !company.targets.iter().any(has_features_there) {
            let (reason, help) = match owner.has_cwt_target {
                true => (format!("this command leaves out the tests in {folder}"), NOT_TESTED_HELP),
                false => (format!("the package in {folder} has no cwt target"), NO_TARGET_HELP),
            };
            self.found.problems.push(Diagnostic::error(format!("nothing would run `{argument}`: {reason}")).help(help));
        } else if is_all_elsewhere {
            self.found.notes.push(format!("{argument} belongs to the package in {folder}, so it is not run here"));
        }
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
        if !self.is_excluded(&format!("{shown}/*.feature")) && self.reported.insert(unseen.path.clone()) {
            self.found.problems.push(unseen.problem(&shown));
        }
    }

    fn warn_of_misnamed(&mut self, Misnamed { path, intended_name }: Misnamed) {
        let shown = self.workspace.show(&path);
        if !self.is_excluded(&shown) && self.reported.insert(path) {
            let message = format!("{shown} is not run, because its name does not end in .feature or .feature.md");
            let help = format!("rename it to {intended_name}, or leave it out with --exclude");
            self.found.problems.push(Diagnostic::warning(message).help(help));
        }
    }

    /// Warns if a default folder has a feature that the chosen one does not reach through a link.
    fn warn_if_passed_over(&mut self, folder: &str, chosen: &str) {
        let is_passed_over = features_in(&self.workspace.root.join(folder)).any(|found| {
            let Walked::Feature(path) = found else { return false };
            !self.is_excluded(&self.workspace.show(&path))
                && self.real_path(&path).is_some_and(|real| !self.numbers.contains_key(&real))
        });
        if is_passed_over {
            let message = format!("{folder}/ is not run, because {chosen}/ exists too");
            let help = format!("name the folders to run, as in cwt::main!({chosen:?}, {folder:?})");
            self.found.problems.push(Diagnostic::warning(message).help(help));
        }
    }

    fn is_excluded(&self, shown: &str) -> bool {
        let matches = |pattern: &glob::Pattern, part: &Path| {
            pattern.matches_path(part) || part.file_name().is_some_and(|name| pattern.matches_path(name.as_ref()))
        };
        let fits = |path: &str| {
            self.options.exclude.iter().any(|pattern| Path::new(path).ancestors().any(|part| matches(pattern, part)))
        };
        let from_settings = || way_down(self.options.base_of("exclude")?, &self.workspace.path_of_shown(shown));
        !self.options.exclude.is_empty() && (fits(shown) || from_settings().is_some_and(|path| fits(&path)))
    }

    /// Resolving a path asks the system about each of its parts, so a folder's is kept for its next file.
    fn real_path(&mut self, path: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        if path.is_symlink() || cfg!(not(target_os = "linux")) {
            // Elsewhere the name itself may differ, by letter case.
            return path.canonicalize().ok();
        }
        if self.last_folder.0 != folder {
            self.last_folder = (folder.to_owned(), folder.canonicalize().ok()?);
        }
        Some(self.last_folder.1.join(path.file_name()?))
    }

    /// Gives the file's number, unless it is excluded.
    fn add_file(&mut self, path: &Path, shown: Option<&str>, lines: &[u32]) -> Option<usize> {
        let shown = shown.map_or_else(|| self.workspace.show(path), String::from);
        if self.is_excluded(&shown) {
            if !self.spared.may_be_in(&shown) {
                return None;
            }
            self.found.excluded_but_failed.insert(shown.clone());
        }
        let real = self.real_path(path).unwrap_or_else(|| path.to_owned());
        let files = &mut self.found.files;
        let number = *self.numbers.entry(real.clone()).or_insert_with(|| {
            files.push(FoundFile { suite: 0, real, shown, lines: BTreeSet::new(), is_whole: false });
            files.len() - 1
        });
        files[number].lines.extend(lines.iter().copied());
        files[number].is_whole |= lines.is_empty();
        Some(number)
    }
}
