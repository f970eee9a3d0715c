//! Fills the struct that clap filled for `cli::Opts<_, _, _, Custom>` from the runner's arguments.

use syn::punctuated::Punctuated;
use syn::{Attribute, Field, Item, Meta, Token};

use super::command_line::RUNNER;
use super::locals::Variable;
use crate::migrate::file::Edits;
use crate::migrate::rust::declarations::remove_derived;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::syntax::{items, last_name, literal, mentions, range, string_value, type_path};

/// The expression that builds the struct. `None` means that it is in another file, or asks more of clap than long flags.
pub fn port(source: &SourceFile, options: &Variable, edits: &mut Edits) -> Option<String> {
    let definition = items(&source.tree).into_iter().find_map(|(_, item)| match item {
        Item::Struct(it) if mentions(&options.statement, &it.ident.to_string()) => Some(it),
        _ => None,
    })?;
    let fields = definition.fields.iter().map(|field| value(source, field)).collect::<Option<Vec<_>>>()?;
    for attribute in definition.attrs.iter().chain(definition.fields.iter().flat_map(|field| &field.attrs)) {
        if is_claps(attribute) {
            edits.remove(source.text(), range(attribute));
        }
        remove_derived(source, attribute, |path| last_name(path) == "Args", edits);
    }
    Some(format!("{} {{ {} }}", definition.ident, fields.join(", ")))
}

fn is_claps(attribute: &Attribute) -> bool {
    ["arg", "clap", "command", "group"].iter().any(|name| attribute.path().is_ident(name))
}

/// `name: value`
fn value(source: &SourceFile, field: &Field) -> Option<String> {
    let name = field.ident.as_ref()?.to_string();
    let mut flag = None;
    let mut default = None;
    for attribute in field.attrs.iter().filter(|it| is_claps(it)) {
        for key in attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()? {
            let value = key.require_name_value().ok().map(|pair| &pair.value);
            match (&*last_name(key.path()), value) {
                ("long", None) => flag = Some(name.replace('_', "-")),
                ("long", Some(value)) => flag = Some(string_value(value)?),
                ("default_value", Some(value)) => default = Some(source.text_of(value).to_owned()),
                ("help" | "value_name", _) => {}
                _ => return None,
            }
        }
    }
    let flag = format!("--{}", flag?);
    let taken = format!("{RUNNER}.take_value({})", literal(&flag));
    let parsed = format!(r#"parse().expect("bad {flag}")"#);
    let value = match (&*last_name(type_path(&field.ty)?), default) {
        ("bool", None) => format!("{RUNNER}.take_flag({})", literal(&flag)),
        ("Option", None) => format!("{taken}.map(|it| it.{parsed})"),
        ("bool" | "Option" | "Vec", _) => return None,
        (_, Some(default)) => format!("{taken}.as_deref().unwrap_or({default}).{parsed}"),
        (_, None) => format!(r#"{taken}.expect("{flag} is missing").{parsed}"#),
    };
    Some(format!("{name}: {value}"))
}
