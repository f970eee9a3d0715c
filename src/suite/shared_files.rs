//! Cargo hands a path to every target. This decides whether a file that is not among a target's own features runs there.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use cwt_core::diagnostic::Diagnostic;
use cwt_project::options::Options;
use cwt_project::workspace::{TestTarget, Workspace, program_name, real_path};

use super::discover::{Found, search_from};
use super::places::Places;
use super::target_record::TargetRecord;
use super::{Declaration, elsewhere, owners, peer};

const UNCLAIMED_HELP: &str = "\
to run it with one target's steps, choose that target with cargo's -p and --test
to run it always, add it to that target's features, as in cwt::main!(\"features\", \"../shared\")";

/// Takes out the files that are for other targets.
pub fn leave_to_others(found: &mut Found, suites: &[Declaration], workspace: &Workspace, options: &Options) {
    let foreign = foreign_files(found, suites, workspace);
    if foreign.is_empty() {
        return;
    }
    let company = workspace.company();
    if company.targets.is_empty() {
        return;
    }
    let of_targets: Vec<_> = company.targets.iter().map(peer::features_of).collect();
    // On its first run, this target has recorded only the runners so far.
    let own = company.own.iter().flat_map(|own| [peer::features_of(own), peer::features_in_source(own)]);
    let of_runners = Places::joined(own.collect::<Vec<_>>());
    // Another target may leave the whole argument to us. So a file is left to it only if its own search finds that file.
    let found_by = |target: &TestTarget| {
        let own: Vec<_> = peer::features_of(target).iter().map(|place| place.to_string_lossy().into_owned()).collect();
        let found = search_from(options, &options.positional, &own, &Workspace::at(target.folder.clone()));
        BTreeSet::from_iter(found.files.into_iter().map(|file| file.real))
    };
    let found_there: Vec<_> = company.targets.iter().map(|target| LazyCell::new(move || found_by(target))).collect();
    let (mut left, mut notes) = (BTreeSet::new(), BTreeSet::new());
    for at in foreign {
        let file = &found.files[at];
        let package = package_of(&file.real);
        let is_in = |folder: &Path| package.is_some_and(|package| folder.canonicalize().is_ok_and(|it| it == package));
        let taker = |fits: &dyn Fn(usize) -> bool| {
            (0..company.targets.len()).find(|other| fits(*other) && found_there[*other].contains(&file.real))
        };
        let claimant = || taker(&|other| of_targets[other].include(&file.real));
        let host = || taker(&|other| is_in(&company.targets[other].folder) && !is_in(&workspace.root));
        let is_linked_from_here = || package_of(&workspace.path_of_shown(&file.shown)) == Some(&workspace.root);
        if of_runners.include(&file.real) {
            continue;
        } else if let Some(target) = claimant().or_else(host).map(|other| &company.targets[other]) {
            let mut requests = found.requests.iter().filter(|request| request.files.contains(&at));
            let argument = requests.next().map_or(&file.shown, |request| &request.argument);
            let doubt = if company.is_guessed { "; to run it here, start the path with `..`" } else { "" };
            notes.insert(format!("what `{argument}` has outside this target's features is left to {target}{doubt}"));
        } else if is_in(&workspace.root)
            || is_linked_from_here()
            || company.is_guessed
            || !is_in_workspace(&file.real, workspace)
        {
            continue;
        } else if !options.allow_empty {
            let message = format!("{} is among the features of no target that this command runs", file.shown);
            found.problems.push(Diagnostic::error(message).help(UNCLAIMED_HELP));
        }
        left.insert(at);
    }
    found.notes.extend(notes);
    found.remove_files(&left);
}

/// A path or a test's whole name leads every runner of a `main` to its file. This takes out the files that are among
/// the features of other runners only.
pub fn leave_to_other_runners(found: &mut Found, suites: &[Declaration], runner: &str, workspace: &Workspace) {
    let mut foreign = foreign_files(found, suites, workspace);
    if !foreign.is_empty() {
        let theirs = places_of_other_runners(runner, workspace);
        foreign = foreign.iter().copied().filter(|at| theirs.include(&found.files[*at].real)).collect();
    }
    for (at, file) in found.files.iter().enumerate() {
        if foreign.contains(&at) { elsewhere::hand_over(file) } else { elsewhere::take_over(file) }
    }
    found.remove_files(&foreign);
}

fn places_of_other_runners(runner: &str, workspace: &Workspace) -> Places {
    let mut record = TargetRecord::read(&program_name(), &workspace.root);
    record.runners.remove(runner);
    let recorded = record.runners.values().map(|other| owners::declared_places(&other.declarations(), workspace));
    // Just after a build, only the runners so far are recorded.
    let named: Vec<_> = workspace.company().own.iter().flat_map(peer::paths_in_source).collect();
    let later = (!named.is_empty()).then(|| Places::of(&named, workspace));
    Places::joined(recorded.chain(later).collect())
}

/// The positions of the files that are not among the suites' own features. A path through `..` is meant for us.
fn foreign_files(found: &Found, suites: &[Declaration], workspace: &Workspace) -> BTreeSet<usize> {
    let paths = owners::all_paths(suites, workspace);
    // Nearly always the first will do, and the second searches the folders.
    let (named, all) = (Places::without_search(&paths, workspace), LazyCell::new(|| Places::of(&paths, workspace)));
    let is_own = |file: &Path| named.include(file) || all.include(file);
    let mut foreign: BTreeSet<_> = (0..found.files.len()).filter(|at| !is_own(&found.files[*at].real)).collect();
    for request in found.requests.iter().filter(|request| request.argument.starts_with("..")) {
        request.files.iter().for_each(|file| _ = foreign.remove(file));
    }
    foreign
}

fn package_of(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.join("Cargo.toml").exists())
}

fn is_in_workspace(file: &Path, workspace: &Workspace) -> bool {
    real_path(file).zip(real_path(workspace.top_folder())).is_some_and(|(file, top)| file.starts_with(top))
}

impl Found {
    /// A request that loses all its files is another target's to judge.
    pub(super) fn remove_files(&mut self, gone: &BTreeSet<usize>) {
        let kept: Vec<_> = (0..self.files.len()).filter(|at| !gone.contains(at)).collect();
        self.requests.retain_mut(|request| {
            let had_files = !request.files.is_empty();
            request.files = request.files.iter().filter_map(|file| kept.binary_search(file).ok()).collect();
            !had_files || !request.files.is_empty()
        });
        self.files = kept.iter().map(|at| self.files[*at].clone()).collect();
        self.has_paths_elsewhere |= !gone.is_empty();
    }
}
