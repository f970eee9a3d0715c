//! Does what a page tells its reader to do, and checks what it says will happen.
//!
//! An `sh` block is run, and a `text` block must be in what it has printed. A `console` block only illustrates.
//! Any other block is about the last file that the paragraph above it names.
//! The words of that paragraph say whether to write the block there, or to find it there.
//! In a block that must be found, a line `…` stands for any lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::checkout;

#[derive(Default)]
struct Block {
    /// The prose of the paragraph above it.
    introduction: String,
    /// The last path in that paragraph.
    file: Option<String>,
    language: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut block = Block::default();
    for event in Parser::new(&page.replace("\r\n", "\n")) {
        match event {
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) => block = Block::default(),
            Event::Code(code) if code.contains('/') || code.ends_with(".toml") => block.file = Some(code.into_string()),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => block.language = language.into_string(),
            Event::Text(words) if block.language.is_empty() => block.introduction += &words,
            Event::SoftBreak => block.introduction.push(' '),
            Event::Text(code) => block.text += &code,
            Event::End(TagEnd::CodeBlock) => blocks.push(std::mem::take(&mut block)),
            _ => {}
        }
    }
    blocks
}

#[track_caller]
fn assert_has(whole: &str, excerpt: &str) {
    let mut rest = whole;
    for part in excerpt.split("…\n") {
        let Some((_, after)) = rest.split_once(part) else { panic!("the page shows:\n{part}\nbut it is:\n{whole}") };
        rest = after;
    }
}

/// A reader at a terminal.
struct Reader {
    _home: cwt_test_support::TestFolder,
    folder: PathBuf,
    /// What the last command has printed.
    screen: String,
    /// Each command that was run, and whether it succeeded.
    history: Vec<(String, bool)>,
    /// The value of `RUST_BACKTRACE`.
    backtrace: &'static str,
}

impl Reader {
    fn new() -> Self {
        let home = cwt_test_support::TestFolder::create();
        Self { folder: home.path().to_owned(), _home: home, screen: String::new(), history: Vec::new(), backtrace: "0" }
    }

    fn follow(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block.language.as_str() {
                "sh" => block.text.lines().for_each(|line| self.enter(line)),
                "text" => assert_has(&self.screen, &block.text),
                "console" => {}
                _ => self.edit_or_read(block),
            }
        }
    }

    fn edit_or_read(&self, block: &Block) {
        let path = self.folder.join(block.file.as_ref().expect("the paragraph above a block names its file"));
        let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        if block.introduction.contains("Add this to the end of") {
            fs::write(path, old + &block.text).unwrap();
        } else if block.introduction.contains("Replace all of") {
            fs::write(path, &block.text).unwrap();
        } else {
            assert_has(&old, &block.text);
        }
    }

    fn enter(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().take_while(|word| *word != "#").collect();
        let (program, arguments) = match words[..] {
            // The tool and the library of this checkout stand in for those at the URL.
            ["cargo", "install", "--git", "URL", "cargo-cwt"] => return,
            ["cargo", "cwt", "init", "--git", "URL"] => {
                // With this lock file the build needs no crates but those that the checkout has fetched.
                fs::copy(checkout().join("Cargo.lock"), self.folder.join("Cargo.lock")).unwrap();
                (env!("CARGO_BIN_EXE_cargo-cwt"), vec!["cwt", "init", "--path", checkout().to_str().unwrap()])
            }
            ["cd", folder] => return self.folder.push(folder),
            ["cargo", ..] => (env!("CARGO"), words[1..].to_vec()),
            _ => panic!("this test does not know the command `{line}`"),
        };
        let mut command = Command::new(program);
        // The tool's other tests build there too, so the dependencies are built once.
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"));
        command.env("RUST_BACKTRACE", self.backtrace).env("CARGO_TERM_COLOR", "never");
        let output = command.args(arguments).current_dir(&self.folder).output().unwrap();
        self.screen = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).replace('\\', "/");
        println!("$ {line}\n{}", self.screen);
        self.history.push((words.join(" "), output.status.success()));
    }

    /// Whether each `cargo test` has passed.
    fn verdicts(&self) -> Vec<bool> {
        self.history.iter().filter(|(line, _)| line.starts_with("cargo test")).map(|(_, passed)| *passed).collect()
    }
}

#[test]
#[ignore = "builds a package"]
fn the_tutorial_goes_as_it_says() {
    let mut reader = Reader::new();
    reader.follow(&blocks(include_str!("../../../../docs/tutorial.md")));
    assert_eq!(reader.verdicts(), [true, false, false, true, true, false]);
    assert!(fs::read_to_string(reader.folder.join("report.html")).unwrap().starts_with("<!"));
}

#[test]
#[ignore = "builds a package"]
fn the_readme_starts_as_it_says() {
    let mut blocks = blocks(include_str!("../../../../README.md"));
    // `.ci/run` and tests/cli take these other two ways to start.
    blocks.retain(|block| !["In a checkout", "Without the tool"].iter().any(|way| block.introduction.starts_with(way)));
    // This one only shows what the ready-made steps look like.
    blocks.retain(|block| !block.introduction.contains("Ready-made steps"));
    let mut reader = Reader::new();
    reader.enter("cargo new --lib newcomer");
    reader.enter("cd newcomer");
    reader.follow(&blocks);
    assert_eq!(reader.verdicts(), [true]);
}

#[test]
#[ignore = "builds a package"]
fn a_backtrace_has_the_users_lines_though_cwt_has_no_debug_information() {
    let mut reader = Reader { backtrace: "1", ..Reader::new() };
    ["cargo new --lib traced", "cd traced", "cargo cwt init --git URL"].iter().for_each(|line| reader.enter(line));
    fs::write(reader.folder.join("features/box.feature"), "Feature: F\nScenario: S\nThen the box contains 1 item\n")
        .unwrap();
    reader.enter("cargo test --test bdd");
    let frames = reader.screen.split_once("backtrace:").unwrap().1.split("\n\n").next().unwrap();
    assert!(
        frames.contains("bdd::contains") && frames.contains("tests/bdd.rs:") && !frames.contains("cwt_core"),
        "{frames}"
    );
}
