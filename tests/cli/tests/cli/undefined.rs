//! What is said about undefined steps, and about which definition answers a step.

use crate::project::{Project, Ran};

/// Runs these lines of a feature with the definitions in `market`.
fn run(scenarios: &str, arguments: &[&str]) -> Ran {
    Project::with(&format!("Feature:\nScenario:\n{scenarios}")).run_with(("PROBE", "market"), arguments)
}

/// The attributes of the new functions.
fn attributes(scenarios: &str) -> Vec<String> {
    run(scenarios, &[]).exits(1).stdout.lines().filter(|line| line.starts_with("#[")).map(String::from).collect()
}

#[track_caller]
fn assert_patterns(scenarios: &str, patterns: &[&str]) {
    let expected: Vec<_> = patterns.iter().map(|pattern| format!("#[when(\"{pattern}\")]")).collect();
    assert_eq!(attributes(scenarios), expected);
}

fn outline(step: &str, rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("| {row} |\n")).collect();
    format!("Given the market is open\nScenario Outline:\nWhen {step}\nExamples:\n{rows}")
}

#[test]
fn a_snippet_uses_the_user_s_types_but_none_that_takes_any_word() {
    run("When Ann sells 3 Fully Ripe evergreen plums at 2.50 or 2.505", &[])
        .says("#[when(\"Ann sells {int} {ripeness} evergreen plums at {price} or {float}\")]")
        .says("(number1: i64, ripeness2: Ripeness, price3: f32, number4: f64)");
}

