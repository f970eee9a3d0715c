//! Following the README.

use crate::project::Project;
use crate::{cargo, checkout, locked_project, manifest, one_at_a_time, run};

/// The README's first code block in this language.
fn block(language: &str) -> String {
    let readme = std::fs::read_to_string(checkout().join("README.md")).unwrap();
    readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

/// The README's project, with this in place of the dependency's `git = "…"`.
fn readme_project(source: &str, more_manifest: &str) -> Project {
    let toml = block("toml");
    let (before, after) = toml.split_once("git = \"").unwrap();
    let toml = format!("{before}{source}{}{more_manifest}", after.split_once('"').unwrap().1);
    let project = locked_project().and("Cargo.toml", manifest("newcomer", &toml)).and("src/lib.rs", "");
    project.and("tests/bdd.rs", block("rust,no_run")).and("features/box.feature", block("gherkin"))
}

fn by_path() -> String {
    format!("path = {:?}", checkout())
}

#[test]
fn the_readme_alone_gets_a_feature_running_from_a_git_url() {
    let _turn = one_at_a_time();
    // The files as they are now, committed or not, in a repository of their own.
    let repository = Project::empty();
    let git = |arguments: &str| run(repository.command_for("git".as_ref()).args(arguments.split(' '))).exits(0);
    let files = run(repository
        .command_for("git".as_ref())
        .args(["ls-files", "--cached", "--others", "--exclude-standard"])
        .current_dir(checkout()));
    for (file, bytes) in
        files.exits(0).stdout.lines().filter_map(|file| Some((file, std::fs::read(checkout().join(file)).ok()?)))
    {
        repository.write(file, bytes);
    }
    git("init");
    git("add .");
    git("-c user.name=test -c user.email=test@example.org commit -m files");
    let project = readme_project(&format!("git = \"file://{}\"", repository.path("").display()), "");
    run(&mut cargo(&project, "test")).exits(0).says(&block("text"));
}

#[test]
fn the_packaged_crates_run_a_feature() {
    let _turn = one_at_a_time();
    let crates = Project::empty();
    let names = [
        "cwt-patterns",
        "cwt-attribute-parser",
        "cwt-core",
        "cwt-vm",
        "cwt-os",
        "cwt-project",
        "cwt-plan",
        "cwt-results",
        "cwt-reports",
        "cwt-macros",
        "cwt-bdd",
    ];
    let mut package = cargo(&crates, &format!("package --no-verify --allow-dirty -p {}", names.join(" -p ")));
    run(package.current_dir(checkout()).env("CARGO_TARGET_DIR", crates.path("target"))).exits(0);
    let mut patches = "\n[patch.crates-io]\n".to_owned();
    for file in crates.path("target/package").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if let Some(stem) = file.file_name().unwrap().to_str().unwrap().strip_suffix(".crate") {
            run(crates.command_for("tar".as_ref()).arg("xf").arg(&file)).exits(0);
            assert!(crates.read(&format!("{stem}/LICENSE-MIT")).starts_with("MIT License"), "{stem} has no licence");
            patches += &format!("{} = {{ path = {:?} }}\n", stem.rsplit_once('-').unwrap().0, crates.path(stem));
        }
    }
    assert_eq!(patches.matches("path").count(), names.len());
    run(&mut cargo(&readme_project("version = \"*\"", &patches), "test")).exits(0).says(&block("text"));
}

#[test]
fn a_forgotten_harness_line_fails_and_says_so() {
    let _turn = one_at_a_time();
    let project = readme_project(&by_path(), "");
    project.write("Cargo.toml", project.read("Cargo.toml").replace("harness = false", ""));
    run(&mut cargo(&project, "test")).exits(101).says("`harness = false`");
}

#[test]
fn snippets_compile_and_match_when_pasted() {
    let _turn = one_at_a_time();
    let project = readme_project(&by_path(), "");
    let steps = [
        "Given 3 figs and -2 'dates'",
        "And 2.5 figs and 99999999999999999999 \"a \\\" b\"",
        "Then 1 figs and 1 ''\n| a |",
        "* a/b (c) {d} e) f} \\ \"",
        "When ^ a caret $",
        "When type",
        "When main",
        "When 7",
        "When empty",
        "When it's o'clock, isn't it\n```\n```\n| a |",
        "When 箱を開ける ² Ⓐ é1 v1.2.3 1-2 3.",
        "When a b",
        "When a, b",
        "When a\tb \u{202e} c",
        "When मैं 3 डिब्बे खोलता हूँ",
        "When ฉันเปิดกล่อง 2 ใบ",
        "When я открываю ǆ ʰ ŉ ĳ коробку",
        "When 2.5kg of v1.2 come on 2024-01-31",
        "When 3kg of v1.2 come on 2024-02-01",
        "When 10.0.0.1 flies premium economy with a red bag",
        "When the lid is ajar",
        "When the lid is shut",
        &format!("When {}", "a (long) step ".repeat(500)),
    ];
    let outline = "Scenario Outline:\nWhen <who> says \"<what>\" in <class>\nAnd the lid is <state>\nExamples:\n\
        | who | what | class | state |\n| Ann | hi | economy | on |\n| Bo Li | a \"b\" | premium economy | off |";
    project.write("features/box.feature", format!("Feature:\nScenario:\n{}\n{outline}", steps.join("\n")));
    let definitions = r#"
        #[derive(cwt::Parameter)]
        enum Cabin { Economy, PremiumEconomy }
        mod types {
            #[derive(cwt::Parameter)]
            #[param(name = "bag colour")]
            pub enum Colour { Red }
            cwt::parameter!(std::net::Ipv4Addr, name = "ip", regex = r"\d+(\.\d+){3}");
        }
        #[cwt::when("the lid is shut")]
        fn shut() {}
    "#;
    project.write("tests/bdd.rs", project.read("tests/bdd.rs") + definitions);
    let output = run(&mut cargo(&project, "test --test bdd")).exits(1).stdout;
    let snippets = output.split_once("start from these:").unwrap().1.split_once("Failed scenarios:").unwrap().0;
    assert!(snippets.contains("{ip} flies {cabin} with a {bag colour} bag"), "{snippets}");
    // Until a body is written, rustc is meant to warn of its unused parameters.
    let lints = "#![deny(warnings)]\n#![allow(unused_variables)]";
    project.write("tests/bdd.rs", format!("{lints}\n{}{snippets}", project.read("tests/bdd.rs")));
    run(&mut cargo(&project, "test --test bdd -- --dry-run")).exits(0).says("27 Steps (27 skipped)");
    run(&mut cargo(&project, "test --test bdd")).says("27 Steps (3 pending, 24 skipped)");
}
