//! Reads a `macro_rules!`, and matches a call against it.

use std::collections::HashMap;
use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

pub struct Rule {
    matcher: Vec<Part>,
    pub body: Vec<Part>,
    /// Without its brackets.
    pub body_range: Range<usize>,
}

pub enum Part {
    Token(String),
    Group(Delimiter, Vec<Part>),
    /// `$name`, which in a matcher has a kind.
    Variable {
        name: String,
        kind: String,
        range: Range<usize>,
    },
    /// `$(…),*`. `inner` is what the brackets hold.
    Repetition {
        parts: Vec<Part>,
        separator: String,
        inner: Range<usize>,
        range: Range<usize>,
    },
}

/// Where in the call each variable's text is.
#[derive(Default)]
pub struct Bindings {
    pub values: HashMap<String, Range<usize>>,
    /// For each repetition, the bindings of each of its rounds.
    pub repetitions: Vec<Vec<Bindings>>,
}

impl Rule {
    pub fn all_of(definition: TokenStream) -> Vec<Self> {
        let groups =
            definition.into_iter().filter_map(|it| if let TokenTree::Group(it) = it { Some(it) } else { None });
        let rule = |pair: &[proc_macro2::Group]| Self {
            matcher: parts(pair[0].stream(), true),
            body: parts(pair[1].stream(), false),
            body_range: inside(&pair[1]),
        };
        groups.collect::<Vec<_>>().chunks(2).filter(|pair| pair.len() == 2).map(rule).collect()
    }

    pub fn bind(&self, arguments: TokenStream) -> Option<Bindings> {
        let mut bindings = Bindings::default();
        (|input: ParseStream<'_>| bind(&self.matcher, input, &mut bindings)).parse2(arguments).ok()?;
        Some(bindings)
    }
}

fn inside(group: &proc_macro2::Group) -> Range<usize> {
    group.span_open().byte_range().end..group.span_close().byte_range().start
}

fn parts(stream: TokenStream, is_matcher: bool) -> Vec<Part> {
    let mut found = Vec::new();
    let mut trees = stream.into_iter();
    while let Some(tree) = trees.next() {
        let start = tree.span().byte_range().start;
        found.push(match tree {
            TokenTree::Group(group) => Part::Group(group.delimiter(), parts(group.stream(), is_matcher)),
            TokenTree::Punct(mark) if mark.as_char() == '$' => match trees.next() {
                Some(TokenTree::Group(group)) => {
                    let mut separator = String::new();
                    let mut end = start;
                    for mark in trees.by_ref() {
                        end = mark.span().byte_range().end;
                        match mark.to_string().as_str() {
                            "*" | "+" | "?" => break,
                            text => separator += text,
                        }
                    }
                    let parts = parts(group.stream(), is_matcher);
                    Part::Repetition { parts, separator, inner: inside(&group), range: start..end }
                }
                Some(name) => {
                    let kind = is_matcher.then(|| trees.nth(1)).flatten().map(|it| it.to_string()).unwrap_or_default();
                    Part::Variable { name: name.to_string(), kind, range: start..name.span().byte_range().end }
                }
                None => break,
            },
            _ => Part::Token(tree.to_string()),
        });
    }
    found
}

fn bind(parts: &[Part], input: ParseStream<'_>, bindings: &mut Bindings) -> syn::Result<()> {
    for part in parts {
        match part {
            Part::Token(text) => expect(text, input)?,
            Part::Group(delimiter, parts) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == *delimiter => {
                    (|input: ParseStream<'_>| bind(parts, input, bindings)).parse2(group.stream())?;
                }
                _ => return Err(input.error("other brackets")),
            },
            Part::Variable { name, kind, .. } => drop(bindings.values.insert(name.clone(), fragment(kind, input)?)),
            Part::Repetition { parts, separator, .. } => bindings.repetitions.push(rounds(parts, separator, input)),
        }
    }
    Ok(())
}

fn rounds(parts: &[Part], separator: &str, input: ParseStream<'_>) -> Vec<Bindings> {
    let mut rounds = Vec::new();
    loop {
        let ahead = input.fork();
        let mut round = Bindings::default();
        let is_separated = rounds.is_empty() || separator.chars().all(|it| expect(&it.to_string(), &ahead).is_ok());
        if !is_separated || bind(parts, &ahead, &mut round).is_err() || ahead.cursor() == input.cursor() {
            return rounds;
        }
        input.advance_to(&ahead);
        rounds.push(round);
    }
}

fn expect(text: &str, input: ParseStream<'_>) -> syn::Result<()> {
    if input.parse::<TokenTree>()?.to_string() == text { Ok(()) } else { Err(input.error("another token")) }
}

fn fragment(kind: &str, input: ParseStream<'_>) -> syn::Result<Range<usize>> {
    let mut cursor = input.cursor();
    match kind {
        "block" => drop(input.parse::<syn::Block>()?),
        "expr" | "expr_2021" => drop(input.parse::<syn::Expr>()?),
        "ident" => drop(input.parse::<TokenTree>().and_then(|it| match it {
            TokenTree::Ident(name) => Ok(name),
            _ => Err(input.error("no name")),
        })?),
        "item" => drop(input.parse::<syn::Item>()?),
        "literal" => drop(input.parse::<syn::Lit>()?),
        "meta" => drop(input.parse::<syn::Meta>()?),
        "pat" | "pat_param" => drop(syn::Pat::parse_multi(input)?),
        "path" | "ty" => drop(input.parse::<syn::Type>()?),
        "tt" => drop(input.parse::<TokenTree>()?),
        "vis" => drop(input.parse::<syn::Visibility>()?),
        _ => return Err(input.error("a rare kind of fragment")),
    }
    let mut range: Option<Range<usize>> = None;
    while let Some((tree, rest)) = cursor.token_tree().filter(|_| cursor < input.cursor()) {
        let own = tree.span().byte_range();
        range = Some(range.map_or(own.start, |it| it.start)..own.end);
        cursor = rest;
    }
    Ok(range.unwrap_or_default())
}
