//! World types, which become plain state with a fixture where they need one, and custom parameter types.

use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Attribute, Expr, ImplItem, Item, ItemImpl, ReturnType, Token, TypeParamBound};

use super::declarations::{
    custom_parameter, derives, implementation, is_world, option, remove_derived, type_definition,
};
use super::source_file::SourceFile;
use super::survey::Survey;
use super::syntax::{items, last_name, literal, range, tokens, type_path};
use crate::migrate::file::Edits;

pub fn port(source: &SourceFile, survey: &Survey, edits: &mut Edits) {
    BoundPorter { source, edits }.visit_file(&source.tree);
    for (_, item) in items(&source.tree) {
        if let Some((name, attributes)) = type_definition(item)
            && derives(source, attributes, is_world)
        {
            port_derive(source, survey, item, &name.to_string(), attributes, edits);
        } else if let Some(block) = implementation(source, item, "World") {
            port_impl(source, survey, block, edits);
        } else if let Some(block) = implementation(source, item, "Parameter")
            && let Some((name, regex)) = custom_parameter(source, item)
        {
            let ty = source.text_of(&block.self_ty);
            let name = literal(&name);
            let regex = literal(&regex);
            let call = format!("cwt::parameter!({ty}, name = {name}, regex = {regex});");
            edits.replace(range(&block.impl_token).start..range(block).end, call);
        }
    }
}

/// Any type that is `'static` can be a scenario's state.
struct BoundPorter<'p> {
    source: &'p SourceFile,
    edits: &'p mut Edits,
}

impl BoundPorter<'_> {
    fn port(&mut self, bounds: &Punctuated<TypeParamBound, Token![+]>) {
        let is_world_bound = |at: &usize| {
            let TypeParamBound::Trait(bound) = &bounds[*at] else { return false };
            self.source.names.resolve(&bound.path).is_some_and(|it| is_world(&it) || it.ends_with("WorldInventory"))
        };
        let found: Vec<_> = (0..bounds.len()).filter(is_world_bound).collect();
        let Some((first, others)) = found.split_first() else { return };
        let ranges: Vec<_> = bounds.iter().map(range).collect();
        self.edits.replace(ranges[*first].clone(), "'static");
        self.source.remove_from_list(&ranges, |at| others.contains(&at), self.edits);
    }
}

impl Visit<'_> for BoundPorter<'_> {
    fn visit_type_param(&mut self, parameter: &syn::TypeParam) {
        self.port(&parameter.bounds);
    }

    fn visit_predicate_type(&mut self, predicate: &syn::PredicateType) {
        self.port(&predicate.bounds);
    }
}

fn port_derive(
    source: &SourceFile,
    survey: &Survey,
    item: &Item,
    name: &str,
    attributes: &[Attribute],
    edits: &mut Edits,
) {
    for attribute in attributes {
        if attribute.path().is_ident("world") {
            edits.remove(source.text(), range(attribute));
        }
        remove_derived(source, attribute, |path| source.names.resolve(path).is_some_and(|it| is_world(&it)), edits);
    }
    let Some(init) = option(attributes, "world", "init") else { return };
    let written = with_self_as(source, &init, name);
    let (call, signature) = match &init {
        Expr::Path(function) => {
            let mut from_the_end = function.path.segments.iter().rev().map(|segment| segment.ident.to_string());
            let own_name = from_the_end.next().unwrap_or_default();
            let owner = from_the_end.next();
            let owner = owner.map(|it| if it == "Self" { name.to_owned() } else { it });
            let owner = owner.filter(|it| it.starts_with(char::is_uppercase));
            let signature = survey.function(source, owner.as_deref(), &own_name);
            if signature.is_none() && own_name == "default" {
                return;
            }
            (format!("{written}()"), signature)
        }
        _ => (format!("({written})()"), None),
    };
    let can_fail = signature.is_some_and(|it| match &it.output {
        ReturnType::Type(_, ty) => type_path(ty).is_some_and(|path| last_name(path).ends_with("Result")),
        ReturnType::Default => false,
    });
    let is_async = signature.is_some_and(|it| it.asyncness.is_some());
    let fixture = Fixture { world: name, call, is_async, can_fail, conditions: source.conditions(attributes) };
    fixture.insert_after(source, item, edits);
}

fn with_self_as(source: &SourceFile, expression: &Expr, name: &str) -> String {
    let mut text = source.text_of(expression).to_owned();
    let start = range(expression).start;
    for token in tokens(expression).iter().rev().filter(|token| token.is("Self")) {
        text.replace_range(token.range.start - start..token.range.end - start, name);
    }
    text
}

/// `impl World for T` becomes `impl T`, and a fixture calls its `new`.
fn port_impl(source: &SourceFile, survey: &Survey, block: &ItemImpl, edits: &mut Edits) {
    let error = block.items.iter().find_map(|item| if let ImplItem::Type(it) = item { Some(it) } else { None });
    let new = block.items.iter().find_map(|item| if let ImplItem::Fn(it) = item { Some(it) } else { None });
    let (Some(error), Some(new), Some((world_trait, _))) = (error, new, &block.trait_) else { return };
    let world = source.text_of(&block.self_ty);
    for attribute in block.attrs.iter().filter(|attribute| last_name(attribute.path()) == "async_trait") {
        edits.remove(source.text(), range(attribute));
    }
    edits.replace(range(world_trait).start..range(&block.self_ty).start, "");
    let rest = source.text()[range(error).end..].trim_start();
    edits.replace(range(error).start..source.text().len() - rest.len(), "");
    for words in tokens(new).windows(4).filter(|it| it[0].is("Self") && it[1].is(":") && it[3].is("Error")) {
        edits.replace(words[0].range.start..words[3].range.end, source.text_of(&error.ty));
    }
    let is_taken = survey.function(source, type_path(&block.self_ty).map(last_name).as_deref(), "new").is_some();
    let name = if is_taken { "new_world" } else { "new" };
    edits.insert(range(&new.sig).start, "pub(crate) ");
    edits.replace(range(&new.sig.ident), name);
    let call = format!("{world}::{name}()");
    let conditions = source.conditions(&block.attrs);
    Fixture { world, call, is_async: true, can_fail: true, conditions }.insert_after(source, block, edits);
}

struct Fixture<'w> {
    world: &'w str,
    call: String,
    is_async: bool,
    can_fail: bool,
    conditions: Vec<String>,
}

impl Fixture<'_> {
    fn insert_after(self, source: &SourceFile, item: &impl syn::spanned::Spanned, edits: &mut Edits) {
        let Self { world, call, is_async, can_fail, conditions: mut heading } = self;
        let (asyncness, call) = if is_async { ("async ", call + ".await") } else { ("", call) };
        let (output, body) = match can_fail {
            // The file may have a `Result` of its own.
            true => {
                (format!("std::result::Result<{world}, String>"), call + r#".map_err(|error| format!("{error:#}"))"#)
            }
            false => (world.to_owned(), call),
        };
        heading.extend([
            "#[cwt::fixture]".to_owned(),
            format!("{asyncness}fn {}_fixture() -> {output}", snake_case(world)),
        ]);
        let margin = source.margin_at(range(item).start);
        edits.insert(range(item).end, format!("\n\n{margin}{}", source.function(margin, &heading, &[body])));
    }
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for c in name.chars().filter(|c| c.is_alphanumeric()) {
        words.extend((c.is_uppercase() && words.ends_with(char::is_lowercase)).then_some('_'));
        words.push(c);
    }
    words.to_lowercase()
}
