//! Keeps `assert_eq!(flag, text.parse().unwrap())` compiling.
//!
//! Rust infers what is parsed there only because a `bool` or a number can be compared with one type. cwt links
//! serde_json, which adds a second. Two `Option`s must hold the same type, so wrapping both sides settles it.

use syn::visit::{self, Visit};
use syn::{Expr, ItemFn, Local, Macro, Pat};

use super::source_file::SourceFile;
use super::syntax::{last_name, macro_arguments, range, tokens, unwrapped};
use crate::migrate::file::Edits;

pub fn port(source: &SourceFile, edits: &mut Edits) {
    if source.text().contains(".parse()") {
        ComparisonPorter { edits, function: None, parsed: Vec::new() }.visit_file(&source.tree);
    }
}

struct ComparisonPorter<'p> {
    edits: &'p mut Edits,
    function: Option<&'p ItemFn>,
    /// The function's variables that hold something parsed, and that only one use gives a type.
    parsed: Vec<String>,
}

impl<'p> Visit<'p> for ComparisonPorter<'p> {
    fn visit_item_fn(&mut self, function: &'p ItemFn) {
        let outer = (self.function.replace(function), std::mem::take(&mut self.parsed));
        visit::visit_item_fn(self, function);
        (self.function, self.parsed) = outer;
    }

    fn visit_local(&mut self, local: &'p Local) {
        if let (Pat::Ident(name), Some(init), Some(function)) = (&local.pat, &local.init, self.function)
            && is_untyped_parse(&init.expr)
            && let end = range(local).end
            && tokens(&function.block).iter().filter(|word| word.range.start >= end && name.ident == word.text).count()
                == 1
        {
            self.parsed.push(name.ident.to_string());
        }
        visit::visit_local(self, local);
    }

    fn visit_macro(&mut self, call: &'p Macro) {
        if ["assert_eq", "assert_ne"].contains(&&*last_name(&call.path))
            && let [left, right, ..] = &macro_arguments(call)[..]
            && (is_untyped_parse(right)
                || matches!(right, Expr::Path(it) if self.parsed.iter().any(|name| it.path.is_ident(name))))
        {
            for side in [left, right] {
                let needs_brackets = matches!(side, Expr::Binary(_) | Expr::Cast(_));
                let (before, after) = if needs_brackets { ("Some(&(", "))") } else { ("Some(&", ")") };
                self.edits.insert(range(side).start, before);
                self.edits.insert(range(side).end, after);
            }
        }
    }
}

/// `text.parse().unwrap()`, also with `expect` or `?`.
fn is_untyped_parse(expression: &Expr) -> bool {
    matches!(unwrapped(expression), Some(Expr::MethodCall(call)) if call.method == "parse" && call.turbofish.is_none() && call.args.is_empty())
}
