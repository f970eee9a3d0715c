//! Runs `cargo cwt migrate` on packages that use cucumber-rs.

mod builders;
mod code;
mod files;
#[path = "../folder/mod.rs"]
mod folder;
mod macros;
mod order;
mod runs;
mod verdicts;

use std::path::Path;
use std::process::Command;

use self::folder::Folder as Package;

const MANIFEST: &str = "\
[package]
name = \"desk\"
edition = \"2021\"

[dev-dependencies]
cucumber = \"0.21\"

[[test]]
name = \"bdd\"
harness = false
";

const GIT: [&str; 2] = ["--git", "https://example.org/cwt"];

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Package {
    fn with_steps(steps: &str) -> Self {
        let package = Self::new();
        package.write("Cargo.toml", MANIFEST).write("src/lib.rs", "").write("tests/bdd.rs", steps);
        for folder in ["f", "g", "tests/features"] {
            package.write(&format!("{folder}/empty.feature"), "Feature: F\n");
        }
        package
    }

    /// Has a `main` whose body starts on line 4.
    fn with_main(body: &str) -> Self {
        Self::with_steps(&format!(
            "#[derive(Default, cucumber::World)]\nstruct W;\nasync fn main() {{\n    {body}\n}}\n"
        ))
    }

    #[track_caller]
    fn assert_has(&self, path: &str, text: &str) {
        let whole = self.read(path);
        assert!(whole.contains(text), "no {text:?} in:\n{whole}");
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Ran {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        let output =
            command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside")).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    fn tool(&self, arguments: &[&[&str]]) -> Ran {
        self.run(env!("CARGO_BIN_EXE_cargo-cwt"), &[&["cwt"][..], &arguments.concat()].concat())
    }

    /// Edits the files, and builds nothing.
    fn migrate(&self) -> Ran {
        self.tool(&[&["migrate", "--no-build", "--allow-no-vcs"], &GIT])
    }
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
