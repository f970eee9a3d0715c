//! Checks that the shards among some streams make a whole.

use std::collections::{BTreeMap, BTreeSet};

use cwt_plan::{Identity, Part};
use cwt_results::saved::Stream;

/// How many missing shards are named.
const MAX_NAMED: usize = 20;

pub fn faults(streams: &[Stream]) -> Vec<String> {
    let mut groups: BTreeMap<Identity, Vec<(&Part, &str)>> = BTreeMap::new();
    for stream in streams {
        for suite in stream.runs.iter().flat_map(|run| &run.plan.suites).map(|suite| &suite.provenance) {
            let Some(part) = &suite.shard else { continue };
            // nextest starts no process for a target that has nothing in a shard, so its targets count as one.
            let group = match part.selection {
                Some(_) => suite.identity.clone(),
                None => Identity { platform: suite.identity.platform.clone(), ..Identity::default() },
            };
            groups.entry(group).or_default().push((part, &stream.name));
        }
    }
    let faults: BTreeSet<_> = groups.iter().filter_map(|(identity, parts)| fault(identity, parts)).collect();
    faults.into_iter().collect()
}

fn fault(identity: &Identity, parts: &[(&Part, &str)]) -> Option<String> {
    let (first, first_name) = parts.first()?;
    let of = Some(identity.to_string()).filter(|name| !name.is_empty()).map_or(String::new(), |it| format!(" of {it}"));
    if let Some((other, name)) = parts.iter().find(|(part, _)| part.count != first.count) {
        let (one, other) = (first.count, other.count);
        return Some(format!("the shards{of} do not fit: {first_name} is one of {one}, and {name} is one of {other}"));
    }
    if let Some((_, name)) = parts.iter().find(|(part, _)| part.durations != first.durations) {
        return Some(format!(
            "the shards{of} do not fit: {first_name} and {name} were dealt by different durations\n\
             give every shard the same file for --durations, or give none of them any"
        ));
    }
    if let Some((_, name)) = parts.iter().find(|(part, _)| part.selection != first.selection) {
        return Some(format!(
            "the shards{of} do not fit: {first_name} and {name} are parts of different selections\n\
             run every shard with the same features, paths and filters"
        ));
    }
    let missing = (1..=first.count).filter(|index| !parts.iter().any(|(part, _)| part.index == *index));
    let mut names: Vec<_> = missing.take(MAX_NAMED + 1).map(|index| format!("{index}/{}", first.count)).collect();
    names.get_mut(MAX_NAMED).into_iter().for_each(|name| *name = "more".to_owned());
    match &names[..] {
        [] => None,
        [one] => Some(format!("shard {one}{of} is missing")),
        [rest @ .., last] => Some(format!("shards {} and {last}{of} are missing", rest.join(", "))),
    }
}
