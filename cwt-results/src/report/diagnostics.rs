//! Errors, warnings and notes, on stderr.

use std::io::{self, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cwt_core::diagnostic::Diagnostic;
use cwt_core::source::{Location, Source};
use cwt_core::text::{one_line, visible};
use cwt_env::options::Options;

use super::github::defused;
use super::{Output, Report, RunEvent, Summary};
use crate::ledger::Exit;
use crate::plan::Plan;

/// Prints the problems, and gives the exit status that they call for.
pub fn print_problems(problems: &[Diagnostic], options: &Options) -> Exit {
    print(problems, !problems.is_empty() && options.colors(io::stderr().is_terminal()));
    if problems.iter().any(Diagnostic::is_error) { Exit::BadInput } else { Exit::Success }
}

fn print(problems: &[Diagnostic], is_coloured: bool) {
    let mut stderr = io::BufWriter::new(cwt_env::platform::unlocked(io::stderr()));
    for problem in problems {
        // With stderr gone there is nobody to tell, and the exit status still says it.
        let _ = writeln!(stderr, "{}\n", defused(&render(problem, is_coloured)));
    }
}

pub fn print_notes(notes: &[String]) {
    for note in notes {
        let _ = cwt_env::platform::unlocked(io::stderr())
            .write_all(defused(&format!("note: {}\n", visible(note))).as_bytes());
    }
}

/// Prints the problems and notes that have arisen during a run, at its end.
pub struct LateProblems {
    is_coloured: bool,
    /// How many were printed before the run.
    printed: usize,
}

impl LateProblems {
    pub fn new(options: &Options, printed: usize) -> Self {
        Self { is_coloured: options.colors(io::stderr().is_terminal()), printed }
    }
}

impl Report for LateProblems {
    fn handle(&mut self, _: &Plan, _: &RunEvent, _: &mut Output) -> io::Result<()> {
        Ok(())
    }

    fn complete(&mut self, summary: &Summary, _: &mut Output) -> io::Result<()> {
        print(&summary.problems[self.printed..], self.is_coloured);
        print_notes(&summary.notes);
        Ok(())
    }
}

pub(super) fn render(problem: &Diagnostic, is_coloured: bool) -> String {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(visible(&problem.message)));
    if let Some((source, location)) = &problem.place {
        group = group.element(excerpt(source, *location));
    }
    if let Some(help) = &problem.help {
        group = group.element(Level::HELP.message(visible(help)));
    }
    let text = if is_coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
    // The renderer counts the column in the excerpt, which may be cut from a long line.
    match &problem.place {
        Some((source, Location { line, column })) if *column > CONTEXT => text.replacen(
            &format!("{}:{line}:{}", source.path, CONTEXT + 1),
            &format!("{}:{line}:{column}", source.path),
            1,
        ),
        _ => text,
    }
}

/// How many characters of a line are shown on each side of a problem.
const CONTEXT: u32 = 100;

fn excerpt(source: &Source, Location { line, column }: Location) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let before = column.saturating_sub(1);
    let mut chars = source.line(line).chars().skip(before.saturating_sub(CONTEXT) as usize);
    let mut text: String = chars.by_ref().take(before.min(CONTEXT) as usize).collect();
    let start = text.len();
    text.extend(chars.take(CONTEXT as usize));
    let word = text[start..].find(char::is_whitespace).unwrap_or(text.len() - start);
    // An empty excerpt would be shown with no place.
    text.push(' ');
    Snippet::source(text)
        .line_start(line as usize)
        .path(one_line(&source.path))
        .annotation(AnnotationKind::Primary.span(start..start + word))
}
