//! Compares text, line by line.

use std::marker::PhantomData;

use super::bindings::Bindings;
use super::pattern::Pattern;
use super::scope::Scope;
use super::sequence::{self, Item, Slot};
use super::syntax::{self, GAP, Mark, Token, Writer, without_captures};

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
    let (written, multiline) = with_multiline_values(written, scope)?;
    let written: Vec<_> = written.split('\n').collect();
    let expected = lines(&written, scope)?;
    let actual: Vec<_> = actual.split('\n').collect();
    if sequence::fits(&expected, &actual, bindings) {
        return Ok(None);
    }
    let slots = sequence::arrange(&expected, &actual, bindings);
    let is_shaped_alike = |one: &str, other: &str| one.split(' ').count() == other.split(' ').count();
    let respell = |slot| match slot {
        Slot::Gap(at) => Ok(written[at].to_owned()),
        Slot::Pair(at, other) => Ok(Pattern::new(written[at], scope)?.respell(actual[other], scope, bindings)),
        Slot::Extra { like, actual: other } => {
            let like = like.map(|at| written[at]).filter(|like| is_shaped_alike(like, actual[other]));
            let like = without_captures(like.unwrap_or_default());
            Ok(Pattern::new(&like, scope)?.respell(actual[other], scope, &mut Bindings::default()))
        }
    };
    let respelled = slots.into_iter().map(respell).collect::<Result<Vec<_>, String>>()?.join("\n");
    Ok(Some(multiline.iter().fold(respelled, |text, (value, variable)| text.replace(value, variable))))
}

/// Whether some part of the actual text fits.
pub fn contains(written: &str, actual: &str, scope: &Scope<'_>, bindings: &mut Bindings) -> Result<bool, String> {
    let (written, _) = with_multiline_values(written, scope)?;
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

/// Writes out each variable that has line breaks, since it is several lines of the expectation. Also gives each such value
/// as it is then written, with its variable.
fn with_multiline_values(written: &str, scope: &Scope<'_>) -> Result<(String, Vec<(String, String)>), String> {
    let value_of = |mark: Mark<'_>| scope.value_of(mark.name?).filter(|it| mark.kind.is_none() && it.contains('\n'));
    let mut writer = Writer::default();
    let mut values = Vec::new();
    for token in syntax::tokens(written)? {
        match token {
            Token::Text(text) => writer.text(text),
            Token::Mark(mark) => match value_of(mark) {
                Some(value) => {
                    writer.text(value);
                    let mut alone = Writer::default();
                    alone.text(value);
                    values.push((alone.finish(), mark.written.to_owned()));
                }
                None => writer.pattern(mark.written),
            },
        }
    }
    Ok((writer.finish(), values))
}
