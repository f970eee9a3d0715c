//! Where the planned steps of a file are kept: all in one piece, which its scenarios share.

use std::fmt;
use std::ops::{Index, Range};
use std::sync::Arc;

use super::PlannedStep;

/// The steps of some scenarios.
#[derive(Debug, Default)]
pub struct StepPool {
    /// A step that several scenarios have word for word is here once.
    pub steps: Box<[PlannedStep]>,
    /// Positions in `steps`: those of the first scenario in running order, then those of the second, and so on.
    pub order: Box<[u32]>,
}

/// The steps of one scenario, in running order.
#[derive(Clone)]
pub struct CaseSteps {
    pool: Arc<StepPool>,
    /// Its part of the pool's order.
    part: Range<u32>,
}

impl CaseSteps {
    /// The steps that this part of the pool's order names.
    pub fn new(pool: Arc<StepPool>, part: Range<u32>) -> Self {
        Self { pool, part }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        (self.part.end - self.part.start) as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.part.end == self.part.start
    }

    /// The position of each step in the pool.
    pub fn positions_in_pool(&self) -> &[u32] {
        &self.pool.order[self.part.start as usize..self.part.end as usize]
    }

    /// Each step.
    pub fn iter(&self) -> impl Iterator<Item = &PlannedStep> {
        let steps = &*self.pool.steps;
        self.positions_in_pool().iter().map(|position| &steps[*position as usize])
    }
}

impl Index<usize> for CaseSteps {
    type Output = PlannedStep;

    fn index(&self, position: usize) -> &PlannedStep {
        let pool = &*self.pool;
        let turn = self.part.start as usize + position;
        assert!(turn < self.part.end as usize, "the scenario has no such step");
        &pool.steps[pool.order[turn] as usize]
    }
}

impl FromIterator<PlannedStep> for CaseSteps {
    fn from_iter<I: IntoIterator<Item = PlannedStep>>(steps: I) -> Self {
        let steps: Box<[_]> = steps.into_iter().collect();
        let part = 0..steps.len() as u32;
        Self::new(Arc::new(StepPool { steps, order: part.clone().collect() }), part)
    }
}

impl fmt::Debug for CaseSteps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
