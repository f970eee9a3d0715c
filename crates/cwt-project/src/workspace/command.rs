//! The command that starts this program again.

use std::collections::BTreeSet;

use super::layout::{Layout, program_name};
use super::manifest::{Manifest, TargetKind};
use super::package::Workspace;

impl Workspace {
    /// A shell command that cwt's arguments can follow, such as `cargo test -p a --test bdd --`. If cargo has not
    /// started the program as a target of this package, it is the program's own path.
    pub fn rerun_command(&self) -> String {
        let layout = Layout::of_this_program();
        match self.manifest().and_then(|manifest| cargo_command(manifest, &layout)) {
            Some(words) => words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "),
            None => shell_word(&layout.program.to_string_lossy()),
        }
    }

    /// Whether [`rerun_command`](Self::rerun_command) may lack cargo features that this program was built with.
    pub fn may_lack_features(&self) -> bool {
        let layout = Layout::of_this_program();
        self.manifest().is_some_and(|manifest| {
            let features = || layout.features(manifest.package_name()?);
            manifest.has_features() && cargo_command(manifest, &layout).is_some() && features().is_none()
        })
    }
}

fn cargo_command(manifest: &Manifest, layout: &Layout) -> Option<Vec<String>> {
    let package = manifest.package_name().filter(|name| std::env::var("CARGO_PKG_NAME").as_deref() == Ok(name))?;
    let (kind, target) = layout.possible_kinds.iter().find_map(|&kind| {
        // libtest would take cwt's arguments for name filters, and pass with nothing run.
        let target = manifest.target(kind, &program_name())?;
        (kind == TargetKind::Example || !target.has_harness).then_some((kind, target))
    })?;
    let verb = if kind == TargetKind::Example { "run" } else { "test" };
    let kind_flag = format!("--{}", kind.key());
    let mut words = vec!["cargo", verb, "-p", package, &kind_flag, &target.name];
    let built_with = layout.features(package);
    let mut defaults = manifest.default_features();
    if !defaults.is_empty() && built_with.as_ref().is_some_and(|all| all.iter().all(|feature| feature != "default")) {
        words.push("--no-default-features");
        defaults.clear();
    }
    let added = built_with.iter().flatten().filter(|feature| !defaults.contains(feature.as_str()));
    let features: BTreeSet<_> = added.chain(&target.required_features).collect();
    words.extend(features.into_iter().flat_map(|feature| ["--features", feature]));
    words.extend(layout.triple().into_iter().flat_map(|triple| ["--target", triple]));
    match layout.profile() {
        Some("release") => words.push("--release"),
        Some(profile) => words.extend(["--profile", profile]),
        None => {}
    }
    words.push("--");
    Some(words.into_iter().map(String::from).collect())
}

/// Quotes a word for the shell, if it needs that.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.escape_debug().to_string(), String::from)
}
