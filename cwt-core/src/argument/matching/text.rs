//! Compares text, line by line.

use std::marker::PhantomData;

use super::pattern::Pattern;
use super::scope::{Bindings, Scope};
use super::sequence::{self, Item, Slot};
use super::syntax::{self, GAP, Mark, Token, Writer};

struct Line<'a, 't>(Pattern<'a>, PhantomData<&'t str>);

impl<'t> Item for Line<'_, 't> {
    type Actual = &'t str;

    fn fits(&self, actual: &&str, bindings: &mut Bindings) -> bool {
        self.0.fits(actual, bindings)
    }

    fn likeness(&self, actual: &&str) -> usize {
        self.0.likeness(actual)
    }

    fn key(&self) -> String {
        self.0.text().as_deref().unwrap_or(self.0.written).to_owned()
    }

    fn key_of(actual: &&str) -> String {
        (*actual).to_owned()
    }
}

/// Gives `None` if the actual text fits, and otherwise respells it.
pub fn compare(
    written: &str,
    actual: &str,
    scope: &Scope<'_>,
    bindings: &mut Bindings,
) -> Result<Option<String>, String> {
    if scope.is_exact() {
        return Ok((written != actual).then(|| actual.to_owned()));
    }
    let written = with_long_values_spelled_out(written, scope)?;
    let written: Vec<_> = written.split('\n').collect();
    let expected = lines(&written, scope)?;
    let actual: Vec<_> = actual.split('\n').collect();
    if sequence::fits(&expected, &actual, bindings) {
        return Ok(None);
    }
    let pattern = |at: usize| expected[at].as_ref().map(|line| &line.0);
    let respell = |slot| match slot {
        Slot::Gap(at) => written[at].to_owned(),
        Slot::Pair(at, other) => pattern(at).map(|it| it.respell(actual[other], scope, bindings)).unwrap_or_default(),
        Slot::Extra { like, actual: other } => {
            let like = like.and_then(pattern).filter(|like| like.fits(actual[other], &mut Bindings::default()));
            like.map_or_else(|| scope.spelled(actual[other]), |like| like.written.to_owned())
        }
    };
    Ok(Some(sequence::arrange(&expected, &actual).into_iter().map(respell).collect::<Vec<_>>().join("\n")))
}

/// Whether some part of the actual text fits.
pub fn contains(written: &str, actual: &str, scope: &Scope<'_>, bindings: &mut Bindings) -> Result<bool, String> {
    let written = with_long_values_spelled_out(written, scope)?;
    let mut inner = lines(&written.split('\n').collect::<Vec<_>>(), scope)?;
    inner.iter_mut().take(1).flatten().for_each(|line| line.0.open_start());
    inner.iter_mut().rev().take(1).flatten().for_each(|line| line.0.open_end());
    let expected: Vec<_> = [None].into_iter().chain(inner).chain([None]).collect();
    Ok(sequence::fits(&expected, &actual.split('\n').collect::<Vec<_>>(), bindings))
}

fn lines<'a, 't>(written: &[&'a str], scope: &'a Scope<'_>) -> Result<Vec<Option<Line<'a, 't>>>, String> {
    let line = |text: &&'a str| (text.trim() != GAP).then(|| Ok(Line(Pattern::new(text, scope)?, PhantomData)));
    written.iter().map(|text| line(text).transpose()).collect()
}

/// A variable with line breaks is several lines of the expectation.
fn with_long_values_spelled_out(written: &str, scope: &Scope<'_>) -> Result<String, String> {
    let long_value = |mark: Mark<'_>| scope.value_of(mark.name?).filter(|it| mark.kind.is_none() && it.contains('\n'));
    let mut writer = Writer::default();
    for token in syntax::tokens(written)? {
        match token {
            Token::Text(text) => writer.text(text),
            Token::Mark(mark) => match long_value(mark) {
                Some(value) => writer.text(value),
                None => writer.pattern(mark.written),
            },
        }
    }
    Ok(writer.finish())
}
