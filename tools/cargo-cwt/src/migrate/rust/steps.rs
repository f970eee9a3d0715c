//! Rewrites step functions: their patterns, and their signatures where cwt passes other values.

use std::collections::HashMap;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{GenericArgument, ItemFn, Macro, PathArguments, ReturnType, Type};

use super::captures::{Adaptation, Adapter, Change};
use super::groups::groups;
use super::patterns::{self, Pattern};
use super::source_file::SourceFile;
use super::step_function::{StepAttribute, StepFunction, attributes_in};
use super::survey::Survey;
use super::syntax::{last_name, literal, macro_statements, range, type_path};
use crate::migrate::features::{DocStringForms, Features, Match};
use crate::migrate::file::Edits;
use crate::migrate::packages::{Needs, Package};

/// For each step function that only steps call, by the offset of its name: the doc strings that reach it.
pub type DocStrings = HashMap<usize, DocStringForms>;

pub fn port(
    source: &SourceFile,
    package: &Package<'_>,
    survey: &Survey,
    features: &mut Features,
    needs: &mut Needs,
    edits: &mut Edits,
) -> DocStrings {
    let doc_strings = HashMap::new();
    let mut porter = StepPorter { source, package, survey, features, needs, edits, doc_strings, attribute_count: 0 };
    porter.visit_file(&source.tree);
    porter.doc_strings
}

struct StepPorter<'p> {
    source: &'p SourceFile,
    package: &'p Package<'p>,
    survey: &'p Survey,
    features: &'p mut Features,
    needs: &'p mut Needs,
    edits: &'p mut Edits,
    doc_strings: DocStrings,
    /// How many attributes have been ported.
    attribute_count: usize,
}

impl Visit<'_> for StepPorter<'_> {
    fn visit_item_fn(&mut self, item: &ItemFn) {
        if let Some(function) = StepFunction::read(self.source, item) {
            self.attribute_count += function.attributes.len();
            self.port(&function);
        }
        visit::visit_item_fn(self, item);
    }

    /// A macro that makes steps has a pass of its own, unless it is defined inside a function.
    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if !item.ident.as_ref().is_some_and(|name| self.survey.makes_steps(&name.to_string())) {
            self.visit_macro(&item.mac);
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        if self.survey.makes_steps(&last_name(&call.path)) {
            return;
        }
        let attributes = attributes_in(call);
        let Some(first) = attributes.first() else { return };
        let before = self.attribute_count;
        macro_statements(call).iter().for_each(|statement| self.visit_stmt(statement));
        if self.attribute_count - before < attributes.len() {
            self.edits.leave_to_user(*first, super::macros::NOT_PORTED);
        }
    }
}

