//! Indents comments, which have no place in the tree, by the lines around them.

use super::white_space::{indent_of, indented, trim};

/// Where a line of Gherkin started, and where it starts now.
#[derive(Clone, Copy)]
struct Move {
    from: usize,
    to: usize,
}

/// Fills in the lines that have not been laid out, which are comments and blank lines.
///
/// A comment is indented as the next line is. But one that was level with something above it, and not with that next
/// line, stays level with it: a scenario's last step may have been commented out.
pub fn place(old: &[&str], laid_out: Vec<Option<String>>) -> Vec<String> {
    let move_of = |(old, new): (&&str, &Option<String>)| {
        let new = new.as_ref().filter(|new| !trim(new).is_empty())?;
        Some(Move { from: indent_of(old), to: indent_of(new) })
    };
    let moves: Vec<_> = old.iter().zip(&laid_out).map(move_of).collect();
    let mut upcoming = moves.iter().flatten().peekable();
    // The last line of each level that is still open, outermost first.
    let mut open: Vec<Move> = Vec::new();
    let mut lines = Vec::with_capacity(old.len());
    for ((old, new), own) in old.iter().zip(laid_out).zip(&moves) {
        if let Some(own) = own {
            upcoming.next();
            open.truncate(open.partition_point(|outer| outer.to < own.to));
            open.push(*own);
        }
        lines.push(new.unwrap_or_else(|| {
            let next = upcoming.peek().copied();
            let from = indent_of(old);
            // Nothing but the end of the file is level with `Feature:`.
            let above = open.iter().rev().filter(|line| line.to > 0 || next.is_none());
            let level_with = next.into_iter().chain(above).find(|line| line.from == from);
            indented(level_with.or(next).or(open.last()).map_or(0, |line| line.to), trim(old))
        }));
    }
    lines
}
