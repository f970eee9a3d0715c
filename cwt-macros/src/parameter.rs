//! `#[derive(Parameter)]` and `parameter!`.

use cwt_attribute_parser::{DeclaredParameter, spelling};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataEnum, DeriveInput, Ident, Result};

use crate::expand::Expander;

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let declared = DeclaredParameter::derived(input)?;
    let from_str = match (&declared.words, &input.data) {
        (Some(words), Data::Enum(data)) => Some(from_words(&input.ident, data, words)),
        _ => None,
    };
    // A derive cannot see whether the type has a `Deserialize` already, so the user must ask for this one.
    let deserialize = declared.reads_cells.then(|| from_cell(&input.ident, &declared));
    let record = register(&declared);
    Ok(quote!(#from_str #deserialize #record))
}

pub fn foreign(input: TokenStream) -> Result<TokenStream> {
    Ok(register(&DeclaredParameter::foreign(input)?))
}

fn register(DeclaredParameter { target, name, regex, description, .. }: &DeclaredParameter) -> TokenStream {
    let expander = Expander::new();
    let private = expander.private();
    let place = expander.place();
    let type_name = spelling(target);
    expander.submit(&quote!(ParameterType {
        name: #name,
        regex: #regex,
        description: #description,
        type_name: { let _ = <#target as #private::Parsable<_>>::capture; #type_name },
        place: #place,
    }))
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

/// A `Deserialize` that reads the type as step text does.
fn from_cell(ident: &Ident, DeclaredParameter { name, regex, words, .. }: &DeclaredParameter) -> TokenStream {
    let expander = Expander::new();
    let private = expander.private();
    let describe = expander.describe_error();
    let read = match words {
        Some(words) => quote!(#private::cell::read_variant(__cell, &[#(#words),*])),
        None => quote! {
            static __PATTERN: #private::cell::CellPattern = #private::cell::CellPattern::new(#name, #regex);
            __PATTERN.read::<__D, Self>(__cell, #describe)
        },
    };
    quote! {
        #[automatically_derived]
        impl<'de> #private::cell::Deserialize<'de> for #ident {
            fn deserialize<__D: #private::cell::Deserializer<'de>>(
                __cell: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                #read
            }
        }
    }
}
