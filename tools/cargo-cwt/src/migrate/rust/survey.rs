//! What one file's port needs to know of the others. It is gathered before anything is edited.

use std::collections::{HashMap, HashSet};

use syn::{ImplItem, Item, Signature};

use super::source_file::{Harness, Place, SourceFile};
use super::step_function::StepFunction;
use super::syntax::{items, last_name, tokens, type_path};
use super::{declarations, macros};

#[derive(Default)]
pub struct Survey {
    /// The names of the World types.
    pub worlds: HashSet<String>,
    /// The modules that each World's file is.
    world_places: Vec<Vec<Place>>,
    /// The modules that hold the steps of each World, whose declaration a macro may hide.
    step_places: HashMap<String, Vec<Place>>,
    /// The names of the macros that make steps.
    step_makers: HashSet<String>,
    /// The regex of each custom parameter type, by the number of its package and its name.
    parameters: HashMap<(usize, String), String>,
    /// By their names.
    functions: HashMap<String, Vec<Function>>,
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
            for (_, item) in items(&source.tree) {
                survey.add(source, item);
            }
            for window in tokens(&source.tree).windows(3) {
                if window[2].is("(") && !["fn", ".", "["].contains(&&*window[0].text) {
                    survey.called.insert(window[1].text.clone());
                }
            }
        }
        survey
    }

    fn add(&mut self, source: &SourceFile, item: &Item) {
        if let Some(name) = declarations::world_name(source, item) {
            self.worlds.insert(name);
            // Before 0.14 a World had both a derive and an `impl`.
            let is_derived_too = |it| declarations::derives(source, it, |name| name == "WorldInit");
            if !declarations::type_definition(item).is_some_and(|(_, attributes)| is_derived_too(attributes)) {
                self.world_places.push(source.places.clone());
            }
        }
        self.step_makers.extend(macros::step_maker(item).map(|(name, _)| name));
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
                self.functions.entry(item.sig.ident.to_string()).or_default().push(function(None, &item.sig));
                let Some(step) = StepFunction::read(source, item) else { return };
                self.step_places.entry(step.world.clone()).or_default().extend(source.places.iter().cloned());
                self.worlds.insert(step.world);
            }
            Item::Impl(block) if block.trait_.is_none() => {
                for item in &block.items {
                    if let ImplItem::Fn(method) = item {
                        let found = function(type_path(&block.self_ty).map(last_name), &method.sig);
                        self.functions.entry(method.sig.ident.to_string()).or_default().push(found);
                    }
                }
            }
            _ => {}
        }
    }

    pub fn makes_steps(&self, name: &str) -> bool {
        self.step_makers.contains(name)
    }

    /// Whether a program that has this file may link more than one World.
    pub fn has_several_worlds(&self, source: &SourceFile) -> bool {
        let is_linked =
            |it: &Place| it.harness == Harness::Library || source.places.iter().any(|own| own.target == it.target);
        let is_unknown = source.is_in_library() || source.places.is_empty();
        let may_be_linked = |places: &&Vec<Place>| is_unknown || places.is_empty() || places.iter().any(is_linked);
        self.world_places.iter().filter(may_be_linked).count() > 1
            || self.step_places.values().filter(may_be_linked).count() > 1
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
        let named = self.functions.get(name)?.iter().filter(|it| it.owner.as_deref() == owner);
        let distance = |it: &&Function| {
            let is_in_target = it.places.iter().any(|place| from.places.iter().any(|own| own.target == place.target));
            (it.places != from.places, !is_in_target, it.package != from.package)
        };
        named.min_by_key(distance).map(|function| &function.signature)
    }
}
