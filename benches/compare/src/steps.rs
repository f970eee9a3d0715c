//! The test binaries of each package, and their Rust source.

use crate::definitions::{Definitions, Syntax};
use crate::side::Side;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Steps {
    Expressions,
    Regexes,
    CpuBound,
    Sleeping,
    CatchAll,
    /// A copy of `Expressions` for timing builds, so that editing it spoils no other row's build.
    Editable,
}

const CHECK_EXPRESSION: &str = r#"#[then(expr = "the checksum is {int}")]"#;
const CHECK_REGEX: &str = r#"#[then(regex = r"^the checksum is (\d+)$")]"#;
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
    pub const ALL: [Self; 6] =
        [Self::Expressions, Self::Regexes, Self::CpuBound, Self::Sleeping, Self::CatchAll, Self::Editable];

    pub fn test_name(self) -> &'static str {
        match self {
            Self::Expressions => "bdd",
            Self::Regexes => "regexes",
            Self::CpuBound => "cpu_bound",
            Self::Sleeping => "sleeping",
            Self::CatchAll => "catch_all",
            Self::Editable => "editable",
        }
    }

    pub fn is_async(self) -> bool {
        self == Self::Sleeping
    }

    pub fn source(self, side: Side) -> String {
        let functions = match self {
            Self::Expressions | Self::Editable => large_set(Syntax::Expression) + CHECK_EXPRESSION + CHECK,
            Self::Regexes => large_set(Syntax::Regex) + CHECK_REGEX + CHECK,
            Self::CpuBound => [CPU_BOUND, CHECK_EXPRESSION, CHECK].concat(),
            Self::Sleeping => [SLEEPING, CHECK_EXPRESSION, CHECK].concat(),
            Self::CatchAll => CATCH_ALL.to_owned(),
        };
        format!(
            "#![allow(dead_code, unused_imports)]\n\nmod checksum;\n\n{}\n\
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

fn large_set(syntax: Syntax) -> String {
    Definitions::generate().iter().map(|definition| definition.source(syntax)).collect()
}
