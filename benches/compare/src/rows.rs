//! What is measured, and what cwt aims for.

use crate::generated::Suite;
use crate::package::Profile;
use crate::steps::Steps;

pub struct Row {
    pub name: &'static str,
    pub title: &'static str,
    pub work: Work,
    /// Few where one run takes cucumber-rs half a minute or more.
    pub runs: usize,
    pub target: Option<Target>,
}

#[derive(Clone, Copy)]
pub enum Work {
    Time(Workload),
    PeakMemory(Workload),
    /// cwt alone: its time on a larger suite, against its time on the workload's own.
    Scale(Workload, Suite),
    /// cwt alone: from a save under `cargo cwt watch` to its first result.
    Watch(Workload),
    ColdBuild,
    Rebuild,
    /// A public suite, by the name of its folder.
    Real(&'static str),
}

/// One test binary running one generated suite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Workload {
    pub steps: Steps,
    pub profile: Profile,
    pub suite: Suite,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// The baseline over cwt's figure is at least this.
    TimesFaster(f64),
    /// cwt's figure over the baseline is at most this.
    AtMost(f64),
    /// cwt takes at most this many seconds.
    Within(f64),
}

const TEN_THOUSAND: Workload =
    Workload { steps: Steps::Expressions, profile: Profile::Debug, suite: Suite::Mixed(10_000) };

pub const ROWS: &[Row] = &[
    Row {
        name: "debug",
        title: "10,000 scenarios, debug",
        work: Work::Time(TEN_THOUSAND),
        runs: 3,
        target: Some(Target::TimesFaster(30.0)),
    },
    Row {
        name: "release",
        title: "10,000 scenarios, release",
        work: Work::Time(Workload { profile: Profile::Release, ..TEN_THOUSAND }),
        runs: 5,
        target: Some(Target::TimesFaster(50.0)),
    },
    Row {
        name: "regex",
        title: "10,000 scenarios, regex definitions, debug",
        work: Work::Time(Workload { steps: Steps::Regexes, ..TEN_THOUSAND }),
        runs: 2,
        target: Some(Target::TimesFaster(10.0)),
    },
    Row {
        name: "one",
        title: "one scenario, 500 definitions, debug",
        work: Work::Time(Workload { suite: Suite::Mixed(1), ..TEN_THOUSAND }),
        runs: 11,
        target: Some(Target::TimesFaster(20.0)),
    },
    Row {
        name: "cpu",
        title: "200 CPU-bound scenarios, debug",
        work: Work::Time(Workload { steps: Steps::CpuBound, profile: Profile::Debug, suite: Suite::CpuBound(200) }),
        runs: 5,
        target: Some(Target::TimesFaster(1.7)),
    },
    Row {
        name: "sleep",
        title: "640 async scenarios that sleep, 64 at a time, debug",
        work: Work::Time(Workload { steps: Steps::Sleeping, profile: Profile::Debug, suite: Suite::Sleeping(640) }),
        runs: 3,
        target: Some(Target::AtMost(1.05)),
    },
    // Before `rebuild`, which then finds its first build done.
    Row {
        name: "cold-build",
        title: "cold build of the test crate, default features",
        work: Work::ColdBuild,
        runs: 1,
        target: Some(Target::AtMost(0.6)),
    },
    Row {
        name: "rebuild",
        title: "rebuild after editing one of 500 steps",
        work: Work::Rebuild,
        runs: 3,
        target: Some(Target::AtMost(0.1)),
    },
    Row {
        name: "memory",
        title: "peak memory, 10,000 scenarios, debug",
        work: Work::PeakMemory(TEN_THOUSAND),
        runs: 3,
        target: Some(Target::AtMost(0.5)),
    },
    Row {
        name: "scale",
        title: "100,000 scenarios, debug",
        work: Work::Scale(TEN_THOUSAND, Suite::Mixed(100_000)),
        runs: 3,
        target: Some(Target::AtMost(12.0)),
    },
    Row {
        name: "watch",
        title: "from a saved feature to its first result, among 10,000 scenarios, debug",
        work: Work::Watch(TEN_THOUSAND),
        runs: 21,
        target: Some(Target::Within(0.2)),
    },
    real("opencypher", "the openCypher suite, debug"),
    real("osrm", "the OSRM suite, debug"),
    real("pt-training", "a training suite in Portuguese, debug"),
];

const fn real(name: &'static str, title: &'static str) -> Row {
    Row { name, title, work: Work::Real(name), runs: 3, target: None }
}
