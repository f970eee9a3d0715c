//! Seeded workspaces, whose few words make undefined and ambiguous steps common.

use fastrand::Rng;

use crate::project::Project;

const WORDS: [&str; 4] = ["eat", "sell", "café", "买"];
/// A piece of an expression, the type that takes it, and texts that may or may not match it.
const ARGUMENTS: [(&str, &str, [&str; 3]); 6] = [
    ("{int}", "i64", ["1", "-20", "1.5"]),
    ("{word}", "&str", ["x", "😀", "7"]),
    ("{string}", "&str", ["\"a b\"", "''", "\"x\""]),
    ("{size}", "String", ["small", "Very Big", "huge"]),
    ("{unknown}", "String", ["x", "1", "small"]),
    ("{float}", "f64", ["2", "0.5", "x"]),
];

/// A member `one` with named suites, and a member `two` that shares a library with it.
pub fn workspace(rng: &mut Rng) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = [\"one\", \"two\", \"shared\"]\nresolver = \"3\"\n");
    project.package("shared", "shared-steps", "");
    let size = "#[derive(cwt::Parameter)]\npub enum Size { Small, VeryBig }";
    project.write("shared/src/lib.rs", &format!("{size}\n{}", definitions(rng)));
    let rest =
        "library = { package = \"shared-steps\", path = \"../shared\" }\n[[test]]\nname = \"bdd\"\nharness = false";
    project.package("one", "one", rest);
    project.package("two", "two", rest);
    let suite =
        |name| format!(".suite(cwt::Suite::new({name:?}).definitions(cwt::Definitions::in_module(\"bdd::{name}\")))");
    let main = format!("fn main() -> cwt::Outcome {{ cwt::Runner::new(){}{}.run() }}", suite("left"), suite("right"));
    project.write(
        "one/tests/bdd/main.rs",
        &format!("use library as _;\nmod left;\nmod right {{\n{}}}\n{main}", definitions(rng)),
    );
    project.write("one/tests/bdd/left.rs", &format!("{}mod inner;", definitions(rng)));
    project.write("one/tests/bdd/left/inner.rs", &definitions(rng));
    let link = if rng.bool() { "use library as _;" } else { "" };
    project.write("two/tests/bdd.rs", &format!("{link}\n{}cwt::main!(\"specs/**/*.feature\");", definitions(rng)));
    for folder in ["one/features", "one/features/more", "two/specs/deep", "two/features"] {
        (0..3).for_each(|number| project.write(format!("{folder}/{number}.feature"), &feature(rng)));
    }
    project
}

/// The items of one module.
pub fn definitions(rng: &mut Rng) -> String {
    let mut rust = "#[allow(unused_imports)]\nuse cwt::{given, then as check};\n".to_owned();
    for number in 0..rng.usize(3..10) {
        let word = pick(rng, WORDS);
        let (argument, kind, _) = pick(rng, ARGUMENTS);
        rust +=
            pick(rng, ["", "", "", "/// A step.\n", "#[cfg(any())]\n", "#[cfg(all(not(any()), debug_assertions))]\n"]);
        for _ in 0..pick(rng, [1, 1, 2]) {
            let pattern = match rng.u8(..4) {
                0 => format!(r#"regex = r"^I {word} (\d+)$""#),
                1 => format!(r#"expr = "I/we {word}(s) {argument}""#),
                _ => format!(r#""I {word} {argument}""#),
            };
            rust += &format!("#[{}({pattern})]\n", pick(rng, ["given", "cwt::when", "check", "::cwt::step"]));
        }
        rust += &format!("fn step_{number}(_: {kind}) {{ () }}\n");
    }
    rust
}

pub fn feature(rng: &mut Rng) -> String {
    let value = |rng: &mut Rng| {
        let (.., values) = pick(rng, ARGUMENTS);
        pick(rng, values)
    };
    let steps = |rng: &mut Rng, placeholder: Option<&'static str>| -> String {
        let step = |_| {
            let keyword = if rng.u8(..60) == 0 { "Gvien" } else { pick(rng, ["Given", "When", "Then", "And", "*"]) };
            let argument = placeholder.filter(|_| rng.bool()).unwrap_or_else(|| value(rng));
            let below = pick(rng, ["", "", "", "      | a | b |\n", "      \"\"\"\n      text\n      \"\"\"\n"]);
            format!("    {keyword} I {} {argument}\n{below}", pick(rng, WORDS))
        };
        (0..2).map(step).collect()
    };
    let mut text = format!("Feature: F\n  Background:\n{}", steps(rng, None));
    for _ in 0..rng.usize(1..6) {
        text += pick(rng, ["", "", "", "  @smoke\n", "  @Serial\n", "  # a remark\n", "  Rule: R\n"]);
        if rng.bool() {
            text += &format!("  Scenario: S\n{}", steps(rng, None));
        } else {
            text += &format!("  Scenario Outline: O <v>\n{}    Examples:\n      | v |\n", steps(rng, Some("<v>")));
            (0..rng.usize(..4)).for_each(|_| text += &format!("      | {} |\n", value(rng)));
        }
    }
    if rng.u8(..4) == 0 { text.replace('\n', "\r\n") } else { text }
}

pub fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}
