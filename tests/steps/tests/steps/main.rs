//! Runs features of ready-made steps, each in a folder of its own.

mod cleanup;
mod cli;
mod http;

use std::process::Command;

use cwt_test_support::TestFolder;

const MODES: [&str; 2] = ["--test", "--isolate"];

/// Lines are parted by line breaks. One that starts with a small letter, `I ` or a quote is a step, unless it is fenced.
fn suite(folder: &TestFolder, lines: &str) -> Command {
    let mut feature = "Feature: F\nScenario: S\n".to_owned();
    let mut is_fenced = false;
    for line in lines.lines().map(str::trim) {
        let is_step =
            !is_fenced && (line.starts_with(char::is_lowercase) || line.starts_with("I ") || line.starts_with('"'));
        is_fenced ^= line.starts_with("```");
        feature += &format!("{}{line}\n", if is_step { "* " } else { "" });
    }
    std::fs::write(folder.path().join("a.feature"), feature).unwrap();
    std::fs::create_dir_all(folder.path().join("tmp")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_suite"));
    cwt_test_support::reset_signals(&mut command);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CWT_") || name.starts_with("NEXTEST")) {
        command.env_remove(name);
    }
    command
        .arg("a.feature")
        .current_dir(folder.path())
        .env("CARGO_MANIFEST_DIR", folder.path())
        .env("RUST_BACKTRACE", "0");
    command.env("CARGO_BIN_EXE_puppet", env!("CARGO_BIN_EXE_puppet")).env("TMPDIR", folder.path().join("tmp"));
    command
}

/// Gives all that it has printed.
#[track_caller]
fn ends(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

#[track_caller]
fn passes(lines: &str) {
    for mode in MODES {
        let folder = TestFolder::create();
        ends(suite(&folder, lines).args([mode, "--deny-warnings"]), 0);
        assert_eq!(folder.path().join("tmp").read_dir().unwrap().count(), 0, "a folder is left");
    }
}

#[track_caller]
fn fails(lines: &str, pieces: &[&str]) -> String {
    let printed = ends(&mut suite(&TestFolder::create(), lines), 1);
    assert!(printed.contains("1 Scenario (1 failed)"), "{printed}");
    for piece in pieces {
        assert!(printed.contains(piece), "{piece:?} is not in:\n{printed}");
    }
    printed
}

#[test]
fn there_are_at_most_forty_steps() {
    let listed = ends(suite(&TestFolder::create(), "").arg("--steps"), 0);
    assert!(
        (1..=40).contains(&listed.lines().filter(|line| line.starts_with("fn ") && line.contains("cwt-steps")).count()),
        "{listed}"
    );
}
