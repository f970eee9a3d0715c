//! Expectations with `${…}` patterns.
//!
//! A comparison has two results. The first is whether the actual value *fits*, and that alone decides the step. If it
//! does not, the actual value is *respelled*: written as an expectation, with each old pattern that still fits. The
//! diff and `--update` both use that. An exact comparison is the same, in a [`Scope`] that knows no patterns.

mod any_order;
pub(super) mod json;
mod kinds;
mod pattern;
mod respell;
pub(super) mod rows;
mod scope;
mod sequence;
mod syntax;
pub(super) mod text;
mod vars;

use std::collections::BTreeMap;

pub(super) use self::scope::{Bindings, Scope};
pub use self::syntax::pattern_spans;
pub use self::vars::Vars;

/// How a comparison has ended.
pub(super) struct Verdict<Written> {
    /// `None` if the actual value fits.
    pub respelled: Option<Written>,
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
        respelled = attempt(written, &scope, &mut Bindings::default())?;
    }
    Ok(Verdict { respelled, captured })
}
