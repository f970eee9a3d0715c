//! Writes what cucumber-rs's builder was told into `.config/cwt.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use toml_edit::{Item, Table, Value};

use super::file::{File, Note, NoteKind};
use super::packages::{Needs, Package};
use crate::manifest::Manifest;
use crate::walk::show;

pub fn port(packages: &[Package<'_>], needs: &[Needs]) -> anyhow::Result<Vec<File>> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for (package, needs) in packages.iter().zip(needs) {
        for key in keys(needs) {
            by_folder.entry(package.settings_folder()).or_default().push(key);
        }
    }
    by_folder.into_iter().map(|(folder, keys)| with_keys(&folder.join(".config").join("cwt.toml"), keys)).collect()
}

fn keys(needs: &Needs) -> impl Iterator<Item = (&'static str, Value)> {
    let values = [
        ("test-threads", needs.test_threads.map(Value::from)),
        ("retry", needs.retry.map(Value::from)),
        ("tags", needs.tags.as_deref().map(Value::from)),
        ("fail-fast", needs.fail_fast.then(|| true.into())),
        ("order", needs.keeps_order.then(|| "cucumber-rs".into())),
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
    let mut notes = Vec::new();
    for (key, value) in keys {
        let wanted = value.to_string();
        let kept = default.entry(key).or_insert(value.into()).as_value().map(|it| it.clone().decorated("", ""));
        if kept.is_none_or(|kept| kept.to_string() != wanted) {
            let message = format!("a ported run needs `{key} = {wanted}`, but the key has another value.\nChoose one.");
            notes.push(Note { offset: 0, kind: NoteKind::ToDo, message });
        }
    }
    Ok(File { text: settings.text(), path: settings.path, original: exists.then_some(settings.original), notes })
}
