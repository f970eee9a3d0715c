//! The first step of loading: which files each suite is to read, and which arguments are filters on names.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::names::file_of_test;
use cwt_project::features::{self, DEFAULT_FOLDERS, FoundFile, Home, Request, Search, home_of};
use cwt_project::options::Options;
use cwt_project::workspace::Workspace;

use super::declared::Declaration;

/// Which of the files that the arguments name a runner takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Take {
    /// The arguments are meant for it.
    All,
    /// Others get the same arguments, and whoever has passed them checks that each file is taken.
    OwnFeatures,
}

/// A file is found once for each suite that runs it.
pub struct SuiteFile {
    pub suite: usize,
    pub file: FoundFile,
    /// Whether `--paths` leaves it out.
    pub is_passed_over: bool,
}

#[derive(Default)]
pub struct Found {
    /// Those of the first suite come first.
    pub files: Vec<SuiteFile>,
    pub requests: Vec<Request>,
    /// The arguments that are paths.
    pub paths: Vec<String>,
    /// Those of them that lead nowhere, each with its error.
    pub missing: Vec<(String, Diagnostic)>,
    /// The files that they name, and that are not taken.
    pub left: Vec<FoundFile>,
    /// The other arguments.
    pub filters: Vec<String>,
    /// `NAME::` for each named suite.
    pub suite_prefixes: Vec<String>,
    /// Whether `--exclude` has left a file out.
    pub has_exclusions: bool,
    /// Its patterns that have left something out.
    pub used_exclusions: BTreeSet<String>,
    /// Whether `--paths` has chosen the files.
    pub is_configured: bool,
    pub problems: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

/// The package whose features are meant. It is that of the current folder, unless a debugger has started elsewhere.
pub fn find_package(options: &Options, suites: &[Declaration]) -> (Workspace, Option<String>) {
    let here = Workspace::of_current_folder();
    let Some(package) = here.package_elsewhere(|| has_features(options, suites, &here)) else { return (here, None) };
    let note = format!("features are looked up from {}, as CARGO_MANIFEST_DIR says", package.root.display());
    (package, Some(note))
}

/// Whether a relative path among the defaults or the arguments leads somewhere from this package.
fn has_features(options: &Options, suites: &[Declaration], workspace: &Workspace) -> bool {
    let declared = suites.iter().flat_map(|suite| &suite.paths).map(String::as_str);
    let defaults = DEFAULT_FOLDERS.into_iter().filter(|_| suites.iter().any(|suite| suite.paths.is_empty()));
    let arguments = options.positional.iter().filter_map(|word| {
        let name = suites.iter().find_map(|suite| suite.strip_from(word)).unwrap_or(word);
        file_of_test(name).or_else(|| features::is_path(word, options, workspace).then_some(word))
    });
    let mut all = defaults.chain(declared).chain(arguments);
    all.any(|path| Path::new(path).is_relative() && features::leads_somewhere(path, workspace))
}

pub fn find(options: &Options, suites: &[Declaration], workspace: &Workspace, take: Take) -> Found {
    let (paths, filters) =
        options.positional.iter().cloned().partition(|word| features::is_path(word, options, workspace));
    let named = suites.iter().filter(|suite| !suite.name.is_empty());
    let suite_prefixes = named.map(|suite| format!("{}::", suite.name)).collect();
    let mut found = Found { paths, filters, suite_prefixes, ..Found::default() };
    let finder = Finder { options, suites, workspace, take };
    if !found.paths.is_empty() {
        finder.add_paths(&mut found);
    } else if options.exact && !found.filters.is_empty() {
        finder.add_files_of_tests(&mut found);
    } else if !options.paths.is_empty() {
        finder.add_configured(&mut found);
    } else {
        (0..suites.len()).for_each(|suite| finder.add_declared(suite, &mut found));
    }
    found.has_exclusions = found.files.iter().any(|it| it.file.is_excluded);
    found
}

fn nothing_at(path: &str, start: &str) -> Diagnostic {
    let help = format!("paths are looked up from {start}; to filter by name, use --name");
    Diagnostic::error(format!("nothing is found at `{path}`")).help(help)
}

struct Finder<'a> {
    options: &'a Options,
    suites: &'a [Declaration],
    workspace: &'a Workspace,
    take: Take,
}

