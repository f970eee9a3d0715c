//! Chooses the patterns of the new definitions, so that each undefined step gets exactly one, and no other step any.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use cwt_core::definition::Keyword;
use cwt_core::step_table::{DefinitionId, StepTable};

use super::arguments::shape_of_text;
use super::parameters::Parameters;
use super::shape::Shape;
use super::shape_set::ShapeSet;
use super::steps::{Defined, Needs, Steps};

/// The undefined steps that one new function serves.
pub struct Group {
    pub shape: Shape,
    /// Positions among the undefined steps, in order.
    pub members: Vec<usize>,
    pub needs: Needs,
    /// A definition whose steps a more general pattern would have matched too.
    pub avoided: Option<DefinitionId>,
}

/// A pattern that might be chosen, and what it matches.
#[derive(Default)]
struct Reach<'a> {
    undefined: Vec<usize>,
    /// One defined step for each pair of a step's keyword and a definition's.
    defined: Vec<Defined<'a>>,
}

/// Groups the undefined steps at the positions `wanted`. One is left out if even its own text would be ambiguous.
pub fn groups<'a>(
    steps: &Steps<'_>,
    wanted: &[usize],
    defined: impl Iterator<Item = Defined<'a>>,
    table: &StepTable,
    parameters: &Parameters,
) -> Vec<Group> {
    let shapes = candidates(steps, wanted, parameters);
    let set = ShapeSet::new(&shapes, parameters);
    let mut reaches: Vec<_> = shapes.iter().map(|_| Reach::default()).collect();
    for &position in wanted {
        set.matching(steps.undefined[position].text)
            .into_iter()
            .for_each(|shape| reaches[shape].undefined.push(position));
    }
    let keywords = |step: &Defined<'_>| (step.keyword, table.step(step.definition).keyword);
    for step in defined {
        for shape in set.matching(step.text) {
            if reaches[shape].defined.iter().all(|other| keywords(other) != keywords(&step)) {
                reaches[shape].defined.push(step);
            }
        }
    }

    // The pattern that serves the most steps goes first. The sort is stable, so among equals the most general does.
    let mut ranked: Vec<_> = shapes.into_iter().zip(reaches).filter(|(_, reach)| !reach.undefined.is_empty()).collect();
    ranked.sort_by_key(|(_, reach)| Reverse(reach.undefined.len()));
    let mut is_served = vec![false; steps.undefined.len()];
    let mut avoided = HashMap::new();
    let mut groups = Vec::new();
    for (shape, Reach { undefined: members, defined }) in ranked {
        if members.iter().any(|member| is_served[*member]) {
            continue;
        }
        let mut needs = Needs::default();
        members.iter().for_each(|member| needs.add(&steps.undefined[*member].needs));
        if let Some(step) = defined.iter().find(|step| would_disturb(&needs.keywords, keywords(step))) {
            avoided.extend(members.iter().map(|member| (*member, step.definition)));
        } else {
            members.iter().for_each(|member| is_served[*member] = true);
            groups.push(Group { shape, avoided: avoided.get(&members[0]).copied(), members, needs });
        }
    }
    groups.sort_by_key(|group| group.members[0]);
    groups
}

/// The patterns to choose from, each once, and the most general kind first: those of outlines and of single texts with
/// their families' parameters, then with their own, and last the texts themselves.
fn candidates(steps: &Steps<'_>, wanted: &[usize], parameters: &Parameters) -> Vec<Shape> {
    let texts = || wanted.iter().map(|position| steps.undefined[*position].text);
    let outlines = steps.outlines.iter().filter_map(|outline| outline.shape(parameters));
    let own: Vec<_> = outlines.chain(texts().map(|text| shape_of_text(text, parameters))).collect();
    let mut widened = Vec::<Shape>::new();
    let mut families = HashMap::new();
    for shape in &own {
        let family = *families.entry(shape.family()).or_insert_with(|| {
            widened.push(shape.clone());
            widened.len() - 1
        });
        widened[family].widen(shape);
    }
    let mut seen = HashSet::new();
    widened
        .into_iter()
        .chain(own)
        .chain(texts().map(Shape::literal))
        .filter(|shape| seen.insert(shape.clone()))
        .collect()
}

/// Whether a new function with these attributes would make a step that it matches ambiguous, or take it over.
fn would_disturb(attributes: &[Option<Keyword>], (step, definition): (Option<Keyword>, Option<Keyword>)) -> bool {
    let keeps_its_own = step.is_some() && definition == step && !attributes.contains(&step);
    !keeps_its_own && attributes.iter().any(|attribute| may_answer(*attribute, step))
}

fn may_answer(attribute: Option<Keyword>, step: Option<Keyword>) -> bool {
    !matches!((attribute, step), (Some(Keyword::Given | Keyword::When), Some(Keyword::Then)))
}
