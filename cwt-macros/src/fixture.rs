//! `#[fixture]`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, Ident, ItemFn, Result, ReturnType, Type};

use crate::expand::{Expander, set_once};
use crate::signature;

pub fn register(arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    const EXPECTED: &str = "a fixture takes `scope = run` or `scope = scenario`";
    let mut scope = None::<Ident>;
    let options = syn::meta::parser(|option| {
        if option.path.is_ident("scope") { set_once(&mut scope, &option) } else { Err(option.error(EXPECTED)) }
    });
    options.parse2(arguments)?;
    let is_run = match scope {
        Some(scope) if scope != "run" && scope != "scenario" => return Err(Error::new_spanned(scope, EXPECTED)),
        scope => scope.is_some_and(|scope| scope == "run"),
    };
    let product = match &function.sig.output {
        ReturnType::Type(_, product) if !matches!(**product, Type::ImplTrait(_)) => product,
        _ => {
            return Err(Error::new_spanned(
                &function.sig.ident,
                "a fixture returns a named type, or a `Result` of one",
            ));
        }
    };
    let parameters = signature::references_only(function, "a fixture")?;

    let expander = Expander::new();
    let private = expander.private();
    let (variant, wrap) = if is_run { (quote!(Run), "shared") } else { (quote!(Scenario), "boxed") };
    let body = expander.body(function, &parameters, 0, |returned| {
        let (failure, wrap) = (expander.failure(), Ident::new(wrap, product.span()));
        let wrap = quote_spanned!(product.span()=> map(#private::#wrap));
        quote!(#private::Built(#returned).into_result().map_err(#failure).#wrap)
    });
    let record = expander.function(function, &parameters);
    Ok(expander.submit(&quote!(FixtureDefinition {
        id: { use #private::Infallibly as _; <#private::Built<#product>>::PRODUCT },
        function: #record,
        body: { use #private::Infallibly as _; #private::FixtureBody::#variant(#body) },
    })))
}
