//! Finds the name by which the user's crate knows the library, since a manifest may rename a dependency.
//!
//! proc-macro-crate does this too, but with `toml_edit`, which takes three times as long to build as `toml`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use toml::de::{DeTable, DeValue};

const PACKAGE: &str = "cwt-bdd";
const LIBRARY: &str = "cwt";

/// A package's folder, and when its manifest was saved.
type Version = (PathBuf, Option<SystemTime>);

/// Every attribute asks. An editor keeps this process while manifests change, and uses it for many packages.
static LAST_ANSWER: Mutex<Option<(Version, String)>> = Mutex::new(None);

pub fn library_name() -> String {
    let Some(folder) = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else { return LIBRARY.to_owned() };
    let saved = folder.join("Cargo.toml").metadata().and_then(|file| file.modified()).ok();
    let (version, mut last) = ((folder, saved), LAST_ANSWER.lock().unwrap_or_else(PoisonError::into_inner));
    match &*last {
        Some((known, name)) if *known == version => name.clone(),
        _ => {
            let name = new_name(&version.0, &read_manifest).map_or(LIBRARY.to_owned(), |name| name.replace('-', "_"));
            *last = Some((version, name.clone()));
            name
        }
    }
}

fn read_manifest(folder: &Path) -> Option<String> {
    std::fs::read_to_string(folder.join("Cargo.toml")).ok()
}

/// Gives nothing unless the package in this folder renames the dependency.
fn new_name(folder: &Path, read: &dyn Fn(&Path) -> Option<String>) -> Option<String> {
    let text = read(folder)?;
    let manifest = parse(&text)?;
    let is_workspace = |text: &String| parse(text).is_some_and(|manifest| manifest.get("workspace").is_some());
    let workspace = match get(&manifest, &["package", "workspace"]).and_then(DeValue::as_str) {
        Some(path) => read(&folder.join(path)),
        None => folder.ancestors().filter_map(read).find(is_workspace),
    };
    let workspace = workspace.as_deref().and_then(parse);
    let platforms = entries(get(&manifest, &["target"])).into_iter().map(|(_, platform)| platform);
    for table in [&manifest].into_iter().chain(platforms) {
        for (name, entry) in ["dependencies", "dev-dependencies"].map(|kind| entries(get(table, &[kind]))).concat() {
            let package = match (entry.get("workspace"), &workspace) {
                (Some(_), Some(workspace)) => get(workspace, &["workspace", "dependencies", name, "package"]),
                _ => get(entry, &["package"]),
            };
            if package.and_then(DeValue::as_str) == Some(PACKAGE) {
                return Some(name.to_owned());
            }
        }
    }
    None
}

fn parse(text: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(text).ok()?.into_inner()))
}

fn get<'v, 't>(table: &'v DeValue<'t>, keys: &[&str]) -> Option<&'v DeValue<'t>> {
    keys.iter().try_fold(table, |table, key| Some(table.get(key)?.get_ref()))
}

fn entries<'v, 't>(table: Option<&'v DeValue<'t>>) -> Vec<(&'v str, &'v DeValue<'t>)> {
    let Some(DeValue::Table(table)) = table else { return Vec::new() };
    table.iter().map(|(key, value)| (&**key.get_ref(), value.get_ref())).collect()
}

#[test]
fn follows_each_way_to_rename_the_dependency() {
    let name_with = |manifest: &str| {
        let read = |folder: &Path| match folder.to_str()?.replace('\\', "/").as_str() {
            "top/between/member" => Some(manifest.to_owned()),
            "top/between" => Some("package.name = 'between'".to_owned()),
            "top" => Some("[workspace.dependencies]\ncwt-bdd = '1'\nbdd.package = 'cwt-bdd'".to_owned()),
            "top/between/member/../beside" => Some("workspace.dependencies.far.package = 'cwt-bdd'".to_owned()),
            _ => None,
        };
        new_name(Path::new("top/between/member"), &read)
    };
    for (manifest, name) in [
        ("dependencies.cwt-bdd = '1'", None),
        ("dependencies.cwt-bdd.workspace = true", None),
        ("dependencies.bdd.package = 'other'", None),
        ("dependencies.steps.package = 'cwt-bdd'", Some("steps")),
        ("\u{feff}[dev-dependencies.steps]\r\npackage = 'cwt-bdd'\r\n", Some("steps")),
        ("target.'cfg(unix)'.dev-dependencies.steps.package = 'cwt-bdd'", Some("steps")),
        ("dev-dependencies.bdd.workspace = true", Some("bdd")),
        ("package.workspace = '../beside'\ndependencies.far.workspace = true", Some("far")),
    ] {
        assert_eq!(name_with(manifest).as_deref(), name, "{manifest}");
    }
}
