//! What is measured.

use anyhow::Result;

use crate::generated::Suite;
use crate::package::{Binary, Package, Profile};
use crate::plumbing::Job;
use crate::side::Side;
use crate::steps::Steps;

pub struct Row {
    pub name: &'static str,
    pub title: &'static str,
    pub work: Work,
    /// Few where one run takes a peer half a minute or more.
    pub runs: usize,
}

#[derive(Clone, Copy)]
pub enum Work {
    Time(Workload),
    PeakMemory(Workload),
    /// Its time with the report that this flag asks for.
    Report(Workload, &'static str),
    ColdBuild,
    Rebuild(Steps),
    /// A public suite, by the name of its folder.
    Real(&'static str),
    Alone(Alone),
}

/// Work that the other Cucumbers are not asked to do.
#[derive(Clone, Copy)]
pub enum Alone {
    /// Its time with these flags, against its time on another workload with none.
    Against {
        workload: Workload,
        flags: &'static [&'static str],
        baseline: Workload,
        called: &'static str,
    },
    /// The CPU time of all its processes, with these flags.
    CpuTime(Workload, &'static [&'static str]),
    PeakMemory(Workload),
    /// A run that knows from the one before how long each scenario takes.
    SecondRun(Workload),
    /// The longest shard, when they are dealt by an earlier report's times.
    Shards(Workload),
    /// `--dry-run`, against the plain run.
    DryRun(Workload),
    /// `cargo cwt test`, against `cargo test`.
    ToolTest(Workload),
    /// `cargo cwt report` on the Messages of a run.
    Merge(Workload),
    /// A run of nextest's with this report, against one with none.
    Nextest(Workload, &'static str),
    /// The rebuild of what `cargo cwt init` writes, against that of a bare `#[test]`.
    FirstRebuild,
    /// `cargo install` of the tool.
    Install,
    /// From a save under `cargo cwt watch` to its first result.
    Watch(Workload),
    /// The ready-made steps, against the tool that is made for that job.
    Plumbing(Job, Profile),
}

impl Work {
    pub fn takes(self, side: Side) -> bool {
        match self {
            Self::Time(Workload { steps, .. })
            | Self::PeakMemory(Workload { steps, .. })
            | Self::Report(Workload { steps, .. }, _)
            | Self::Rebuild(steps) => side.has(steps),
            Self::ColdBuild => side.has(Steps::Editable),
            Self::Real(_) => side.has(Steps::CatchAll),
            Self::Alone(_) => side == Side::Cwt,
        }
    }
}

/// One test binary running one generated suite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Workload {
    pub steps: Steps,
    pub profile: Profile,
    pub suite: Suite,
}

impl Workload {
    pub fn prepare(self, package: &Package) -> Result<Binary<'_>> {
        self.suite.write(&package.root)?;
        package.build(self.steps, self.profile)
    }
}

const fn debug(steps: Steps, suite: Suite) -> Workload {
    Workload { steps, profile: Profile::Debug, suite }
}

const fn row(name: &'static str, title: &'static str, runs: usize, work: Work) -> Row {
    Row { name, title, work, runs }
}

const fn against(workload: Workload, flags: &'static [&str], called: &'static str, baseline: Workload) -> Work {
    Work::Alone(Alone::Against { workload, flags, baseline, called })
}

const fn plain_with(flags: &'static [&str]) -> Work {
    against(TEN_THOUSAND, flags, "the plain run", TEN_THOUSAND)
}

const ONE: Workload = debug(Steps::Expressions, Suite::Mixed(1));
const TEN_THOUSAND: Workload = debug(Steps::Expressions, Suite::Mixed(10_000));
const REPORTING: Workload = Workload { steps: Steps::Reporting, ..TEN_THOUSAND };
const FIVE_HUNDRED: Workload = debug(Steps::Expressions, Suite::Mixed(500));
const HUNDRED_THOUSAND: Workload = debug(Steps::Expressions, Suite::Mixed(100_000));

