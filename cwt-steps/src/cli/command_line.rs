//! Splits a command line into arguments, with no shell.

use cwt::Vars;

use crate::Result;

const SHELL_OPERATORS: [&str; 10] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"];

/// The program and its arguments. Variables are filled in after the splitting, so a value is never split or unquoted.
pub fn split(line: &str, vars: &Vars) -> Result<(String, Vec<String>)> {
    // shlex silently drops all from a `#` on. So a last word is added, and must still be there.
    const END: &str = "\0";
    let mut words = shlex::split(&format!("{line} {END}")).ok_or("a quote in the command is never closed")?;
    if words.pop().is_none_or(|last| last != END) {
        return Err(
            "a word of the command starts with `#`, or the command ends in `\\`; put that word in quotes".into()
        );
    }
    let is_operator = |word: &&str| SHELL_OPERATORS.contains(word) && words.iter().any(|own| own == word);
    if let Some(operator) = line.split_whitespace().find(is_operator) {
        return Err(format!(
            "no shell reads the command, so `{operator}` has no effect; put it in quotes, or use `sh -c`"
        )
        .into());
    }
    let mut words = words.iter().map(|word| vars.expand(word));
    Ok((words.next().ok_or("the command is empty")?, words.collect()))
}
