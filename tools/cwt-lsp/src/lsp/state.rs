//! What the server knows, and the work that keeps the editor's diagnostics up with it.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gen_lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};
use lsp_server::{Connection, Message, Notification, Request};
use serde_json::Value;

use super::Formatter;
use super::folders::Folders;
use super::lines::Encoding;
use super::to_proto::Converter;
use crate::disk::Disk;
use crate::ide::Analysis;
use crate::project::Project;

const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// In a very large project the server looks less often, to spend at most this part of its time on it.
const LOOKING_SHARE: u32 = 50;

/// What the editor can do.
pub struct Client {
    pub encoding: Encoding,
    pub takes_snippets: bool,
    /// Whether it handles the lenses' commands itself.
    pub runs_tests: bool,
    pub shows_documents: bool,
    /// The requests by which it can be told to ask again.
    refreshes: Vec<&'static str>,
}

pub struct OpenFile {
    pub uri: Uri,
    version: Option<i32>,
}

/// The diagnostics that the client has for a file.
#[derive(PartialEq)]
struct Published {
    uri: Uri,
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

pub struct State<'c> {
    pub connection: &'c Connection,
    pub client: Client,
    pub formatter: Formatter,
    pub disk: Disk,
    pub analysis: Analysis,
    pub open: HashMap<Arc<Path>, OpenFile>,
    pub folders: Folders,
    /// Whether the client has a list of scenarios that it has not been told is outdated.
    pub has_listed_scenarios: bool,
    project: Project,
    /// Folders and files whose cargo workspaces are yet to be loaded.
    to_include: Vec<PathBuf>,
    is_outdated: bool,
    /// Whether something other than an open feature has changed, which the client would not ask again for.
    needs_refresh: bool,
    /// The files whose diagnostics may have changed, the most urgent first.
    to_publish: VecDeque<Arc<Path>>,
    published: HashMap<Arc<Path>, Published>,
    last_edited: Option<Arc<Path>>,
    next_look: Instant,
    requests_sent: i32,
}

impl<'c> State<'c> {
    /// `parameters` are those of `initialize`. They are read loosely, since clients differ in all that is not used.
    pub fn new(connection: &'c Connection, parameters: &Value, formatter: Formatter) -> Self {
        let can = |path: &str| parameters["capabilities"].pointer(path) == Some(&Value::Bool(true));
        let refreshes = [
            ("/workspace/semanticTokens/refreshSupport", "workspace/semanticTokens/refresh"),
            ("/workspace/codeLens/refreshSupport", "workspace/codeLens/refresh"),
        ];
        let client = Client {
            encoding: Encoding::chosen_from(&parameters["capabilities"]["general"]["positionEncodings"]),
            takes_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            runs_tests: can("/experimental/cwtCommands"),
            shows_documents: can("/window/showDocument/support"),
            refreshes: refreshes.into_iter().filter(|(path, _)| can(path)).map(|(_, method)| method).collect(),
        };
        let mut state = Self {
            connection,
            client,
            formatter,
            disk: Disk::default(),
            analysis: Analysis::default(),
            open: HashMap::new(),
            folders: Folders::default(),
            has_listed_scenarios: false,
            project: Project::default(),
            to_include: Vec::new(),
            is_outdated: true,
            needs_refresh: false,
            to_publish: VecDeque::new(),
            published: HashMap::new(),
            last_edited: None,
            next_look: Instant::now() + LOOK_AGAIN_AFTER,
            requests_sent: 0,
        };
        for folder in folders(&parameters["workspaceFolders"]).chain(path_of(&parameters["rootUri"])) {
            state.add_folder(folder);
        }
        state
    }

    fn add_folder(&mut self, folder: PathBuf) {
        self.folders.add(&folder);
        if !self.to_include.contains(&folder) {
            self.to_include.push(folder);
        }
    }

    pub fn send(&self, message: impl Into<Message>) {
        // If the client is gone, the loop ends at its next turn.
        let _ = self.connection.sender.send(message.into());
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter::new(self.client.encoding, |path| self.uri(path))
    }

