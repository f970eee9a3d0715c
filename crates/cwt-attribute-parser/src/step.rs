//! The arguments of `#[given]`, `#[when]`, `#[then]` and `#[step]`.

use std::time::Duration;

use cwt_patterns::PatternSummary;
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Ident, Lit, LitStr, Result, Token};

/// What stands between a step attribute's parentheses.
pub struct StepArguments {
    /// The pattern.
    pub literal: LitStr,
    /// Whether the pattern is a regex, and not a Cucumber Expression.
    pub is_regex: bool,
    /// `within = SECONDS`
    pub within: Option<Duration>,
    /// `unchecked`, or `unchecked(x, y)`
    pub unchecked: Option<Unchecked>,
}

/// What is not meant to make a `Then` fail.
pub struct Unchecked {
    /// Where the word is.
    pub span: Span,
    /// The parameters in its parentheses. `None` means the whole definition.
    pub parameters: Option<Vec<Ident>>,
}

impl Parse for Unchecked {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let span = input.parse::<keyword::unchecked>()?.span;
        if !input.peek(syn::token::Paren) {
            return Ok(Self { span, parameters: None });
        }
        let names;
        syn::parenthesized!(names in input);
        let names = Punctuated::<Ident, Token![,]>::parse_terminated(&names)?;
        if names.is_empty() {
            return Err(Error::new(span, "name parameters in the parentheses, or leave those out"));
        }
        Ok(Self { span, parameters: Some(names.into_iter().collect()) })
    }
}

impl StepArguments {
    /// Checks the pattern.
    pub fn summary(&self) -> Result<PatternSummary> {
        let source = self.literal.value();
        let summary = if self.is_regex {
            PatternSummary::of_regex(&source).map_err(|error| error.to_string())
        } else {
            PatternSummary::of_expression(&source)
                .map_err(|error| format!("not a Cucumber Expression: {error}\nFor a regex, write `regex = \"…\"`."))
        };
        summary.map_err(|message| Error::new_spanned(&self.literal, message))
    }
}

impl Parse for StepArguments {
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
        let mut unchecked = None;
        while input.parse::<Option<Token![,]>>()?.is_some() {
            if within.is_none() && input.parse::<Option<keyword::within>>()?.is_some() {
                input.parse::<Token![=]>()?;
                within = Some(seconds(input)?);
            } else if unchecked.is_none() && input.peek(keyword::unchecked) {
                unchecked = Some(input.parse()?);
            } else {
                break;
            }
        }
        if !input.is_empty() {
            return Err(input.error("a step attribute takes one pattern, and then only `within = SECONDS` and `unchecked`: stack attributes for more patterns"));
        }
        let is_regex = key.map_or_else(|| literal.value().starts_with('^'), |key| key == "regex");
        Ok(Self { literal, is_regex, within, unchecked })
    }
}

mod keyword {
    syn::custom_keyword!(within);
    syn::custom_keyword!(unchecked);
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
