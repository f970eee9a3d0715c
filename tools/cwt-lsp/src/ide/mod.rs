//! Answers an editor's questions about the project as it is now.

mod completion;
mod diagnostics;
mod fixes;
mod navigation;
mod rename;
mod runnables;
mod structure;
#[cfg(test)]
mod tests;
mod wording;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use cwt_core::step_table::DefinitionId;
use cwt_vm::Resolver;

pub use self::completion::{Completion, CompletionKind};
pub use self::diagnostics::{Level, Problem};
pub use self::runnables::{Runnable, TargetTests};
pub use self::structure::{Node, NodeKind, TokenKind};
use crate::feature::{Checked, Feature, Use};
use crate::file::{File, Site};
use crate::link::{self, DeclaredSuite, Definition, Definitions, Sources};
use crate::project::{Files, FoundFeature, Project, Target};
use crate::rust::RustFile;

#[derive(Default)]
pub struct Analysis {
    suites: Vec<Suite>,
    /// Every feature that is in a suite or open.
    features: BTreeMap<Arc<Path>, Rc<Feature>>,
    rust_files: HashMap<Arc<Path>, Arc<RustFile>>,
    open: Vec<PathBuf>,
}

/// Features, and the definitions that a target runs them with.
struct Suite {
    target: Rc<Target>,
    /// Empty unless `main` has named it.
    name: String,
    /// The module that its definitions are in, unless it has them all.
    module: Option<String>,
    /// Whether code decides at run time which steps or scenarios it has, so that only a run can tell what is undefined.
    is_computed: bool,
    /// Whether the program's command line chooses its scenarios, so that an editor can run them.
    is_selectable: bool,
    definitions: Definitions,
    /// For each step of the table, its position among the definitions.
    positions: Vec<usize>,
    resolver: Rc<Resolver>,
    members: BTreeMap<Arc<Path>, Rc<Member>>,
    module_ends: Vec<(String, Site)>,
    cwt_name: String,
}

/// A feature of a suite. Its steps are resolved when they are first asked for.
struct Member {
    feature: Rc<Feature>,
    found: FoundFeature,
    resolver: Rc<Resolver>,
    checked: OnceCell<Checked>,
}

impl Member {
    fn checked(&self) -> &Checked {
        self.checked.get_or_init(|| self.feature.check(&self.resolver))
    }

    /// A step's file and line, for a message.
    fn place_of(&self, step: &Use) -> String {
        format!("{}:{}", self.feature.file.path.display(), step.planned.step.line())
    }
}

impl Suite {
    fn definition(&self, id: DefinitionId) -> &Definition {
        &self.definitions.steps[self.positions[id.0 as usize]]
    }

    fn numbered(&self) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        self.resolver.table.step_ids().map(|id| (id, self.definition(id)))
    }

    /// What tells it from the other suites that have the same feature.
    fn label(&self) -> String {
        if self.name.is_empty() { self.target.name.clone() } else { format!("{}::{}", self.target.name, self.name) }
    }
}

impl Analysis {
    /// Catches up with the files, and keeps all the work that their changes have not touched.
    pub fn update(&mut self, project: &Project, files: &mut dyn Files, open: &[PathBuf]) {
        let (old_suites, old_features) = (std::mem::take(&mut self.suites), std::mem::take(&mut self.features));
        for target in &project.targets {
            let sources = &mut Sources { files, known: &mut self.rust_files };
            let Some(program) = link::link(target, project, sources) else { continue };
            let target = Rc::new(target.clone());
            for DeclaredSuite { record: declared, is_selectable } in program.suites {
                let definitions = match &declared.module {
                    Some(module) => program.definitions.in_module(module),
                    None => program.definitions.clone(),
                };
                let same: Vec<_> =
                    old_suites.iter().filter(|old| old.definitions.mean_the_same(&definitions)).collect();
                let resolver = match same.first() {
                    Some(old) => Rc::clone(&old.resolver),
                    None => Rc::new(Resolver::new(definitions.table())),
                };
                let mut members = BTreeMap::new();
                for found in &*files.features(&target.folder, &declared.features) {
                    let Some(file) = files.read(&found.path) else { continue };
                    let feature = self.add_feature(&file, &old_features, files);
                    let mut kept = same.iter().filter_map(|old| old.members.get(&file.path));
                    let kept = kept.find(|old| Rc::ptr_eq(&old.feature, &feature) && old.found == *found).cloned();
                    members.entry(Arc::clone(&file.path)).or_insert_with(|| {
                        let found = found.clone();
                        let resolver = Rc::clone(&resolver);
                        kept.unwrap_or_else(|| Rc::new(Member { feature, found, resolver, checked: OnceCell::new() }))
                    });
                }
                let is_usable = |position: &usize| {
                    let names = definitions.steps[*position].step.pattern.parameters;
                    names.iter().all(|name| resolver.table.parameter_regex(name).is_some())
                };
                self.suites.push(Suite {
                    target: Rc::clone(&target),
                    name: declared.name,
                    module: declared.module,
                    is_computed: declared.is_computed,
                    is_selectable,
                    positions: (0..definitions.steps.len()).filter(is_usable).collect(),
                    definitions,
                    resolver,
                    members,
                    module_ends: program.module_ends.clone(),
                    cwt_name: program.cwt_name.clone(),
                });
            }
        }
        self.open = open.to_vec();
        for path in open {
            if let Some(file) = files.read(path)
                && file.path.to_str().is_some_and(cwt_project::features::is_feature_name)
            {
                self.add_feature(&file, &old_features, files);
            }
        }
    }

    fn add_feature(
        &mut self,
        file: &Arc<File>,
        old: &BTreeMap<Arc<Path>, Rc<Feature>>,
        files: &mut dyn Files,
    ) -> Rc<Feature> {
        let parse = || match old.get(&file.path) {
            Some(feature) if feature.is_current(file, files) => Rc::clone(feature),
            _ => Rc::new(Feature::parse(file).following_data_files(files)),
        };
        Rc::clone(self.features.entry(Arc::clone(&file.path)).or_insert_with(parse))
    }

    /// The path by which a run finds a feature, which may go through a link.
    pub fn path_as_found(&self, path: &Path) -> Option<&Path> {
        self.suites.iter().find_map(|suite| Some(&*suite.members.get(path)?.found.path))
    }

    /// The suites that have a feature, even if the default profile leaves it out. Another profile may run it.
    fn memberships(&self, path: &Path) -> Vec<(&Suite, &Member)> {
        self.suites.iter().filter_map(|suite| Some((suite, &**suite.members.get(path)?))).collect()
    }

    /// The suites that run a feature under the default profile.
    fn active_memberships(&self, path: &Path) -> Vec<(&Suite, &Member)> {
        self.memberships(path).into_iter().filter(|(_, member)| !member.found.is_excluded).collect()
    }
}
