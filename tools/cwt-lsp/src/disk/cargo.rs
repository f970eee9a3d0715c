//! The targets and libraries of a cargo workspace, from its manifests alone.
//!
//! `cargo metadata --no-deps` builds nothing, fetches nothing and writes no lock file.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package, TargetKind};
use cargo_platform::Cfg;

use super::{Stamp, stamp};
use crate::project::{Crate, Dependency, Project, Target};

const CWT_PACKAGE: &str = "cwt-bdd";

#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    /// The target folder, and the build folder if that is set apart.
    pub build_folders: Vec<PathBuf>,
    pub project: Project,
    members: Vec<PathBuf>,
    manifests: Vec<(PathBuf, Stamp)>,
}

/// The members, and the packages that they depend on by path, by their folders.
struct Packages(BTreeMap<PathBuf, Package>);

impl Workspace {
    pub fn has_member(&self, manifest: &Path) -> bool {
        self.members.iter().any(|member| member == manifest)
    }

    pub fn is_outdated(&self) -> bool {
        self.manifests.iter().any(|(path, known)| *known != stamp(path))
    }

    /// While a manifest is broken, the workspace stays as it was.
    pub fn load(&mut self, manifest: &Path) -> Result<(), String> {
        let above = manifest.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
        let watched: BTreeSet<_> = self.manifests.drain(..).map(|(path, _)| path).chain(above).collect();
        self.manifests = watched.into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        self.members.push(manifest.to_owned());
        let metadata = metadata(manifest).map_err(|error| format!("cannot read {}: {error}", manifest.display()))?;
        self.root = real(metadata.workspace_root.as_std_path());
        let folders = [Some(&metadata.target_directory), metadata.build_directory.as_ref()];
        self.build_folders = folders.into_iter().flatten().map(PathBuf::from).collect();
        self.build_folders.dedup();
        let members: Vec<_> = metadata.packages.iter().map(folder_of).collect();
        self.members = members.iter().chain([&self.root]).map(|folder| folder.join("Cargo.toml")).collect();
        self.members.push(manifest.to_owned());
        let packages = Packages::with_path_dependencies(metadata.packages);
        let manifests = packages.0.keys().map(|folder| folder.join("Cargo.toml"));
        self.manifests.extend(manifests.map(|path| (path.clone(), stamp(&path))));
        self.project = packages.project(&members);
        Ok(())
    }
}

