//! Turns the fields of cucumber-rs's `Step`, `Table`, `Scenario` and `Feature` into calls of cwt's methods.
//!
//! There is no type checker here, only a guess that follows parameters through `let`s, patterns and closures. A field
//! that it misses is a compile error, since cwt's types have no public fields.

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprField, ExprMethodCall, FnArg, GenericArgument, Member, Pat, PathArguments, ReturnType};
use syn::{Signature, Type};

use super::steps::DocStrings;
use super::survey::Survey;
use super::syntax::{last_name, macro_arguments, mentions, tokens, type_path};
use super::{Edits, Features, SourceFile, range};
use crate::migrate::features::DocStringForms;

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

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Step,
    Table,
    Scenario,
    Feature,
}

pub fn port(source: &SourceFile, survey: &Survey, features: &Features, doc_strings: &DocStrings, edits: &mut Edits) {
    let any_doc_string = DocStringForms::of(features.steps.iter());
    Porter { source, survey, features, doc_strings, any_doc_string, edits, function: None }.visit_file(&source.tree);
}

struct Porter<'p> {
    source: &'p SourceFile,
    survey: &'p Survey,
    features: &'p Features,
    doc_strings: &'p DocStrings,
    any_doc_string: DocStringForms,
    edits: &'p mut Edits,
    function: Option<Function>,
}

/// The function that is being visited.
struct Function {
    variables: HashMap<String, Kind>,
    parameters: HashMap<String, Kind>,
    forms: DocStringForms,
    /// The name for a variable that holds the doc string as cucumber-rs gave it.
    padded: String,
    returns_reference: bool,
    prelude: Vec<String>,
}

impl Visit<'_> for Porter<'_> {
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

/// Following the variables.
impl Porter<'_> {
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

