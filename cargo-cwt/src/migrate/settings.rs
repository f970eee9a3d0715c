//! Writes what cucumber-rs's builder was told into `.config/cwt.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use toml_edit::{Item, Table, Value};

use super::file::File;
use super::packages::{Needs, Package};
use crate::manifest::Manifest;
use crate::walk::show;

pub fn port(root: &Path, packages: &[Package<'_>], needs: &[Needs]) -> anyhow::Result<Vec<File>> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for (package, needs) in packages.iter().zip(needs) {
        // A library of steps is run by other packages, which all read the workspace's file.
        let has_tests = package.metadata.targets.iter().any(|target| target.is_test());
        for key in keys(needs) {
            by_folder.entry(if has_tests { package.folder() } else { root }).or_default().push(key);
        }
    }
    by_folder.into_iter().map(|(folder, keys)| with_keys(&folder.join(".config").join("cwt.toml"), keys)).collect()
}

fn keys(needs: &Needs) -> impl Iterator<Item = (&'static str, Value)> {
    let values = [
        ("test-threads", needs.test_threads.map(Value::from)),
        ("retry", needs.retry.map(Value::from)),
        ("fail-fast", needs.fail_fast.then(|| true.into())),
        ("include-ignored", needs.include_ignored.then(|| true.into())),
    ];
    values.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

/// A key that the file has already stays as it is.
fn with_keys(path: &Path, keys: Vec<(&str, Value)>) -> anyhow::Result<File> {
    let exists = path.exists();
    let mut settings = match exists {
        true => Manifest::read(path)?,
        false => Manifest { path: path.to_owned(), original: String::new(), document: Default::default() },
    };
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let profiles = settings.document.entry("profile").or_insert(Item::Table(implicit)).as_table_like_mut();
    let default = profiles
        .and_then(|profiles| profiles.entry("default").or_insert(toml_edit::table()).as_table_like_mut())
        .with_context(|| format!("`profile.default` in {} is not a table", show(path)))?;
    for (key, value) in keys {
        default.entry(key).or_insert(value.into());
    }
    Ok(File {
        text: settings.text(),
        path: settings.path,
        original: exists.then_some(settings.original),
        notes: vec![],
    })
}
