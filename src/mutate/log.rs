//! The verdicts of the trials so far, and the trials that are wanted next.
//!
//! Trials run in rounds. Asking for a verdict that is not here yet gives `None`, and orders that trial for the next round.
//! So the search is plain code that uses `?`, and starts over after each round.

use std::collections::HashMap;

use super::trial::{Trial, Verdict};

/// The number of a round, from 1.
pub type Round = u32;

#[derive(Default)]
pub struct Log {
    trials: HashMap<Trial, History>,
    /// The round that is running, or has just ended.
    round: Round,
    wanted: Vec<Trial>,
}

#[derive(Default)]
struct History {
    verdicts: Vec<(Round, Verdict)>,
    is_wanted: bool,
}

impl Log {
    /// The trial's first verdict from a round later than this one. After round 0 that is its first of all.
    pub fn after(&mut self, round: Round, trial: &Trial) -> Option<(Round, Verdict)> {
        let known = self.trials.get(trial).and_then(|history| history.verdicts.iter().find(|(it, _)| *it > round));
        if let Some(known) = known {
            return Some(known.clone());
        }
        if !std::mem::replace(&mut self.trials.entry(trial.clone()).or_default().is_wanted, true) {
            self.wanted.push(trial.clone());
        }
        None
    }

    /// The first verdict of each. All that are missing are ordered at once.
    pub fn all<'t>(&mut self, trials: impl Iterator<Item = &'t Trial>) -> Option<Vec<(Round, Verdict)>> {
        let verdicts: Vec<_> = trials.map(|trial| self.after(0, trial)).collect();
        verdicts.into_iter().collect()
    }

    /// Gives the trials of the next round.
    pub fn begin_round(&mut self) -> Vec<Trial> {
        self.round += 1;
        std::mem::take(&mut self.wanted)
    }

    pub fn enter(&mut self, trial: Trial, verdict: Verdict) {
        let history = self.trials.entry(trial).or_default();
        history.verdicts.push((self.round, verdict));
        history.is_wanted = false;
    }
}
