//! Ports the Rust sources. Each pass edits by byte range, so that comments and layout stay, and then the file is
//! parsed again for the next.

mod accessors;
mod captures;
mod comparisons;
mod declarations;
mod groups;
mod imports;
mod macros;
mod modules;
mod names;
mod paths;
mod patterns;
mod polling;
mod resolving;
mod runs;
mod source_file;
mod step_function;
mod steps;
mod survey;
mod syntax;
mod threads;
mod worlds;

use self::source_file::SourceFile;
use self::survey::Survey;
pub use self::syntax::line_start_outside_tokens;
use super::features::Features;
use super::file::{Edits, File};
use super::packages::{Needs, Package};

/// Gives the files, and what each package now needs.
pub fn port(packages: &[Package<'_>], features: &mut Features) -> anyhow::Result<(Vec<File>, Vec<Needs>)> {
    let mut sources = modules::read(packages)?;
    resolving::resolve(&mut sources, packages);
    // A helper that polls may be in a file that names nothing of cucumber-rs.
    let polling = polling::functions(&sources);
    sources.retain(|source| source.names.is_in_use());
    let survey = Survey::of(&sources);
    let mut needs: Vec<_> = packages.iter().map(|_| Needs::default()).collect();

    // This pass comes first because it gives types to the parameters of closures, whose bodies a later one ports.
    let edits = runs::port(&sources, packages, &survey, features, &mut needs)?;
    apply(&mut sources, edits)?;

    let mut port_steps = |source: &SourceFile| {
        let package = &packages[source.package];
        let mut edits = Edits::default();
        comparisons::port(source, &mut edits);
        let doc_strings = steps::port(source, package, &survey, features, &mut needs[source.package], &mut edits);
        accessors::port(source, &survey, features, &doc_strings, &mut edits);
        edits
    };
    // The steps that macros make are ported in their expansions, and then all others where they stand.
    let edits = macros::port(&sources, &mut |expansion| {
        let mut edits = port_steps(expansion);
        threads::check(expansion, &|_| false, &mut edits);
        edits
    });
    apply(&mut sources, edits)?;
    for source in &mut sources {
        let mut edits = port_steps(source);
        worlds::port(source, &survey, &mut edits);
        source.apply(edits)?;
    }

    // Only now is it known which definition answers each step.
    for source in &mut sources {
        let mut edits = Edits::default();
        threads::check(source, &|function| features.is_always_followed_by(function, &polling), &mut edits);
        source.apply(edits)?;
    }

    // Paths and imports come last, since the passes above remove most of what named cucumber-rs.
    for source in &mut sources {
        source.apply(paths::port(source, &mut needs[source.package]))?;
    }
    for number in 0..sources.len() {
        let source = &sources[number];
        let package = &packages[source.package];
        let edits = imports::port_uses(source, &sources, package, &survey);
        sources[number].apply(edits)?;
    }
    Ok((sources.into_iter().map(|source| source.file).collect(), needs))
}

fn apply(sources: &mut [SourceFile], edits: Vec<Edits>) -> anyhow::Result<()> {
    sources.iter_mut().zip(edits).try_for_each(|(source, edits)| source.apply(edits))
}
