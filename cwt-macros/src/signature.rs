//! Sorts a function's parameters by what each gets, and refuses the ones that cannot work.

pub use cwt_attribute_parser::spelling;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, FnArg, GenericArgument, GenericParam, Generics, ItemFn, Pat, PathArguments, Result, Safety, Type};

/// A parameter.
pub struct Parameter<'f> {
    /// Its name, or the pattern that stands in place of one.
    pub name: String,
    /// The whole type, for spans.
    pub written: &'f Type,
    pub kind: Kind<'f>,
}

pub enum Kind<'f> {
    /// The next capture.
    Capture(Capture<'f>),
    /// `&[T]`: all the captures that are left.
    Captures(Capture<'f>),
    /// `Table` or `DocString`, by value.
    Argument { target: &'f Type, is_table: bool, is_optional: bool },
    /// `&T` or `&mut T`. Which `T` are state, and which the runner gives, is settled by type.
    Reference { target: &'f Type, is_mutable: bool, is_optional: bool },
}

#[derive(Clone, Copy)]
pub struct Capture<'f> {
    /// The type to parse; nothing for `&str`.
    pub target: Option<&'f Type>,
    pub is_optional: bool,
}

const PRIMITIVES: [&str; 17] = [
    "String", "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64",
    "u128", "usize",
];

/// Whether the type is a primitive or `String`.
pub fn is_primitive(ty: &Type) -> bool {
    last_name(ty).is_some_and(|name| PRIMITIVES.iter().any(|primitive| name == primitive))
}

pub fn parameters(function: &ItemFn) -> Result<Vec<Parameter<'_>>> {
    let signature = &function.sig;
    if let Some(generic) = signature.generics.params.iter().find(|param| !matches!(param, GenericParam::Lifetime(_))) {
        return Err(Error::new_spanned(generic, "this function cannot be generic: cwt must know which types to pass"));
    }
    if let Safety::Unsafe(token) = signature.safety {
        return Err(Error::new_spanned(token, "this function cannot be `unsafe`"));
    }
    let mut parameters = Vec::new();
    let mut state = Vec::new();
    for input in &signature.inputs {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "this must be a free function: take the state as `&mut T`"));
        };
        let kind = classify(&input.ty)?;
        if let Kind::Reference { target, .. } = kind {
            if has_lifetime_of(&signature.generics, target.to_token_stream()) {
                return Err(Error::new_spanned(
                    target,
                    "state outlives this call, so it cannot borrow: write `'static`",
                ));
            }
            let name = spelling(target);
            if state.contains(&name) {
                return Err(Error::new_spanned(&input.ty, format!("a scenario has one `{name}`: take it once")));
            }
            state.push(name);
        }
        let name = match &*input.pat {
            Pat::Ident(binding) => binding.ident.to_string(),
            pattern => pattern.to_token_stream().to_string(),
        };
        parameters.push(Parameter { name, written: &input.ty, kind });
    }
    Ok(parameters)
}

/// The parameters of a hook or fixture, which has no text to capture from.
pub fn references_only<'f>(function: &'f ItemFn, what: &str) -> Result<Vec<Parameter<'f>>> {
    let parameters = parameters(function)?;
    match parameters.iter().find(|parameter| !matches!(parameter.kind, Kind::Reference { .. })) {
        Some(other) => {
            Err(Error::new_spanned(other.written, format!("{what} has no captures: take state as `&T` or `&mut T`")))
        }
        None => Ok(parameters),
    }
}

fn classify(written: &Type) -> Result<Kind<'_>> {
    const UNNAMED: &str = "name a concrete type: cwt must know which to pass";
    let (ty, is_optional) = match argument_of("Option", written) {
        Some(inner) => (inner, true),
        None => (bare(written), false),
    };
    let refuse = |message: String| Err(Error::new_spanned(written, message));
    let reference = match ty {
        Type::Reference(reference) => reference,
        Type::ImplTrait(_) => return refuse(UNNAMED.into()),
        _ => {
            return Ok(match last_name(ty) {
                Some(name) if name == "Table" || name == "DocString" => {
                    Kind::Argument { target: ty, is_table: name == "Table", is_optional }
                }
                _ => Kind::Capture(Capture { target: Some(ty), is_optional }),
            });
        }
    };
    let target = bare(&reference.elem);
    let is_mutable = reference.mutability.is_some();
    if let Some(lifetime) = reference.lifetime.as_ref().filter(|lifetime| lifetime.ident == "static") {
        return Err(Error::new_spanned(lifetime, "this is lent only for the call: leave out `'static`"));
    }
    let meant = match target {
        Type::TraitObject(_) | Type::ImplTrait(_) => return refuse(UNNAMED.into()),
        Type::Slice(slice) => match classify(&slice.elem)? {
            Kind::Capture(each) if !is_mutable && !is_optional => return Ok(Kind::Captures(each)),
            _ => return refuse("take all the captures as `&[T]`, where `T: FromStr`".into()),
        },
        _ if last_name(target).is_some_and(|name| name == "str") && !is_mutable => {
            return Ok(Kind::Capture(Capture { target: None, is_optional }));
        }
        _ if last_name(target).is_some_and(|name| name == "String" || name == "str") => "`&str` or `String`".to_owned(),
        _ if is_primitive(target) => format!("`{}`", spelling(target)),
        _ => match argument_of("Vec", target) {
            Some(item) => format!("`&[{}]`", spelling(item)),
            None => return Ok(Kind::Reference { target, is_mutable, is_optional }),
        },
    };
    refuse(format!(
        "`{}` would be state, and arrive empty: for captures write {meant}; for state use a type of your own",
        spelling(ty)
    ))
}

/// Whether the tokens name a lifetime that the function declares.
fn has_lifetime_of(generics: &Generics, tokens: TokenStream) -> bool {
    let mut follows_apostrophe = false;
    tokens.into_iter().any(|token| {
        let is_apostrophe = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (token, std::mem::replace(&mut follows_apostrophe, is_apostrophe)) {
            (TokenTree::Group(group), _) => has_lifetime_of(generics, group.stream()),
            (TokenTree::Ident(name), true) => generics.lifetimes().any(|declared| declared.lifetime.ident == name),
            _ => false,
        }
    })
}

/// Looks through parentheses, and through the invisible ones around a `macro_rules!` argument.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

pub fn last_name(ty: &Type) -> Option<&syn::Ident> {
    let Type::Path(path) = bare(ty) else { return None };
    path.path.segments.last().map(|segment| &segment.ident)
}

/// The `T` of `Wrapper<T>`.
fn argument_of<'f>(wrapper: &str, ty: &'f Type) -> Option<&'f Type> {
    let Type::Path(path) = bare(ty) else { return None };
    let segment = path.path.segments.last().filter(|segment| segment.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    let GenericArgument::Type(inner) = arguments.args.first()? else { return None };
    Some(bare(inner))
}
