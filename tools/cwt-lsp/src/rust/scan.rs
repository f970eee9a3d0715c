//! Finds the items that matter among a file's tokens, and hands their attributes to the macros' own readers.

use cwt_attribute_parser::{DeclaredParameter, StepArguments, doc_comment, does_nothing, spelling};
use cwt_core::definition::{ParameterType, Place};
use proc_macro2::TokenTree::{Group, Ident, Punct};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, FnArg, Lit, Meta, Token, UseTree};

use super::{Items, Parameter, Runner, Scope, Step, Submodule};
use crate::file::Span;
use crate::intern;

const MAX_DEPTH: usize = 100;
/// syn may go one call deeper for each token, so it is never given more than this.
const MAX_TOKENS: usize = 5000;

/// The kind of code that some tokens are.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Module,
    Other,
}

pub fn items(tokens: TokenStream, length: usize) -> Items {
    let scope = Scope { end: length, ..Scope::default() };
    let mut items = Items { modules: vec![scope.clone()], ..Items::default() };
    items.scan(tokens, &scope, Context::Module, 0);
    items
}

impl Items {
    fn scan(&mut self, tokens: TokenStream, scope: &Scope, context: Context, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut attributes = Vec::new();
        // The scope of the next braces, if a function has been named.
        let mut body = None;
        let mut at = 0;
        while at < tokens.len() {
            let rest = &tokens[at..];
            at += 1;
            match rest {
                [Punct(hash), Group(group), ..] if hash.as_char() == '#' => {
                    self.note_roots(group.stream(), depth);
                    let pair = bounded(rest[..2].iter().cloned());
                    attributes.extend(Attribute::parse_outer.parse2(pair).into_iter().flatten());
                    at += 1;
                }
                [Ident(word), Ident(name), after @ ..] if word == "fn" => {
                    self.has_main |= name == "main" && context == Context::Module && scope.modules.is_empty();
                    body = Some(body_of(name, within(scope, &attributes)));
                    self.add_function(&attributes, name, after, scope, context);
                    attributes.clear();
                }
                [Ident(word), Ident(name), end, ..] if word == "mod" => {
                    let (mut scope, name) = (within(scope, &attributes), name.unraw().to_string());
                    if let Group(group) = end {
                        scope.modules.push(name);
                        scope.end = group.span_close().byte_range().start;
                        self.modules.push(scope.clone());
                        self.scan(group.stream(), &scope, Context::Module, depth + 1);
                    } else {
                        self.submodules.push(Submodule { scope, name, path: path_attribute(&attributes) });
                    }
                    attributes.clear();
                    at += 2;
                }
                [Ident(word), after @ ..] if word == "use" => {
                    let tree = after.iter().take_while(|token| !is(token, ';')).skip_while(|token| is(token, ':'));
                    if let Ok(tree) = syn::parse2(bounded(tree.cloned())) {
                        self.add_import(&tree, Vec::new());
                    }
                }
                [Ident(word), Ident(_), ..] if word == "enum" || word == "struct" => {
                    self.add_type(std::mem::take(&mut attributes), rest, scope);
                }
                [Ident(word), Ident(name), ..] if word == "crate" => _ = self.roots.insert(name.to_string()),
                [Ident(word), _, Ident(name), Group(rules), ..] if word == "macro_rules" => {
                    self.note_runners(rules.stream(), &body_of(name, within(scope, &attributes)), depth);
                    self.note_roots(rules.stream(), depth);
                    attributes.clear();
                    at += 3;
                }
                [Ident(name), bang, Group(arguments), ..] if is(bang, '!') => {
                    self.add_macro_call(name, path_ending(&tokens[..at]), arguments, &within(scope, &attributes));
                    self.note_runners(arguments.stream(), &within(scope, &attributes), depth);
                    self.note_roots(arguments.stream(), depth);
                    attributes.clear();
                    at += 2;
                }
                [Ident(kind), ..] if kind == "Runner" => self.runners.extend(Runner::of_calls(rest, scope)),
                [Ident(name), first, second, ..] if is(first, ':') && is(second, ':') => {
                    self.roots.insert(name.to_string());
                }
                [Group(group), ..] if group.delimiter() == Delimiter::Brace => {
                    let scope = within(body.take().as_ref().unwrap_or(scope), &std::mem::take(&mut attributes));
                    self.scan(group.stream(), &scope, Context::Other, depth + 1);
                }
                [Group(group), ..] => self.scan(group.stream(), scope, Context::Other, depth + 1),
                [end, ..] if is(end, ';') => attributes.clear(),
                _ => {}
            }
        }
    }

    /// Looks only for the names of crates, in tokens that are no code yet.
    fn note_roots(&mut self, tokens: TokenStream, depth: usize) {
        let mut previous = None;
        for token in tokens {
            match (&previous, &token) {
                (Some(Ident(name)), colon) if is(colon, ':') => _ = self.roots.insert(name.to_string()),
                (_, Group(group)) if depth < MAX_DEPTH => self.note_roots(group.stream(), depth + 1),
                _ => {}
            }
            previous = Some(token);
        }
    }

