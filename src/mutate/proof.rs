//! Looks for proof that a subject can fail, and that each of its parts matters.
//!
//! A proof is two trials that differ in one thing, of which one fails the step's own check and the other passes. Both
//! must do so again in a later round, so that neither a flake nor a scenario that passes only once is taken for a proof.
//!
//! `None` always means that the answer has to wait for the next round.

use super::changes::{Changes, in_place};
use super::contexts;
use super::log::{Log, Round};
use super::part::{self, Part};
use super::subject::Subject;
use super::suite::Use;
use super::trial::{Mutation, Trial, Verdict};
use super::values::Origin;

/// After this many trials that hang or crash, more would only cost time.
const MOST_STUCK: usize = 3;
/// How many contexts a step with arguments is tried in, and how many of those that fail it get another value.
const MOST_CONTEXTS: usize = 24;
const MOST_FAILING_CONTEXTS: usize = 6;

/// What has come of one search.
#[derive(Clone)]
pub enum Evidence {
    Proved,
    /// Nothing has made it fail, and this trial shows that.
    Survived(Use, Trial),
    Untried(Obstacle),
}

/// Why there is neither a proof nor a witness.
#[derive(Clone)]
pub enum Obstacle {
    /// There is no other value that the definition takes, or no other context.
    NothingToTry,
    Stuck,
    /// The same trial has both failed and passed.
    Flaky,
    /// The unchanged scenario has failed, with this message.
    NotRepeatable(String),
    /// The step has passed, and something else has failed with this message.
    FailedElsewhere(String),
}

pub struct Conclusion {
    /// Whether it can fail at all.
    pub whole: Evidence,
    /// One for each of the subject's parts.
    pub parts: Vec<Evidence>,
}

pub struct Prover<'a> {
    pub changes: Changes<'a>,
    pub log: &'a mut Log,
}

impl<'a> Prover<'a> {
    /// `settled` has a place for each of the subject's parts, and keeps what earlier rounds have found out.
    pub fn examine(&mut self, subject: &'a Subject, settled: &mut [Option<Evidence>]) -> Option<Conclusion> {
        // Each part orders its trials before any of them is waited for.
        for ((part, uses), evidence) in subject.parts.iter().zip(&mut *settled).filter(|(_, it)| it.is_none()) {
            *evidence = self.examine_part(part, uses);
        }
        let parts: Vec<_> = settled.iter().cloned().collect::<Option<_>>()?;
        if parts.iter().any(|part| matches!(part, Evidence::Proved)) {
            return Some(Conclusion { whole: Evidence::Proved, parts });
        }
        let suite = self.changes.suite;
        let has_arguments = subject.parts.iter().any(|(part, _)| !matches!(part, Part::Capture(_)));
        let resized = subject.uses.first().filter(|_| has_arguments).into_iter().flat_map(|&it| {
            part::resized(&suite.step(it).step).into_iter().map(move |content| (it, in_place(it, content)))
        });
        let contexts =
            contexts::trials(suite, &subject.uses).take(if parts.is_empty() { usize::MAX } else { MOST_CONTEXTS });
        let whole = self.look_for_failure(resized.chain(contexts), &[])?;
        Some(Conclusion { whole, parts })
    }

    fn examine_part(&mut self, part: &'a Part, uses: &'a [Use]) -> Option<Evidence> {
        let changes = self.changes;
        let trials = move |origin| changes.trials(part, uses, origin);
        let parse_failures = match self.look_for_failure(trials(Origin::Real), &[])? {
            Evidence::Proved => return Some(Evidence::Proved),
            Evidence::Survived(it, _) => self.parse_failures(part, it, uses)?,
            Evidence::Untried(_) => Vec::new(),
        };
        let evidence = self.look_for_failure(Origin::ALL.into_iter().flat_map(trials), &parse_failures)?;
        let is_proved = matches!(evidence, Evidence::Survived(..)) && self.matters_elsewhere(part, uses)?;
        Some(if is_proved { Evidence::Proved } else { evidence })
    }

    /// Finds the failure that only says "I cannot read this value", if the step has one. It is how nonsense fails, unless
    /// the step as it is written fails at the same place in some context. All real values must have passed.
    fn parse_failures(&mut self, part: &Part, it: Use, uses: &[Use]) -> Option<Vec<Verdict>> {
        let [Some(_), Some(nonsense)] =
            [Origin::Real, Origin::Nonsense].map(|origin| self.changes.first(it, part, origin))
        else {
            return Some(Vec::new());
        };
        let (_, failure @ Verdict::Failed(_)) = self.log.after(0, &in_place(it, nonsense))? else {
            return Some(Vec::new());
        };
        let is_a_check = self.in_contexts(uses)?.iter().any(|(_, verdict)| *verdict == failure);
        Some(if is_a_check { Vec::new() } else { vec![failure] })
    }

