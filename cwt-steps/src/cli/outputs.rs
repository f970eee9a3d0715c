//! The steps that check a program's status, its streams and its files.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use cwt::{DocString, Vars, then};

use super::files;
use super::state::Cli;
use crate::Result;
use crate::checks::{self, Format};

cwt::parameter!(
    cwt_steps::cli::Output,
    name = "cli output",
    regex = r#"stdout|stderr|the file "[^"]*""#,
    description = "stdout, stderr, or the file \"PATH\""
);

/// What a check reads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    /// `stdout`, of the program that has ended last.
    Stdout,
    /// `stderr`, of the same.
    Stderr,
    /// `the file "PATH"`
    File(String),
}

impl FromStr for Output {
    type Err = Infallible;

    fn from_str(text: &str) -> std::result::Result<Self, Infallible> {
        Ok(match text {
            "stdout" => Self::Stdout,
            "stderr" => Self::Stderr,
            _ => Self::File(text.trim_start_matches("the file ").trim_matches('"').to_owned()),
        })
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
            Self::File(path) => path,
        })
    }
}

impl Output {
    fn read(&self, cli: &Cli, vars: &Vars) -> Result<String> {
        let bytes = match self {
            Self::Stdout => cli.last()?.stdout.bytes().clone(),
            Self::Stderr => cli.last()?.stderr.bytes().clone(),
            Self::File(path) => files::read(cli, &vars.expand(path))?,
        };
        Ok(String::from_utf8(bytes).map_err(|error| format!("{self} is not UTF-8 text: {error}"))?)
    }
}

/// `Then it succeeds`. "It" is the program that has ended last.
#[then("it succeeds")]
pub fn succeeds(cli: &Cli) -> Result {
    has_exited(cli, "succeed", |code| code == 0)
}

/// `Then it fails`, with any exit status but 0.
#[then("it fails")]
pub fn fails(cli: &Cli) -> Result {
    has_exited(cli, "fail", |code| code != 0)
}

/// `Then it exits with 2`
#[then("it exits with {int}")]
pub fn exits_with(cli: &Cli, status: i32) -> Result {
    has_exited(cli, &format!("exit with {status}"), |code| code == status)
}

fn has_exited(cli: &Cli, wanted: &str, is_right: impl Fn(i32) -> bool) -> Result {
    let program = cli.last()?;
    let status = program.status()?;
    assert!(status.code().is_some_and(is_right), "`{}` should {wanted}, but has ended with {status}", program.line);
    Ok(())
}

/// `Then stdout is:`. A doc string that is marked `json` is compared as JSON.
#[then("{cli output} is:", unchecked(output))]
pub fn is(cli: &Cli, vars: &mut Vars, output: Output, expected: &DocString) -> Result {
    let actual = output.read(cli, vars)?;
    checks::is(expected, Format::of(expected), vars, &actual);
    Ok(())
}

/// `Then stdout is "TEXT"`.
#[then("{cli output} is {string}", unchecked(output))]
pub fn is_text(cli: &Cli, vars: &mut Vars, output: Output, expected: &str) -> Result {
    is(cli, vars, output, &expected.into())
}

/// `Then stdout includes:` these lines. If the doc string is marked `json`, the actual objects may have more keys.
#[then("{cli output} includes:", unchecked(output))]
pub fn includes(cli: &Cli, vars: &mut Vars, output: Output, expected: &DocString) -> Result {
    let actual = output.read(cli, vars)?;
    checks::includes(expected, Format::of(expected), vars, &actual);
    Ok(())
}

/// `Then stdout contains "TEXT"`
#[then("{cli output} contains {string}", unchecked(output))]
pub fn contains(cli: &Cli, vars: &mut Vars, output: Output, text: &str) -> Result {
    includes(cli, vars, output, &text.into())
}

/// `Then stdout does not contain "TEXT"`
#[then("{cli output} does not contain {string}", unchecked(output))]
pub fn does_not_contain(cli: &Cli, vars: &Vars, output: Output, text: &str) -> Result {
    assert!(checks::lacks(text, vars, &output.read(cli, vars)?)?, "{output} contains {text:?}");
    Ok(())
}