    /// Looks only for runners, in a macro's tokens.
    fn note_runners(&mut self, tokens: TokenStream, scope: &Scope, depth: usize) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                Group(group) if depth < MAX_DEPTH => self.note_runners(group.stream(), scope, depth + 1),
                _ => self.runners.extend(Runner::of_calls(&tokens[at..], scope)),
            }
        }
    }

    fn add_function(
        &mut self,
        all: &[Attribute],
        name: &syn::Ident,
        after: &[TokenTree],
        scope: &Scope,
        context: Context,
    ) {
        let group = |delimiter| {
            after.iter().take_while(|token| !is(token, '#') && !is(token, ';')).find_map(|token| match token {
                Group(group) if group.delimiter() == delimiter => Some(group),
                _ => None,
            })
        };
        for attribute in all {
            let Ok(StepArguments { literal, is_regex, within: limit, unchecked }) = attribute.parse_args() else {
                continue;
            };
            let Ok(pattern) = intern::pattern(&literal.value(), is_regex) else { continue };
            let inputs = group(Delimiter::Parenthesis).and_then(|inputs| {
                Punctuated::<FnArg, Token![,]>::parse_terminated.parse2(bounded(inputs.stream())).ok()
            });
            let types = inputs.iter().flatten().filter_map(|input| match input {
                FnArg::Typed(input) => Some(spelling(&input.ty)),
                FnArg::Receiver(_) => None,
            });
            self.steps.push(Step {
                scope: within(scope, all),
                path: names(attribute.path()),
                pattern,
                within: limit,
                function: intern::text(&name.to_string()),
                signature: intern::texts(&types.collect::<Vec<_>>()),
                checking: intern::checking(
                    unchecked,
                    group(Delimiter::Brace).is_some_and(|it| does_nothing(it.stream())),
                ),
                doc: intern::text(&doc_comment(all)),
                attribute: attribute.span().byte_range(),
                literal: literal.span().byte_range(),
                end: group(Delimiter::Brace)
                    .filter(|_| context == Context::Module)
                    .map(|body| body.span().byte_range().end),
            });
        }
    }

    fn add_type(&mut self, attributes: Vec<Attribute>, item: &[TokenTree], scope: &Scope) {
        let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
        let lists = derives.flat_map(|derive| derive.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated));
        let paths: Vec<_> = lists.flatten().map(|path| names(&path)).collect();
        let is_end =
            |token: &_| is(token, ';') || matches!(token, Group(group) if group.delimiter() == Delimiter::Brace);
        let Some(end) = item.iter().position(is_end).filter(|_| !paths.is_empty()) else { return };
        let scope = within(scope, &attributes);
        if let Ok(input) = syn::parse2::<syn::DeriveInput>(bounded(item[..=end].iter().cloned()))
            && let Ok(declared) = DeclaredParameter::derived(&syn::DeriveInput { attrs: attributes, ..input })
        {
            self.add_parameter(&declared, paths, item[1].span().byte_range(), scope);
        }
    }

    fn add_macro_call(&mut self, name: &syn::Ident, path: Vec<String>, arguments: &proc_macro2::Group, scope: &Scope) {
        if name == "main" {
            self.has_main = true;
            self.runners.push(Runner::of_main_macro(arguments, scope));
        } else if name == "include" {
            let path = syn::parse2::<syn::LitStr>(bounded(arguments.stream()));
            self.includes.extend(path.map(|path| (scope.clone(), path.value())));
        } else if let Ok(declared) = DeclaredParameter::foreign(bounded(arguments.stream())) {
            self.add_parameter(&declared, vec![path], declared.name.span().byte_range(), scope.clone());
        }
    }

    fn add_parameter(&mut self, declared: &DeclaredParameter, paths: Vec<Vec<String>>, span: Span, scope: Scope) {
        let declared = ParameterType {
            name: intern::text(&declared.name.value()),
            regex: intern::text(&declared.regex),
            description: intern::text(&declared.description),
            type_name: intern::text(&spelling(&declared.target)),
            place: Place { file: "", line: 0, module: "" },
        };
        self.parameters.push(Parameter { scope, paths, declared, span });
    }

    fn add_import(&mut self, tree: &UseTree, mut path: Vec<String>) {
        let (name, alias) = match tree {
            UseTree::Path(outer) => {
                path.push(outer.ident.to_string());
                return self.add_import(&outer.tree, path);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_import(tree, path.clone())),
            UseTree::Glob(_) => return,
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.roots.extend(path.first().cloned());
        // This only passes a name on, and must not hide the import that says where it is from.
        let is_local = path.first().is_some_and(|root| ["crate", "self", "super"].contains(&&**root));
        if !(is_local && name == alias) {
            self.imports.insert(alias.to_string(), path);
        }
    }
}

/// The tokens, or none if there are too many.
fn bounded(tokens: impl IntoIterator<Item = TokenTree>) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut waiting = tokens.clone();
    for _ in 0..MAX_TOKENS {
        match waiting.pop() {
            Some(Group(group)) => waiting.extend(group.stream()),
            Some(_) => {}
            None => return tokens.into_iter().collect(),
        }
    }
    TokenStream::new()
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, Punct(punct) if punct.as_char() == mark)
}

fn names(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// The path that the tokens end with.
fn path_ending(tokens: &[TokenTree]) -> Vec<String> {
    match tokens {
        [before @ .., first, second, name] if is(first, ':') && is(second, ':') => {
            [path_ending(before), vec![name.to_string()]].concat()
        }
        [.., Ident(name)] => vec![name.to_string()],
        _ => Vec::new(),
    }
}

/// The scope, with the `#[cfg(…)]` among an item's attributes.
fn within(scope: &Scope, attributes: &[Attribute]) -> Scope {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let mut scope = scope.clone();
    scope.conditions.extend(conditions.filter_map(|cfg| cfg.meta.require_list().ok()?.tokens.to_string().parse().ok()));
    scope
}

/// The scope inside a function or macro of this name.
fn body_of(name: &syn::Ident, mut scope: Scope) -> Scope {
    scope.function.get_or_insert_with(|| name.to_string());
    scope
}

fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    })
}
