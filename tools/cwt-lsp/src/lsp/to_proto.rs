//! From the analysis's answers to the protocol's.

use std::collections::HashMap;
use std::path::Path;

use gen_lsp_types as lsp;
use gen_lsp_types::Uri;

use super::lines::{Encoding, Lines};
use crate::file::{Edit, File, Site, Span};
use crate::ide::{Completion, CompletionKind, Level, Node, NodeKind, Problem, TokenKind};

/// In the order of [`TokenKind`].
pub const TOKEN_TYPES: [&str; 4] = ["keyword", "decorator", "string", "parameter"];

/// Gives the URI by which the client knows a file.
type Spelling<'a> = dyn Fn(&Path) -> Option<Uri> + 'a;

/// Converts places in any number of files, and finds the lines of each only once.
pub struct Converter<'a> {
    encoding: Encoding,
    uri: Box<Spelling<'a>>,
    lines: HashMap<&'a Path, Lines<'a>>,
}

impl<'a> Converter<'a> {
    pub fn new(encoding: Encoding, uri: impl Fn(&Path) -> Option<Uri> + 'a) -> Self {
        Self { encoding, uri: Box::new(uri), lines: HashMap::new() }
    }

    pub fn range(&mut self, file: &'a File, span: &Span) -> lsp::Range {
        self.lines.entry(&file.path).or_insert_with(|| Lines::new(&file.text, self.encoding)).range(span)
    }

    pub fn location(&mut self, site: &'a Site) -> Option<lsp::Location> {
        Some(lsp::Location { uri: (self.uri)(&site.file.path)?, range: self.range(&site.file, &site.span) })
    }

    pub fn workspace_edit(&mut self, edits: &'a [Edit]) -> lsp::WorkspaceEdit {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in edits {
            let Some(lsp::Location { uri, range }) = self.location(&edit.site) else { continue };
            changes.entry(uri).or_default().push(lsp::TextEdit { range, new_text: edit.text.clone() });
        }
        lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }

    pub fn diagnostic(&mut self, problem: &'a Problem) -> lsp::Diagnostic {
        let related = problem.related.iter().filter_map(|(site, message)| {
            Some(lsp::DiagnosticRelatedInformation { location: self.location(site)?, message: message.clone() })
        });
        lsp::Diagnostic {
            related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
            range: self.range(&problem.site.file, &problem.site.span),
            severity: Some(match problem.level {
                Level::Error => lsp::DiagnosticSeverity::Error,
                Level::Warning => lsp::DiagnosticSeverity::Warning,
                Level::Note => lsp::DiagnosticSeverity::Information,
                Level::Unused => lsp::DiagnosticSeverity::Hint,
            }),
            code: Some(lsp::Code::String(problem.code.to_owned())),
            source: Some("cwt".to_owned()),
            message: lsp::Message::String(problem.message.clone()),
            tags: (problem.level == Level::Unused).then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            code_description: None,
            data: None,
        }
    }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

/// `rank` is its place in the list, which clients sort by.
pub fn completion(lines: &Lines<'_>, completion: Completion, rank: usize, takes_snippets: bool) -> lsp::CompletionItem {
    let snippet = completion.snippet.filter(|_| takes_snippets);
    let format = if snippet.is_some() { lsp::InsertTextFormat::Snippet } else { lsp::InsertTextFormat::PlainText };
    let edit = lsp::TextEdit { range: lines.range(&completion.span), new_text: snippet.unwrap_or(completion.text) };
    lsp::CompletionItem {
        label: completion.label,
        kind: Some(match completion.kind {
            CompletionKind::Keyword => lsp::CompletionItemKind::Keyword,
            CompletionKind::Tag => lsp::CompletionItemKind::Constant,
            CompletionKind::Step => lsp::CompletionItemKind::Function,
            CompletionKind::Value => lsp::CompletionItemKind::EnumMember,
        }),
        documentation: completion.documentation.map(|text| lsp::Documentation::MarkupContent(markdown(text))),
        sort_text: Some(format!("{rank:05}")),
        filter_text: completion.filter,
        insert_text_format: Some(format),
        text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(edit)),
        ..Default::default()
    }
}

#[expect(deprecated, reason = "the struct has no default, so its old field must be named")]
pub fn symbol(lines: &Lines<'_>, node: &Node) -> lsp::DocumentSymbol {
    let children = node.children.iter().filter(|child| child.kind != NodeKind::Row);
    let name = [node.name.trim(), node.keyword, "Feature"].into_iter().find(|name| !name.is_empty());
    lsp::DocumentSymbol {
        // VS Code drops the whole outline if one name is empty.
        name: name.unwrap_or_default().to_owned(),
        detail: Some(node.keyword.to_owned()),
        kind: match node.kind {
            NodeKind::Feature => lsp::SymbolKind::Module,
            NodeKind::Rule => lsp::SymbolKind::Namespace,
            NodeKind::Background => lsp::SymbolKind::Constructor,
            NodeKind::Scenario | NodeKind::Outline => lsp::SymbolKind::Method,
            NodeKind::Examples | NodeKind::Row => lsp::SymbolKind::Array,
        },
        range: lines.range(&node.span),
        selection_range: lines.range(&node.heading),
        children: Some(children.map(|child| symbol(lines, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

pub fn semantic_tokens(lines: &Lines<'_>, tokens: &[(Span, TokenKind)]) -> lsp::SemanticTokens {
    let mut previous = lsp::Position { line: 0, character: 0 };
    let token = |(span, kind): &(Span, TokenKind)| {
        let lsp::Range { start, end } = lines.range(span);
        let before = std::mem::replace(&mut previous, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: *kind as u32,
            token_modifiers_bitset: 0,
        }
    };
    lsp::SemanticTokens { result_id: None, data: tokens.iter().map(token).collect() }
}
