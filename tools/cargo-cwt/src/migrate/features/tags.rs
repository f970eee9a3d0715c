//! The tags that mean one thing to cucumber-rs and another to cwt.

use cwt_core::gherkin::ast::Document;
use cwt_core::gherkin::policy_tag::PolicyTag;

use super::lines::Lines;
use crate::migrate::file::Edits;

/// Tells whether the feature has an `@ignore`, which cucumber-rs ran like any other scenario.
/// `retries` is what a `@retry` without a number stood for, if that is known.
pub(super) fn port(document: &Document, retries: Option<i64>, lines: &Lines<'_>, edits: &mut Edits) -> bool {
    let mut has_ignore = false;
    for tag in document.titles().into_iter().flat_map(|title| &title.tags) {
        let before = lines.text(tag.location.line).chars().take(tag.location.column as usize - 1);
        let start = lines.range(tag.location.line).start + before.map(char::len_utf8).sum::<usize>();
        let name = &*tag.name;
        let range = start..start + tag.name.len();
        let (stem, delay) = name.split_once(".after(").unwrap_or((name, ""));
        if stem == "@retry" || stem.starts_with("@retry(") {
            match retries {
                _ if stem != "@retry" => edits.replace(range, stem),
                Some(count) => edits.replace(range, format!("@retry({count})")),
                None => edits.leave_to_user(start, "`@retry` took its number from the run.\nWrite it as `@retry(N)`."),
            }
            if !delay.is_empty() {
                let advice = "Set `retry-delay` in .config/cwt.toml, or give the step that waits `within = SECONDS`.";
                edits.leave_to_user(start, format!("this scenario is now retried with no delay.\n{advice}"));
            }
        } else if name == "@allow.skipped" {
            edits.leave_to_user(
                start,
                "`@allow.skipped` means nothing to cwt, where an undefined step always fails the run.\n\
                 Tag an unfinished scenario `@ignore`, or call `cwt::skip!()` in its step.",
            );
        }
        match PolicyTag::read(name) {
            Some(Ok(PolicyTag::Ignore)) if !std::mem::replace(&mut has_ignore, true) => edits.remark(
                start,
                "cwt leaves out what is tagged `@ignore`, and cucumber-rs did not.\n\
                 `include-ignored = true` in .config/cwt.toml keeps it in; remove that key if you meant to leave it out.",
            ),
            Some(Ok(PolicyTag::ExpectFail(_) | PolicyTag::Timeout(_))) => edits.leave_to_user(
                start,
                format!("`{name}` was an ordinary tag, and now changes the verdict.\nRename it, unless you want that."),
            ),
            _ => {}
        }
    }
    has_ignore
}
