//! Small things that the passes need to read and to write Rust.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprCall, ExprLit, Item, Lit, Macro, Path, Stmt, Token, Type};

use crate::migrate::file::line_start;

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

    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|it: char| it.is_alphabetic() || it == '_') && !self.text.ends_with(['"', '\'', '#'])
    }
}

/// Whether these tokens start with `::`.
pub fn is_separator(words: &[Token]) -> bool {
    matches!(words, [first, second, ..] if first.is(":") && second.is(":") && first.range.end == second.range.start)
}

/// The position of the bracket that closes the one at this position.
pub fn closing(words: &[Token], opening: usize) -> usize {
    let mut depth = 0;
    let closes = |at: &usize| {
        match &*words[*at].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    (opening..words.len()).find(closes).unwrap_or(opening)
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
    let words = tokens(node);
    words.iter().any(|word| word.is(name)) || is_in_format(&words, name)
}

/// Whether a format string among these tokens uses a variable of this name.
pub fn is_in_format(words: &[Token], name: &str) -> bool {
    let forms = [format!("{{{name}}}"), format!("{{{name}:"), format!("{name}$")];
    words.iter().any(|word| forms.iter().any(|form| word.text.contains(form)))
}

/// The arguments of `assert_eq!`, `join!` and the like.
pub fn macro_arguments(call: &Macro) -> Vec<Expr> {
    call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map(Vec::from_iter).unwrap_or_default()
}

/// The code in a macro's call: its statements, or else every expression that stands among its other tokens.
pub fn macro_statements(call: &Macro) -> Vec<Stmt> {
    fn expressions(input: ParseStream<'_>) -> syn::Result<Vec<Stmt>> {
        let mut found = Vec::new();
        while !input.is_empty() {
            // A fork does not report what is left over inside brackets, so the trial is made on a copy.
            let first = |input: ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?));
            if first.parse2(input.cursor().token_stream()).is_ok() {
                found.push(Stmt::Expr(input.parse()?, None));
            } else if let TokenTree::Group(group) = input.parse()? {
                found.extend(statements(group.stream()));
            }
        }
        Ok(found)
    }
    fn statements(stream: TokenStream) -> Vec<Stmt> {
        Block::parse_within.parse2(stream.clone()).or_else(|_| expressions.parse2(stream)).unwrap_or_default()
    }
    if call.path.is_ident("macro_rules") {
        return Vec::new();
    }
    match macro_arguments(call) {
        arguments if arguments.is_empty() => statements(call.tokens.clone()),
        arguments => arguments.into_iter().map(|argument| Stmt::Expr(argument, None)).collect(),
    }
}

/// The last names of the type and the function in `Type::function(…)`.
pub fn called(call: &ExprCall) -> Option<(String, String)> {
    let Expr::Path(function) = &*call.func else { return None };
    let owner = function.path.segments.iter().rev().nth(1)?;
    Some((owner.ident.to_string(), last_name(&function.path)))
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

/// The `X` of `Some(X)`.
pub fn in_some(expression: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = expression else { return None };
    call.args.first().filter(|_| matches!(&*call.func, Expr::Path(it) if it.path.is_ident("Some")))
}

/// The `X` of `X?`, `X.unwrap()` or `X.expect(…)`.
pub fn unwrapped(expression: &Expr) -> Option<&Expr> {
    match expression {
        Expr::Try(attempt) => Some(&attempt.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => Some(&call.receiver),
        _ => None,
    }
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

pub fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// The nearest start of a line, at or above this offset, where a comment would not land inside a string.
pub fn line_start_outside_tokens(text: &str, offset: usize) -> usize {
    let words = tokens(&text.parse::<TokenStream>().unwrap_or_default());
    words.iter().rev().fold(line_start(text, offset), |start, word| {
        if word.range.start < start && start < word.range.end { line_start(text, word.range.start) } else { start }
    })
}
