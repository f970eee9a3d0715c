//! Methods of iterators that do what the standard ones do, with a plain loop.

use super::adapters::{ConcatAll, ConcatMap, FollowedBy};

/// A `Vec` from these may have spare room, so what is kept for each step or scenario should come from `collect`.
#[expect(clippy::while_let_on_iterator, reason = "`for` would compile one more function, `into_iter`")]
pub trait Gather: Iterator + Sized {
    /// As `collect::<Vec<_>>()`.
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }

    /// As `map(convert).collect::<Vec<_>>()`.
    fn map_to_vec<T>(mut self, mut convert: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(convert(item));
        }
        items
    }

    /// As `items.extend(self)`.
    fn append_to(mut self, items: &mut Vec<Self::Item>) {
        while let Some(item) = self.next() {
            items.push(item);
        }
    }

    /// As `collect::<Result<Vec<_>, _>>()`.
    fn try_collect_vec<T, E>(mut self) -> Result<Vec<T>, E>
    where
        Self: Iterator<Item = Result<T, E>>,
    {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item?);
        }
        Ok(items)
    }

    /// As `flat_map`, but only forwards.
    fn concat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, expand: F) -> ConcatMap<Self, F, U::IntoIter> {
        ConcatMap { outer: self, expand, inner: None }
    }

    /// As `flatten`, but only forwards.
    fn concat_all(self) -> ConcatAll<Self, Self::Item>
    where
        Self::Item: IntoIterator,
    {
        self.concat_map(std::convert::identity)
    }

    /// As `chain`, but only forwards.
    fn followed_by<U: IntoIterator<Item = Self::Item>>(self, rest: U) -> FollowedBy<Self, U::IntoIter> {
        FollowedBy { first: self, rest: rest.into_iter(), is_first_done: false }
    }

    /// As `collect::<Vec<_>>().join(separator)`.
    fn join(mut self, separator: &str) -> String
    where
        Self::Item: AsRef<str>,
    {
        let (mut text, mut before) = (String::new(), "");
        while let Some(item) = self.next() {
            text.push_str(before);
            text.push_str(item.as_ref());
            before = separator;
        }
        text
    }
}

impl<I: Iterator> Gather for I {}

#[cfg(test)]
mod tests {
    use super::Gather;

    #[test]
    fn joins_as_a_slice_does() {
        for words in [&[][..], &[""], &["a"], &["", ""], &["", "a", "", "b"]] {
            assert_eq!(words.iter().join(", "), words.join(", "));
        }
    }

    #[test]
    fn stops_at_the_first_error() {
        let mut results = [Ok(1), Err("first"), Err("second")].into_iter();
        assert_eq!(results.by_ref().try_collect_vec(), Err("first"));
        assert_eq!(results.collect_vec(), [Err("second")]);
        assert_eq!([Ok::<_, ()>(1), Ok(2)].into_iter().try_collect_vec(), Ok(vec![1, 2]));
    }
}
