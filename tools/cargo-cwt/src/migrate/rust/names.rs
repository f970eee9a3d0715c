//! Which of the names in a file are cucumber-rs's. `Step` or `given` may just as well be another crate's.

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{Item, ItemUse, Macro, Path, UseTree};

use super::syntax::{Token, macro_statements, range, tokens};

/// What a `*` brings in, as far as it matters here.
const GLOBS: [(&str, &[&str]); 2] = [
    ("", &["given", "when", "then", "World", "WorldInit", "Parameter", "gherkin"]),
    ("gherkin::", &["Step", "Table", "Scenario", "Feature"]),
];

/// The other paths that the port follows. Their last names are common in other code too.
const COMMON_WORDS: [&str; 8] = [
    "codegen",
    "codegen::Regex",
    "codegen::WorldInventory",
    "event",
    "event::ScenarioFinished",
    "gherkin::Rule",
    "step",
    "step::Context",
];

#[derive(Default, Clone)]
pub struct Names {
    /// Each name, and the path inside cucumber-rs that it stands for. The crate itself has the empty path.
    pub(super) paths: HashMap<String, String>,
    pub(super) is_in_use: bool,
}

impl Names {
    /// Whether the file, or another of its target, has anything to do with cucumber-rs.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// The path inside cucumber-rs, such as `gherkin::Step`.
    pub fn resolve(&self, path: &Path) -> Option<String> {
        self.resolve_segments(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>())
    }

    pub fn has(&self, name: &str) -> bool {
        self.paths.contains_key(name)
    }

    pub fn is_crate(&self, name: &str) -> bool {
        self.paths.get(name).is_some_and(String::is_empty)
    }

    pub fn resolve_segments(&self, segments: &[String]) -> Option<String> {
        let start = self.paths.get(segments.first()?)?;
        let parts: Vec<_> = [start].into_iter().filter(|it| !it.is_empty()).chain(&segments[1..]).cloned().collect();
        Some(parts.join("::"))
    }

    pub(super) fn import(&mut self, import: &Import) {
        let Some(path) = self.resolve_segments(&import.path) else { return };
        match GLOBS.iter().find(|(module, _)| path.strip_suffix('*') == Some(module)) {
            Some((module, names)) => {
                self.paths.extend(names.iter().map(|it| (it.to_string(), format!("{module}{it}"))))
            }
            // Other names, such as `anyhow` or `parser`, may also be a crate's or a module's.
            None if is_of_interest(&path) => drop(self.paths.insert(import.name().to_owned(), path)),
            None => {}
        }
    }
}

pub fn is_common_word(path: &str) -> bool {
    COMMON_WORDS.contains(&path)
}

/// Whether the crate's name, at this offset, means a module of the user's own.
pub fn is_shadowed(items: &[Item], name: &str, offset: usize) -> bool {
    let inner = items.iter().find_map(|item| match item {
        Item::Mod(module) => module.content.as_ref().filter(|it| it.0.span.join().byte_range().contains(&offset)),
        _ => None,
    });
    if let Some((_, items)) = inner {
        return is_shadowed(items, name, offset);
    }
    items.iter().any(|item| match item {
        Item::Mod(module) => module.ident == name,
        Item::Use(item) => Import::all_of(&item.tree).iter().any(|it| it.is_local() && it.name() == name),
        _ => false,
    })
}

/// Whether the `use` starts with the crate's name, but means a module of the user's own.
pub fn is_of_own_module(file: &syn::File, item: &ItemUse, name: &str) -> bool {
    item.leading_colon.is_none()
        && matches!(&item.tree, UseTree::Path(it) if it.ident == name)
        && is_shadowed(&file.items, name, range(item).start)
}

/// The file's tokens, apart from those of its `use`s.
pub fn tokens_outside_uses(file: &syn::File) -> Vec<Token> {
    let ranges: Vec<_> = uses(file).iter().map(range).collect();
    let mut words = tokens(file);
    words.retain(|word| {
        let next = ranges.get(ranges.partition_point(|it| it.end <= word.range.start));
        !next.is_some_and(|it| it.contains(&word.range.start))
    });
    words
}

fn is_of_interest(path: &str) -> bool {
    path.is_empty()
        || is_common_word(path)
        || GLOBS.iter().any(|(module, names)| path.strip_prefix(module).is_some_and(|it| names.contains(&it)))
}

/// One of the things that a `use` brings in.
#[derive(Clone, PartialEq)]
pub struct Import {
    /// It ends in `*` for a glob.
    pub path: Vec<String>,
    pub alias: Option<String>,
}

impl Import {
    pub fn all_of(tree: &UseTree) -> Vec<Self> {
        let one = |name: String, alias| vec![Self { path: Vec::from_iter((name != "self").then_some(name)), alias }];
        match tree {
            UseTree::Name(leaf) => one(leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => one(leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => one("*".to_owned(), None),
            UseTree::Group(group) => group.items.iter().flat_map(Self::all_of).collect(),
            UseTree::Path(parent) => {
                let mut imports = Self::all_of(&parent.tree);
                imports.iter_mut().for_each(|import| import.path.insert(0, parent.ident.to_string()));
                imports
            }
        }
    }

    pub fn name(&self) -> &str {
        self.alias.as_ref().or(self.path.last()).map_or("", String::as_str)
    }

    /// Whether it takes something from elsewhere in its own crate.
    pub fn is_local(&self) -> bool {
        self.path.first().is_some_and(|root| ["crate", "super", "self"].contains(&&**root))
    }
}

/// Also those inside functions, and inside the calls of macros.
pub fn uses(file: &syn::File) -> Vec<ItemUse> {
    struct Finder(Vec<ItemUse>);
    impl Visit<'_> for Finder {
        fn visit_item_use(&mut self, item: &ItemUse) {
            self.0.push(item.clone());
        }

        fn visit_macro(&mut self, call: &Macro) {
            if call.tokens.to_string().contains("use ") {
                macro_statements(call).iter().for_each(|statement| self.visit_stmt(statement));
            }
        }
    }
    let mut finder = Finder(Vec::new());
    visit::visit_file(&mut finder, file);
    finder.0
}

pub fn imports(file: &syn::File) -> Vec<Import> {
    uses(file).into_iter().flat_map(|item| Import::all_of(&item.tree)).collect()
}
