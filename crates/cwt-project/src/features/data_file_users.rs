//! From a data file to the features that take rows from it.

use std::path::{Path, PathBuf};

use cwt_core::source::Source;

use super::data_files::{data_files_of, parse};
use super::names::is_feature;
use super::text;

/// A feature that names a data file.
pub struct User {
    /// The feature's path.
    pub feature: PathBuf,
    /// For each row: its line in the data file, and the number that selects it. There are none if the feature has an error.
    pub rows: Vec<(u32, u32)>,
}

/// They are in the file's folder, or in one above.
pub fn users_of(data_file: &Path) -> Vec<User> {
    let entries =
        data_file.ancestors().skip(1).flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten().flatten());
    let mut features: Vec<_> = entries.map(|entry| entry.path()).filter(|path| is_feature(path)).collect();
    features.sort();
    features.into_iter().filter_map(|feature| user(feature, data_file)).collect()
}

fn user(feature: PathBuf, data_file: &Path) -> Option<User> {
    let text = text::read(&feature, "").ok().filter(|text| text.contains("@examples("))?;
    let (document, _) = parse(&feature, &Source::new(&feature.file_name()?.to_string_lossy(), text));
    let all = document.backgrounds_and_scenarios().flat_map(|outline| &outline.examples);
    let places =
        all.flat_map(|it| it.body().iter().filter_map(|row| Some((it.place_in_file(row)?, row.location.line))));
    let own = places.filter(|((name, _), _)| feature.with_file_name(&**name) == data_file);
    let rows = own.map(|((_, line), number)| (line, number)).collect();
    data_files_of(&feature, &document).iter().any(|named| named == data_file).then_some(User { feature, rows })
}
