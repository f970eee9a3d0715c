//! Compares the rows of a table.

use super::any_order;
use super::bindings::Bindings;
use super::pattern::Pattern;
use super::scope::Scope;
use super::sequence::{self, Item, Slot};
use super::syntax::{GAP, without_captures};
use crate::argument::actual_cell::ActualCell;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    AsWritten,
    Any,
}

pub struct Row<'a>(pub Vec<Pattern<'a>>);

fn cell_fits(pattern: &Pattern<'_>, cell: &ActualCell, bindings: &mut Bindings) -> bool {
    match pattern.text() {
        Some(text) => cell.is(&text),
        None => pattern.fits(&cell.text, bindings),
    }
}

impl Item for Row<'_> {
    type Actual = Vec<ActualCell>;

    fn fits(&self, actual: &Self::Actual, bindings: &mut Bindings) -> bool {
        self.0.len() == actual.len()
            && bindings.only_if(|bindings| self.0.iter().zip(actual).all(|(own, cell)| cell_fits(own, cell, bindings)))
    }

    fn likeness(&self, actual: &Self::Actual) -> usize {
        self.0.iter().zip(actual).filter(|(own, cell)| cell_fits(own, cell, &mut Bindings::default())).count()
    }

    fn key(&self) -> String {
        self.0.iter().map(|cell| cell.written).collect::<Vec<_>>().join("|")
    }

    fn key_of(actual: &Self::Actual) -> String {
        actual.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join("|")
    }
}

/// Gives `None` if the actual rows fit, and otherwise respells them.
pub fn compare(
    written: &[Vec<String>],
    actual: &[Vec<ActualCell>],
    order: Order,
    scope: &Scope<'_>,
    bindings: &mut Bindings,
) -> Result<Option<Vec<Vec<String>>>, String> {
    let expected: Vec<_> = written.iter().map(|cells| row(cells, scope)).collect::<Result<_, _>>()?;
    if sequence::fits(&expected, actual, bindings) {
        return Ok(None);
    }
    let sorted = (order == Order::Any).then(|| any_order::in_order_of(&expected, actual));
    if sorted.as_ref().is_some_and(|sorted| sequence::fits(&expected, sorted, bindings)) {
        return Ok(None);
    }
    let actual = sorted.as_deref().unwrap_or(actual);
    let slots = sequence::arrange(&expected, actual, bindings);
    let respell = |slot| match slot {
        Slot::Gap(at) => Ok(written[at].clone()),
        Slot::Pair(at, other) => Ok(respell(expected[at].as_ref(), &actual[other], scope, bindings)),
        Slot::Extra { like, actual: other } => {
            let like: Vec<_> = like.iter().flat_map(|at| &written[*at]).map(|cell| without_captures(cell)).collect();
            Ok(respell(row(&like, scope)?.as_ref(), &actual[other], scope, &mut Bindings::default()))
        }
    };
    slots.into_iter().map(respell).collect::<Result<_, _>>().map(Some)
}

/// A gap has `${...}` in its first cell, and that or nothing in the others.
fn row<'a>(cells: &'a [String], scope: &'a Scope<'_>) -> Result<Option<Row<'a>>, String> {
    let is_gap = cells.first().is_some_and(|first| first == GAP) && cells.iter().all(|it| it == GAP || it.is_empty());
    if is_gap && !scope.is_exact() {
        return Ok(None);
    }
    cells.iter().map(|cell| Pattern::new(cell, scope)).collect::<Result<_, _>>().map(|cells| Some(Row(cells)))
}

fn respell(like: Option<&Row<'_>>, actual: &[ActualCell], scope: &Scope<'_>, bindings: &mut Bindings) -> Vec<String> {
    let cell = |(column, cell): (usize, &ActualCell)| match like.and_then(|row| row.0.get(column)) {
        Some(pattern) if cell_fits(pattern, cell, bindings) => pattern.written.to_owned(),
        Some(pattern) => pattern.respell(&cell.text, scope, bindings),
        None => scope.spelled(&cell.text),
    };
    actual.iter().enumerate().map(cell).collect()
}
