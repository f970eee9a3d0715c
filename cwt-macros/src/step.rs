//! `#[given]`, `#[when]`, `#[then]` and `#[step]`.

use std::time::Duration;

use cwt_syntax::PatternSummary;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, ItemFn, Lit, LitStr, Result, Token};

use crate::expand::{Expander, doc_comment, optional};
use crate::signature::{self, Kind, Parameter, spelling};

struct Arguments {
    literal: LitStr,
    is_regex: bool,
    within: Option<Duration>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        const EXPECTED: &str = r#"expected one pattern: `"…"`, `expr = "…"` or `regex = "…"`"#;
        let key: Option<Ident> = input.parse()?;
        if let Some(key) = &key {
            if key != "expr" && key != "regex" {
                return Err(Error::new_spanned(key, EXPECTED));
            }
            input.parse::<Token![=]>()?;
        }
        let literal: LitStr = input.parse().map_err(|error| Error::new(error.span(), EXPECTED))?;
        let mut within = None;
        if input.parse::<Option<Token![,]>>()?.is_some() && input.peek(keyword::within) {
            input.parse::<keyword::within>()?;
            input.parse::<Token![=]>()?;
            within = Some(seconds(input)?);
            input.parse::<Option<Token![,]>>()?;
        }
        if !input.is_empty() {
            return Err(input.error("a step attribute takes one pattern, and then only `within = SECONDS`: stack attributes for more patterns"));
        }
        let is_regex = key.map_or_else(|| literal.value().starts_with('^'), |key| key == "regex");
        Ok(Self { literal, is_regex, within })
    }
}

mod keyword {
    syn::custom_keyword!(within);
}

fn seconds(input: ParseStream<'_>) -> Result<Duration> {
    let span = input.span();
    let number = match input.parse() {
        Ok(Lit::Int(number)) if number.suffix().is_empty() => number.base10_parse().ok(),
        Ok(Lit::Float(number)) if number.suffix().is_empty() => number.base10_parse().ok(),
        _ => None,
    };
    let limit = number.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).filter(|limit| !limit.is_zero());
    limit.ok_or_else(|| Error::new(span, "`within` takes a number of seconds above 0, such as `5` or `0.5`"))
}

pub fn register(keyword: Option<&str>, arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let Arguments { literal, is_regex, within } = syn::parse2(arguments)?;
    let source = literal.value();
    let PatternSummary { skeleton, parameters: parameter_types, captures } = if is_regex {
        PatternSummary::of_regex(&source).map_err(|error| Error::new_spanned(&literal, error))?
    } else {
        PatternSummary::of_expression(&source).map_err(|error| {
            Error::new_spanned(
                &literal,
                format!("not a Cucumber Expression: {error}\nFor a regex, write `regex = \"…\"`."),
            )
        })?
    };
    let parameters = signature::parameters(function)?;
    check_captures(&literal, captures, &parameters)?;

    let expander = Expander::new();
    let private = expander.private();
    let keyword =
        optional(keyword.map(|name| Ident::new(name, Span::call_site())).map(|name| quote!(#private::Keyword::#name)));
    let takes =
        |table| parameters.iter().any(|it| matches!(it.kind, Kind::Argument { is_table, .. } if is_table == table));
    let (takes_table, takes_doc_string) = (takes(true), takes(false));
    let (name, doc) = (&function.sig.ident, doc_comment(&function.attrs));
    let within = optional(within.map(|limit| {
        let (seconds, nanos) = (limit.as_secs(), limit.subsec_nanos());
        quote!(::core::time::Duration::new(#seconds, #nanos))
    }));
    let signature = parameters.iter().map(|parameter| spelling(parameter.written));
    let (record, needs) = (expander.function(function), expander.needs(&parameters));
    let body = expander.unit_body(function, &parameters, captures);
    Ok(expander.submit(&quote!(StepFunction {
        definition: #private::StepDefinition {
            keyword: #keyword,
            pattern: #private::Pattern { source: #source, is_regex: #is_regex, skeleton: #skeleton, parameters: &[#(#parameter_types),*] },
            function: #record,
            function_id: #private::id_of(&#name),
            within: #within,
            doc: #doc,
            signature: &[#(#signature),*],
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