    /// The URI by which the client knows a file, given its real path.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(open) = self.open.get(path) {
            return Some(open.uri.clone());
        }
        let spelt = self.folders.spell(path).or_else(|| self.folders.spell(self.analysis.path_as_found(path)?));
        Uri::from_file_path(spelt.as_deref().unwrap_or(path)).ok()
    }

    /// A number for a request to the client.
    pub fn next_id(&mut self) -> i32 {
        self.requests_sent += 1;
        self.requests_sent
    }

    pub fn take_note(&mut self, method: &str, parameters: Value) {
        let document = &parameters["textDocument"];
        let text = match method {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => {
                parameters["contentChanges"].as_array().and_then(|it| it.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => return self.next_look = Instant::now(),
            "workspace/didChangeWorkspaceFolders" => {
                folders(&parameters["event"]["removed"]).for_each(|folder| self.folders.remove(&folder));
                folders(&parameters["event"]["added"]).for_each(|folder| self.add_folder(folder));
                return self.is_outdated = true;
            }
            _ => return,
        };
        let (Some(uri), Some(path)) = (uri_of(&document["uri"]), path_of(&document["uri"])) else { return };
        let path = self.disk.real_path(&path);
        if let Some(text) = text {
            let version = document["version"].as_i64().and_then(|version| version.try_into().ok());
            self.disk.set_text(&path, Some(text.to_owned()));
            if self.open.insert(Arc::clone(&path), OpenFile { uri, version }).is_none() {
                self.to_include.extend(Some(path.to_path_buf()).filter(|path| !is_cargos_own(path)));
            }
        } else if method == "textDocument/didClose" {
            self.disk.set_text(&path, None);
            self.open.remove(&path);
        }
        self.needs_refresh |= is_rust(&path);
        (self.is_outdated, self.last_edited) = (true, Some(path));
    }

    /// Finds what has changed on disk.
    pub fn look_again(&mut self) {
        let start = Instant::now();
        let (has_changed, project) = (self.disk.look_again(), self.disk.project());
        if has_changed || project != self.project {
            (self.project, self.is_outdated, self.needs_refresh) = (project, true, true);
        }
        self.next_look =
            Instant::now() + LOOK_AGAIN_AFTER.max(start.elapsed() * LOOKING_SHARE).min(LOOK_AGAIN_AFTER * 10);
    }

    /// Brings the analysis up to what the client has said.
    pub fn catch_up(&mut self) {
        if !self.to_include.is_empty() {
            for path in std::mem::take(&mut self.to_include) {
                let path = self.disk.real_path(&path);
                self.disk.include(&path);
            }
            (self.project, self.is_outdated) = (self.disk.project(), true);
        }
        for complaint in std::mem::take(&mut self.disk.complaints) {
            self.send(message("window/showMessage", MessageType::Warning, &format!("cwt {complaint}")));
        }
        if !std::mem::take(&mut self.is_outdated) {
            return;
        }
        let open: Vec<_> = self.open.keys().map(|path| path.to_path_buf()).collect();
        self.analysis.update(&self.project, &mut self.disk, &open);
        let mut paths = self.analysis.files();
        paths.extend(self.published.keys().chain(self.open.keys()).cloned());
        // A Rust file's turn comes after the features', since to find its unused definitions takes them all.
        let mut paths = Vec::from_iter(paths);
        paths.sort_by_key(|path| {
            (is_rust(path), !self.open.contains_key(path), Some(path) != self.last_edited.as_ref())
        });
        self.to_publish = paths.into();
        if std::mem::take(&mut self.has_listed_scenarios) {
            self.send(Notification::new("cwt/scenariosChanged".to_owned(), Value::Null));
        }
    }

    /// Does one small piece of what is due, and tells whether there was any.
    pub fn work(&mut self) -> bool {
        self.catch_up();
        if let Some(path) = self.to_publish.pop_front() {
            self.publish(path);
        } else if std::mem::take(&mut self.needs_refresh) {
            for method in self.client.refreshes.clone() {
                let id = self.next_id();
                self.send(Request::new(id.into(), method.to_owned(), Value::Null));
            }
        } else if Instant::now() >= self.next_look {
            self.next_look = Instant::now() + LOOK_AGAIN_AFTER;
            self.look_again();
        } else {
            return false;
        }
        true
    }

    fn publish(&mut self, path: Arc<Path>) {
        let Some(uri) = self.uri(&path) else { return };
        let problems = self.analysis.problems(&path);
        let diagnostics = {
            let mut converter = self.converter();
            problems.iter().map(|problem| converter.diagnostic(problem)).collect()
        };
        let now = Published { uri, version: self.open.get(&path).and_then(|open| open.version), diagnostics };
        let blank = |uri: &Uri| Published { uri: uri.clone(), version: None, diagnostics: Vec::new() };
        let before = self.published.remove(&path).unwrap_or_else(|| blank(&now.uri));
        // The file has been opened or closed by another path, and the client would keep both lists.
        if before.uri != now.uri {
            self.send_diagnostics(&blank(&before.uri));
        }
        if before != now {
            self.send_diagnostics(&now);
        }
        if now != blank(&now.uri) {
            self.published.insert(path, now);
        }
    }

    fn send_diagnostics(&self, Published { uri, version, diagnostics }: &Published) {
        let parameters =
            PublishDiagnosticsParams { uri: uri.clone(), version: *version, diagnostics: diagnostics.clone() };
        self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), parameters));
    }
}

/// For the user to see, or for the log.
pub fn message(method: &str, kind: MessageType, text: &str) -> Notification {
    Notification::new(method.to_owned(), ShowMessageParams { kind, message: text.to_owned() })
}

fn uri_of(uri: &Value) -> Option<Uri> {
    Uri::parse(uri.as_str()?).ok()
}

/// Gives nothing for a text that is no file, such as an old revision in a diff.
pub fn path_of(uri: &Value) -> Option<PathBuf> {
    uri_of(uri).filter(|uri| uri.scheme() == "file")?.to_file_path().ok()
}

fn folders(list: &Value) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| path_of(&folder["uri"]))
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// Whether it is in a downloaded crate or a toolchain. A jump into one does not make it a part of the project.
fn is_cargos_own(path: &Path) -> bool {
    path.iter().any(|name| name == ".cargo" || name == ".rustup")
}
