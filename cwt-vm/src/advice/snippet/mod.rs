//! Works out what would define the undefined steps of a suite. Nothing here knows where the result is shown.
//!
//! A step that nearly matches a definition gets a change to that one (`mend`) or to itself (`misfit`). For the others,
//! patterns are drawn
//! from their texts and outlines (`arguments`), chosen so that no step becomes ambiguous (`grouping`), and written
//! as functions (`code`).

mod arguments;
mod code;
mod grouping;
mod mend;
mod misfit;
mod parameters;
mod remedy;
mod shape;
mod shape_set;
mod steps;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Resolver;
use cwt_core::step_table::DefinitionId;

use self::code::CodeWriter;
use self::mend::Unescaped;
pub use self::mend::escaped_exactly;
pub use self::misfit::Misfit;
use self::misfit::Samples;
use self::parameters::Parameters;
pub use self::remedy::{ESCAPE_IT, Remedy, UNESCAPED, mention};
use self::steps::Defined;
pub use self::steps::Steps;
use super::wordings::wordings;

/// One remedy for each undefined step. All of them can be applied together.
#[derive(Default)]
pub struct Remedies {
    remedies: Vec<Remedy>,
    /// The number of each undefined text's remedy.
    numbers: HashMap<String, usize>,
}

/// The undefined steps that a change to a definition serves, by their positions.
#[derive(Default)]
struct Mended {
    /// With the parameters that must take decimals.
    widened: BTreeMap<DefinitionId, (Vec<usize>, BTreeSet<usize>)>,
    /// By the definition and its new pattern.
    escaped: BTreeMap<(DefinitionId, String), Vec<usize>>,
    /// The steps that are to be corrected themselves.
    misfits: Vec<(usize, Misfit)>,
    /// The steps that no change serves.
    rest: Vec<usize>,
}

impl Mended {
    fn of(steps: &Steps<'_>, resolver: &Resolver, parameters: &Parameters, samples: &Samples) -> Self {
        let mut mended = Self::default();
        let unescaped = Unescaped::new(&resolver.table, parameters);
        for (position, step) in steps.undefined.iter().enumerate() {
            if step.barred.is_some() {
                mended.rest.push(position);
            } else if let Some(change) = unescaped.find(&resolver.table, step) {
                mended.escaped.entry(change).or_default().push(position);
            } else if let Some((definition, narrow)) = mend::too_narrow(step, resolver, parameters) {
                let (members, all_narrow) = mended.widened.entry(definition).or_default();
                members.push(position);
                all_narrow.extend(narrow);
            } else if let Some(misfit) = samples.misfit(step, resolver, parameters).filter(|it| it.is_like_a_value) {
                mended.misfits.push((position, misfit));
            } else {
                mended.rest.push(position);
            }
        }
        mended
    }

    /// The steps as they are once the changes are made.
    fn defined<'a>(&self, steps: &Steps<'a>) -> Vec<Defined<'a>> {
        let widened = self.widened.iter().map(|(definition, (members, _))| (*definition, members));
        let escaped = self.escaped.iter().map(|((definition, _), members)| (*definition, members));
        let mut defined = Vec::new();
        for (definition, members) in widened.chain(escaped) {
            for step in members.iter().map(|member| &steps.undefined[*member]) {
                defined.extend(step.needs.keywords.iter().map(|&keyword| Defined {
                    text: step.text,
                    keyword,
                    definition,
                }));
            }
        }
        defined
    }
}

impl Remedies {
    /// `steps` have been resolved by `resolver`.
    pub fn new(steps: &Steps<'_>, resolver: &Resolver) -> Self {
        let table = &*resolver.table;
        let parameters = Parameters::new(&resolver.table);
        let samples = Samples::new(table);
        let mended = Mended::of(steps, resolver, &parameters, &samples);
        // A definition's own wordings stand for its steps in the scenarios that are not selected.
        let wordings = wordings(table);
        let examples = table.step_ids().zip(&wordings).flat_map(|(definition, texts)| {
            texts.iter().map(move |text| Defined { text, keyword: table.step(definition).keyword, definition })
        });
        let defined = steps.defined.iter().copied().chain(mended.defined(steps)).chain(examples);
        let groups = grouping::groups(steps, &mended.rest, defined, table, &parameters);

        let mut remedies = Self::default();
        let mut writer = CodeWriter::new(table);
        for group in groups {
            let code = writer.function(&group.shape, &group.needs);
            let avoided = group.avoided.map(|id| table.step(id));
            let misfit =
                group.members.first().and_then(|at| samples.misfit(&steps.undefined[*at], resolver, &parameters));
            remedies.add(Remedy::Define { code, avoided, misfit }, &group.members, steps);
        }
        for (position, misfit) in mended.misfits {
            remedies.add(Remedy::Correct(misfit), &[position], steps);
        }
        for (id, (members, narrow)) in mended.widened {
            let definition = table.step(id);
            let pattern = (!definition.pattern.is_regex).then(|| mend::widened(definition.pattern.source, &narrow));
            remedies.add(Remedy::Widen { definition, pattern }, &members, steps);
        }
        for ((id, pattern), members) in mended.escaped {
            remedies.add(Remedy::Escape { definition: table.step(id), pattern }, &members, steps);
        }
        let mut barred = BTreeMap::<_, Vec<_>>::new();
        for (position, step) in steps.undefined.iter().enumerate() {
            if let Some(id) = step.barred.filter(|_| remedies.find(step.text).is_none()) {
                barred.entry(id).or_default().push(position);
            }
        }
        for (id, members) in barred {
            remedies.add(Remedy::AddThen { definition: table.step(id) }, &members, steps);
        }
        remedies
    }

    fn add(&mut self, remedy: Remedy, members: &[usize], steps: &Steps<'_>) {
        let number = self.remedies.len();
        self.numbers.extend(members.iter().map(|member| (steps.undefined[*member].text.to_owned(), number)));
        self.remedies.push(remedy);
    }

    /// The number of the remedy for an undefined step with this text. Steps that share a remedy get the same.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.numbers.get(text).copied()
    }

    /// The remedy with this number.
    pub fn get(&self, number: usize) -> &Remedy {
        &self.remedies[number]
    }
}
