//! A package whose steps note that they have run.

use std::path::{Path, PathBuf};

pub const STEPS: &str = r#"
mod other;

pub fn note(word: &str) {
    use std::io::Write;
    let mut notes = std::fs::File::options().create(true).append(true).open("notes.txt").unwrap();
    notes.write_all(format!("{word}\n").as_bytes()).unwrap();
}

#[cwt::given("I note {word}")]
fn noting(word: String) {
    note(&word);
}

#[cwt::then("it fails")]
fn failing() {
    panic!("as asked");
}

#[cwt::then("the text is")]
fn comparing(expected: cwt::DocString) {
    expected.assert_text("actual");
}

#[cwt::then("the gate is open", within = 600)]
fn waiting() {
    println!("at the gate");
    assert!(std::path::Path::new("gate").exists());
}

#[cwt::after(tags = "@messy")]
fn cleaning() {
    note("clean-up");
}

/// Writes where a watch must not follow it, with new content each time.
#[cwt::given("I litter")]
fn littering() {
    let now = format!("{:?}", std::time::SystemTime::now());
    for folder in ["target/made", "ignored", "data"] {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(format!("{folder}/litter.txt"), &now).unwrap();
    }
    std::fs::write("target/made/litter.rs", &now).unwrap();
    std::fs::write("ignored/litter.rs", &now).unwrap();
    std::fs::write("tests/bdd/other.rs", std::fs::read("tests/bdd/other.rs").unwrap()).unwrap();
}

cwt::main!();
"#;

pub const OTHER_STEPS: &str =
    "#[cwt::given(\"another notes {word}\")]\nfn noting(word: String) { crate::note(&word) }\n";

pub struct Project(cwt_test_support::TestFolder);

impl Project {
    /// The projects share a target folder, so each needs a name of its own.
    pub fn new(name: &str) -> Self {
        let project = Self(cwt_test_support::TestFolder::create());
        let lock_file = std::fs::read_to_string(checkout().join("Cargo.lock")).unwrap();
        project.write("Cargo.lock", &lock_file).write(".gitignore", "ignored/\n").package("", name);
        project
    }

    pub fn package(&self, folder: &str, name: &str) -> &Self {
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dev-dependencies]\ncwt-bdd.path = '{}'\n\
             [[test]]\nname = 'bdd'\nharness = false\n",
            checkout().display()
        );
        self.write(&format!("{folder}Cargo.toml"), &manifest);
        self.write(&format!("{folder}tests/bdd/main.rs"), STEPS)
            .write(&format!("{folder}tests/bdd/other.rs"), OTHER_STEPS)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves as many editors do: by writing another file and renaming it.
    pub fn write(&self, name: &str, text: &str) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let draft = self.path(&format!("{name}.draft"));
        std::fs::write(&draft, text).unwrap();
        std::fs::rename(draft, self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old:?}");
        self.write(name, &self.read(name).replacen(old, new, 1));
    }

    /// What the steps have noted since this was last asked.
    pub fn notes(&self) -> String {
        let notes = self.read("notes.txt");
        _ = std::fs::remove_file(self.path("notes.txt"));
        notes.lines().collect::<Vec<_>>().join(" ")
    }
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A feature with a scenario for each word, which notes that word.
pub fn feature(words: &[&str]) -> String {
    words.iter().fold("Feature: F\n".to_owned(), |text, word| text + &format!("Scenario: {word}\n* I note {word}\n"))
}
