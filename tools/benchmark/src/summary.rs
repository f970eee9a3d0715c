//! Reads the totals that the frameworks print last.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub scenarios: usize,
    pub steps: usize,
}

impl Counts {
    /// The totals at the end of `output`, provided that everything passed.
    pub fn all_passed(output: &str) -> Option<Self> {
        Some(Self { scenarios: total_if_all_passed(output, "scenario")?, steps: total_if_all_passed(output, "step")? })
    }

    /// The same for libtest, which counts no steps.
    pub fn all_tests_passed(output: &str) -> Option<Self> {
        let (passed, _) = output.rsplit_once("test result: ok. ")?.1.split_once(" passed; 0 failed; 0 ignored")?;
        Some(Self { scenarios: passed.parse().ok()?, steps: 0 })
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} scenarios and {} steps", self.scenarios, self.steps)
    }
}

/// Reads the last line like `3 Steps (3 passed)`, in either case.
fn total_if_all_passed(output: &str, noun: &str) -> Option<usize> {
    let (total, statuses) = output.lines().rev().find_map(|line| {
        let (total, rest) = line.split_once(' ')?;
        let (counted, statuses) = rest.split_once(' ')?;
        let singular = counted.trim_end_matches('s');
        singular.eq_ignore_ascii_case(noun).then_some((total.parse::<usize>().ok()?, statuses))
    })?;
    (statuses == format!("({total} passed)")).then_some(total)
}

#[cfg(test)]
mod tests {
    use super::Counts;

    #[test]
    fn reads_each_framework() {
        let counts = |scenarios, steps| Some(Counts { scenarios, steps });
        let cwt = "\n1 Scenario (1 passed)\n8 Steps (8 passed)\n\ntest result: ok. 1 passed; 0 failed; 0 ignored\n";
        let cucumber = "[Summary]\n1 feature\n2 scenarios (2 passed)\n16 steps (16 passed)\n";
        assert_eq!(Counts::all_passed(cwt), counts(1, 8));
        assert_eq!(Counts::all_passed(cucumber), counts(2, 16));
        assert_eq!(Counts::all_tests_passed(cwt), counts(1, 0));
        assert_eq!(Counts::all_tests_passed("test result: ok. 1 passed; 0 failed; 2 ignored;"), None);
    }

    #[test]
    fn refuses_anything_but_a_full_pass() {
        // cucumber-rs exits with 0 after the first two.
        for output in [
            "2 scenarios (1 passed, 1 skipped)\n9 steps (8 passed, 1 skipped)\n",
            "0 scenarios\n0 steps\n",
            "1 Scenario (1 failed)\n2 Steps (1 failed, 1 passed)\n",
            "",
        ] {
            assert_eq!(Counts::all_passed(output), None, "{output}");
        }
    }
}
