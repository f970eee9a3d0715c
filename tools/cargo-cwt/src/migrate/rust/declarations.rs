//! Recognises the worlds and the parameter types that a file declares, and reads and edits their attributes.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, ImplItem, Item, ItemImpl, Meta, MetaNameValue, Path, Token};

use super::source_file::SourceFile;
use super::syntax::{last_name, range, string_value, type_path};
use crate::migrate::file::Edits;

pub fn world_name(source: &SourceFile, item: &Item) -> Option<String> {
    match type_definition(item) {
        Some((name, attributes)) => derives(source, attributes, is_world).then(|| name.to_string()),
        None => type_path(&implementation(source, item, "World")?.self_ty).map(last_name),
    }
}

/// Its name and its regex.
pub fn custom_parameter(source: &SourceFile, item: &Item) -> Option<(String, String)> {
    if let Some(block) = implementation(source, item, "Parameter") {
        let constant = |name: &str| {
            block.items.iter().find_map(|item| match item {
                ImplItem::Const(constant) if constant.ident == name => string_value(&constant.expr),
                _ => None,
            })
        };
        return constant("NAME").zip(constant("REGEX"));
    }
    let (name, attributes) = type_definition(item).filter(|(_, it)| derives(source, it, |it| it == "Parameter"))?;
    let value = |key| string_value(&option(attributes, "param", key)?);
    Some((value("name").unwrap_or_else(|| name.to_string().to_lowercase()), value("regex")?))
}

pub fn is_world(name: &str) -> bool {
    name == "World" || name == "WorldInit"
}

pub fn type_definition(item: &Item) -> Option<(&Ident, &[Attribute])> {
    match item {
        Item::Struct(it) => Some((&it.ident, &it.attrs)),
        Item::Enum(it) => Some((&it.ident, &it.attrs)),
        _ => None,
    }
}

pub fn implementation<'i>(source: &SourceFile, item: &'i Item, of: &str) -> Option<&'i ItemImpl> {
    let Item::Impl(block) = item else { return None };
    (source.names.resolve(&block.trait_.as_ref()?.0)? == of).then_some(block)
}

fn derived(attribute: &Attribute) -> Vec<Path> {
    let list = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
    list.ok().filter(|_| attribute.path().is_ident("derive")).map(Vec::from_iter).unwrap_or_default()
}

/// Takes some traits out of a `#[derive]`, and removes the attribute if it has no others.
pub fn remove_derived(source: &SourceFile, attribute: &Attribute, goes: impl Fn(&Path) -> bool, edits: &mut Edits) {
    match &derived(attribute)[..] {
        [] => {}
        paths if paths.iter().all(&goes) => edits.remove(source.text(), range(attribute)),
        paths => source.remove_from_list(&paths.iter().map(range).collect::<Vec<_>>(), |at| goes(&paths[at]), edits),
    }
}

pub fn derives(source: &SourceFile, attributes: &[Attribute], is_wanted: fn(&str) -> bool) -> bool {
    attributes.iter().flat_map(derived).any(|path| source.names.resolve(&path).is_some_and(|it| is_wanted(&it)))
}

/// The value in `#[attribute(key = value)]`.
pub fn option(attributes: &[Attribute], attribute: &str, key: &str) -> Option<Expr> {
    let lists = attributes.iter().filter(|it| it.path().is_ident(attribute) && matches!(it.meta, Meta::List(_)));
    let pairs =
        lists.filter_map(|it| it.parse_args_with(Punctuated::<MetaNameValue, Token![,]>::parse_terminated).ok());
    pairs.flatten().find(|pair| pair.path.is_ident(key)).map(|pair| pair.value)
}
