//! GitHub Actions' workflow commands: how to write one, and how to keep users' text from being taken for one.

use std::borrow::Cow;
use std::sync::LazyLock;

use cwt_core::text::{start_within, visible};

/// GitHub shows no more of a message than this.
const MAX_MESSAGE_BYTES: usize = 4000;

pub fn is_on_github() -> bool {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("GITHUB_ACTIONS").is_some_and(|it| it == "true"));
    *IS_ON
}

/// GitHub obeys a line that starts with `::` after any white space, and `##[` anywhere. There, a backslash goes into
/// each. Elsewhere the text stays as it is.
pub fn defused(text: &str) -> Cow<'_, str> {
    if !is_on_github() || !(text.contains("::") || text.contains("##[")) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        safe.extend([indent, if rest.starts_with("::") { "\\" } else { "" }, rest]);
    }
    Cow::Owned(safe.replace("##[", r"##\["))
}

/// `::LEVEL NAME=VALUE,…::MESSAGE`, as one line.
pub fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let escaped = |text: &str| visible(text).replace('%', "%25").replace('\n', "%0A");
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", escaped(value).replace(':', "%3A").replace(',', "%2C"));
    let kept = start_within(message, MAX_MESSAGE_BYTES);
    let ellipsis = if kept.len() < message.len() { "…" } else { "" };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!("::{level} {}::{}{ellipsis}\n", properties.join(","), escaped(kept))
}