pub const ROWS: &[Row] = &[
    row("debug", "10,000 scenarios", 3, Work::Time(TEN_THOUSAND)),
    row("release", "10,000 scenarios, release", 9, Work::Time(Workload { profile: Profile::Release, ..TEN_THOUSAND })),
    row(
        "regex",
        "10,000 scenarios, regex definitions",
        1,
        Work::Time(Workload { steps: Steps::Regexes, ..TEN_THOUSAND }),
    ),
    row(
        "junit-peers",
        "10,000 scenarios, with a JUnit report",
        1,
        Work::Report(REPORTING, "--report=junit:report.xml"),
    ),
    row(
        "json-peers",
        "10,000 scenarios, with a classic JSON report",
        1,
        Work::Report(REPORTING, "--report=json:report.json"),
    ),
    row("one", "one scenario, 500 definitions", 11, Work::Time(ONE)),
    row("cpu", "200 CPU-bound scenarios", 5, Work::Time(debug(Steps::CpuBound, Suite::CpuBound(200)))),
    row("wait", "256 async scenarios that wait 200 ms", 5, Work::Time(debug(Steps::Sleeping, Suite::Sleeping(256)))),
    // Before the next two, which then find their first build done.
    row("cold-build", "cold build of the test crate, default features", 1, Work::ColdBuild),
    row("thousand", "1,000 scenarios", 3, Work::Time(debug(Steps::Editable, Suite::THOUSAND))),
    row("rebuild", "rebuild after editing one of 500 steps", 3, Work::Rebuild(Steps::Editable)),
    row(
        "rebuild-async",
        "the same, with steps that are async and return `Result`",
        3,
        Work::Rebuild(Steps::EditableAsync),
    ),
    row("memory", "peak memory, 10,000 scenarios", 3, Work::PeakMemory(TEN_THOUSAND)),
    row("opencypher", "the openCypher suite", 3, Work::Real("opencypher")),
    row("osrm", "the OSRM suite", 3, Work::Real("osrm")),
    row("pt-training", "a training suite in Portuguese", 3, Work::Real("pt-training")),
    row(
        "longest-first",
        "40 scenarios of 50 ms, then one of 2 s, second run",
        3,
        Work::Alone(Alone::SecondRun(debug(Steps::Blocking, Suite::SlowLast))),
    ),
    row(
        "shards",
        "the longest of four shards with `--durations`, uneven times",
        1,
        Work::Alone(Alone::Shards(debug(Steps::Blocking, Suite::Uneven))),
    ),
    row(
        "isolate",
        "10,000 scenarios under `--isolate`",
        5,
        against(TEN_THOUSAND, &["--isolate"], "threads", TEN_THOUSAND),
    ),
    row("junit", "the same on threads, with a JUnit report", 5, plain_with(&["--report=junit:report.xml"])),
    row("html", "with an HTML report", 5, plain_with(&["--report=html:report.html"])),
    row("json", "with a classic JSON report", 5, plain_with(&["--report=json:report.json"])),
    row("messages", "with a Messages report", 5, plain_with(&["--report=message:report.ndjson"])),
    row("usage", "with a usage report", 5, plain_with(&["--report=usage:usage.txt"])),
    row("one-thread", "with `--test-threads 1`", 5, plain_with(&["--test-threads=1"])),
    row("dry-run", "with `--dry-run`", 5, Work::Alone(Alone::DryRun(TEN_THOUSAND))),
    row("tool-test", "under `cargo cwt test`", 5, Work::Alone(Alone::ToolTest(TEN_THOUSAND))),
    row("merge", "`cargo cwt report` on their Messages", 3, Work::Alone(Alone::Merge(TEN_THOUSAND))),
    row("merge-scale", "the same for 100,000 scenarios", 1, Work::Alone(Alone::Merge(HUNDRED_THOUSAND))),
    row(
        "nextest",
        "500 scenarios under nextest, with a JUnit report",
        3,
        Work::Alone(Alone::Nextest(FIVE_HUNDRED, "junit:report.xml")),
    ),
    row(
        "nextest-messages",
        "the same with a Messages report",
        3,
        Work::Alone(Alone::Nextest(FIVE_HUNDRED, "message:report.ndjson")),
    ),
    row("first-rebuild", "rebuild of the README's three steps", 7, Work::Alone(Alone::FirstRebuild)),
    row("install", "`cargo install` of the tool", 1, Work::Alone(Alone::Install)),
    row(
        "attach",
        "CPU time for 100 MB attached under `--isolate`",
        3,
        Work::Alone(Alone::CpuTime(debug(Steps::Attaching, Suite::Attaching(10)), &["--isolate"])),
    ),
    row(
        "loose-regex",
        r"one scenario, 500 regexes with `(?i)`, alternatives, `\s+` and `\b`",
        11,
        against(Workload { steps: Steps::LooseRegexes, ..ONE }, &[], "plain patterns", ONE),
    ),
    row("scale", "100,000 scenarios", 3, against(HUNDRED_THOUSAND, &[], "10,000 scenarios", TEN_THOUSAND)),
    row("scale-memory", "peak memory, 100,000 scenarios", 3, Work::Alone(Alone::PeakMemory(HUNDRED_THOUSAND))),
    row(
        "watch",
        "watch: from a saved feature to its first result, among 10,000 scenarios",
        21,
        Work::Alone(Alone::Watch(TEN_THOUSAND)),
    ),
    row("commands", "1,000 commands", 11, Work::Alone(Alone::Plumbing(Job::Commands, Profile::Debug))),
    row("commands-release", "the same, release", 11, Work::Alone(Alone::Plumbing(Job::Commands, Profile::Release))),
    row("requests", "1,000 requests", 11, Work::Alone(Alone::Plumbing(Job::Requests, Profile::Debug))),
    row("requests-release", "the same, release", 11, Work::Alone(Alone::Plumbing(Job::Requests, Profile::Release))),
];
