//! What a row's measurements come to.

use anyhow::Result;

use crate::package::Run;
use crate::side::Side;

pub enum Outcome {
    Measured(Figures),
    /// Why there is no figure.
    Absent(String),
}

pub struct Figures {
    pub unit: Unit,
    pub samples: Vec<(Side, f64)>,
    /// What cwt's figure is held against, where that is not a peer: its name and its value.
    pub baseline: Option<(&'static str, f64)>,
    pub note: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

impl Figures {
    pub fn new(unit: Unit, samples: impl IntoIterator<Item = (Side, f64)>) -> Self {
        Self { unit, samples: samples.into_iter().collect(), baseline: None, note: None }
    }

    pub fn of_cwt(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(unit, values.into_iter().map(|value| (Side::Cwt, value)))
    }

    /// The times of `own`, held against those of `other`. They take turns, so that a slow spell falls on both.
    pub fn in_turn(
        runs: usize,
        own: impl Fn() -> Result<Run>,
        called: &'static str,
        other: impl Fn() -> Result<Run>,
    ) -> Result<Self> {
        let pairs = (0..runs).map(|_| Ok((other()?.seconds, own()?.seconds)));
        let (other_times, times): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
        Ok(Self { baseline: median(other_times).map(|time| (called, time)), ..Self::of_cwt(Unit::Seconds, times) })
    }

    pub fn runs(&self) -> usize {
        self.samples.iter().map(|&(side, _)| self.values_of(side).len()).max().unwrap_or_default()
    }

    pub fn median_of(&self, side: Side) -> Option<f64> {
        median(self.values_of(side))
    }

    fn values_of(&self, wanted: Side) -> Vec<f64> {
        self.samples.iter().filter(|(side, _)| *side == wanted).map(|&(_, value)| value).collect()
    }
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn median_of_odd_even_and_no_samples() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(vec![4.0, 1.0, 9.0, 2.0]), Some(3.0));
        assert_eq!(median(Vec::new()), None);
    }
}
