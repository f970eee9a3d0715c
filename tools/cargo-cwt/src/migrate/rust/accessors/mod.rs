//! Turns the fields of cucumber-rs's `Step`, `Table`, `Scenario` and `Feature` into calls of cwt's methods.

mod doc_strings;
mod fields;
mod kinds;
mod state;

use std::collections::{HashMap, HashSet};

use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Pat, Signature};

use self::state::{AccessorPorter, Function, Kind};
use super::source_file::SourceFile;
use super::steps::DocStrings;
use super::survey::Survey;
use super::syntax::{last_name, macro_statements, mentions, range, tokens};
use crate::migrate::features::{DocStringForms, Features};
use crate::migrate::file::Edits;

pub fn port(source: &SourceFile, survey: &Survey, features: &Features, doc_strings: &DocStrings, edits: &mut Edits) {
    let any_doc_string = DocStringForms::of(features.steps.iter());
    AccessorPorter { source, survey, features, doc_strings, any_doc_string, edits, function: None, is_printing: false }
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
        const PRINTING: [&str; 9] =
            ["debug", "eprint", "eprintln", "error", "info", "print", "println", "trace", "warn"];
        let outer = std::mem::replace(&mut self.is_printing, PRINTING.contains(&&*last_name(&call.path)));
        self.scoped(|porter| macro_statements(call).iter().for_each(|statement| porter.visit_stmt(statement)));
        self.is_printing = outer;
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
        let typed = signature.inputs.iter().filter_map(|it| if let FnArg::Typed(it) = it { Some(it) } else { None });
        let inputs: Vec<_> = typed.cloned().map(Pat::Type).collect();
        let forms = self.doc_strings.get(&range(&signature.ident).start).copied().unwrap_or(self.any_doc_string);
        self.port_body(&inputs, forms, mentions(&signature.output, "&"), body);
    }

    fn port_body(&mut self, inputs: &[Pat], forms: DocStringForms, returns_reference: bool, body: &Block) {
        let words = tokens(body);
        let own = words.windows(2).filter(|it| !it[0].is(".")).map(|it| it[1].text.clone());
        let taken: HashSet<_> = own.chain(inputs.iter().flat_map(tokens).map(|word| word.text)).collect();
        let padded = ["docstring", "padded_doc_string"].into_iter().find(|name| !taken.contains(*name));
        let outer = self.function.replace(Function {
            variables: HashMap::new(),
            parameters: HashMap::new(),
            taken,
            forms,
            padded: padded.unwrap_or("old_docstring").to_owned(),
            returns_reference,
            prelude: Vec::new(),
        });
        inputs.iter().for_each(|input| self.bind(input, None));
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
            // A hook or a filter is a function of its own, even where a macro stands for `main`.
            Expr::Closure(closure) if closure.inputs.iter().any(|input| mentions(input, "cwt")) => {
                let inputs: Vec<_> = closure.inputs.iter().cloned().collect();
                if let Expr::Block(body) = &*closure.body {
                    self.port_body(&inputs, self.any_doc_string, false, &body.block);
                }
            }
            Expr::Closure(closure) => self.visit_under(&closure.inputs, receiver, |it| it.visit_expr(&closure.body)),
            _ => self.visit_expr(argument),
        }
    }
}
