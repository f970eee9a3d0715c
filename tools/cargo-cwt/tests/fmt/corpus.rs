//! On many files: the same tree, every comment and line end in its place, and no change on a second run.

use std::path::Path;
use std::sync::LazyLock;

use cwt_core::gherkin;
use cwt_core::source::Source;
use fastrand::Rng;
use regex::Regex;

use crate::patterns::{Pattern, pick};
use crate::{Folder, features};

/// The whole tree, apart from columns and the white space around prose. It does not rest on the formatter's own check.
fn tree(name: &str, text: &str) -> Option<String> {
    static LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"column: [0-9]+|has_odd_line: [a-z]+|as_written: "(?:[^"\\]|\\.)*"|(Prose \{ line: [0-9]+, text: ")(?: |\\t)*"#)
            .unwrap()
    });
    let document = gherkin::parse(&Source::new(name, text.to_owned())).ok()?;
    let comments: Vec<_> = document.comments.iter().map(|comment| (comment.line, comment.text.trim())).collect();
    Some(format!("{}{comments:?}", LAYOUT.replace_all(&format!("{:?}", document.feature), "$1")))
}

fn line_ends(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').zip(text.lines()).map(|(whole, line)| &whole[line.len()..]).collect()
}

/// Gives the number of files that were changed.
fn assert_all_keep_their_meaning(files: &[(String, String)]) -> usize {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    let first = folder.fmt(&["."]);
    let mut unparsable = 0;
    for (name, old) in files {
        let new = folder.read(name);
        let Some(old_tree) = tree(name, old) else {
            assert_eq!(new, *old, "{name}");
            unparsable += 1;
            continue;
        };
        assert!(tree(name, &new) == Some(old_tree), "{name}:\n{old}\n{new}");
        assert_eq!(line_ends(&new), line_ends(old), "{name}");
    }
    let refused = if unparsable == 0 { "formatted\n".into() } else { format!(" {unparsable} left with errors\n") };
    assert!(first.stderr.ends_with(&refused), "{}", first.stderr);
    assert_eq!(folder.fmt(&["--check", "."]).stdout, "");
    first.stdout.lines().count()
}

/// Adds what people add: uneven white space, comments, descriptions and other line ends.
fn roughen(rng: &mut Rng, text: &str) -> String {
    let mut rough = pick(rng, &["", "", "\u{feff}"]).to_owned();
    let mut push = |rng: &mut Rng, line: &str| {
        let indent = pick(rng, &["", " ", "  ", "    ", "\t", " \t", "         "]);
        rough.extend([indent, line, pick(rng, &["", "", " ", "\t"]), pick(rng, &["\n", "\n", "\r\n"])]);
    };
    for line in text.lines() {
        let bar = pick(rng, &[" | ", "|", "\t|   ", r"\|箱 | "]);
        push(rng, &line.replace(" | ", bar));
        let extras = ["# a | comment", "", "#", "Some prose."];
        while rng.u8(..4) == 0 {
            let takes_prose = ["Feature:", "Rule:", "Scenario:"].iter().any(|heading| line.starts_with(heading));
            let extra = pick(rng, &extras[..3 + usize::from(takes_prose)]);
            push(rng, extra);
        }
    }
    if rng.bool() { rough.trim_end().to_owned() } else { rough }
}

#[test]
fn generated_features_keep_their_meaning() {
    let cases = std::env::var("FORMAT_CASES").map_or(300, |count| count.parse().unwrap());
    let generate = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let patterns: Vec<_> = (0..4).map(|_| Pattern::generate(rng)).collect();
        let text = features::generate(rng, &patterns);
        (format!("{seed}.feature"), if seed % 5 == 0 { text } else { roughen(rng, &text) })
    };
    let files: Vec<_> = (0..cases).map(generate).collect();
    assert!(assert_all_keep_their_meaning(&files) > files.len() / 2);
}

#[test]
#[ignore = "needs the folder `shared` beside the checkout"]
fn official_and_real_features_keep_their_meaning() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let paths =
        ignore::WalkBuilder::new(shared).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    let read = |(number, path): (usize, std::path::PathBuf)| {
        (format!("{number}-{}", path.file_name().unwrap().display()), std::fs::read_to_string(&path).unwrap())
    };
    let files: Vec<_> = paths.filter(|path| cwt_project::features::is_feature(path)).enumerate().map(read).collect();
    let changed = assert_all_keep_their_meaning(&files);
    println!("{changed} of {} files were changed", files.len());
    assert!(changed > 100);
}
