//! Gives the closures of `before`, `after` and `filter_run` the parameters that cwt passes. They stay where they are.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Expr, ExprClosure, Pat, Stmt};

use super::locals::{bound_name, variable_uses};
use crate::migrate::file::Edits;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{called, is_in_format, last_name, mentions, only_expression, range, tokens};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Filter,
    Before,
    After,
}

pub struct ClosurePorter<'p> {
    pub source: &'p SourceFile,
    pub survey: &'p Survey,
    /// The World's path.
    pub world: &'p str,
    pub role: Role,
}

impl ClosurePorter<'_> {
    /// The error says why it cannot be ported, and what to do.
    pub fn port(&self, given: &Expr, edits: &mut Edits) -> Result<(), String> {
        let ported = match given {
            Expr::Closure(closure) => self.port_closure(closure, edits),
            _ => self.call_of_function(given).map(|new| edits.replace(range(given), new)),
        };
        ported.ok_or_else(|| {
            let what = match self.role {
                Role::Filter => "the filter",
                Role::Before => "the `before` hook",
                Role::After => "the `after` hook",
            };
            let form = self.parameters("world", "scenario");
            format!("{what} is neither a closure nor a function's name.\nWrite it as `{form} …`.")
        })
    }

    fn parameters(&self, world: &str, scenario: &str) -> String {
        match self.role {
            Role::Filter => format!("|{scenario}: &cwt::Scenario|"),
            Role::Before => format!("|{world}: &mut {}, {scenario}: &cwt::Scenario|", self.world),
            Role::After => format!("|{world}: Option<&mut {}>, {scenario}: &cwt::Scenario|", self.world),
        }
    }

    fn call_of_function(&self, given: &Expr) -> Option<String> {
        let Expr::Path(function) = given else { return None };
        let name = last_name(&function.path);
        let owner = function.path.segments.iter().rev().nth(1).map(|it| it.ident.to_string());
        let find = |owner| self.survey.function(self.source, owner, &name);
        let rest = match find(owner.as_deref()).or_else(|| find(None))?.inputs.len() {
            3 => "",
            4 => ", world",
            _ => ", &scenario.status(), world",
        };
        let call = format!("{}(scenario.feature(), scenario.rule(), scenario{rest})", self.source.text_of(given));
        let body = if self.role == Role::Filter { call } else { format!("cwt::block_on({call})") };
        Some(format!("{} {body}", self.parameters("world", "scenario")))
    }

    fn port_closure(&self, closure: &ExprClosure, edits: &mut Edits) -> Option<()> {
        let body = &*closure.body;
        let names: Vec<_> = closure.inputs.iter().map(|input| used_name(input, body)).collect();
        let [feature, rule, scenario, rest @ ..] = &names[..] else { return None };
        let ending = if let [ending, _] = rest { ending } else { &None };
        let free = ["scenario", "this_scenario"].into_iter().find(|name| !mentions(body, name));
        let is_needed = feature.is_some() || rule.is_some() || ending.is_some();
        let scenario = scenario.as_deref().or(if is_needed { free } else { Some("_") })?;

        let mut prelude = Vec::new();
        if let Some(name) = feature {
            match only_field_uses(body, name).filter(|_| !is_declared(body, scenario)) {
                Some(uses) => uses.into_iter().for_each(|it| edits.replace(it, format!("{scenario}.feature()"))),
                None => prelude.push(format!("let {name} = {scenario}.feature();")),
            }
        }
        prelude.extend(rule.iter().map(|name| format!("let {name} = {scenario}.rule();")));
        prelude.extend(ending.iter().map(|name| format!("let {name} = &{scenario}.status();")));

        let is_mutable = matches!(closure.inputs.last(), Some(Pat::Ident(it)) if it.mutability.is_some());
        let world = rest.last().cloned().flatten().map(|name| if is_mutable { format!("mut {name}") } else { name });
        let heading = range(&closure.inputs_begin).start..range(body).start;
        let parameters = self.parameters(world.as_deref().unwrap_or("_"), scenario);
        // The pass that ports the fields needs a block, in which it can declare variables.
        let needs_block = !matches!(body, Expr::Block(_)) && scenario != "_";
        let margin = self.source.margin_at(heading.start);
        let line = format!("\n{margin}{}", self.source.indent());
        if needs_block {
            let prelude: String = prelude.iter().map(|statement| format!("{statement}{line}")).collect();
            edits.replace(heading, format!("{parameters} {{{line}{prelude}"));
        } else {
            edits.replace(heading, parameters + " ");
            if let Expr::Block(it) = body {
                self.source.prepend(&it.block, &prelude, edits);
            }
        }
        if self.role != Role::Filter {
            let mut blocker = Blocker { source: self.source, edits };
            blocker.block_on(body);
            blocker.visit_expr(body);
        }
        if needs_block {
            edits.insert(range(body).end, format!("\n{margin}}}"));
        }
        Some(())
    }
}

