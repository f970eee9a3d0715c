//! The types of Cucumber Messages, as far as cwt writes them. An absent value is left out.

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use cwt_core::definition::{HookKind, Keyword, Place};
use cwt_core::gherkin::KeywordType;
use cwt_core::outcome::Status;
use cwt_core::source;
use serde::Serialize;

/// Declares messages: structs whose fields have camel-case names. One in brackets is optional.
macro_rules! messages {
    ($($name:ident $(<$life:lifetime>)? { $($field:ident: $type:ty),* $(; $([$optional:ident]: $inner:ty),*)? })*) => {$(
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name $(<$life>)? {
            $(pub $field: $type,)*
            $($(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$inner>,
            )*)?
        }
    )*};
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Envelope<'a> {
    Meta(Meta<'a>),
    Source(Source<'a>),
    ParseError(ParseError<'a>),
    GherkinDocument(Box<GherkinDocument<'a>>),
    Pickle(Pickle<'a>),
    ParameterType(ParameterType<'a>),
    UndefinedParameterType(UndefinedParameterType<'a>),
    StepDefinition(StepDefinition<'a>),
    Hook(Hook<'a>),
    TestRunStarted(TestRunStarted<'a>),
    TestRunHookStarted(TestRunHookStarted<'a>),
    TestRunHookFinished(TestRunHookFinished<'a>),
    TestCase(TestCase<'a>),
    TestCaseStarted(TestCaseStarted<'a>),
    TestStepStarted(TestStepEvent<'a>),
    Attachment(Attachment<'a>),
    Suggestion(Suggestion),
    TestStepFinished(TestStepEvent<'a>),
    TestCaseFinished(TestCaseFinished<'a>),
    TestRunFinished(TestRunFinished<'a>),
}

messages! {
    Meta<'a> {
        protocol_version: &'a str, implementation: Product<'a>, runtime: Product<'a>, os: Product<'a>, cpu: Product<'a>
    }
    Product<'a> { name: &'a str; [version]: &'a str }
    Time { seconds: u64, nanos: u32 }
    Location { line: u32; [column]: u32 }
    SourceReference { uri: String, location: Location }
    Source<'a> { uri: &'a str, data: Cow<'a, str>, media_type: &'a str }
    ParseError<'a> { source: SourceReference, message: &'a str }

    GherkinDocument<'a> { uri: &'a str, comments: Vec<Comment<'a>>; [feature]: Node<'a> }
    Comment<'a> { location: Location, text: &'a str }
    Node<'a> {
        location: Location, name: &'a str, description: String;
        [id]: String, [keyword]: &'a str, [tags]: Vec<Tag<'a>>, [language]: &'a str, [children]: Vec<Child<'a>>,
        [steps]: Vec<Step<'a>>, [examples]: Vec<Node<'a>>, [table_header]: Row<'a>, [table_body]: Vec<Row<'a>>
    }
    Tag<'a> { id: String, location: Location, name: &'a str }
    Row<'a> { id: String, location: Location, cells: Vec<Cell<'a>> }
    Cell<'a> { value: &'a str; [location]: Location }
    Step<'a> {
        id: String, location: Location, keyword: &'a str, keyword_type: StepType, text: &'a str;
        [data_table]: DataTable<'a>, [doc_string]: DocString<'a>
    }
    DataTable<'a> { location: Location, rows: Vec<Row<'a>> }
    DocString<'a> { location: Location, content: &'a str, delimiter: &'a str; [media_type]: &'a str }

    Pickle<'a> {
        id: String, uri: &'a str, location: Location, name: &'a str, language: &'a str, ast_node_ids: Vec<String>,
        steps: Vec<PickleStep<'a>>, tags: Vec<PickleTag<'a>>
    }
    PickleTag<'a> { name: &'a str, ast_node_id: String }
    PickleStep<'a> { id: String, text: &'a str, r#type: StepType, ast_node_ids: Vec<String>; [argument]: PickleArgument<'a> }
    PickleArgument<'a> { ; [data_table]: PickleTable<'a>, [doc_string]: PickleDocString<'a> }
    PickleTable<'a> { rows: Vec<PickleRow<'a>>; [argument_index]: u8 }
    PickleRow<'a> { cells: Vec<Cell<'a>> }
    PickleDocString<'a> { content: &'a str; [media_type]: &'a str, [argument_index]: u8 }

    ParameterType<'a> {
        id: String, name: &'a str, regular_expressions: [&'a str; 1], prefer_for_regular_expression_match: bool,
        use_for_snippets: bool, source_reference: SourceReference
    }
    UndefinedParameterType<'a> { name: &'a str, expression: &'a str }
    StepDefinition<'a> { id: String, pattern: Pattern<'a>, source_reference: SourceReference }
    Pattern<'a> { source: &'a str, r#type: PatternType }
    Hook<'a> { id: String, r#type: HookType, source_reference: SourceReference; [name]: &'a str, [tag_expression]: &'a str }

    TestCase<'a> { id: String, pickle_id: String, test_run_started_id: &'a str, test_steps: Vec<TestStep<'a>> }
    TestStep<'a> {
        id: String;
        [hook_id]: String, [pickle_step_id]: String, [step_definition_ids]: Vec<String>,
        [step_match_arguments_lists]: Vec<Arguments<'a>>
    }
    Arguments<'a> { step_match_arguments: Vec<Argument<'a>> }
    Argument<'a> { group: Group<'a>; [parameter_type_name]: &'a str }
    Group<'a> { ; [start]: usize, [value]: &'a str, [children]: Vec<Group<'a>> }

    TestRunStarted<'a> { id: &'a str, timestamp: Time }
    TestRunHookStarted<'a> { id: &'a str, test_run_started_id: &'a str, hook_id: String, timestamp: Time }
    TestRunHookFinished<'a> { test_run_hook_started_id: &'a str, result: StepResult, timestamp: Time }
    TestCaseStarted<'a> { id: &'a str, test_case_id: &'a str, attempt: u32, timestamp: Time; [worker_id]: String }
    TestStepEvent<'a> { test_case_started_id: &'a str, test_step_id: &'a str, timestamp: Time; [test_step_result]: StepResult }
    StepResult { status: StepStatus, duration: Time; [message]: String, [exception]: Exception }
    Exception { r#type: &'static str, message: String, stack_trace: String }
    Attachment<'a> {
        body: &'a str, content_encoding: Encoding, media_type: &'a str, timestamp: Time;
        [file_name]: &'a str, [test_case_started_id]: &'a str, [test_step_id]: &'a str, [test_run_hook_started_id]: &'a str
    }
    Suggestion { id: String, pickle_step_id: String, snippets: Vec<Snippet> }
    Snippet { language: &'static str, code: String }
    TestCaseFinished<'a> { test_case_started_id: &'a str, will_be_retried: bool, timestamp: Time }
    TestRunFinished<'a> { test_run_started_id: &'a str, success: bool, timestamp: Time; [message]: String, [exception]: Exception }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Child<'a> {
    Rule(Node<'a>),
    Background(Node<'a>),
    Scenario(Node<'a>),
}

#[derive(Serialize)]
pub enum StepType {
    Context,
    Action,
    Outcome,
    Conjunction,
    Unknown,
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum PatternType {
    CucumberExpression,
    RegularExpression,
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum HookType {
    BeforeTestRun,
    BeforeTestCase,
    BeforeTestStep,
    AfterTestStep,
    AfterTestCase,
    AfterTestRun,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum StepStatus {
    Passed,
    Skipped,
    Pending,
    Undefined,
    Ambiguous,
    Failed,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Encoding {
    Identity,
    Base64,
}

/// Adds a message as a line.
pub fn write(envelope: &Envelope<'_>, out: &mut String) -> io::Result<()> {
    out.push_str(&serde_json::to_string(envelope)?);
    out.push('\n');
    Ok(())
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Self {
        Self { seconds: duration.as_secs(), nanos: duration.subsec_nanos() }
    }
}

impl From<source::Location> for Location {
    fn from(source::Location { line, column }: source::Location) -> Self {
        Self { line, column: (column > 0).then_some(column) }
    }
}

impl From<Place> for SourceReference {
    fn from(place: Place) -> Self {
        Self { uri: place.file.replace('\\', "/"), location: Location { line: place.line, column: None } }
    }
}

impl From<KeywordType> for StepType {
    fn from(meaning: KeywordType) -> Self {
        match meaning {
            KeywordType::Context => Self::Context,
            KeywordType::Action => Self::Action,
            KeywordType::Outcome => Self::Outcome,
            KeywordType::Conjunction => Self::Conjunction,
            KeywordType::Unknown => Self::Unknown,
        }
    }
}

impl From<Option<Keyword>> for StepType {
    fn from(keyword: Option<Keyword>) -> Self {
        match keyword {
            Some(Keyword::Given) => Self::Context,
            Some(Keyword::When) => Self::Action,
            Some(Keyword::Then) => Self::Outcome,
            None => Self::Unknown,
        }
    }
}

impl From<HookKind> for HookType {
    fn from(kind: HookKind) -> Self {
        match kind {
            HookKind::BeforeAll => Self::BeforeTestRun,
            HookKind::Before => Self::BeforeTestCase,
            HookKind::BeforeStep => Self::BeforeTestStep,
            HookKind::AfterStep => Self::AfterTestStep,
            HookKind::After => Self::AfterTestCase,
            HookKind::AfterAll => Self::AfterTestRun,
        }
    }
}

impl From<Status> for StepStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Passed => Self::Passed,
            Status::Skipped | Status::Ignored | Status::FailedAsExpected => Self::Skipped,
            Status::Pending => Self::Pending,
            Status::Undefined => Self::Undefined,
            Status::Ambiguous => Self::Ambiguous,
            _ => Self::Failed,
        }
    }
}
