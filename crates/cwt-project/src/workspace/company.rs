//! The other cwt targets that get this process's arguments and variables, because one command starts them all.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::cargo_line::CargoLine;
use super::manifest::{DependencyKind, Manifest, Target, TargetKind};
use super::members::tests_link_cwt;
use super::spelling::real_path;
use super::{Workspace, invocation, program_name};

pub struct TestTarget {
    pub package: String,
    /// The package's folder.
    pub folder: PathBuf,
    pub name: String,
    /// The file with its `main`.
    pub source: PathBuf,
}

impl TestTarget {
    /// As `program_name` gives it in that target.
    pub fn program_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

impl fmt::Display for TestTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the target `{}` of the package `{}`", self.name, self.package)
    }
}

#[derive(Default)]
pub struct Company {
    /// This program's target.
    pub own: Option<TestTarget>,
    /// The others that the command runs, or may run.
    pub targets: Vec<TestTarget>,
    /// The workspace's other targets.
    pub left_out: Vec<TestTarget>,
    /// Whether cargo has started this process, and its command line could not be read.
    pub is_guessed: bool,
    is_under_cargo: bool,
}

impl Company {
    /// Whether the command runs another target in this folder, if its command line says.
    pub fn runs_tests_in(&self, folder: &Path) -> Option<bool> {
        let is_known = self.is_under_cargo && !self.is_guessed;
        is_known.then(|| self.targets.iter().any(|target| real_path(&target.folder) == real_path(folder)))
    }
}

impl Workspace {
    /// This reads every manifest of the workspace, so call it only when the answer is needed.
    pub fn company(&self) -> Company {
        let is_under_cargo = ["CARGO_PKG_NAME", "NEXTEST"].iter().any(|name| std::env::var_os(name).is_some());
        let line = is_under_cargo.then(invocation::command_line).flatten();
        let line = line.and_then(|(words, folder)| CargoLine::parse(&words, &folder));
        let mut company =
            Company { is_guessed: is_under_cargo && line.is_none(), is_under_cargo, ..Company::default() };
        let own = Manifest::read(&self.root);
        let Some(top) = self.top_manifest().or(own.as_ref()) else { return company };
        let is_run = |test: &Target, package: &Manifest| match &line {
            Some(line) => line.has_package(package, top) && line.has_test(test, package),
            None => is_under_cargo && !test.is_opted_out && test.required_features.is_empty(),
        };
        let this_program = program_name();
        for package in members(top).values() {
            let mut tests = package.declared_targets(TargetKind::Test).filter(|test| !test.has_harness).peekable();
            if tests.peek().is_none() || !tests_link_cwt(package, top) {
                continue;
            }
            for test in tests {
                let target = describe(&test, package);
                if target.folder == self.root && target.program_name() == this_program {
                    company.own = Some(target);
                } else if is_run(&test, package) {
                    company.targets.push(target);
                } else {
                    company.left_out.push(target);
                }
            }
        }
        company
    }
}

fn describe(test: &Target, package: &Manifest) -> TestTarget {
    // A test knows its package by its current folder, in which Unix has resolved the links.
    let folder = real_path(package.folder()).filter(|_| cfg!(unix)).unwrap_or_else(|| package.folder().to_owned());
    let usual = || {
        let file = folder.join(format!("tests/{}.rs", test.name));
        if file.exists() { file } else { folder.join(format!("tests/{}/main.rs", test.name)) }
    };
    TestTarget {
        package: package.package_name().unwrap_or_default().to_owned(),
        folder: folder.clone(),
        name: test.name.clone(),
        source: test.path.as_ref().map_or_else(usual, |path| folder.join(path)),
    }
}

/// As in cargo, a package in the workspace's folder is also a member if a member depends on it by its path.
fn members(top: &Manifest) -> BTreeMap<PathBuf, Manifest> {
    let real_top = real_path(top.folder()).unwrap_or_default();
    let inside = |folder: &Path| Some(top.folder().join(real_path(folder)?.strip_prefix(&real_top).ok()?));
    let mut waiting = top.listed_folders("members").unwrap_or_default();
    waiting.push(top.folder().to_owned());
    let mut members = BTreeMap::new();
    while let Some(folder) = waiting.pop() {
        if !members.contains_key(&folder)
            && !top.excludes(&folder)
            && let Some(package) = Manifest::read(&folder).filter(Manifest::is_package)
        {
            let kinds = [DependencyKind::Normal, DependencyKind::Dev].into_iter();
            let dependencies = kinds.flat_map(|kind| package.dependencies(kind, top)).filter(|_| top.is_workspace());
            waiting.extend(dependencies.filter_map(|dependency| inside(&dependency.folder?)));
            members.insert(folder, package);
        }
    }
    members
}
