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
        let new = match (kind, &*name.to_string()) {
            (Kind::Context, "step") => owner.to_owned(),
            (Kind::Rule, "name") => format!("{owner}.to_owned()"),
            (Kind::Step, "keyword") => format!(r#"format!("{{}} ", {owner}.keyword())"#),
            (Kind::Scenario, "keyword") if self.is_printing => r#""Scenario""#.to_owned(),
            (Kind::Scenario, "steps") => {
                if self.features.has_background() {
                    let message = "these steps now include those of the background.\nCheck that this is right here.";
                    self.edits.leave_to_user(at, message);
                }
                self.variable(owner, "steps", format!("{owner}.steps().cloned().collect::<Vec<_>>()"))?
            }
            (Kind::Feature, "path") => {
                self.variable(owner, "path", format!("std::fs::canonicalize({owner}.path()).ok()"))?
            }
            (Kind::Feature, "tags") => self.variable(owner, "tags", without_signs(&format!("{owner}.tags()")))?,
            (Kind::Scenario, "tags") => {
                if self.features.has_tagged_rule() {
                    let message =
                        "these tags now include those of the scenario's rule.\nCheck that this is right here.";
                    self.edits.leave_to_user(at, message);
                }
                let own = format!("{owner}.tags().skip({owner}.feature().tags().count())");
                self.variable(owner, "tags", without_signs(&own))?
            }
            (_, name) => {
                let advice = match (kind, name) {
                    (Kind::Rule, _) => "A rule is only its name, and its tags are among the scenario's.",
                    (Kind::Context, _) => "The captures are the last argument of the step's closure.",
                    (Kind::Step | Kind::Scenario, "position") => "Use `line()`.",
                    _ => "`cargo doc --open -p cwt-bdd` lists the type's methods.",
                };
                self.edits.leave_to_user(at, format!("cwt has no field `{name}`.\n{advice}"));
                return Some(());
            }
        };
        self.edits.replace(range(expression), new);
        Some(())
    }

    /// What stands for a field that must be computed. A variable lives as long as the field did, which a temporary
    /// value would not, but it can only be made from a parameter.
    fn variable(&mut self, owner: &str, field: &str, value: String) -> Option<String> {
        let function = self.function.as_mut()?;
        let (parameter, label) = owner.strip_suffix(".feature()").map_or((owner, owner), |it| (it, "feature"));
        let name = format!("{label}_{field}");
        if !function.parameters.contains_key(parameter) || function.taken.contains(&name) {
            return Some(value);
        }
        function.add_to_prelude(format!("let {name} = {value};"));
        Some(name)
    }
}

fn without_signs(tags: &str) -> String {
    format!("{tags}.map(|tag| tag[1..].to_owned()).collect::<Vec<_>>()")
}
