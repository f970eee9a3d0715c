//! The paths of features that a program has in memory. Test names, reports and arguments use them as any other.

use cwt_core::diagnostic::{Diagnostic, clip};

use super::names::is_feature_name;

const PREFIX: &str = "memory:";

/// The path of the feature with this name, as `memory:prices.feature`.
pub fn path_in_memory(name: &str) -> Result<String, Diagnostic> {
    if name.is_empty() || name.contains(|it: char| it == ':' || it.is_control()) {
        let problem = Diagnostic::error(format!("{:?} cannot be the name of a feature from memory", clip(name)));
        return Err(problem.help("give `text` a name on one line, with no `:` in it"));
    }
    Ok(format!("{PREFIX}{name}{}", if is_feature_name(name) { "" } else { ".feature" }))
}

/// Whether this path is that of a feature from memory.
pub fn is_in_memory(path: &str) -> bool {
    path.starts_with(PREFIX)
}
