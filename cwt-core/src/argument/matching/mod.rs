//! Expectations with `${…}` patterns.
//!
//! A comparison has two results. The first is whether the actual value *fits*, and that alone decides the step. If it
//! does not, the actual value is *respelled*: written as an expectation, with each old pattern that still fits. The
//! diff and `--update` both use that. An exact comparison is the same, in a [`Scope`] that knows no patterns.
//!
//! `syntax` splits what is written into text and *marks*, each of which is one `${…}`. In a `pattern`, a mark whose value
//! is known has become a variable, and any other a *hole*. `text`, `rows` and `json` put patterns in a `sequence`.

mod any_order;
mod bindings;
pub(super) mod json;
mod pattern;
mod respell;
pub(super) mod rows;
mod scope;
mod sequence;
mod syntax;
pub(super) mod text;
mod types;
mod vars;

use std::collections::BTreeMap;

use self::bindings::Bindings;
pub(super) use self::scope::Scope;
pub use self::syntax::pattern_spans;
pub use self::vars::Vars;

/// How a comparison has ended.
pub(super) struct Verdict<Written> {
    /// `None` if the actual value fits.
    pub respelled: Option<Written>,
    /// Whether that would be a weaker expectation than the old one.
    pub checks_less: bool,
    /// The value of each capture that fits.
    pub captured: BTreeMap<String, String>,
}

/// Compares an expectation with the actual value once. It gives `None` if that fits, and otherwise respells it. An
/// error says what is wrong with a pattern.
pub(super) type Attempt<'a, Written> =
    &'a dyn Fn(&Written, &Scope<'_>, &mut Bindings) -> Result<Option<Written>, String>;

/// Compares, and holds each mention of a captured name to the value of its first capture.
///
/// To do that while matching would take backtracking. So the first attempt lets the mentions differ, and only if they
/// do is there a second, with the values fixed.
pub(super) fn judge<Written>(
    written: &Written,
    mut scope: Scope<'_>,
    attempt: Attempt<'_, Written>,
) -> Result<Verdict<Written>, String> {
    let mut bindings = Bindings::default();
    let mut respelled = attempt(written, &scope, &mut bindings)?;
    let captured = bindings.first_captures();
    if !captured.is_empty() && (respelled.is_some() || !bindings.agree_with(&captured)) {
        scope.fix(captured.clone());
        bindings = Bindings::default();
        respelled = attempt(written, &scope, &mut bindings)?;
    }
    Ok(Verdict { respelled, checks_less: bindings.checks_less, captured })
}
