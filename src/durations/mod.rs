//! How long scenarios took before, and what follows from that.
//!
//! There are two sources: this machine's `history`, and the `report` that `--durations` names. Either decides the `order`
//! in which scenarios start. Only the report decides the `shards`, on which several machines must agree.

mod balance;
mod history;
mod order;
mod report;
mod shards;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use cwt_plan::{FeatureFile, Plan, ScenarioKey};
use serde::{Deserialize, Serialize};

pub use self::history::History;
pub use self::order::longest_first;
pub use self::shards::ShardTimes;

type Micros = u64;

/// No real time comes near this, and with it no sum of times can overflow.
const LONGEST: Micros = 1 << 40;

fn micros(duration: Duration) -> Micros {
    duration.as_micros().min(LONGEST.into()) as Micros
}

/// The times of some of a file's scenarios, by their places among its entries.
type ByEntry = BTreeMap<usize, Micros>;

/// The same in a form that outlasts edits of the file, in the order of the keys.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct ByKey(Vec<(ScenarioKey, Micros)>);

impl ByKey {
    fn of(times: &ByEntry, file: &FeatureFile) -> Self {
        let keys = file.keys();
        let mut times: Vec<_> = times.iter().map(|(entry, time)| (keys[*entry].clone(), *time)).collect();
        times.sort();
        Self(times)
    }

    /// A scenario that has been edited keeps its time if its name alone tells it from the others.
    fn by_entry(&self, file: &FeatureFile) -> ByEntry {
        let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, entry) in file.entries.iter().enumerate() {
            namesakes.entry(&entry.header.name).or_default().push(place);
        }
        // The keys may need the file to be parsed again, and most files can do without them.
        let by_key = LazyCell::new(|| file.keys().into_iter().zip(0..).collect::<HashMap<_, usize>>());
        let mut found = ByEntry::new();
        for of_name in self.0.chunk_by(|(one, _), (other, _)| one.name == other.name) {
            for (key, time) in of_name {
                let entry = match (of_name, namesakes.get(key.name.as_str()).map(Vec::as_slice)) {
                    (_, None) => None,
                    ([_], Some([only])) => Some(only),
                    _ => by_key.get(key),
                };
                found.extend(entry.map(|entry| (*entry, LONGEST.min(*time))));
            }
        }
        found
    }
}

/// `known` has the times by the label of their file.
fn times_by_file(known: &BTreeMap<String, ByKey>, files: &[FeatureFile]) -> Vec<ByEntry> {
    let times = |file: &FeatureFile| known.get(&file.label()).map(|times| times.by_entry(file));
    files.iter().map(|file| times(file).unwrap_or_default()).collect()
}

/// The time of each of the plan's tests, or zero. `None` if no time is known.
fn times_of_tests(known: &BTreeMap<String, ByKey>, plan: &Plan) -> Option<Vec<Micros>> {
    let times = times_by_file(known, &plan.files);
    let time = |file: usize, entry| times[file].get(&entry).copied().unwrap_or(0);
    let is_any_known = times.iter().any(|times| !times.is_empty());
    is_any_known.then(|| plan.tests.iter().map(|test| time(test.id.file, test.id.entry)).collect::<Vec<_>>())
}
