//! Runs `cargo cwt fmt` on files.

mod command;
mod corpus;
#[path = "../../../cwt-vm/tests/generated/features.rs"]
mod features;
#[expect(dead_code, reason = "the engines' own test uses the rest")]
#[path = "../../../cwt-vm/tests/generated/patterns.rs"]
mod patterns;

/// What the generator of features needs to know of the definitions.
mod definitions {
    pub const FUNCTION_COUNT: usize = 8;
}

use std::path::PathBuf;
use std::process::Command;

struct Folder(tempfile::TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn fmt(&self, arguments: &[&str]) -> Ran {
        self.fmt_in("", arguments)
    }

    fn fmt_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cwt"));
        let output = command.args(["cwt", "fmt"]).args(arguments).current_dir(self.path(folder)).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }
}
