//! Reads a Messages file.
//!
//! cwt's own files have a note with the plan of each run, and are read line by line. For any other, `foreign` works a
//! plan out of all its messages. From there on, both are read in the same way.

mod foreign;
mod glue;
mod json;
mod legacy;
mod reader;
mod tries;

use cwt_core::diagnostic::Diagnostic;
use cwt_reports::fields::first_note;
use serde_json::Value;

use self::json::Message;
use self::reader::Reader;
use super::stream::Stream;

/// `name` is what the user knows the file as. One that is cut off gives what it has.
pub fn read(name: &str, lines: &mut dyn Iterator<Item = Result<Vec<u8>, Diagnostic>>) -> Result<Stream, Diagnostic> {
    let at = |line: usize| {
        move |problem: Diagnostic| Diagnostic { message: format!("{name}:{line}: {}", problem.message), ..problem }
    };
    let no_message =
        || Diagnostic::error("this is no Cucumber message").help("give files that `--report message:FILE` wrote");
    let mut own = None;
    let mut others: Vec<Message> = Vec::new();
    let mut torn_line = None;
    for (line, bytes) in (1..).zip(lines) {
        let bytes = bytes?;
        // A file that is cut off may end inside a character.
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            continue;
        }
        let envelope = match (torn_line, serde_json::from_str(text)) {
            (None, Ok(Value::Object(envelope))) => envelope,
            (None, Err(error)) if error.is_eof() => {
                torn_line = Some(line);
                continue;
            }
            _ => return Err(at(torn_line.unwrap_or(line))(no_message())),
        };
        for (kind, fields) in envelope {
            if own.is_none() && others.is_empty() && kind == "meta" && first_note(&fields).is_some() {
                own = Some(Reader::default());
            }
            let message = Message { line, kind, fields };
            match &mut own {
                Some(reader) => reader.take(&message).map_err(at(line))?,
                None => others.push(message),
            }
        }
    }
    let mut reader = match own {
        Some(reader) => reader,
        None => Reader::of_foreign(&others).map_err(|reason| Diagnostic::error(format!("{name}: {reason}")))?,
    };
    others.iter().try_for_each(|message| reader.take(message).map_err(at(message.line)))?;
    Ok(reader.finish(name, torn_line.is_some()))
}
