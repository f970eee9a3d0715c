//! `source`, `gherkinDocument` and `pickle`.

use cwt_core::gherkin::Dialect;
use cwt_core::gherkin::ast::{self, Document, Examples, Row, Scenario, Section, Tag, Title};
use cwt_core::plan::{Case, PlannedStep};
use cwt_core::source::{Location, Source};
use cwt_results::saved::source_id;
use cwt_vm::compiler::Origin;

use super::wire::{self, Child, Envelope, Node};

/// Makes the ids of one file. A node's line is its id, since only tags share a line.
pub struct FileIds {
    pub source: String,
    /// Each run has pickles of its own, so that no report has to remember which it has.
    run: String,
}

pub fn source(source: &Source) -> Envelope<'_> {
    let media_type =
        if source.is_markdown() { "text/x.cucumber.gherkin+markdown" } else { "text/x.cucumber.gherkin+plain" };
    Envelope::Source(wire::Source { uri: &source.path, data: source.saved(), media_type })
}

impl FileIds {
    /// The document's ids depend only on the file, so every shard writes the same document and one copy serves all.
    pub fn of(source: &Source, run: &str) -> Self {
        Self { source: source_id(source), run: run.to_owned() }
    }

    fn node(&self, location: Location) -> String {
        format!("{}-{}", self.source, location.line)
    }

    fn tag(&self, tag: &Tag) -> String {
        format!("{}:{}", self.node(tag.location), tag.location.column)
    }

    pub fn pickle_id(&self, case: &Case) -> String {
        format!("{}-pickle-{}", self.node(case.header.location), self.run)
    }

    pub fn pickle_step(&self, case: &Case, position: usize) -> String {
        format!("{}-{position}", self.pickle_id(case))
    }

