//! The values that flags take.

use std::num::NonZeroUsize;
use std::time::Duration;

use cwt_core::number::{number_problem, whole_number};
use serde::{Deserialize, Serialize};

/// What the program is to do.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Task {
    #[default]
    Run,
    List,
    Disassemble,
    Repl,
    Steps,
    StepsJson,
    Help,
    Version,
}

/// What becomes of scenarios tagged `@ignore`.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Ignored {
    #[default]
    NotRun,
    Included,
    Only,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum EngineChoice {
    #[default]
    Vm,
    TreeWalk,
    Both,
}

/// How one scenario is run. Worker processes are sent this.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Execution {
    pub engine: EngineChoice,
    pub trace: bool,
    pub continue_on_failure: bool,
    pub update: bool,
    pub step_delay: Option<Duration>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Order {
    /// The reports are in file order, but the scenarios that took longest last time start first.
    #[default]
    LongestFirst,
    Defined,
    Reverse,
    Random {
        seed: u64,
    },
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Pretty,
    Terse,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ReportKind {
    Message,
    Junit,
    Json,
    Html,
    Usage,
}

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

pub(super) fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    Ok(choices[position_among(&names, value)?].1)
}

fn position_among(names: &[&str], value: &str) -> Result<usize, String> {
    names.iter().position(|name| *name == value).ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

pub(super) fn positive(value: &str) -> Result<usize, String> {
    value.parse::<NonZeroUsize>().map(usize::from).map_err(|error| number_problem(&error, "a whole number above 0"))
}

pub(super) fn order(value: &str) -> Result<Order, String> {
    match value.strip_prefix("random:") {
        Some(seed) => Ok(Order::Random { seed: whole_number(seed)? }),
        None => {
            let random = Order::Random { seed: fastrand::u64(..1_000_000) };
            one_of(value, &[("defined", Order::Defined), ("reverse", Order::Reverse), ("random", random)])
        }
    }
}

pub(super) fn shard(value: &str) -> Result<Shard, String> {
    let parts = value.split_once('/').and_then(|(index, count)| Some((positive(index).ok()?, positive(count).ok()?)));
    let shard = parts.filter(|(index, count)| index <= count).map(|(index, count)| Shard { index, count });
    shard.ok_or_else(|| "expected I/N with I from 1 to N, such as 2/3".to_owned())
}

pub fn report(value: &str) -> Result<(ReportKind, String), String> {
    use ReportKind::*;
    let (kind, file) = value
        .split_once(':')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("expected KIND:FILE, such as junit:report.xml")?;
    let kind =
        one_of(kind, &[("message", Message), ("junit", Junit), ("json", Json), ("html", Html), ("usage", Usage)])?;
    Ok((kind, file.to_owned()))
}
