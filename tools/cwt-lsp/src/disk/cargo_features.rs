//! The cargo features that a test program was built with. The program cannot tell, but cargo's fingerprint of it does.
//!
//! That file is no stable interface. Where it cannot be read, the target keeps its default features.

use std::collections::BTreeSet;
use std::path::Path;

use cargo_platform::Cfg;

use crate::project::Target;

/// Gives the target the features of this build of it, both for reading its source and for running it.
pub fn adopt(target: &mut Target, executable: &Path) {
    let Some(mut features) = read(&target.package, executable) else { return };
    // The manifest may have lost one since.
    features.retain(|feature| target.declared_features.contains(feature));
    let lacks_defaults = target.declared_features.contains("default") && !features.contains("default");
    let added = features.iter().filter(|feature| lacks_defaults || !target.default_features.contains(*feature));
    target.feature_flags = added.map(|feature| format!("--features={feature}")).collect();
    let is_off =
        |cfg: &Cfg| matches!(cfg, Cfg::KeyPair(key, name) if key.as_str() == "feature" && !features.contains(name));
    if lacks_defaults {
        target.feature_flags.push("--no-default-features".to_owned());
        target.source.cfg.retain(|cfg| !is_off(cfg));
    }
    target.source.cfg.extend(features.iter().filter_map(|feature| format!("feature = {feature:?}").parse().ok()));
}

/// The program `PROFILE/deps/NAME-HASH` has its fingerprint in `PROFILE/.fingerprint/PACKAGE-HASH/`.
fn read(package: &str, executable: &Path) -> Option<BTreeSet<String>> {
    let (_, hash) = executable.file_stem()?.to_str()?.rsplit_once('-')?;
    let folder = executable.parent()?.with_file_name(".fingerprint").join(format!("{package}-{hash}"));
    let mut paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let path = paths.find(|path| path.extension().is_some_and(|extension| extension == "json") && path.is_file())?;
    let fingerprint: serde_json::Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    // The list is itself JSON, inside a string.
    serde_json::from_str(fingerprint["features"].as_str()?).ok()
}