#[test]
fn an_outline_gets_one_definition_with_the_narrowest_type_for_each_column() {
    let rows = ["a | b | c | d | e | f", "1 | 1 | green | Ann | x | \"y z\"", "-2 | .5 | fully ripe | Bo | x y | 'z'"];
    assert_patterns(
        &outline("I mix <a>kg, <b>, <c>, <d>, <e>, <f>, \"<e>\", <g> and 7", &rows),
        &["I mix {int}kg, {float}, {ripeness}, {word}, {}, {string}, {string}, <g> and {int}"],
    );
    assert_patterns(&outline("I say \"<a>\"", &["a", "hi", "a \"b\""]), &[r#"I say \"{}\""#]);
    assert_patterns(&outline("<a>", &["a", "I sing", "I dance"]), &["I sing", "I dance"]);
}

#[test]
fn a_step_that_an_outline_s_pattern_matches_shares_its_definition() {
    let scenarios = outline("I sell <a>", &["a", "figs", "plums"]) + "Scenario:\nThen I sell pears\n| a |";
    assert_eq!(attributes(&scenarios), ["#[when(\"I sell {word}\")]", "#[then(\"I sell {word}\")]"]);
    run(&scenarios, &[]).says(" table: Option<&cwt::Table>");
}

#[test]
fn units_versions_and_dates_stay_whole() {
    let text = "I get 2.5kg of v1.2 on 2024-01-31 at 10:30 for 1,000 from 1.2.3";
    assert_patterns(&format!("When {text}"), &[text]);
    assert_patterns("When I pay $5, -3% or .5 (2).", &[r"I pay ${int}, {int}% or {float} \\({int})."]);
    assert_patterns("When v2 is due 31/01/2024.\nAnd v2 is due 2024-02-01.", &["v2 is due {word}."]);
}

#[test]
fn every_script_is_printed_as_it_is() {
    assert_patterns(
        "When मैं 3 डिब्बे खोलता हूँ\nAnd เปิดกล่องนี้\nAnd 我有3个",
        &["मैं {int} डिब्बे खोलता हूँ", "เปิดกล่องนี้", "我有{int}个"],
    );
    run("When मैं अंजीर खरीदता हू", &[]).says("// nearest definition: #[when(\"मैं अंजीर खरीदता हूँ\")]");
}

#[test]
fn a_decimal_where_a_definition_takes_a_whole_number_says_to_widen_it() {
    (run("Given I have 2.5 figs in 1 basket", &[]).exits(1).never_says("pending!"))
        .says("//   #[given(\"I have {int} figs in {int} basket(s)\")]  tests/cli/src/market.rs:")
        .says("// Widen it, and take an `f64`:\n//   #[given(\"I have {float} figs in {int} basket(s)\")]\n");
    run("Given I have 2.5 figs in 1 basket\nAnd I have 2 figs in 1.5 baskets", &[])
        .says("//   #[given(\"I have {float} figs in {float} basket(s)\")]\n");
    run("Given the stall is 2.5 metres wide", &[]).says("Widen its regex").never_says("pending!");
}

#[test]
fn a_snippet_never_matches_a_step_that_has_a_definition() {
    // No selected step uses the definition, but one that is not selected may.
    assert_eq!(attributes("Given I am served as \"guest\""), [r#"#[given("I am served as \"guest\"")]"#]);
    run("Given I am served as \"guest\"", &[]).says("// a more general pattern would clash with #[given(\"I am served");
    // A `Given` keeps its own definition, and a `*` would not.
    assert_eq!(attributes("Then I am served as \"guest\""), ["#[then(\"I am served as {string}\")]"]);
    assert_eq!(
        attributes("* I am served as \"admin\"\nThen I am served as \"guest\""),
        [r#"#[then("I am served as \"guest\"")]"#]
    );
    (run("* the market is open\nThen the market is open", &[]).never_says("pending!"))
        .says("add this to it:\n//   #[then(\"the market is open\")]");
}

#[test]
fn a_step_that_is_a_definition_s_own_pattern_is_shown_the_escapes() {
    for (step, escaped) in [
        ("I call draw(pen, paper)", r#"#[when("I call draw\\(pen, paper)")]"#),
        ("I pay 3 in/out (cash)", r#"#[when("I pay {int} in\\/out \\(cash)")]"#),
        ("I ask: how much?", r#"#[when(regex = r"^I ask: how much\?$")]"#),
    ] {
        run(&format!("When {step}"), &[])
            .exits(1)
            .says(&format!("escape them:\n//   {escaped}"))
            .never_says("pending!");
    }
    run("When I call draw(pen, paper)", &["--report", "junit:-"]).says("some characters have a meaning in a pattern");
}

#[test]
fn the_nearest_definition_is_one_small_repair_away() {
    for (step, pattern) in [
        ("Then the reciept should list \"figs\"", "the receipt should list {string}"),
        ("Then the receipt must list \"two figs\"", "the receipt should list {string}"),
        ("Then The receipt  should list \"figs\".", "the receipt should list {string}"),
        ("Then receipt should list \"figs\"", "the receipt should list {string}"),
        ("Given I have 3 figs in 2 crates", "I have {int} figs in {int} basket(s)"),
        ("Then the smal scales show the weight", "the small scales show the weight"),
    ] {
        let ran = run(step, &[]).exits(1);
        let line = ran.stdout.lines().find(|line| line.starts_with("// nearest definition: "));
        assert!(line.is_some_and(|line| line.contains(pattern)), "{ran:?}");
    }
}

#[test]
fn no_definition_is_named_where_the_step_may_well_be_a_new_one() {
    for step in [
        "Then the receipt should not list \"figs\"",
        "When I decrease the price of \"figs\"",
        "Then the brass scales show the weight",
        "Then the stall is empty",
        "Then the markte is open",
        "Then the receipt should list 3 of them",
    ] {
        run(step, &[]).exits(1).says("pending!").never_says("nearest");
    }
}

#[test]
fn many_uses_of_one_step_are_one_entry_with_its_places() {
    let steps: String = (1..=8).map(|number| format!("When I sell {number} plums\n")).collect();
    let places: String = (3..8).map(|line| format!("// features/a.feature:{line}\n")).collect();
    let ran = run(&steps, &[]).says(&format!("these:\n\n{places}// and 3 more\n#[when(\"I sell {{int}} plums\")]"));
    assert_eq!(ran.stdout.matches("pending!").count(), 1);
}

#[test]
fn messages_suggest_what_the_console_does() {
    let ran = run(&outline("I sell <a>", &["a", "figs", "plums"]), &["--report", "message:-"]);
    let lines = ran.json_lines();
    let codes: Vec<_> = lines.iter().filter_map(|line| line["suggestion"]["snippets"][0]["code"].as_str()).collect();
    assert_eq!(codes, ["#[when(\"I sell {word}\")]\nfn i_sell(text1: &str) {\n    cwt::pending!();\n}"; 2]);
}

#[test]
fn verbose_and_a_dry_run_show_each_step_s_definition() {
    let definition = ":3\n                #[given(\"the market is open\")] fn open  tests/cli/src/market.rs:";
    for flag in ["-v", "--dry-run"] {
        run("Given the market is open", &[flag]).exits(0).says(definition);
    }
    run("Given the market is open", &[]).exits(0).never_says("#[given");
}

#[test]
fn a_value_that_a_parameter_type_does_not_take_is_named() {
    (run("Then the bill for green quinces comes to 102.5.", &[]).exits(1).never_says("pending!"))
        .says(r"// `102.5` is no {price}, which takes /\d+\.\d\d/. Otherwise this would match:")
        .says("//   #[then(\"the bill for {ripeness} quinces comes to {price}.\")]  tests/cli/src/market.rs:");
    // A word may be meant as another step, so it gets a snippet too.
    run("Then the bill for green quinces comes to nothing.", &[]).says("`nothing` is no {price}").says("pending!");
    run("Then the bill for rotten quinces comes to 2.50.", &[]).says("`rotten` is no {ripeness}").says("pending!");
    run("Then the tip for green quinces comes to 102.5.", &[]).never_says(" is no {").says("pending!");
}
