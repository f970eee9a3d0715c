//! Ports the Rust sources. Each pass edits by byte range, so that comments and layout stay, and then the file is
//! parsed again for the next.

mod accessors;
mod captures;
mod comparisons;
mod groups;
mod imports;
mod modules;
mod names;
mod patterns;
mod runs;
mod step_function;
mod steps;
mod survey;
mod syntax;
mod worlds;

use std::ops::Range;

use anyhow::Context;
use syn::spanned::Spanned;

use self::modules::Place;
use self::names::Names;
use self::survey::Survey;
pub use self::syntax::line_start_outside_tokens;
use super::features::Features;
use super::file::{Edits, File};
use super::packages::{Needs, Package};
use crate::walk::show;

struct SourceFile {
    file: File,
    tree: syn::File,
    /// The number of its package.
    package: usize,
    /// A file may be a module of several targets.
    places: Vec<Place>,
    names: Names,
}

impl SourceFile {
    fn text(&self) -> &str {
        &self.file.text
    }

    fn text_of(&self, node: &impl Spanned) -> &str {
        &self.file.text[range(node)]
    }

    fn shares_a_target_with(&self, other: &Self) -> bool {
        let is_shared = |place: &Place| other.places.iter().any(|theirs| theirs.target == place.target);
        self.file.path == other.file.path || self.places.iter().any(is_shared)
    }

    fn apply(&mut self, edits: Edits) -> anyhow::Result<()> {
        let before = self.file.text.clone();
        self.file.apply(edits);
        if self.file.text != before {
            let failed =
                || format!("porting {} gave code that is not Rust, which is a fault in cwt", show(&self.file.path));
            self.tree = syn::parse_str(&self.file.text).with_context(failed)?;
        }
        Ok(())
    }
}

fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// Gives the files, and what each package now needs.
pub fn port(packages: &[Package<'_>], features: &mut Features) -> anyhow::Result<(Vec<File>, Vec<Needs>)> {
    let mut sources = modules::read(packages)?;
    names::resolve(&mut sources, packages);
    sources.retain(|source| source.names.is_in_use());
    let survey = Survey::of(&sources);
    let mut needs: Vec<_> = packages.iter().map(|_| Needs::default()).collect();

    // This pass comes first because it turns closures into functions, whose bodies the next one ports.
    let edits = runs::port(&sources, packages, &survey, features, &mut needs);
    for (source, edits) in sources.iter_mut().zip(edits) {
        source.apply(edits)?;
    }
    for source in &mut sources {
        let (package, mut edits) = (&packages[source.package], Edits::default());
        worlds::port(source, &survey, &mut edits);
        comparisons::port(source, &mut edits);
        let doc_strings = steps::port(source, package, &survey, features, &mut needs[source.package], &mut edits);
        accessors::port(source, &survey, features, &doc_strings, &mut edits);
        source.apply(edits)?;
        source.apply(imports::port_paths(source))?;
    }
    for number in 0..sources.len() {
        let (source, package) = (&sources[number], &packages[sources[number].package]);
        let edits = imports::port_uses(source, &sources, package, &survey);
        sources[number].apply(edits)?;
    }
    Ok((sources.into_iter().map(|source| source.file).collect(), needs))
}
