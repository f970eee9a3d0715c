//! `source`, `gherkinDocument` and `pickle`.

use cwt_core::argument::Step;
use cwt_core::definition::Keyword;
use cwt_core::gherkin::Dialect;
use cwt_core::gherkin::ast::{self, Document, Examples, Row, Scenario, Section, Tag, Title};
use cwt_core::plan::Case;
use cwt_core::source::{Location, Source};
use cwt_vm::compiler::Origin;
use serde_json::{Value, json};

use crate::suite::workspace::fingerprint;

/// Makes the ids of one file. A node's line is its id, since only tags share a line.
pub struct FileIds(String);

pub fn source(source: &Source) -> Value {
    let media_type =
        if source.is_markdown() { "text/x.cucumber.gherkin+markdown" } else { "text/x.cucumber.gherkin+plain" };
    json!({ "uri": &*source.path, "data": *source.text, "mediaType": media_type })
}

pub fn location(Location { line, column }: Location) -> Value {
    json!({ "line": line, "column": (column > 0).then_some(column) })
}

/// `json!` would copy each nested value again at every level.
fn with<const N: usize>(mut object: Value, fields: [(&str, Value); N]) -> Value {
    for (name, value) in fields {
        object[name] = value;
    }
    object
}

impl FileIds {
    /// The ids depend only on the file, so every shard writes the same document and one copy serves all.
    pub fn of(source: &Source) -> Self {
        Self(fingerprint(&format!("{}\n{}", source.path, source.text)))
    }

    fn node(&self, location: Location) -> String {
        format!("{}-{}", self.0, location.line)
    }

    fn tag(&self, tag: &Tag) -> String {
        format!("{}:{}", self.node(tag.location), tag.location.column)
    }

    pub fn pickle_id(&self, case: &Case) -> String {
        format!("{}-pickle", self.node(case.header.location))
    }

    pub fn pickle_step(&self, case: &Case, position: usize) -> String {
        format!("{}-{position}", self.pickle_id(case))
    }

    pub fn document(&self, document: &Document) -> Value {
        let comment =
            |comment: &ast::Prose| json!({ "location": { "line": comment.line, "column": 1 }, "text": comment.text });
        let feature = document.feature.as_ref().map(|feature| {
            let rule = |rule: &Section| {
                with(
                    json!({}),
                    [("rule", with(self.titled(&rule.title), [("children", self.children(rule).collect())]))],
                )
            };
            let children = self.children(&feature.body).chain(feature.rules.iter().map(rule)).collect();
            with(
                self.titled(&feature.body.title),
                [("id", Value::Null), ("language", document.dialect.code.into()), ("children", children)],
            )
        });
        with(
            json!({ "uri": &*document.source.path }),
            [("comments", document.comments.iter().map(comment).collect()), ("feature", feature.into())],
        )
    }

    fn titled(&self, title: &Title) -> Value {
        let tag = |tag: &Tag| json!({ "id": self.tag(tag), "location": location(tag.location), "name": &*tag.name });
        json!({
            "id": self.node(title.location), "location": location(title.location), "tags": title.tags.iter().map(tag).collect::<Value>(),
            "keyword": (!title.keyword.is_empty()).then_some(title.keyword), "name": title.name, "description": title.description_text(),
        })
    }

    fn children(&self, section: &Section) -> impl Iterator<Item = Value> {
        let with_steps = |scenario: &Scenario| {
            with(self.titled(&scenario.title), [("steps", scenario.steps.iter().map(|step| self.step(step)).collect())])
        };
        let background = section
            .background
            .iter()
            .map(move |background| ("background", with(with_steps(background), [("tags", Value::Null)])));
        let scenarios = section.scenarios.iter().map(move |scenario| {
            (
                "scenario",
                with(
                    with_steps(scenario),
                    [("examples", scenario.examples.iter().map(|examples| self.examples(examples)).collect())],
                ),
            )
        });
        background.chain(scenarios).map(|child| with(json!({}), [child]))
    }