impl StepPorter<'_> {
    fn port(&mut self, function: &StepFunction<'_>) {
        let source = self.source;
        let name = &function.item.sig.ident;
        let mut callers = Vec::new();
        let patterns: Vec<_> = function.attributes.iter().map(|it| self.pattern(function, it, &mut callers)).collect();
        let callers = || callers.iter().map(|number| &self.features.steps[*number]);
        let gets_argument = callers().any(|it| !it.step.table.is_empty() || it.step.doc_string.is_some());
        let is_called = self.survey.is_called(&name.to_string());
        if !is_called {
            self.doc_strings.insert(range(name).start, DocStringForms::of(callers()));
        }
        if gets_argument && function.step().is_none() {
            let message = format!("`{name}` does not look at the table or doc string that a step gives it.");
            self.edits.remark(
                range(name).start,
                message + "\nIt now takes a `&Step`, without which cwt would fail that step.",
            );
        }
        for mark in function.parameters.iter().flat_map(|it| &it.written.attrs).filter(|it| it.path().is_ident("step"))
        {
            self.edits.remove(source.text(), range(mark));
        }

        let adapt = |is_for_wrapper| -> Vec<_> {
            let adapter = Adapter { source, function, is_for_wrapper, gets_argument };
            patterns.iter().map(|pattern| adapter.adapt(pattern)).collect()
        };
        let mut plans = adapt(false);
        let first = plans[0].1.clone();
        let fits_all = plans.iter().all(|(_, plan)| *plan == first);
        if fits_all && returned_value(function.item).is_none() && (first.is_none() || !is_called) {
            for (attribute, (pattern, _)) in function.attributes.iter().zip(&plans) {
                if let Some((range, new)) = new_arguments(attribute, pattern) {
                    self.edits.replace(range, new);
                }
            }
            self.adapt_in_place(function, &first);
        } else {
            plans = adapt(true);
            self.add_wrappers(function, &plans);
        }
        self.needs.regex |= plans.iter().any(|(_, plan)| plan.needs_regex_crate);
    }

    /// The pattern that matches what the attribute did. `callers` gains the steps that it matches.
    fn pattern(
        &mut self,
        function: &StepFunction<'_>,
        attribute: &StepAttribute<'_>,
        callers: &mut Vec<usize>,
    ) -> Pattern {
        let pattern = Pattern::of(attribute);
        let package = self.source.package;
        let at = range(attribute.whole).start;
        let custom = |name: &str| self.survey.parameter_regex(package, name).map(String::from);
        let name = function.item.sig.ident.to_string();
        let minor_version = self.package.minor_version();
        let definition = Match { keyword: attribute.keyword, function: name, package, minor_version };
        let own_callers = self.features.define(&definition, pattern.matcher(&custom));
        callers.extend(&own_callers);
        match &pattern {
            Pattern::Expression(source) => {
                let texts = own_callers.iter().flat_map(|number| &self.features.steps[*number].texts);
                match patterns::as_regex_if_needed(source, &texts.map(|it| &**it).collect::<Vec<_>>(), &custom) {
                    Ok(Some(regex)) => {
                        let reason = "As an expression it would give the function other values than it got before.";
                        let quotes = match source.contains("{string}") {
                            true => {
                                "\nEach `{string}` now takes only the kind of quotes that the features use for it today."
                            }
                            false => "",
                        };
                        self.edits.remark(at, format!("`{source}` is now a regex.\n{reason}{quotes}"));
                        return Pattern::Regex(regex);
                    }
                    Ok(None) => {}
                    Err(advice) => self.edits.leave_to_user(at, advice),
                }
            }
            Pattern::Regex(regex)
                if !function.takes_all_captures() && groups(regex).len() < function.captures().len() =>
            {
                let message =
                    "the function takes more values than this regex has groups, so the step could never pass.";
                self.edits.leave_to_user(at, format!("{message}\nRemove a parameter, or add a group."));
            }
            _ => {}
        }
        pattern
    }

    fn adapt_in_place(&mut self, function: &StepFunction<'_>, plan: &Adaptation) {
        let ranges: Vec<_> = function.parameters.iter().map(|parameter| range(parameter.written)).collect();
        self.source.remove_from_list(&ranges, |position| plan.changes[position] == Change::Removed, self.edits);
        for (parameter, change) in function.parameters.iter().zip(&plan.changes) {
            if let Change::Type(ty) = change {
                self.edits.replace(range(parameter.written), format!("{}: {ty}", parameter.name));
            }
        }
        let added: String = plan.added_parameters.iter().map(|parameter| format!(", {parameter}")).collect();
        self.edits.insert(ranges[ranges.len() - 1].end, added);
        self.source.prepend(&function.item.block, &plan.prelude, self.edits);
    }

    /// The function keeps its signature, and its attributes move to new functions that call it.
    fn add_wrappers(&mut self, function: &StepFunction<'_>, plans: &[(Pattern, Adaptation)]) {
        let source = self.source;
        let mut wrappers: Vec<(&Adaptation, Vec<String>)> = Vec::new();
        for (attribute, (pattern, plan)) in function.attributes.iter().zip(plans) {
            let whole = range(attribute.whole);
            let mut text = source.text_of(attribute.whole).to_owned();
            if let Some((range, new)) = new_arguments(attribute, pattern) {
                text.replace_range(range.start - whole.start..range.end - whole.start, &new);
            }
            self.edits.remove(source.text(), whole);
            match wrappers.iter_mut().find(|(known, _)| *known == plan) {
                Some((_, attributes)) => attributes.push(text),
                None => wrappers.push((plan, vec![text])),
            }
        }
        let margin = source.margin_at(range(function.item).start);
        for (number, (plan, attributes)) in wrappers.into_iter().enumerate() {
            let suffix = if number == 0 { "_step".to_owned() } else { format!("_step_{}", number + 1) };
            let (signature, call) = wrapper(source, function, plan, &suffix);
            let heading = [source.conditions(&function.item.attrs), attributes, vec![signature]].concat();
            let text = source.function(margin, &heading, &[&plan.prelude[..], &[call]].concat());
            self.edits.insert(range(function.item).end, format!("\n\n{margin}{text}"));
        }
    }
}

