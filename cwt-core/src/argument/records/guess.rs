//! Finds what kind of value a cell is, for a field that does not ask for one.
//!
//! Under `flatten`, `tag` and `untagged`, serde takes a value before it knows the field's type. Only the type can say
//! whether `007` is text or a number, so each kind is tried on it.

use super::cell::{Content, Guess, Offer, Scalar, items};
use super::error::{Error, Place, Problem};
use super::reader::{NO_SUCH_NAME, Reader};
use super::row::KeyValue;
use crate::argument::convert;
use crate::diagnostic::clip;

/// How serde's lists, sets, tuples and arrays describe what they want.
const LISTS: [&str; 4] = ["a sequence", "a tuple", "an array", "tuple struct"];
/// How an enum describes what it wants, when serde has put the value aside.
const ENUM: &str = "string or map";

/// The offer of the entry's content that suits its field, or `None` if the field refuses no value at all.
/// The entries `before` are those that the record needs to get as far as this field.
pub fn offer<'v>(
    reader: &mut Reader<'_>,
    before: &[KeyValue<'_>],
    entry: KeyValue<'v>,
) -> Result<Option<Offer<'v>>, Error> {
    let mut field = Field { reader, before, entry, is_list: false };
    let mut refusal = field.refusal_of_poison();
    if matches!(&refusal, Some(Problem::WrongKind(wanted)) if LISTS.iter().any(|list| wanted.starts_with(list))) {
        field.is_list = true;
        refusal = field.refusal_of_poison();
    }
    let guess = match refusal {
        None => return Ok(None),
        Some(refusal @ Problem::Custom(_)) => field.guess_untagged(&refusal),
        Some(Problem::WrongKind(wanted)) => field.check(&wanted).map(|()| field.guess()),
        Some(_) => Ok(field.guess()),
    };
    match guess {
        Ok(guess) => Ok(Some(field.offer(entry.value.content, guess))),
        Err(message) => Err(Error::refused(message).at(Place::Cell(entry.column))),
    }
}

struct Field<'a, 't> {
    reader: &'a mut Reader<'t>,
    before: &'a [KeyValue<'a>],
    entry: KeyValue<'a>,
    is_list: bool,
}

impl<'a> Field<'a, '_> {
    fn offer<'v>(&self, content: Content<'v>, guess: Guess) -> Offer<'v> {
        Offer { is_list: self.is_list, ..content.guessed(guess) }
    }

    /// The poison is given twice, so that a field that takes it fails too, and the record gets no further.
    fn refusal_of_poison(&mut self) -> Option<Problem> {
        let poison = self.entry.with(self.offer(Content::Poison, Guess::Text));
        let problem = self.reader.trial_after(self.before, &[poison, poison]).err()?.problem;
        (!matches!(problem, Problem::DuplicateField(_) | Problem::MissingField(_))).then_some(problem)
    }

    fn problem_with(&mut self, content: Content<'_>, guess: Guess) -> Option<Problem> {
        let entry = self.entry.with(self.offer(content, guess));
        self.reader.trial_after(self.before, &[entry]).err().map(|error| error.problem)
    }

    /// The cell's text, or the items of its list.
    fn pieces(&self) -> Vec<&'a str> {
        let text = self.entry.value.content.text();
        if self.is_list { items(text).collect() } else { vec![text] }
    }

    /// Refuses what serde would get wrong without a word.
    fn check(&mut self, wanted: &str) -> Result<(), String> {
        if wanted == "f32" {
            // serde casts an `f64`, which turns a number that is too large into infinity.
            for piece in self.pieces().into_iter().filter(|piece| piece.parse::<f32>().is_ok()) {
                convert::<f32>(piece, |error| error.to_string())?;
            }
        }
        if wanted == ENUM {
            let problem = self.problem_with(Content::Text(NO_SUCH_NAME), Guess::Text);
            if !matches!(problem, Some(Problem::UnknownVariant { .. })) {
                return Err("serde hides the variants of an enum with `#[serde(other)]` under `flatten` or `tag`, so \
                            a value could pass for the wrong one; move the field into the row's own struct"
                    .into());
            }
        }
        Ok(())
    }

    /// The first kind that the field takes. Text comes first, since it loses nothing.
    fn guess(&mut self) -> Guess {
        for guess in [Guess::Text, Guess::NumberOrBoolean, Guess::Boolean] {
            match self.problem_with(self.entry.value.content, guess) {
                Some(Problem::WrongKind(_)) => {}
                Some(Problem::UnknownVariant { variants, .. }) => return Guess::Variant(variants),
                _ => return guess,
            }
        }
        Guess::Text
    }

    /// An untagged enum may take several kinds, and has one `refusal` for all that it does not take.
    fn guess_untagged(&mut self, refusal: &Problem) -> Result<Guess, String> {
        let [takes_text, takes_scalar, takes_boolean] = [Guess::Text, Guess::NumberOrBoolean, Guess::Boolean]
            .map(|guess| self.problem_with(self.entry.value.content, guess).as_ref() != Some(refusal));
        let changed = self.pieces().into_iter().find_map(|piece| {
            Some((piece, Scalar::parse(piece)?.printed())).filter(|(piece, printed)| piece != printed)
        });
        match changed {
            Some((piece, printed)) if takes_text && takes_scalar => Err(format!(
                "the untagged enum takes {:?} both as text and as {printed}; write {printed}, or give the type a \
                 `FromStr` that decides, and the field `#[serde(deserialize_with = \"cwt::from_cell\")]`",
                clip(piece)
            )),
            _ if takes_scalar => Ok(Guess::NumberOrBoolean),
            _ if takes_boolean && !takes_text => Ok(Guess::Boolean),
            _ if takes_text && self.is_list && self.takes_any_item_as_scalar(refusal) => Err(
                "the untagged enum takes some of these numbers or booleans only as text, so all would become text; \
                     read the cell as a `Vec<String>`"
                    .into(),
            ),
            _ => Ok(Guess::Text),
        }
    }

    fn takes_any_item_as_scalar(&mut self, refusal: &Problem) -> bool {
        let mut scalars = self.pieces().into_iter().filter(|item| Scalar::parse(item).is_some());
        scalars.any(|item| self.problem_with(Content::Text(item), Guess::NumberOrBoolean).as_ref() != Some(refusal))
    }
}
