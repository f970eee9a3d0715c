//! Shows nextest's attempts at a scenario, each a process of its own, as the tries of one run.
//!
//! An attempt that fails and is not the last stays in the report as a failure, and keeps its tries beside its part.
//! The next attempt puts those before its own, and takes its place.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use cwt_os::packed;
use cwt_plan::Plan;
use cwt_results::record::{Attempt, as_retries};
use serde::{Deserialize, Serialize};

use super::folder::Texts;
use super::index::{Index, StoredRun};
use super::owner::Owner;
use crate::assembly::{Context, Ending, Span, Storage};
use crate::event::RunEvent;
use crate::summary::{FaultKind, RunFault};

#[derive(Default)]
pub struct Retries {
    /// The id of the attempt before, and its tries.
    earlier: Option<(u64, Tries)>,
    /// `None` if no attempt can follow.
    own: Option<Tries>,
}

#[derive(Default, Serialize, Deserialize)]
struct Tries {
    /// The time since the Unix epoch from which those of the tries count.
    started: Duration,
    /// Each scenario's name, and its tries.
    scenarios: Vec<(String, Vec<Attempt>)>,
}

impl Retries {
    pub fn read(index: &Index, owner: &Owner, texts: &Texts) -> io::Result<Self> {
        let Some(test) = &owner.test else { return Ok(Self::default()) };
        let is_same_test = |run: &&StoredRun| run.slot == owner.slot && run.runner_number == owner.runner.number;
        let earlier = index.runs.iter().filter(is_same_test).find_map(|run| Some((run.id, run.tries?)));
        let read = |(id, span)| {
            let mut bytes = Vec::new();
            texts.copy(span, &mut bytes)?;
            io::Result::Ok((id, packed::decode(&bytes)?))
        };
        Ok(Self {
            earlier: earlier.map(read).transpose()?,
            own: (test.attempt < test.total_attempts).then(Tries::default),
        })
    }

    pub fn first_started(&self) -> Option<Duration> {
        self.earlier.as_ref().map(|(_, tries)| tries.started)
    }

    /// The events as they would be if all attempts were one run.
    pub fn follow<'e>(&mut self, events: &'e [RunEvent], plan: &Plan, context: &Context) -> Cow<'e, [RunEvent]> {
        let delay = plan.started - context.started(plan);
        let after = |earlier: &mut Tries, event: &RunEvent| match event {
            RunEvent::RunHooks { suite, hooks } => RunEvent::RunHooks { suite: *suite, hooks: delayed(hooks, delay) },
            RunEvent::Finished { position, attempts } => {
                let name = plan.name(&plan.tests[*position]);
                let before = earlier.scenarios.iter().position(|(known, _)| known == name);
                let before = before.map(|at| earlier.scenarios.remove(at).1).unwrap_or_default();
                let tries = as_retries(before, attempts.iter().map(|attempt| delayed(attempt, delay)).collect());
                RunEvent::Finished { position: *position, attempts: Arc::new(tries) }
            }
            other => other.clone(),
        };
        let followed = match &mut self.earlier {
            Some((_, earlier)) => events.iter().map(|event| after(earlier, event)).collect(),
            None => Cow::Borrowed(events),
        };
        if let Some(own) = &mut self.own {
            own.started = context.started(plan);
            for tried in followed.iter().filter_map(|event| event.tried(plan)) {
                own.scenarios.push((plan.name(tried.test).to_owned(), tried.attempts.to_vec()));
            }
        }
        followed
    }

    /// Takes the attempt before out of the report. No retry undoes what has failed it outside its scenario.
    pub fn take_over(&self, index: &mut Index, ending: &mut Ending) {
        // If this attempt has not come to a scenario, the earlier failure must stay.
        let taken = self.earlier.as_ref().filter(|(_, tries)| tries.scenarios.is_empty());
        let Some(StoredRun { ending: earlier, .. }) = taken.and_then(|(id, _)| index.remove(*id)) else { return };
        ending.started = ending.started.min(earlier.started);
        for fault in earlier.faults {
            if !ending.faults.iter().any(|own| own.text == fault.text) {
                // The events that have told of it are gone.
                ending.faults.push(RunFault { kind: FaultKind::Other, ..fault });
            }
            ending.is_success = false;
        }
    }

    /// Stores the tries so far, if another attempt may follow.
    pub fn keep(&self, texts: &mut Texts) -> io::Result<Option<Span>> {
        self.own.as_ref().map(|tries| texts.put_bytes(&packed::encode(tries)?)).transpose()
    }
}

fn delayed(attempt: &Attempt, delay: Duration) -> Attempt {
    let mut delayed = attempt.clone();
    let of_actions = delayed.actions.iter_mut().flat_map(|result| [&mut result.started, &mut result.ended]);
    of_actions.chain([&mut delayed.started, &mut delayed.ended]).for_each(|time| *time += delay);
    delayed
}
