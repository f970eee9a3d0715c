//! Small things that the passes need to read and to write Rust.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Expr, ExprLit, Item, Lit, Macro, Path, Stmt, Token, Type};

use super::{Edits, SourceFile, range};

/// Every item outside of functions, with the inline modules that it is in.
pub fn items(file: &syn::File) -> Vec<(Vec<String>, &Item)> {
    fn gather<'f>(items: &'f [Item], modules: &[String], found: &mut Vec<(Vec<String>, &'f Item)>) {
        for item in items {
            found.push((modules.to_vec(), item));
            if let Item::Mod(module) = item
                && let Some((_, inner)) = &module.content
            {
                gather(inner, &[modules, &[module.ident.to_string()]].concat(), found);
            }
        }
    }
    let mut found = Vec::new();
    gather(&file.items, &[], &mut found);
    found
}

/// A word, a literal or a single mark, brackets included.
pub struct Token {
    pub text: String,
    pub range: Range<usize>,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

pub fn tokens(node: &impl ToTokens) -> Vec<Token> {
    fn gather(stream: TokenStream, found: &mut Vec<Token>) {
        for tree in stream {
            let TokenTree::Group(group) = tree else {
                found.push(Token { text: tree.to_string(), range: tree.span().byte_range() });
                continue;
            };
            let [open, close] = match group.delimiter() {
                proc_macro2::Delimiter::Parenthesis => ["(", ")"],
                proc_macro2::Delimiter::Bracket => ["[", "]"],
                _ => ["{", "}"],
            };
            found.push(Token { text: open.to_owned(), range: group.span_open().byte_range() });
            gather(group.stream(), found);
            found.push(Token { text: close.to_owned(), range: group.span_close().byte_range() });
        }
    }
    let mut found = Vec::new();
    gather(node.to_token_stream(), &mut found);
    found
}

/// Whether the code may use a variable of this name, also inside a format string.
pub fn mentions(node: &impl ToTokens, name: &str) -> bool {
    let in_string = [format!("{{{name}}}"), format!("{{{name}:"), format!("{name}$")];
    tokens(node).iter().any(|token| token.is(name) || in_string.iter().any(|it| token.text.contains(it)))
}

/// The arguments of `assert_eq!`, `join!` and the like.
pub fn macro_arguments(call: &Macro) -> Vec<Expr> {
    call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map(Vec::from_iter).unwrap_or_default()
}

pub fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The path of `T`, `&T` or `&mut T`.
pub fn type_path(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Path(it) => Some(&it.path),
        Type::Reference(it) => type_path(&it.elem),
        Type::Paren(it) => type_path(&it.elem),
        _ => None,
    }
}

pub fn string_value(expression: &Expr) -> Option<String> {
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = expression { Some(text.value()) } else { None }
}

/// The expression of a block that holds nothing else.
pub fn only_expression(block: &Block) -> Option<&Expr> {
    if let [Stmt::Expr(expression, _)] = &block.stmts[..] { Some(expression) } else { None }
}

/// A string literal, raw if that saves escapes.
pub fn literal(text: &str) -> String {
    if !text.contains(['\\', '"']) || text.contains(char::is_control) {
        return format!("{text:?}");
    }
    let hashes = (0..).map(|count| "#".repeat(count)).find(|hashes| !text.contains(&format!("\"{hashes}")));
    format!("r{0}\"{text}\"{0}", hashes.unwrap_or_default())
}

impl SourceFile {
    /// The indentation of the line that holds this offset.
    pub(super) fn margin_at(&self, offset: usize) -> &str {
        let line = &self.text()[self.text()[..offset].rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indentation, as this file writes it.
    pub(super) fn indent(&self) -> &str {
        let after_braces = self.text().split_inclusive('\n').scan((0, false), |(offset, is_inside), line| {
            let start = std::mem::replace(offset, *offset + line.len());
            Some(std::mem::replace(is_inside, line.trim_end().ends_with('{')).then_some(start))
        });
        after_braces.flatten().map(|start| self.margin_at(start)).find(|it| !it.is_empty()).unwrap_or("    ")
    }

    /// A function that is to stand at `margin`. Its first line is not indented.
    pub(super) fn function(&self, margin: &str, heading: &[String], body: &[String]) -> String {
        let body: String = body.iter().map(|line| format!("\n{margin}{}{line}", self.indent())).collect();
        format!("{} {{{body}\n{margin}}}", heading.join(&format!("\n{margin}")))
    }

    /// The `#[cfg]`s among these attributes, which whatever is made from the item must have too.
    pub(super) fn conditions(&self, attributes: &[Attribute]) -> Vec<String> {
        attributes.iter().filter(|it| it.path().is_ident("cfg")).map(|it| self.text_of(it).to_owned()).collect()
    }

    /// Puts statements at the start of a function's body.
    pub(super) fn prepend(&self, body: &Block, statements: &[String], edits: &mut Edits) {
        let start = range(body).start + 1;
        match body.stmts.first().map(|first| range(first).start) {
            _ if statements.is_empty() => {}
            Some(first) if self.text()[start..first].contains('\n') => {
                let next_line = start + self.text()[start..].find('\n').unwrap_or_default() + 1;
                let margin = self.margin_at(first);
                edits.insert(next_line, statements.iter().map(|it| format!("{margin}{it}\n")).collect::<String>());
            }
            _ => edits.insert(start, format!(" {}", statements.join(" "))),
        }
    }

    /// The comments inside a node, apart from those in the ranges that are kept.
    pub(super) fn comments_in(&self, node: &impl ToTokens, kept: &[Range<usize>]) -> Vec<String> {
        let tokens = tokens(node);
        let gaps = tokens.windows(2).map(|pair| pair[0].range.end..pair[1].range.start);
        let lost = gaps.filter(|gap| !gap.is_empty() && !kept.iter().any(|range| range.contains(&gap.start)));
        let comments = lost.map(|gap| self.text()[gap].trim()).filter(|gap| gap.starts_with('/'));
        comments.flat_map(str::lines).map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
    }

    /// Removes some of the items of a list that has commas between them, though not all.
    pub(super) fn remove_from_list(&self, items: &[Range<usize>], goes: impl Fn(usize) -> bool, edits: &mut Edits) {
        let last_kept = (0..items.len()).rfind(|position| !goes(*position)).unwrap_or_default();
        for position in (0..last_kept).filter(|position| goes(*position)) {
            edits.replace(items[position].start..items[position + 1].start, "");
        }
        if let Some(last) = items[last_kept + 1..].last() {
            edits.replace(items[last_kept].end..last.end, "");
        }
    }
}

/// The nearest start of a line, at or above this offset, where a comment would not land inside a string.
pub fn line_start_outside_tokens(text: &str, offset: usize) -> usize {
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let words = tokens(&text.parse::<TokenStream>().unwrap_or_default());
    words.iter().rev().fold(line_start(offset), |start, word| {
        if word.range.start < start && start < word.range.end { line_start(word.range.start) } else { start }
    })
}
