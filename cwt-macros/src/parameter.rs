//! `#[derive(Parameter)]` and `parameter!`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Ident, LitStr, Result, Token, Type, parse_quote};

use crate::expand::{Expander, doc_comment, set_once};
use crate::signature::spelling;

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    regex: Option<LitStr>,
    description: Option<LitStr>,
    cell: Option<Ident>,
}

impl Options {
    fn read(&mut self, option: &ParseNestedMeta<'_>) -> Result<()> {
        match option.path.get_ident() {
            Some(key) if key == "name" => set_once(&mut self.name, option),
            Some(key) if key == "regex" => set_once(&mut self.regex, option),
            Some(key) if key == "description" => set_once(&mut self.description, option),
            Some(key) if key == "cell" => {
                self.cell = Some(key.clone());
                Ok(())
            }
            _ => Err(option.error("expected `name`, `regex`, `description` or `cell`")),
        }
    }

    fn from_attributes(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("param")) {
            attribute.parse_nested_meta(|option| options.read(&option))?;
        }
        Ok(options)
    }

    /// The checked name, and the regex in a form that can stand inside another.
    fn name_and_regex(&self, target: impl ToTokens + Copy) -> Result<(&LitStr, String)> {
        let name = self.name.as_ref().ok_or_else(|| Error::new_spanned(target, r#"this type needs `name = "…"`"#))?;
        let regex =
            self.regex.as_ref().ok_or_else(|| Error::new_spanned(target, r#"this type needs `regex = "…"`"#))?;
        cwt_syntax::parameter::check_name(&name.value()).map_err(|error| Error::new_spanned(name, error))?;
        Ok((name, cwt_syntax::parameter::embeddable(&regex.value()).map_err(|error| Error::new_spanned(regex, error))?))
    }
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(&input.generics, "a parameter type cannot be generic"));
    }
    let mut options = Options::from_attributes(&input.attrs)?;
    let ident = &input.ident;
    options.name.get_or_insert_with(|| LitStr::new(&ident.unraw().to_string().to_lowercase(), ident.span()));
    options.description.get_or_insert_with(|| LitStr::new(&doc_comment(&input.attrs), ident.span()));
    let words = match (&options.regex, &input.data) {
        (Some(_), _) => None,
        (None, Data::Enum(data)) if !data.variants.is_empty() => {
            let words = variant_words(data)?;
            options.regex = Some(LitStr::new(&cwt_syntax::parameter::one_of(&words), ident.span()));
            Some((from_words(ident, data, &words), words))
        }
        (None, Data::Enum(_)) => return Err(Error::new_spanned(ident, "no step could name a value: add a variant")),
        (None, _) => {
            return Err(Error::new_spanned(ident, r#"say what text this type matches: `#[param(regex = "…")]`"#));
        }
    };
    let (from_str, words) = words.unzip();
    let record = register(&parse_quote!(#ident), &options)?;
    // A derive cannot see whether the type has a `Deserialize` already, so the user must ask for this one.
    let deserialize = options.cell.is_some().then(|| from_cell(ident, &options, words.as_deref())).transpose()?;
    Ok(quote!(#from_str #deserialize #record))
}

pub fn foreign(input: TokenStream) -> Result<TokenStream> {
    let split = |input: ParseStream<'_>| {
        Ok((input.parse::<Type>()?, input.parse::<Option<Token![,]>>()?, input.parse::<TokenStream>()?))
    };
    let (target, _, rest) = split.parse2(input)?;
    let mut options = Options::default();
    syn::meta::parser(|option| options.read(&option)).parse2(rest)?;
    if let Some(cell) = &options.cell {
        let advice = r#"give the record's field `#[serde(deserialize_with = "cwt::from_cell")]`"#;
        return Err(Error::new_spanned(cell, format!("`cell` is only for `#[derive(Parameter)]`; {advice}")));
    }
    register(&target, &options)
}

fn register(target: &Type, options: &Options) -> Result<TokenStream> {
    let (name, regex) = options.name_and_regex(target)?;
    let description = options.description.as_ref().map(LitStr::value).unwrap_or_default();
    let expander = Expander::new();
    let (private, place, type_name) = (expander.private(), expander.place(), spelling(target));
    Ok(expander.submit(&quote!(ParameterType {
        name: #name,
        regex: #regex,
        description: #description,
        type_name: { let _ = <#target as #private::Parsable<_>>::capture; #type_name },
        place: #place,
    })))
}

/// What each variant is called in a step: its `name`, or else `DarkRed` as `dark red`.
fn variant_words(data: &DataEnum) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            return Err(Error::new_spanned(
                &variant.fields,
                r#"an enum with fields needs `#[param(regex = "…")]` and `FromStr`"#,
            ));
        }
        let word = match Options::from_attributes(&variant.attrs)? {
            Options { name: Some(name), regex: None, description: None, cell: None } => name.value(),
            Options { name: None, regex: None, description: None, cell: None } => {
                spaced(&variant.ident.unraw().to_string())
            }
            _ => return Err(Error::new_spanned(&variant.ident, "a variant takes only `name`")),
        };
        if words.contains(&word.to_lowercase()) {
            return Err(Error::new_spanned(&variant.ident, format!("another variant is also called `{word}`")));
        }
        words.push(word.to_lowercase());
    }
    Ok(words)
}

fn spaced(camel_case: &str) -> String {
    let mut words = String::new();
    for c in camel_case.chars() {
        if c.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(c);
    }
    words
}

fn from_words(ident: &Ident, data: &DataEnum, words: &[String]) -> TokenStream {
    let variants = data.variants.iter().map(|variant| &variant.ident);
    let expected = format!("expected one of: {}", words.join(", "));
    quote! {
        #[automatically_derived]
        impl ::core::str::FromStr for #ident {
            type Err = &'static str;

            fn from_str(text: &str) -> ::core::result::Result<Self, &'static str> {
                match text.to_lowercase().as_str() {
                    #(#words => ::core::result::Result::Ok(#ident::#variants {}),)*
                    _ => ::core::result::Result::Err(#expected),
                }
            }
        }
    }
}

/// A `Deserialize` that reads the type as step text does. `words` are the variants of a plain enum.
fn from_cell(ident: &Ident, options: &Options, words: Option<&[String]>) -> Result<TokenStream> {
    let private = Expander::new().private();
    let (name, regex) = options.name_and_regex(ident)?;
    let read = match words {
        Some(words) => quote!(#private::cell::read_variant(__cell, &[#(#words),*])),
        None => quote! {
            static __PATTERN: #private::cell::CellPattern = #private::cell::CellPattern::new(#name, #regex);
            __PATTERN.read::<__D, Self>(__cell, |__error| #private::AsError::new(__error).describe())
        },
    };
    Ok(quote! {
        #[automatically_derived]
        impl<'de> #private::cell::Deserialize<'de> for #ident {
            fn deserialize<__D: #private::cell::Deserializer<'de>>(
                __cell: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                #read
            }
        }
    })
}
