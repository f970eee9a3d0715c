//! Rewrites the use of a doc string, so that the code sees the text that it saw before.

use syn::Expr;

use super::state::{AccessorPorter, Kind, is_one_of};
use crate::migrate::features::DocStringForms;
use crate::migrate::rust::syntax::range;

impl AccessorPorter<'_> {
    /// The step whose doc string this is, as a field or through `docstring()`.
    fn doc_string_of<'e>(&self, expression: &'e Expr) -> Option<&'e Expr> {
        match expression {
            Expr::MethodCall(call) if call.method == "docstring" => {
                (self.kind(&call.receiver) == Some(Kind::Step)).then_some(&call.receiver)
            }
            _ => self.field(expression, Kind::Step, "docstring").map(|field| &*field.base),
        }
    }

    /// cucumber-rs's text had a line break at each end, and any media type in front.
    pub(super) fn port_doc_string(&mut self, expression: &Expr) -> Option<()> {
        let forms = self.function.as_ref()?.forms;
        if let Some(option) = unpadded_use(expression, forms)
            && let Some(step) = self.doc_string_of(without_borrow(option))
        {
            self.edits.replace(range(option), format!("{}.doc_string()", self.source.text_of(step)));
            return Some(());
        }
        let step = self.source.text_of(self.doc_string_of(expression)?);
        let padded = match forms {
            DocStringForms { has_media_type: true, has_empty } => {
                self.edits.leave_to_user(
                    range(expression).start,
                    "a doc string that has a media type may get here. The type is still its first line, but the other \
                     lines no longer have the feature file's indentation.\nCheck that this code does not rely on that.",
                );
                if has_empty {
                    r#"format!("{}\n{text}{}", text.media_type().unwrap_or_default(), if text.is_empty() { "" } else { "\n" })"#
                } else {
                    r#"format!("{}\n{text}\n", text.media_type().unwrap_or_default())"#
                }
            }
            DocStringForms { has_empty: true, .. } => {
                r#"if text.is_empty() { "\n".to_owned() } else { format!("\n{text}\n") }"#
            }
            _ => r#"format!("\n{text}\n")"#,
        };
        let function = self.function.as_mut()?;
        let mut value = format!("{step}.doc_string().map(|text| {padded})");
        if function.returns_reference {
            value = format!("Box::leak(Box::new({value}))");
        }
        // A variable lives as long as the field did, which a temporary value would not.
        if function.parameters.contains_key(step) {
            let statement = format!("let {} = {value};", function.padded);
            function.add_to_prelude(statement);
            value = function.padded.clone();
        }
        self.edits
            .replace(range(expression), value + if matches!(expression, Expr::Field(_)) { "" } else { ".as_ref()" });
        Some(())
    }
}

fn without_borrow(option: &Expr) -> &Expr {
    match option {
        Expr::MethodCall(call) if is_one_of(call, &["as_ref", "as_deref", "clone"]) => &call.receiver,
        _ => option,
    }
}

/// The `Option` in `OPTION.unwrap().trim()` and the like, where padding would make no difference.
fn unpadded_use(expression: &Expr, forms: DocStringForms) -> Option<&Expr> {
    let Expr::MethodCall(call) = expression else { return None };
    match &*call.receiver {
        _ if is_one_of(call, &["is_some", "is_none"]) => Some(&call.receiver),
        Expr::MethodCall(inner) if call.method == "trim" && !forms.has_media_type => {
            let is_plain = inner.args.iter().all(|argument| matches!(argument, Expr::Lit(_)));
            (is_plain && is_one_of(inner, &["unwrap", "expect"])).then_some(&inner.receiver)
        }
        _ => None,
    }
}
