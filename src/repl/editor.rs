//! History and Tab completion on a terminal.

use cwt_core::gherkin::Dialect;
use cwt_core::step_table::StepTable;
use cwt_patterns::HOLE;
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::prompt::{COMMANDS, ReadLine};

pub fn open(table: &StepTable, dialect: &'static Dialect) -> Option<ReadLine> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::<Steps, DefaultHistory>::with_config(config).ok()?;
    editor.set_helper(Some(Steps {
        patterns: table.steps.iter().map(|step| (step.pattern.source, step.pattern.skeleton)).collect(),
        dialect,
    }));
    Some(Box::new(move |prompt| match editor.readline(prompt) {
        Err(ReadlineError::Interrupted) => Some(String::new()),
        result => result.ok(),
    }))
}

struct Steps {
    /// The source and skeleton of each.
    patterns: Vec<(&'static str, &'static str)>,
    dialect: &'static Dialect,
}

impl Completer for Steps {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let pair =
            |display: &str, more: &str| Pair { display: display.to_owned(), replacement: format!("{typed}{more}") };
        let candidates = match self.dialect.step_at(typed.trim_start()) {
            Some((keyword, _)) => {
                let text = &typed.trim_start()[keyword.len()..];
                self.patterns
                    .iter()
                    .filter_map(|(source, skeleton)| Some(pair(source, continuation(skeleton, text)?)))
                    .collect()
            }
            None => {
                let words = COMMANDS.into_iter().chain(self.dialect.steps.iter().map(|(keyword, _)| *keyword));
                words.filter_map(|word| Some(pair(word, word.strip_prefix(typed)?))).collect()
            }
        };
        Ok((0, candidates))
    }
}

/// The fixed text that comes next, up to the next argument, if `typed` begins as the skeleton does.
fn continuation<'s>(skeleton: &'s str, typed: &str) -> Option<&'s str> {
    let mut fixed = skeleton.split(HOLE).skip(usize::from(skeleton.starts_with(HOLE) && !skeleton.starts_with("\0 ")));
    let first = fixed.next()?;
    let Some(mut rest) = typed.strip_prefix(first) else { return first.strip_prefix(typed) };
    for part in fixed {
        if rest.is_empty() {
            break;
        }
        match rest.split_once(part) {
            Some((_, after)) => rest = after,
            // The argument is typed, and perhaps the beginning of what follows it.
            None => {
                return rest.char_indices().skip(1).find_map(|(at, _)| part.strip_prefix(&rest[at..])).or(Some(part));
            }
        }
    }
    Some("")
}

impl rustyline::Helper for Steps {}
impl rustyline::highlight::Highlighter for Steps {}
impl rustyline::validate::Validator for Steps {}
impl rustyline::hint::Hinter for Steps {
    type Hint = String;
}

#[cfg(test)]
mod tests {
    use super::continuation;

    #[test]
    fn completion_goes_from_one_argument_to_the_next() {
        let skeleton = "I place \0 x \0 in it";
        assert_eq!(continuation(skeleton, "I pl"), Some("ace "));
        assert_eq!(continuation(skeleton, "I place 2"), Some(" x "));
        assert_eq!(continuation(skeleton, "I place 2 x \"fig\" i"), Some("n it"));
        assert_eq!(continuation(skeleton, "I take"), None);
    }
}
