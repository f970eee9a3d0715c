//! An editor's end of the protocol, talking to the real program. The benchmark uses it too.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use url::Url;

/// Only so that a fault ends as a failure and not as a hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub server: Child,
    pub input: ChildStdin,
    messages: Receiver<Message>,
    pub patience: Duration,
    root: PathBuf,
    last_number: i32,
    /// The latest of each file, by its URI.
    pub diagnostics: BTreeMap<String, Value>,
    /// What the server has logged, which it does only for its own faults.
    pub faults: Vec<Value>,
}

impl Client {
    pub fn start(root: &Path, target_folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cwt"));
        command
            .args(["cwt", "lsp"])
            .env("CARGO_TARGET_DIR", target_folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let input = server.stdin.take().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it).ok())
        });
        let root = root.to_owned();
        let diagnostics = BTreeMap::new();
        let mut client =
            Self { server, input, messages, patience: PATIENCE, root, last_number: 0, diagnostics, faults: Vec::new() };
        client.request("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} })).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.root.join(path)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.to_owned(), parameters)).write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.last_number += 1;
        Message::from(Request::new(self.last_number.into(), method.to_owned(), parameters))
            .write(&mut self.input)
            .unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    /// A request about a file.
    pub fn ask(&mut self, method: &str, path: &str, mut parameters: Value) -> Result<Value, ResponseError> {
        parameters["textDocument"] = json!({ "uri": self.uri(path) });
        self.request(&format!("textDocument/{method}"), parameters)
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(self.patience).expect("the server has stopped answering");
        if let Message::Notification(Notification { method, params }) = &message {
            match &**method {
                "textDocument/publishDiagnostics" => {
                    self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
                }
                "window/logMessage" => self.faults.push(params.clone()),
                _ => {}
            }
        }
        message
    }

    /// The parameters of the next notification of this kind that is wanted.
    pub fn wait_for(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.receive() {
                Message::Notification(it) if it.method == method && is_wanted(&it.params) => return it.params,
                _ => {}
            }
        }
    }

    /// Opens a file with a text, or gives it that text, and waits for the diagnostics of that very version.
    pub fn edit(&mut self, method: &str, path: &str, text: &str) -> Vec<Value> {
        self.last_number += 1;
        let uri = self.uri(path);
        let version = self.last_number;
        let parameters = match method {
            "didOpen" => json!({ "textDocument": { "uri": uri, "version": version, "languageId": "", "text": text } }),
            _ => json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] }),
        };
        self.notify(&format!("textDocument/{method}"), parameters);
        let published =
            self.wait_for("textDocument/publishDiagnostics", |it| it["uri"] == uri && it["version"] == version);
        published["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, path: &str) -> Vec<Value> {
        self.edit("didOpen", path, &std::fs::read_to_string(self.root.join(path)).unwrap())
    }

    pub fn shut_down(mut self) {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
        assert_eq!(self.faults, [Value::Null; 0]);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}
