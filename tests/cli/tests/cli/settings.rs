//! `.config/cwt.toml`, and how it ranks against the environment and the command line.

use crate::project::{MODES, Project, Ran, feature};

const FILE: &str = ".config/cwt.toml";
const SCENARIOS: [&str; 4] =
    ["@a A: a step that passes", "@b B: a step that passes", "@c C: a step that passes", "@d D: a step that passes"];

fn project(settings: &str) -> Project {
    Project::of(&SCENARIOS).and(FILE, settings)
}

fn default_profile(keys: &str) -> Project {
    project(&format!("[profile.default]\n{keys}\n"))
}

/// A workspace with the one member `m`.
fn workspace(top: &str, member: &str) -> Project {
    Project::empty()
        .and("Cargo.toml", "workspace.members = ['m']")
        .and(FILE, top)
        .and("m/Cargo.toml", "package.name = 'm'")
        .and("m/.config/cwt.toml", member)
        .and("m/features/a.feature", feature(&SCENARIOS))
}

fn in_member(project: &Project, arguments: &[&str]) -> Ran {
    project.command(arguments).current_dir(project.path("m")).output().unwrap().into()
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_profile_which_beats_the_default() {
    let project = project("[profile.default]\ntags = '@a'\norder = 'reverse'\n[profile.ci]\ntags = '@b or @c'");
    assert_eq!(project.run(&[]).exits(0).scenarios(), "A");
    assert_eq!(project.run(&["--profile", "ci"]).scenarios(), "C B");
    assert_eq!(project.run_with(("CWT_PROFILE", "ci"), &[]).scenarios(), "C B");
    assert_eq!(project.run_with(("CWT_PROFILE", "ci"), &["--profile=default"]).scenarios(), "A");
    assert_eq!(project.run_with(("CWT_TAGS", "@d"), &["--profile=ci"]).scenarios(), "D");
    assert_eq!(project.run_with(("CWT_TAGS", "@d"), &["-t@c"]).scenarios(), "C");
    assert_eq!(project.run_with(("CWT_TAGS", ""), &[]).scenarios(), "A");
}

#[test]
fn a_package_s_file_overrides_the_workspace_s_key_by_key() {
    let top = "[profile.default]\ntags = '@a'\norder = 'reverse'\n[profile.ci]\ntags = '@d'";
    let project = workspace(top, "[profile.default]\ntags = '@b or @c'\n[profile.own]\ntags = []");
    assert_eq!(in_member(&project, &[]).scenarios(), "C B");
    assert_eq!(in_member(&project, &["--profile=ci"]).scenarios(), "D");
    assert_eq!(in_member(&project, &["--profile=own"]).scenarios(), "D C B A");
    project.write("Cargo.toml", "workspace.exclude = ['m']");
    assert_eq!(in_member(&project, &[]).scenarios(), "B C");
}

#[test]
fn paths_start_from_the_folder_that_the_file_is_for() {
    let top = "[profile.default]\nreport = 'junit:out/top.xml'\nexclude = ['m/features/wip', 'old.feature']";
    let project = workspace(top, "[profile.own]\nreport = ['junit:own.xml', 'usage:-']")
        .and("m/features/wip/w.feature", "not Gherkin")
        .and("m/features/old.feature", "not Gherkin");
    in_member(&project, &["--profile=own"]).exits(0).says("a step that passes");
    assert!(project.read("m/own.xml").contains(r#"tests="4""#) && !project.path("out").exists());
    in_member(&project, &[]).exits(0);
    assert!(project.read("out/top.xml").contains(r#"tests="4""#));
}

#[test]
fn every_setting_can_be_undone() {
    let project = default_profile("quiet = true\ntags = '@a'\nreport = 'junit:r.xml'\n[profile.loud]\nquiet = false");
    assert_eq!(project.run(&["--no-quiet", "--no-tags", "--no-report"]).scenarios(), "A B C D");
    assert!(!project.path("r.xml").exists());
    assert_eq!(project.run(&[]).exits(0).scenarios(), "");
    assert_eq!(project.run(&["--format=pretty"]).scenarios(), "A");
    assert_eq!(project.run(&["--profile=loud"]).scenarios(), "A");
    assert_eq!(project.run(&["-q", "--no-quiet", "-t@b", "--no-tags", "-t@c"]).scenarios(), "C");
    project.run(&["--no-isolat"]).exits(2).warns("did you mean --no-isolate?");
    project.run_with(("CWT_DRY_RUN", "1"), &["--no-dry-run"]).says("1 passed");
    assert_eq!(default_profile("failed = true").run_with(("CWT_FAILED", "0"), &[]).exits(0).scenarios(), "A B C D");
}

#[test]
fn a_file_works_as_people_type_and_save_it() {
    for settings in [
        "\u{feff}[profile.default]\r\ntags = '@b'\r\n",
        "profile.default = { tags = ['@a or @b', 'not @a'], retry = '2', isolate = 'true', timeout = 60.5 }",
        "[profile.default]\nname = 'B'\ntest-threads = 1\ncolor = false\ntags = ''\ntimeout = false",
    ] {
        assert_eq!(project(settings).run(&[]).exits(0).scenarios(), "B", "{settings}");
    }
    project("").run(&[]).exits(0).never_warns();
}

#[test]
fn a_mistake_in_any_profile_is_named_with_its_place() {
    for (line, place, advice) in [
        ("test_threads = 2", "3:1", "did you mean `test-threads`?"),
        ("retries = 2", "3:1", "did you mean `retry`?"),
        ("no-isolate = true", "3:1", "write `isolate = false`"),
        ("update = true", "3:1", "pass --update on the command line"),
        ("dry-run = true", "3:1", "pass --dry-run on the command line"),
        ("repl = true", "3:1", "pass --repl on the command line"),
        ("retry = -1", "3:9", "expected a whole number"),
        ("retry = 99999999999999999999", "3:9", "this number is too large"),
        ("timeout = 1e30", "3:11", "this number is too large"),
        ("test-threads = 99999999999999999999", "3:16", "this number is too large"),
        ("retry = [1, 2]", "3:9", "takes one value"),
        ("isolate = 'yes'", "3:11", "takes true or false"),
        ("tags = ['@é', 'b']", "3:15", "write `@b`"),
        ("report = 'r.xml'", "3:10", "expected KIND:FILE"),
        ("shard = 1/2", "3:", "not valid TOML"),
        ("[ci]", "3:2", "call the table [profile.ci]"),
        ("[report]", "3:2", "put it under the heading [profile.default]"),
        ("[profiles.ci]", "3:2", "did you mean `profile`?"),
    ] {
        let project = project(&format!("\u{feff}# ours\r\n[profile.other]\r\n{line}\r\n"));
        project.run(&[]).exits(2).warns(&format!("{FILE}:{place}")).warns(advice);
        project.run(&["--help"]).exits(0);
    }
    project("retry = 2").run(&[]).exits(2).warns("cwt.toml:1:1").warns("under the heading [profile.default]");
    project("").and(FILE, b"\xff\xfe[\0").run(&[]).exits(2).warns("cwt.toml is not UTF-8");
}

#[test]
fn an_unknown_profile_is_an_error_that_says_who_asked_for_it() {
    let project = project("[profile.nightly]");
    project.run(&["--profile=nighty"]).exits(2).warns("--profile asks").warns("did you mean `nightly`?");
    project.run_with(("CWT_PROFILE", "x"), &[]).exits(2).warns("CWT_PROFILE asks").warns("are: default, nightly");
    Project::of(&SCENARIOS).run(&["--profile=ci"]).exits(2).warns("there is no .config/cwt.toml");
    Project::of(&SCENARIOS).run(&["--profile=default"]).exits(0);
}

#[test]
fn a_file_in_the_wrong_place_is_named() {
    let project = workspace("", "").and("cwt.toml", "[profile.default]");
    in_member(&project, &[]).exits(0).warns("../cwt.toml is not read, because settings are in ../.config/cwt.toml");
    in_member(&project, &["--deny-warnings"]).exits(2);
}

#[test]
fn a_narrowed_run_says_so_and_an_empty_one_says_who_narrowed_it() {
    let project = default_profile("skip = '::A'\ntags = 'not @b'");
    let note = "settings narrow the selection: skip = '::A' at .config/cwt.toml:2, tags = 'not @b' at";
    project.run(&["-q"]).exits(0).warns(note);
    project.run(&["--list"]).exits(0).warns(note);
    project.run(&["--no-skip", "-t@b"]).exits(0).never_warns();
    default_profile("tags = '@z'").run(&[]).exits(2).warns("the tags @z (from `tags` at .config/cwt.toml:2)");
    project.run_with(("CWT_NAME", "B"), &[]).exits(2).warns("(from CWT_NAME)").warns("`tags` at .config/cwt.toml:3");
}

#[test]
fn the_rerun_command_has_the_profile_and_finds_the_scenario() {
    let project = Project::of(&["A: a step that passes", "@slow B: a step that fails"])
        .and(FILE, "[profile.default]\ntags = 'not @slow'\nisolate = true\n[profile.ci]\nshard = '2/2'");
    let flags = "--profile ci --no-isolate --no-shard --no-tags";
    let ran = project.run_with(("CWT_PROFILE", "ci"), &["-t@slow or not @slow", "--no-isolate"]);
    ran.exits(1).says(&format!("features/a.feature:6 {flags}\n"));
    let arguments: Vec<_> = flags.split(' ').chain(["features/a.feature:6"]).collect();
    project.run(&arguments).exits(1).says("1 Scenario (1 failed)");
}

#[test]
fn a_run_inside_a_step_reads_no_settings() {
    let project = Project::of(&["@a Outer: a run of inner.feature inside this step ends with 1"])
        .and("inner.feature", feature(&["Inner: a step that fails"]))
        .and(FILE, "[profile.default]\ntags = '@a'");
    for mode in MODES {
        project.run(&[mode]).exits(0);
    }
}

#[test]
fn libtest_s_variables_are_read_as_libtest_reads_them() {
    let project = default_profile("order = 'reverse'");
    project.run_with(("RUST_TEST_SHUFFLE", "yes"), &[]).warns("the order is random");
    project.run_with(("RUST_TEST_SHUFFLE", "0"), &[]).never_warns();
    project.run_with(("RUST_TEST_SHUFFLE_SEED", "7"), &[]).warns("--order random:7");
    project.run_with(("RUST_TEST_SHUFFLE_SEED", "7"), &["--shuffle"]).warns("--order random:7");
    project.run_with(("RUST_TEST_SHUFFLE_SEED", "7"), &["--order=defined"]).never_warns();
    project.run_with(("RUST_TEST_SHUFFLE_SEED", "x"), &[]).exits(2).warns("RUST_TEST_SHUFFLE_SEED");

    let project = Project::of(&["A: I print \"hello\""]);
    let shown = |value| {
        project.run_with(("RUST_TEST_NOCAPTURE", value), &["--isolate"]).exits(0).stdout.matches("out: hello").count()
    };
    assert_eq!(["0", "1", ""].map(shown), [0, 1, 1]);
}

#[test]
fn a_second_profile_or_shard_is_refused() {
    let settings = "[profile.junit]\nreport = 'junit:junit'\n[profile.fast]\nfail-fast = true\n";
    let project = Project::of(&["A: a step that passes"]).and(".config/cwt.toml", settings);
    project.run(&["--profile", "junit", "--profile=junit"]).exits(0);
    project.run(&["--profile", "junit", "--no-profile", "--profile", "fast"]).exits(0);
    assert!(!project.read("junit").contains("<error"));
    project.run(&["--profile", "junit", "--profile", "fast"]).exits(2).warns("--profile names both `junit` and `fast`");
    assert!(project.read("junit").contains("<error"));
    project.run(&["--shard", "1/2", "--shard", "2/2"]).exits(2).warns("a run has one shard");
}

#[test]
fn a_typo_in_a_variable_or_an_exclusion_is_not_silent() {
    let project = Project::of(&["A: a step that passes"]).and("features/b.featur", "");
    let ran =
        project.run_with(("CWT_TAG", "@a"), &["--exclude=*.featur", "--exclude=shpo", "--deny-warnings"]).exits(0);
    ran.warns("did you mean CWT_TAGS?").warns("`--exclude shpo` leaves out no feature").never_says("*.featur");
    project.run_with(("CWT_REPORT", "junit:a.xml,html:a.html"), &[]).exits(2).warns("put `;` between them");
    project.run_with(("CWT_REPORT", "junit:a,b.xml"), &[]).exits(0).never_says("no such variable");
}

#[test]
fn an_empty_selection_names_its_path_and_has_a_clean_title_in_junit() {
    let project = Project::of(&["A: a step that passes"]);
    let error = "no scenario has the tags @a (from --tags), among those selected by features/a.feature";
    project.run(&["features/a.feature", "-t@a", "--report=junit:out"]).exits(2).warns(error);
    assert!(project.read("out").contains(&format!(r#"message="error: {error}""#)));
}
