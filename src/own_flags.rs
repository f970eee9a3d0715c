//! Takes the flags that belong to the user's `main` off the arguments.

use std::ffi::OsString;

/// Says whether the flag was there.
pub fn take_flag(arguments: &mut Vec<OsString>, flag: &str) -> bool {
    arguments.extract_if(.., |word| word == flag).count() > 0
}

/// The value in the last `FLAG VALUE` or `FLAG=VALUE`. It is an error if one has none, or one that is not Unicode.
pub fn take_value(arguments: &mut Vec<OsString>, flag: &str) -> Result<Option<String>, String> {
    let mut words = std::mem::take(arguments).into_iter();
    let mut last = Ok(None);
    while let Some(word) = words.next() {
        let value = match word.to_str().and_then(|word| word.strip_prefix(flag)) {
            Some("") => words.next().and_then(|value| value.into_string().ok()),
            Some(rest) if rest.starts_with('=') => Some(rest[1..].to_owned()),
            _ => {
                arguments.push(word);
                continue;
            }
        };
        last = last.and(value.map(Some).ok_or_else(|| format!("{flag} needs a text after it")));
    }
    last
}
