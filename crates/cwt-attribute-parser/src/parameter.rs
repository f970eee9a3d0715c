//! The input of `#[derive(Parameter)]` and `parameter!`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Ident, LitStr, Result, Token, Type, parse_quote};

use crate::{doc_comment, set_once};

/// A custom parameter type, checked.
pub struct DeclaredParameter {
    /// The Rust type.
    pub target: Type,
    /// The name between the braces.
    pub name: LitStr,
    /// The regex, in a form that can stand inside another.
    pub regex: String,
    /// What it stands for.
    pub description: String,
    /// What each variant is called, if it is a plain enum with no regex of its own.
    pub words: Option<Vec<String>>,
    /// Whether `cell` asks for a `Deserialize`.
    pub reads_cells: bool,
}

impl DeclaredParameter {
    /// Reads the item that `#[derive(Parameter)]` is on.
    pub fn derived(input: &DeriveInput) -> Result<Self> {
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
                options.regex = Some(LitStr::new(&cwt_patterns::parameter::one_of(&words), ident.span()));
                Some(words)
            }
            (None, Data::Enum(_)) => {
                return Err(Error::new_spanned(ident, "no step could name a value: add a variant"));
            }
            (None, _) => {
                return Err(Error::new_spanned(ident, r#"say what text this type matches: `#[param(regex = "…")]`"#));
            }
        };

        Ok(Self { words, ..Self::checked(parse_quote!(#ident), options)? })
    }

    /// Reads the arguments of `parameter!`.
    pub fn foreign(input: TokenStream) -> Result<Self> {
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
        Self::checked(target, options)
    }

    fn checked(target: Type, options: Options) -> Result<Self> {
        let name = options.name.ok_or_else(|| Error::new_spanned(&target, r#"this type needs `name = "…"`"#))?;
        let regex = options.regex.ok_or_else(|| Error::new_spanned(&target, r#"this type needs `regex = "…"`"#))?;
        cwt_patterns::parameter::check_name(&name.value()).map_err(|error| Error::new_spanned(&name, error))?;
        let regex =
            cwt_patterns::parameter::embeddable(&regex.value()).map_err(|error| Error::new_spanned(regex, error))?;
        let description = options.description.as_ref().map(LitStr::value).unwrap_or_default();
        Ok(Self { target, name, regex, description, words: None, reads_cells: options.cell.is_some() })
    }
}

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
