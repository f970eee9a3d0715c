//! The runner that the user has configured, as cargo tells it.
//!
//! A runner may come from a file, a variable or `--config`, for a platform or a `cfg()`. `cargo test --no-run
//! --verbose` prints the command for each program, which is the only place where cargo says which of them it takes.

use std::path::Path;

/// How cargo quotes a word in a command that it prints.
#[derive(Clone, Copy)]
pub enum Quoting {
    Posix,
    Windows,
}

impl Quoting {
    /// That of the cargo on this system. It follows the shell, which under MSYS is a POSIX one.
    pub fn here() -> Self {
        if cfg!(unix) || std::env::var_os("MSYSTEM").is_some() { Self::Posix } else { Self::Windows }
    }

    fn split(self, text: &str) -> Vec<String> {
        let quote = if matches!(self, Self::Posix) { '\'' } else { '"' };
        let mut words = vec![String::new()];
        let mut is_quoted = false;
        let mut chars = text.chars();
        while let Some(next) = chars.next() {
            let word = words.last_mut().expect("there is a first word");
            match (next, self) {
                (' ', _) if !is_quoted => words.push(String::new()),
                ('\\', Self::Posix) if !is_quoted => word.extend(chars.next()),
                ('"', Self::Windows) => {
                    // Backslashes are doubled only before a quote, and one more makes that quote part of the word.
                    let backslashes = word.len() - word.trim_end_matches('\\').len();
                    word.truncate(word.len() - backslashes.div_ceil(2));
                    if backslashes % 2 == 1 { word.push('"') } else { is_quoted = !is_quoted }
                }
                _ if next == quote => is_quoted = !is_quoted,
                _ => word.push(next),
            }
        }
        words
    }
}

/// The words that come before `program` in its command, which are none without a runner.
/// `None` means that cargo has `printed` no command for it.
pub fn runner_of(program: &str, printed: &str, quoting: Quoting) -> Option<Vec<String>> {
    // A runner's own words may have backticks, so any of them may be the one that ends the command.
    let rests = printed.split("Executable `").skip(1);
    let commands = rests.flat_map(|rest| rest.match_indices('`').map(|(end, _)| &rest[..end]));
    for command in commands {
        if command == program {
            return Some(Vec::new());
        }
        // Cargo quotes every word but the first, so only the file system can tell where a path with spaces ends.
        let mut spaces = command.match_indices(' ').map(|(at, _)| at);
        let Some(end) = spaces.clone().rfind(|end| is_program(&command[..*end])).or(spaces.next()) else { continue };
        let mut words = quoting.split(&command[end + 1..]);
        if words.pop().is_some_and(|last| last == program) {
            words.insert(0, command[..end].to_owned());
            return Some(words);
        }
    }
    None
}

fn is_program(path: &str) -> bool {
    ["", std::env::consts::EXE_SUFFIX].iter().any(|ending| Path::new(&format!("{path}{ending}")).is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runner(program: &str, command: &str, quoting: Quoting) -> Option<Vec<String>> {
        let printed =
            format!("    Finished `test` profile\n  Executable `/t/other`\n  Executable `{command}`\nnote: `x`\n");
        runner_of(program, &printed, quoting)
    }

    #[test]
    fn the_words_before_the_program_are_the_runner() {
        assert_eq!(runner("/t x/bdd", "/t x/bdd", Quoting::Posix), Some(vec![]));
        assert_eq!(runner("/t/bdd", "/t/bdd2", Quoting::Posix), None);
        let posix = runner("/t x/bdd", "sh -c 'it'\\''s `a`\n\\n' '' '/t x/bdd'", Quoting::Posix);
        assert_eq!(posix.unwrap(), ["sh", "-c", "it's `a`\n\\n", ""]);
        let windows = runner(r"C:\t x\bdd.exe", r#"run "a\"b" "c d\\" "" e\f "C:\t x\bdd.exe""#, Quoting::Windows);
        assert_eq!(windows.unwrap(), ["run", "a\"b", "c d\\", "", "e\\f"]);
    }

    #[test]
    fn a_runner_s_own_path_may_have_spaces() {
        let file = tempfile::Builder::new().prefix("a b ").tempfile().unwrap();
        let path = file.path().to_str().unwrap();
        assert_eq!(runner("/t/bdd", &format!("{path} -x /t/bdd"), Quoting::Posix).unwrap(), [path, "-x"]);
    }
}
