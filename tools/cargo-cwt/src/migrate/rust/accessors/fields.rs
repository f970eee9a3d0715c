//! Rewrites the use of a field.

use syn::visit::Visit;
use syn::{Expr, ExprField, Member};

use super::state::{AccessorPorter, Kind, is_one_of};
use crate::migrate::rust::syntax::range;

/// The fields whose counterpart gives a reference, with the call for that and the call for an owned value.
const BORROWED: [(Kind, &str, &str, &str); 5] = [
    (Kind::Step, "table", "table()", "table().cloned()"),
    (Kind::Step, "value", "text()", "text().to_owned()"),
    (Kind::Table, "rows", "raw()", "raw().to_vec()"),
    (Kind::Scenario, "name", "name()", "name().to_owned()"),
    (Kind::Feature, "name", "name()", "name().to_owned()"),
];

impl AccessorPorter<'_> {
    /// Tells whether the expression has been dealt with.
    pub(super) fn port_access(&mut self, expression: &Expr) -> bool {
        for (kind, name, borrowed, owned) in BORROWED {
            let (inner, new) = match expression {
                Expr::Reference(reference) => (&*reference.expr, borrowed),
                Expr::MethodCall(call) if is_one_of(call, &["as_ref", "as_str", "as_slice"]) => {
                    (&*call.receiver, borrowed)
                }
                Expr::MethodCall(call) if is_one_of(call, &["clone", "to_owned"]) => (&*call.receiver, owned),
                _ => (expression, borrowed),
            };
            if let Some(field) = self.field(inner, kind, name) {
                self.edits.replace(range(expression).start..range(field).start, "");
                self.replace_from(field, expression, new);
                return true;
            }
        }
        self.port_doc_string(expression).or_else(|| self.port_other_field(expression)).is_some()
    }

    /// Replaces what follows the field's dot, up to the end of `whole`.
    pub(super) fn replace_from(&mut self, field: &ExprField, whole: &Expr, new: &str) {
        self.edits.replace(range(&field.member).start..range(whole).end, new);
        self.visit_expr(&field.base);
    }

    fn port_other_field(&mut self, expression: &Expr) -> Option<()> {
        let Expr::Field(ExprField { base, member: Member::Named(name), .. }) = expression else { return None };
        if let Expr::Field(position) = &**base
            && name == "line"
            && [Kind::Step, Kind::Scenario].iter().any(|kind| self.field(base, *kind, "position").is_some())
        {
            self.edits.replace(range(expression), format!("({}.line() as usize)", self.source.text_of(&position.base)));
            return Some(());
        }
        let kind = self.kind(base)?;
        let owner = self.source.text_of(base);
        let at = range(expression).start;
        let function = self.function.as_mut()?;
        let feature = function.parameters.iter().find(|(_, kind)| **kind == Kind::Feature).map(|(name, _)| name);
        let tags = match (kind, &*name.to_string(), feature) {
            (Kind::Step, "keyword", _) => {
                self.edits.replace(range(expression), format!(r#"format!("{{}} ", {owner}.keyword())"#));
                return Some(());
            }
            (Kind::Feature, "tags", _) if function.parameters.contains_key(owner) => format!("{owner}.tags()"),
            (Kind::Scenario, "tags", Some(feature)) if function.parameters.contains_key(owner) => {
                if self.features.has_tagged_rule() {
                    self.edits.leave_to_user(
                        at,
                        "these tags now include those of the scenario's rule.\nCheck that this is right here.",
                    );
                }
                format!("{owner}.tags().skip({feature}.tags().count())")
            }
            (Kind::Scenario | Kind::Feature, "tags", _) => {
                let advice = "Use `has_tag(…)` or `tags()`. A scenario has its feature's and its rule's tags too, each with its `@`.";
                self.edits.leave_to_user(at, format!("cwt has no field `tags`.\n{advice}"));
                return Some(());
            }
            _ => {
                let advice = match (kind, &*name.to_string()) {
                    (Kind::Feature, "path") => "Use `path()`.",
                    (Kind::Step | Kind::Scenario, "position") => "Use `line()`.",
                    _ => "`cargo doc --open -p cwt-bdd` lists the type's methods.",
                };
                self.edits.leave_to_user(at, format!("cwt has no field `{name}`.\n{advice}"));
                return Some(());
            }
        };
        let statement = format!("let {owner}_tags: Vec<String> = {tags}.map(|tag| tag[1..].to_owned()).collect();");
        function.add_to_prelude(statement);
        self.edits.replace(range(expression), format!("{owner}_tags"));
        Some(())
    }
}