    fn examples(&self, examples: &Examples) -> Value {
        let header = examples.rows.first().map(|row| self.row(row));
        with(
            self.titled(&examples.title),
            [("tableHeader", header.into()), ("tableBody", examples.body().iter().map(|row| self.row(row)).collect())],
        )
    }

    fn row(&self, row: &Row) -> Value {
        let cells = row.cells.iter().map(|cell| json!({ "location": location(cell.location), "value": cell.value }));
        with(json!({ "id": self.node(row.location), "location": location(row.location) }), [("cells", cells.collect())])
    }

    fn step(&self, step: &ast::Step) -> Value {
        let rows = || step.table.iter().map(|row| self.row(row)).collect();
        let table =
            step.table.first().map(|first| with(json!({ "location": location(first.location) }), [("rows", rows())]));
        let doc_string = step.doc_string.as_ref().map(|doc| {
            let media_type = Some(&doc.media_type).filter(|media_type| !media_type.is_empty());
            json!({ "location": location(doc.location), "content": doc.content, "delimiter": doc.delimiter, "mediaType": media_type })
        });
        let line = json!({
            "id": self.node(step.location), "location": location(step.location), "keyword": step.keyword,
            "keywordType": format!("{:?}", step.keyword_type), "text": &*step.text,
        });
        with(line, [("dataTable", table.into()), ("docString", doc_string.into())])
    }

    pub fn pickle(&self, dialect: &Dialect, origin: Origin<'_>, case: &Case) -> Value {
        let row = origin.row.map(|(_, row)| row.location);
        let nodes = |node, row: Option<Location>| {
            [node].into_iter().chain(row).map(|location| self.node(location)).collect::<Value>()
        };
        let written = origin
            .background_steps()
            .map(|step| (step, None))
            .chain(origin.scenario.steps.iter().map(|step| (step, row)));
        let steps = case.steps.iter().zip(written).enumerate().map(|(position, (planned, (written, row)))| {
            let kind = match planned.keyword {
                Some(Keyword::Given) => "Context",
                Some(Keyword::When) => "Action",
                Some(Keyword::Then) => "Outcome",
                None => "Unknown",
            };
            let step = json!({ "id": self.pickle_step(case, position), "text": planned.step.text(), "type": kind, "astNodeIds": nodes(written.location, row) });
            with(step, [("argument", argument(&planned.step, written))])
        });
        let tags =
            origin.tags().into_iter().flatten().map(|tag| json!({ "name": &*tag.name, "astNodeId": self.tag(tag) }));
        let pickle = json!({
            "id": self.pickle_id(case), "uri": &*case.header.path, "location": location(case.header.location),
            "name": case.header.name, "language": dialect.code, "astNodeIds": nodes(origin.scenario.title.location, row),
        });
        with(pickle, [("steps", steps.collect()), ("tags", tags.collect())])
    }
}

fn argument(step: &Step, written: &ast::Step) -> Value {
    if step.table.is_none() && step.doc_string.is_none() {
        return Value::Null;
    }
    let index =
        |is_first: bool| (step.table.is_some() && step.doc_string.is_some()).then_some(if is_first { 1 } else { 2 });
    let row = |cells: &Vec<String>| {
        with(json!({}), [("cells", cells.iter().map(|value| json!({ "value": value })).collect())])
    };
    let table = step.table().map(|table| {
        with(
            json!({ "argumentIndex": index(!step.doc_string_is_first()) }),
            [("rows", table.raw().iter().map(row).collect())],
        )
    });
    let doc_string = step.doc_string().zip(written.doc_string.as_ref()).map(|(doc, written)| {
        // A placeholder may leave the media type empty, and then it is still there.
        let media_type = (!written.media_type.is_empty()).then(|| doc.media_type().unwrap_or_default());
        json!({ "argumentIndex": index(step.doc_string_is_first()), "content": doc.text(), "mediaType": media_type })
    });
    with(json!({}), [("dataTable", table.into()), ("docString", doc_string.into())])
}
