//! After an update any actual value passes, or it was refused for a reason that this test can name too.

use cwt_core::gherkin;
use cwt_core::source::Source;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{run, update};
use crate::project::Project;

const SEED: u64 = 12;
const FILES: usize = 120;
/// Each round updates what the last has written, so the old values are as awkward as the new.
const ROUNDS: usize = 4;

const PIECES: &[&str] = &[
    "a",
    "b c",
    "|",
    "\\",
    "\\n",
    "\\|",
    "\n",
    "\n\n",
    "\"",
    "\"\"\"",
    "`",
    "```",
    "````",
    "柿",
    "👩‍👩‍👧",
    "e\u{301}",
    "#",
    "@tag",
    "`@tag`",
    "<x>",
    "Then x",
    "* Given y",
    "Scenario: z",
    "\u{feff}",
    "\u{2028}",
    "\0",
    "7",
    "x\ty",
];
/// These make some values impossible to write.
const RARE_PIECES: &[&str] = &[" ", "\t", "\u{a0}", "\r", "-", ":-:", r#"\"\"\""#, r"\`\`\`"];

fn text(rng: &mut Rng) -> String {
    let piece = |rng: &mut Rng| {
        let pieces = if rng.u8(..25) == 0 { RARE_PIECES } else { PIECES };
        pieces[rng.usize(..pieces.len())]
    };
    (0..rng.usize(..6)).map(|_| piece(rng)).collect()
}

fn rows(rng: &mut Rng) -> Vec<Vec<String>> {
    // A column of few values makes rows that stay from one round to the next.
    let rows = rng.usize(1..5);
    let columns = rng.usize(1..3);
    let has_few_values = rng.bool();
    let mut cell = || if has_few_values && rng.u8(..5) > 0 { rng.char('a'..='b').to_string() } else { text(rng) };
    (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect()
}

fn json(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(if depth == 0 { 0..3 } else { 1..7 }) {
        0 => json!(rng.bool().then(|| rng.bool())),
        1 => json!(f64::from(rng.i16(..)) / 4.0),
        2 => json!(text(rng)),
        3 | 4 => (0..rng.u8(..4)).map(|_| json(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4))
            .map(|at| (if rng.bool() { at.to_string() } else { text(rng) }, json(rng, depth - 1)))
            .collect(),
    }
}

struct File {
    path: String,
    is_markdown: bool,
    has_crlf: bool,
}

impl File {
    /// A feature with a scenario for a table, one for a text and one for JSON.
    fn first_text(&self, number: usize, rng: &mut Rng) -> String {
        let (heading, bullet, indent) = if self.is_markdown { ("## ", "* ", "    ") } else { ("  ", "    ", "      ") };
        let fence = if self.is_markdown || rng.bool() { "```" } else { "\"\"\"" };
        let between = if self.is_markdown { "|---|" } else { "# a comment" };
        let mut arguments = [
            ("cells are", vec!["| 1 |", between, "| 2 |"]),
            ("text is", vec![fence, "old", fence]),
            ("JSON is", vec![fence, r#"{ "0": [ 1 ], "1": {} }"#, fence]),
        ];
        rng.shuffle(&mut arguments);
        let mut lines = vec![format!("{}{heading}Feature: F", if rng.bool() { "\u{feff}" } else { "" })];
        for (step, argument) in arguments {
            let name = format!("{number}.{}", &step[..4]);
            lines.extend([
                String::new(),
                format!("{heading}Scenario: {name}"),
                format!("{bullet}Then the {step} v/{name}"),
            ]);
            lines.extend(argument.iter().map(|line| format!("{indent}{line}")));
        }
        lines.extend(rng.bool().then(String::new));
        lines.join(if self.has_crlf { "\r\n" } else { "\n" })
    }

    /// Writes new actual values, and gives the names of the scenarios whose value no feature can hold.
    fn choose_values(&self, number: usize, project: &Project, rng: &mut Rng) -> Vec<String> {
        let rows = rows(rng);
        let text = text(rng);
        let json = json(rng, 3);
        let is_dashes = |cell: &str| cell.contains('-') && cell.chars().all(|c| "-:".contains(c));
        let is_bad_cell = |cell: &String| {
            cell.contains('\r')
                || cell.trim_matches([' ', '\t', '\u{a0}']) != cell
                || (self.is_markdown && is_dashes(cell))
        };
        let has_both_escapes = text.contains(r#"\"\"\""#) && text.contains(r"\`\`\`");
        let values = [
            ("cell", rows.iter().flatten().any(is_bad_cell), json!(rows)),
            ("text", text.contains('\r') || (!self.is_markdown && has_both_escapes), json!(text)),
            ("JSON", false, json),
        ];
        let write = |(kind, is_impossible, value): (&str, bool, Value)| {
            project.write(&format!("v/{number}.{kind}"), value.to_string());
            is_impossible.then(|| format!("{number}.{kind}"))
        };
        values.into_iter().filter_map(write).collect()
    }

    /// All of a text that no update may change.
    fn frame(&self, text: &str) -> (Vec<String>, bool) {
        let document = gherkin::parse(&Source::new(&self.path, text.to_owned())).unwrap();
        let steps: Vec<_> = document.backgrounds_and_scenarios().flat_map(|scenario| &scenario.steps).collect();
        let is_argument = |line| steps.iter().any(|step| (step.location.line + 1..=step.last_line()).contains(&line));
        let is_rule = |line: &str| line.trim_start().starts_with('|');
        let is_comment = |number| document.comments.iter().any(|comment| comment.line == number);
        let kept = (1..).zip(text.lines()).filter(|&(at, line)| is_comment(at) || !(is_argument(at) || is_rule(line)));
        (kept.map(|(_, line)| line.to_owned()).collect(), text.ends_with('\n'))
    }
}

#[test]
fn any_value_passes_after_an_update_unless_no_feature_can_hold_it() {
    let project = Project::empty();
    let rng = &mut Rng::with_seed(SEED);
    let file = |number: usize| {
        let is_markdown = number % 2 == 1;
        let has_crlf = number % 4 > 1;
        File {
            path: format!("features/{number:03}.feature{}", if is_markdown { ".md" } else { "" }),
            is_markdown,
            has_crlf,
        }
    };
    let files: Vec<_> = (0..FILES).map(file).collect();
    let mut frames = Vec::new();
    for (number, file) in files.iter().enumerate() {
        project.write(&file.path, file.first_text(number, rng));
        frames.push(file.frame(&project.read(&file.path)));
    }
    for round in 0..ROUNDS {
        let choose = |(number, file): (usize, &File)| file.choose_values(number, &project, rng);
        let mut impossible: Vec<_> = files.iter().enumerate().flat_map(choose).collect();
        assert!((1..3 * FILES / 8).contains(&impossible.len()), "{} are impossible", impossible.len());

        let updated = update(&project, if round % 2 == 0 { &["-q"] } else { &["-q", "--isolate"] }).exits(1);
        let left = updated.stdout.split_once("Not updated:\n").unwrap().1;
        assert_eq!(left.lines().filter(|line| line.starts_with("  features")).count(), impossible.len(), "{left}");

        let events = run(&project, &["--format=json", "--deny-warnings"]).exits(1).json_lines();
        let failed = events.iter().filter(|event| event["type"] == "test" && event["event"] == "failed");
        let mut failed: Vec<_> = failed.map(|it| it["name"].as_str().unwrap().split_once("::").unwrap().1).collect();
        failed.sort();
        impossible.sort();
        assert_eq!(failed, impossible, "in round {round}");

        for (file, frame) in files.iter().zip(&frames) {
            let text = project.read(&file.path);
            assert_eq!(&file.frame(&text), frame, "{text}");
            assert!(text.split_inclusive('\n').all(|it| !it.ends_with('\n') || it.ends_with("\r\n") == file.has_crlf));
        }
    }
}
