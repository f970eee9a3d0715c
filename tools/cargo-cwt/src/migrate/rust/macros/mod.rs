//! Ports the steps that a `macro_rules!` makes.
//!
//! Each call is expanded, and the expansion is ported like any other code. Each edit then goes to where its text is
//! written, in the macro or in the call. That is right only if every copy of that text needs the same edit.

mod expansion;
mod rules;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Item, ItemFn, ItemMacro, Macro};

use self::expansion::{Expansion, Origin};
use self::rules::Rule;
use super::source_file::SourceFile;
use super::step_function::attributes_in;
use super::syntax::{items, last_name, range, tokens};
use crate::migrate::file::{Edits, File};

pub const NOT_PORTED: &str = "the steps in this macro have not been ported.\n\
     Check their patterns, groups and doc strings against \"Values that differ\" in cwt's docs/porting-cucumber-rs.md.";

/// The name of the macro that this item defines, if that makes steps.
pub fn step_maker(item: &Item) -> Option<(String, &ItemMacro)> {
    let Item::Macro(definition) = item else { return None };
    let name = definition.ident.as_ref()?.to_string();
    (!attributes_in(&definition.mac).is_empty()).then_some((name, definition))
}

/// Gives the edits for each file. `port` ports one expansion.
pub fn port(sources: &[SourceFile], port: &mut dyn FnMut(&SourceFile) -> Edits) -> Vec<Edits> {
    let mut edits: Vec<_> = sources.iter().map(|_| Edits::default()).collect();
    for (number, source) in sources.iter().enumerate() {
        for (name, definition) in items(&source.tree).into_iter().filter_map(|it| step_maker(it.1)) {
            let rules = Rule::all_of(definition.mac.tokens.clone());
            let porter = MacroPorter { sources, definition: number, rules };
            if porter.port(&name, port, &mut edits).is_none() {
                edits[number].leave_to_user(range(definition).start, NOT_PORTED);
            }
        }
    }
    edits
}

struct MacroPorter<'p> {
    sources: &'p [SourceFile],
    /// The number of the file that defines the macro.
    definition: usize,
    rules: Vec<Rule>,
}

impl MacroPorter<'_> {
    /// Makes all the edits, or none.
    fn port(&self, name: &str, port: &mut dyn FnMut(&SourceFile) -> Edits, edits: &mut [Edits]) -> Option<()> {
        let mut expansions = Vec::new();
        let mut changes: Vec<(Option<Origin>, String)> = Vec::new();
        for (number, source) in self.sources.iter().enumerate().filter(|(_, it)| self.is_called_in(it, name)) {
            let mut finder = CallFinder { name, calls: Vec::new(), has_hidden_call: false };
            finder.visit_file(&source.tree);
            if finder.has_hidden_call {
                return None;
            }
            for (offset, arguments) in finder.calls {
                let (rule, bindings) =
                    self.rules.iter().find_map(|rule| Some((rule, rule.bind(arguments.clone())?)))?;
                let expansion = Expansion::of(self.sources, self.definition, number, rule, &bindings)?;
                let (own, notes) = port(&self.as_source(&expansion, source)?).into_parts();
                changes.extend(own.into_iter().map(|(range, new)| (expansion.origin(&range), new)));
                notes.into_iter().for_each(|note| edits[number].repeat_at(offset, note));
                expansions.push(expansion);
            }
        }
        let is_wanted_by_all = |change: &(Option<Origin>, String)| {
            let copies = |origin| expansions.iter().map(|it| it.copies(origin)).sum();
            change.0.as_ref().map(copies) == Some(changes.iter().filter(|other| *other == change).count())
        };
        if expansions.is_empty() || !changes.iter().all(is_wanted_by_all) {
            return None;
        }
        for (origin, new) in changes {
            let Origin { source, range } = origin?;
            edits[source].replace(range, new);
        }
        Some(())
    }

    /// A file that defines a macro of the same name means its own.
    fn is_called_in(&self, source: &SourceFile, name: &str) -> bool {
        let home = &self.sources[self.definition];
        let has_own = source.text().contains(&format!("macro_rules! {name} "));
        std::ptr::eq(source, home) || (source.text().contains(name) && !has_own)
    }

    fn as_source(&self, expansion: &Expansion, caller: &SourceFile) -> Option<SourceFile> {
        let text = expansion.text.clone();
        Some(SourceFile {
            tree: syn::parse_str(&text).ok()?,
            file: File { path: caller.file.path.clone(), original: None, text, notes: Vec::new() },
            package: caller.package,
            places: caller.places.clone(),
            names: caller.names.clone(),
        })
    }
}

struct CallFinder<'f> {
    name: &'f str,
    /// The offset and the arguments of each.
    calls: Vec<(usize, TokenStream)>,
    /// Whether another macro calls it, with arguments that are not known.
    has_hidden_call: bool,
}

impl Visit<'_> for CallFinder<'_> {
    fn visit_macro(&mut self, call: &Macro) {
        if last_name(&call.path) == self.name {
            self.calls.push((range(&call.path).start, call.tokens.clone()));
        }
        self.has_hidden_call |= tokens(&call.tokens).windows(2).any(|it| it[0].is(self.name) && it[1].is("!"));
    }

    /// `#[apply(name)]`, from the macro_rules_attribute crate, calls the macro with the rest of the item.
    fn visit_item_fn(&mut self, item: &ItemFn) {
        let is_call = |attribute: &syn::Attribute| {
            ["apply", "macro_rules_apply"].contains(&&*last_name(attribute.path()))
                && tokens(attribute).iter().any(|word| word.is(self.name))
        };
        let Some(position) = item.attrs.iter().position(is_call) else { return visit::visit_item_fn(self, item) };
        let mut rest = item.clone();
        self.calls.push((range(&rest.attrs.remove(position)).start, rest.into_token_stream()));
    }
}
