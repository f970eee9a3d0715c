//! Finds a package's source files, and which module of which target each one is.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::bail;
use cargo_metadata::Target;
use regex::Regex;
use syn::{Item, ItemMod, Meta};

use super::names::Names;
use super::source_file::{Harness, Place, SourceFile};
use super::syntax::string_value;
use crate::migrate::file::File;
use crate::migrate::packages::Package;
use crate::targets::tests_with_own_main;
use crate::walk::{show, walker};

/// Parsing takes most of the time, so only the targets that name cucumber-rs somewhere are parsed.
pub fn read(packages: &[Package<'_>]) -> anyhow::Result<Vec<SourceFile>> {
    let mut reader = ModuleReader::default();
    for (number, package) in packages.iter().enumerate() {
        reader.package = number;
        reader.read_package(package)?;
    }
    let mut seen = HashSet::new();
    for (number, package) in packages.iter().enumerate() {
        reader.package = number;
        for helper in package.helpers.iter().filter(|helper| seen.insert(&helper.id)) {
            reader.read_exported_macros(helper, &package.crate_name())?;
        }
    }
    let names_it = |module: &Module| module.file.text.contains(&packages[module.package].crate_name());
    let naming = reader.modules.values().filter(|module| names_it(module));
    let targets: HashSet<_> = naming.flat_map(|module| &module.places).map(|place| place.target.clone()).collect();
    let mut sources = Vec::new();
    for module in reader.modules.into_values() {
        let is_named = names_it(&module);
        let Module { file, package, places } = module;
        if !is_named && !places.iter().any(|place| targets.contains(&place.target)) {
            continue;
        }
        let has_steps = || ["#[given", "#[when", "#[then"].iter().any(|it| file.text.contains(it));
        match syn::parse_str(&file.text) {
            Ok(tree) => sources.push(SourceFile { file, tree, package, places, names: Names::default() }),
            // A file that no target declares may be a test's input, which need not be valid.
            Err(error) if !places.is_empty() && (is_named || has_steps()) => {
                bail!("{}:{}: {error}\nmend the file, and port again", show(&file.path), error.span().start().line)
            }
            Err(_) => {}
        }
    }
    Ok(sources)
}

/// The files of one target, which may be of any package.
pub fn files_of(target: &Target, harness: Harness) -> anyhow::Result<Vec<File>> {
    let mut reader = ModuleReader::default();
    reader.read_target(target, harness)?;
    Ok(reader.modules.into_values().map(|module| module.file).collect())
}

struct Module {
    file: File,
    package: usize,
    places: Vec<Place>,
}

#[derive(Default)]
struct ModuleReader {
    /// By their real paths.
    modules: BTreeMap<PathBuf, Module>,
    package: usize,
}

impl ModuleReader {
    fn read_package(&mut self, package: &Package<'_>) -> anyhow::Result<()> {
        let own_mains = tests_with_own_main(package.metadata)?;
        for target in &package.metadata.targets {
            self.read_target(target, Harness::of(target, own_mains.contains(&target.name)))?;
        }
        // A macro may declare modules too. Such a file is ported by what it imports itself.
        for entry in walker(package.folder()).build().flatten() {
            let path = entry.path();
            let is_compiled = |root: &Path| root.parent().is_some_and(|folder| path.starts_with(folder));
            if path.extension().is_some_and(|it| it == "rs")
                && !self.modules.contains_key(path)
                && path.ancestors().find(|folder| folder.join("Cargo.toml").exists()) == Some(package.folder())
                && package.metadata.targets.iter().any(|target| is_compiled(target.src_path.as_std_path()))
            {
                // It may as well be a test's input, which need not be text.
                _ = self.load(path);
            }
        }
        Ok(())
    }

    /// A macro can name cucumber-rs though only the packages that call it depend on that.
    fn read_exported_macros(&mut self, helper: &cargo_metadata::Package, crate_name: &str) -> anyhow::Result<()> {
        for library in helper.targets.iter().filter(|target| target.is_lib()) {
            for file in files_of(library, Harness::Library)? {
                if file.text.contains("macro_export") && file.text.contains(&format!("{crate_name}::")) {
                    self.load(&file.path)?;
                }
            }
        }
        Ok(())
    }

    fn read_target(&mut self, target: &Target, harness: Harness) -> anyhow::Result<()> {
        let root = target.src_path.as_std_path();
        let place = Place { target: root.to_owned(), harness, module: vec![target.name.replace('-', "_")] };
        self.follow(root, &root.with_file_name(""), &place)
    }

    /// `None` means that the file is missing, as one under a `cfg` may be.
    fn load(&mut self, path: &Path) -> anyhow::Result<Option<&mut Module>> {
        let Ok(real) = path.canonicalize() else { return Ok(None) };
        if !self.modules.contains_key(&real) {
            let module = Module { file: File::read(&real)?, package: self.package, places: Vec::new() };
            self.modules.insert(real.clone(), module);
        }
        Ok(self.modules.get_mut(&real))
    }

    /// `folder` is where the file's own modules are.
    fn follow(&mut self, path: &Path, folder: &Path, place: &Place) -> anyhow::Result<()> {
        static DECLARATION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"mod\s+[\w#]+\s*;").expect("the regex is valid"));
        let Some(module) = self.load(path)? else { return Ok(()) };
        if module.places.iter().any(|known| known.target == place.target) {
            return Ok(());
        }
        module.places.push(place.clone());
        let text = &module.file.text;
        if !text.contains("mod") || !DECLARATION.is_match(text) {
            return Ok(());
        }
        let Ok(tree) = syn::parse_str::<syn::File>(text) else { return Ok(()) };
        declared(&tree.items).try_for_each(|module| self.enter(module, &path.with_file_name(""), folder, place))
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
                declared(items).try_for_each(|inner| self.enter(inner, &own, &own, &place))
            }
            (None, Some(path)) => self.follow(&path, &path.with_file_name(""), &place),
            (None, None) => {
                [own.with_extension("rs"), own.join("mod.rs")].iter().try_for_each(|it| self.follow(it, &own, &place))
            }
        }
    }
}

fn declared(items: &[Item]) -> impl Iterator<Item = &ItemMod> {
    items.iter().filter_map(|item| if let Item::Mod(module) = item { Some(module) } else { None })
}
