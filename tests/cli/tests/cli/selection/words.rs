//! Words on the command line that select nothing.

use crate::project::Project;

fn project() -> Project {
    Project::of(&["@web sand: a step that passes", "@web @slow knot: a step that fails"])
}

#[test]
fn a_tag_without_its_flag_is_an_error() {
    let project = project();
    for word in ["@web", "not @slow", "(@web)"] {
        project.run(&[word]).exits(2).warns(&format!("use -t '{word}'"));
    }
    project.run(&["sand", "@web"]).exits(2).never_says("PASSED");
    project.run(&["--exact", "@web"]).exits(2).warns("use -t");
    project.run(&["@web", "--allow-empty"]).exits(0);
    Project::of(&["mail to me@home: a step that passes"]).run(&["@home"]).exits(0).says("1 passed");
}

#[test]
fn an_unquoted_tag_expression_is_an_error_though_its_operators_fit_names() {
    let project = project();
    project.run(&["-t", "@web", "and", "not", "@slow"]).exits(2).warns("quote the whole").never_says("Scenario");
    project.run(&["-t", "@web", "or", "@slow"]).exits(2).warns("quote the whole").never_says("use -t");
}

#[test]
fn a_filter_beside_cwt_s_own_flags_or_paths_must_select_something() {
    let project = project();
    for beside in
        [&["features"][..], &["--isolate"], &["-t", "@web"], &["-v", "sand"], &["--exact", "features/a.feature"]]
    {
        let arguments = [beside, &["nope"]].concat();
        project.run(&arguments).exits(2).warns("`nope` is taken as a filter").never_says("PASSED");
        project.run(&[&arguments[..], &["--allow-empty"]].concat()).exits(0);
    }
    project.run(&["-t", "@slow", "sand"]).exits(2).warns("`sand`");
    project.run(&[]).exits(1);
    project.run(&["--failed", "sand"]).exits(2).warns("`sand`");
    project.run(&["--shard", "2/2", "sand"]).exits(0).never_warns();
}

#[test]
fn a_filter_that_may_be_meant_for_another_test_binary_need_not() {
    let project = project();
    project.run(&["nope", "-q", "--test-threads=1", "--nocapture", "--skip", "x"]).exits(0).never_warns();
    project.run(&["nope", "sand"]).exits(0).says("1 passed");
    project.run(&["--exact", "src/lib.rs - add (line 3)"]).exits(0).never_warns();
    for variable in [("CWT_TAGS", "@web"), ("CWT_ISOLATE", "1")] {
        project.run_with(variable, &["nope"]).exits(0).never_warns();
    }
}

#[test]
fn a_path_is_still_a_path_beside_exact() {
    let project = project();
    assert_eq!(project.run(&["--exact", "features/a.feature:6"]).exits(1).scenarios(), "knot");
    for path in ["features/a.feature", "features", "features/*"] {
        assert_eq!(project.run(&["--exact", path]).exits(1).scenarios(), "sand knot");
    }
    project.run(&["--exact", "features/a.feature:99"]).exits(2);
    project.run(&["--exact", "features/gone.feature:2"]).exits(2);
}
