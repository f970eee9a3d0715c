//! `#[fixture]`

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, Ident, ItemFn, Result, ReturnType, Type};

use crate::expand::{Expander, set_once};
use crate::signature;

pub fn register(arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    const EXPECTED: &str = "a fixture takes `scope = run`, `scope = feature` or `scope = scenario`";
    let mut scope = None::<TokenTree>;
    let mut hosted = None;
    let options = syn::meta::parser(|option| {
        if option.path.is_ident("scope") {
            set_once(&mut scope, &option)
        } else if !option.path.is_ident("hosted") {
            Err(option.error(format!("{EXPECTED}; `hosted` may follow `scope = run`")))
        } else if !(option.input.is_empty() || option.input.peek(syn::Token![,])) {
            Err(option.error("`hosted` takes no value"))
        } else {
            hosted.replace(option.path.span()).map_or(Ok(()), |_| Err(option.error("this option is given twice")))
        }
    });
    options.parse2(arguments)?;
    let variant = match scope.as_ref().map(ToString::to_string).as_deref() {
        None | Some("scenario") => "Scenario",
        Some("feature") => "Feature",
        Some("run") => "Run",
        Some(_) => return Err(Error::new_spanned(scope, EXPECTED)),
    };
    if let Some(hosted) = hosted.filter(|_| variant != "Run") {
        return Err(Error::new(hosted, "a hosted fixture serves a whole run: write `#[fixture(scope = run, hosted)]`"));
    }
    if is_in_impl(proc_macro::Span::call_site()) || has_token(function.sig.output.to_token_stream(), &is_self) {
        let message = "a fixture is a free function: move it out of the `impl`, and write the type's name for `Self`";
        return Err(Error::new_spanned(&function.sig.ident, message));
    }
    let product = match &function.sig.output {
        // A step's `&T` asks for a `T`, so it would pass this fixture by.
        ReturnType::Type(_, product) if matches!(**product, Type::Reference(_)) => {
            return Err(Error::new_spanned(product, "a fixture returns the value itself; steps take it by reference"));
        }
        ReturnType::Type(_, product) if has_token(product.to_token_stream(), &starts_a_borrow) => {
            let message = "a fixture's value is kept after this call, so it cannot borrow from another: \
                           let it own what it needs, by cloning that or by sharing it in an `Arc` or `Rc`";
            return Err(Error::new_spanned(product, message));
        }
        ReturnType::Type(_, product) if !matches!(**product, Type::ImplTrait(_)) => product,
        _ if hosted.is_some() => {
            let message = "a hosted fixture returns `(Handle, Owner)`, or a `Result` of it";
            return Err(Error::new_spanned(&function.sig.ident, message));
        }
        _ => {
            return Err(Error::new_spanned(
                &function.sig.ident,
                "a fixture returns a named type, or a `Result` of one",
            ));
        }
    };
    if hosted.is_some() && has_token(product.to_token_stream(), &is_impl) {
        return Err(Error::new_spanned(product, "a hosted fixture names its types: an owner may be a `Box<dyn Any>`"));
    }
    let parameters = signature::references_only(function, "a fixture")?;

    let expander = Expander::new();
    let private = expander.private();
    let is_shared = variant != "Scenario" && hosted.is_none();
    let variant = format_ident!("{variant}");
    let body = expander.fixture_body(function, &parameters, |returned| {
        let describe = expander.describe_error();
        let span = product.span();
        let at_product = expander.private_at(span);
        let built = Ident::new("cwt_built", span);
        let wrap = if is_shared {
            quote_spanned!(span=> #at_product::Shareable::shared(#built))
        } else {
            quote!(#private::boxed(#built))
        };
        quote! {
            let #built = #private::Built(#returned).into_result().map_err(#describe).map_err(#private::failure)?;
            ::core::result::Result::Ok(#wrap)
        }
    });
    let record = expander.function(function);
    let needs = expander.needs(&parameters);
    if hosted.is_some() {
        let returned =
            quote_spanned!(product.span()=> { use #private::Infallibly as _; <#private::Built<#product>>::TYPE });
        let body = quote!({ use #private::Infallibly as _; #body });
        return Ok(expander.submit(&quote!(hosted::fixture(#returned, #record, const { #needs }, #body))));
    }
    Ok(expander.submit(&quote!(FixtureFunction {
        key: { use #private::Infallibly as _; <#private::Built<#product>>::PRODUCT },
        function: #record,
        needs: #needs,
        body: { use #private::Infallibly as _; #private::FixtureBody::#variant(#body) },
    })))
}

/// Whether `fits` holds for the tokens from some place on. A function type is passed over, since it may lend.
fn has_token(stream: TokenStream, fits: &dyn Fn(&[TokenTree]) -> bool) -> bool {
    let tokens: Vec<_> = stream.into_iter().collect();
    let is_callable = |at: usize| matches!(&tokens[at], TokenTree::Ident(name) if matches!(&*name.to_string(), "fn" | "Fn" | "FnMut" | "FnOnce" | "for"));
    (0..tokens.len()).take_while(|at| !is_callable(*at)).any(|at| match &tokens[at] {
        TokenTree::Group(group) if group.delimiter() != Delimiter::Brace => has_token(group.stream(), fits),
        _ => fits(&tokens[at..]),
    })
}

fn is_self(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(name), ..] if name == "Self")
}

fn is_impl(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(name), ..] if name == "impl")
}

/// A lifetime other than `'static`, or a `&` with none.
fn starts_a_borrow(tokens: &[TokenTree]) -> bool {
    let is = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(mark) if mark.as_char() == wanted);
    match tokens {
        [tick, TokenTree::Ident(name), ..] if is(tick, '\'') => name != "static",
        [ampersand, next, ..] => is(ampersand, '&') && !is(next, '\''),
        _ => false,
    }
}

/// An attribute is not shown what is around it, and in an `impl` its output would cause several
/// errors that do not say why. So this reads the source, for the line that opens the enclosing block.
fn is_in_impl(attribute: proc_macro::Span) -> bool {
    let indentation = attribute.column().saturating_sub(1);
    let file = attribute.local_file().filter(|_| indentation > 0);
    let Some(source) = file.and_then(|file| std::fs::read_to_string(file).ok()) else { return false };
    let above: Vec<_> = source.lines().take(attribute.line() - 1).collect();
    let is_outer =
        |line: &&&str| line.len() - line.trim_start().len() < indentation && !matches!(line.trim(), "" | "{" | "where");
    above.iter().rfind(is_outer).is_some_and(|line| {
        let line = line.trim();
        (line.starts_with("impl ") || line.starts_with("impl<")) && !line.contains('}')
    })
}
