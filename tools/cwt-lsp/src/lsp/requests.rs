//! Answers each request by asking the analysis and converting what it says.

use std::sync::Arc;

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lines::Lines;
use super::state::{State, path_of};
use super::{commands, to_proto};
use crate::file::{File, Site, Span, difference};
use crate::ide::TargetTests;
use crate::project::Files;

pub type Refusal = (ErrorCode, String);
pub type Answer = Result<Value, Refusal>;

/// A request about one file.
struct Question<'q> {
    state: &'q State<'q>,
    file: &'q Arc<File>,
    lines: Lines<'q>,
    parameters: Value,
}

pub fn answer(state: &mut State<'_>, method: &str, parameters: Value) -> Answer {
    let handler: fn(&Question<'_>) -> Answer = match method {
        "shutdown" => return Ok(Value::Null),
        "workspace/executeCommand" => return commands::execute(state, &parameters),
        "cwt/scenarios" => {
            state.catch_up();
            state.has_listed_scenarios = true;
            return serde_json::to_value(scenarios(state)).map_err(|error| failed(error.to_string()));
        }
        "textDocument/completion" => completion,
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/references" => references,
        "textDocument/prepareRename" => prepare_rename,
        "textDocument/rename" => {
            // Edits that were worked out from an old copy of a file would damage it.
            state.look_again();
            rename
        }
        "textDocument/codeAction" => code_actions,
        "textDocument/codeLens" => code_lenses,
        "textDocument/documentSymbol" => symbols,
        "textDocument/formatting" => formatting,
        "textDocument/foldingRange" => folds,
        "textDocument/semanticTokens/full" => semantic_tokens,
        _ => return Err((ErrorCode::MethodNotFound, format!("cwt does not know `{method}`"))),
    };
    state.catch_up();
    let Some(file) = path_of(&parameters["textDocument"]["uri"]).and_then(|path| state.disk.read(&path)) else {
        return Ok(Value::Null);
    };
    handler(&Question { state, file: &file, lines: Lines::new(&file.text, state.client.encoding), parameters })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedSuite {
    #[serde(flatten)]
    tests: TargetTests,
    /// Whether it is another project's, and is listed only because one of its features is open.
    is_foreign: bool,
}

fn scenarios(state: &State<'_>) -> Vec<ListedSuite> {
    let mut listed = Vec::new();
    for mut tests in state.analysis.tests() {
        let files = || tests.features.iter().map(|feature| &*feature.file);
        let is_own = state.folders.is_empty() || files().chain([&*tests.folder]).any(|it| state.folders.overlap(it));
        if !is_own && !files().any(|file| state.open.contains_key(file)) {
            continue;
        }
        for path in tests.features.iter_mut().map(|feature| &mut feature.file).chain([&mut tests.folder]) {
            if let Some(spelt) = state.uri(path).and_then(|uri| uri.to_file_path().ok()) {
                *path = spelt;
            }
        }
        listed.push(ListedSuite { tests, is_foreign: !is_own });
    }
    listed
}

pub fn failed(message: String) -> Refusal {
    (ErrorCode::RequestFailed, message)
}

impl Question<'_> {
    fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Refusal> {
        T::deserialize(&self.parameters[name]).map_err(|error| (ErrorCode::InvalidParams, format!("`{name}`: {error}")))
    }

    fn offset(&self) -> Result<usize, Refusal> {
        Ok(self.lines.offset(self.get("position")?))
    }

    fn locations(&self, sites: &[Site]) -> Value {
        let mut converter = self.state.converter();
        json!(sites.iter().filter_map(|site| converter.location(site)).collect::<Vec<_>>())
    }
}

fn completion(it: &Question<'_>) -> Answer {
    let completions = it.state.analysis.completions(&it.file.path, it.offset()?).into_iter().enumerate();
    let item = |(rank, completion)| to_proto::completion(&it.lines, completion, rank, it.state.client.takes_snippets);
    // What fits changes with each word, as when a step reaches an enum.
    Ok(json!({ "isIncomplete": !it.file.is_rust(), "items": completions.map(item).collect::<Vec<_>>() }))
}

fn hover(it: &Question<'_>) -> Answer {
    let text = it.state.analysis.hover(&it.file.path, it.offset()?);
    Ok(json!(
        text.map(|text| lsp::Hover { contents: lsp::Contents::MarkupContent(to_proto::markdown(text)), range: None })
    ))
}

fn definition(it: &Question<'_>) -> Answer {
    Ok(it.locations(&it.state.analysis.go_to_definition(&it.file.path, it.offset()?)))
}

