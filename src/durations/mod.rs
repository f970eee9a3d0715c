//! How long scenarios took before, and what follows from that.
//!
//! There are two sources: this machine's `history`, and the `report` that `--durations` names. Either decides the `order`
//! in which scenarios start. Only the report decides the `shards`, on which several machines must agree.

mod balance;
mod history;
mod order;
mod report;
mod shards;

use std::collections::BTreeMap;
use std::time::Duration;

use cwt_plan::{FeatureFile, Plan};
use cwt_vm::compiler::ScenarioEntry;
use serde::{Deserialize, Serialize};

pub use self::history::History;
pub use self::order::longest_first;
pub use self::shards::{ShardTimes, fingerprint_for_nextest};

type Micros = u64;

/// No real time comes near this, and with it no sum of times can overflow.
const LONGEST: Micros = 1 << 40;

fn micros(duration: Duration) -> Micros {
    duration.as_micros().min(LONGEST.into()) as Micros
}

/// The times of some of a file's scenarios, by their places among its entries.
type ByEntry = BTreeMap<usize, Micros>;

/// The same in a form that outlasts an edit which moves lines: by name, and then by the place among those of that name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct ByName(BTreeMap<String, BTreeMap<usize, Micros>>);

impl ByName {
    fn of(times: &ByEntry, entries: &[ScenarioEntry]) -> Self {
        let mut named =
            Self(times.keys().map(|entry| (entries[*entry].header.name.clone(), BTreeMap::new())).collect());
        for (entry, namesake) in named.places_in(entries) {
            if let (Some(time), Some(of_name)) = (times.get(&entry), named.0.get_mut(&entries[entry].header.name)) {
                of_name.insert(namesake, *time);
            }
        }
        named
    }

    fn by_entry(&self, entries: &[ScenarioEntry]) -> ByEntry {
        let time = |(entry, namesake): (usize, usize)| {
            Some((entry, LONGEST.min(*self.0[&entries[entry].header.name].get(&namesake)?)))
        };
        self.places_in(entries).into_iter().filter_map(time).collect()
    }

    /// For each entry that has one of these names: its place in the file, and among those of its name.
    fn places_in(&self, entries: &[ScenarioEntry]) -> Vec<(usize, usize)> {
        let mut counts: BTreeMap<&str, usize> = self.0.keys().map(|name| (name.as_str(), 0)).collect();
        let mut places = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            if let Some(count) = counts.get_mut(entry.header.name.as_str()) {
                places.push((place, *count));
                *count += 1;
            }
        }
        places
    }
}

/// `known` has the times by the label of their file.
fn times_by_file(known: &BTreeMap<String, ByName>, files: &[FeatureFile]) -> Vec<ByEntry> {
    let times = |file: &FeatureFile| known.get(&file.label()).map(|times| times.by_entry(&file.entries));
    files.iter().map(|file| times(file).unwrap_or_default()).collect()
}

/// The time of each of the plan's tests, or zero. Gives nothing if no time is known.
fn times_of_tests(known: &BTreeMap<String, ByName>, plan: &Plan) -> Option<Vec<Micros>> {
    let times = times_by_file(known, &plan.files);
    let time = |file: usize, entry| times[file].get(&entry).copied().unwrap_or(0);
    let is_any_known = times.iter().any(|times| !times.is_empty());
    is_any_known.then(|| plan.tests.iter().map(|test| time(test.id.file, test.id.entry)).collect::<Vec<_>>())
}
