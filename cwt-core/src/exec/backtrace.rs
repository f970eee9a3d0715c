//! The part of a backtrace that is the user's.

/// Keeps the frames between the panic and the runner, less those of the standard library.
pub fn trim(backtrace: &str) -> String {
    let mut frames: Vec<String> = Vec::new();
    for line in backtrace.lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(place), Some(frame)) => *frame = format!("{frame}\n  at {place}"),
            _ => frames.push(line.split_once(": ").map_or(line, |(_, name)| name).to_owned()),
        }
    }
    let start = frames.iter().position(|frame| frame.contains("rust_begin_unwind")).map_or(0, |at| at + 1);
    let is_runner = |frame: &&String| frame.trim_start_matches('<').starts_with("cwt_core::exec::");
    let is_noise = |frame: &&String| {
        ["/rustc/", "/rustlib/src/", "::__INVENTORY::", "::_::{{closure}}", "cwt::__private::"]
            .iter()
            .any(|mark| frame.replace('\\', "/").contains(mark))
            // A standard library with no debug information gives its frames no file.
            || ["core::", "std::", "alloc::"].iter().any(|name| frame.starts_with(name))
    };
    let kept = frames[start..]
        .iter()
        .filter(|frame| !is_noise(frame))
        .skip_while(is_runner)
        .take_while(|frame| !is_runner(frame));
    kept.map(String::as_str).collect::<Vec<_>>().join("\n")
}
