//! Cargo projects outside the checkout that depend on it.

use std::fs;
use std::path::{Path, PathBuf};

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

pub struct Project(cwt_test_support::TestFolder);

impl Project {
    /// It resolves to the versions in the checkout's lock file.
    pub fn empty() -> Self {
        let project = Self(cwt_test_support::TestFolder::create());
        project.write("Cargo.lock", &fs::read_to_string(checkout().join("Cargo.lock")).unwrap());
        project
    }

    /// One package, whose target `bdd` has this source.
    pub fn with(name: &str, rust: &str) -> Self {
        let project = Self::empty();
        project.package("", name, "[[test]]\nname = \"bdd\"\nharness = false\n[workspace]");
        project.write("tests/bdd.rs", rust);
        project
    }

    /// `rest` goes on from the list of dependencies.
    pub fn package(&self, folder: &str, name: &str, rest: &str) {
        let head = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"");
        let manifest = format!("{head}\n[dependencies]\ncwt-bdd = {{ path = {:?} }}\n{rest}\n", checkout());
        self.write(Path::new(folder).join("Cargo.toml"), &manifest);
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
