//! The few things that every run needs of a `Cargo.toml`, and for which starting cargo would take too long.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::toml_tree::{Node, Value};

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
    pub required_features: Vec<String>,
}

impl Target {
    fn with_defaults(name: &str) -> Self {
        Self { name: name.to_owned(), has_harness: true, required_features: Vec::new() }
    }

    fn declared(table: &Node) -> Option<Self> {
        Some(Self {
            name: table.get(&["name"])?.text()?.to_owned(),
            has_harness: !matches!(table.get(&["harness"]), Some(Node { value: Value::Flag(false), .. })),
            required_features: strings(table.get(&["required-features"])).map(String::from).collect(),
        })
    }
}

impl Manifest {
    /// `None` if the folder has no manifest that cargo could read.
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

    pub fn is_workspace(&self) -> bool {
        self.get(&["workspace"]).is_some()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get(&["package", "name"])?.text()
    }

    /// Whether it has a table of features.
    pub fn has_features(&self) -> bool {
        self.get(&["features"]).and_then(Node::fields).is_some_and(|features| !features.is_empty())
    }

    /// `default`, and all that it turns on. Empty if the package has no such feature.
    pub fn default_features(&self) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let mut waiting = Vec::from_iter(self.get(&["features", "default"]).map(|_| "default"));
        while let Some(feature) = waiting.pop() {
            if found.insert(feature) {
                // `a/b` turns on the optional dependency `a` too.
                waiting.extend(strings(self.get(&["features", feature])).filter_map(|it| it.split('/').next()));
            }
        }
        found
    }

    /// The folder that `package.workspace` names.
    pub fn named_workspace(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.get(&["package", "workspace"])?.text()?))
    }

    /// Whether this workspace leaves out the package in a folder. As in cargo, `members` wins over `exclude`.
    pub fn excludes(&self, package: &Path) -> bool {
        let is_in =
            |key| strings(self.get(&["workspace", key])).any(|path| package.starts_with(self.folder.join(path)));
        is_in("exclude") && !is_in("members")
    }

    /// The targets that the manifest lists.
    fn declared_targets(&self, kind: TargetKind) -> impl Iterator<Item = Target> {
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
}

/// The elements of an array, whether it is written with `[[key]]` or inline.
fn elements(array: Option<&Node>) -> std::slice::Iter<'_, Node> {
    array.and_then(Node::list).unwrap_or_default().iter()
}

fn strings(array: Option<&Node>) -> impl Iterator<Item = &str> {
    elements(array).filter_map(Node::text)
}
