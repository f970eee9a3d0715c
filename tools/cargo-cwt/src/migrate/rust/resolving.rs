//! Works out which names of cucumber-rs each file has, by its own imports and those of its target.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use syn::Item;

use super::names::{Import, Names, imports, is_common_word, is_of_own_module, uses};
use super::source_file::SourceFile;
use super::syntax::{items, tokens};
use crate::migrate::packages::Package;

/// What the files of one target have between them.
#[derive(Default)]
struct Shared {
    names: Names,
    defined: HashSet<String>,
}

/// A file has the names that it imports. Through `use super::*` and the like it may also have those that the rest of
/// its target imports, unless something else there has the same name.
pub fn resolve(sources: &mut [SourceFile], packages: &[Package<'_>]) {
    let mut targets = HashMap::<PathBuf, Shared>::new();
    for source in sources.iter_mut() {
        source.names = own_names(source, &packages[source.package]);
        for place in &source.places {
            let shared = targets.entry(place.target.clone()).or_default();
            shared.defined.extend(defined_types(source));
            shared.names.is_in_use |= source.names.is_in_use;
            for (name, path) in &source.names.paths {
                shared.names.paths.entry(name.clone()).or_insert_with(|| path.clone());
            }
        }
    }
    for source in sources {
        let related: Vec<_> = source.places.iter().map(|place| &targets[&place.target]).collect();
        source.names.is_in_use |= related.iter().any(|shared| shared.names.is_in_use);
        let (local, foreign): (Vec<_>, Vec<_>) = imports(&source.tree).into_iter().partition(Import::is_local);
        for (name, path) in related.iter().flat_map(|shared| &shared.names.paths) {
            let is_taken =
                related.iter().any(|it| it.defined.contains(name)) || foreign.iter().any(|it| it.name() == name);
            let is_reached = !is_common_word(path) || local.iter().any(|it| it.name() == name || it.name() == "*");
            if is_reached && !is_taken {
                source.names.paths.entry(name.clone()).or_insert_with(|| path.clone());
            }
        }
    }
}

fn own_names(source: &SourceFile, package: &Package<'_>) -> Names {
    let crate_name = package.crate_name();
    let is_in_use = source.text().contains(&crate_name) && tokens(&source.tree).iter().any(|it| it.is(&crate_name));
    let mut names = Names { paths: HashMap::from([(crate_name.clone(), String::new())]), is_in_use };
    if !is_in_use {
        return names;
    }
    if source.tree.items.iter().any(|item| matches!(item, Item::ExternCrate(it) if it.ident == crate_name)) {
        names.paths.extend(["given", "when", "then"].map(|name| (name.to_owned(), name.to_owned())));
    }
    for item in uses(&source.tree) {
        if !is_of_own_module(&source.tree, &item, &crate_name) {
            Import::all_of(&item.tree).iter().for_each(|import| names.import(import));
        }
    }
    names
}

fn defined_types(source: &SourceFile) -> HashSet<String> {
    let name = |(_, item): (_, &Item)| match item {
        Item::Struct(it) => Some(it.ident.to_string()),
        Item::Enum(it) => Some(it.ident.to_string()),
        Item::Mod(it) if ["codegen", "event", "gherkin", "step"].iter().any(|name| it.ident == name) => {
            Some(it.ident.to_string())
        }
        _ => None,
    };
    items(&source.tree).into_iter().filter_map(name).collect()
}
