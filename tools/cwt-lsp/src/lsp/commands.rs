//! The lenses' commands, for editors that leave them to the server. Only here is the project's code built or run.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use cargo_metadata::Message as CargoMessage;
use gen_lsp_types::{self as lsp, MessageType, Uri};
use lsp_server::{ErrorCode, Request};
use serde_json::{Value, json};

use super::requests::{Answer, failed};
use super::state::{State, message};
use crate::ide::Runnable;

const RUN: &str = "cwt.run";
const DEBUG: &str = "cwt.debug";
pub const ALL: [&str; 2] = [RUN, DEBUG];

/// The commands for one heading or row, which has a runnable for each of its suites.
pub fn of(runnables: &[Runnable]) -> Vec<lsp::Command> {
    let command = |runnable: &Runnable, (verb, name): (&str, &str)| lsp::Command {
        title: if runnables.len() > 1 { format!("{verb} ({})", runnable.label) } else { verb.to_owned() },
        command: name.to_owned(),
        arguments: serde_json::to_value(runnable).ok().map(|argument| vec![argument]),
        tooltip: None,
    };
    runnables.iter().flat_map(|it| [("Run", RUN), ("Debug", DEBUG)].map(|kind| command(it, kind))).collect()
}

/// Starts the command, and tells the user when it has ended.
pub fn execute(state: &mut State<'_>, parameters: &Value) -> Answer {
    let name = ALL.into_iter().find(|name| parameters["command"] == *name);
    let name = name.ok_or((ErrorCode::InvalidParams, format!("cwt has no command {}", parameters["command"])))?;
    state.catch_up();
    // The server runs only what it would offer itself, and is no way to start just any program.
    let argument = &parameters["arguments"][0];
    let mut offered =
        state.analysis.files().into_iter().flat_map(|path| state.analysis.runnables(&path)).flat_map(|it| it.1);
    let runnable = offered.find(|it| json!(it.args) == argument["args"] && argument["cwd"].as_str() == it.cwd.to_str());
    let runnable =
        runnable.ok_or_else(|| failed("there is no scenario at this line now: try its new lens".to_owned()))?;
    let folder = state.disk.scratch_folder(&runnable.cwd).ok_or_else(|| failed("this package is gone".to_owned()))?;
    let (id, sender, shows_documents) =
        (state.next_id(), state.connection.sender.clone(), state.client.shows_documents);
    std::thread::spawn(move || {
        let log = folder.join("editor-run.log");
        let ending = if name == RUN { run(&runnable, &log) } else { build_for_debugger(&runnable, &log) };
        let (kind, text) = match ending {
            Ok(Some(text)) => (MessageType::Info, text),
            Ok(None) => (MessageType::Error, format!("cwt: failed; the output is in {}", log.display())),
            Err(error) => (MessageType::Error, format!("cwt cannot start cargo: {error}")),
        };
        if let Some(uri) = Uri::from_file_path(&log).ok().filter(|_| shows_documents && kind == MessageType::Error) {
            let _ =
                sender.send(Request::new(id.into(), "window/showDocument".to_owned(), json!({ "uri": uri })).into());
        }
        let _ = sender.send(message("window/showMessage", kind, &text).into());
    });
    Ok(Value::Null)
}

/// Cargo, with its output going to a new log. The server's own streams are the editor's, and it must not touch them.
fn cargo(runnable: &Runnable, arguments: &[String], log: &Path) -> io::Result<Command> {
    std::fs::create_dir_all(log.parent().unwrap_or(log))?;
    // A run that is still going keeps the old file, and so cannot write into this one's.
    let _ = std::fs::remove_file(log);
    let (output, mut command) = (File::create(log)?, Command::new(runnable.program));
    command.args(arguments).current_dir(&runnable.cwd).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    Ok(command)
}

/// Gives what to tell the user if the run has passed.
fn run(runnable: &Runnable, log: &Path) -> io::Result<Option<String>> {
    let status = cargo(runnable, &runnable.args, log)?.status()?;
    let output = String::from_utf8_lossy(&std::fs::read(log)?).into_owned();
    // A run of scenarios that are all ignored succeeds too, so the user is given the runner's own count.
    let count =
        output.lines().rfind(|line| line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" Scenario"));
    Ok(status.success().then(|| format!("cwt: {}", count.unwrap_or("the run has succeeded"))))
}

/// A server cannot attach the editor's debugger, so it gives the command for one.
fn build_for_debugger(runnable: &Runnable, log: &Path) -> io::Result<Option<String>> {
    let output = cargo(runnable, &runnable.build_args, log)?.stdout(Stdio::piped()).output()?;
    let programs = CargoMessage::parse_stream(&output.stdout[..]).flatten().filter_map(|message| match message {
        CargoMessage::CompilerArtifact(it) if runnable.build_args.contains(&it.target.name) => it.executable,
        _ => None,
    });
    let Some(program) = programs.last().filter(|_| output.status.success()) else { return Ok(None) };
    let debugger = if cfg!(target_os = "macos") { "rust-lldb --" } else { "rust-gdb --args" };
    let words = [program.as_str()].into_iter().chain(runnable.debug_args.iter().map(String::as_str));
    let command = shlex::try_join(words).map_err(io::Error::other)?;
    Ok(Some(format!("cwt: to debug, run this in {}: {debugger} {command}", runnable.cwd.display())))
}
