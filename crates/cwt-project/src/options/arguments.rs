//! Reads the command line.

use std::ffi::OsString;

use cwt_core::diagnostic::{Diagnostic, clip};
use lexopt::Arg;

use super::choice::{Choice, Origin};
use super::flags::{self, Flag, Variable, all_flags, flag_named};

#[derive(Default)]
pub struct Arguments {
    pub choices: Vec<Choice>,
    pub positional: Vec<String>,
}

pub fn read(arguments: Vec<OsString>) -> Result<Arguments, Diagnostic> {
    let mut parser = lexopt::Parser::from_args(arguments);
    let mut read = Arguments::default();
    while let Some(argument) = parser.next().map_err(usage)? {
        let (flag, is_on) = match argument {
            Arg::Value(value) => {
                read.positional.push(text(value)?);
                continue;
            }
            Arg::Short(short) => {
                let flag = all_flags().find(|flag| flag.short == Some(short));
                (flag.ok_or_else(|| unknown_short_flag(short))?, true)
            }
            Arg::Long(long) => long_flag(long).ok_or_else(|| unknown_flag(long))?,
        };
        let value = is_on.then(|| value_of(flag, &mut parser)).transpose()?;
        if !is_on {
            read.choices.retain(|earlier| earlier.flag != flag.long);
        }
        if let Some(value) = &value {
            refuse_second(flag, value, &read.choices)?;
        }
        read.choices.push(Choice { flag: flag.long, value, origin: Origin::CommandLine });
    }
    Ok(read)
}

/// Reads what `Runner::default_args` was given.
pub fn defaults(arguments: Vec<OsString>) -> Result<Vec<Choice>, Diagnostic> {
    let in_defaults = |problem: Diagnostic| Diagnostic {
        message: format!("in `Runner::default_args`: {}", problem.message),
        ..problem
    };
    let refuse = |message: String, help: &str| Err(in_defaults(Diagnostic::error(message).help(help)));
    let Arguments { choices, positional } = read(arguments).map_err(in_defaults)?;
    if let Some(word) = positional.first() {
        return refuse(format!("`{}` is no flag", clip(word)), "name features with `Runner::features`");
    }
    if let Some(choice) = choices.iter().find(|choice| flags::of(choice).variable == Variable::Never) {
        return refuse(format!("{choice} would change files in every run"), "pass it on the command line");
    }
    Ok(choices.into_iter().map(|choice| Choice { origin: Origin::Program, ..choice }).collect())
}

/// Of most flags the last counts. But a second profile or shard looks as if it added to the first.
fn refuse_second(flag: &Flag, value: &str, earlier: &[Choice]) -> Result<(), Diagnostic> {
    let help = match flag.long {
        "profile" => "put the keys of both into one profile, or give those of one as flags",
        "shard" => "run each shard with a command of its own",
        _ => return Ok(()),
    };
    let mut values =
        earlier.iter().filter(|choice| choice.flag == flag.long).filter_map(|choice| choice.value.as_ref());
    let Some(first) = values.find(|first| *first != value) else { return Ok(()) };
    let message =
        format!("a run has one {0}, and --{0} names both `{1}` and `{2}`", flag.long, clip(first), clip(value));
    Err(Diagnostic::error(message).help(help))
}

/// The flag, and whether it is given, as against turned off with `no-`.
fn long_flag(long: &str) -> Option<(&'static Flag, bool)> {
    flag_named(long).map(|flag| (flag, true)).or_else(|| Some((flag_named(long.strip_prefix("no-")?)?, false)))
}

fn value_of(flag: &Flag, parser: &mut lexopt::Parser) -> Result<String, Diagnostic> {
    match flag.value {
        "" => Ok(String::new()),
        "[json]" => {
            let separate =
                |parser: &mut lexopt::Parser| parser.try_raw_args()?.next_if(|next| next == "json" || next == "text");
            text(parser.optional_value().or_else(|| separate(parser)).unwrap_or_default())
        }
        _ => text(parser.value().map_err(usage)?),
    }
}

fn text(value: OsString) -> Result<String, Diagnostic> {
    value.into_string().map_err(|value| usage(lexopt::Error::NonUnicodeValue(value)))
}

fn usage(error: lexopt::Error) -> Diagnostic {
    Diagnostic::error(error.to_string()).help("see --help")
}

fn unknown_flag(long: &str) -> Diagnostic {
    let spellings = all_flags().flat_map(|flag| [flag.long.to_owned(), format!("no-{}", flag.long)]);
    let distance = |spelling: &String| strsim::osa_distance(long, spelling);
    let nearest = spellings.min_by_key(distance).filter(|spelling| distance(spelling) <= 2);
    let guess = || nearest.map_or("see --help".to_owned(), |spelling| format!("did you mean --{spelling}?"));
    let help = in_place_of_cucumber_rs_flag(long).map_or_else(guess, str::to_owned);
    Diagnostic::error(format!("there is no flag --{long}")).help(help)
}

fn unknown_short_flag(short: char) -> Diagnostic {
    let help = in_place_of_cucumber_rs_flag(&short.to_string()).unwrap_or("see --help");
    Diagnostic::error(format!("there is no flag -{short}")).help(help)
}

/// These stay behind in the scripts of a suite that has been ported.
fn in_place_of_cucumber_rs_flag(name: &str) -> Option<&'static str> {
    match name {
        "c" | "concurrency" => Some("`--test-threads N` sets how many scenarios run at a time"),
        "i" | "input" => Some("give the path or the glob with no flag"),
        "retry-after" => Some("`--retry-delay SECONDS` sets the wait before a retry"),
        "retry-tag-filter" => Some("tag the scenarios `@retry(N)`"),
        _ => None,
    }
}
