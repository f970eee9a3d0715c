//! A message as plain JSON, and lenient ways to read its fields.

use serde_json::Value;

/// What one envelope holds.
pub struct Message {
    /// Its line in the file.
    pub line: usize,
    /// Such as `testCase`.
    pub kind: String,
    pub fields: Value,
}

/// The fields of each message of one kind.
pub fn all<'m>(messages: &'m [Message], kind: &'m str) -> impl Iterator<Item = &'m Value> {
    messages.iter().filter(move |message| message.kind == kind).map(|message| &message.fields)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn number(value: &Value) -> u32 {
    value.as_u64().and_then(|number| number.try_into().ok()).unwrap_or_default()
}
