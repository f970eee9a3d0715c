//! Which definitions and suites are found.

use std::sync::Arc;

use cwt_project::records::{RecordedPlace, RecordedStep, StepRecord};

use super::{Fixture, shown};

#[test]
fn every_way_to_write_a_step_is_read() {
    let fixture = Fixture::new(
        r#"
//- main.rs
use cwt::{given, when as act};
use cwt as bdd;
use steps as _;
mod outer;
#[path = "odd/place.rs"] mod placed;
#[given("a")] fn a() {}
#[act(expr = "b")] pub async fn b() {}
#[bdd::step(regex = "c")] pub(crate) fn c() {}
mod inline { use super::*; #[act("d", within = 2)] fn d() {} }
#[derive(Debug, cwt::Parameter)] enum Colour { DarkRed }
cwt::parameter!(std::net::Ipv4Addr, name = "ip", regex = r"[\d.]+");
cwt::main!();
//- outer.rs
mod inner;
//- outer/inner/mod.rs
#[cwt::then("e {colour} {ip}")] fn e(_: Colour, _: Ipv4Addr) {}
//- odd/place.rs
#[cfg(test)] #[cwt::given("^f$")] fn f() {}
//- steps/lib.rs
#[cwt::given("g")] fn g() {}
//- a.feature
Feature: A
Scenario: B
* a
* b
* c
* d
* e Dark Red 1.2.3.4
* f
* g
"#,
    );
    fixture.assert_clean();
}

#[test]
fn what_the_program_would_not_have_is_left_out() {
    let fixture = Fixture::new(
        r#"
//- main.rs
use cucumber::when;
// #[cwt::given("a")] fn a() {}
#[when("b")] fn b() {}
#[cfg(not(test))] mod off { #[cwt::given("c")] fn c() {} }
macro_rules! never { () => { #[cwt::given("d")] fn d() {} } }
cwt::main!();
//- stray.rs
#[cwt::given("e")] fn e() {}
//- steps/lib.rs
#[cwt::given("f")] fn f() {}
//- a.feature
Feature: A
Scenario: B
* a
* b
* c
* d
* e
* f
"#,
    );
    assert_eq!(fixture.problems("a.feature"), ["a", "b", "c", "d", "e", "f"].map(|step| format!("undefined: {step}")));
}

#[test]
fn a_half_typed_function_hides_no_step() {
    for typed in ["let x = ;", "call(1, ", "let name = \"Zoë", "if ready {", "list[", "}", "'"] {
        let rust = format!("#[given(\"a\")]\nfn a() {{\n    {typed}\n}}\n#[given(\"b\")]\nfn b() {{}}");
        assert_eq!(Fixture::with(&rust, "Given a\nAnd b").problems("a.feature"), [""; 0], "{typed}");
    }
}

#[test]
fn each_suite_has_its_own_features_and_definitions() {
    let fixture = Fixture::new(
        r#"
//- main.rs
mod direct { #[cwt::given("a")] fn a() {} #[cwt::given("b")] fn b() {} }
mod http { #[cwt::given("a")] fn a() {} }
fn main() -> cwt::Outcome {
    cwt::Runner::new()
        .features("a.feature")
        .suite(cwt::Suite::new("lib").definitions(cwt::Definitions::in_module("bdd::direct")))
        .suite(cwt::Suite::new("http").definitions(cwt::Definitions::in_module(concat!(module_path!(), "::http"))))
        .run()
}
//- a.feature
Feature: A
Scenario: B
Given a
And b
//- other.feature
Feature: Other
Scenario: C
Given c
"#,
    );
    let problems = fixture.analysis.problems("a.feature".as_ref());
    assert_eq!(problems.iter().map(|it| &it.message).collect::<Vec<_>>(), ["undefined step in `bdd::http`: b"]);
    assert_eq!(fixture.problems("other.feature"), ["not-run: Feature: Other"]);
    let tests = fixture.analysis.tests();
    assert_eq!(tests[1].features[0].test.children[0].test_name.as_deref(), Some("http::a.feature::B"));
}

#[test]
fn a_record_adds_what_macros_make_and_nothing_that_is_gone() {
    let mut fixture =
        Fixture::with("\n\nmake!(\"made\");\n#[given(\"new\")] fn new() {}", "* made$0\n* old\n* gone\n* far");
    let step = |pattern: &str, module: &str, file: &str, text: &str| RecordedStep {
        attribute: "given".into(),
        pattern: pattern.into(),
        is_regex: false,
        function: pattern.into(),
        function_number: 0,
        signature: Vec::new(),
        doc: String::new(),
        place: RecordedPlace { file: file.into(), line: 2, text: text.into(), module: module.into() },
    };
    let steps = vec![
        step("made", "bdd", "main.rs", "make!(\"made\");"),
        step("old", "bdd", "main.rs", "#[given(\"new\")] fn new() {}"),
        step("gone", "bdd", "main.rs", "make!(\"gone\");"),
        step("far", "published", "registry/lib.rs", ""),
    ];
    let record = StepRecord { steps, parameter_types: Vec::new() };
    fixture.project.targets[0].recorded_steps = Some(Arc::new(record));
    fixture.update();
    assert_eq!(fixture.problems("a.feature"), ["undefined: old", "undefined: gone"]);
    assert_eq!(shown(&fixture.analysis.go_to_definition(&fixture.path, fixture.offset)), ["main.rs: make!(\"made\");"]);
    assert!(fixture.analysis.rename(&fixture.path, fixture.offset, "other").unwrap_err().contains("made by a macro"));
}

#[test]
fn typing_in_a_function_resolves_no_step_again() {
    let mut fixture = Fixture::with("#[given(\"a\")] fn a() { w }", "Given a");
    let member = |fixture: &Fixture| std::rc::Rc::clone(fixture.analysis.suites[0].members.values().next().unwrap());
    let before = member(&fixture);
    fixture.write("main.rs", format!("\n\n{}", fixture.text("main.rs").replace("{ w }", "{ work() }")));
    assert!(std::rc::Rc::ptr_eq(&before, &member(&fixture)));
    fixture.write("main.rs", fixture.text("main.rs").replace("\"a\"", "\"b\""));
    assert_eq!(fixture.problems("a.feature"), ["undefined: a"]);
}

/// The problems of `specs/a.feature`, which has one undefined step, and how many suites an editor can run.
fn found_with(main: &str, library: &str) -> (Vec<String>, usize) {
    let rust = format!("//- main.rs\n{main}\n//- steps/lib.rs\n{library}\n");
    let fixture = Fixture::new(
        &(rust + "//- specs/a.feature\nFeature: A\nScenario: B\n* x\n//- b.feature\nFeature: B\nScenario: C\n* y"),
    );
    assert_eq!(fixture.problems("b.feature"), ["not-run: Feature: B"], "{main}");
    let suites = fixture.analysis.tests().len();
    assert_eq!(fixture.analysis.runnables("specs/a.feature".as_ref()).is_empty(), suites == 0, "{main}");
    (fixture.problems("specs/a.feature"), suites)
}

#[test]
fn a_runner_is_found_in_a_macro_and_in_a_step_library() {
    let run = r#"cwt::Runner::new().features("specs").run()"#;
    let library = format!("pub fn all() {{ {run}.exit() }}\npub fn other() {{ cwt::Runner::new().run().exit() }}");
    for (main, library) in [
        (&*format!("#[tokio::main] async fn main() {{ async {{ assert!({run}.is_success()) }}.await; }}"), ""),
        ("fn main() { steps::all() }", &library),
        ("steps::main!(\"specs\");", "pub use cwt::main;"),
    ] {
        assert_eq!(found_with(main, library), (vec!["undefined: x".to_owned()], 1), "{main}");
    }
    assert_eq!(found_with("fn main() { steps::seed() }", &library), (vec!["not-run: Feature: A".to_owned()], 0));
}

#[test]
fn a_runner_with_arguments_of_its_own_is_checked_and_has_no_lens() {
    let run = r#"assert!(cwt::Runner::new().args(["specs", "-t", "b.feature"]).run().is_success())"#;
    for main in [format!("#[test] fn features() {{ {run} }}"), format!("fn main() {{ {run} }}")] {
        assert_eq!(found_with(&main, ""), (vec!["undefined: x".to_owned()], 0), "{main}");
    }
}
