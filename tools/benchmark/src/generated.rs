//! The generated feature suites. The same suite always has the same text.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;

use crate::checksum::Checksum;
use crate::definitions::{Definitions, Keyword};
use crate::files;
use crate::summary::Counts;

const SCENARIOS_PER_FILE: usize = 50;

const MIXED_STEPS: [(&str, Keyword); 7] = [
    ("Given", Keyword::Given),
    ("And", Keyword::Given),
    ("And", Keyword::Given),
    ("When", Keyword::When),
    ("And", Keyword::When),
    ("Then", Keyword::Then),
    ("And", Keyword::Then),
];

/// Some ten milliseconds of unoptimized work.
const NUMBERS_TO_ADD: i64 = 1_000_000;

const SLEEP_MILLISECONDS: i64 = 200;
const ATTACHED_BYTES: i64 = 10_000_000;

/// A kind of scenario, and how many of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Suite {
    /// Eight cheap steps drawn from the 500 definitions.
    Mixed(usize),
    CpuBound(usize),
    Sleeping(usize),
    Attaching(usize),
    /// 40 scenarios that block for 50 ms, and then one that blocks for 2 s.
    SlowLast,
    /// 100 scenarios that block, most of them briefly and a few for about a second.
    Uneven,
}

impl Suite {
    /// The suite that rstest-bdd compiles.
    pub const THOUSAND: Self = Self::Mixed(1_000);

    /// Relative to a package.
    pub fn folder(self) -> PathBuf {
        Path::new("features").join(match self {
            Self::Mixed(scenarios) => format!("mixed-{scenarios}"),
            Self::CpuBound(scenarios) => format!("cpu-bound-{scenarios}"),
            Self::Sleeping(scenarios) => format!("sleeping-{scenarios}"),
            Self::Attaching(scenarios) => format!("attaching-{scenarios}"),
            Self::SlowLast => "slow-last".to_owned(),
            Self::Uneven => "uneven".to_owned(),
        })
    }

    pub fn counts(self) -> Counts {
        let (scenarios, steps_before_check) = match self {
            Self::Mixed(scenarios) => (scenarios, MIXED_STEPS.len()),
            Self::CpuBound(scenarios) | Self::Sleeping(scenarios) | Self::Attaching(scenarios) => (scenarios, 1),
            Self::SlowLast => (41, 1),
            Self::Uneven => (100, 1),
        };
        Counts { scenarios, steps: scenarios * (steps_before_check + 1) }
    }

    /// How long the scenario at this position blocks its thread.
    pub fn blocked_milliseconds(self, scenario: usize) -> i64 {
        match self {
            Self::SlowLast if scenario == 40 => 2_000,
            Self::SlowLast => 50,
            Self::Uneven => 10 + (Rng::with_seed(scenario as u64).f64().powi(8) * 1_200.0) as i64,
            _ => 0,
        }
    }

    pub fn write(self, package: &Path) -> Result<()> {
        let definitions = Definitions::generate();
        let mut rng = Rng::with_seed(2);
        let scenarios = self.counts().scenarios;
        let features = (0..scenarios).step_by(SCENARIOS_PER_FILE).map(|first| {
            let number = first / SCENARIOS_PER_FILE;
            let mut text = format!("Feature: Part {number}\n");
            for scenario in first..scenarios.min(first + SCENARIOS_PER_FILE) {
                text += &format!("\n  Scenario: Case {scenario}\n");
                text += &self.scenario_steps(scenario, &definitions, &mut rng);
            }
            Ok((format!("part-{number:04}.feature").into(), text.into()))
        });
        files::fill_folder(&package.join(self.folder()), features)
    }

    fn scenario_steps(self, scenario: usize, definitions: &Definitions, rng: &mut Rng) -> String {
        let mut checksum = Checksum::default();
        let mut steps = String::new();
        match self {
            Self::Mixed(_) => {
                for (written, keyword) in MIXED_STEPS {
                    let text = definitions.pick(keyword, rng).step_text(rng, &mut checksum);
                    steps += &format!("    {written} {text}\n");
                }
            }
            Self::CpuBound(_) => {
                let first = rng.i64(0..1_000_000);
                let last = first + NUMBERS_TO_ADD - 1;
                checksum.add_range(first, last);
                steps += &format!("    When I add the numbers from {first} to {last}\n");
            }
            Self::Sleeping(_) => {
                checksum.add_int(SLEEP_MILLISECONDS);
                steps += &format!("    When I sleep for {SLEEP_MILLISECONDS} ms\n");
            }
            Self::Attaching(_) => {
                checksum.add_int(ATTACHED_BYTES);
                steps += &format!("    When I attach {ATTACHED_BYTES} bytes\n");
            }
            Self::SlowLast | Self::Uneven => {
                let milliseconds = self.blocked_milliseconds(scenario);
                checksum.add_int(milliseconds);
                steps += &format!("    When I block for {milliseconds} ms\n");
            }
        }
        steps + &format!("    Then the checksum is {}\n", checksum.value())
    }
}
