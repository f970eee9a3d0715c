//! `#[given]`, `#[when]`, `#[then]` and `#[step]`.

use cwt_syntax::PatternSummary;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, ItemFn, LitStr, Result, Token};

use crate::expand::{Expander, doc_comment, optional};
use crate::signature::{self, Kind, Parameter, spelling};

struct Pattern {
    literal: LitStr,
    is_regex: bool,
}

impl Parse for Pattern {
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
        input.parse::<Option<Token![,]>>()?;
        if !input.is_empty() {
            return Err(input.error("a step attribute takes one pattern: stack attributes for more"));
        }
        let is_regex = key.map_or_else(|| literal.value().starts_with('^'), |key| key == "regex");
        Ok(Self { literal, is_regex })
    }
}

pub fn register(keyword: Option<&str>, arguments: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let Pattern { literal, is_regex } = syn::parse2(arguments)?;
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
    let signature = parameters.iter().map(|parameter| spelling(parameter.written));
    let (record, needs) = (expander.function(function), expander.needs(&parameters));
    let body = expander.unit_body(function, &parameters, captures);
    Ok(expander.submit(&quote!(StepFunction {
        definition: #private::StepDefinition {
            keyword: #keyword,
            pattern: #private::Pattern { source: #source, is_regex: #is_regex, skeleton: #skeleton, parameters: &[#(#parameter_types),*] },
            function: #record,
            function_id: #private::id_of(&#name),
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
