//! Finds the functions that try again until something holds, as a step with `within` does.

use std::collections::{HashMap, HashSet};

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprCall, ExprForLoop, ExprLoop, ExprMethodCall, ExprWhile, Ident, ImplItemFn, ItemFn};

use super::source_file::SourceFile;
use super::syntax::{last_name, mentions};

/// The names of those that sleep in a loop, or call one that does. Calls are known only by name, so a name counts only if
/// all its functions do.
pub fn functions(sources: &[SourceFile]) -> HashSet<String> {
    let mut all = Functions::default();
    sources.iter().for_each(|source| all.visit_file(&source.tree));
    let mut polling = HashSet::new();
    loop {
        let polls = |body: &Body| body.sleeps_in_loop || !body.calls.is_disjoint(&polling);
        let found: Vec<_> = all.0.extract_if(|_, bodies| bodies.iter().all(polls)).map(|(name, _)| name).collect();
        if found.is_empty() {
            return polling;
        }
        polling.extend(found);
    }
}

/// By their names.
#[derive(Default)]
struct Functions(HashMap<String, Vec<Body>>);

impl Functions {
    fn add(&mut self, name: &Ident, block: &Block) {
        let mut body = Body::default();
        body.visit_block(block);
        self.0.entry(name.to_string()).or_default().push(body);
    }
}

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, item: &ItemFn) {
        self.add(&item.sig.ident, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &ImplItemFn) {
        self.add(&item.sig.ident, &item.block);
    }
}

#[derive(Default)]
struct Body {
    sleeps_in_loop: bool,
    calls: HashSet<String>,
}

impl Body {
    fn visit_loop(&mut self, body: &Block) {
        self.sleeps_in_loop |= mentions(body, "sleep") && !mentions(body, "spawn");
        self.visit_block(body);
    }

    /// Says whether the function waits for what is in the call's arguments. It does not for a thread or a task.
    fn enter_call(&mut self, name: String) -> bool {
        let waits = !name.contains("spawn");
        self.calls.extend(waits.then_some(name));
        waits
    }
}

impl Visit<'_> for Body {
    fn visit_expr_loop(&mut self, it: &ExprLoop) {
        self.visit_loop(&it.body);
    }

    fn visit_expr_while(&mut self, it: &ExprWhile) {
        self.visit_loop(&it.body);
    }

    fn visit_expr_for_loop(&mut self, it: &ExprForLoop) {
        self.visit_loop(&it.body);
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        if let Expr::Path(function) = &*call.func
            && self.enter_call(last_name(&function.path))
        {
            visit::visit_expr_call(self, call);
        }
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        if self.enter_call(call.method.to_string()) {
            visit::visit_expr_method_call(self, call);
        }
    }
}
