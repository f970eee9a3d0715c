//! The values that flags take.

use std::num::NonZeroUsize;
use std::time::Duration;

use cwt_core::number::{number_problem, whole_number};
use serde::{Deserialize, Serialize};

/// What the program is to do.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Task {
    /// Run the scenarios.
    #[default]
    Run,
    /// `--list`
    List,
    /// `--disassemble`
    Disassemble,
    /// `--repl`
    Repl,
    /// `--steps`
    Steps,
    /// `--steps json`
    StepsJson,
    /// `--help`
    Help,
    /// `--version`
    Version,
}

/// What becomes of scenarios tagged `@ignore`.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Ignored {
    /// They are only counted.
    #[default]
    NotRun,
    /// `--include-ignored`
    Included,
    /// `--ignored`
    Only,
}

/// What runs a scenario.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum EngineChoice {
    /// The bytecode VM.
    #[default]
    Vm,
    /// The tree walker.
    TreeWalk,
    /// Each in turn, to compare them.
    Both,
}

/// How one scenario is run. Worker processes are sent this.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Execution {
    /// `--engine`
    pub engine: EngineChoice,
    /// `--trace`
    pub trace: bool,
    /// `--continue-on-failure`
    pub continue_on_failure: bool,
    /// `--update`
    pub update: bool,
    /// `--step-delay`
    pub step_delay: Option<Duration>,
}

/// What must be shown to be able to fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mutate {
    /// `--mutate`: each `Then` definition, in any of its steps.
    Definitions,
    /// `--mutate-all`: each `Then` step.
    Steps,
}

/// The order in which scenarios start.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Order {
    /// The reports are in file order, but the scenarios that took longest last time start first.
    #[default]
    LongestFirst,
    /// File order.
    Defined,
    /// File order, backwards.
    Reverse,
    /// The order in which cucumber-rs starts them, which a ported suite may rely on.
    CucumberRs,
    /// Shuffled.
    Random {
        /// The same seed gives the same order.
        seed: u64,
    },
}

/// What the console shows.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    /// Every step.
    #[default]
    Pretty,
    /// One character a scenario.
    Terse,
    /// libtest's JSON.
    Json,
}

/// The KIND of `--report KIND:FILE`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ReportKind {
    /// Cucumber Messages.
    Message,
    /// JUnit XML.
    Junit,
    /// The classic Cucumber JSON.
    Json,
    /// One page.
    Html,
    /// Where each definition is used.
    Usage,
}

/// One part of a run.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// Which part, from 1.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
}

pub(super) fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    let chosen = choices.iter().find(|(name, _)| *name == value);
    chosen.map(|(_, choice)| *choice).ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

pub(super) fn positive(value: &str) -> Result<usize, String> {
    value.parse::<NonZeroUsize>().map(usize::from).map_err(|error| number_problem(&error, "a whole number above 0"))
}

pub(super) fn order(value: &str) -> Result<Order, String> {
    match value.strip_prefix("random:") {
        Some(seed) => Ok(Order::Random { seed: whole_number(seed)? }),
        None => {
            let random = Order::Random { seed: fastrand::u64(..1_000_000) };
            let orders = [
                ("defined", Order::Defined),
                ("reverse", Order::Reverse),
                ("cucumber-rs", Order::CucumberRs),
                ("random", random),
            ];
            one_of(value, &orders)
        }
    }
}

pub(super) fn shard(value: &str) -> Result<Shard, String> {
    let parts = value.split_once('/').and_then(|(index, count)| Some((positive(index).ok()?, positive(count).ok()?)));
    let shard = parts.filter(|(index, count)| index <= count).map(|(index, count)| Shard { index, count });
    shard.ok_or_else(|| "expected I/N with I from 1 to N, such as 2/3".to_owned())
}

/// Reads `KIND:FILE`.
pub fn report(value: &str) -> Result<(ReportKind, String), String> {
    use ReportKind::*;
    let (kind, file) = value
        .split_once(':')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("expected KIND:FILE, such as junit:report.xml")?;
    let kinds = [("message", Message), ("junit", Junit), ("json", Json), ("html", Html), ("usage", Usage)];
    let kind = one_of(kind, &kinds)?;
    let starts_report = |rest: &str| kinds.iter().any(|(name, _)| rest.trim_start().starts_with(&format!("{name}:")));
    if file.split(',').skip(1).any(starts_report) {
        return Err(
            "a comma does not separate reports; repeat --report, or put `;` between them in CWT_REPORT".to_owned()
        );
    }
    Ok((kind, file.to_owned()))
}
