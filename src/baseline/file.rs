//! The text of a baseline file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::source::Source;
use cwt_plan::names::file_of_test;

const HEADING: &str = "# cwt baseline, version ";
const VERSION: &str = "1";

/// A heading or an entry, as far as its text does not say all.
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
            let line = if text.starts_with("# ") || (text.starts_with('#') && file_of_test(text).is_none()) {
                comments.push(text.to_owned());
                continue;
            } else if let Some(name) =
                text.strip_prefix('[').and_then(|it| it.strip_suffix(']')).filter(|it| file_of_test(it).is_none())
            {
                current = Some(name);
                &mut sections.entry(name.to_owned()).or_default().heading
            } else if let Some(name) = current.filter(|_| file_of_test(text).is_some()) {
                sections.entry(name.to_owned()).or_default().entries.entry(text.to_owned()).or_default()
            } else {
                let help = "a line is a [PACKAGE/TARGET], a PATH::SCENARIO under one of those, or a # comment";
                return refuse(number, "this line is no entry of a baseline".to_owned(), help);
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
