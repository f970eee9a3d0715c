//! What a `Cargo.toml` says.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::toml_tree::{Entry, Node, Value};

pub struct Manifest {
    folder: PathBuf,
    document: Node,
}

/// The kinds of target that can be a cwt program.
#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Test,
    Bench,
    Example,
    Bin,
}

impl TargetKind {
    pub const ALL: [Self; 4] = [Self::Test, Self::Bench, Self::Example, Self::Bin];

    /// The name of its table in a manifest, which is also the name of cargo's flag for it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Bench => "bench",
            Self::Example => "example",
            Self::Bin => "bin",
        }
    }

    /// Where cargo finds the targets that the manifest does not list.
    fn folder(self) -> &'static str {
        match self {
            Self::Test => "tests",
            Self::Bench => "benches",
            Self::Example => "examples",
            Self::Bin => "src/bin",
        }
    }
}

pub struct Target {
    pub name: String,
    /// Whether libtest supplies its `main`.
    pub has_harness: bool,
    /// Whether the manifest says `test = false`, so that `cargo test` runs it only when it is named.
    pub is_opted_out: bool,
    pub required_features: Vec<String>,
    /// Its source file, if the manifest names one.
    pub path: Option<String>,
}

impl Target {
    fn with_defaults(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            has_harness: true,
            is_opted_out: false,
            required_features: Vec::new(),
            path: None,
        }
    }

    fn declared(table: &Node) -> Option<Self> {
        let is_false = |key| matches!(table.get(&[key]), Some(Node { value: Value::Flag(false), .. }));
        Some(Self {
            name: table.get(&["name"])?.text()?.to_owned(),
            has_harness: !is_false("harness"),
            is_opted_out: is_false("test"),
            required_features: strings(table.get(&["required-features"])).map(String::from).collect(),
            path: table.get(&["path"]).and_then(Node::text).map(String::from),
        })
    }
}

/// The tables that list dependencies.
#[derive(Clone, Copy)]
pub enum DependencyKind {
    Normal,
    Dev,
}

pub struct Dependency {
    /// The package's own name, whatever the manifest calls it.
    pub package: String,
    /// Where it is, if it is given by a path.
    pub folder: Option<PathBuf>,
}

impl Manifest {
    /// Gives nothing if the folder has no manifest that cargo could read.
    pub fn read(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        Some(Self { folder: folder.to_owned(), document: Node::parse(&text).ok()? })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn get(&self, keys: &[&str]) -> Option<&Node> {
        self.document.get(keys)
    }

    pub fn is_package(&self) -> bool {
        self.get(&["package"]).is_some()
    }

    pub fn is_workspace(&self) -> bool {
        self.get(&["workspace"]).is_some()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get(&["package", "name"])?.text()
    }

    /// Whether this workspace leaves out the package in a folder. As in cargo, `members` wins over `exclude`.
    pub fn excludes(&self, package: &Path) -> bool {
        let is_in =
            |key| strings(self.get(&["workspace", key])).any(|path| package.starts_with(self.folder.join(path)));
        is_in("exclude") && !is_in("members")
    }

    /// The folders that `members` or `default-members` stands for, if this workspace has that key.
    pub fn listed_folders(&self, key: &str) -> Option<Vec<PathBuf>> {
        let patterns = strings(Some(self.get(&["workspace", key])?));
        let expand = |pattern: &str| {
            let parts = Path::new(pattern).iter().filter(|part| *part != ".");
            parts.fold(vec![self.folder.clone()], |folders, part| {
                folders.iter().flat_map(|folder| children_like(folder, &part.to_string_lossy())).collect()
            })
        };
        Some(patterns.flat_map(expand).collect())
    }

    /// Whether a feature of this package is among `roots`, or is turned on by one of them.
    pub fn turns_on(&self, roots: &[&str], feature: &str) -> bool {
        let (mut waiting, mut seen) = (roots.to_vec(), BTreeSet::new());
        while let Some(next) = waiting.pop() {
            if seen.insert(next) {
                waiting.extend(strings(self.get(&["features", next])));
            }
        }
        seen.contains(feature)
    }

    /// The targets that the manifest lists.
    pub fn declared_targets(&self, kind: TargetKind) -> impl Iterator<Item = Target> {
        elements(self.get(&[kind.key()])).filter_map(Target::declared)
    }

    /// The target that a program of this name is built from, whether it is listed or cargo finds it by itself.
    pub fn target(&self, kind: TargetKind, program: &str) -> Option<Target> {
        let files = self.folder.join(kind.folder()).read_dir().into_iter().flatten().flatten();
        let found = files.filter_map(|file| Some(Target::with_defaults(file.path().file_stem()?.to_str()?)));
        let main = self.package_name().filter(|_| kind == TargetKind::Bin && self.folder.join("src/main.rs").exists());
        // A program's file may have `_` where its target has `-`.
        self.declared_targets(kind)
            .chain(found)
            .chain(main.map(Target::with_defaults))
            .find(|target| target.name.replace('-', "_") == program.replace('-', "_"))
    }

    /// The dependencies for every platform. Those with `workspace = true` are looked up in `workspace`.
    pub fn dependencies(&self, kind: DependencyKind, workspace: &Self) -> Vec<Dependency> {
        let key = match kind {
            DependencyKind::Normal => "dependencies",
            DependencyKind::Dev => "dev-dependencies",
        };
        let platforms = entries(self.get(&["target"])).map(|platform| &platform.node);
        let listed = platforms.chain([&self.document]).flat_map(|table| entries(table.get(&[key])));
        let dependency = |Entry { key: name, node: entry, .. }: &Entry| {
            let (owner, entry) = match entry.get(&["workspace"]) {
                Some(_) => (workspace, workspace.get(&["workspace", "dependencies", name])?),
                None => (self, entry),
            };
            let text = |key| entry.get(&[key]).and_then(Node::text);
            let folder = text("path").map(|path| owner.folder.join(path));
            Some(Dependency { package: text("package").unwrap_or(name).to_owned(), folder })
        };
        listed.filter_map(dependency).collect()
    }
}

fn children_like(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let Some(glob) = glob::Pattern::new(pattern).ok().filter(|_| pattern.contains(['*', '?', '['])) else {
        return vec![folder.join(pattern)];
    };
    let children = folder.read_dir().into_iter().flatten().flatten();
    children.filter(|child| glob.matches(&child.file_name().to_string_lossy())).map(|child| child.path()).collect()
}

/// The elements of an array, whether it is written with `[[key]]` or inline.
fn elements(array: Option<&Node>) -> std::slice::Iter<'_, Node> {
    array.and_then(Node::list).unwrap_or_default().iter()
}

fn strings(array: Option<&Node>) -> impl Iterator<Item = &str> {
    elements(array).filter_map(Node::text)
}

fn entries(table: Option<&Node>) -> std::slice::Iter<'_, Entry> {
    table.and_then(Node::entries).unwrap_or_default().iter()
}