/// The signature of a function that calls this one, and the call.
fn wrapper(source: &SourceFile, function: &StepFunction<'_>, plan: &Adaptation, suffix: &str) -> (String, String) {
    let signature = &function.item.sig;
    let kept = function.parameters.iter().zip(&plan.changes).filter_map(|(parameter, change)| match change {
        Change::None => Some(format!("{}: {}", parameter.name, source.text_of(&parameter.written.ty))),
        Change::Type(ty) => Some(format!("{}: {ty}", parameter.name)),
        Change::Removed => None,
    });
    let parameters = kept.chain(plan.added_parameters.iter().cloned()).collect::<Vec<_>>().join(", ");
    let arguments = function.parameters.iter().map(|parameter| &*parameter.name).collect::<Vec<_>>().join(", ");
    let (asyncness, awaiting) = if signature.asyncness.is_some() { ("async ", ".await") } else { ("", "") };
    let (output, dropping) = match (&signature.output, returned_value(function.item)) {
        (ReturnType::Default, _) => (String::new(), ""),
        (ReturnType::Type(_, ty), None) => (format!(" -> {}", source.text_of(ty)), ""),
        (ReturnType::Type(_, ty), Some(value)) => {
            let before = range(ty).start..value.start;
            let after = value.end..range(ty).end;
            (format!(" -> {}(){}", &source.text()[before], &source.text()[after]), ".map(drop)")
        }
    };
    let name = &signature.ident;
    let generics = source.text_of(&signature.generics);
    (
        format!("{asyncness}fn {name}{suffix}{generics}({parameters}){output}"),
        format!("{name}({arguments}){awaiting}{dropping}"),
    )
}

/// Where the `T` of a returned `Result<T, _>` is, unless it is `()`. cucumber-rs dropped such a value.
fn returned_value(function: &ItemFn) -> Option<Range<usize>> {
    let ReturnType::Type(_, ty) = &function.sig.output else { return None };
    let result = type_path(ty)?.segments.last().filter(|segment| segment.ident.to_string().ends_with("Result"))?;
    let PathArguments::AngleBracketed(arguments) = &result.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(Type::Tuple(unit)) if unit.elems.is_empty() => None,
        value => Some(range(value)),
    }
}

/// What to replace between the attribute's parentheses, if anything.
fn new_arguments(attribute: &StepAttribute<'_>, pattern: &Pattern) -> Option<(Range<usize>, String)> {
    let (key, text) = pattern.for_cwt();
    let is_same =
        text == attribute.literal.value() && key.map(String::from) == attribute.key.as_ref().map(|it| it.to_string());
    let start = attribute.key.as_ref().map_or(range(&attribute.literal), range).start;
    let new = key.map(|key| format!("{key} = ")).unwrap_or_default() + &literal(&text);
    (!is_same).then(|| (start..range(&attribute.literal).end, new))
}
