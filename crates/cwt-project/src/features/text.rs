//! Reads a feature file, or says why it cannot be one.

use std::io::Read;
use std::path::Path;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::limits::MAX_FILE_BYTES;

use super::folders::unreadable;

/// The text of a feature file, with its byte-order mark if it has one.
pub fn read(real: &Path, shown: &str) -> Result<String, Diagnostic> {
    let metadata = real.metadata().map_err(|error| unreadable(shown, &error))?;
    if !metadata.is_file() {
        return Err(unreadable(shown, &"it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Diagnostic::error(format!("{shown} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
            .help("split it"));
    }
    let mut text = String::new();
    let not_utf8 = || Diagnostic::error(format!("{shown} is not UTF-8")).help("save it with the encoding UTF-8");
    match std::fs::File::open(real).and_then(|mut file| file.read_to_string(&mut text)) {
        Err(error) if error.kind() == std::io::ErrorKind::InvalidData => return Err(not_utf8()),
        result => result.map_err(|error| unreadable(shown, &error))?,
    };
    // The grammar would read such a file as one long heading or comment, and find no scenario.
    if text.lines().next().is_some_and(|line| line.trim_end().contains('\r')) {
        return Err(Diagnostic::error(format!("the lines of {shown} end in a bare carriage return"))
            .help("save it with LF or CRLF line ends"));
    }
    Ok(text)
}
