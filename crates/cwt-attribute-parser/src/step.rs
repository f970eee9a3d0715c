//! The arguments of `#[given]`, `#[when]`, `#[then]` and `#[step]`.

use std::time::Duration;

use cwt_patterns::PatternSummary;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, Lit, LitStr, Result, Token};

/// What stands between a step attribute's parentheses.
pub struct StepArguments {
    /// The pattern.
    pub literal: LitStr,
    /// Whether the pattern is a regex, and not a Cucumber Expression.
    pub is_regex: bool,
    /// `within = SECONDS`
    pub within: Option<Duration>,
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
