//! Finds the runs in a file.

use syn::visit::{self, Visit};
use syn::{Expr, Item, Pat, Stmt};

use super::chain::{Chain, awaited, builder_of};
use super::run::{Position, Run};
use crate::migrate::file::Edits;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{items, macro_arguments, range};

pub(super) fn find<'s>(source: &'s SourceFile, survey: &Survey, edits: &mut Edits) -> Vec<Run<'s>> {
    let mut runs = Vec::new();
    for (_, item) in items(&source.tree).into_iter().filter(|(_, item)| matches!(item, Item::Fn(_) | Item::Impl(_))) {
        let conditions = if let Item::Fn(function) = item { source.conditions(&function.attrs) } else { Vec::new() };
        RunFinder { source, survey, item, conditions, runs: &mut runs, edits }.visit_item(item);
    }
    runs
}

struct RunFinder<'s, 'f> {
    source: &'s SourceFile,
    survey: &'f Survey,
    item: &'s Item,
    conditions: Vec<String>,
    runs: &'f mut Vec<Run<'s>>,
    edits: &'f mut Edits,
}

impl RunFinder<'_, '_> {
    /// Tells whether it is a run.
    fn add(&mut self, expression: &Expr, position: Position) -> bool {
        let future = if position == Position::Future { Some(expression) } else { awaited(expression) };
        let Some(chain) = future.and_then(|it| Chain::read(self.source, self.survey, it)) else { return false };
        let source = self.source;
        let item = self.item;
        let conditions = self.conditions.clone();
        let earlier = self.runs.last().filter(|run| std::ptr::eq(run.item, item));
        let item_range = earlier.map_or_else(|| range(item), |run| run.item_range.clone());
        self.runs.push(Run {
            source,
            chain,
            tags: None,
            expression: expression.clone(),
            position,
            item,
            item_range,
            conditions,
        });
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
        let is_run = match statement {
            Stmt::Expr(expression, Some(_)) => self.add(expression, Position::Statement),
            Stmt::Local(syn::Local { pat: Pat::Ident(name), init: Some(init), .. }) => {
                self.add(&init.expr, Position::Value(Some(name.ident.to_string())))
            }
            _ => false,
        };
        if !is_run {
            visit::visit_stmt(self, statement);
        }
        self.conditions.truncate(outer);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if builder_of(self.source, expression).is_some() {
            self.edits.leave_to_user(
                range(expression).start,
                "this builder has not been ported, because it is not run in the same expression.\n\
                 Start the run with `cwt::main!(PATH)` or `cwt::Runner`; cwt's docs/porting-cucumber-rs.md lists the methods.",
            );
        } else if !self.add(expression, Position::Value(None)) && !self.add(expression, Position::Future) {
            visit::visit_expr(self, expression);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_arguments(call).iter().for_each(|argument| self.visit_expr(argument));
    }
}
