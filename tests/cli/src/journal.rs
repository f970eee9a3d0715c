//! The file in which steps write down what has really happened.

use std::fs::File;
use std::io::Write;

pub fn note(text: &str) {
    // Under Wine, two processes that append at once can overwrite each other's lines.
    let turn = cfg!(windows).then(|| File::options().write(true).create(true).truncate(false).open("journal.turn"));
    let _turn = turn.map(Result::unwrap).inspect(|turn| turn.lock().unwrap());
    let mut journal = File::options().append(true).create(true).open("journal").unwrap();
    journal.write_all(format!("{text}\n").as_bytes()).unwrap();
}

/// True for the first caller with this key, in whichever process.
pub fn is_first_time(key: &str) -> bool {
    File::create_new(format!("{key}.seen")).is_ok()
}
