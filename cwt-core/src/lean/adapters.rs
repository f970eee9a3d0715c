//! Iterator adapters that have only `next`. The standard ones have a dozen more methods of their own, which are compiled too.

/// See [`super::Gather::concat_all`].
pub type ConcatAll<I, Part> = ConcatMap<I, fn(Part) -> Part, <Part as IntoIterator>::IntoIter>;

/// See [`super::Gather::concat_map`].
#[derive(Clone)]
pub struct ConcatMap<I, F, Inner> {
    pub(super) outer: I,
    pub(super) expand: F,
    pub(super) inner: Option<Inner>,
}

impl<I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U> Iterator for ConcatMap<I, F, U::IntoIter> {
    type Item = U::Item;

    fn next(&mut self) -> Option<U::Item> {
        loop {
            if let Some(inner) = &mut self.inner
                && let item @ Some(_) = inner.next()
            {
                return item;
            }
            self.inner = Some((self.expand)(self.outer.next()?).into_iter());
        }
    }
}

/// See [`super::Gather::followed_by`].
#[derive(Clone)]
pub struct FollowedBy<A, B> {
    pub(super) first: A,
    pub(super) rest: B,
    pub(super) is_first_done: bool,
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for FollowedBy<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        if !self.is_first_done
            && let item @ Some(_) = self.first.next()
        {
            return item;
        }
        self.is_first_done = true;
        self.rest.next()
    }
}

#[cfg(test)]
mod tests {
    use crate::lean::Gather;

    #[test]
    fn empty_parts_end_nothing() {
        let parts = [&[][..], &[1, 2], &[], &[], &[3], &[]];
        assert_eq!(parts.into_iter().concat_all().copied().collect_vec(), [1, 2, 3]);
        assert_eq!((0..4).concat_map(|count| 0..count).collect_vec(), [0, 0, 1, 0, 1, 2]);
        assert_eq!((0..0).followed_by([1, 2]).followed_by(None).followed_by([3]).collect_vec(), [1, 2, 3]);
    }

    #[test]
    fn the_first_part_is_not_asked_again_once_it_has_ended() {
        let mut answers = [Some(1), None, Some(9)].into_iter();
        assert_eq!(std::iter::from_fn(|| answers.next()?).followed_by([2, 3]).collect_vec(), [1, 2, 3]);
    }
}
