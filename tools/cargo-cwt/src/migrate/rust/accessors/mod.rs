//! Turns the fields of cucumber-rs's `Step`, `Table`, `Scenario` and `Feature` into calls of cwt's methods.

mod doc_strings;
mod fields;
mod kinds;
mod state;

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Pat, Signature};

use self::state::{AccessorPorter, Function, Kind};
use super::source_file::SourceFile;
use super::steps::DocStrings;
use super::survey::Survey;
use super::syntax::{macro_arguments, mentions, range, tokens};
use crate::migrate::features::{DocStringForms, Features};
use crate::migrate::file::Edits;

pub fn port(source: &SourceFile, survey: &Survey, features: &Features, doc_strings: &DocStrings, edits: &mut Edits) {
    let any_doc_string = DocStringForms::of(features.steps.iter());
    AccessorPorter { source, survey, features, doc_strings, any_doc_string, edits, function: None }
        .visit_file(&source.tree);
}

impl Visit<'_> for AccessorPorter<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.port_function(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.port_function(&item.sig, &item.block);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_arguments(call).iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_block(&mut self, block: &Block) {
        self.scoped(|porter| visit::visit_block(porter, block));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        self.bind(&local.pat, local.init.as_ref().and_then(|init| self.kind(&init.expr)));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if self.function.is_some() && self.port_access(expression) {
            return;
        }
        match expression {
            Expr::Let(test) => {
                self.visit_expr(&test.expr);
                self.bind(&test.pat, self.kind(&test.expr));
            }
            Expr::If(_) | Expr::While(_) => self.scoped(|porter| visit::visit_expr(porter, expression)),
            Expr::ForLoop(each) => {
                self.visit_expr(&each.expr);
                self.visit_under([&*each.pat], self.kind(&each.expr), |porter| porter.visit_block(&each.body));
            }
            Expr::Match(choice) => {
                self.visit_expr(&choice.expr);
                for arm in &choice.arms {
                    self.visit_under([&arm.pat], self.kind(&choice.expr), |porter| porter.visit_arm(arm));
                }
            }
            Expr::MethodCall(call) => {
                self.visit_expr(&call.receiver);
                call.args.iter().for_each(|argument| self.visit_argument(argument, self.kind(&call.receiver)));
            }
            Expr::Call(call) if self.takes_rows_as_vec(&call.func) => {
                for argument in &call.args {
                    match argument {
                        Expr::Reference(it) if let Some(rows) = self.field(&it.expr, Kind::Table, "rows") => {
                            self.replace_from(rows, argument, "raw().to_vec()");
                        }
                        _ => self.visit_expr(argument),
                    }
                }
            }
            Expr::Closure(_) => self.visit_argument(expression, None),
            _ => visit::visit_expr(self, expression),
        }
    }
}

impl AccessorPorter<'_> {
    fn port_function(&mut self, signature: &Signature, body: &Block) {
        let is_free = |name: &&str| {
            !tokens(body).windows(2).any(|it| it[1].is(name) && !it[0].is(".")) && !mentions(signature, name)
        };
        let outer = self.function.replace(Function {
            variables: HashMap::new(),
            parameters: HashMap::new(),
            forms: self.doc_strings.get(&range(&signature.ident).start).copied().unwrap_or(self.any_doc_string),
            padded: ["docstring", "padded_doc_string"].into_iter().find(is_free).unwrap_or("old_docstring").to_owned(),
            returns_reference: mentions(&signature.output, "&"),
            prelude: Vec::new(),
        });
        for input in &signature.inputs {
            if let FnArg::Typed(input) = input {
                self.bind(&input.pat, self.kind_of_type(&input.ty));
            }
        }
        self.function.iter_mut().for_each(|function| function.parameters = function.variables.clone());
        self.visit_block(body);
        if let Some(function) = std::mem::replace(&mut self.function, outer) {
            self.source.prepend(body, &function.prelude, self.edits);
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.function.as_ref().map(|function| function.variables.clone());
        visit(self);
        if let Some((function, outer)) = self.function.as_mut().zip(outer) {
            function.variables = outer;
        }
    }

    fn visit_under<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a Pat>,
        kind: Option<Kind>,
        visit: impl FnOnce(&mut Self),
    ) {
        self.scoped(|porter| {
            patterns.into_iter().for_each(|pattern| porter.bind(pattern, kind));
            visit(porter);
        });
    }

    /// In `step.table.as_ref().map(|table| …)`, the closure gets what the receiver holds.
    fn visit_argument(&mut self, argument: &Expr, receiver: Option<Kind>) {
        match argument {
            Expr::Closure(closure) => self.visit_under(&closure.inputs, receiver, |it| it.visit_expr(&closure.body)),
            _ => self.visit_expr(argument),
        }
    }
}
