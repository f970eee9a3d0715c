use crate::run;

const EVERYTHING: [&str; 3] = ["--include-ignored", "--engine=both", "-q"];

#[test]
fn opencypher_passes_on_both_engines_with_steps_that_check_their_arguments() {
    run("suites/opencypher", "opencypher", &EVERYTHING)
        .exits(0)
        .says("3897 Scenarios (3897 passed)\n16006 Steps (16006 passed)");
}

/// Status 0 also shows that no description is taken for a lost step.
#[test]
fn every_suite_gives_its_official_counts_on_both_engines() {
    for (suite, scenarios, steps) in [("opencypher", 3897, 16006), ("osrm", 1550, 8099), ("pt-training", 58, 380)] {
        let counts = format!("{scenarios} Scenarios ({scenarios} passed)\n{steps} Steps ({steps} passed)");
        run(&format!("suites/{suite}"), "catch_all", &EVERYTHING).exits(0).says(&counts);
    }
}
