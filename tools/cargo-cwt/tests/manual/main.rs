//! Keeps the repository's Markdown true: its links lead somewhere, and a newcomer can follow its first steps.

mod following;
mod links;

use std::path::Path;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}
