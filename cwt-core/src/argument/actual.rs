//! The actual values of `assert_json` and `assert_records`.

use serde::ser::{self, Serialize, Serializer};
use serde_json::value::RawValue;

use super::json::Json;
use super::survey::Survey;

/// Actual JSON that you have as text, for [`assert_json`](super::DocString::assert_json).
///
/// Parsing it into a `serde_json::Value` first would round long numbers, and keep only the last of two equal keys.
#[derive(Debug, Clone, Copy)]
pub struct JsonText<'t>(pub &'t str);

impl Serialize for JsonText<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let not_json = |error| ser::Error::custom(format!("{error}\nit is: {}", crate::diagnostic::clip(self.0)));
        serde_json::from_str::<&RawValue>(self.0).map_err(not_json)?.serialize(serializer)
    }
}

/// A value as JSON, with what its JSON does not tell.
pub struct Actual {
    pub json: Json,
    pub survey: Survey,
}

impl Actual {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, String> {
        Self::of_text(serde_json::to_string(value), Survey::of(value))
    }

    fn of_text(text: serde_json::Result<String>, survey: Survey) -> Result<Self, String> {
        let json = match (text, survey.floats.iter().find(|float| !float.is_finite())) {
            (Err(error), _) => Err(error.to_string()),
            (_, Some(float)) => Err(format!("it has the number {float}")),
            (Ok(text), None) => Json::parse(&text),
        };
        Ok(Self { json: json.map_err(|reason| format!("the actual value is not valid JSON: {reason}"))?, survey })
    }
}
