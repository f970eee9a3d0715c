//! A capture that `--update` can rewrite.

use std::fmt::{self, Display};
use std::ops::Deref;
use std::str::FromStr;

use cwt_core::argument::{CapturePlace, capture_differed, capture_matched};
use cwt_core::exec::Call;
use cwt_core::outcome::Detail;

use crate::__private::Parsable;

/// A capture that says what a step expects. Under `--update`, cwt writes the actual value in its place, in the step or in
/// its Examples cell. It dereferences to `T`.
///
/// ```
/// use cwt::Expected;
///
/// #[cwt::then("{string} has {int} letters")]
/// fn letters(word: &str, count: Expected<usize>) {
///     count.assert(word.chars().count());
/// }
/// # cwt::crosscheck_eval!(in self, "Then 'café' has 4 letters");
/// ```
#[derive(Debug, Clone)]
pub struct Expected<T> {
    value: T,
    text: String,
    /// `None` for one that was made in code.
    place: Option<CapturePlace>,
}

impl<T: FromStr> Expected<T> {
    /// Checks that `actual` is this value. For `--update`, its `Display` must write what the step's pattern reads.
    ///
    /// # Panics
    /// If it is not.
    #[track_caller]
    pub fn assert<Actual: Display>(&self, actual: Actual)
    where
        T: PartialEq<Actual>,
    {
        if self.value == actual {
            return capture_matched(self.place.as_ref());
        }
        let reads_back = |text: &String| text.parse::<T>().is_ok_and(|value| value == actual);
        // `12.50` is to become `13.10`, and not `13.1`.
        let decimals = self.text.split_once('.').filter(|_| self.text.parse::<f64>().is_ok()).map(|(_, it)| it.len());
        let padded = decimals.map(|decimals| format!("{actual:.decimals$}")).filter(reads_back);
        let text = padded.unwrap_or_else(|| actual.to_string());
        let reads_back = reads_back(&text);
        capture_differed(self.place.as_ref(), &self.text, text, reads_back);
    }
}

/// A value for a unit test of a step.
impl<T: Display> From<T> for Expected<T> {
    fn from(value: T) -> Self {
        Self { text: value.to_string(), value, place: None }
    }
}

impl<T> Deref for Expected<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The text as the step has it.
impl<T> Display for Expected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err = E> + 'static, E> Parsable<E> for Expected<T> {
    fn capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<Self, Detail> {
        let value = call.parse(position, describe)?;
        Ok(Self { value, text: call.text(position)?.into_owned(), place: call.place_of(position) })
    }

    fn optional_capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<Option<Self>, Detail> {
        call.optional_text(position).map(|_| Self::capture(call, position, describe)).transpose()
    }
}
