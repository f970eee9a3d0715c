//! The objects of the classic Cucumber JSON.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A feature but for its `elements`, which may be too large to hold at once.
#[derive(Serialize, Deserialize)]
pub struct Feature {
    pub uri: String,
    pub id: String,
    pub keyword: String,
    pub name: String,
    pub description: String,
    pub line: u32,
    /// A list of [`FeatureTag`]s.
    pub tags: Box<RawValue>,
}

#[derive(Serialize)]
pub struct Heading<'a> {
    pub id: String,
    pub keyword: &'a str,
    pub name: &'a str,
    pub description: String,
    pub line: u32,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "Tag")]
pub struct FeatureTag<'a> {
    pub name: &'a str,
    pub location: Location,
}

#[derive(Serialize)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

#[derive(Serialize)]
pub struct Tag<'a> {
    pub name: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "scenario")]
pub struct Element<'a> {
    #[serde(flatten)]
    pub heading: Heading<'a>,
    pub start_timestamp: String,
    pub tags: Vec<Tag<'a>>,
    pub before: Vec<StepOrHook<'a>>,
    pub steps: Vec<StepOrHook<'a>>,
    pub after: Vec<StepOrHook<'a>>,
}

#[derive(Serialize)]
pub struct StepOrHook<'a> {
    #[serde(flatten)]
    pub step: Option<StepText<'a>>,
    pub r#match: Match<'a>,
    pub result: StepResult,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub embeddings: Vec<Embedding<'a>>,
}

#[derive(Serialize)]
pub struct StepText<'a> {
    pub keyword: &'a str,
    pub name: &'a str,
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<Row<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<DocString<'a>>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub cells: &'a [String],
}

#[derive(Serialize)]
pub struct DocString<'a> {
    pub value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<&'a str>,
    pub line: u32,
}

#[derive(Serialize, Default)]
pub struct Match<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<Argument<'a>>>,
}

#[derive(Serialize)]
pub struct Argument<'a> {
    pub val: &'a str,
    pub offset: usize,
}

#[derive(Serialize)]
pub struct StepResult {
    pub status: &'static str,
    /// In nanoseconds.
    pub duration: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub error_message: String,
}

#[derive(Serialize)]
pub struct Embedding<'a> {
    pub mime_type: &'a str,
    pub data: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
}
