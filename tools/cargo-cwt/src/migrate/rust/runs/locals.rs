//! The variables of the function that starts a run.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Expr, Item, Local, Pat, Stmt};

use crate::migrate::rust::syntax::{Token, is_separator, macro_statements, range, tokens};

/// One `let NAME = VALUE;`.
pub struct Variable {
    pub name: String,
    pub value: Expr,
    pub statement: Local,
    pub range: Range<usize>,
}

/// One `TARGET = VALUE;`.
pub struct Assignment {
    pub target: Expr,
    pub value: Expr,
    pub range: Range<usize>,
}

pub struct Locals {
    pub variables: Vec<Variable>,
    pub assignments: Vec<Assignment>,
    pub words: Vec<Token>,
}

impl Locals {
    pub fn of(item: &Item) -> Self {
        let mut locals = Self { variables: Vec::new(), assignments: Vec::new(), words: tokens(item) };
        locals.visit_item(item);
        locals
    }

    /// The variable that this expression names, if it is only a name.
    pub fn named_by(&self, expression: &Expr) -> Option<&Variable> {
        let Expr::Path(path) = expression else { return None };
        let at = range(path).start;
        self.variables.iter().rfind(|it| path.path.is_ident(&it.name) && it.range.end <= at)
    }

    /// The positions of the words that use the variable, until another of its name is declared.
    pub fn uses(&self, variable: &Variable) -> Vec<usize> {
        let next = self.variables.iter().find(|it| it.name == variable.name && it.range.start > variable.range.start);
        let is_in_scope = |offset: usize| {
            let is_hidden = next.is_some_and(|it| offset >= it.range.start && !range(&it.value).contains(&offset));
            offset >= variable.range.end && !is_hidden
        };
        let found = variable_uses(&self.words, &variable.name);
        found.into_iter().filter(|at| is_in_scope(self.words[*at].range.start)).collect()
    }

    /// Whether the later statement stands beside the earlier one, and so under no further condition.
    pub fn are_in_one_block(&self, earlier: &Range<usize>, later: &Range<usize>) -> bool {
        let mut between = self.words.iter().filter(|word| (earlier.end..later.start).contains(&word.range.start));
        let depth = between.try_fold(0_usize, |depth, word| match &*word.text {
            "{" => Some(depth + 1),
            "}" => depth.checked_sub(1),
            _ => Some(depth),
        });
        depth == Some(0)
    }
}

impl Visit<'_> for Locals {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Stmt::Expr(Expr::Assign(it), Some(_)) = statement {
            let target = (*it.left).clone();
            let value = (*it.right).clone();
            self.assignments.push(Assignment { target, value, range: range(statement) });
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_local(&mut self, local: &Local) {
        if let Some((name, init)) = bound_name(&local.pat).zip(local.init.as_ref()) {
            let value = (*init.expr).clone();
            self.variables.push(Variable { name, value, statement: local.clone(), range: range(local) });
        }
        visit::visit_local(self, local);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_statements(call).iter().for_each(|statement| self.visit_stmt(statement));
    }
}

/// The name in `name`, `mut name` or `name: Type`.
pub fn bound_name(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Type(typed) => bound_name(&typed.pat),
        Pat::Ident(it) => Some(it.ident.to_string()),
        _ => None,
    }
}

/// The positions where the name stands other than as a field, a method or a part of a path.
pub fn variable_uses(words: &[Token], name: &str) -> Vec<usize> {
    let is_member = |at: usize| at > 0 && words[at - 1].is(".") && !(at > 1 && words[at - 2].is("."));
    let is_in_path = |at: usize| is_separator(&words[at + 1..]) || (at > 1 && is_separator(&words[at - 2..]));
    (0..words.len()).filter(|at| words[*at].is(name) && !is_member(*at) && !is_in_path(*at)).collect()
}
