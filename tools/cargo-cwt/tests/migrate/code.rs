//! Source before and after, and what is left to the user.

use crate::Package;

#[track_caller]
pub fn ports(before: &str, after: &str) -> Package {
    let package = Package::with_steps(before);
    package.migrate().exits(0);
    assert_eq!(package.read("tests/bdd.rs"), after);
    package
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_example_in_the_manual_is_what_the_tool_writes() {
    let page = include_str!("../../../../docs/porting-cucumber-rs.md").replace("\r\n", "\n");
    let block = |fence: &str| page.split_once(fence).unwrap().1.split_once("```").unwrap().0.to_owned();
    let package = ports(&block("```rust,ignore\n"), &block("```rust,no_run\n"));
    assert!(
        package.read("Cargo.toml").contains(r#"cwt-bdd = { git = "https://example.org/cwt", features = ["tokio"] }"#)
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn imports_keep_their_shape_and_other_crates_keep_their_names() {
    ports(
        "use {\n  cucumber::{\n    given, // first\n    gherkin::{Step as S, Table},\n    World as _,\n  },\n  other::then,\n};\n\
         #[then(\"a (b)\")]\nfn theirs(w: &mut W) {}\n\
         #[cucumber::when(\"a (b)\")]\nfn ours(w: &mut W, step: &cucumber::gherkin::Step) {}\n\
         fn mine(step: &Step, s: &S) { step.value.len() + s.value.len(); }\n",
        "use {\n  cwt::{\n    given, // first\n    Step as S, Table,\n  },\n  other::then,\n};\n\
         #[then(\"a (b)\")]\nfn theirs(w: &mut W) {}\n\
         #[cwt::when(r\"a \\(b\\)\")]\nfn ours(w: &mut W, step: &cwt::Step) {}\n\
         fn mine(step: &Step, s: &S) { step.value.len() + s.text().len(); }\n",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_module_has_the_names_of_its_parent() {
    let package = Package::with_steps("use cucumber::{gherkin::Step, given};\n#[path = \"x/y.rs\"]\nmod steps;\n");
    package
        .write("tests/x/y.rs", "use super::*;\n#[given(\"1/2\")]\nfn f(w: &mut W, step: &Step) { g(&step.value); }\n");
    package.migrate().exits(0);
    assert_eq!(
        package.read("tests/x/y.rs"),
        "use super::*;\n#[given(r\"1\\/2\")]\nfn f(w: &mut W, step: &Step) { g(step.text()); }\n"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_variable_that_hides_a_table_keeps_its_field() {
    ports(
        "use cucumber::gherkin::Table;\nfn f(t: &Table) { { let t = grid(); t.rows; } all.map(|t| t.rows); t.rows.clone(); }\n",
        "use cwt::Table;\nfn f(t: &Table) { { let t = grid(); t.rows; } all.map(|t| t.rows); t.raw().to_vec(); }\n",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_hand_written_world_gets_a_fixture() {
    ports(
        "\
use async_trait::async_trait;
use cucumber::{World, WorldInit};

#[derive(WorldInit)]
struct Shop;

#[async_trait(?Send)]
impl World for Shop {
  type Error = Fault;

  // Opens at nine.
  async fn new() -> Result<Self, Self::Error> { Ok(Self::new()) }
}

impl Shop { fn new() -> Self { Self } }
",
        "
struct Shop;

impl Shop {
  // Opens at nine.
  pub(crate) async fn new_world() -> Result<Self, Fault> { Ok(Self::new()) }
}

#[cwt::fixture]
async fn shop_fixture() -> std::result::Result<Shop, String> {
  Shop::new_world().await.map_err(|error| format!(\"{error:#}\"))
}

impl Shop { fn new() -> Self { Self } }
",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_hand_written_parameter_becomes_a_macro_call() {
    ports(
        "impl cucumber::Parameter for Hue {\n    const NAME: &'static str = \"hue\";\n    const REGEX: &'static str = \"red|blue\";\n}\n",
        "cwt::parameter!(Hue, name = \"hue\", regex = \"red|blue\");\n",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_builder_becomes_settings_and_its_comments_stay() {
    let package = Package::with_main(
        "// One at a time.\n    W::cucumber().max_concurrent_scenarios(1).retries(2).fail_fast().run_and_exit(\"f\").await;",
    );
    package.write(".config/cwt.toml", "[profile.ci] # ours\nquiet = true\n").migrate().exits(0);
    assert!(package.read("tests/bdd.rs").ends_with("struct W;\n// One at a time.\ncwt::main!(\"f\");\n"));
    assert_eq!(
        package.read(".config/cwt.toml"),
        "[profile.ci] # ours\nquiet = true\n\n[profile.default]\ntest-threads = 1\nretry = 2\nfail-fast = true\n"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn only_a_writer_that_cwt_lacks_is_listed() {
    let with_writer =
        |writer| Package::with_main(&format!("W::cucumber().with_writer({writer}).run(\"f\").await;")).migrate();
    with_writer("writer::Libtest::or_basic()").exits(0);
    with_writer("writer::Basic::raw(io::stdout(), Coloring::Never, 0).summarized()").exits(0);
    with_writer("Dots::new(io::stdout())").exits(1).says("`with_writer(…)` has been left out");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_result_that_main_looks_at_is_still_looked_at() {
    let package =
        Package::with_main("let ran = W::cucumber().run(\"f\").await;\n    if ran.execution_has_failed() { panic!() }");
    package.migrate().exits(0);
    let expected = "let ran = cwt::Runner::new().features(\"f\").run();\n    if !ran.is_success() { panic!() }";
    assert!(package.read("tests/bdd.rs").contains(expected));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_failure_is_not_lost_to_an_exit() {
    let package = Package::with_main("W::cucumber().run(\"f\").await;\n    std::process::exit(0);");
    package.migrate().exits(0);
    assert!(package.read("tests/bdd.rs").contains("assert!(cwt::Runner::new().features(\"f\").run().is_success());"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn each_world_keeps_its_own_steps() {
    let steps = |world| format!("#[derive(cucumber::World)]\nstruct {world};\n");
    let main = "async fn main() { A::run(\"f\").await; B::run(\"g\").await; }\n";
    let package = Package::with_steps(&(steps("A") + &steps("B") + main));
    package.migrate().exits(0);
    package.assert_has("tests/bdd.rs", r#".definitions(cwt::Definitions::for_state::<B>()).features("g").run()"#);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn code_that_changes_the_process_stays_on_one_thread() {
    let package =
        Package::with_steps("#[cucumber::given(\"x\")]\nfn x(w: &mut W) {\n    std::env::set_var(\"A\", \"b\");\n}\n");
    package.migrate().exits(0).says("note: tests/bdd.rs:3: cucumber-rs ran all scenarios on one thread");
    assert_eq!(package.read(".config/cwt.toml"), "[profile.default]\ntest-threads = 1\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_module_of_ones_own_named_cucumber_is_left_alone() {
    let library = "mod cucumber { pub struct Salad; }\npub use cucumber::Salad;\nfn f() { cucumber::Salad; }\n";
    let package = Package::with_steps("mod cucumber {\n    use cucumber::given;\n}\n");
    package.write("src/lib.rs", library).migrate().exits(0);
    assert_eq!(package.read("src/lib.rs"), library);
    assert_eq!(package.read("tests/bdd.rs"), "mod cucumber {\n    use cwt::given;\n}\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn any_type_fits_where_a_world_was_asked_for() {
    ports(
        "use cucumber::{World, codegen::WorldInventory};\nfn f<T: World + WorldInventory + Debug>() {}\n",
        "fn f<T: 'static + Debug>() {}\n",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_step_that_relies_on_how_tasks_were_run_is_listed() {
    let with_body =
        |body| Package::with_steps(&format!("#[cucumber::when(\"x\")]\nasync fn x(w: &mut W) {{ {body} }}\n"));
    for (body, said) in [
        ("assert!(thread::spawn(job).join().is_err());", "cwt::allow_panic"),
        ("w.result = thread::spawn(|| panic!()).join();", "cwt::allow_panic"),
        ("assert!(tokio::spawn(job()).await.unwrap_err().is_panic());", "cwt::allow_panic"),
        ("tokio::spawn(async { job().await });", "within = SECONDS"),
    ] {
        with_body(body).migrate().exits(1).says(said);
    }
    for body in [
        "thread::spawn(job).join().unwrap();",
        "tokio::spawn(job()); ready().await;",
        "let socket = TcpListener::bind(any).await?; tokio::spawn(serve(socket));",
        "command.spawn();",
    ] {
        with_body(body).migrate().exits(0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_task_is_not_listed_if_the_next_step_always_polls() {
    let with_steps = |steps: &str| {
        let package = Package::with_steps(
            "#[cucumber::when(\"x\")]\nasync fn x(w: &mut W) { tokio::spawn(job()); }\n\
             #[cucumber::then(\"soon\")]\nasync fn soon(w: &mut W) { w.wait().await }\n\
             #[cucumber::then(\"now\")]\nasync fn now(w: &mut W) { beat(); w.ask().await }\n\
             fn beat() { thread::spawn(|| loop { sleep(PAUSE) }); }\n\
             impl W { async fn wait(&self) { while !self.is_done() { sleep(PAUSE).await } } async fn ask(&self) {} }\n",
        );
        package
            .write("features/a.feature", format!("Feature: F\nScenario: S\nWhen x\nThen soon\nScenario: T\n{steps}"));
        package.migrate()
    };
    with_steps("When x\nThen soon\nAnd now").exits(0);
    for steps in ["When x\nThen now\nAnd soon", "When x\nThen undefined", "When x\nScenario: U\nThen soon"] {
        with_steps(steps).exits(1).says("within = SECONDS");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_value_that_cannot_be_kept_is_listed_at_its_new_line() {
    let package = Package::with_steps(
        "use cucumber::World;\n\
         #[derive(cucumber::Parameter)]\n#[param(regex = \"<(a)>|<(b)>\")]\nstruct Mark;\n\
         #[cucumber::given(expr = \"{mark}\")]\nfn mark(w: &mut W, mark: Mark) {}\n\
         #[cucumber::given(expr = \"say {string}\")]\nfn say(w: &mut W, text: String) {}\n\
         #[cucumber::given(\"data\")]\nfn data(w: &mut W, step: &cucumber::gherkin::Step) { step.docstring(); }\n\
         macro_rules! more { () => { #[given(\"x\")] fn x() {} } }\n\
         use cucumber::writer;\nfn f() { writer::Json::new(); }\n",
    );
    let steps = "Given say \"\\\"\"\nAnd say 'a'\nAnd data\n\"\"\"json\n1\n\"\"\"\n";
    package.write("features/a.feature", format!("Feature: F\n@timeout(3)\nScenario: S\n{steps}"));
    let ran = package.migrate().exits(1).says("6 things are to do");
    ran.says("bdd.rs:4: the `FromStr` of `{mark}`")
        .says("bdd.rs:8: cwt would pass this step other values")
        .says("bdd.rs:13: a doc string that has a media type")
        .says("bdd.rs:16: the steps in this macro")
        .says("bdd.rs:19: cwt has no `cucumber::writer`")
        .says("a.feature:2: `@timeout(3)` was an ordinary tag");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn an_empty_doc_string_keeps_its_one_line_break_beside_one_with_a_media_type() {
    let package = Package::with_steps("fn text(step: &cucumber::gherkin::Step) { step.docstring(); }\n");
    package
        .write("a.feature", "Feature: F\nScenario: S\nGiven a\n```\n```\nAnd b\n```json\n1\n```\n")
        .migrate()
        .exits(1);
    assert!(package.read("tests/bdd.rs").contains(r#"if text.is_empty() { "" } else { "\n" }"#));
}