fn references(it: &Question<'_>) -> Answer {
    let with_definitions = it.parameters["context"]["includeDeclaration"] == true;
    Ok(it.locations(&it.state.analysis.references(&it.file.path, it.offset()?, with_definitions)))
}

fn prepare_rename(it: &Question<'_>) -> Answer {
    let found = it.state.analysis.prepare_rename(&it.file.path, it.offset()?).map_err(failed)?;
    Ok(json!(found.map(|(span, pattern)| json!({ "range": it.lines.range(&span), "placeholder": pattern }))))
}

fn rename(it: &Question<'_>) -> Answer {
    let edits = it.state.analysis.rename(&it.file.path, it.offset()?, &it.get::<String>("newName")?).map_err(failed)?;
    Ok(json!((!edits.is_empty()).then(|| it.state.converter().workspace_edit(&edits))))
}

fn code_actions(it: &Question<'_>) -> Answer {
    let range: lsp::Range = it.get("range")?;
    let (start, end) = (it.lines.offset(range.start), it.lines.offset(range.end));
    let only = it.parameters["context"]["only"].as_array();
    let is_wanted = |kind: &str| only.is_none_or(|only| only.iter().any(|wanted| wanted == kind));
    let mut actions = Vec::new();
    let fixes = if is_wanted("quickfix") { it.state.analysis.fixes(&it.file.path, start..end) } else { Vec::new() };
    for fix in fixes {
        let edit = it.state.converter().workspace_edit(&fix.edits);
        actions.push(json!({ "title": fix.title, "kind": "quickfix", "edit": edit }));
    }
    // Helix and Zed show no lenses, so these are offered as actions too.
    if is_wanted("source") && !it.state.client.runs_tests {
        let line = it.file.line_at(start);
        let here = lenses(it).into_iter().filter(|(span, _)| line.contains(&span.start));
        actions
            .extend(here.map(|(_, command)| json!({ "title": command.title, "kind": "source", "command": command })));
    }
    Ok(json!(actions))
}

fn lenses(it: &Question<'_>) -> Vec<(Span, lsp::Command)> {
    let runnables = it.state.analysis.runnables(&it.file.path).into_iter();
    runnables
        .flat_map(|(span, all)| commands::of(&all).into_iter().map(move |command| (span.clone(), command)))
        .collect()
}

fn code_lenses(it: &Question<'_>) -> Answer {
    let lens = |(span, command)| lsp::CodeLens { range: it.lines.range(&span), command: Some(command), data: None };
    Ok(json!(lenses(it).into_iter().map(lens).collect::<Vec<_>>()))
}

fn symbols(it: &Question<'_>) -> Answer {
    Ok(json!(it.state.analysis.outline(&it.file.path).map(|node| [to_proto::symbol(&it.lines, &node)])))
}

/// A file that does not parse is left as it is. Its diagnostics say why, and an error at each save would be a nuisance.
fn formatting(it: &Question<'_>) -> Answer {
    let (name, text) = (it.file.path.to_string_lossy(), &it.file.text);
    let formatted = cwt_project::features::is_feature_name(&name).then(|| (it.state.formatter)(&name, text));
    let Some(Ok(formatted)) = formatted else { return Ok(Value::Null) };
    // Small edits leave the cursor and the marks where they are.
    let edit = |(old, new): (&str, &str)| {
        let (start, (span, new_text)) = (old.as_ptr().addr() - text.as_ptr().addr(), difference(old, new));
        lsp::TextEdit { range: it.lines.range(&(start + span.start..start + span.end)), new_text: new_text.to_owned() }
    };
    Ok(json!(text.lines().zip(formatted.lines()).filter(|(old, new)| old != new).map(edit).collect::<Vec<_>>()))
}

fn folds(it: &Question<'_>) -> Answer {
    let fold = |span: Span| {
        let lsp::Range { start, end } = it.lines.range(&span);
        lsp::FoldingRange { start_line: start.line, end_line: end.line, ..Default::default() }
    };
    Ok(json!(it.state.analysis.folds(&it.file.path).into_iter().map(fold).collect::<Vec<_>>()))
}

fn semantic_tokens(it: &Question<'_>) -> Answer {
    // An empty list could take the place of rust-analyzer's.
    let tokens = (!it.file.is_rust()).then(|| it.state.analysis.tokens(&it.file.path));
    Ok(json!(tokens.map(|tokens| to_proto::semantic_tokens(&it.lines, &tokens))))
}
