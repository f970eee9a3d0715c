//! Writes a new definition as Rust.

use std::collections::HashMap;

use cwt_core::definition::{ParameterType, attribute_for};
use cwt_core::step_table::StepTable;
use cwt_core::text::string_literal;
use cwt_patterns::parameter::STRING;

use super::shape::{ANYTHING, FLOAT, INT, Part, Shape, WORD};
use super::steps::Needs;

const MAX_WORDS_IN_NAME: usize = 8;

/// Writes functions that can be pasted together beside the definitions of a table.
pub struct CodeWriter<'t> {
    table: &'t StepTable,
    /// Each function name in use, with the last number that was put after it.
    names: HashMap<String, usize>,
    /// The attributes that are in use. Any other may well not be imported.
    attributes: Vec<&'static str>,
    /// How many definitions each module has.
    modules: HashMap<&'static str, usize>,
    /// The crate of the module that has the most.
    home_crate: Option<&'static str>,
}

impl<'t> CodeWriter<'t> {
    pub fn new(table: &'t StepTable) -> Self {
        let steps = table.steps.iter().chain(table.dropped.iter().map(|(step, _)| step));
        let functions = steps.map(|step| step.function).chain(table.hooks.iter().map(|hook| hook.definition.function));
        let mut modules = HashMap::new();
        table.steps.iter().for_each(|step| *modules.entry(step.function.place.module).or_default() += 1);
        let home = modules.iter().max_by_key(|(module, count)| (**count, **module)).map(|(module, _)| *module);
        let is_used = |attribute: &&str| table.steps.iter().any(|step| step.attribute() == *attribute);
        Self {
            table,
            names: functions.map(|function| (function.name.to_owned(), 1)).collect(),
            attributes: ["given", "when", "then", "step"].into_iter().filter(is_used).collect(),
            home_crate: home.and_then(|module| module.split("::").next()),
            modules,
        }
    }

    pub fn function(&mut self, shape: &Shape, needs: &Needs) -> String {
        let mut words = String::new();
        let mut parameters = Vec::new();
        for part in shape.parts() {
            match part {
                Part::Text(text) | Part::Code(text) => words += text,
                Part::Parameter(name) => parameters.push(self.parameter(name, parameters.len() + 1)),
            }
        }
        for (count, name, rust_type) in
            [(needs.with_table, "table", "&cwt::Table"), (needs.with_doc_string, "doc_string", "&cwt::DocString")]
        {
            match count {
                0 => {}
                _ if count == needs.steps => parameters.push(format!("{name}: {rust_type}")),
                _ => parameters.push(format!("{name}: Option<{rust_type}>")),
            }
        }
        let expression = shape.expression();
        let key = if expression.starts_with('^') { "expr = " } else { "" };
        let attribute = |keyword: &_| {
            let attribute = attribute_for(*keyword);
            let path = if self.attributes.contains(&attribute) { "" } else { "cwt::" };
            format!("#[{path}{attribute}({key}{})]\n", string_literal(&expression))
        };
        let attributes: String = needs.keywords.iter().map(attribute).collect();
        format!("{attributes}fn {}({}) {{\n    cwt::pending!();\n}}", self.name(&words), parameters.join(", "))
    }

    fn parameter(&self, name: &str, number: usize) -> String {
        match self.table.parameter_types.iter().find(|kind| kind.name == name) {
            Some(kind) => {
                let words: Vec<_> =
                    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
                let is_name = words.first().is_some_and(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
                let name = if is_name { words.join("_").to_lowercase() } else { "value".to_owned() };
                format!("{name}{number}: {}", self.type_path(kind))
            }
            None if name == INT => format!("number{number}: i64"),
            None if name == FLOAT => format!("number{number}: f64"),
            None => {
                debug_assert!(matches!(name, STRING | WORD | ANYTHING));
                format!("text{number}: &str")
            }
        }
    }

    /// The type as it is written if all steps are in its module, and otherwise a path that needs no import.
    fn type_path(&self, kind: &ParameterType) -> String {
        let written = kind.type_name;
        let module = kind.place.module;
        let is_local_name =
            written.starts_with(char::is_uppercase) && !written.contains([':', '<']) && written != "String";
        if !is_local_name || self.modules.keys().all(|other| *other == module) {
            return written.to_owned();
        }
        let (its_crate, inside) = module.split_at(module.find("::").unwrap_or(module.len()));
        format!("{}{inside}::{written}", if Some(its_crate) == self.home_crate { "crate" } else { its_crate })
    }

    fn name(&mut self, text: &str) -> String {
        let lower = text.to_lowercase().replace(['\'', '’'], "");
        let words = lower.split(|c| !is_fit_for_name(c)).filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(MAX_WORDS_IN_NAME).collect();
        // One word alone might be a keyword, or `main`.
        let is_safe = words.len() > 1 && !words[0].starts_with(|c: char| c.is_ascii_digit());
        let name = (!is_safe).then_some("the_step").into_iter().chain(words).collect::<Vec<_>>().join("_");
        let mut candidate = name.clone();
        while self.names.contains_key(&candidate) {
            let number = self.names.entry(name.clone()).and_modify(|number| *number += 1).or_default();
            candidate = format!("{name}_{number}");
        }
        self.names.insert(candidate.clone(), 1);
        candidate
    }
}

/// Whether it is an everyday letter or digit. rustc refuses many others in a name, or warns of them.
fn is_fit_for_name(c: char) -> bool {
    let is_european =
        matches!(c, 'ß'..='ö' | 'ø'..='ı' | 'ĺ' | 'ļ' | 'ľ' | 'ł'..='ň' | 'ő'..='ž' | 'ά'..='ώ' | 'а'..='џ');
    let is_asian = matches!(c, 'ぁ'..='ん' | 'ァ'..='ヶ' | 'ー' | '一'..='龥' | '가'..='힣');
    c.is_ascii_alphanumeric() || is_european || is_asian
}
