//! The record of what a `Then` definition is meant to check.

use cwt_attribute_parser::Unchecked;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, ItemFn, Result};

use crate::expand::optional;
use crate::signature::{Kind, Parameter, last_name};

/// A `Checking`. `keyword` is `None` for `#[step]`, and `captures` counts those of the pattern.
pub fn record(
    keyword: Option<&str>,
    unchecked: Option<Unchecked>,
    function: &ItemFn,
    parameters: &[Parameter<'_>],
    captures: usize,
    private: &TokenStream,
) -> Result<TokenStream> {
    if keyword.is_some_and(|keyword| keyword != "Then") {
        return match unchecked {
            Some(Unchecked { span, .. }) => Err(Error::new(span, "only `#[then]` and `#[step]` take `unchecked`")),
            None => Ok(quote!(#private::Checking::NONE)),
        };
    }
    let captures = capture_names(parameters, captures);
    let table = argument_name(parameters, "Table");
    let doc_string = argument_name(parameters, "DocString");
    let is_unchecked = unchecked.as_ref().is_some_and(|unchecked| unchecked.parameters.is_none());
    let mut names = Vec::new();
    for given in unchecked.and_then(|unchecked| unchecked.parameters).unwrap_or_default() {
        if !captures.iter().chain(&table).chain(&doc_string).any(|name| given == name) {
            let message = format!("no parameter `{given}` takes a capture, a table or a doc string");
            return Err(Error::new_spanned(given, message));
        }
        names.push(given.to_string());
    }
    let has_empty_body = function.block.stmts.is_empty();
    let table = optional(table);
    let doc_string = optional(doc_string);
    Ok(quote!(#private::Checking {
        is_unchecked: #is_unchecked,
        unchecked: &[#(#names),*],
        has_empty_body: #has_empty_body,
        captures: &[#(#captures),*],
        table: #table,
        doc_string: #doc_string,
    }))
}

fn capture_names<'p>(parameters: &'p [Parameter<'_>], captures: usize) -> Vec<&'p str> {
    let mut names = Vec::new();
    for Parameter { name, kind, .. } in parameters {
        match kind {
            Kind::Capture(_) => names.push(name.as_str()),
            Kind::Captures(_) => names.resize(captures, name),
            Kind::Argument { .. } | Kind::Reference { .. } => {}
        }
    }
    names
}

/// The parameter that takes this type, by value or by reference.
fn argument_name<'p>(parameters: &'p [Parameter<'_>], type_name: &str) -> Option<&'p str> {
    let takes_it = |parameter: &&Parameter<'_>| match parameter.kind {
        Kind::Argument { target, .. } | Kind::Reference { target, .. } => {
            last_name(target).is_some_and(|name| name == type_name)
        }
        Kind::Capture(_) | Kind::Captures(_) => false,
    };
    parameters.iter().find(takes_it).map(|parameter| parameter.name.as_str())
}
