//! Deals times to shards so that the longest shard is short. All machines get the same result, since it uses no floats.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Micros;

/// The longest shard is left as it is once it is over the mean by less than one part in this many.
const TOLERANCE: Micros = 50;

/// Each round shortens a longest shard. A few are nearly always enough.
const MOST_ROUNDS: usize = 100;

#[derive(Default, Clone)]
struct Shard {
    load: Micros,
    /// Each has its time and its place in the input.
    items: Vec<(Micros, usize)>,
}

/// The shard, from 0, of each of the `known` times, and then of `unknown` more that are taken to be of the mean length.
pub fn balance(known: &[Micros], unknown: usize, count: usize) -> Vec<usize> {
    let mut shards = vec![Shard::default(); count.min(known.len() + unknown)];
    // Without a least time, the quickest would all go to one shard.
    let mut items: Vec<_> = known.iter().map(|time| (*time).max(1)).zip(0..).collect();
    items.sort_by_key(|(time, _)| Reverse(*time));
    let total: Micros = items.iter().map(|(time, _)| time).sum();
    deal_to_shortest(&mut shards, items);
    let mean_load = total / count as Micros;
    for _ in 0..MOST_ROUNDS {
        if shorten_longest(&mut shards, mean_load + mean_load / TOLERANCE).is_none() {
            break;
        }
    }
    let mean_time = (total / known.len().max(1) as Micros).max(1);
    deal_to_shortest(&mut shards, (known.len()..known.len() + unknown).map(|place| (mean_time, place)).collect());
    let mut dealt = vec![0; known.len() + unknown];
    for (number, shard) in shards.iter().enumerate() {
        shard.items.iter().for_each(|(_, place)| dealt[*place] = number);
    }
    dealt
}

fn deal_to_shortest(shards: &mut [Shard], items: Vec<(Micros, usize)>) {
    let mut shortest: BinaryHeap<_> = shards.iter().map(|shard| shard.load).zip(0_usize..).map(Reverse).collect();
    for item in items {
        let Some(mut top) = shortest.peek_mut() else { return };
        let Reverse((load, number)) = &mut *top;
        *load += item.0;
        shards[*number].load = *load;
        shards[*number].items.push(item);
    }
}

/// Makes the best exchange of one item of the longest shard for one of another shard, or for none.
///
/// Dealing alone can be a third over the ideal when there are few items: 3, 3, 2, 2, 2 in two shards gives 7 and 5.
fn shorten_longest(shards: &mut [Shard], good_enough: Micros) -> Option<()> {
    let longest = (0..shards.len()).max_by_key(|number| shards[*number].load)?;
    let from = &shards[longest];
    let mut best = None;
    let mut to_beat = Some(from.load).filter(|load| *load > good_enough)?;
    for (other, to) in shards.iter().enumerate() {
        for (given, (time_given, _)) in from.items.iter().enumerate() {
            // The place after the last item stands for taking none.
            for (taken, time_taken) in to.items.iter().map(|(time, _)| *time).chain([0]).enumerate() {
                let moved = time_given.saturating_sub(time_taken);
                let longer = (from.load - moved).max(to.load + moved);
                if longer < to_beat {
                    to_beat = longer;
                    best = Some((other, given, taken, moved));
                }
            }
        }
    }
    let (other, given, taken, moved) = best?;
    let [from, to] = shards.get_disjoint_mut([longest, other]).ok()?;
    match to.items.get_mut(taken) {
        Some(item) => std::mem::swap(item, &mut from.items[given]),
        None => to.items.push(from.items.remove(given)),
    }
    from.load -= moved;
    to.load += moved;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(times: &[Micros], dealt: impl Iterator<Item = usize>, count: usize) -> Micros {
        let mut loads = vec![0; count];
        times.iter().zip(dealt).for_each(|(time, shard)| loads[shard] += time);
        loads.into_iter().max().unwrap()
    }

    /// Tries every deal.
    fn ideal(times: &[Micros], count: usize) -> Micros {
        let deal = |number: usize| (0..times.len() as u32).map(move |place| number / count.pow(place) % count);
        (0..count.pow(times.len() as u32 - 1)).map(|number| longest(times, deal(number), count)).min().unwrap()
    }

    #[test]
    fn the_longest_shard_is_within_a_tenth_of_the_ideal() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut cases =
            vec![(vec![3, 3, 2, 2, 2], 2), (vec![5, 5, 4, 4, 3, 3, 3], 3), (vec![7, 7, 6, 6, 5, 5, 4, 4, 4], 4)];
        for _ in 0..200 {
            let least = [1, 300][rng.usize(..2)];
            cases.push(((0..rng.usize(1..9)).map(|_| rng.u64(least..1000)).collect(), rng.usize(1..5)));
        }
        for (times, count) in cases {
            let times: Vec<_> = times.iter().map(|time| time * 1000).collect();
            let reached = longest(&times, balance(&times, 0, count).into_iter(), count);
            assert!(reached * 10 <= ideal(&times, count) * 11, "{times:?} in {count} gives {reached}");
        }
    }

    #[test]
    fn unknown_and_instant_scenarios_are_spread() {
        assert_eq!(balance(&[0; 4], 0, 2), [0, 1, 0, 1]);
        assert_eq!(balance(&[90, 10], 3, 2), [0, 1, 1, 1, 0]);
        assert_eq!(balance(&[5], 1, usize::MAX), [0, 1]);
    }
}
