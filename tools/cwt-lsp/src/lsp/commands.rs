//! The lenses' commands, for editors that leave them to the server. Only here is the project's code built or run.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

use cargo_metadata::Message as CargoMessage;
use gen_lsp_types::{self as lsp, MessageType, Uri};
use lsp_server::{ErrorCode, Request};
use serde_json::{Value, json};

use super::requests::{Answer, failed};
use super::state::{State, is_rust, message};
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
    let is_asked_for =
        |it: &Runnable| json!(it.args) == argument["args"] && argument["cwd"].as_str() == it.cwd.to_str();
    let offered = state.analysis.files().into_iter().find_map(|path| {
        let runnable = state.analysis.runnables(&path).into_iter().flat_map(|(_, all)| all).find(is_asked_for)?;
        Some((path, runnable))
    });
    let (feature, runnable) =
        offered.ok_or_else(|| failed("there is no scenario at this line now: try its new lens".to_owned()))?;
    // The lens's line is that of the editor's text, and on disk another scenario may be there.
    let is_unsaved = |path: &Path| (*path == *feature || is_rust(path)) && state.disk.is_unsaved(path);
    if let Some(path) = state.open.keys().filter(|path| is_unsaved(path)).min() {
        return Err(failed(format!("save {} first, since a run reads what is on disk", path.display())));
    }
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

fn new_log(path: &Path) -> io::Result<File> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    // A run that is still going keeps the old file, and so cannot write into this one's.
    let _ = std::fs::remove_file(path);
    File::options().read(true).write(true).create(true).truncate(true).open(path)
}

/// Cargo, with its output going to a log. The server's own streams are the editor's, and it must not touch them.
fn cargo(runnable: &Runnable, arguments: &[String], log: &File) -> io::Result<Command> {
    let mut command = Command::new(runnable.program);
    command.args(arguments).current_dir(&runnable.cwd);
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    Ok(command)
}

/// Gives what to tell the user if the run has passed.
fn run(runnable: &Runnable, log: &Path) -> io::Result<Option<String>> {
    let mut log = new_log(log)?;
    let status = cargo(runnable, &runnable.args, &log)?.status()?;
    // By now the path may be that of a later run's log.
    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    let output = String::from_utf8_lossy(&output);
    // A run of scenarios that are all ignored succeeds too, so the user is given the runner's own count.
    let count =
        output.lines().rfind(|line| line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" Scenario"));
    Ok(status.success().then(|| format!("cwt: {}", count.unwrap_or("the run has succeeded"))))
}

/// A server cannot attach the editor's debugger, so it gives the command for one.
fn build_for_debugger(runnable: &Runnable, log: &Path) -> io::Result<Option<String>> {
    let output = cargo(runnable, &runnable.build_args, &new_log(log)?)?.stdout(Stdio::piped()).output()?;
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
