//! What one file's port needs to know of the others. It is gathered before anything is edited.

use std::collections::{HashMap, HashSet};

use syn::{ImplItem, Item, Signature};

use super::declarations;
use super::source_file::{Place, SourceFile};
use super::step_function::StepFunction;
use super::syntax::{items, last_name, tokens, type_path};

#[derive(Default)]
pub struct Survey {
    /// The names of the World types.
    pub worlds: HashSet<String>,
    /// The World of each step function, and the module that the function is in.
    pub steps: Vec<(String, Place)>,
    /// The regex of each custom parameter type, by the number of its package and its name.
    parameters: HashMap<(usize, String), String>,
    functions: Vec<Function>,
    /// The names that stand in front of a `(` somewhere, other than as a method or a definition.
    called: HashSet<String>,
}

struct Function {
    /// The type of its inherent `impl`.
    owner: Option<String>,
    signature: Signature,
    /// The file's package, and the first files of its targets.
    package: usize,
    places: Vec<Place>,
}

impl Survey {
    pub fn of(sources: &[SourceFile]) -> Self {
        let mut survey = Self::default();
        for source in sources {
            for (modules, item) in items(&source.tree) {
                survey.add(source, &modules, item);
            }
            for window in tokens(&source.tree).windows(3) {
                if window[2].is("(") && !["fn", ".", "["].contains(&&*window[0].text) {
                    survey.called.insert(window[1].text.clone());
                }
            }
        }
        survey
    }

    fn add(&mut self, source: &SourceFile, modules: &[String], item: &Item) {
        self.worlds.extend(declarations::world_name(source, item));
        if let Some((name, regex)) = declarations::custom_parameter(source, item) {
            self.parameters.insert((source.package, name), regex);
        }
        let function = |owner, signature: &Signature| Function {
            owner,
            signature: signature.clone(),
            package: source.package,
            places: source.places.clone(),
        };
        match item {
            Item::Fn(item) => {
                self.functions.push(function(None, &item.sig));
                let Some(step) = StepFunction::read(source, item) else { return };
                self.worlds.insert(step.world.clone());
                for place in &source.places {
                    let module = [&place.module, modules].concat();
                    self.steps.push((step.world.clone(), Place { module, ..place.clone() }));
                }
            }
            Item::Impl(block) if block.trait_.is_none() => {
                for item in &block.items {
                    if let ImplItem::Fn(method) = item {
                        self.functions.push(function(type_path(&block.self_ty).map(last_name), &method.sig));
                    }
                }
            }
            _ => {}
        }
    }

    pub fn is_called(&self, function: &str) -> bool {
        self.called.contains(function)
    }

    /// One in the same package is preferred.
    pub fn parameter_regex(&self, package: usize, name: &str) -> Option<&str> {
        let named = self.parameters.iter().filter(|((_, known), _)| known == name);
        named.min_by_key(|((owner, _), _)| (*owner != package, *owner)).map(|(_, regex)| &**regex)
    }

    /// The function of this name that is nearest to the file. `owner` is the type that it belongs to, if any.
    pub fn function(&self, from: &SourceFile, owner: Option<&str>, name: &str) -> Option<&Signature> {
        let named = self.functions.iter().filter(|it| it.signature.ident == name && it.owner.as_deref() == owner);
        let distance = |it: &&Function| {
            let is_in_target = it.places.iter().any(|place| from.places.iter().any(|own| own.target == place.target));
            (it.places != from.places, !is_in_target, it.package != from.package)
        };
        named.min_by_key(distance).map(|function| &function.signature)
    }
}
