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

/// After this many trials that leave a doubt, more would only cost time.
const MOST_DOUBTS: usize = 3;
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
    /// The step has passed, and something else has failed.
    FailedElsewhere,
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
        let whole = self.look_for_failure(resized.chain(contexts), None)?;
        Some(Conclusion { whole, parts })
    }

    fn examine_part(&mut self, part: &'a Part, uses: &'a [Use]) -> Option<Evidence> {
        let changes = self.changes;
        let trials = move |origin| changes.trials(part, uses, origin);
        let parse_failure = match self.look_for_failure(trials(Origin::Real), None)? {
            Evidence::Proved => return Some(Evidence::Proved),
            Evidence::Survived(it, _) => self.parse_failure(part, it, uses)?,
            Evidence::Untried(_) => None,
        };
        let evidence = self.look_for_failure(trials(Origin::Real).chain(trials(Origin::MadeUp)), parse_failure)?;
        let is_proved = matches!(evidence, Evidence::Survived(..)) && self.matters_elsewhere(part, uses)?;
        Some(if is_proved { Evidence::Proved } else { evidence })
    }

    /// Once every real value has passed: how nonsense fails, if that is at a place where the step as it is written fails in
    /// no context. The step then only parses the value there.
    fn parse_failure(&mut self, part: &Part, it: Use, uses: &[Use]) -> Option<Option<Verdict>> {
        let [Some(_), Some(nonsense)] =
            [Origin::Real, Origin::MadeUp].map(|origin| self.changes.first(it, part, origin))
        else {
            return Some(None);
        };
        let (_, failure @ Verdict::Failed(_)) = self.log.after(0, &in_place(it, nonsense))? else { return Some(None) };
        let is_a_check = self.in_contexts(uses)?.iter().any(|(.., verdict)| *verdict == failure);
        Some((!is_a_check).then_some(failure))
    }

    fn in_contexts(&mut self, uses: &[Use]) -> Option<Vec<(Use, Trial, Verdict)>> {
        let (uses, trials): (Vec<_>, Vec<_>) = contexts::trials(self.changes.suite, uses).take(MOST_CONTEXTS).unzip();
        let verdicts = self.log.all(&trials)?;
        Some(
            uses.into_iter()
                .zip(trials)
                .zip(verdicts)
                .map(|((it, trial), (_, verdict))| (it, trial, verdict))
                .collect(),
        )
    }

    /// Runs the trials in batches that double, so that the usual proof costs one trial, and a long search few rounds.
    fn look_for_failure(
        &mut self,
        mut trials: impl Iterator<Item = (Use, Trial)>,
        parse_failure: Option<Verdict>,
    ) -> Option<Evidence> {
        let mut witness = None;
        let mut obstacle = Obstacle::NothingToTry;
        let mut doubts = Vec::new();
        for size in (0..).map(|doublings| 1 << doublings) {
            let (uses, batch): (Vec<_>, Vec<_>) = trials.by_ref().take(size).unzip();
            if batch.is_empty() || doubts.len() >= MOST_DOUBTS {
                break;
            }
            let verdicts = self.log.all(&batch)?;
            for ((it, trial), (round, verdict)) in uses.into_iter().zip(batch).zip(verdicts) {
                let keeps_its_place = trial.mutation.as_ref().is_some_and(|mutation| mutation.left_out.is_none());
                match verdict {
                    Verdict::Failed(_) if doubts.len() < MOST_DOUBTS && Some(&verdict) != parse_failure.as_ref() => {
                        match self.confirm(round, &trial, &Trial { scenario: trial.scenario, mutation: None })? {
                            Ok(()) => return Some(Evidence::Proved),
                            Err(doubt) => doubts.push(doubt),
                        }
                    }
                    Verdict::Stuck => doubts.push(Obstacle::Stuck),
                    Verdict::Passed { is_whole: true } => _ = witness.get_or_insert((it, trial)),
                    Verdict::Passed { is_whole: false } => obstacle = Obstacle::FailedElsewhere,
                    Verdict::Blocked(message) if keeps_its_place => obstacle = Obstacle::NotRepeatable(message),
                    Verdict::Failed(_) | Verdict::Blocked(_) | Verdict::Refused => {}
                }
            }
        }
        Some(match (doubts.into_iter().next(), witness) {
            (None, Some((it, trial))) => Evidence::Survived(it, trial),
            (doubt, _) => Evidence::Untried(doubt.unwrap_or(obstacle)),
        })
    }

    /// In its own scenario, `the cart does not have {string}` may pass for any text. The text still matters if there is a
    /// context in which the step fails as it is written, and passes with another.
    fn matters_elsewhere(&mut self, part: &Part, uses: &[Use]) -> Option<bool> {
        let failing = self.in_contexts(uses)?.into_iter().filter(|(.., verdict)| matches!(verdict, Verdict::Failed(_)));
        let with_another_value = |(it, context, _): (Use, Trial, _)| {
            let content =
                [Origin::Real, Origin::MadeUp].into_iter().find_map(|origin| self.changes.first(it, part, origin))?;
            let mutation = context.mutation.clone().map(|mutation| Mutation { content, ..mutation });
            Some((Trial { scenario: context.scenario, mutation }, context))
        };
        let (changed, contexts): (Vec<_>, Vec<_>) =
            failing.filter_map(with_another_value).take(MOST_FAILING_CONTEXTS).unzip();
        for ((changed, context), (round, verdict)) in changed.iter().zip(&contexts).zip(self.log.all(&changed)?) {
            if matches!(verdict, Verdict::Passed { .. }) && self.confirm(round, context, changed)?.is_ok() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Runs both trials again, after this round.
    fn confirm(&mut self, round: Round, failing: &Trial, passing: &Trial) -> Option<Result<(), Obstacle>> {
        let [failing, passing] = [failing, passing].map(|trial| self.log.after(round, trial));
        Some(match (failing?.1, passing?.1) {
            (Verdict::Failed(_), Verdict::Passed { .. }) => Ok(()),
            (_, Verdict::Blocked(message)) => Err(Obstacle::NotRepeatable(message)),
            _ => Err(Obstacle::Flaky),
        })
    }
}