    fn bind(&mut self, pattern: &Pat, kind: Option<Kind>) {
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

    fn kind_of_type(&self, ty: &Type) -> Option<Kind> {
        let path = type_path(ty)?;
        if let PathArguments::AngleBracketed(arguments) = &path.segments.last()?.arguments
            && let Some(GenericArgument::Type(inner)) = arguments.args.first()
        {
            return self.kind_of_type(inner);
        }
        // The hooks that the earlier pass has made have cwt's types already.
        let is_known = path.segments[0].ident == "cwt";
        let name = if is_known { format!("gherkin::{}", last_name(path)) } else { self.source.names.resolve(path)? };
        match name.strip_prefix("gherkin::")? {
            "Step" => Some(Kind::Step),
            "Table" => Some(Kind::Table),
            "Scenario" => Some(Kind::Scenario),
            "Feature" => Some(Kind::Feature),
            _ => None,
        }
    }

    fn kind(&self, expression: &Expr) -> Option<Kind> {
        match expression {
            Expr::Path(it) => self.function.as_ref()?.variables.get(&it.path.get_ident()?.to_string()).copied(),
            Expr::Reference(it) => self.kind(&it.expr),
            Expr::Paren(it) => self.kind(&it.expr),
            Expr::Try(it) => self.kind(&it.expr),
            Expr::Unary(it) => self.kind(&it.expr),
            Expr::Match(it) => self.kind(&it.expr).filter(|kind| *kind == Kind::Table),
            Expr::Field(_) => self.field(expression, Kind::Step, "table").map(|_| Kind::Table),
            Expr::MethodCall(call) => match self.kind(&call.receiver)? {
                Kind::Step if call.method == "table" => Some(Kind::Table),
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
    fn takes_rows_as_vec(&self, function: &Expr) -> bool {
        let is_vec = |it: &[super::syntax::Token]| it[0].is("&") && it[1].is("Vec");
        self.signature(function).is_some_and(|signature| tokens(&signature.inputs).windows(2).any(is_vec))
    }

    fn field<'e>(&self, expression: &'e Expr, of: Kind, name: &str) -> Option<&'e ExprField> {
        let Expr::Field(field) = expression else { return None };
        (matches!(&field.member, Member::Named(it) if it == name) && self.kind(&field.base) == Some(of))
            .then_some(field)
    }
}

/// The fields whose counterpart gives a reference, with the call for that and the call for an owned value.
const BORROWED: [(Kind, &str, &str, &str); 5] = [
    (Kind::Step, "table", "table()", "table().cloned()"),
    (Kind::Step, "value", "text()", "text().to_owned()"),
    (Kind::Table, "rows", "raw()", "raw().to_vec()"),
    (Kind::Scenario, "name", "name()", "name().to_owned()"),
    (Kind::Feature, "name", "name()", "name().to_owned()"),
];

/// Rewriting.
impl Porter<'_> {
    /// Tells whether the expression has been dealt with.
    fn port_access(&mut self, expression: &Expr) -> bool {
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
    fn replace_from(&mut self, field: &ExprField, whole: &Expr, new: &str) {
        self.edits.replace(range(&field.member).start..range(whole).end, new);
        self.visit_expr(&field.base);
    }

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
    fn port_doc_string(&mut self, expression: &Expr) -> Option<()> {
        let forms = self.function.as_ref()?.forms;
        if let Some(option) = unpadded_use(expression, forms)
            && let Some(step) = self.doc_string_of(without_borrow(option))
        {
            self.edits.replace(range(option), format!("{}.doc_string()", self.source.text_of(step)));
            return Some(());
        }
        let step = self.source.text_of(self.doc_string_of(expression)?);
        let padded = match forms {
            DocStringForms { has_media_type: true, .. } => {
                self.edits.to_do(
                    range(expression).start,
                    "a doc string that has a media type may get here. The type is still its first line, but the other \
                     lines no longer have the feature file's indentation.\nCheck that this code does not rely on that.",
                );
                r#"format!("{}\n{text}\n", text.media_type().unwrap_or_default())"#
            }
            DocStringForms { has_empty: true, .. } => {
                r#"if text.is_empty() { "\n".to_owned() } else { format!("\n{text}\n") }"#
            }
            _ => r#"format!("\n{text}\n")"#,
        };
        let (function, mut value) = (self.function.as_mut()?, format!("{step}.doc_string().map(|text| {padded})"));
        if function.returns_reference {
            value = format!("Box::leak(Box::new({value}))");
        }
        // A variable lives as long as the field did, which a temporary value would not.
        if function.parameters.contains_key(step) {
            let statement = format!("let {} = {value};", function.padded);
            function.prelude.extend((!function.prelude.contains(&statement)).then_some(statement));
            value = function.padded.clone();
        }
        self.edits
            .replace(range(expression), value + if matches!(expression, Expr::Field(_)) { "" } else { ".as_ref()" });
        Some(())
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
        let (kind, owner, at) = (self.kind(base)?, self.source.text_of(base), range(expression).start);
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
                    self.edits.to_do(
                        at,
                        "these tags now include those of the scenario's rule.\nCheck that this is right here.",
                    );
                }
                format!("{owner}.tags().skip({feature}.tags().count())")
            }
            (Kind::Scenario | Kind::Feature, "tags", _) => {
                let advice = "Use `has_tag(…)` or `tags()`. A scenario has its feature's and its rule's tags too, each with its `@`.";
                self.edits.to_do(at, format!("cwt has no field `tags`.\n{advice}"));
                return Some(());
            }
            _ => {
                self.edits.to_do(
                    at,
                    format!("cwt has no counterpart of the field `{name}`.\nUse one of the type's methods."),
                );
                return Some(());
            }
        };
        let statement = format!("let {owner}_tags: Vec<String> = {tags}.map(|tag| tag[1..].to_owned()).collect();");
        function.prelude.extend((!function.prelude.contains(&statement)).then_some(statement));
        self.edits.replace(range(expression), format!("{owner}_tags"));
        Some(())
    }
}

fn is_one_of(call: &ExprMethodCall, methods: &[&str]) -> bool {
    methods.iter().any(|method| call.method == method)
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
