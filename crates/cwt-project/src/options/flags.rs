//! Every flag, once: the parser, the variables, the settings and `--help` all read this table.

use std::time::Duration;

use cwt_core::TagExpression;
use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::gherkin::policy_tag::seconds;
use cwt_core::number::whole_number;
use regex::Regex;

use super::asked::Options;
use super::choice::{Choice, Origin};
use super::values::*;

/// How a flag can be given through the environment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variable {
    /// It cannot: it is libtest's, so every test binary accepts it.
    None,
    /// It must not: it changes the user's files, and a variable is easily left set.
    Never,
    /// As `CWT_` and its name.
    Own,
    /// The same, with values separated by `;`.
    List,
    /// As this variable of libtest's.
    Named(&'static str),
}

#[derive(Debug)]
pub struct Flag {
    pub long: &'static str,
    pub short: Option<char>,
    /// The name of its value; empty for a switch.
    pub value: &'static str,
    pub variable: Variable,
    /// Empty for a flag that is accepted for libtest's sake and not shown.
    pub help: &'static str,
    pub apply: fn(&mut Options, &str) -> Result<(), String>,
}

/// The flags that do something else in place of a run.
pub const INSTEAD_OF_A_RUN: [&str; 6] = ["list", "steps", "disassemble", "repl", "help", "version"];

impl Flag {
    /// Whether a profile can hold it.
    pub fn is_key(&self) -> bool {
        let is_for_one_command = INSTEAD_OF_A_RUN.contains(&self.long)
            || matches!(self.long, "dry-run" | "debugger" | "update" | "update-baseline" | "exact" | "profile");
        !is_for_one_command && !self.help.is_empty()
    }

    /// Whether its values add up when it is given more than once.
    pub fn is_list(&self) -> bool {
        self.variable == Variable::List || matches!(self.long, "tags" | "name" | "skip")
    }

    /// Whether libtest would refuse it.
    pub fn is_cwt_only(&self) -> bool {
        matches!(self.variable, Variable::Never | Variable::Own | Variable::List)
    }

    pub fn variable_name(&self) -> Option<String> {
        match self.variable {
            Variable::None | Variable::Never => None,
            Variable::Named(name) => Some(name.to_owned()),
            Variable::Own | Variable::List => Some(format!("CWT_{}", self.long.to_ascii_uppercase().replace('-', "_"))),
        }
    }
}

pub fn all_flags() -> impl Iterator<Item = &'static Flag> {
    GROUPS.iter().flat_map(|(_, flags)| *flags)
}

pub fn flag_named(long: &str) -> Option<&'static Flag> {
    all_flags().find(|flag| flag.long == long)
}

/// The flag that a choice is about.
pub fn of(choice: &Choice) -> &'static Flag {
    flag_named(choice.flag).expect("a choice is made from a flag")
}

/// Gives the options the choice's value.
pub fn apply(choice: &Choice, options: &mut Options) -> Result<(), Diagnostic> {
    let Some(value) = &choice.value else { return Ok(()) };
    (of(choice).apply)(options, value).map_err(|reason| {
        let refusal = |name: &str| Diagnostic::error(format!("`{}` will not do for {name}: {reason}", clip(value)));
        match &choice.origin {
            Origin::File { source, location, .. } => refusal(choice.flag).at(source, *location),
            _ => refusal(&choice.to_string()),
        }
    })
}

