//! `#[fixture]`

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, ItemFn, Result, ReturnType, Type};

use crate::expand::{Expander, set_once};
use crate::signature;

pub fn register(arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    const EXPECTED: &str = "a fixture takes `scope = run` or `scope = scenario`";
    let mut scope = None::<TokenTree>;
    let options = syn::meta::parser(|option| {
        if option.path.is_ident("scope") { set_once(&mut scope, &option) } else { Err(option.error(EXPECTED)) }
    });
    options.parse2(arguments)?;
    let is_run = match scope {
        Some(scope) if scope.to_string() == "run" => true,
        Some(scope) if scope.to_string() != "scenario" => return Err(Error::new_spanned(scope, EXPECTED)),
        _ => false,
    };
    let product = match &function.sig.output {
        // A step's `&T` asks for a `T`, so it would pass this fixture by.
        ReturnType::Type(_, product) if matches!(**product, Type::Reference(_)) => {
            return Err(Error::new_spanned(product, "a fixture returns the value itself; steps take it by reference"));
        }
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
    let variant = if is_run { quote!(Run) } else { quote!(Scenario) };
    let body = expander.body(function, &parameters, 0, |returned| {
        let (failure, span) = (expander.failure(), product.span());
        let at_product = expander.private_at(span);
        let wrap = if is_run {
            quote_spanned!(span=> #at_product::Shareable::shared(#returned))
        } else {
            quote!(#private::boxed(#returned))
        };
        quote! {
            let #returned = #private::Built(#returned).into_result().map_err(#failure)?;
            ::core::result::Result::Ok(#wrap)
        }
    });
    let (record, needs) = (expander.function(function), expander.needs(&parameters));
    Ok(expander.submit(&quote!(FixtureFunction {
        id: { use #private::Infallibly as _; <#private::Built<#product>>::PRODUCT },
        function: #record,
        needs: #needs,
        body: { use #private::Infallibly as _; #private::FixtureBody::#variant(#body) },
    })))
}
