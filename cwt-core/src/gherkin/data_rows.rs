//! `@examples(FILE)`: the rows of Examples that come from a file.
//!
//! A scenario is known by its line. So such rows get numbers that go on from the feature's last line, and
//! [`Examples::place_in_file`] gives the place that users see.

use super::ast::{Cell, Document, Examples, Row, RowFile, Tag};
use super::policy_tag::PolicyTag;

impl Tag {
    /// The file that it names, if it is `@examples(FILE)`.
    pub fn data_file(&self) -> Option<&str> {
        if let Some(Ok(PolicyTag::Examples(name))) = PolicyTag::read(&self.name) { Some(name) } else { None }
    }
}

/// Gives each Examples that has no table the rows of its file, if the source has that.
pub(super) fn attach(document: &mut Document) {
    let source = &document.source;
    let Some(feature) = document.feature.as_mut().filter(|_| !source.data_files.is_empty()) else { return };
    let mut lines_before = source.text.lines().count() as u32;
    let scenarios = [&mut feature.body].into_iter().chain(&mut feature.rules).flat_map(|it| &mut it.scenarios);
    for Examples { title, rows, file } in scenarios.flat_map(|it| &mut it.examples).filter(|it| it.rows.is_empty()) {
        let named =
            |tag: &Tag| Some((tag.location, source.data_files.iter().find(|it| Some(&*it.name) == tag.data_file())?));
        let Some((of_tag, data)) = title.tags.iter().find_map(named) else { continue };
        for (line, values) in &data.rows {
            let mut location = title.location;
            if !rows.is_empty() {
                location.line = lines_before + line;
            }
            // What is wrong with a cell is shown at the tag.
            let cells = values.iter().map(|value| Cell { location: of_tag, value: value.clone() }).collect();
            rows.push(Row { location, cells, has_trailing_text: false });
        }
        *file = Some(RowFile { path: source.path_beside(&data.name).into(), lines_before });
        lines_before += data.rows.last().map_or(0, |(line, _)| *line);
    }
}
