//! Reads cwt's attributes. The macros and the language server both use it, so they cannot disagree.
//!
//! This crate is an inner part of `cwt-bdd`, and its API may change with any release.

mod parameter;
mod step;

use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Type};

pub use parameter::DeclaredParameter;
pub use step::{StepArguments, Unchecked};

/// The text of an item's doc comment.
pub fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|attribute| {
        let Meta::NameValue(doc) = &attribute.meta else { return None };
        let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &doc.value else { return None };
        let line = line.value();
        Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Whether a function's body, without its braces, does nothing: it is empty, or just `Ok(())`.
pub fn does_nothing(body: proc_macro2::TokenStream) -> bool {
    body.is_empty() || (body.clone().into_iter().count() == 2 && body.to_string().replace(' ', "") == "Ok(())")
}

/// Reads the value of an option that may be given once.
pub fn set_once<T: syn::parse::Parse>(
    slot: &mut Option<T>,
    option: &syn::meta::ParseNestedMeta<'_>,
) -> syn::Result<()> {
    match slot.replace(option.value()?.parse()?) {
        Some(_) => Err(option.error("this option is given twice")),
        None => Ok(()),
    }
}

/// The type as a person would write it.
pub fn spelling(ty: &Type) -> String {
    let spaced = ty.to_token_stream().to_string();
    [(" <", "<"), ("< ", "<"), (" >", ">"), ("& ", "&"), (" ::", "::"), (":: ", "::"), (" ,", ",")]
        .iter()
        .fold(spaced, |text, (loose, tight)| text.replace(loose, tight))
}
