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

const SLEEPS: usize = 4;
const SLEEP_MILLISECONDS: i64 = 50;

/// A kind of scenario, and how many of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Suite {
    /// Eight cheap steps drawn from the 500 definitions.
    Mixed(usize),
    CpuBound(usize),
    Sleeping(usize),
}

impl Suite {
    /// Relative to a package.
    pub fn folder(self) -> PathBuf {
        Path::new("features").join(match self {
            Self::Mixed(scenarios) => format!("mixed-{scenarios}"),
            Self::CpuBound(scenarios) => format!("cpu-bound-{scenarios}"),
            Self::Sleeping(scenarios) => format!("sleeping-{scenarios}"),
        })
    }

    pub fn counts(self) -> Counts {
        let (scenarios, steps_before_check) = match self {
            Self::Mixed(scenarios) => (scenarios, MIXED_STEPS.len()),
            Self::CpuBound(scenarios) => (scenarios, 1),
            Self::Sleeping(scenarios) => (scenarios, SLEEPS),
        };
        Counts { scenarios, steps: scenarios * (steps_before_check + 1) }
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
                text += &self.scenario_steps(&definitions, &mut rng);
            }
            Ok((format!("part-{number:04}.feature").into(), text.into()))
        });
        files::fill_folder(&package.join(self.folder()), features)
    }

    fn scenario_steps(self, definitions: &Definitions, rng: &mut Rng) -> String {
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
                for _ in 0..SLEEPS {
                    checksum.add_int(SLEEP_MILLISECONDS);
                    steps += &format!("    When I sleep for {SLEEP_MILLISECONDS} ms\n");
                }
            }
        }
        steps + &format!("    Then the checksum is {}\n", checksum.value())
    }
}
