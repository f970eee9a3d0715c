//! The command line and its `CWT_*` twins.

mod flags;
mod help;
mod values;

use std::ffi::OsString;
use std::time::Duration;

use cwt_core::TagExpression;
use cwt_core::diagnostic::Diagnostic;
use lexopt::Arg;
use regex::Regex;

use self::flags::{Flag, Twin, all_flags};
pub use self::help::{help, version};
pub use self::values::*;

/// Everything that a user can ask for.
#[derive(Debug, Default)]
pub struct Options {
    pub task: Task,
    /// Paths and name filters, which only the file system can tell apart.
    pub positional: Vec<String>,
    /// The flags on the command line that only cwt knows. They show that it is meant for no other kind of test.
    pub cwt_flags_given: Vec<&'static str>,
    pub exact: bool,
    pub skip: Vec<String>,
    pub tags: Vec<TagExpression>,
    pub names: Vec<Regex>,
    pub exclude: Vec<glob::Pattern>,
    pub ignored: Ignored,
    pub only_failed: bool,
    pub shard: Option<Shard>,
    pub allow_empty: bool,
    /// `cargo bench` passes `--bench`, and runs tests only if `--test` is given too.
    pub bench: bool,
    pub test: bool,

    pub execution: Execution,
    pub dry_run: bool,
    pub threads: Option<usize>,
    pub isolate: bool,
    pub timeout: Option<Duration>,
    pub slow: Option<Duration>,
    pub retries: u32,
    pub fail_fast: bool,
    pub order: Order,
    pub deny_warnings: bool,

    pub format: Format,
    pub color: Option<bool>,
    pub verbose: bool,
    pub show_output: bool,
    pub reports: Vec<(ReportKind, String)>,
    /// Whether cargo-nextest has started this process to run one scenario.
    pub is_nextest_run: bool,
    /// Whether a step has started this run.
    pub is_nested: bool,
    /// The variable, such as `CWT_DRY_RUN`, because of which no step will be called.
    no_run_variable: Option<String>,
}

impl Options {
    /// A nested run reads no variables, since they were set for the run around it.
    pub fn parse(arguments: Vec<OsString>, is_nested: bool) -> Result<Self, Diagnostic> {
        let mut options = Self { is_nested, ..Self::default() };
        let given = options.read_arguments(arguments)?;
        for flag in all_flags().filter(|flag| !given.contains(&flag.long) && !is_nested) {
            let (task, dry_run) = (options.task, options.dry_run);
            options.read_twin(flag)?;
            if task == Task::Run && (task, dry_run) != (options.task, options.dry_run) {
                options.no_run_variable = flag.twin_name();
            }
        }
        let is_under_nextest = !is_nested && std::env::var_os("NEXTEST_RUN_ID").is_some();
        if is_under_nextest && let Some(variable) = &options.no_run_variable {
            let message = format!("{variable} is set, so no scenario runs, and nextest would count that as a pass");
            return Err(Diagnostic::error(message).help("unset it, or use `cargo test`"));
        }
        options.is_nextest_run = is_under_nextest && options.exact && options.task != Task::List;
        if options.is_nextest_run {
            // The listing has applied these. Applied again, to one scenario, they would drop it.
            (options.shard, options.only_failed) = (None, false);
        }
        if options.execution.trace && options.execution.engine == EngineChoice::TreeWalk {
            return Err(Diagnostic::error("--trace shows the VM's instructions, and the tree walker has none")
                .help("drop one of the two flags"));
        }
        // A step's own run may inherit the flag, but its features are that step's data.
        options.execution.update &= options.task == Task::Run && !is_nested;
        if options.execution.update && options.dry_run {
            return Err(Diagnostic::error("--update needs actual values, and a dry run calls no step")
                .help("drop one of the two; to see what would change, run without either"));
        }
        if options.execution.update && options.is_nextest_run {
            return Err(Diagnostic::error(
                "--update does not work under nextest, whose retry would pass on the new value",
            )
            .help("use `cargo test`"));
        }
        Ok(options)
    }

