//! Finds a package's source files, and which module of which target each one is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::bail;
use syn::{Item, ItemMod, Meta};

use super::names::Names;
use super::source_file::{Place, SourceFile};
use super::syntax::string_value;
use crate::migrate::file::File;
use crate::migrate::packages::Package;
use crate::walk::{show, walker};

pub fn read(packages: &[Package<'_>]) -> anyhow::Result<Vec<SourceFile>> {
    let mut reader = ModuleReader { sources: BTreeMap::new(), package: 0, crate_name: String::new() };
    for (number, package) in packages.iter().enumerate() {
        (reader.package, reader.crate_name) = (number, package.crate_name());
        for target in &package.metadata.targets {
            let root = target.src_path.as_std_path();
            let place = Place { target: root.to_owned(), module: vec![target.name.replace('-', "_")] };
            reader.follow(root, &root.with_file_name(""), &place)?;
        }
        // A macro may declare modules too. Such a file is ported by what it imports itself.
        for entry in walker(package.folder()).build().flatten() {
            let path = entry.path();
            let owner = path.ancestors().find(|folder| folder.join("Cargo.toml").exists());
            let is_compiled = |root: &Path| root.parent().is_some_and(|folder| path.starts_with(folder));
            if path.extension().is_some_and(|it| it == "rs")
                && owner == Some(package.folder())
                && package.metadata.targets.iter().any(|target| is_compiled(target.src_path.as_std_path()))
            {
                // It may as well be a test's input, which need not be valid.
                _ = reader.load(path);
            }
        }
    }
    Ok(reader.sources.into_values().collect())
}

struct ModuleReader {
    /// By their real paths.
    sources: BTreeMap<PathBuf, SourceFile>,
    package: usize,
    crate_name: String,
}

impl ModuleReader {
    /// `None` means that the file is missing, as one under a `cfg` may be.
    fn load(&mut self, path: &Path) -> anyhow::Result<Option<&mut SourceFile>> {
        let Ok(real) = path.canonicalize() else { return Ok(None) };
        if !self.sources.contains_key(&real) {
            let file = File::read(&real)?;
            let tree = match syn::parse_str(&file.text) {
                Ok(tree) => tree,
                Err(error)
                    if [&*self.crate_name, "#[given", "#[when", "#[then"].iter().any(|it| file.text.contains(it)) =>
                {
                    bail!("{}:{}: {error}\nmend the file, and port again", show(path), error.span().start().line)
                }
                Err(_) => return Ok(None),
            };
            let source = SourceFile { file, tree, package: self.package, places: Vec::new(), names: Names::default() };
            self.sources.insert(real.clone(), source);
        }
        Ok(self.sources.get_mut(&real))
    }

    /// `folder` is where the file's own modules are.
    fn follow(&mut self, path: &Path, folder: &Path, place: &Place) -> anyhow::Result<()> {
        let Some(source) = self.load(path)? else { return Ok(()) };
        if source.places.iter().any(|known| known.target == place.target) {
            return Ok(());
        }
        source.places.push(place.clone());
        let modules = declared(&source.tree.items);
        modules.iter().try_for_each(|module| self.enter(module, &path.with_file_name(""), folder, place))
    }

    /// A `#[path]` starts from `beside`, and a module without one is in `folder`.
    fn enter(&mut self, module: &ItemMod, beside: &Path, folder: &Path, parent: &Place) -> anyhow::Result<()> {
        let name = module.ident.to_string();
        let place = Place { module: [&parent.module[..], std::slice::from_ref(&name)].concat(), ..parent.clone() };
        let given = module.attrs.iter().find_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("path") => Some(beside.join(string_value(&pair.value)?)),
            _ => None,
        });
        let own = folder.join(name.trim_start_matches("r#"));
        match (&module.content, given) {
            (Some((_, items)), given) => {
                let own = given.unwrap_or(own);
                declared(items).iter().try_for_each(|inner| self.enter(inner, &own, &own, &place))
            }
            (None, Some(path)) => self.follow(&path, &path.with_file_name(""), &place),
            (None, None) => {
                [own.with_extension("rs"), own.join("mod.rs")].iter().try_for_each(|it| self.follow(it, &own, &place))
            }
        }
    }
}

fn declared(items: &[Item]) -> Vec<ItemMod> {
    items.iter().filter_map(|item| if let Item::Mod(module) = item { Some(module.clone()) } else { None }).collect()
}
