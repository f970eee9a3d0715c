//! `--mutate`, and the checks of `Then` steps that need no flag.

use crate::project::{MODES, Project, Ran};

const APPLE: &str = r#"Given I add "apple" for 12"#;
const ITEMS: &str = "\n| name | price |\n| apple | 12 |";

/// A scenario for each text. Its first line has its tags, and `; ` parts its steps. The first step is on line 4.
fn project(scenarios: &[&str]) -> Project {
    let scenario = |(number, text): (usize, &&str)| {
        let (tags, steps) = if text.starts_with('@') { text.split_once('\n').unwrap() } else { ("", *text) };
        format!("{tags}\nScenario: S{number}\n{}\n", steps.replace("; ", "\n"))
    };
    Project::with(&format!("Feature: F\n{}", scenarios.iter().enumerate().map(scenario).collect::<String>()))
}

fn after_an_apple(then: &str) -> Project {
    project(&[&format!("{APPLE}; Then {then}")])
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    project.run_with(("PROBE", "mutate"), arguments)
}

#[test]
fn sound_checks_are_proved_on_each_engine_and_in_each_mode() {
    let project = project(&[
        &format!("{APPLE}; Then the total is 12; And the total is at least 1; And the total is about 10.5"),
        &format!(r#"{APPLE}; When I remove "apple"; Then there is no "apple"; And the cart is empty"#),
        "When I pay; Then it is paid; And the payment is paid",
        &format!("{APPLE}; Then nothing is paid; And the items are{ITEMS}"),
        &format!("{APPLE}; Then the receipt is\n```\n{{\"total\": 12, \"paid\": false}}\n```"),
    ]);
    for flag in ["--test", "--isolate", "--engine=treewalk", "--engine=both", "--test-threads=1", "--retry=2"] {
        run(&project, &["--mutate", flag])
            .exits(0)
            .says("5 Scenarios (5 passed)\n16 Steps (16 passed)\n10 Then definitions (10 proved)\n")
            .never_warns();
    }
}

#[test]
fn a_value_that_makes_no_difference_while_all_is_well_is_no_finding() {
    for then in [
        "the total is within 1 of 12",
        "the total is 12 or 13",
        "the total is not 500",
        "the refunds are\n```\n[]\n```",
    ] {
        run(&after_an_apple(then), &["--mutate"]).exits(0).says("1 Then definition (1 proved)");
    }
}

#[test]
fn repeated_headings_and_stacked_patterns_hide_nothing() {
    run(&after_an_apple("the prices are\n| x | x |\n| apple | 12 |"), &["--mutate"])
        .exits(1)
        .says("column 2 of the table");
    run(&after_an_apple("the first is 12; And the two are 12 and 1"), &["--mutate"])
        .exits(1)
        .says("also passes with `the two are 12 and 999`");
}

#[test]
fn each_weak_check_is_found_with_its_line_its_parameter_and_a_witness() {
    let cases = [
        (r#""apple" costs 12"#, "no change to `_price` makes `costs` fail", r#"with `"apple" costs 999`"#),
        // 999 is no `u8`, and that failure is not the step's.
        ("the sum is 12", "nothing makes `discards` fail, not even a change to `sum`", "with `the sum is 0`"),
        (
            &format!("the prices are{ITEMS}"),
            "no change to the column `price` of the table makes `prices_are` fail",
            "with `| apple | 999 |` in place of `| apple | 12 |`",
        ),
        (
            "the summary is\n```\n{\"total\": 12}\n```",
            "nothing makes `summary_is` fail, not even a change to `summary`",
            "with `{\"total\": 999}` in place of `{\"total\": 12}`",
        ),
        ("all is well", "nothing makes `compares_with_itself` fail", &format!("without `{APPLE}` on line 4")),
        ("it is fine", "nothing makes `empty` fail", &format!("without `{APPLE}` on line 4")),
    ];
    for (then, claim, witness) in cases {
        for mode in MODES {
            run(&after_an_apple(then), &["--mutate", mode])
                .exits(1)
                .says("mutate.rs:")
                .says(&format!(": {claim}\n    features/a.feature:5 also passes {witness}\n"))
                .says("1 Scenario (1 passed)")
                .says("1 Then definition (1 weak)")
                .says("test result: FAILED. 1 passed; 1 failed");
        }
    }
}

#[test]
fn nonsense_that_a_step_cannot_parse_is_no_proof() {
    run(&project(&["Then the state is open", "When I pay; Then the state is paid"]), &["--mutate"])
        .exits(1)
        .says("features/a.feature:4 also passes with `the state is paid`");
    // These pass for each other's values too, but nonsense fails them where a real value can.
    let both = format!(r#"{APPLE}; And I add "pear" for 1; Then there is"#);
    let scenarios = [r#"an "apple""#, r#"a "pear""#, r#"no "fig""#, r#"no "kiwi""#].map(|end| format!("{both} {end}"));
    run(&project(&scenarios.each_ref().map(String::as_str)), &["--mutate"]).exits(0).says("(2 proved)");
}

#[test]
fn a_step_with_nothing_before_it_is_tried_after_other_scenarios() {
    run(&project(&["Then all is well", "When I pay"]), &["--mutate"])
        .exits(1)
        .says("features/a.feature:4 also passes at the end of the scenario `S1` at features/a.feature:6");
    // The step may need its lock, and a scenario with the tag is never changed.
    for scenarios in [["@lock(db)\nThen all is well", "When I pay"], ["Then all is well", "@no-mutate\nWhen I pay"]] {
        run(&project(&scenarios), &["--mutate"]).exits(0).says("(1 not tried)").warns("no other context");
    }
}

#[test]
fn no_value_of_a_given_changes_and_a_proof_costs_three_runs() {
    let project = after_an_apple("the total is 12");
    run(&project, &["--mutate"]).exits(0);
    assert_eq!(project.journal(), ["add apple 12"; 4].join(", "));
}

#[test]
fn what_is_not_meant_to_fail_is_left_alone() {
    let project =
        project(&[&format!(r#"{APPLE}; Then I note 1{ITEMS}; And "apple" is there, for 3, as fruit{ITEMS}"#)]);
    run(&project, &["--mutate", "--deny-warnings"]).exits(0).says("1 Then definition (1 proved)");

    let project = self::project(&[&format!("@no-mutate\n{APPLE}; Then the sum is 12")]);
    run(&project, &["--mutate", "--deny-warnings"]).exits(0).says("(1 not tried)").warns("has not tried `discards`");
    assert_eq!(project.journal(), "add apple 12");
}

#[test]
fn a_flake_is_no_proof() {
    let project = project(&["Then some calls fail for 1"]);
    let every_later_call = (2..40).map(|call| call.to_string()).collect::<Vec<_>>().join(" ");
    for (calls, reason) in [
        ("2", "both failed and passed"),
        ("2 4 5 6 7", "does not pass a second time"),
        (&every_later_call, "does not pass a second time"),
    ] {
        let mut command = project.command(&["--mutate"]);
        let ran: Ran = command.envs([("PROBE", "mutate"), ("FAILING_CALLS", calls)]).output().unwrap().into();
        ran.exits(0).says("1 Then definition (1 not tried)").warns(reason);
    }
    let mut command = project.command(&["--mutate", "--retry=1"]);
    let ran: Ran = command.envs([("PROBE", "mutate"), ("FAILING_CALLS", "1")]).output().unwrap().into();
    ran.exits(0).says("(1 not tried)").warns("passed only on a later try");
}

#[test]
fn a_failure_that_is_not_the_steps_own_check_is_no_proof() {
    for (scenario, flag, reason) in [
        ("Then the shared number is 1", "--test", "PoisonError"),
        ("@timeout(2)\nThen I wait for a total of 0", "--test", "hang or crash"),
        ("Then only 1 does not abort", "--isolate", "hang or crash"),
        ("@checking\nThen a hook checks 1", "--test", "no other value"),
        ("Then a thread checks 1", "--test", "a check on another thread"),
    ] {
        run(&project(&[scenario]), &["--mutate", flag]).exits(0).says("1 Then definition (1 not tried)").warns(reason);
    }
    run(&project(&["Then the shared number is 1"]), &["--mutate", "--deny-warnings"]).exits(2);
}

#[test]
fn a_change_that_makes_a_step_wait_for_ever_needs_no_time_limit_of_the_users() {
    run(&project(&["Then I wait for a total of 0"]), &["--mutate"]).exits(0).warns("hang or crash");
}

/// The step would wait for ten minutes, and a trial that met its own time limit would be no proof.
#[test]
fn a_step_with_within_does_not_wait_out_its_time() {
    for mode in MODES {
        run(&after_an_apple("the total is soon 12"), &["--mutate", mode]).exits(0).says("(1 proved)");
    }
}

#[test]
fn hooks_fixtures_and_locks_hold_for_changed_scenarios() {
    let scenario = |then| format!("@watched @lock(db)\nThen {then}");
    let project = project(&[&scenario("the total is 0"), &scenario("the total is about 0.0")]);
    run(&project, &["--mutate", "--test-threads=4"]).exits(0).says("(2 proved)");
    let round = |runs| format!("+shelf, {}{}-shelf", "+S0, -S0, ".repeat(runs), "+S1, -S1, ".repeat(runs));
    assert_eq!(project.journal(), format!("+run, {}, {}, {}, -run", round(1), round(1), round(2)));
}

#[test]
fn only_passing_scenarios_are_changed_and_findings_leave_the_failed_list_alone() {
    let project = project(&["Then the sum is 0", "Then the total is 1"]);
    run(&project, &["--mutate"]).exits(1).says("1 Then definition (1 weak)");
    assert_eq!(run(&project, &["--failed"]).scenarios(), "S1");
    run(&project, &["--mutate", "--fail-fast"]).exits(1).says("the run stopped before `--mutate` had finished");
}

#[test]
fn mutate_all_wants_each_example_cell_and_line_to_matter() {
    let project = Project::with(&format!(
        "Feature: F\nScenario Outline: O\n{APPLE}\nThen the total is at least <least>\nAnd the items are{ITEMS}\n\
         And the receipt has the total\n```\ntotal: 12\nthank you\n```\nExamples:\n| least |\n| 1 |\n| 2 |\n"
    ));
    run(&project, &["--mutate"]).exits(0).says("3 Then definitions (3 proved)");
    run(&project, &["--mutate-all"])
        .exits(1)
        .says("no change to `you` on line 2 of `receipt` makes `receipt_has` fail")
        .says(":8 also passes with `thank xyzzy` in place of `thank you`, in the example on line 15")
        .says("4 Then steps (1 weak, 3 proved)");
}

#[test]
fn findings_are_in_every_report() {
    let project = project(&["Then the sum is 0; And the total is 0"]);
    let mut command =
        project.command(&["--mutate", "--report=junit:j.xml", "--report=html:r.html", "--report=message:m"]);
    let ran: Ran = command.envs([("PROBE", "mutate"), ("GITHUB_ACTIONS", "true")]).output().unwrap().into();
    ran.exits(1).warns("::error file=features/a.feature,line=4,title=weak check::");
    let witness = "also passes with `the sum is 1`";
    let figure = "2 Then definitions (1 weak, 1 proved)";

    let junit = project.read("j.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(["tests", "failures", "errors"].map(|it| junit.root_element().attribute(it).unwrap()), ["2", "1", "0"]);
    assert!(junit.descendants().any(|it| it.has_tag_name("failure") && it.text().unwrap().ends_with(witness)));
    assert!(junit.descendants().any(|it| it.attribute("value") == Some(figure)));
    assert!([witness, figure].iter().all(|text| project.read("r.html").contains(text)));
    let finished: serde_json::Value = serde_json::from_str(project.read("m").lines().last().unwrap()).unwrap();
    assert_eq!(finished["testRunFinished"]["success"], false);
    run(&project, &["--mutate", "--format=json"]).exits(1).says(witness);
}

#[test]
fn it_is_refused_where_it_cannot_work() {
    let project = project(&["Then the total is 0"]);
    run(&project, &["--mutate", "--dry-run"]).exits(2).warns("a dry run calls none");
    run(&project, &["--mutate-all", "--update"]).exits(2).warns("--mutate-all needs wrong values to fail");
    let mut listing = project.command(&["--list"]);
    let ran: Ran = listing.envs([("PROBE", "mutate"), ("CWT_MUTATE", "1"), ("NEXTEST", "1")]).output().unwrap().into();
    ran.exits(2).warns("CWT_MUTATE needs all scenarios in one run");
}

#[test]
fn a_then_fails_if_it_does_not_read_its_table_or_doc_string() {
    for engine in ["--engine=vm", "--engine=treewalk"] {
        run(&project(&[&format!("Then the list is{ITEMS}")]), &[engine])
            .exits(1)
            .says("`unread_table` has not read this step's table");
        run(&project(&["@expect-fail\nThen the text is\n```\nhi\n```"]), &[engine])
            .exits(1)
            .says("`unread_text` has not read this step's doc string");
        // A `Given` checks nothing, and a table that is kept may be read later.
        run(&project(&[&format!("Given the list is{ITEMS}; Then I keep{ITEMS}")]), &[engine]).exits(0);
    }
}

#[test]
fn an_empty_then_gets_a_warning_where_it_is_used() {
    let project = project(&["Then it is fine; And it is fine", "Then the total is 0"]);
    let ran = run(&project, &[]).exits(0).warns("`empty` has an empty body").warns("features/a.feature:4");
    assert_eq!(ran.stderr.matches("warning").count(), 1);
    run(&project, &["--deny-warnings"]).exits(2);
    run(&project, &["--name=S1"]).exits(0).never_warns();
}
