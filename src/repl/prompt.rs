//! What the REPL has in common with its line editor.

use std::io::{self, Write};

pub const COMMANDS: [&str; 6] = [":steps", ":bytecode", ":save", ":reset", ":quit", ":help"];

/// Shows a prompt and reads a line. `None` means the end of the input.
pub type ReadLine = Box<dyn FnMut(&str) -> Option<String>>;

pub fn say(text: &str) {
    // When the reader has gone, the input is about to end too.
    let _ = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
}
