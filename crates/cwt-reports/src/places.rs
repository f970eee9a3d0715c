//! Makes the paths in a failure start at the workspace's root, as those of Rust code do.

use cwt_plan::names::joined;
use cwt_results::record::ActionResult;

/// The result without its attachments. `folder` is the package's, and `feature` the path of its scenario from there.
pub fn rebased(result: &ActionResult, folder: &str, feature: Option<&str>) -> ActionResult {
    let mut outcome = result.outcome.clone();
    for detail in outcome.details.iter_mut().filter(|_| !folder.is_empty()) {
        if let Some(feature) = feature {
            detail.message = rebased_text(&detail.message, folder, feature);
        }
        // A backtrace spells the files in the current folder from there, and all others in full.
        if let Some(frames) = &mut detail.backtrace {
            *frames = frames
                .replace("\n  at ./", &format!("\n  at {folder}/"))
                .replace("\n  at .\\", &format!("\n  at {folder}/"));
        }
    }
    ActionResult { outcome, attachments: Vec::new(), ..*result }
}

/// Puts `folder` before each `FEATURE:LINE`, which is in the errors of tables and doc strings, and in the spans of log lines.
pub fn rebased_text(message: &str, folder: &str, feature: &str) -> String {
    let from_root = joined(folder, feature);
    let mut text = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once(feature).filter(|_| !feature.is_empty()) {
        let has_line = after.strip_prefix(':').is_some_and(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || "/\\._-".contains(c));
        text.extend([before, if has_line && is_whole { &from_root } else { feature }]);
        rest = after;
    }
    text + rest
}
