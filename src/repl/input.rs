//! Groups lines of input into commands, and steps with their tables and doc strings.

use std::io::{self, IsTerminal};

use cwt_core::gherkin::Dialect;
use cwt_core::step_table::StepTable;

use super::prompt::{ReadLine, say};

pub enum Typed {
    Command(String),
    /// A step and the lines under it.
    Step(String),
}

pub struct Input {
    read: ReadLine,
    is_terminal: bool,
    /// A line that turned out not to belong to the step before it.
    ahead: Option<String>,
}

impl Input {
    #[cfg_attr(not(feature = "line-editor"), expect(unused_variables, reason = "only the editor completes steps"))]
    pub fn new(table: &StepTable, dialect: &'static Dialect) -> Self {
        let is_terminal = io::stdin().is_terminal();
        if is_terminal {
            say("Type a step, or :help.\n");
        }
        #[cfg(feature = "line-editor")]
        if is_terminal && let Some(read) = super::editor::open(table, dialect) {
            return Self { read, is_terminal, ahead: None };
        }
        let read = move |prompt: &str| {
            if is_terminal {
                say(prompt);
            }
            let mut line = Vec::new();
            io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut line).ok().filter(|length| *length > 0)?;
            Some(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']).to_owned())
        };
        Self { read: Box::new(read), is_terminal, ahead: None }
    }

    pub fn next(&mut self) -> Option<Typed> {
        let first = loop {
            let line = self.ahead.take().or_else(|| (self.read)("cwt> "))?;
            if !line.trim().is_empty() && !line.trim().starts_with('#') {
                break line.trim().to_owned();
            }
        };
        if first.starts_with(':') {
            return Some(Typed::Command(first));
        }
        // A pipe can be read ahead. A person would wait for a result that waits for them.
        let may_go_on = !self.is_terminal || first.ends_with([':', '\\']);
        let mut text = first.strip_suffix('\\').unwrap_or(&first).to_owned();
        let mut open_fence = None;
        while may_go_on && let Some(line) = (self.read)("...> ") {
            let fence = ["\"\"\"", "```"].into_iter().find(|fence| line.trim_start().starts_with(fence));
            match (open_fence, fence) {
                (Some(_), _) if fence == open_fence => open_fence = None,
                (Some(_), _) => {}
                (None, Some(_)) => open_fence = fence,
                (None, None) if line.trim_start().starts_with(['|', '#']) => {}
                (None, None) => {
                    self.ahead = Some(line);
                    break;
                }
            }
            text = format!("{text}\n{line}");
        }
        Some(Typed::Step(text))
    }
}
