//! Comparing a table with what really happened.

use std::collections::HashMap;

use similar::{Algorithm, DiffTag};

use super::Table;

type Rows = Vec<Vec<String>>;

impl Table {
    /// Checks that `actual` holds the rows below the header, in the same order.
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(1, &collect(actual));
    }

    /// Checks that `actual` holds the rows below the header, each as often, in any order.
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(1, &in_order_of(self.data_rows(), collect(actual)));
    }

    /// As [`assert_rows`](Self::assert_rows), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(0, &collect(actual));
    }

    /// As [`assert_rows_in_any_order`](Self::assert_rows_in_any_order), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(0, &in_order_of(self.raw(), collect(actual)));
    }

    #[track_caller]
    fn assert_from(&self, first_row: usize, actual: &[Vec<String>]) {
        let (header, expected) = self.raw().split_at(first_row.min(self.row_count()));
        if expected == actual {
            return;
        }
        let mut marked: Vec<_> = header.iter().map(|row| (' ', row)).collect();
        // The search for the shortest diff is quadratic, so huge tables settle for a longer one.
        let deadline = std::time::Instant::now().checked_add(std::time::Duration::from_secs(2));
        for change in similar::capture_diff_slices_deadline(Algorithm::Myers, expected, actual, deadline) {
            let (tag, old, new) = change.as_tag_tuple();
            marked.extend(expected[old].iter().map(|row| (if tag == DiffTag::Equal { ' ' } else { '-' }, row)));
            marked.extend(actual[new].iter().filter(|_| tag != DiffTag::Equal).map(|row| ('+', row)));
        }
        let (marks, rows): (Vec<_>, Vec<_>) = marked.into_iter().unzip();
        let lines: Vec<_> =
            marks.iter().zip(crate::text::aligned(&rows)).map(|(mark, row)| format!("{mark} {row}")).collect();
        panic!("{}\n{}", self.error(0, 0, "the rows differ (- expected, + actual)"), lines.join("\n"));
    }
}

fn collect(rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>) -> Rows {
    rows.into_iter().map(|row| row.into_iter().map(|cell| cell.to_string()).collect()).collect()
}

/// Sorts `actual` so that the rows which `expected` has come in its order, and the rest last.
fn in_order_of(expected: &[Vec<String>], mut actual: Rows) -> Rows {
    let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, row) in expected.iter().enumerate().rev() {
        positions.entry(row).or_default().push(position);
    }
    actual.sort_by_cached_key(|row| positions.get_mut(row).and_then(Vec::pop).unwrap_or(usize::MAX));
    actual
}
