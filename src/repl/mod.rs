//! `--repl`: steps typed against live state.

mod input;
mod prompt;
mod scenario;

#[cfg(feature = "line-editor")]
mod editor;

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Library;
use cwt_core::step_table::StepTable;
use cwt_plan::Plan;
use cwt_project::features::is_feature_name;
use cwt_project::options::Options;
use cwt_reports::{catalogue, print_problems};
use cwt_results::ledger::Exit;

use self::input::{Input, Typed};
use self::prompt::{COMMANDS, say};
use self::scenario::LiveScenario;

const HELP: &str = "\
Type a step, such as `Given an empty box`. A table or doc string goes on the lines after it; on a
terminal, end the step with `:` or `\\` to say that one follows, and end the table with an empty line.

:steps [TEXT]       list the definitions, or those with TEXT in them
:bytecode           show the bytecode of the last step
:save FILE [NAME]   add the steps that passed to FILE, as a scenario
:reset              run the after-hooks, drop the state and begin again
:quit               leave; so does the end of the input
";

/// Failed steps are part of exploring, so only bad input fails a REPL.
pub fn run(library: &Arc<Library>, plan: Option<&Plan>, options: &Options) -> Exit {
    let table = &library.table;
    let mut scenario = match LiveScenario::start(library, plan, options) {
        Ok(scenario) => scenario,
        Err(problems) => return print_problems(&problems, options),
    };
    let mut input = Input::new(table, scenario.dialect);
    while let Some(typed) = input.next() {
        let result = match typed {
            Typed::Step(text) => scenario.run_typed(&text),
            Typed::Command(line) if matches!(line.as_str(), ":quit" | ":q") => break,
            Typed::Command(line) => command(&line, &mut scenario, table).map_err(|problem| vec![problem]),
        };
        if let Err(problems) = result {
            print_problems(&problems, options);
        }
    }
    scenario.finish();
    Exit::Success
}

fn command(line: &str, scenario: &mut LiveScenario<'_>, table: &StepTable) -> Result<(), Diagnostic> {
    let (name, argument) = line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()));
    match name {
        ":help" => say(HELP),
        ":steps" => say(&catalogue::text(table)
            .split_inclusive("\n\n")
            .filter(|entry| entry.contains(argument))
            .collect::<String>()),
        ":bytecode" => say(&scenario.bytecode().ok_or_else(|| Diagnostic::error("no step has been typed yet"))?),
        ":reset" => scenario.reset(),
        ":save" => save(argument, scenario)?,
        _ => {
            return Err(Diagnostic::error(format!("there is no command `{name}`"))
                .help(format!("the commands are {}", COMMANDS.join(" "))));
        }
    }
    Ok(())
}

/// Adds to the file if it is there, so that nothing in it is lost.
fn save(argument: &str, scenario: &LiveScenario<'_>) -> Result<(), Diagnostic> {
    let end = argument
        .match_indices(' ')
        .map(|(at, _)| at)
        .find(|at| is_feature_name(&argument[..*at]))
        .unwrap_or(argument.len());
    let path = &argument[..end];
    let name = argument[end..].trim();
    if !path.to_lowercase().ends_with(".feature") {
        return Err(Diagnostic::error(":save needs the name of a .feature file")
            .help("as in `:save features/new.feature A name`"));
    }
    let cannot = |error: io::Error| Diagnostic::error(format!("cannot save to {path}: {error}"));
    let existing = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        result => result.map_err(cannot)?,
    };
    let addition = scenario.text_to_add(path, &existing, if name.is_empty() { "Saved from the REPL" } else { name })?;
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .and_then(|mut file| file.write_all(addition.as_bytes()))
        .map_err(cannot)?;
    say(&format!("saved to {path}\n"));
    Ok(())
}