impl Finder<'_> {
    fn search(&self) -> Search<'_> {
        let in_memory = self.suites.iter().flat_map(|suite| suite.texts.keys()).map(String::as_str);
        Search::new(self.workspace, self.options).with_memory(in_memory)
    }

    fn add_declared(&self, suite: usize, found: &mut Found) {
        let own = self.search().declared(&self.suites[suite].paths);
        found.files.extend(own.files.into_iter().map(|file| SuiteFile { suite, file, is_passed_over: false }));
        found.requests.extend(own.requests);
        found.used_exclusions.extend(own.used_exclusions);
        found.problems.extend(own.problems);
        if !self.options.allow_empty {
            let root = self.workspace.root.to_string_lossy();
            found.problems.extend(own.missing.iter().map(|path| nothing_at(path, &root)));
        }
    }

    /// `--paths` is meant for the workspace, so each suite takes only its own of those features.
    fn add_configured(&self, found: &mut Found) {
        let Self { options, workspace, .. } = *self;
        let origin = options.origin("paths");
        let mut asked = self.search().arguments(&options.paths.iter().map(String::as_str).collect::<Vec<_>>());
        // One from memory may be another target's.
        for path in asked.missing.iter().filter(|path| !features::is_in_memory(path)) {
            asked.problems.push(Diagnostic::error(format!("nothing is found at `{path}`, which {origin} names")));
        }
        let owners = self.owners();
        found.add(asked, owners.len(), |suite, file| owners[suite](file));
        found.is_configured = true;
        let mut left = std::mem::take(&mut found.left).into_iter();
        if let Some(file) = left.find(|file| home_of(file, options, workspace) != Home::OtherPackage) {
            found.notes.push(format!("{origin} names {}, which is not among this target's features", file.shown));
        }
        if options.only_failed {
            self.add_passed_over(found);
        }
    }

    /// Adds the declared features, and the lines, that `--paths` does not name, since a setting hides no failure from `--failed`.
    fn add_passed_over(&self, found: &mut Found) {
        if self.options.is_from_settings("paths") {
            found.files.iter_mut().for_each(|it| it.file.is_whole = true);
        }
        let named: BTreeSet<_> = found.files.iter().map(|it| (it.suite, it.file.real.clone())).collect();
        for (suite, declaration) in self.suites.iter().enumerate() {
            let mut files = self.search().declared(&declaration.paths).files;
            files.retain(|file| !named.contains(&(suite, file.real.clone())));
            found.files.extend(files.into_iter().map(|file| SuiteFile { suite, file, is_passed_over: true }));
        }
        found.files.sort_by_key(|it| it.suite);
    }

    /// A file runs in the suites whose features include it. If there are none, it runs in all.
    fn add_paths(&self, found: &mut Found) {
        let paths: Vec<_> = found.paths.iter().map(String::as_str).collect();
        let asked = self.search().arguments(&paths);
        let start = match self.options.start.handover() {
            // The tool shows one target's error for all.
            Some(_) => "each package's folder, those above it in the workspace, and the current folder".into(),
            None => self.workspace.root.to_string_lossy(),
        };
        found.missing = asked.missing.iter().map(|path| (path.clone(), nothing_at(path, &start))).collect();
        let owners = self.owners();
        // nextest passes only names, so there each path is from `Runner::args`, and is meant for this runner.
        let takes_all = self.take == Take::All || self.options.start.nextest_test().is_some();
        let is_for_all = |file: &FoundFile| takes_all && (owners.len() == 1 || !owners.iter().any(|owns| owns(file)));
        found.add(asked, owners.len(), |suite, file| is_for_all(file) || owners[suite](file));
    }

    /// A whole test name says which file it is in, which spares the search of the folders.
    fn add_files_of_tests(&self, found: &mut Found) {
        let names = found.filters.clone();
        let of_suite = |suite: &Declaration| -> Vec<&str> {
            let own = names.iter().filter_map(|name| suite.strip_from(name).or(suite.name.is_empty().then_some(name)));
            own.filter_map(file_of_test).collect()
        };
        let named: Vec<_> = self.suites.iter().map(of_suite).collect();
        let asked = self.search().files(&named.concat());
        let owners = self.owners();
        found.add(asked, owners.len(), |suite, file| {
            if features::is_in_memory(&file.shown) {
                named[suite].contains(&&*file.shown) && owners[suite](file)
            } else if named[suite].contains(&&*file.shown) {
                self.take == Take::All || owners[suite](file)
            } else {
                // `--update` must know who else reads the file.
                self.options.execution.update && owners[suite](file)
            }
        });
    }

    /// For each suite, a function that tells whether a file is among its features.
    fn owners(&self) -> Vec<impl Fn(&FoundFile) -> bool> {
        let owner = |suite: &'_ Declaration| {
            let paths = suite.paths.clone();
            let places = features::declared_places(&paths, self.workspace);
            let places: BTreeSet<_> = places.iter().filter_map(|place| place.canonicalize().ok()).collect();
            // Only a file behind a link needs the search.
            let searched = LazyCell::new(move || -> BTreeSet<PathBuf> {
                self.search().declared(&paths).files.into_iter().map(|file| file.real).collect()
            });
            // A suite that names no features has those that `--paths` names in its package.
            let takes_configured = suite.paths.is_empty() && !self.options.paths.is_empty();
            move |file: &FoundFile| {
                file.real.ancestors().any(|it| places.contains(it))
                    || searched.contains(&file.real)
                    || (takes_configured && home_of(file, self.options, self.workspace) == Home::ThisPackage)
            }
        };
        self.suites.iter().map(owner).collect()
    }
}

impl Found {
    /// Gives each suite a copy of the files that it runs.
    fn add(&mut self, asked: features::Found, suites: usize, runs: impl Fn(usize, &FoundFile) -> bool) {
        for suite in 0..suites {
            let own = asked.files.iter().filter(|file| runs(suite, file));
            self.files.extend(own.map(|file| SuiteFile { suite, file: file.clone(), is_passed_over: false }));
        }
        let taken: BTreeSet<_> = self.files.iter().map(|it| &it.file.real).collect();
        self.left = asked.files.into_iter().filter(|file| !file.is_excluded && !taken.contains(&file.real)).collect();
        self.requests = asked.requests;
        self.used_exclusions = asked.used_exclusions;
        self.problems = asked.problems;
    }
}
