//! An actual value that a table's cell is compared with.

use super::convert::boolean_value;
use super::json::Decimal;
use super::names::fold;
use super::records::list_items;

#[derive(Clone)]
pub struct ActualCell {
    /// As a diff shows it, and as `--update` writes it.
    pub text: String,
    pub kind: Kind,
}

/// The type of a record's field. A cell may spell a value in any way in which it could be read.
#[derive(Clone)]
pub enum Kind {
    Text,
    Number,
    Boolean,
    Variant,
    List(Vec<ActualCell>),
}

impl ActualCell {
    pub fn of_text(text: String) -> Self {
        Self { text, kind: Kind::Text }
    }

    /// Whether a cell that holds this stands for the value.
    pub fn is(&self, written: &str) -> bool {
        self.text == written
            || match &self.kind {
                Kind::Text => false,
                Kind::Number => Decimal::are_equal(&self.text, written),
                Kind::Boolean => boolean_value(written).is_some_and(|value| value.to_string() == self.text),
                Kind::Variant => fold(&self.text) == fold(written),
                Kind::List(items) => {
                    list_items(written).count() == items.len()
                        && list_items(written).zip(items).all(|(written, item)| item.is(written))
                }
            }
    }
}

/// What all the spellings of one value have in common. Different values may share it too.
pub fn rough_key(text: &str) -> String {
    let of_item = |item: &str| match (boolean_value(item), Decimal::parse(item)) {
        (Some(value), _) => if value { "1" } else { "" }.to_owned(),
        (None, Some(number)) => number.digits,
        (None, None) => fold(item),
    };
    list_items(text).map(of_item).collect::<String>() + "|"
}