impl Packages {
    fn with_path_dependencies(members: Vec<Package>) -> Self {
        let paths = |package: &Package, with_dev: bool| {
            let wanted = package.dependencies.iter().filter(|it| it.name != CWT_PACKAGE && is_linked(it, with_dev));
            wanted.filter_map(|it| Some(real(it.path.as_ref()?.as_std_path()))).collect::<Vec<_>>()
        };
        let mut waiting: Vec<_> = members.iter().flat_map(|package| paths(package, true)).collect();
        let mut packages: BTreeMap<_, _> = members.into_iter().map(|package| (folder_of(&package), package)).collect();
        let mut seen = BTreeSet::new();
        while let Some(folder) = waiting.pop() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            if !packages.contains_key(&folder) {
                let found = metadata(&folder.join("Cargo.toml")).into_iter().flat_map(|metadata| metadata.packages);
                packages.extend(found.map(|package| (folder_of(&package), package)));
            }
            waiting.extend(packages.get(&folder).into_iter().flat_map(|package| paths(package, false)));
        }
        Self(packages)
    }

    fn project(&self, members: &[PathBuf]) -> Project {
        let mut project = Project::default();
        for (folder, package) in &self.0 {
            if let Some(library) = library_of(package).filter(|_| self.may_have_steps(package, &mut BTreeSet::new())) {
                // Cargo turns on for all of a package's users what any of them asks for.
                let users = self.0.values().flat_map(|user| &user.dependencies).filter(|it| it.name == *package.name);
                let features = users.flat_map(|dependency| dependency.features.clone()).collect();
                project.libraries.push(self.described(package, library, features, false));
            }
            for target in package.targets.iter().filter(|_| members.contains(folder)) {
                let kind = target.kind.first().map(ToString::to_string).unwrap_or_default();
                let mut source = self.described(package, target, target.required_features.clone(), kind != "bin");
                source.cfg.extend("test".parse().ok().filter(|_| kind == "test" || kind == "bench"));
                if ["test", "bench", "example", "bin"].contains(&&*kind)
                    && source.dependencies.iter().any(|(_, dependency)| *dependency != Dependency::Other)
                {
                    project.targets.push(Target {
                        package: package.name.to_string(),
                        folder: folder.clone(),
                        kind,
                        name: target.name.clone(),
                        required_features: target.required_features.clone(),
                        declared_features: package.features.keys().cloned().collect(),
                        default_features: enabled_features(package, target.required_features.clone()),
                        source,
                        ..Target::default()
                    });
                }
            }
        }
        project
    }

    /// Whether its library depends on cwt, directly or through other packages that are given by a path.
    fn may_have_steps<'p>(&'p self, package: &'p Package, seen: &mut BTreeSet<&'p str>) -> bool {
        let mut dependencies = package.dependencies.iter().filter(|dependency| is_linked(dependency, false));
        seen.insert(package.manifest_path.as_str())
            && dependencies
                .any(|it| it.name == CWT_PACKAGE || self.at(it).is_some_and(|it| self.may_have_steps(it, seen)))
    }

    fn at(&self, dependency: &cargo_metadata::Dependency) -> Option<&Package> {
        self.0.get(&real(dependency.path.as_ref()?.as_std_path()))
    }

    fn described(
        &self,
        package: &Package,
        target: &cargo_metadata::Target,
        features: Vec<String>,
        with_dev: bool,
    ) -> Crate {
        let link = |name: &str, rename: Option<&String>, local: Option<&Package>| {
            let library = local.and_then(library_of);
            let (own_name, dependency) = match library {
                _ if name == CWT_PACKAGE => ("cwt", Dependency::Cwt),
                Some(it) if local.is_some_and(|it| self.may_have_steps(it, &mut BTreeSet::new())) => {
                    (&*it.name, Dependency::Library(it.src_path.clone().into()))
                }
                _ => (library.map_or(name, |library| &library.name), Dependency::Other),
            };
            (rename.map_or(own_name, String::as_str).replace('-', "_"), dependency)
        };
        let linked = package.dependencies.iter().filter(|dependency| is_linked(dependency, with_dev));
        let mut dependencies: Vec<_> = linked.map(|it| link(&it.name, it.rename.as_ref(), self.at(it))).collect();
        if library_of(package).is_some_and(|library| library != target) {
            dependencies.push(link(&package.name, None, Some(package)));
        }
        let (name, root) = (target.name.replace('-', "_"), target.src_path.clone().into());
        Crate { name, root, cfg: cfg(package, features), dependencies }
    }
}

fn metadata(manifest: &Path) -> cargo_metadata::Result<Metadata> {
    let mut command = MetadataCommand::new();
    // Cargo looks for its settings, such as the target folder, from the folder that it starts in.
    command.manifest_path(manifest).current_dir(manifest.parent().unwrap_or(manifest));
    command.no_deps().other_options(["--offline".to_owned()]).exec()
}

fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn folder_of(package: &Package) -> PathBuf {
    real(package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path())
}

fn library_of(package: &Package) -> Option<&cargo_metadata::Target> {
    package.targets.iter().find(|target| target.kind.iter().any(|it| matches!(it, TargetKind::Lib | TargetKind::RLib)))
}

fn is_linked(dependency: &cargo_metadata::Dependency, with_dev: bool) -> bool {
    dependency.kind == DependencyKind::Normal || (with_dev && dependency.kind == DependencyKind::Development)
}

/// The default features, the wanted ones, and all that those turn on.
fn enabled_features(package: &Package, mut wanted: Vec<String>) -> BTreeSet<String> {
    let mut features = BTreeSet::new();
    wanted.push("default".to_owned());
    while let Some(feature) = wanted.pop() {
        if features.insert(feature.clone()) {
            wanted.extend(package.features.get(&feature).into_iter().flatten().cloned());
        }
    }
    features
}

/// For a debug build on this machine, with the default features and the wanted ones.
fn cfg(package: &Package, wanted: Vec<String>) -> Vec<Cfg> {
    let features = enabled_features(package, wanted);
    let system = [("target_os", consts::OS), ("target_family", consts::FAMILY), ("target_arch", consts::ARCH)];
    let pairs = features.iter().map(|feature| ("feature", &**feature)).chain(system);
    let texts = pairs.map(|(key, value)| format!("{key} = {value:?}"));
    texts.chain([consts::FAMILY, "debug_assertions"].map(String::from)).filter_map(|text| text.parse().ok()).collect()
}
