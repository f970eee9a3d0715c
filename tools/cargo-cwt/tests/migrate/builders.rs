//! What becomes of a builder's hooks, filter, writers, steps and command line.

use crate::Package;

/// The body of `main` after the port, with each run of white space as one space.
#[track_caller]
fn ported(body: &str) -> String {
    let package = Package::with_main(&format!("prepare(); {body}"));
    package.migrate().exits(0);
    let code = package.read("tests/bdd.rs");
    code.split_once("prepare();").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn becomes(body: &str, part: &str) {
    let code = ported(body);
    assert!(code.contains(part), "no {part:?} in:\n{code}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_hook_stays_a_closure_and_waits_for_its_future() {
    becomes(
        "W::cucumber().before(move |_, _, _, w| { if n > 0 { return a(w).boxed_local(); } Box::pin(async {}) }).run(\"f\").await;",
        ".before(move |w: &mut W, _: &cwt::Scenario| { if n > 0 { return cwt::block_on(a(w)); } })",
    );
    becomes(
        "W::cucumber().after(|f, _, _, _, _| Box::pin(note(&f.name))).run(\"f\").await;",
        "|_: Option<&mut W>, scenario: &cwt::Scenario| { cwt::block_on(note(scenario.feature().name())) })",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_builder_is_followed_through_variables() {
    assert_eq!(
        ported("let mut b = W::cucumber().fail_on_skipped(); if ci { b = b.retries(2); } b.run_and_exit(\"f\").await;"),
        "let mut b = cwt::Runner::new(); if ci { b = b.default_args([\"--retry=2\"]); } \
         assert!(b.features(\"f\").run().is_success()); }"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn an_option_that_no_setting_can_hold_stays_with_its_run() {
    let package = Package::with_main("W::cucumber().fail_fast().run(\"f\").await; W::run(\"g\").await;");
    package.migrate().exits(0);
    assert!(package.read("tests/bdd.rs").contains(r#".default_args(["--fail-fast"]).features("f")"#));
    assert!(!package.0.path().join(".config").exists());
    becomes(
        "W::cucumber().max_concurrent_scenarios(n).run(\"f\").await;",
        r#".default_args(Option::<usize>::from(n).map(|it| format!("--test-threads={it}")))"#,
    );

    let package =
        Package::with_main("W::cucumber().retries(n).run(\"f\").await; #[cucumber::given(\"a\")] fn a(w: &mut W) {}");
    package.write("f/a.feature", "@retry\nFeature: F\nScenario: S\nGiven a\n").migrate().exits(1).says("`@retry(N)`");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_writer_of_a_file_becomes_a_report() {
    assert_eq!(
        ported(
            "let file = File::create(\"a.xml\").unwrap(); let out = writer::Basic::stdout().summarized(); \
             W::cucumber().with_writer(out.tee::<W, _>(writer::JUnit::for_tee(file, 0)).normalized()).run(\"f\").await;"
        ),
        r#"let _outcome = cwt::Runner::new().default_args(["--report=junit:a.xml"]).features("f").run(); }"#
    );
    let with = |output: &str| format!("W::cucumber().with_writer(writer::Json::new({output})).run(\"f\").await;");
    becomes(
        &format!("let out = open(); {}", with("out")),
        "let out = open(); let _outcome = cwt::Runner::new().json_to(out)",
    );
    becomes(&with("io::stdout()"), r#".default_args(["--report=json:-"])"#);
    let shared = ported(&format!("let out = io::stdout(); greet(&out); {}", with("out")));
    assert!(shared.contains("let out = io::stdout();") && shared.contains("--report=json:-"), "{shared}");
    for borrowed in ["&mut bytes", "Cursor::new(&mut bytes)"] {
        Package::with_main(&with(borrowed)).migrate().exits(1).says("`with_writer(…)` has been left out");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn two_runs_in_a_row_cannot_both_take_a_flag() {
    let run = r#"W::cucumber().with_default_cli().run("f").await;"#;
    let package = Package::with_main(&format!("let o = Opts::parsed(); show(&o.re_filter); {run} {run}"));
    package.migrate().exits(1).says("only one runner can take a flag");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn counts_are_ported_only_where_they_do_not_decide_the_verdict() {
    let run = "let ran = W::cucumber().run(\"f\").await;";
    becomes(
        &format!("{run} assert!(!ran.execution_has_failed(), \"{{}}\", ran.failed_steps());"),
        "assert!(ran.is_success(), \"{}\", ran.scenarios(cwt::Status::Failed));",
    );
    Package::with_main(&format!("{run} assert_eq!(ran.hook_errors(), 0);")).migrate().exits(1).says("is now a `cwt::");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_glob_in_the_options_takes_the_place_of_the_path() {
    for (walker, glob) in [
        (r#""f/*.feature".parse().unwrap()"#, r#""f/*.feature""#),
        (r#"Walker::from_str("e*.feature")?"#, r#"format!("**/{}", "e*.feature")"#),
        ("Walker::from_str(&all)?", r#"if all.contains('/') { all.to_string() } else { format!("**/{}", all) }"#),
    ] {
        let run = r#"o.parser.features = Some(w); W::cucumber().with_cli(o).run("").await;"#;
        assert_eq!(
            ported(&format!("let w = {walker}; let mut o = Opts::parsed(); {run}")),
            format!("let _outcome = cwt::Runner::new().features({glob}).run(); }}")
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn options_that_are_parsed_again_share_one_runner() {
    let run = |path| format!(r#"let o = Opts::parsed(); W::cucumber().with_cli(o).run("{path}").await;"#);
    let own = "#[derive(Args)] struct Own { #[arg(long)] all: bool }";
    let choice = format!("if first.custom.all {{ {} }} else {{ {} }}", run("f"), run("g"));
    assert_eq!(
        ported(&format!("let first = Opts::<_, _, _, Own>::parsed(); {choice} }} {own} fn other() {{")),
        "let mut cwt_runner = cwt::Runner::new(); let first_custom = Own { all: cwt_runner.take_flag(\"--all\") }; \
         if first_custom.all { let _outcome = cwt_runner.features(\"f\").run(); } \
         else { let _outcome = cwt_runner.features(\"g\").run(); } } struct Own { all: bool } fn other() { }"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn options_that_would_choose_other_scenarios_are_listed_and_left() {
    for (statements, option) in [
        (r#"if a { o.parser.features = Some("f/*".parse()?); }"#, ".with_cli(o)"),
        (r#"o.parser.features = Some("{f,g}/*".parse()?);"#, ".with_cli(o)"),
        (r#"let w = "f/*".parse()?; show(&w); o.parser.features = Some(w);"#, ".with_cli(o)"),
        (r#"o.parser.features = Some("f/*".parse()?);"#, ""),
        ("show(&o.tags_filter);", ""),
    ] {
        let body = format!(r#"let mut o = Opts::parsed(); {statements} W::cucumber(){option}.run("f").await;"#);
        let package = Package::with_main(&body);
        package.migrate().exits(1).says("command line");
        package.assert_has("tests/bdd.rs", &body);
    }
    becomes(
        r#"let o = Opts::parsed(); show(&o.tags_filter); W::cucumber().with_default_cli().run("f").await;"#,
        r#"show(&o_tags_filter); let _outcome = cwt_runner.features("f").run();"#,
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_parser_or_a_writer_of_ones_own_is_one_thing_to_do() {
    for name in ["Parser", "Writer"] {
        let code = format!("impl cucumber::{name}<W> for Own {{\n    type Cli = cucumber::cli::Empty;\n}}\n");
        let ran = Package::with_steps(&code).migrate().exits(1).says("1 thing is to do");
        ran.says(&format!("bdd.rs:1: cwt has no `cucumber::{name}`"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_run_that_cannot_be_followed_is_listed_and_left() {
    for (body, reason) in [
        ("W::cucumber().language(\"de\").unwrap().run(\"f\").await;", "cwt has no `language`"),
        ("W::cucumber().before(hooks.first()).run(\"f\").await;", "neither a closure nor"),
        ("let b = W::cucumber(); let c = tune(b); c.run(\"f\").await;", "handed to other code"),
        ("let o = Opts::parsed(); show(&o); W::cucumber().with_cli(o).run(\"f\").await;", "command line"),
        ("let o = Opts::parsed(); o.writer.color; W::cucumber().with_cli(o).run(\"f\").await;", "command line"),
    ] {
        let package = Package::with_main(body);
        package.migrate().exits(1).says("to do: tests/bdd.rs:4: ").says(reason);
        assert!(package.read("tests/bdd.rs").contains(body));
    }
}