/// A hook gave a future to cucumber-rs, and now waits for it itself.
struct Blocker<'b> {
    source: &'b SourceFile,
    edits: &'b mut Edits,
}

impl Blocker<'_> {
    fn block_on(&mut self, future: &Expr) {
        if let Expr::Block(it) = future
            && let Some(Stmt::Expr(last, None)) = it.block.stmts.last()
        {
            return match unboxed(last) {
                Expr::Async(it) if it.block.stmts.is_empty() => self.edits.remove(self.source.text(), range(last)),
                _ => self.block_on(last),
            };
        }
        let (whole, inner) = (range(future), range(unboxed(future)));
        self.edits.replace(whole.start..inner.start, "cwt::block_on(");
        self.edits.replace(inner.end..whole.end, ")");
    }
}

impl Visit<'_> for Blocker<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Return(it) => it.expr.iter().for_each(|future| self.block_on(future)),
            Expr::Async(_) | Expr::Closure(_) => {}
            _ => visit::visit_expr(self, expression),
        }
    }
}

/// The future in `Box::pin(FUTURE)` or `FUTURE.boxed_local()`.
fn unboxed(future: &Expr) -> &Expr {
    match future {
        Expr::MethodCall(call) if call.method == "boxed_local" || call.method == "boxed" => &call.receiver,
        Expr::Call(call) if called(call).is_some_and(|it| it.1 == "pin") => call.args.first().unwrap_or(future),
        _ => future,
    }
}

/// Whether this is a filter that no scenario passes.
pub fn is_never_true(filter: &Expr) -> bool {
    match filter {
        Expr::Closure(it) => is_never_true(&it.body),
        Expr::Block(it) => only_expression(&it.block).is_some_and(is_never_true),
        _ => matches!(&tokens(filter)[..], [word] if word.is("false")),
    }
}

fn used_name(input: &Pat, body: &Expr) -> Option<String> {
    let words = tokens(body);
    bound_name(input).filter(|name| !variable_uses(&words, name).is_empty() || is_in_format(&words, name))
}

/// Where the variable stands, if it is always in front of a dot.
fn only_field_uses(body: &Expr, name: &str) -> Option<Vec<Range<usize>>> {
    let words = tokens(body);
    let uses = variable_uses(&words, name);
    let is_plain = uses.iter().all(|at| words.get(at + 1).is_some_and(|next| next.is(".")));
    (is_plain && !is_in_format(&words, name)).then(|| uses.iter().map(|at| words[*at].range.clone()).collect())
}

fn is_declared(body: &Expr, name: &str) -> bool {
    struct Finder<'f>(&'f str, bool);
    impl Visit<'_> for Finder<'_> {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.1 |= binding.ident == self.0;
        }
    }
    let mut finder = Finder(name, false);
    finder.visit_expr(body);
    finder.1
}
