//! The test binaries of each package, and their Rust source.

use crate::definitions::{Definitions, Signature, Syntax};
use crate::side::Side;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Steps {
    Expressions,
    Regexes,
    LooseRegexes,
    CpuBound,
    Sleeping,
    Blocking,
    Attaching,
    CatchAll,
    /// A copy of `Expressions` that can write a JUnit or a JSON report, for which cucumber-rs needs cargo features.
    Reporting,
    /// A copy of `Expressions` for timing builds, so that editing it spoils no other row's build.
    Editable,
    /// The same, with steps that are async and return a `Result`.
    EditableAsync,
}

const CHECK_EXPRESSION: &str = r#"#[then(expr = "the checksum is {int}")]"#;
const CHECK_REGEX: &str = r#"#[then(regex = r"^the checksum is (\d+)$")]"#;
const CHECK_PLACEHOLDER: &str = r#"#[then("the checksum is {expected:u32}")]"#;
const CHECK: &str = "
fn check(world: &mut World, expected: u32) {
    assert_eq!(world.checksum.value(), expected);
}
";

const CPU_BOUND: &str = r#"#[when(expr = "I add the numbers from {int} to {int}")]
fn add_range(world: &mut World, first: i64, last: i64) {
    world.checksum.add_range(first, last);
}

"#;

const SLEEPING: &str = r#"#[when(expr = "I sleep for {int} ms")]
async fn sleep(world: &mut World, milliseconds: u32) {
    tokio::time::sleep(std::time::Duration::from_millis(milliseconds.into())).await;
    world.checksum.add_int(milliseconds.into());
}

"#;

const BLOCKING: &str = r#"#[when(expr = "I block for {int} ms")]
fn block(world: &mut World, milliseconds: u32) {
    std::thread::sleep(std::time::Duration::from_millis(milliseconds.into()));
    world.checksum.add_int(milliseconds.into());
}

"#;

const ATTACHING: &str = r#"#[when(expr = "I attach {int} bytes")]
fn attach(world: &mut World, bytes: u32) {
    cwt::attach(cwt::Attachment::bytes(vec![0xa5_u8; bytes as usize], "application/octet-stream"));
    world.checksum.add_int(bytes.into());
}

"#;

const CATCH_ALL: &str = r#"#[given(regex = r"^((?s).*)$")]
#[when(regex = r"^((?s).*)$")]
#[then(regex = r"^((?s).*)$")]
fn any(world: &mut World, text: String, step: &Step) {
    std::hint::black_box((world, text, step));
}
"#;

/// The first statement of a step in the middle of the file.
const EDITED_LINE: &str = "    world.checksum.add_int(250);\n";

impl Steps {
    pub const ALL: [Self; 11] = [
        Self::Expressions,
        Self::Regexes,
        Self::LooseRegexes,
        Self::CpuBound,
        Self::Sleeping,
        Self::Blocking,
        Self::Attaching,
        Self::CatchAll,
        Self::Reporting,
        Self::Editable,
        Self::EditableAsync,
    ];

    pub fn test_name(self) -> &'static str {
        match self {
            Self::Expressions => "bdd",
            Self::Regexes => "regexes",
            Self::LooseRegexes => "loose_regexes",
            Self::CpuBound => "cpu_bound",
            Self::Sleeping => "sleeping",
            Self::Blocking => "blocking",
            Self::Attaching => "attaching",
            Self::CatchAll => "catch_all",
            Self::Reporting => "reporting",
            Self::Editable => "editable",
            Self::EditableAsync => "editable_async",
        }
    }

    pub fn is_editable(self) -> bool {
        matches!(self, Self::Editable | Self::EditableAsync)
    }

    /// The cargo feature of the package that they need.
    pub fn feature(self) -> Option<&'static str> {
        match self {
            Self::Sleeping => Some("tokio"),
            Self::Reporting => Some("reports"),
            _ => None,
        }
    }

    pub fn source(self, side: Side) -> String {
        let plain = |syntax| large_set(syntax, Signature::Plain);
        let functions = match self {
            Self::Editable if side == Side::RstestBdd => plain(Syntax::Placeholders) + CHECK_PLACEHOLDER + CHECK,
            Self::Expressions | Self::Reporting | Self::Editable => {
                plain(Syntax::Expression) + CHECK_EXPRESSION + CHECK
            }
            Self::EditableAsync => large_set(Syntax::Expression, Signature::AsyncResult) + CHECK_EXPRESSION + CHECK,
            Self::Regexes => plain(Syntax::Regex) + CHECK_REGEX + CHECK,
            Self::LooseRegexes => plain(Syntax::LooseRegex) + CHECK_REGEX + CHECK,
            Self::Blocking => [BLOCKING, CHECK_EXPRESSION, CHECK].concat(),
            Self::Attaching => [ATTACHING, CHECK_EXPRESSION, CHECK].concat(),
            Self::CpuBound => [CPU_BOUND, CHECK_EXPRESSION, CHECK].concat(),
            Self::Sleeping => [SLEEPING, CHECK_EXPRESSION, CHECK].concat(),
            Self::CatchAll => CATCH_ALL.to_owned(),
        };
        format!(
            "#![allow(dead_code, unused_imports, unused_variables)]\n\nmod checksum;\n\n{}\n\
             struct World {{\n    checksum: checksum::Checksum,\n}}\n\n{functions}\n{}\n",
            side.imports_and_derive(),
            side.main(self),
        )
    }
}

/// `source` with one more statement in one step. Like most real edits, it moves the lines below.
pub fn edited(source: &str) -> String {
    assert!(source.contains(EDITED_LINE), "the step to edit is gone");
    source.replace(EDITED_LINE, &format!("{EDITED_LINE}    std::hint::black_box(&world);\n"))
}

fn large_set(syntax: Syntax, signature: Signature) -> String {
    Definitions::generate().iter().map(|definition| definition.source(syntax, signature)).collect()
}
