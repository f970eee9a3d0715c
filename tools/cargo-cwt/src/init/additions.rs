//! What `init` adds to a package. All of it is written, or none.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use toml_edit::{ArrayOfTables, InlineTable, Item, Value};

use crate::debug_info;
use crate::dependency::PACKAGE;
use crate::files::{self, Change};
use crate::manifest::Manifest;
use crate::walk::show;

pub struct Additions {
    manifest: Manifest,
    /// That of the workspace, if it is another and has changed.
    root: Option<Manifest>,
    files: Vec<(PathBuf, &'static str)>,
    /// One line for the user about each addition.
    lines: Vec<String>,
}

impl Additions {
    pub fn to(manifest: Manifest) -> Self {
        Self { manifest, root: None, files: Vec::new(), lines: Vec::new() }
    }

    pub fn dependency(&mut self, dependency: InlineTable) -> anyhow::Result<()> {
        let shown = show(&self.manifest.path);
        self.lines.push(format!("added `{PACKAGE} = {dependency}` to the dev-dependencies in {shown}"));
        let document = &mut self.manifest.document;
        // Cargo would ignore the old spelling if the new one stood beside it.
        let key = if document.contains_key("dev_dependencies") { "dev_dependencies" } else { "dev-dependencies" };
        let item = document.entry(key).or_insert_with(toml_edit::table);
        let table = item.as_table_like_mut().with_context(|| format!("{shown}: `{key}` is not a table"))?;
        table.insert(PACKAGE, toml_edit::value(dependency));
        Ok(())
    }

    pub fn test_target(&mut self, name: &str) -> anyhow::Result<()> {
        let shown = show(&self.manifest.path);
        let target = InlineTable::from_iter([("name", Value::from(name)), ("harness", false.into())]);
        match self.manifest.document.entry("test").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tests) => tests.push(target.into_table()),
            Item::Value(Value::Array(tests)) => tests.push(target),
            _ => bail!("{shown}: `test` is not a list of targets"),
        }
        self.lines.push(format!("added the test target `{name}` to {shown}"));
        Ok(())
    }

    /// `root` is the path of the workspace's manifest.
    pub fn profile(&mut self, root: &Path) -> anyhow::Result<()> {
        let mut other = (root != self.manifest.path).then(|| Manifest::read(root)).transpose()?;
        if debug_info::leave_out(other.as_mut().unwrap_or(&mut self.manifest)) {
            self.lines.push(format!("turned off cwt's own debug information in {}, for quicker rebuilds", show(root)));
            self.root = other;
        }
        Ok(())
    }

    pub fn file(&mut self, path: PathBuf, text: &'static str) {
        self.lines.push(format!("created {}", show(&path)));
        self.files.push((path, text));
    }

    /// Gives the lines that say what was added.
    pub fn write(self) -> anyhow::Result<Vec<String>> {
        let manifests: Vec<_> = self.root.iter().chain([&self.manifest]).map(|it| (it, it.text())).collect();
        let mut changes: Vec<_> = self.files.iter().map(|(path, new)| Change { path, old: None, new }).collect();
        changes.extend(manifests.iter().map(|(it, new)| Change { path: &it.path, old: Some(&it.original), new }));
        files::write_all(&changes)?;
        Ok(self.lines)
    }
}
