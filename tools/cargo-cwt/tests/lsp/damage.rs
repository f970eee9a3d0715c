//! Damaged files and odd positions, thrown at every request.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::generated::{self, pick};
use crate::project::Project;
use crate::{cases, target_folder};

const FILES: [&str; 3] = ["features/a.feature", "features/b.feature.md", "tests/bdd.rs"];
const REQUESTS: [&str; 12] = [
    "completion",
    "hover",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "codeAction",
    "codeLens",
    "documentSymbol",
    "foldingRange",
    "formatting",
    "semanticTokens/full",
];
const SCRAPS: [&str; 28] = [
    "\n",
    "\r",
    "\r\n",
    " ",
    "\t",
    "\u{feff}",
    "\u{a0}",
    "\u{85}",
    "\0",
    "😀",
    "İ",
    "|",
    "\\",
    "<",
    "<v>",
    "\"",
    "\"\"\"\n",
    "```",
    "@",
    "#",
    "{",
    ")",
    "]",
    "# language: ja\n",
    "\nExamples:\n",
    "\nGiven ",
    "\nRule:",
    "#[path = \"bdd.rs\"] mod again;",
];
const NEW_NAMES: [&str; 7] =
    ["we buy {int}", "{word} it/is 😀(s)", "{string}", "{size} | <v>", r"^we (\d+)s?$", "", "{"];

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn no_text_or_position_is_a_fault() {
    let project = Project::with("damaged", "cwt::main!();");
    FILES[..2].iter().for_each(|path| project.write(path, ""));
    let mut client = Client::start(project.root(), &target_folder());
    FILES.iter().for_each(|path| _ = client.open(path));
    let mut answered = std::collections::BTreeSet::new();
    for seed in 0..cases(60) {
        let rng = &mut Rng::with_seed(seed);
        let rust =
            format!("cwt::main!();\n#[derive(cwt::Parameter)] enum Size {{ Small }}\n{}", generated::definitions(rng));
        let texts =
            [generated::feature(rng), as_markdown(&generated::feature(rng)), rust].map(|text| damaged(text, rng));
        FILES.iter().zip(&texts).for_each(|(path, text)| _ = client.edit("didChange", path, text));
        for method in REQUESTS.repeat(3) {
            let file = rng.usize(..FILES.len());
            let lines = texts[file].lines().count() as u32 + 2;
            let mut position = || {
                let [line, character] =
                    [lines, 40].map(|most| if rng.u8(..20) == 0 { u32::MAX } else { rng.u32(..most) });
                json!({ "line": line, "character": character })
            };
            let (position, range) = (position(), json!({ "start": position(), "end": position() }));
            let asked = json!({ "position": position, "range": range, "newName": pick(rng, NEW_NAMES) });
            if client.ask(method, FILES[file], asked.clone()).is_ok_and(|it| !it.is_null() && it != json!([])) {
                answered.insert(method);
            }
            assert!(client.faults.is_empty(), "seed {seed}, {method} {asked}: {:?}\n{}", client.faults, texts[file]);
        }
        client.request("cwt/scenarios", Value::Null).unwrap();
    }
    assert_eq!(answered, REQUESTS.into(), "the damage must leave each request something to do");
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn deep_nesting_is_no_crash() {
    let project = Project::with("nested", "cwt::main!();");
    let mut client = Client::start(project.root(), &target_folder());
    let open = "(".repeat(200_000);
    let close = ")".repeat(200_000);
    let rust = format!("#[given({open}{close})] fn a() {{}} #[given(\"b\")] fn b(_: {}u8) {{}}", "&".repeat(200_000));
    client.edit("didOpen", "tests/bdd.rs", &format!("cwt::main!();\n#[given(\"a\")] fn a() {{}}\n{rust}"));
    client.shut_down();
}

fn as_markdown(feature: &str) -> String {
    let line = |line: &str| match line.trim() {
        text if text.contains(':') => format!("## {text}\n"),
        text if text.starts_with('|') => format!("  {text}\n"),
        text if text.starts_with('@') => format!("`{text}`\n"),
        text if text.contains(" I ") => format!("* {text}\n"),
        text => format!("{}\n", text.replace("\"\"\"", "```")),
    };
    feature.lines().map(line).collect()
}

fn damaged(mut text: String, rng: &mut Rng) -> String {
    for _ in 0..pick(rng, [0, 1, 2, 12]) {
        let start = text.floor_char_boundary(if rng.u8(..10) == 0 { 0 } else { rng.usize(..=text.len()) });
        let end = text.floor_char_boundary(start + pick(rng, [0, 0, 0, 1, 5, 40, 400]));
        text.replace_range(start..end, pick(rng, SCRAPS));
    }
    text
}
