//! Times the language server on 500 definitions and 10,000 scenarios: `cargo bench -p cargo-cwt --bench lsp`.

#[path = "../tests/lsp/client.rs"]
mod client;
#[path = "../tests/lsp/project.rs"]
mod project;

use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use crate::client::Client;
use crate::project::Project;

const VERBS: [&str; 10] =
    ["adds", "removes", "counts", "ships", "orders", "returns", "weighs", "packs", "sells", "lists"];
const DEFINITIONS: usize = 500;
const DEFINITIONS_PER_FILE: usize = 100;
const FEATURES: usize = 200;
const SCENARIOS_PER_FEATURE: usize = 50;
const STEPS_PER_SCENARIO: usize = 8;
const STARTS: usize = 10;
const KEYSTROKES: usize = 200;
const FEATURE: &str = "features/0.feature";
const RUST: &str = "tests/steps/part0.rs";

fn main() {
    let project = suite();
    let start = || Client::start(project.root(), &project.root().join("target"));
    println!("{DEFINITIONS} definitions, {} scenarios of {STEPS_PER_SCENARIO} steps", FEATURES * SCENARIOS_PER_FEATURE);
    println!("{:58} {:>9} {:>9} {:>9}", "", "median", "95th", "goal");
    measure("start, until an open feature has its diagnostics", STARTS, "1 s", |_| {
        assert!(start().open(FEATURE).is_empty())
    });
    // To find a Rust file's unused definitions, the server must have resolved every step.
    measure("start, until every file is checked", STARTS, "1 s", |_| assert!(start().open(RUST).is_empty()));

    let mut client = start();
    let [feature, rust] = [FEATURE, RUST].map(|path| std::fs::read_to_string(project.root().join(path)).unwrap());
    let _ = (client.open(FEATURE), client.open(RUST));
    measure("a key in a feature, until its diagnostics", KEYSTROKES, "50 ms", |key| {
        assert_eq!(client.edit("didChange", FEATURE, &format!("{feature}    And step {key}")).len(), 1);
    });
    measure("a key in a Rust function, until its file's diagnostics", KEYSTROKES, "50 ms", |key| {
        assert!(client.edit("didChange", RUST, &rust.replacen("let ", &format!("let x{key}"), 1)).is_empty());
    });
    measure("a key in a pattern, until the open feature's diagnostics", KEYSTROKES, "50 ms", |key| {
        // The typed step becomes ambiguous, and its message names the new function, which shows that it is up to date.
        let text = format!(
            "{rust}#[cwt::step(\"step {{int}}\")]\nfn typed_{key}(_: i64) {{}}\n#[cwt::step(\"step {{}}\")] fn any(_: &str) {{}}"
        );
        let changed = json!({ "uri": client.uri(RUST) });
        let uri = client.uri(FEATURE);
        client
            .notify("textDocument/didChange", json!({ "textDocument": changed, "contentChanges": [{ "text": text }] }));
        let name = format!("typed_{key}");
        client.wait_for("textDocument/publishDiagnostics", |it| it["uri"] == uri && it.to_string().contains(&name));
    });
    measure("a key in a pattern, until every file is checked", KEYSTROKES / 4, "", |key| {
        assert_eq!(
            client.edit("didChange", RUST, &format!("{rust}#[cwt::step(\"new {key}\")] fn new() {{}}")).len(),
            1
        );
    });
    // A line is not offered the definition that it matches already, so this one is emptied.
    client.edit("didChange", FEATURE, &feature.replacen(feature.lines().nth(3).unwrap(), "    Given ", 1));
    measure("completion of a step", KEYSTROKES / 4, "", |_| {
        let list = client.ask("completion", FEATURE, json!({ "position": { "line": 3, "character": 10 } })).unwrap();
        assert!(list["items"].as_array().unwrap().len() >= DEFINITIONS);
    });
    client.shut_down();
}

fn measure(what: &str, times: usize, goal: &str, mut work: impl FnMut(usize)) {
    let time = |number| {
        let start = Instant::now();
        work(number);
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..times).map(time).collect();
    times.sort();
    let at = |percent: usize| format!("{:.1} ms", times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3);
    println!("{what:58} {:>9} {:>9} {goal:>9}", at(50), at(95));
}

fn wording(definition: usize, number: &str, text: &str) -> String {
    format!("the clerk {} {number} of kind{} for {text}", VERBS[definition % VERBS.len()], definition / VERBS.len())
}

fn suite() -> Project {
    let parts = 0..DEFINITIONS / DEFINITIONS_PER_FILE;
    let modules: String = parts.clone().map(|part| format!("    mod part{part};\n")).collect();
    let project = Project::with("large", &format!("mod steps {{\n{modules}}}\ncwt::main!();\n"));
    for part in parts {
        let function = |number| {
            let pattern = match number % 10 {
                0 => format!("regex = r#\"^{}$\"#", wording(number, r"(\d+)", r#""([^"]*)""#)),
                _ => format!("{:?}", wording(number, "{int}", "{string}")),
            };
            let body = "    let total = count + name.len() as i64;\n    assert!(total > 0, \"{name} has {count}\");";
            format!(
                "/// Step {number}.\n#[cwt::step({pattern})]\nfn step_{number}(count: i64, name: &str) {{\n{body}\n}}\n\n"
            )
        };
        let rust: String = (part * DEFINITIONS_PER_FILE..).take(DEFINITIONS_PER_FILE).map(function).collect();
        project.write(format!("tests/steps/part{part}.rs"), &rust);
    }
    let mut rng = Rng::with_seed(0);
    for file in 0..FEATURES {
        let mut text = format!("Feature: Number {file}\n");
        for scenario in 0..SCENARIOS_PER_FEATURE {
            text += &format!("\n  Scenario: Number {scenario}\n");
            for keyword in ["Given", "When", "Then", "And"].into_iter().cycle().take(STEPS_PER_SCENARIO) {
                let number = rng.u32(1..1000).to_string();
                let name = format!("\"name {}\"", rng.u32(..1000));
                text += &format!("    {keyword} {}\n", wording(rng.usize(..DEFINITIONS), &number, &name));
            }
        }
        project.write(format!("features/{file}.feature"), &text);
    }
    project
}
