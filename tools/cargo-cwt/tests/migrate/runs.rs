//! What is around a run, and the marks that a `to do` leaves.

use crate::{MANIFEST, Package};

fn with_filter(test: &str) -> Package {
    let package = Package::with_main(&format!("W::filter_run(\"f\", |f, _, s| {test}).await;"));
    package.write("f/a.feature", "@top\nFeature: F\n@slow\nScenario: S\n");
    package
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_filter_of_tags_becomes_a_setting() {
    for (test, tags) in [
        (r#"!s.tags.iter().any(|t| t == "slow")"#, "not @slow"),
        (r#"s.tags.iter().all(|t| t != "a" && *t != "b")"#, "not (@a or @b)"),
        (r#"f.tags.contains(&"top".into()) && !s.tags.contains(&"a".to_owned())"#, "@top and not @a"),
        (r#"{ s.tags.iter().chain(&f.tags).any(|t| t.as_str() == "top") }"#, "@top"),
    ] {
        let package = with_filter(test);
        package.migrate().exits(0).says("--no-tags");
        assert_eq!(package.read(".config/cwt.toml"), format!("[profile.default]\ntags = \"{tags}\"\n"));
        assert!(package.read("tests/bdd.rs").ends_with("struct W;\ncwt::main!(\"f\");\n"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_filter_that_no_setting_can_stand_for_stays_a_closure() {
    let slow = r#"s.tags.iter().any(|t| t == "slow")"#;
    let beside_another = with_filter(slow);
    beside_another.write("tests/all.rs", "use cucumber::World;\nfn main() { block_on(W::run(\"f\")); }\n");
    let inherited = with_filter(&slow.replace("slow", "top"));
    for package in [beside_another, inherited, with_filter(&format!("{slow} && s.name == \"a\""))] {
        package.migrate().exits(0).says("used to replace this filter");
        package.assert_has("tests/bdd.rs", ".filter(|s: &cwt::Scenario| {");
        assert!(!package.0.path().join(".config").exists());
    }
    let package = with_filter(slow);
    package.write(".config/cwt.toml", "[profile.default]\ntags = \"@a\"\n");
    package.migrate().exits(1).says("needs `tags = \"@slow\"`");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_to_do_is_listed_until_its_comment_is_removed() {
    let package = Package::with_main("let text = \"a\nb\"; W::cucumber().before(prepare).run(\"f\").await;");
    let listed = "to do: tests/bdd.rs:4: this run has not been ported, because the `before` hook is neither a closure nor a function's name.\n  Write";
    package.migrate().exits(1).says(listed);
    let ported = package.read("tests/bdd.rs");
    assert!(ported.contains("\"a\nb\""), "{ported}");
    package.migrate().exits(1).says(listed).says("1 thing is to do");
    assert_eq!(package.read("tests/bdd.rs"), ported);
    package.write("tests/bdd.rs", "").migrate().exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn features_that_were_not_read_are_listed() {
    let elsewhere = Package::with_steps("");
    for path in [format!("{:?}", elsewhere.0.path().join("f")), "\"missing\"".into(), "root().join(\"../f\")".into()] {
        Package::with_main(&format!("W::run({path}).await;")).migrate().exits(1).says("outside the workspace");
    }
    Package::with_main("W::run(\"f\").await;").write(".gitignore", "/f\n").migrate().exits(1).says("ignored by git");
    Package::with_main("W::run(root()).await;").migrate().exits(0).says("computes its path");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn what_loses_its_effect_around_a_run_is_listed() {
    for (body, said) in [
        ("timeout(limit, W::run(\"f\")).await.unwrap();", "cannot fire"),
        ("timeout(limit, async { W::run(\"f\").await; }).await.unwrap();", "cannot fire"),
        ("tokio::join!(serve(), W::run(\"f\"));", "stands still"),
        ("let _ran = W::cucumber().run(\"f\").await; exit(0);", "End with `_ran.exit()`"),
    ] {
        Package::with_main(body).migrate().exits(1).says(said);
    }
    Package::with_main("prepare(); runtime.block_on(W::run(\"f\"));").migrate().exits(0);
    for (option, status, said) in [
        ("start_paused = true", 1, "no longer paused"),
        ("unhandled_panic = \"shutdown_runtime\"", 1, "`unhandled_panic` no longer applies"),
        ("flavor = \"current_thread\"", 0, "`flavor` no longer applies"),
    ] {
        let package = Package::with_main("W::run(\"f\").await;");
        let steps = package.read("tests/bdd.rs").replace("async fn", &format!("#[tokio::main({option})]\nasync fn"));
        package.write("tests/bdd.rs", steps).migrate().exits(status).says(said);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn an_old_rust_gets_a_note() {
    let package = Package::with_main("W::run(\"f\").await;");
    package.write("Cargo.toml", MANIFEST.replace("edition", "rust-version = \"1.80\"\nedition"));
    package.migrate().exits(0).says("Cargo.toml:3: cwt needs Rust 1.89");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_run_in_a_library_goes_by_the_package_that_calls_it() {
    for (harness, choice) in [("false", ".features(\"f\")"), ("true", ".args([\"f\"])")] {
        let package = Package::with_steps("#[tokio::main]\nasync fn main() { steps::run().await }\n");
        let manifest = MANIFEST.replace("cucumber = \"0.21\"", "steps.path = \"steps\"").replace("false", harness);
        package.write("Cargo.toml", manifest + "[workspace]\n");
        package.write("steps/Cargo.toml", "[package]\nname = \"steps\"\n[dependencies]\ncucumber = \"0.21\"\n");
        let library = "#[derive(cucumber::World)]\nstruct W;\npub async fn run() { W::run(\"f\").await; }\n";
        package.write("steps/src/lib.rs", library).migrate().exits(0);
        package.assert_has("steps/src/lib.rs", choice);
        package.assert_has("steps/Cargo.toml", "features = [\"tokio\"]");
    }
}
