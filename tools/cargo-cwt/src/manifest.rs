//! A `Cargo.toml` that can be edited, keeping its comments, its layout and its line ends.

use std::path::{Path, PathBuf};

use anyhow::Context;
use toml_edit::DocumentMut;

use crate::walk::show;

pub struct Manifest {
    pub path: PathBuf,
    /// The text as it was read, without a byte-order mark.
    pub original: String,
    pub document: DocumentMut,
}

impl Manifest {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let cannot_read = || format!("cannot read {}", show(path));
        let text = std::fs::read_to_string(path).with_context(cannot_read)?;
        let original = text.trim_start_matches('\u{feff}').to_owned();
        Ok(Self { path: path.to_owned(), document: original.parse().with_context(cannot_read)?, original })
    }

    /// The text with the edits. toml_edit ends every line with a bare line feed.
    pub fn text(&self) -> String {
        let text = self.document.to_string();
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }
}
