//! Parts, added up.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::names::{FeatureName, names_of};
use super::part::{Feature, FeatureKey, Part};
use super::text::{Span, Text};

/// The index of a report's text. Its fields are those of a [`Part`], with what is left out gone.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Contents {
    /// The keys of the pieces so far.
    pub keys: BTreeSet<String>,
    pub body: Text,
    pub aside: Text,
    features: BTreeMap<FeatureKey, Feature>,
    /// `None` while it has no part.
    pub ending: Option<Ending>,
}

impl Contents {
    pub fn add(&mut self, part: &Part, ending: &Ending) {
        self.add_moved(part, ending, &mut |span, _| Ok(span)).expect("nothing is moved");
    }

    /// Adds a part whose text `place` moves. It is given a span and the text that it is for, and says where it is now.
    pub fn add_moved(
        &mut self,
        part: &Part,
        ending: &Ending,
        place: &mut dyn FnMut(Span, &Text) -> io::Result<Span>,
    ) -> io::Result<()> {
        let mut append = |text: &mut Text, span: Span| place(span, text).map(|placed| text.push(placed));
        for (text, pieces) in [(&mut self.body, &part.body), (&mut self.aside, &part.aside)] {
            let mut wanted = pieces.iter().filter(|piece| piece.condition.holds(&self.keys));
            wanted.try_for_each(|piece| append(text, piece.span))?;
        }
        self.keys.extend(part.body.iter().chain(&part.aside).filter_map(|piece| piece.condition.key.clone()));
        for (key, added) in &part.features {
            let feature = self.features.entry(key.clone()).or_default();
            feature.heading.clone_from(&added.heading);
            feature.counts += added.counts;
            added.remarks.spans().iter().try_for_each(|span| append(&mut feature.remarks, *span))?;
            added.scenarios.spans().iter().try_for_each(|span| append(&mut feature.scenarios, *span))?;
        }
        match &mut self.ending {
            Some(own) => own.add(ending),
            None => self.ending = Some(ending.clone()),
        }
        Ok(())
    }

    /// Each feature with the name that its text was rendered with, and the name that tells it from the others.
    pub fn features(&self) -> impl Iterator<Item = (&Feature, FeatureName, FeatureName)> {
        let names = names_of(&self.features.keys().collect::<Vec<_>>());
        self.features.iter().zip(names).map(|((key, feature), name)| (feature, FeatureName::of(key), name))
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let of_features = self.features.values().flat_map(|feature| [&feature.remarks, &feature.scenarios]);
        [&self.body, &self.aside].into_iter().chain(of_features)
    }
}
