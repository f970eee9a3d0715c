//! The tags that change how a scenario is run. The runner and the lints both read this table.

use std::time::Duration;

use crate::number::{TOO_LARGE, whole_number};

/// What a tag asks of the runner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PolicyTag<'t> {
    /// `@ignore` or `@ignore(reason)`
    Ignore,
    /// `@expect-fail` or `@expect-fail(reason)`, with the reason.
    ExpectFail(&'t str),
    /// `@examples(prices.csv)`, with the file's name.
    Examples(&'t str),
    /// `@no-mutate`
    NoMutate,
    /// `@serial`
    Serial,
    /// `@lock(db,mail)`, with the names as they are written, commas included.
    Lock(&'t str),
    /// `@timeout(2.5)`
    Timeout(Duration),
    /// `@retry(2)`
    Retry(u32),
}

/// What a policy tag has in its parentheses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value {
    /// The tag works alone, and may have a remark for the reader.
    Optional,
    Names,
    Number,
}

/// One row of the table.
pub(crate) struct Definition {
    /// The name, without its `@`.
    pub name: &'static str,
    pub value: Value,
    pub example: &'static str,
    /// Takes the text in the parentheses, and gives the tag or what was expected.
    read: fn(&str) -> Result<PolicyTag<'_>, String>,
}

/// Each policy tag, as it might be written.
pub fn examples<'t>() -> impl Iterator<Item = &'t str> {
    DEFINITIONS.iter().map(|definition| definition.example)
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    Definition { name: "ignore", value: Value::Optional, example: "@ignore", read: |_| Ok(PolicyTag::Ignore) },
    Definition {
        name: "expect-fail",
        value: Value::Optional,
        example: "@expect-fail",
        read: |reason| Ok(PolicyTag::ExpectFail(reason)),
    },
    Definition {
        name: "examples",
        value: Value::Names,
        example: "@examples(rows.csv)",
        read: |name| Ok(PolicyTag::Examples(name)),
    },
    Definition { name: "no-mutate", value: Value::Optional, example: "@no-mutate", read: |_| Ok(PolicyTag::NoMutate) },
    Definition { name: "serial", value: Value::Optional, example: "@serial", read: |_| Ok(PolicyTag::Serial) },
    Definition { name: "lock", value: Value::Names, example: "@lock(db)", read: |names| Ok(PolicyTag::Lock(names)) },
    Definition {
        name: "timeout",
        value: Value::Number,
        example: "@timeout(2.5)",
        read: |limit| seconds(limit).map(PolicyTag::Timeout),
    },
    Definition {
        name: "retry",
        value: Value::Number,
        example: "@retry(2)",
        read: |count| whole_number(count).map(PolicyTag::Retry),
    },
];

impl<'t> PolicyTag<'t> {
    /// `None` means an ordinary tag. If the value cannot be read, the error says what was expected.
    pub fn read(tag: &'t str) -> Option<Result<Self, String>> {
        let [b'@', initial, ..] = *tag.as_bytes() else { return None };
        for definition in DEFINITIONS {
            if definition.name.as_bytes()[0] == initial
                && let Some(rest) = tag[1..].strip_prefix(definition.name)
                && let Some(result) = definition.read_after_name(rest)
            {
                return Some(result);
            }
        }
        None
    }
}

impl Definition {
    fn read_after_name<'t>(&self, rest: &'t str) -> Option<Result<PolicyTag<'t>, String>> {
        let Some(opened) = rest.strip_prefix('(') else {
            // Without its value, a tag such as `@timeout` is an ordinary one, which suites use for their own ends.
            return (rest.is_empty() && self.value == Value::Optional).then(|| (self.read)(""));
        };
        Some(match opened.strip_suffix(')') {
            closed if self.value == Value::Optional => (self.read)(closed.unwrap_or(opened)),
            Some(value) if !value.is_empty() && !value.contains(')') => (self.read)(value),
            _ => Err(format!("expected a value in parentheses, as in {}", self.example)),
        })
    }
}

/// Reads a time limit such as `2.5`, or says what was expected.
pub fn seconds(value: &str) -> Result<Duration, String> {
    match value.parse().map(|seconds: f64| (seconds, Duration::try_from_secs_f64(seconds))) {
        Ok((_, Ok(limit))) if !limit.is_zero() => Ok(limit),
        Ok((seconds, Err(_))) if seconds > 0.0 => Err(TOO_LARGE.into()),
        _ => Err("expected a number of seconds above 0, such as 2.5".into()),
    }
}