    pub fn document<'a>(&self, document: &'a Document) -> Envelope<'a> {
        let comment = |comment: &'a ast::Prose| wire::Comment {
            location: Location { line: comment.line, column: 1 }.into(),
            text: &comment.text,
        };
        let feature = document.feature.as_ref().map(|feature| {
            let rule = |rule: &'a Section| {
                Child::Rule(Node { children: Some(self.children(rule)), ..self.titled(&rule.title) })
            };
            let mut children = self.children(&feature.body);
            children.extend(feature.rules.iter().map(rule));
            Node {
                id: None,
                language: Some(document.dialect.code),
                children: Some(children),
                ..self.titled(&feature.body.title)
            }
        });
        let comments: Vec<_> = document.comments.iter().map(comment).collect();
        Envelope::GherkinDocument(Box::new(wire::GherkinDocument { uri: &document.source.path, comments, feature }))
    }

    fn titled<'a>(&self, title: &'a Title) -> Node<'a> {
        let tag = |tag: &'a Tag| wire::Tag { id: self.tag(tag), location: tag.location.into(), name: &tag.name };
        Node {
            id: Some(self.node(title.location)),
            location: title.location.into(),
            tags: Some(title.tags.iter().map(tag).collect()),
            keyword: (!title.keyword.is_empty()).then_some(title.keyword),
            name: &title.name,
            description: title.description_text(),
            language: None,
            children: None,
            steps: None,
            examples: None,
            table_header: None,
            table_body: None,
        }
    }

    fn children<'a>(&self, section: &'a Section) -> Vec<Child<'a>> {
        let with_steps = |scenario: &'a Scenario| Node {
            steps: Some(scenario.steps.iter().map(|step| self.step(step)).collect()),
            ..self.titled(&scenario.title)
        };
        let background = |background| Child::Background(Node { tags: None, ..with_steps(background) });
        let scenario = |scenario: &'a Scenario| {
            let examples = scenario.examples.iter().map(|examples| self.examples(examples));
            Child::Scenario(Node { examples: Some(examples.collect()), ..with_steps(scenario) })
        };
        section.background.iter().map(background).chain(section.scenarios.iter().map(scenario)).collect()
    }

    fn examples<'a>(&self, examples: &'a Examples) -> Node<'a> {
        Node {
            table_header: examples.rows.first().map(|row| self.row(row)),
            table_body: Some(examples.body().iter().map(|row| self.row(row)).collect()),
            ..self.titled(&examples.title)
        }
    }

    fn row<'a>(&self, row: &'a Row) -> wire::Row<'a> {
        let cells =
            row.cells.iter().map(|cell| wire::Cell { location: Some(cell.location.into()), value: &cell.value });
        wire::Row { id: self.node(row.location), location: row.location.into(), cells: cells.collect() }
    }

    fn step<'a>(&self, step: &'a ast::Step) -> wire::Step<'a> {
        let rows = || step.table.iter().map(|row| self.row(row)).collect::<Vec<_>>();
        wire::Step {
            id: self.node(step.location),
            location: step.location.into(),
            keyword: step.keyword,
            keyword_type: step.keyword_type.into(),
            text: &step.text,
            data_table: step
                .table
                .first()
                .map(|first| wire::DataTable { location: first.location.into(), rows: rows() }),
            doc_string: step.doc_string.as_ref().map(|doc| wire::DocString {
                location: doc.location.into(),
                content: &doc.content,
                delimiter: &doc.delimiter,
                media_type: Some(doc.media_type.as_str()).filter(|media_type| !media_type.is_empty()),
            }),
        }
    }

    pub fn pickle<'a>(&self, dialect: &Dialect, origin: Origin<'a>, case: &'a Case) -> Envelope<'a> {
        let row = origin.row.map(|(_, row)| row.location);
        let nodes =
            |node, row: Option<Location>| [node].into_iter().chain(row).map(|location| self.node(location)).collect();
        let own_steps = origin.scenario.steps.iter().map(|step| (step, row));
        let written = origin.background_steps().map(|step| (step, None)).chain(own_steps);
        let steps =
            case.steps.iter().zip(written).enumerate().map(|(position, (planned, (written, row)))| wire::PickleStep {
                id: self.pickle_step(case, position),
                text: planned.step.text(),
                r#type: planned.keyword.into(),
                ast_node_ids: nodes(written.location, row),
                argument: argument(planned, written),
            });
        let tags = origin
            .tags()
            .into_iter()
            .flatten()
            .map(|tag| wire::PickleTag { name: &tag.name, ast_node_id: self.tag(tag) });
        Envelope::Pickle(wire::Pickle {
            id: self.pickle_id(case),
            uri: &case.header.path,
            location: case.header.location.into(),
            name: &case.header.name,
            language: dialect.code,
            ast_node_ids: nodes(origin.scenario.title.location, row),
            steps: steps.collect(),
            tags: tags.collect(),
        })
    }
}

fn argument<'a>(planned: &'a PlannedStep, written: &ast::Step) -> Option<wire::PickleArgument<'a>> {
    let step = &planned.step;
    let has_both = step.table().is_some() && step.doc_string().is_some();
    let index = |is_first: bool| has_both.then_some(if is_first { 1 } else { 2 });
    let row = |cells: &'a Vec<String>| wire::PickleRow {
        cells: cells.iter().map(|value| wire::Cell { value, location: None }).collect(),
    };
    let data_table = step.table().map(|table| wire::PickleTable {
        rows: table.raw().iter().map(row).collect(),
        argument_index: index(!planned.doc_string_is_first()),
    });
    let doc_string = step.doc_string().zip(written.doc_string.as_ref()).map(|(doc, written)| wire::PickleDocString {
        content: doc.text(),
        // A placeholder may leave the media type empty, and then it is still there.
        media_type: (!written.media_type.is_empty()).then(|| doc.media_type().unwrap_or_default()),
        argument_index: index(planned.doc_string_is_first()),
    });
    (data_table.is_some() || doc_string.is_some()).then_some(wire::PickleArgument { data_table, doc_string })
}
