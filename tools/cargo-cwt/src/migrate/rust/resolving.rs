//! Works out which names of cucumber-rs each file has, by its own imports and those of its target.

use std::collections::{HashMap, HashSet};

use syn::Item;

use super::names::{Names, imports};
use super::source_file::SourceFile;
use super::syntax::{items, tokens};
use crate::migrate::packages::Package;

/// A file has the names that it imports. Through `use super::*` and the like it may also have those that the rest of
/// its target imports, unless something else there has the same name.
pub fn resolve(sources: &mut [SourceFile], packages: &[Package<'_>]) {
    let own: Vec<_> = sources.iter().map(|source| own_names(source, &packages[source.package])).collect();
    let defined: Vec<_> = sources.iter().map(defined_types).collect();
    for number in 0..sources.len() {
        let source = &sources[number];
        let related: Vec<_> =
            (0..sources.len()).filter(|other| source.shares_a_target_with(&sources[*other])).collect();
        let foreign: Vec<_> = imports(&source.tree).into_iter().filter(|import| !import.is_local()).collect();
        let mut names = own[number].clone();
        for other in related.iter().map(|other| &own[*other]) {
            names.is_in_use |= other.is_in_use;
            for (name, path) in &other.paths {
                if !related.iter().any(|it| defined[*it].contains(name)) && !foreign.iter().any(|it| it.name() == name)
                {
                    names.paths.entry(name.clone()).or_insert_with(|| path.clone());
                }
            }
        }
        sources[number].names = names;
    }
}

fn own_names(source: &SourceFile, package: &Package<'_>) -> Names {
    let crate_name = package.crate_name();
    let is_in_use = source.text().contains(&crate_name) && tokens(&source.tree).iter().any(|it| it.is(&crate_name));
    let mut names = Names { paths: HashMap::from([(crate_name.clone(), String::new())]), is_in_use };
    if source.tree.items.iter().any(|item| matches!(item, Item::ExternCrate(it) if it.ident == crate_name)) {
        names.paths.extend(["given", "when", "then"].map(|name| (name.to_owned(), name.to_owned())));
    }
    imports(&source.tree).iter().for_each(|import| names.import(import));
    names
}

fn defined_types(source: &SourceFile) -> HashSet<String> {
    let name = |(_, item): (_, &Item)| match item {
        Item::Struct(it) => Some(it.ident.to_string()),
        Item::Enum(it) => Some(it.ident.to_string()),
        Item::Mod(it) if it.ident == "gherkin" => Some(it.ident.to_string()),
        _ => None,
    };
    items(&source.tree).into_iter().filter_map(name).collect()
}
