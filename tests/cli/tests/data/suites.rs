use crate::run;

const EVERYTHING: [&str; 3] = ["--include-ignored", "--engine=both", "-q"];

#[test]
fn opencypher_passes_on_both_engines_with_steps_that_check_their_arguments() {
    run("suites/opencypher", "opencypher", &EVERYTHING)
        .exits(0)
        .says("3897 Scenarios (3897 passed)\n16006 Steps (16006 passed)");
}

/// It also shows that no lint raises a false alarm. One suite has a true one: five scenarios that
/// are meant to be left out are tagged `@Ignore`.
#[test]
fn every_suite_gives_its_official_counts_on_both_engines() {
    for (suite, scenarios, steps) in [("opencypher", 3897, 16006), ("osrm", 1550, 8099), ("pt-training", 58, 380)] {
        let counts = format!("{scenarios} Scenarios ({scenarios} passed)\n{steps} Steps ({steps} passed)");
        let ran = run(&format!("suites/{suite}"), "catch_all", &EVERYTHING).says(&counts);
        let errors: Vec<_> = ran.stderr.lines().filter(|line| line.starts_with("error")).collect();
        assert_eq!(errors.len(), if suite == "pt-training" { 5 } else { 0 }, "{errors:?}");
        assert!(errors.iter().all(|error| error.contains("`@Ignore`")), "{errors:?}");
        assert_eq!(ran.code, Some(if errors.is_empty() { 0 } else { 2 }));
    }
}

#[test]
fn one_command_makes_a_baseline_of_opencypher() {
    let project = crate::project::Project::empty();
    let suite = crate::shared("suites/opencypher");
    let arguments = [suite.to_str().unwrap(), "--include-ignored", "-q", "--baseline", "known.txt"];
    project.run(&[&arguments[..], &["--update-baseline"]].concat()).exits(0);
    assert_eq!(project.read("known.txt").lines().filter(|line| line.contains(".feature::")).count(), 3897);
    project.run(&arguments).exits(0).says("3897 failed as expected").says("Pass rate: 0.0% (0 of 3897)");
}
