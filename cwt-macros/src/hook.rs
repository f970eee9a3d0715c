//! The six hook attributes.

use cwt_patterns::tags::TagExpression;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::{Error, Expr, Ident, ItemFn, LitStr, Result};

use crate::expand::{Expander, optional, set_once};
use crate::signature;

pub fn register(kind: &str, arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    const EXPECTED: &str = r#"a hook takes `tags = "…"`, `name = "…"` and `order = N`"#;
    if let Ok(bare) = syn::parse2::<LitStr>(arguments.clone()) {
        return Err(Error::new_spanned(bare, EXPECTED));
    }
    let mut tags = None::<LitStr>;
    let mut name = None::<LitStr>;
    let mut order = None::<Expr>;
    let options = syn::meta::parser(|option| match option.path.get_ident() {
        Some(key) if key == "tags" => set_once(&mut tags, &option),
        Some(key) if key == "name" => set_once(&mut name, &option),
        Some(key) if key == "order" => set_once(&mut order, &option),
        _ => Err(option.error(EXPECTED)),
    });
    options.parse2(arguments)?;
    if let Some(tags) = &tags {
        TagExpression::for_scenarios(&tags.value())
            .map_err(|error| Error::new_spanned(tags, format!("not a tag expression: {error}")))?;
    }
    let parameters = signature::references_only(function, "a hook")?;

    let expander = Expander::new();
    let private = expander.private();
    let kind = Ident::new(kind, Span::call_site());
    let tags = optional(tags);
    let name = optional(name);
    let order = order.map_or(quote!(0), |order| quote!(#order));
    let record = expander.function(function);
    let needs = expander.needs(&parameters);
    let body = expander.callable(function, &parameters, 0);
    Ok(expander.submit(&quote!(HookFunction {
        definition: #private::HookDefinition {
            kind: #private::HookKind::#kind,
            tags: #tags,
            name: #name,
            order: #order,
            function: #record,
        },
        needs: #needs,
        body: #body,
    })))
}
