//! The same work on many items, shared among the cores.

use std::sync::Mutex;

use cwt_core::lock;

/// Maps the items on up to `threads` threads, keeping their order. This thread is one of them.
pub fn in_parallel<T, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = threads.min(items.len()).min(crate::platform::cores());
    let items = Mutex::new(items.enumerate());
    let next = || lock(&items).next();
    let work_off = || std::iter::from_fn(next).map(|(position, item)| (position, work(item))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work_off)).collect();
        let mut results = work_off();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Maps the items on all cores, a few hundred at a time, so that the results need not all be held at once.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> impl Iterator<Item = R> {
    const AT_ONCE: usize = 256;
    /// With fewer, starting a thread could take longer than its work.
    const PER_THREAD: usize = 8;
    items.chunks(AT_ONCE).flat_map(move |chunk| in_parallel(chunk.iter(), chunk.len().div_ceil(PER_THREAD), &work))
}

#[test]
fn results_come_in_the_order_of_their_items() {
    for count in [0, 1, 9, 256, 1000] {
        let items: Vec<usize> = (0..count).collect();
        assert!(map_in_parallel(&items, |item| item * 2).eq((0..count).map(|item| item * 2)));
    }
}
