//! `#[given]`, `#[when]`, `#[then]` and `#[step]`.

use cwt_attribute_parser::{StepArguments, doc_comment, spelling};
use cwt_patterns::PatternSummary;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Ident, ItemFn, LitStr, Result};

use crate::checking;
use crate::expand::{Expander, optional};
use crate::signature::{self, Kind, Parameter};

pub fn register(keyword: Option<&str>, arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let arguments: StepArguments = syn::parse2(arguments)?;
    let PatternSummary { skeleton, variants, parameters: parameter_types, captures } = arguments.summary()?;
    let StepArguments { literal, is_regex, within, unchecked } = arguments;
    let source = literal.value();
    let parameters = signature::parameters(function)?;
    check_captures(&literal, captures, &parameters)?;

    let expander = Expander::new();
    let private = expander.private();
    let checking = checking::record(keyword, unchecked, function, &parameters, captures, &private)?;
    let keyword =
        optional(keyword.map(|name| Ident::new(name, Span::call_site())).map(|name| quote!(#private::Keyword::#name)));
    let takes =
        |table| parameters.iter().any(|it| matches!(it.kind, Kind::Argument { is_table, .. } if is_table == table));
    let takes_table = takes(true);
    let takes_doc_string = takes(false);
    let name = &function.sig.ident;
    let doc = doc_comment(&function.attrs);
    let within = optional(within.map(|limit| {
        let seconds = limit.as_secs();
        let nanos = limit.subsec_nanos();
        quote!(::core::time::Duration::new(#seconds, #nanos))
    }));
    let signature = parameters.iter().map(|parameter| spelling(parameter.written));
    let record = expander.function(function);
    let needs = expander.needs(&parameters);
    let body = expander.callable(function, &parameters, captures);
    Ok(expander.submit(&quote!(StepFunction {
        definition: #private::StepDefinition {
            keyword: #keyword,
            pattern: #private::Pattern { source: #source, is_regex: #is_regex, skeleton: #skeleton, variants: &[#(#variants),*], parameters: &[#(#parameter_types),*] },
            function: #record,
            function_id: #private::id_of(&#name),
            within: #within,
            doc: #doc,
            signature: &[#(#signature),*],
            checking: &#checking,
        },
        needs: #needs,
        takes_table: #takes_table,
        takes_doc_string: #takes_doc_string,
        body: #body,
    })))
}

fn check_captures(pattern: &LitStr, captures: usize, parameters: &[Parameter<'_>]) -> Result<()> {
    let has = format!("the pattern has {captures} capture{}", if captures == 1 { "" } else { "s" });
    let mut taken = 0;
    for parameter in parameters {
        match parameter.kind {
            Kind::Capture(_) | Kind::Captures(_) if taken == captures => {
                let message = format!("{has}, and none is left for this parameter; state is taken as `&T` or `&mut T`");
                return Err(Error::new_spanned(parameter.written, message));
            }
            Kind::Capture(_) => taken += 1,
            Kind::Captures(_) => taken = captures,
            Kind::Argument { .. } | Kind::Reference { .. } => {}
        }
    }
    if taken < captures {
        let message = format!("{has}, but the function takes {taken}; a capture is taken by value or as `&str`");
        return Err(Error::new_spanned(pattern, message));
    }
    Ok(())
}
