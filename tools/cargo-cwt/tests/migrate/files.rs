//! Manifests and features, and how files are written.

use crate::{GIT, MANIFEST, Package};

const PROFILE: &str = include_str!("../profile.toml.txt");
const STEPS: &str =
    "use cucumber::given;\n\n#[given(regex = \"^é(!)?$\")]\nfn x(w: &mut W, mark: String) {\n    f(mark);\n}\n";
const PORTED: &str = "use cwt::given;\n\n#[given(regex = \"^é(!)?$\")]\nfn x(w: &mut W, mark: Option<String>) {\n    \
                      let mark = mark.unwrap_or_default();\n    f(mark);\n}\n";
const CWT: &str = "cwt-bdd = { git = \"https://example.org/cwt\" }";

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn line_ends_and_byte_order_marks_survive_and_a_second_run_changes_nothing() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let feature = |tag, cell| saved(&format!("Feature: F\n  @é {tag}\n  Scenario: S\n    Given é\n      | {cell} |\n"));
    let package = Package::with_steps(&saved(STEPS));
    package.write("Cargo.toml", saved(MANIFEST)).write("a.feature", feature("@retry", r"a\n"));
    for said in ["Ported a.feature", "nothing to port"] {
        package.migrate().exits(0).says(said);
        assert_eq!(package.read("tests/bdd.rs"), saved(&PORTED.replace("<String>", "<String>, _: &cwt::Step")));
        assert_eq!(package.read("Cargo.toml"), saved(&(MANIFEST.replace("cucumber = \"0.21\"", CWT) + PROFILE)));
        assert_eq!(package.read("a.feature"), feature("@retry(1)", r"a\\n"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn only_what_cucumber_rs_read_differently_changes_in_a_feature() {
    let feature = |step| format!("Feature: F\n  Scenario: S\n    Given {step}\n      | a\\n |\n");
    for (version, step) in [("0.21", "another program's step"), ("0.22", "é")] {
        let package = Package::with_steps(STEPS);
        package.write("Cargo.toml", MANIFEST.replace("0.21", version)).write("a.feature", feature(step));
        package.migrate().exits(0);
        assert_eq!(package.read("a.feature"), feature(step));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_dry_run_writes_nothing_and_its_diff_applies() {
    let package = Package::with_steps(STEPS);
    let diff = package.tool(&[&["migrate", "--dry-run"], &GIT]).exits(0).stdout;
    assert_eq!(package.read("tests/bdd.rs"), STEPS);
    package.write("port.diff", &diff).run("git", &["-c", "core.autocrlf=false", "apply", "port.diff"]).exits(0);
    assert_eq!(package.read("tests/bdd.rs"), PORTED);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn it_edits_only_what_git_can_bring_back() {
    let package = Package::with_steps(STEPS);
    let migrate = |flags: &[&str]| package.tool(&[&["migrate", "--no-build"], flags, &GIT]);
    migrate(&[]).exits(2).says("--allow-no-vcs");
    package.run("git", &["init", "--quiet"]).exits(0);
    migrate(&["--allow-staged"]).exits(2).says("?? Cargo.toml").says("--allow-dirty");
    package.run("git", &["add", "."]).exits(0);
    migrate(&[]).exits(2).says("A  Cargo.toml");
    assert_eq!(package.read("tests/bdd.rs"), STEPS);
    migrate(&["--allow-staged"]).exits(0);
    assert_eq!(package.read("tests/bdd.rs"), PORTED);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_fault_leaves_every_file_as_it_was() {
    let steps = format!("{STEPS}async fn main() {{ W::cucumber().fail_fast().run(\"f\").await; }}\n");
    let package = Package::with_steps(&steps);
    // The settings are written after the sources, and here their folder cannot be made.
    package.write(".config", "").migrate().exits(2).says("no file has been changed");
    assert_eq!((package.read("tests/bdd.rs"), package.read("Cargo.toml")), (steps, MANIFEST.to_owned()));

    package.write("tests/bdd.rs", "use cucumber::given;\nfn = 1;\n").migrate().exits(2).says("tests/bdd.rs:2: ");
    package.write("Cargo.toml", MANIFEST.replace("0.21", "0.9")).migrate().exits(2).says("before 0.10");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_workspace_keeps_its_layout_and_links_its_crate_of_steps() {
    let root = |dependency: &str, own: &str| {
        format!(
            "[workspace]\nmembers = [\"steps\"]\n[workspace.dependencies]\n# For features.\n{dependency} # pinned\nz = \"1\"\n\
             [package]\nname = \"desk\"\nedition = \"2021\"\n[dev-dependencies]\n# Ours.\n{own}\nsteps.path = \"steps\"\n"
        )
    };
    let member = |name: &str, feature: &str, source: &str| {
        format!(
            "[package]\nname = \"steps\"\n[features]\nbdd = [{feature}]\n[dependencies.{name}]\n{source}\noptional = true\n"
        )
    };
    let package = Package::with_steps("use cucumber::World;\nuse steps::W;\nfn main() { block_on(W::run(\"f\")); }\n");
    package.write("Cargo.toml", root("cucumber = \"0.23\"", "cucumber.workspace = true"));
    package.write(
        "steps/Cargo.toml",
        member("cuke", "\"dep:cuke\", \"cuke/libtest\"", "package = \"cucumber\"\nversion = \"0.23\""),
    );
    package.write("steps/src/lib.rs", "#[derive(Default, cuke::World)]\npub struct W;\n").migrate().exits(0);
    assert_eq!(package.read("Cargo.toml"), root(CWT, "cwt-bdd = { workspace = true }") + PROFILE);
    assert_eq!(
        package.read("steps/Cargo.toml"),
        member("cwt-bdd", "\"dep:cwt-bdd\"", "git = \"https://example.org/cwt\"")
    );
    assert_eq!(package.read("steps/src/lib.rs"), "#[derive(Default)]\npub struct W;\n");
    assert_eq!(package.read("tests/bdd.rs"), "use steps as _;\n\ncwt::main!(\"f\");\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_cell_that_would_change_is_marked_in_its_feature() {
    let package = Package::with_steps(STEPS);
    let rows = "|a|b|\n|<b>|2|\n|1\u{a0}|2|\n|1|<a>|\n";
    package.write("a.feature", format!("Feature: F\nScenario Outline: S\nGiven é\nExamples:\n{rows}"));
    for _ in 0..2 {
        let ran = package.migrate().exits(1).says("2 things are to do");
        ran.says("a.feature:6: cwt fills in the `<b>`").says("a.feature:9: cwt trims a no-break space");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn what_may_change_the_verdict_of_a_feature_that_runs_is_listed() {
    for (scenarios, said) in [
        ("Scenario: A\nWhen é\n", "has another keyword"),
        ("@allow.skipped\nScenario: A\nGiven é\n", "means nothing to cwt"),
        ("@retry(2).after(1s)\nScenario: A\nGiven é\n", "with no delay"),
    ] {
        Package::with_steps(STEPS).write("a.feature", format!("Feature: F\n{scenarios}")).migrate().exits(1).says(said);
    }
    let package = Package::with_steps(&format!("{STEPS}async fn main() {{ W::run(\"f\").await; }}\n"));
    package.write("g/not_run.feature", "Feature: F\nScenario: A\nWhen é\n").migrate().exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_package_of_rstest_bdd_is_shown_its_page() {
    let package = Package::with_steps("");
    package.write("Cargo.toml", MANIFEST.replace("cucumber", "rstest-bdd"));
    package.migrate().exits(0).says("docs/porting-rstest-bdd.md");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_target_that_never_names_cucumber_rs_is_not_parsed() {
    let package = Package::with_steps(STEPS);
    package.write("src/lib.rs", "mod a;").write("src/a.rs", "#[given] fn = 1;").migrate().exits(0);
    assert_eq!(package.read("tests/bdd.rs"), PORTED);
}
