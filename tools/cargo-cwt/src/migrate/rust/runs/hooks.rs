//! Makes hook functions of the closures given to `before`, `after` and `filter_run`.

use std::ops::Range;

use syn::{Block, Expr, ExprClosure, Pat, Stmt};

use super::chain::Chain;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::syntax::{last_name, mentions, only_expression, range, tokens};

#[derive(Clone, Copy, PartialEq)]
enum HookKind {
    Filter,
    Before,
    After,
}

pub struct Hook {
    /// The whole function. Its first line is not indented.
    pub text: String,
    /// The part of the closure that it holds.
    pub moved: Range<usize>,
}

/// Where the hooks are to stand.
pub struct Site<'s> {
    pub source: &'s SourceFile,
    pub margin: &'s str,
    /// The `#[cfg]`s that the run is under.
    pub conditions: &'s [String],
    /// The variables of the function that starts the run.
    pub locals: &'s [String],
}

impl Site<'_> {
    /// The error says why one of the closures cannot become a function, and what to do.
    pub fn hooks(&self, chain: &Chain) -> Result<Vec<Hook>, String> {
        let given = |name| chain.option(name).and_then(|option| option.args.first());
        let closures = [
            (HookKind::Filter, chain.filter.as_ref()),
            (HookKind::Before, given("before")),
            (HookKind::After, given("after")),
        ];
        closures.into_iter().filter_map(|(kind, closure)| Some(self.hook(kind, closure?, chain))).collect()
    }

    fn hook(&self, kind: HookKind, closure: &Expr, chain: &Chain) -> Result<Hook, String> {
        let (what, fix) = match kind {
            HookKind::Filter => {
                ("the filter", "Set `tags` in .config/cwt.toml, or call `cwt::ignore!()` in a `#[cwt::before]` hook.")
            }
            HookKind::Before => ("the `before` hook", "Write it as a function under `#[cwt::before]`."),
            HookKind::After => ("the `after` hook", "Write it as a function under `#[cwt::after]`."),
        };
        let refuse = |reason: &str| Err(format!("{what} {reason}\n{fix}"));
        let Expr::Closure(closure) = closure else { return refuse("is not a closure.") };
        let names: Vec<_> = closure.inputs.iter().map(|input| used_name(input, closure)).collect();
        let [feature, rule, scenario, rest @ ..] = &names[..] else { return refuse("has too few parameters.") };
        if rule.is_some() {
            return refuse("looks at the rule. In cwt a scenario has its rule's tags, and nothing else of it.");
        }
        if let [Some(_), _] = rest {
            return refuse(
                "looks at how the scenario has finished. In cwt that is `scenario.status()` and `failure()`.",
            );
        }
        if kind != HookKind::Filter && returns_early(&closure.body) {
            return refuse("has a `return` outside of its `async` block.");
        }
        let is_captured = |local: &&String| !declared(&closure.body).contains(local) && is_variable(closure, local);
        if let Some(local) = self.locals.iter().filter(|it| !names.contains(&Some((*it).clone()))).find(is_captured) {
            return refuse(&format!("uses `{local}` from around it. Make that a `#[cwt::fixture(scope = run)]`."));
        }

        let mut prelude = Vec::new();
        let mut scenario = scenario.clone();
        if kind == HookKind::After && chain.filter.is_some() {
            let scenario = scenario.get_or_insert_with(|| "scenario".to_owned());
            prelude.push(format!("if {scenario}.status() == cwt::Status::Ignored {{ return; }}"));
        }
        // A scenario's own tags are those that do not come from its feature.
        let reads_tags = scenario.is_some() && mentions(&closure.body, "tags");
        let feature = feature.clone().or_else(|| reads_tags.then(|| "_feature".to_owned()));
        let world = if kind == HookKind::After {
            format!("Option<&mut {}>", chain.world)
        } else {
            format!("&mut {}", chain.world)
        };
        let parameters =
            [(feature, "&cwt::Feature"), (scenario, "&cwt::Scenario"), (rest.last().cloned().flatten(), &world)];
        let mutable = |name: &String| {
            if closure.inputs.iter().any(|it| mentions(it, "mut") && mentions(it, name)) { "mut " } else { "" }
        };
        let parameters =
            parameters.iter().filter_map(|(name, ty)| name.as_ref().map(|it| format!("{}{it}: {ty}", mutable(it))));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let (attribute, signature) = match kind {
            HookKind::Filter => ("#[cwt::before(order = -1)]", format!("fn filter_scenarios({parameters})")),
            HookKind::Before => ("#[cwt::before]", format!("async fn before_scenario({parameters})")),
            HookKind::After => ("#[cwt::after]", format!("async fn after_scenario({parameters})")),
        };
        let (body, moved) = self.body(kind, &closure.body);
        let heading = [self.conditions, &[attribute.to_owned(), signature]].concat();
        Ok(Hook { text: self.source.function(self.margin, &heading, &[prelude, body].concat()), moved })
    }

    fn body(&self, kind: HookKind, body: &Expr) -> (Vec<String>, Range<usize>) {
        let indent = self.source.indent();
        if kind == HookKind::Filter {
            let test = format!("let is_wanted = || {};", self.moved(body, range(body), range(body).start));
            return (
                vec![test, "if !is_wanted() {".into(), format!("{indent}cwt::ignore!();"), "}".into()],
                range(body),
            );
        }
        match (async_block(body), body) {
            (Some(block), _) => (self.statements(block, ""), range(block)),
            (None, Expr::Block(it)) if matches!(it.block.stmts.last(), Some(Stmt::Expr(_, None))) => {
                (self.statements(&it.block, ".await;"), range(body))
            }
            _ => (vec![self.moved(body, range(body), range(body).start) + ".await;"], range(body)),
        }
    }

    /// What is between the braces, with `ending` after the last statement.
    fn statements(&self, block: &Block, ending: &str) -> Vec<String> {
        let text = self.source.text();
        let whole = range(block);
        let start = text.len() - text[whole.start + 1..].trim_start().len();
        let end = block.stmts.last().map_or(start, |last| range(last).end);
        let comments = text[end..whole.end - 1].trim_end();
        Vec::from_iter((start < whole.end - 1).then(|| self.moved(block, start..end, start) + ending + comments))
    }

    /// The text, indented for its new place, unless that would change a string that spans lines.
    fn moved(&self, node: &impl quote::ToTokens, part: Range<usize>, first_line: usize) -> String {
        let text = &self.source.text()[part];
        if tokens(node).iter().any(|token| token.text.contains('\n')) {
            return text.to_owned();
        }
        let old = self.source.margin_at(first_line);
        let new = format!("{}{}", self.margin, self.source.indent());
        let lines = text.lines().enumerate().map(|(number, line)| match line.strip_prefix(old) {
            Some(rest) if number > 0 && !rest.is_empty() => format!("{new}{rest}"),
            _ => line.to_owned(),
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn used_name(input: &Pat, closure: &ExprClosure) -> Option<String> {
    match input {
        Pat::Type(typed) => used_name(&typed.pat, closure),
        Pat::Ident(it) => Some(it.ident.to_string()).filter(|name| is_variable(closure, name)),
        _ => None,
    }
}

/// Whether the body has the name other than as a field or a method.
fn is_variable(closure: &ExprClosure, name: &str) -> bool {
    let words = tokens(&closure.body);
    let is_member = |at: usize| at > 0 && words[at - 1].is(".") && !(at > 1 && words[at - 2].is("."));
    (0..words.len()).any(|at| words[at].is(name) && !is_member(at))
        || (mentions(&closure.body, name) && !words.iter().any(|word| word.is(name)))
}

/// The variables of a function, apart from those of its closures.
pub fn locals(function: &syn::Item) -> Vec<String> {
    struct Locals(Vec<String>);
    impl syn::visit::Visit<'_> for Locals {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.0.push(binding.ident.to_string());
        }

        fn visit_expr_closure(&mut self, _: &ExprClosure) {}
    }
    let mut finder = Locals(Vec::new());
    syn::visit::visit_item(&mut finder, function);
    finder.0
}

/// Such a `return` gives a future, which an `async fn` cannot.
fn returns_early(body: &Expr) -> bool {
    struct Finder(bool);
    impl syn::visit::Visit<'_> for Finder {
        fn visit_expr(&mut self, expression: &Expr) {
            match expression {
                Expr::Return(_) => self.0 = true,
                Expr::Async(_) | Expr::Closure(_) => {}
                _ => syn::visit::visit_expr(self, expression),
            }
        }
    }
    let mut finder = Finder(false);
    syn::visit::Visit::visit_expr(&mut finder, body);
    finder.0
}

/// The names that patterns bind in this code.
fn declared(node: &Expr) -> Vec<String> {
    let mut finder = Bindings::default();
    syn::visit::visit_expr(&mut finder, node);
    finder.0
}

#[derive(Default)]
struct Bindings(Vec<String>);

impl syn::visit::Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.push(binding.ident.to_string());
    }

    // `let db = db.clone();` declares a name, but uses the outer variable first.
    fn visit_local(&mut self, local: &syn::Local) {
        let mut own = Self::default();
        own.visit_pat(&local.pat);
        self.0.extend(own.0.into_iter().filter(|name| !local.init.iter().any(|init| mentions(&init.expr, name))));
        local.init.iter().for_each(|init| self.visit_expr(&init.expr));
    }
}

/// The block of `Box::pin(async { … })` or `async { … }.boxed_local()`.
fn async_block(expression: &Expr) -> Option<&Block> {
    match expression {
        Expr::Async(future) => Some(&future.block),
        Expr::Block(inner) => async_block(only_expression(&inner.block)?),
        Expr::MethodCall(call) if call.method == "boxed_local" || call.method == "boxed" => async_block(&call.receiver),
        Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if last_name(&it.path) == "pin") => {
            async_block(call.args.first()?)
        }
        _ => None,
    }
}
