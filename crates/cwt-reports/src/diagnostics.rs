//! Errors, warnings and notes, on stderr.

use std::io::{self, IsTerminal, Write};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::text::visible;
use cwt_plan::Plan;
use cwt_project::options::Options;
use cwt_results::ledger::Exit;

use crate::event::RunEvent;
use crate::github::defused;
use crate::problem_text::render_in;
use crate::report::{Output, Report};
use crate::summary::Summary;

/// Prints the problems, and gives the exit status that they call for.
pub fn print_problems(problems: &[Diagnostic], options: &Options) -> Exit {
    print(problems, &options.package_folder, !problems.is_empty() && options.colors(io::stderr().is_terminal()));
    if problems.iter().any(Diagnostic::is_error) { Exit::BadInput } else { Exit::Success }
}

fn print(problems: &[Diagnostic], folder: &str, is_coloured: bool) {
    let mut stderr = io::BufWriter::new(cwt_os::platform::unlocked(io::stderr()));
    for problem in problems {
        // With stderr gone there is nobody to tell, and the exit status still says it.
        let _ = writeln!(stderr, "{}\n", defused(&render_in(folder, problem, is_coloured)));
    }
}

/// Prints what the user should know, though nothing is wrong.
pub fn print_notes(notes: &[String]) {
    for note in notes {
        let _ = cwt_os::platform::unlocked(io::stderr())
            .write_all(defused(&format!("note: {}\n", visible(note))).as_bytes());
    }
}

/// Prints the problems and notes that have arisen during a run, at its end.
pub struct LateProblems {
    package_folder: String,
    is_coloured: bool,
    /// How many were printed before the run.
    printed: usize,
}

impl LateProblems {
    pub fn new(options: &Options, printed: usize) -> Self {
        Self {
            package_folder: options.package_folder.clone(),
            is_coloured: options.colors(io::stderr().is_terminal()),
            printed,
        }
    }
}

impl Report for LateProblems {
    fn handle(&mut self, _: &Plan, _: &RunEvent, _: &mut Output) -> io::Result<()> {
        Ok(())
    }

    fn complete(&mut self, summary: &Summary, _: &mut Output) -> io::Result<()> {
        print(&summary.problems[self.printed..], &self.package_folder, self.is_coloured);
        print_notes(&summary.notes);
        Ok(())
    }
}
