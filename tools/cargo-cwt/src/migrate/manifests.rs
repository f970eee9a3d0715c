//! Puts cwt in cucumber-rs's place in each manifest.

use std::path::Path;

use toml_edit::{Array, InlineTable, Item, Key, TableLike, Value};

use super::file::{File, Note, NoteKind};
use super::packages::{CUCUMBER, Needs, Package};
use crate::debug_info;
use crate::dependency::{PACKAGE, Source};
use crate::manifest::Manifest;

/// The `N` of the first Rust 1.N that builds cwt.
const OLDEST_RUST: u64 = 89;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub fn port(root: &Path, packages: &[Package<'_>], needs: &[Needs], source: &Source) -> anyhow::Result<Vec<File>> {
    let mut manifests = vec![Manifest::read(&root.join("Cargo.toml"))?];
    let shared = manifests[0].document.get_mut("workspace").and_then(|it| it.get_mut("dependencies"));
    if let Some(table) = shared.and_then(Item::as_table_like_mut) {
        let key =
            table.iter().find(|(key, item)| item.get("package").and_then(Item::as_str).unwrap_or(key) == CUCUMBER);
        if let Some(key) = key.map(|(key, _)| key.to_owned()) {
            swap(table, &key, source.dependency(root)?);
        }
    }
    for (package, needs) in packages.iter().zip(needs) {
        if package.folder() == root {
            port_package(&mut manifests[0], package, needs, source)?;
        } else {
            let mut manifest = Manifest::read(package.metadata.manifest_path.as_std_path())?;
            port_package(&mut manifest, package, needs, source)?;
            manifests.push(manifest);
        }
    }
    debug_info::leave_out(&mut manifests[0]);
    // toml_edit adds a line end that is missing, also where nothing has been edited.
    manifests.retain(|manifest| manifest.text().trim_end() != manifest.original.trim_end());
    let file = |it: Manifest| File { text: it.text(), path: it.path, original: Some(it.original), notes: Vec::new() };
    let mut files: Vec<_> = manifests.into_iter().map(file).collect();
    for package in packages.iter().map(|package| package.metadata) {
        if package.rust_version.as_ref().is_some_and(|it| (it.major, it.minor) < (1, OLDEST_RUST))
            && let Some(file) = files.iter_mut().find(|file| file.path == package.manifest_path)
        {
            let message = format!("cwt needs Rust 1.{OLDEST_RUST}, which is later than this package's `rust-version`.");
            let offset = file.text.find("rust-version").unwrap_or_default();
            file.notes.push(Note { offset, kind: NoteKind::Remark, message });
        }
    }
    Ok(files)
}

fn port_package(manifest: &mut Manifest, package: &Package<'_>, needs: &Needs, source: &Source) -> anyhow::Result<()> {
    let mut optional_key = None;
    for table in dependency_tables(manifest.document.as_table_mut()) {
        let found = table.iter().find(|(key, _)| key.replace('-', "_") == package.crate_name());
        let Some((key, old)) = found.map(|(key, old)| (key.to_owned(), old.clone())) else { continue };
        let is_set = |name| old.get(name).and_then(Item::as_bool) == Some(true);
        let mut new = match is_set("workspace") {
            true => InlineTable::from_iter([("workspace", true)]),
            false => source.dependency(package.folder())?,
        };
        let features = [("tokio", needs.tokio), ("tracing", needs.tracing)];
        let features: Array = features.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name)).collect();
        if !features.is_empty() {
            new.insert("features", features.into());
        }
        if is_set("optional") {
            new.insert("optional", true.into());
            optional_key = Some(key.clone());
        }
        swap(table, &key, new);
        if needs.regex {
            table.entry("regex").or_insert(toml_edit::value("1"));
        }
    }
    if let Some(features) = manifest.document.get_mut("features").and_then(Item::as_table_like_mut) {
        for list in features.iter_mut().filter_map(|(_, list)| list.as_array_mut()) {
            rename_in_feature(list, optional_key.as_deref(), &package.crate_name());
        }
    }
    Ok(())
}

/// Also those for one platform.
fn dependency_tables(table: &mut dyn TableLike) -> Vec<&mut dyn TableLike> {
    let mut found = Vec::new();
    for (key, item) in table.iter_mut() {
        let Some(inner) = item.as_table_like_mut() else { continue };
        if DEPENDENCY_TABLES.contains(&&*key.replace('_', "-")) {
            found.push(inner);
        } else if key == "target" {
            found.extend(inner.iter_mut().filter_map(|(_, it)| it.as_table_like_mut()).flat_map(dependency_tables));
        }
    }
    found
}

/// Keeps the entry's place and its comments. toml_edit cannot rename a key, so all the entries are put in anew.
fn swap(table: &mut dyn TableLike, old_key: &str, new: InlineTable) {
    if table.contains_key(PACKAGE) {
        table.remove(old_key);
        return;
    }
    let entry = |(name, item): (&str, &Item)| (table.key(name).expect("it was just listed").clone(), item.clone());
    let entries: Vec<_> = table.iter().map(entry).collect();
    table.clear();
    for (key, item) in entries {
        let (key, item) = if key == old_key { renamed(&key, item, new.clone()) } else { (key, item) };
        table.entry_format(&key).or_insert(item);
    }
}

fn renamed(key: &Key, old: Item, new: InlineTable) -> (Key, Item) {
    let mut decor = key.leaf_decor().clone();
    let item = match old {
        Item::Table(mut table) if !table.is_dotted() => {
            table.clear();
            table.extend(new);
            Item::Table(table)
        }
        _ => {
            // In `cucumber.workspace = true` the comments belong to the last part of the key, and to its value.
            let dotted = old.as_table().and_then(|table| table.get_key_value(table.iter().next()?.0));
            if let Some((last_part, _)) = dotted {
                decor = last_part.leaf_decor().clone();
            }
            let mut value = Value::from(new);
            if let Some(old) = dotted.map_or(&old, |(_, item)| item).as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            value.into()
        }
    };
    (Key::new(PACKAGE).with_leaf_decor(decor), item)
}

/// A feature that turned cucumber-rs on now turns cwt on. cucumber-rs's own features have no counterpart.
fn rename_in_feature(list: &mut Array, optional_key: Option<&str>, crate_name: &str) {
    let new = format!("dep:{PACKAGE}");
    for position in (0..list.len()).rev() {
        let entry = list.get(position).and_then(Value::as_str).unwrap_or_default().to_owned();
        let (name, its_feature) = entry.split_once('/').unwrap_or((&entry, ""));
        let turns_it_on = Some(name.trim_start_matches("dep:")) == optional_key;
        if turns_it_on && !list.iter().any(|it| it.as_str() == Some(&new)) {
            list.replace(position, &new);
        } else if turns_it_on || (!its_feature.is_empty() && name.trim_end_matches('?').replace('-', "_") == crate_name)
        {
            list.remove(position);
            list.fmt();
        }
    }
}
