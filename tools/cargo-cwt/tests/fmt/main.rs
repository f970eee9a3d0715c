//! Runs `cargo cwt fmt` on files.

mod command;
mod corpus;
#[path = "../../../../cwt-vm/tests/generated/features.rs"]
mod features;
#[path = "../folder/mod.rs"]
mod folder;
#[expect(dead_code, reason = "the engines' own test uses the rest")]
#[path = "../../../../cwt-vm/tests/generated/patterns.rs"]
mod patterns;

/// What the generator of features needs to know of the definitions.
mod definitions {
    pub const FUNCTION_COUNT: usize = 8;
}

use std::process::Command;

use self::folder::Folder;

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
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
