//! An outline's `<placeholders>`.

/// The text inside each innermost pair of angle brackets.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('<').skip(1).filter_map(|after| Some(after.split_once('>')?.0))
}
