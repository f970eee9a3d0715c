//! Tells which expressions are of one of cucumber-rs's types.
//!
//! There is no type checker here, only a guess that follows parameters through `let`s, patterns and closures. A field
//! that it misses is a compile error, since cwt's types have no public fields.

use syn::{Expr, ExprField, GenericArgument, Member, Pat, PathArguments, ReturnType, Signature, Type};

use super::state::{AccessorPorter, Kind};
use crate::migrate::rust::syntax::{Token, last_name, mentions, tokens, type_path};

/// The methods whose result is their receiver, give or take an `Option`, a `Result` or a reference.
const TRANSPARENT: [&str; 13] = [
    "as_ref",
    "clone",
    "cloned",
    "context",
    "expect",
    "filter",
    "iter",
    "ok_or",
    "ok_or_else",
    "to_owned",
    "unwrap",
    "unwrap_or_else",
    "with_context",
];

impl AccessorPorter<'_> {
    pub(super) fn bind(&mut self, pattern: &Pat, kind: Option<Kind>) {
        match pattern {
            Pat::Ident(name) => {
                let Some(function) = &mut self.function else { return };
                match kind {
                    Some(kind) => function.variables.insert(name.ident.to_string(), kind),
                    None => function.variables.remove(&name.ident.to_string()),
                };
            }
            Pat::Type(typed) => self.bind(&typed.pat, self.kind_of_type(&typed.ty)),
            Pat::Reference(inner) => self.bind(&inner.pat, kind),
            Pat::TupleStruct(variant) => variant.elems.iter().for_each(|inner| self.bind(inner, kind)),
            Pat::Tuple(tuple) => tuple.elems.iter().for_each(|inner| self.bind(inner, None)),
            _ => {}
        }
    }

    pub(super) fn kind_of_type(&self, ty: &Type) -> Option<Kind> {
        let path = type_path(ty)?;
        if let PathArguments::AngleBracketed(arguments) = &path.segments.last()?.arguments
            && let Some(GenericArgument::Type(inner)) = arguments.args.first()
        {
            return self.kind_of_type(inner);
        }
        // The closures that the earlier pass has ported have cwt's types already.
        let is_known = path.segments[0].ident == "cwt";
        let name = if is_known { format!("gherkin::{}", last_name(path)) } else { self.source.names.resolve(path)? };
        if name == "step::Context" {
            return Some(Kind::Context);
        }
        match name.strip_prefix("gherkin::")? {
            "Rule" => Some(Kind::Rule),
            "Step" => Some(Kind::Step),
            "Table" => Some(Kind::Table),
            "Scenario" => Some(Kind::Scenario),
            "Feature" => Some(Kind::Feature),
            _ => None,
        }
    }

    pub(super) fn kind(&self, expression: &Expr) -> Option<Kind> {
        match expression {
            Expr::Path(it) => self.function.as_ref()?.variables.get(&it.path.get_ident()?.to_string()).copied(),
            Expr::Reference(it) => self.kind(&it.expr),
            Expr::Paren(it) => self.kind(&it.expr),
            Expr::Try(it) => self.kind(&it.expr),
            Expr::Unary(it) => self.kind(&it.expr),
            Expr::Match(it) => self.kind(&it.expr).filter(|kind| *kind == Kind::Table),
            Expr::Field(_) if self.field(expression, Kind::Context, "step").is_some() => Some(Kind::Step),
            Expr::Field(_) if self.field(expression, Kind::Scenario, "steps").is_some() => Some(Kind::Step),
            Expr::Field(_) => self.field(expression, Kind::Step, "table").map(|_| Kind::Table),
            Expr::MethodCall(call) => match self.kind(&call.receiver)? {
                Kind::Step if call.method == "table" => Some(Kind::Table),
                Kind::Scenario if call.method == "feature" => Some(Kind::Feature),
                Kind::Scenario if call.method == "rule" => Some(Kind::Rule),
                kind => TRANSPARENT.iter().any(|name| call.method == name).then_some(kind),
            },
            Expr::Call(call) => match &self.signature(&call.func)?.output {
                ReturnType::Type(_, ty) if self.kind_of_type(ty).is_some() => self.kind_of_type(ty),
                // The function's own file may be the only one that imports `Table`.
                output => (mentions(output, "Table") && call.args.iter().any(|it| self.kind(it).is_some()))
                    .then_some(Kind::Table),
            },
            _ => None,
        }
    }

    fn signature(&self, function: &Expr) -> Option<&Signature> {
        let Expr::Path(function) = function else { return None };
        self.survey.function(self.source, None, &last_name(&function.path))
    }

    /// `raw()` gives a slice, which will not do for a `&Vec`.
    pub(super) fn takes_rows_as_vec(&self, function: &Expr) -> bool {
        let is_vec = |it: &[Token]| it[0].is("&") && it[1].is("Vec");
        self.signature(function).is_some_and(|signature| tokens(&signature.inputs).windows(2).any(is_vec))
    }

    pub(super) fn field<'e>(&self, expression: &'e Expr, of: Kind, name: &str) -> Option<&'e ExprField> {
        let Expr::Field(field) = expression else { return None };
        (matches!(&field.member, Member::Named(it) if it == name) && self.kind(&field.base) == Some(of))
            .then_some(field)
    }
}