macro_rules! flags {
    ($($long:literal $(/ $short:literal)?, $value:literal, $variable:expr, $help:literal, |$options:pat_param, $text:pat_param| $apply:expr;)*) => {
        &[$(Flag {
            long: $long,
            short: [$(Some($short),)? None][0],
            value: $value,
            variable: { use Variable::*; $variable },
            help: $help,
            apply: |$options, $text| {
                $apply;
                Ok(())
            },
        }),*]
    };
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

pub static GROUPS: [(&str, &[Flag]); 4] = [
    (
        "Choosing scenarios",
        flags! {
            "tags" / 't', "EXPR", Own, "Only those whose tags fit, as in '@web and not @slow'",
                |o, v| o.tags.push(TagExpression::for_scenarios(v).map_err(text)?);
            "name" / 'n', "REGEX", Own, "Only those whose name matches", |o, v| o.names.push(Regex::new(v).map_err(text)?);
            "exclude", "GLOB", List, "Leave out the files that match, or that are in a folder that does",
                |o, v| o.exclude.push(v.trim_start_matches("./").trim_end_matches('/').parse().map_err(text)?);
            "paths", "PATH", List, "Only the features here, unless the command line names others", |o, v| o.paths.push(v.to_owned());
            "failed", "", Own, "Only those that failed when they last ran", |o, _| o.only_failed = true;
            "shard", "I/N", Own, "Only part I of N", |o, v| o.shard = Some(shard(v)?);
            "durations", "FILE", Own, "Balance the shards by the times in this earlier message report",
                |o, v| o.durations = Some(v.into());
            "allow-empty", "", Own, "Exit with 0 when nothing is selected", |o, _| o.allow_empty = true;
            "exact", "", None, "Name filters must match a test's whole name", |o, _| o.exact = true;
            "skip", "FILTER", None, "Leave out the tests whose name has this in it", |o, v| o.skip.push(v.to_owned());
            "ignored", "", None, "Only those tagged @ignore", |o, _| o.ignored = Ignored::Only;
            "include-ignored", "", None, "Also those tagged @ignore", |o, _| o.ignored = Ignored::Included;
            "bench", "", None, "", |o, _| o.bench = true;
            "test", "", None, "", |o, _| o.test = true;
            "exclude-should-panic", "", None, "", |_, _| {};
        },
    ),
    (
        "Running",
        flags! {
            "profile", "NAME", Own, "Use the settings under [profile.NAME] in .config/cwt.toml", |_, _| {};
            "dry-run" / 'd', "", Own, "Match every step, and call nothing", |o, _| o.dry_run = true;
            "test-threads", "N", Named("RUST_TEST_THREADS"), "Most scenarios at a time [default: one a core; 64 if they await]",
                |o, v| o.threads = Some(positive(v)?);
            "isolate", "", Own, "Run in worker processes: captures output, survives crashes", |o, _| o.isolate = true;
            "timeout", "SECONDS", Own, "Fail a scenario that takes longer", |o, v| o.timeout = Some(seconds(v)?);
            "slow", "SECONDS", Own, "Name a step that has run this long [default: 60]", |o, v| o.slow = Some(seconds(v)?);
            "retry", "N", Own, "Try a failed scenario up to N more times", |o, v| o.retries = whole_number(v)?;
            "retry-delay", "SECONDS", Own, "Wait this long before each retry", |o, v| o.retry_delay = Some(seconds(v)?);
            "deny-flaky", "", Own, "Fail a scenario that passes only on a retry", |o, _| o.deny_flaky = true;
            "repeat", "N", Own, "Run each scenario N times, or until it fails", |o, v| o.repetitions = Some(positive(v)?);
            "baseline", "FILE", Own, "Expect the scenarios that this file lists to fail", |o, v| o.baseline = Some(v.into());
            "update-baseline", "", Never, "Write the scenarios that fail into that file", |o, _| o.updates_baseline = true;
            "debugger", "", Own, "No time limits or retries, whatever tags say, so that breakpoints can wait",
                |o, _| o.is_in_debugger = true;
            "fail-fast", "", Own, "Start no more scenarios after a failure", |o, _| o.fail_fast = true;
            "continue-on-failure", "", Own, "Run the steps after a failed one", |o, _| o.execution.continue_on_failure = true;
            "update", "", Never, "Write actual values into the tables and doc strings that differ", |o, _| o.execution.update = true;
            "mutate", "", Own, "Also prove that each Then definition can fail, and that its arguments matter",
                |o, _| o.mutate = o.mutate.max(Some(Mutate::Definitions));
            "mutate-all", "", Own, "The same for each value, cell and line of each Then step", |o, _| o.mutate = Some(Mutate::Steps);
            "order", "ORDER", Own, "defined, reverse, cucumber-rs, random or random:SEED [default: longest first]", |o, v| o.order = order(v)?;
            "shuffle", "", Named("RUST_TEST_SHUFFLE"), "The same as --order random", |o, _| if matches!(o.order, Order::LongestFirst | Order::Defined) { o.order = order("random")? };
            "shuffle-seed", "SEED", Named("RUST_TEST_SHUFFLE_SEED"), "The same as --order random:SEED",
                |o, v| o.order = Order::Random { seed: whole_number(v)? };
            "step-delay", "MS", Own, "Wait before each step",
                |o, v| o.execution.step_delay = Some(Duration::from_millis(whole_number(v)?));
            "deny-warnings", "", Own, "Exit with 2 after a warning", |o, _| o.deny_warnings = true;
            "engine", "ENGINE", Own, "vm, treewalk, or both to compare them [default: vm]", |o, v| o.execution.engine =
                one_of(v, &[("vm", EngineChoice::Vm), ("treewalk", EngineChoice::TreeWalk), ("both", EngineChoice::Both)])?;
            "force-run-in-process", "", None, "", |_, _| {};
            "unstable" / 'Z', "OPTION", None, "", |_, v| one_of(v, &[("unstable-options", ())])?;
        },
    ),
    (
        "Output",
        flags! {
            "report", "KIND:FILE", List, "Write message, junit, json, html or usage; FILE - is stdout",
                |o, v| o.reports.push(report(v)?);
            "quiet" / 'q', "", None, "One character a scenario, then the failures",
                |o, _| if o.format == Format::Pretty { o.format = Format::Terse };
            "verbose" / 'v', "", Own, "Show definitions, hooks and what tags decided", |o, _| o.verbose = true;
            "format", "FORMAT", None, "pretty, terse, or libtest's json",
                |o, v| o.format = one_of(v, &[("pretty", Format::Pretty), ("terse", Format::Terse), ("json", Format::Json)])?;
            "color", "WHEN", None, "auto, always or never",
                |o, v| o.color = one_of(v, &[("auto", Option::None), ("always", Some(true)), ("never", Some(false))])?;
            "show-output", "", None, "Show captured output for scenarios that pass, too", |o, _| o.show_output = true;
            "no-capture", "", Named("RUST_TEST_NOCAPTURE"), "The same; only --isolate captures what steps print", |o, _| o.show_output = true;
            "nocapture", "", None, "", |o, _| o.show_output = true;
            "trace", "", Own, "Print each instruction of the VM on stderr", |o, _| o.execution.trace = true;
            "report-time", "", None, "", |_, _| {};
            "ensure-time", "", None, "", |_, _| {};
        },
    ),
    (
        "Instead of running",
        flags! {
            "list", "", None, "List the tests", |o, _| o.task = Task::List;
            "steps", "[json]", Own, "List the definitions and parameter types",
                |o, v| o.instead(one_of(v, &[("", Task::Steps), ("text", Task::Steps), ("json", Task::StepsJson)])?);
            "disassemble", "", Own, "Print the bytecode", |o, _| o.instead(Task::Disassemble);
            "repl", "", Own, "Type steps against live state; with FILE:LINE, run up to there first", |o, _| o.instead(Task::Repl);
            "help" / 'h', "", None, "Print this", |o, _| o.task = Task::Help;
            "version" / 'V', "", None, "Print cwt's version", |o, _| o.task = Task::Version;
        },
    ),
];

impl Options {
    /// A variable must not get in the way of `--list` or `--help`.
    fn instead(&mut self, task: Task) {
        if self.task == Task::Run {
            self.task = task;
        }
    }
}
