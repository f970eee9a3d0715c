//! The definitions of a run, checked and numbered. No function can be called from here.

mod capture;
mod validate;

use std::sync::OnceLock;

use cwt_patterns::parameter::{BUILT_IN, STRING};
use cwt_patterns::regex::Group;
use cwt_patterns::{HOLE, expression};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

pub use self::capture::{Capture, Captures};
use crate::TagExpression;
use crate::definition::{HookDefinition, HookKind, ParameterType, Pattern, StepDefinition};
use crate::diagnostic::Diagnostic;

/// A step definition's number in its table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(pub u32);

/// A hook's number in its table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HookId(pub u32);

/// A hook, with its tag expression parsed.
#[derive(Debug)]
pub struct Hook {
    /// Its number.
    pub id: HookId,
    /// Its record.
    pub definition: &'static HookDefinition,
    condition: Option<TagExpression>,
}

impl Hook {
    /// Whether it runs for a scenario with these tags.
    pub fn applies_to(&self, tags: &[impl AsRef<str>]) -> bool {
        self.condition.as_ref().is_none_or(|condition| condition.matches(tags))
    }
}

/// A pattern as a regex.
#[derive(Debug)]
pub struct CompiledPattern {
    /// The regex.
    pub regex: Regex,
    /// Its top-level groups, which are the step's arguments.
    pub groups: Vec<Group>,
}

/// The definitions that both engines read.
#[derive(Debug, Default)]
pub struct StepTable {
    /// The usable step definitions, in source order.
    pub steps: Vec<&'static StepDefinition>,
    /// The definitions left out, each with the unknown parameter type that it names.
    pub dropped: Vec<(&'static StepDefinition, &'static str)>,
    /// The hooks, by `order` and then in source order.
    pub hooks: Vec<Hook>,
    /// The custom parameter types.
    pub parameter_types: Vec<&'static ParameterType>,
    /// What is wrong with the definitions. Nothing may run if any of it is an error.
    pub problems: Vec<Diagnostic>,
    // Compiling a regex takes a millisecond when unoptimized, so only those that are needed are.
    regexes: Vec<OnceLock<CompiledPattern>>,
    // A dry run shows one under every step.
    descriptions: Vec<OnceLock<String>>,
}

impl StepTable {
    /// Checks the definitions, and numbers them in the order given: steps in source order, and hooks
    /// in the order in which the before-hooks run.
    pub fn new(
        steps: impl IntoIterator<Item = &'static StepDefinition>,
        hooks: impl IntoIterator<Item = &'static HookDefinition>,
        parameter_types: Vec<&'static ParameterType>,
    ) -> Self {
        let hooks = (0..).zip(hooks).map(|(id, definition)| Hook {
            id: HookId(id),
            definition,
            condition: definition.tags.map(|tags| tags.parse().expect("the attribute has checked its tags")),
        });
        let mut table = Self { hooks: hooks.collect(), parameter_types, ..Self::default() };
        for step in steps {
            match step.pattern.parameters.iter().find(|name| table.parameter_regex(name).is_none()) {
                Some(unknown) => table.dropped.push((step, unknown)),
                None => table.steps.push(step),
            }
        }
        table.regexes.resize_with(table.steps.len(), OnceLock::new);
        table.descriptions.resize_with(table.steps.len(), OnceLock::new);
        table.problems = validate::problems(&table.dropped, &table.parameter_types);
        table
    }

    /// Every usable step definition's number.
    pub fn step_ids(&self) -> impl Iterator<Item = DefinitionId> + use<> {
        (0..self.steps.len() as u32).map(DefinitionId)
    }

    /// The step definition with this number.
    pub fn step(&self, id: DefinitionId) -> &'static StepDefinition {
        self.steps[id.0 as usize]
    }

    /// Its attribute, its function and its place.
    pub fn description(&self, id: DefinitionId) -> &str {
        self.descriptions[id.0 as usize].get_or_init(|| {
            let definition = self.step(id);
            format!("{definition} fn {}  {}", definition.function.name, definition.function.place)
        })
    }

    /// The hook with this number.
    pub fn hook(&self, id: HookId) -> &'static HookDefinition {
        self.hooks[id.0 as usize].definition
    }

    /// The hooks of one kind that apply, in the order in which they run.
    pub fn hooks_where(&self, kind: HookKind, applies: impl Fn(&Hook) -> bool) -> Vec<HookId> {
        let chosen = self.hooks.iter().filter(|hook| hook.definition.kind == kind && applies(hook)).map(|hook| hook.id);
        if kind.is_after() { chosen.rev().collect() } else { chosen.collect() }
    }

    /// The regex of the parameter type with this name.
    pub fn parameter_regex(&self, name: &str) -> Option<&'static str> {
        let built_in = BUILT_IN.iter().find(|(known, ..)| *known == name).map(|(_, regex, _)| *regex);
        built_in.or_else(|| self.parameter_types.iter().find(|kind| kind.name == name).map(|kind| kind.regex))
    }

    /// A definition's pattern as a regex.
    pub fn compiled(&self, id: DefinitionId) -> &CompiledPattern {
        self.regexes[id.0 as usize].get_or_init(|| {
            const CHECKED: &str = "the attribute has checked its pattern";
            let pattern = &self.step(id).pattern;
            let source = if pattern.is_regex {
                pattern.source.to_owned()
            } else {
                let regex_of = |name: &str| self.parameter_regex(name).unwrap_or_default().to_owned();
                expression::to_regex(&expression::parse(pattern.source).expect(CHECKED), &regex_of)
            };
            CompiledPattern {
                regex: RegexBuilder::new(&source).size_limit(usize::MAX).build().expect(CHECKED),
                groups: cwt_patterns::regex::groups(&cwt_patterns::regex::parse(&source).expect(CHECKED)),
            }
        })
    }

    /// Matches `text` with a definition's regex. This is the meaning of a pattern; any faster way
    /// must give the same result.
    pub fn regex_captures(&self, id: DefinitionId, text: &str) -> Option<Captures> {
        let CompiledPattern { regex, groups } = self.compiled(id);
        let found = regex.captures(text)?;
        let capture = |(position, group): (usize, &Group)| match found.get(group.index) {
            Some(span) => self.step(id).pattern.capture(position, span.start(), span.end()),
            None => Capture::Absent,
        };
        Some(groups.iter().enumerate().map(capture).collect())
    }
}

impl Pattern {
    /// Whether the argument at `position` is a `{string}`, whose value loses its quotes.
    pub fn is_quoted(&self, position: usize) -> bool {
        !self.is_regex && self.parameters[position] == STRING
    }

    /// The argument at `position`, given the bytes of the text that its group matched.
    fn capture(&self, position: usize, start: usize, end: usize) -> Capture {
        let start = start as u32;
        let end = end as u32;
        if self.is_quoted(position) { Capture::Quoted { start, end } } else { Capture::Plain { start, end } }
    }

    /// How many bytes of every match the pattern spells out, spaces aside.
    pub fn fixed_length(&self) -> usize {
        self.skeleton.split([' ', HOLE]).map(str::len).sum()
    }
}
