//! The protocol: the handshake, and a loop that answers messages first and does other work between them.

mod commands;
mod folders;
mod lines;
mod requests;
mod state;
mod to_proto;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Context, ensure};
use cwt_core::diagnostic::Diagnostic;
use gen_lsp_types::MessageType;
use lsp_server::{Connection, ErrorCode, Message, Response};
use serde_json::{Value, json};

use self::state::State;
use crate::rust::STACK_BYTES;

const IDLE_WAIT: Duration = Duration::from_millis(250);

/// Given a feature's path and text, lays the text out, and keeps its number of lines.
pub type Formatter = fn(&str, &str) -> Result<String, Vec<Diagnostic>>;

/// Serves the client on standard input and output, until it says to exit.
pub fn serve(formatter: Formatter) -> anyhow::Result<()> {
    let (server, Connection { sender, receiver }) = Connection::memory();
    // lsp-server's own reader would stop for good at the first message that is not JSON.
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => eprintln!("cwt: {error}"),
                Ok(None) | Err(_) => break,
            }
        }
    });
    let serving = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || converse(&server, formatter))?;
    // A lens's run that is still going holds the channel open, so its closing cannot be waited for.
    while !(serving.is_finished() && receiver.is_empty()) {
        if let Ok(message) = receiver.recv_timeout(IDLE_WAIT) {
            message.write(&mut io::stdout().lock()).context("cannot write to the editor")?;
        }
    }
    serving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Serves the client at the other end of a connection, until it says to exit.
fn converse(connection: &Connection, formatter: Formatter) -> anyhow::Result<()> {
    let (id, parameters) = connection.initialize_start().context("the editor did not start a session")?;
    let mut state = State::new(connection, &parameters, formatter);
    let info = json!({ "name": "cwt", "version": env!("CARGO_PKG_VERSION") });
    state.send(Response::new_ok(id, json!({ "capabilities": capabilities(&state), "serverInfo": info })));
    let (mut is_busy, mut is_shut_down) = (true, false);
    loop {
        let message = match connection.receiver.recv_timeout(if is_busy { Duration::ZERO } else { IDLE_WAIT }) {
            Ok(message) => message,
            Err(error) if error.is_timeout() => {
                is_busy = !is_shut_down && guarded(&mut state, State::work).unwrap_or(true);
                continue;
            }
            Err(_) => break,
        };
        is_busy = true;
        match message {
            Message::Request(request) if is_shut_down => {
                state.send(Response::new_err(request.id, ErrorCode::InvalidRequest as i32, "shut down".to_owned()));
            }
            Message::Request(request) => {
                is_shut_down = request.method == "shutdown";
                let answer = guarded(&mut state, |state| requests::answer(state, &request.method, request.params));
                state.send(match answer.unwrap_or_else(|fault| Err((ErrorCode::InternalError, fault))) {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err((code, message)) => Response::new_err(request.id, code as i32, message),
                });
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(it) => _ = guarded(&mut state, |state| state.take_note(&it.method, it.params)),
            Message::Response(_) => {}
        }
    }
    ensure!(is_shut_down, "the editor went away without shutting the server down");
    Ok(())
}

/// A fault in one piece of work is logged, and the server goes on.
fn guarded<'c, T>(state: &mut State<'c>, work: impl FnOnce(&mut State<'c>) -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(|| work(state))).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        let fault = format!("a fault in cwt's language server: {}", cause.unwrap_or("it panicked"));
        state.send(state::message("window/logMessage", MessageType::Error, &fault));
        fault
    })
}

fn capabilities(state: &State<'_>) -> Value {
    json!({
        "positionEncoding": state.client.encoding.name(),
        // With whole texts, the server's copy of a file cannot drift from the editor's.
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [" ", "@", "<"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
        "codeLensProvider": {},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": to_proto::TOKEN_TYPES, "tokenModifiers": [] }, "full": true },
        "executeCommandProvider": { "commands": if state.client.runs_tests { &[][..] } else { &commands::ALL } },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        "experimental": { "cwtScenarios": true },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_a_line_in_the_log() {
        let (server, client) = Connection::memory();
        let mut state = State::new(&server, &Value::Null, |_, text| Ok(text.to_owned()));
        let fault = guarded(&mut state, |_| panic!("out of {}", "bounds")).unwrap_err();
        assert!(fault.ends_with("out of bounds"), "{fault}");
        assert!(matches!(client.receiver.try_recv(), Ok(Message::Notification(log)) if log.params["message"] == fault));
    }
}
