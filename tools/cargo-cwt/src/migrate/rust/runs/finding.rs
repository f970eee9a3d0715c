//! Finds the runs in a file.

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{Expr, Item, Stmt};

use super::chain::{Builder, Chain, awaited};
use super::glob::Glob;
use super::locals::{Locals, bound_name};
use super::run::{Position, Run};
use crate::migrate::file::Edits;
use crate::migrate::packages::Needs;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{items, macro_statements, range, tokens};

pub(super) fn find<'s>(source: &'s SourceFile, survey: &Survey, needs: &mut Needs, edits: &mut Edits) -> Vec<Run<'s>> {
    let mut found = Vec::new();
    if !["cucumber", "run"].iter().any(|word| source.text().contains(word)) {
        return found;
    }
    for (_, item) in items(&source.tree) {
        let conditions = match item {
            Item::Fn(function) => source.conditions(&function.attrs),
            Item::Impl(_) | Item::Macro(_) => Vec::new(),
            _ => continue,
        };
        let mut finder = RunFinder {
            source,
            survey,
            item,
            conditions,
            runs: Vec::new(),
            variables: HashMap::new(),
            kept: Vec::new(),
            lost: Vec::new(),
        };
        finder.visit_item(item);
        let RunFinder { mut runs, kept, mut lost, .. } = finder;
        lost.extend(
            kept.into_iter().filter(|origin| !runs.iter().any(|run| run.chain.builder.origin.start == *origin)),
        );
        runs.retain(|run| !lost.contains(&run.chain.builder.origin.start));
        found.extend(runs);
        lost.sort_unstable();
        lost.dedup();
        for origin in lost {
            needs.run_paths.push(None);
            edits.leave_to_user(
                origin,
                "this builder has not been ported, because it is handed to other code or stands in a macro's definition.\n\
                 Start the run with `cwt::main!(PATH)` or `cwt::Runner`; cwt's docs/porting-cucumber-rs.md lists the methods.",
            );
        }
    }
    found
}

struct RunFinder<'s, 'f> {
    source: &'s SourceFile,
    survey: &'f Survey,
    item: &'s Item,
    conditions: Vec<String>,
    runs: Vec<Run<'s>>,
    /// The variables that hold a builder.
    variables: HashMap<String, Builder>,
    /// Where each builder starts that a variable has held.
    kept: Vec<usize>,
    /// Where each builder starts that goes where it cannot be followed.
    lost: Vec<usize>,
}

impl RunFinder<'_, '_> {
    /// Tells whether it is a run.
    fn add(&mut self, expression: &Expr, position: Position) -> bool {
        let future = match (expression, &position) {
            (_, Position::Future) => Some(expression),
            (Expr::MethodCall(call), Position::Verdict) if call.method == "execution_has_failed" => {
                awaited(&call.receiver)
            }
            (_, Position::Verdict) => None,
            _ => awaited(expression),
        };
        let read = |future| Chain::read(self.source, self.survey, future, &self.variables);
        let Some(chain) = future.and_then(read) else { return false };
        self.runs.push(Run {
            source: self.source,
            glob: chain.option("with_cli").and_then(|_| Glob::of(&chain, &Locals::of(self.item))),
            chain,
            tags: None,
            expression: expression.clone(),
            position,
            item: self.item,
            item_range: self.runs.last().map_or_else(|| range(self.item), |run| run.item_range.clone()),
            conditions: self.conditions.clone(),
        });
        true
    }

    /// Tells whether the value is a builder.
    fn assign(&mut self, name: String, value: &Expr) -> bool {
        let Some(builder) = Builder::read(self.source, value, &self.variables) else { return false };
        self.kept.push(builder.origin.start);
        self.variables.insert(name, Builder { is_in_variable: true, ..builder });
        true
    }
}

impl Visit<'_> for RunFinder<'_, '_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = self.conditions.len();
        let attributes = |input: syn::parse::ParseStream<'_>| {
            Ok((syn::Attribute::parse_outer(input)?, input.parse::<proc_macro2::TokenStream>()?).0)
        };
        let attributes = syn::parse::Parser::parse2(attributes, quote::ToTokens::to_token_stream(statement));
        self.conditions.extend(self.source.conditions(&attributes.unwrap_or_default()));
        match statement {
            Stmt::Expr(Expr::Assign(it), _)
                if let name = self.source.text_of(&it.left)
                    && self.variables.contains_key(name)
                    && self.assign(name.to_owned(), &it.right) => {}
            Stmt::Expr(expression, Some(_)) if self.add(expression, Position::Statement) => {}
            Stmt::Local(local) if let Some((name, init)) = bound_name(&local.pat).zip(local.init.as_ref()) => {
                if self.add(&init.expr, Position::Value(Some(name.clone()))) {
                    self.variables.remove(&name);
                } else if !self.assign(name.clone(), &init.expr) {
                    visit::visit_stmt(self, statement);
                    self.variables.remove(&name);
                }
            }
            _ => visit::visit_stmt(self, statement),
        }
        self.conditions.truncate(outer);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if [Position::Verdict, Position::Value(None), Position::Future].into_iter().any(|it| self.add(expression, it)) {
            return;
        }
        match Builder::read(self.source, expression, &self.variables) {
            Some(builder) => self.lost.push(builder.origin.start),
            None => visit::visit_expr(self, expression),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.is_ident("macro_rules") {
            let words = tokens(&call.tokens);
            let starts = words.windows(3).filter(|it| it[0].is(":") && it[1].is("cucumber") && it[2].is("("));
            self.lost.extend(starts.map(|it| it[1].range.start));
        }
        macro_statements(call).iter().for_each(|statement| self.visit_stmt(statement));
    }
}