    /// Applies the arguments, and gives the names of the flags among them.
    fn read_arguments(&mut self, arguments: Vec<OsString>) -> Result<Vec<&'static str>, Diagnostic> {
        let usage = |error: lexopt::Error| Diagnostic::error(error.to_string()).help("see --help");
        let text = |value: OsString| value.into_string().map_err(|value| usage(lexopt::Error::NonUnicodeValue(value)));
        let mut parser = lexopt::Parser::from_args(arguments);
        let mut given = Vec::new();
        while let Some(argument) = parser.next().map_err(usage)? {
            let flag = match argument {
                Arg::Value(value) => {
                    self.positional.push(text(value)?);
                    continue;
                }
                Arg::Short(short) => all_flags()
                    .find(|flag| flag.short == Some(short))
                    .ok_or_else(|| usage(Arg::Short(short).unexpected()))?,
                Arg::Long(long) => all_flags().find(|flag| flag.long == long).ok_or_else(|| unknown_flag(long))?,
            };
            let value = match flag.value {
                "" => String::new(),
                "[json]" => {
                    let separate = |parser: &mut lexopt::Parser| {
                        parser.try_raw_args()?.next_if(|next| next == "json" || next == "text")
                    };
                    text(parser.optional_value().or_else(|| separate(&mut parser)).unwrap_or_default())?
                }
                _ => text(parser.value().map_err(usage)?)?,
            };
            self.apply(flag, &format!("--{}", flag.long), &value)?;
            given.push(flag.long);
            self.cwt_flags_given.extend(flag.is_cwt_only().then_some(flag.long));
        }
        Ok(given)
    }

    fn read_twin(&mut self, flag: &Flag) -> Result<(), Diagnostic> {
        let Some(name) = flag.twin_name() else { return Ok(()) };
        let value = std::env::var_os(&name).unwrap_or_default();
        let is_switch = matches!(flag.value, "" | "[json]");
        match &*value.to_string_lossy() {
            "" => Ok(()),
            "0" | "false" if is_switch => Ok(()),
            "1" | "true" if is_switch => self.apply(flag, &name, ""),
            other if flag.value.is_empty() => {
                Err(Diagnostic::error(format!("{name} is `{other}`")).help("set it to 1 or 0"))
            }
            list if flag.twin == Twin::List => list.split(';').try_for_each(|value| self.apply(flag, &name, value)),
            value => self.apply(flag, &name, value),
        }
    }

    fn apply(&mut self, flag: &Flag, spelling: &str, value: &str) -> Result<(), Diagnostic> {
        let shown = || cwt_core::diagnostic::clip(value);
        (flag.apply)(self, value)
            .map_err(|reason| Diagnostic::error(format!("`{}` will not do for {spelling}: {reason}", shown())))
    }

    /// What the user should know about these options. A variable is easily left set and forgotten.
    pub fn notes(&self) -> Vec<String> {
        self.no_run_variable.iter().map(|variable| format!("{variable} is set, so no scenario runs")).collect()
    }

    /// How many scenarios run at a time, at most.
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Whether to colour a stream.
    pub fn colors(&self, is_terminal: bool) -> bool {
        let is_able = || {
            is_terminal
                && anstyle_query::windows::enable_ansi_colors().unwrap_or_else(anstyle_query::term_supports_color)
        };
        self.color.unwrap_or_else(|| !anstyle_query::no_color() && (anstyle_query::clicolor_force() || is_able()))
    }
}

fn unknown_flag(long: &str) -> Diagnostic {
    let distance = |flag: &&Flag| strsim::osa_distance(long, flag.long);
    let nearest = all_flags().min_by_key(distance).filter(|flag| distance(flag) <= 2);
    let help = nearest.map_or("see --help".to_owned(), |flag| format!("did you mean --{}?", flag.long));
    Diagnostic::error(format!("there is no flag --{long}")).help(help)
}
