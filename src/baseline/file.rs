//! The text of a baseline file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::source::Source;
use cwt_plan::names::file_of_test;

const HEADING: &str = "# cwt baseline, version ";
const VERSION: &str = "1";

/// Where a heading or an entry is written.
#[derive(Default)]
pub struct Line {
    /// 0 for one that is not in the file yet.
    pub number: u32,
    /// The comments right above it, which stay with it.
    comments: Vec<String>,
}

/// The entries of one runner.
#[derive(Default)]
pub struct Section {
    heading: Line,
    pub entries: BTreeMap<String, Line>,
}

#[derive(Default)]
pub struct Contents {
    pub sections: BTreeMap<String, Section>,
    last_comments: Vec<String>,
}

enum Kind<'a> {
    Comment,
    Heading(&'a str),
    Entry,
}

impl<'a> Kind<'a> {
    /// A feature's path may start with `#` or `[` too.
    fn of(line: &'a str) -> Option<Self> {
        match file_of_test(line) {
            Some(_) if !line.starts_with("# ") => Some(Self::Entry),
            _ if line.starts_with('#') => Some(Self::Comment),
            _ => Some(Self::Heading(line.strip_prefix('[')?.strip_suffix(']')?)),
        }
    }
}

impl Contents {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let refuse = |number, message: String, help: &str| {
            Err(Diagnostic::error(message).at(source, source.start_of(number)).help(help))
        };
        let mut lines = (1..).zip(source.text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty());
        match lines.next().map(|(number, text)| (number, text.strip_prefix(HEADING))) {
            None | Some((_, Some(VERSION))) => {}
            Some((number, Some(version))) => {
                return refuse(
                    number,
                    format!("this baseline has version {}, and this cwt reads {VERSION}", clip(version)),
                    "use a newer cwt",
                );
            }
            Some((number, None)) => {
                let help = format!(
                    "one starts with `{HEADING}{VERSION}`; --update-baseline makes a file that is not there yet"
                );
                return refuse(number, "this file is no baseline".to_owned(), &help);
            }
        }
        let mut sections = BTreeMap::<_, Section>::new();
        let mut current = None;
        let mut comments = Vec::new();
        for (number, text) in lines {
            let line = match (Kind::of(text), current) {
                (Some(Kind::Comment), _) => {
                    comments.push(text.to_owned());
                    continue;
                }
                (Some(Kind::Heading(name)), _) => {
                    current = Some(name);
                    &mut sections.entry(name.to_owned()).or_default().heading
                }
                (Some(Kind::Entry), Some(name)) => {
                    sections.entry(name.to_owned()).or_default().entries.entry(text.to_owned()).or_default()
                }
                _ => {
                    let help = "a line is a [PACKAGE/TARGET], a PATH::SCENARIO under one of those, or a # comment";
                    return refuse(number, "this line is no entry of a baseline".to_owned(), help);
                }
            };
            line.number = number;
            line.comments.append(&mut comments);
        }
        Ok(Self { sections, last_comments: comments })
    }

    /// Sorted, and with LF line endings.
    pub fn text(&self) -> String {
        let mut text = format!("{HEADING}{VERSION}\n");
        let mut add = |comments: &[String], line: Option<&str>| {
            comments.iter().map(String::as_str).chain(line).for_each(|line| _ = writeln!(text, "{line}"));
        };
        for (name, Section { heading, entries }) in &self.sections {
            if !(entries.is_empty() && heading.comments.is_empty()) {
                add(&[], Some(""));
                add(&heading.comments, Some(&format!("[{name}]")));
                entries.iter().for_each(|(entry, line)| add(&line.comments, Some(entry)));
            }
        }
        add(&self.last_comments, None);
        text
    }
}