    fn in_contexts(&mut self, uses: &[Use]) -> Option<Vec<((Use, Trial), Verdict)>> {
        let contexts: Vec<_> = contexts::trials(self.changes.suite, uses).take(MOST_CONTEXTS).collect();
        let verdicts = self.log.all(contexts.iter().map(|(_, trial)| trial))?;
        Some(contexts.into_iter().zip(verdicts.into_iter().map(|(_, verdict)| verdict)).collect())
    }

    /// Runs the trials in growing batches, so that few are run in vain after a proof, and a long search takes few rounds.
    fn look_for_failure(
        &mut self,
        mut trials: impl Iterator<Item = (Use, Trial)>,
        ignored: &[Verdict],
    ) -> Option<Evidence> {
        let mut witness = None;
        let mut obstacle = Obstacle::NothingToTry;
        let mut stuck = 0;
        let mut tried = 0;
        loop {
            let batch: Vec<_> = trials.by_ref().take(1 + tried / 3).collect();
            tried += batch.len();
            if batch.is_empty() || stuck >= MOST_STUCK {
                break;
            }
            let verdicts = self.log.all(batch.iter().map(|(_, trial)| trial))?;
            for ((it, trial), (round, verdict)) in batch.into_iter().zip(verdicts) {
                let has_all_steps = trial.mutation.as_ref().is_some_and(|mutation| mutation.left_out.is_none());
                match verdict {
                    // To go on after a doubt would give a flaky step more chances to look sound.
                    Verdict::Failed(_) if !ignored.contains(&verdict) => {
                        let control = Trial { scenario: it.scenario, mutation: None };
                        return Some(
                            self.confirm(round, &trial, &control)?
                                .map_or_else(Evidence::Untried, |()| Evidence::Proved),
                        );
                    }
                    Verdict::Stuck => stuck += 1,
                    Verdict::Passed => _ = witness.get_or_insert((it, trial)),
                    Verdict::PassedAlone(message) => obstacle = Obstacle::FailedElsewhere(message),
                    Verdict::Blocked(message) if has_all_steps => obstacle = Obstacle::NotRepeatable(message),
                    Verdict::Failed(_) | Verdict::Blocked(_) | Verdict::Refused => {}
                }
            }
        }
        Some(match witness {
            _ if stuck > 0 => Evidence::Untried(Obstacle::Stuck),
            Some((it, trial)) => Evidence::Survived(it, trial),
            None => Evidence::Untried(obstacle),
        })
    }

    /// A value may make no difference while all is well: the text in `the cart does not have {string}`, or a tolerance. It
    /// still matters if the step fails in another context or for another number, and changing this value makes it pass again.
    fn matters_elsewhere(&mut self, part: &Part, uses: &[Use]) -> Option<bool> {
        let changes = self.changes;
        let with_other_numbers = changes.pairs(uses[0], part);
        let verdicts = self.log.all(with_other_numbers.iter().map(|(trial, _)| trial));
        let in_contexts =
            self.in_contexts(uses)?.into_iter().filter(|(_, verdict)| matches!(verdict, Verdict::Failed(_)));
        let with_another_value = |((it, context), _): ((Use, Trial), _)| {
            let content = Origin::ALL.into_iter().find_map(|origin| changes.first(it, part, origin))?;
            let mutation = context.mutation.clone().map(|mutation| Mutation { content, ..mutation });
            Some((context.clone(), Trial { mutation, ..context }))
        };
        let mut pairs: Vec<_> = in_contexts.filter_map(with_another_value).take(MOST_FAILING_CONTEXTS).collect();
        for ((failing, mended), (_, verdict)) in with_other_numbers.into_iter().zip(verdicts?) {
            if matches!(verdict, Verdict::Failed(_)) {
                pairs.extend(mended.into_iter().map(|mended| (failing.clone(), mended)));
            }
        }
        let verdicts = self.log.all(pairs.iter().map(|(_, mended)| mended))?;
        match pairs.iter().zip(verdicts).find(|(_, (_, verdict))| verdict.is_pass()) {
            Some(((failing, mended), (round, _))) => Some(self.confirm(round, failing, mended)?.is_ok()),
            None => Some(false),
        }
    }

    /// Runs both trials again, after this round.
    fn confirm(&mut self, round: Round, failing: &Trial, passing: &Trial) -> Option<Result<(), Obstacle>> {
        let [failing, passing] = [failing, passing].map(|trial| self.log.after(round, trial));
        Some(match (failing?.1, passing?.1) {
            (Verdict::Failed(_), passing) if passing.is_pass() => Ok(()),
            (_, Verdict::Blocked(message)) => Err(Obstacle::NotRepeatable(message)),
            _ => Err(Obstacle::Flaky),
        })
    }
}
