//! Reads a filter that only tests tags as a tag expression. As a setting, that gives way to `--tags`, as the filter did.

use std::collections::BTreeSet;

use syn::{BinOp, Expr, UnOp};

use super::locals::bound_name;
use crate::migrate::features::{Features, Level};
use crate::migrate::rust::syntax::{only_expression, string_value};

/// `None` means that no tag expression chooses the same scenarios.
pub fn tag_expression(filter: &Expr, features: &Features) -> Option<String> {
    let Expr::Closure(closure) = filter else { return None };
    let [feature, _, scenario] = closure.inputs.iter().collect::<Vec<_>>()[..] else { return None };
    let reader = FilterReader {
        owners: [(bound_name(feature), Level::Feature), (bound_name(scenario), Level::Scenario)],
        features,
    };
    logic(&closure.body, &|test| reader.test(test))
}

struct FilterReader<'f> {
    owners: [(Option<String>, Level); 2],
    features: &'f Features,
}

impl FilterReader<'_> {
    /// `TAGS.contains(…)`, `TAGS.any(|tag| tag == …)` or `TAGS.all(|tag| tag != …)`.
    fn test(&self, expression: &Expr) -> Option<String> {
        let Expr::MethodCall(call) = expression else { return None };
        let levels = self.levels(&call.receiver)?;
        let texts = match (&*call.method.to_string(), call.args.first()?) {
            ("contains", text) => vec![string_value(bare(text))?],
            (method @ ("any" | "all"), Expr::Closure(it)) => {
                compared(&it.body, &bound_name(it.inputs.first()?)?, method == "any")?
            }
            _ => return None,
        };
        let tags: Vec<_> = texts.iter().map(|text| format!("@{text}")).collect();
        let is_plain =
            |text: &String| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_.:=/".contains(it));
        // A tag expression also sees inherited tags, which the filter may not have looked at.
        let is_same =
            texts.iter().all(is_plain) && tags.iter().all(|it| self.features.levels_of(it).is_subset(&levels));
        let any = tags.join(" or ");
        is_same.then(|| if call.method == "all" { format!("not {}", operand(any)) } else { any })
    }

    /// Whose tags these are.
    fn levels(&self, tags: &Expr) -> Option<BTreeSet<Level>> {
        match bare(tags) {
            Expr::MethodCall(call) if call.method == "chain" => {
                Some(&self.levels(&call.receiver)? | &self.levels(call.args.first()?)?)
            }
            Expr::Field(field) if matches!(&field.member, syn::Member::Named(it) if it == "tags") => {
                let is_owner = |name: &Option<String>| name.as_ref().is_some_and(|it| is_variable(&field.base, it));
                self.owners.iter().find(|(name, _)| is_owner(name)).map(|(_, level)| [*level].into())
            }
            _ => None,
        }
    }
}

fn logic(expression: &Expr, test: &dyn Fn(&Expr) -> Option<String>) -> Option<String> {
    let part = |inner: &Expr| logic(inner, test).map(operand);
    match expression {
        Expr::Paren(it) => logic(&it.expr, test),
        Expr::Block(it) => logic(only_expression(&it.block)?, test),
        Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => Some(format!("not {}", part(&it.expr)?)),
        Expr::Binary(it) => match it.op {
            BinOp::And(_) => Some(format!("{} and {}", part(&it.left)?, part(&it.right)?)),
            BinOp::Or(_) => Some(format!("{} or {}", part(&it.left)?, part(&it.right)?)),
            _ => None,
        },
        _ => test(expression),
    }
}

fn operand(expression: String) -> String {
    if expression.contains(" and ") || expression.contains(" or ") { format!("({expression})") } else { expression }
}

/// The texts in `tag == "a" || tag == "b"`, or else in `tag != "a" && tag != "b"`.
fn compared(expression: &Expr, tag: &str, is_equal: bool) -> Option<Vec<String>> {
    match expression {
        Expr::Block(it) => compared(only_expression(&it.block)?, tag, is_equal),
        Expr::Binary(it) => match (&it.op, is_equal) {
            (BinOp::Or(_), true) | (BinOp::And(_), false) => {
                Some([compared(&it.left, tag, is_equal)?, compared(&it.right, tag, is_equal)?].concat())
            }
            (BinOp::Eq(_), true) | (BinOp::Ne(_), false) if is_variable(&it.left, tag) => {
                Some(vec![string_value(bare(&it.right))?])
            }
            _ => None,
        },
        _ => None,
    }
}

/// Without the borrows and conversions that leave its value as it is.
fn bare(expression: &Expr) -> &Expr {
    const NEUTRAL: [&str; 5] = ["as_str", "into", "iter", "to_owned", "to_string"];
    match expression {
        Expr::Reference(it) => bare(&it.expr),
        Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => bare(&it.expr),
        Expr::MethodCall(call) if NEUTRAL.iter().any(|it| call.method == it) => bare(&call.receiver),
        _ => expression,
    }
}

fn is_variable(expression: &Expr, name: &str) -> bool {
    matches!(bare(expression), Expr::Path(it) if it.path.is_ident(name))
}
