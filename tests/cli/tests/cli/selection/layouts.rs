//! The folders that cargo builds into: the state folder and the rerun command in each.

use std::env::consts::{ARCH, EXE_EXTENSION};
use std::path::Path;

use crate::project::{Project, Ran};

const HASH: &str = "0123456789abcdef";

const MANIFEST: &str = r#"
[package]
name = "shop"
description = "not my_bdd"

[[test]]
name = "my-bdd"
harness = false

[[test]]
name = "gated"
harness = false
required-features = ["web"]

[[test]]
name = "unit"
"#;

fn failing() -> Project {
    Project::of(&["@lock(db) A: a step that fails"]).and("Cargo.toml", MANIFEST).and("examples/my-demo.rs", "")
}

/// Runs the probe from this place in the project, as nextest would run its one scenario.
fn run_from(project: &Project, place: &str) -> Ran {
    let probe = Path::new(env!("CARGO_BIN_EXE_probe"));
    let program = project.path(place).with_extension(EXE_EXTENSION);
    std::fs::create_dir_all(program.parent().unwrap()).unwrap();
    if std::fs::hard_link(probe, &program).is_err() {
        // Linux refuses to start a file that is open for writing, and another test's child could inherit ours.
        if cfg!(unix) {
            assert!(project.command_for("cp".as_ref()).args([probe, &program]).status().unwrap().success());
        } else {
            std::fs::copy(probe, &program).unwrap();
        }
    }
    let mut command = project.command_for(&program);
    command.args(["--exact", "features/a.feature::A"]).envs([("CARGO_PKG_NAME", "shop"), ("NEXTEST_RUN_ID", "1")]);
    Ran::from(command.output().unwrap()).exits(1)
}

#[test]
fn the_programs_of_one_profile_share_its_state_folder() {
    for place in [
        "probe".to_owned(),
        format!("deps/my_bdd-{HASH}"),
        "examples/my-demo".to_owned(),
        format!("build/shop/{HASH}/out/my_bdd-{HASH}"),
    ] {
        let project = failing();
        run_from(&project, &format!("target/debug/{place}"));
        let files: Vec<_> = project.path("target/debug/cwt").read_dir().unwrap().flatten().collect();
        for ending in [".lock", ".failed.json"] {
            assert!(
                files.iter().any(|file| file.file_name().to_string_lossy().ends_with(ending)),
                "{place}: {files:?}"
            );
        }
    }
}

#[test]
fn a_damaged_failed_list_is_an_error_even_if_nothing_may_be_selected() {
    let project = failing();
    run_from(&project, "own/probe");
    let mut files = project.path("own/cwt").read_dir().unwrap().map(|file| file.unwrap().path());
    std::fs::write(files.find(|file| file.extension() == Some("json".as_ref())).unwrap(), "{\"vers").unwrap();
    let mut command = project.command_for(&project.path("own/probe"));
    Ran::from(command.args(["--failed", "--allow-empty"]).output().unwrap()).exits(2).warns("failed.json");
}

#[test]
fn the_rerun_command_builds_what_has_run() {
    let triple = format!("{}-unknown-linux-musl", if ARCH == "x86" { "i686" } else { ARCH });
    let project = failing().and(&format!("own/{triple}/.rustc_info.json"), "");
    let test = "cargo test -p shop --test my-bdd";
    for (place, command) in [
        (format!("target/debug/deps/my_bdd-{HASH}"), test.to_owned()),
        (format!("target/release/deps/my_bdd-{HASH}"), format!("{test} --release")),
        (format!("my-build-dir/ci/deps/my_bdd-{HASH}"), format!("{test} --profile ci")),
        (format!("target/{triple}/debug/deps/my_bdd-{HASH}"), format!("{test} --target {triple}")),
        (format!("own/{triple}/debug/deps/my_bdd-{HASH}"), test.to_owned()),
        (
            format!("target/{triple}/ci/build/shop/{HASH}/out/my_bdd-{HASH}"),
            format!("{test} --target {triple} --profile ci"),
        ),
        (format!("target/debug/deps/gated-{HASH}"), "cargo test -p shop --test gated --features web".to_owned()),
        ("target/release/examples/my-demo".to_owned(), "cargo run -p shop --example my-demo --release".to_owned()),
    ] {
        run_from(&project, &place).says(&format!("{command} -- features/a.feature:3"));
    }
    for place in [format!("target/debug/deps/unit-{HASH}"), format!("target/debug/deps/shop-{HASH}"), "my_bdd".into()] {
        run_from(&project, &place).never_says("cargo test").says(place.rsplit('/').next().unwrap());
    }
}

#[test]
fn a_run_says_if_it_cannot_tell_its_cargo_features() {
    let place = format!("target/debug/deps/my_bdd-{HASH}");
    run_from(&failing(), &place).never_says("cannot tell");
    let project = failing().and("Cargo.toml", format!("{MANIFEST}[features]\nweb = []\n"));
    run_from(&project, &place).says("cwt cannot tell which cargo features this was built with");
}
