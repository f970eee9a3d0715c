//! Failures on threads that are no step's own: those of test code fail the run, and the product's are shown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use cwt_core::diagnostic::{Diagnostic, Kind};
use cwt_core::exec::{Stray, StrayId};
use cwt_core::outcome::Detail;
use cwt_plan::Plan;
use cwt_results::ledger::{Fault, Ledger};
use cwt_results::record::Attempt;

use super::pool::{Pool, StrayKey};
use crate::run::protocol::HostId;

/// How many different panics are shown under one try. A thread may panic in a loop.
const MOST_PER_TRY: usize = 10;
/// How many scenarios a warning names.
const MOST_NAMED: usize = 3;

struct ProductPanic {
    detail: Detail,
    /// The positions of the scenarios that were running.
    witnesses: Vec<usize>,
}

/// Those that no step has claimed so far.
#[derive(Default)]
pub struct Strays {
    of_test_code: BTreeMap<StrayKey, Detail>,
    of_product: BTreeMap<StrayKey, ProductPanic>,
}

impl Strays {
    /// `process` is the host that has told of it, or `None` if all hosts share this process and so hear the same.
    pub fn hear(&mut self, stray: Stray, process: Option<HostId>, pool: &mut Pool) {
        let key = |id: StrayId| (process.map_or(0, |host| host.0), id);
        match stray {
            Stray::Found(id, detail) => _ = self.of_test_code.insert(key(id), detail),
            Stray::OfProduct(id, detail) => {
                // A hosted fixture's threads serve every worker process.
                let only = process.filter(|host| *host != HostId::PARENT);
                let mut witnesses = Vec::new();
                for worker in pool.workers_where(|worker| only.is_none_or(|host| worker.host == host)) {
                    if let Some(assignment) = pool.worker(worker).and_then(|worker| worker.assignment.as_mut()) {
                        assignment.product_panics.push(key(id));
                        witnesses.extend(assignment.position());
                    }
                }
                self.of_product.insert(key(id), ProductPanic { detail, witnesses });
            }
            Stray::Claimed(id) => {
                self.of_test_code.remove(&key(id));
                self.of_product.remove(&key(id));
            }
        }
    }

    /// What is test code to one suite may be the product to another.
    fn product_panic(&self, key: &StrayKey) -> Option<&ProductPanic> {
        self.of_product.get(key).filter(|_| !self.of_test_code.contains_key(key))
    }

    /// Adds these panics to the output of a try that has ended, which every report shows with a failure.
    pub fn show(&self, keys: &[StrayKey], attempt: &mut Attempt) {
        let mut shown = Vec::new();
        for ProductPanic { detail, .. } in keys.iter().filter_map(|key| self.product_panic(key)) {
            if shown.len() < MOST_PER_TRY && !shown.contains(&detail) {
                shown.push(detail);
                let output = &mut attempt.output;
                output.extend((!output.is_empty() && !output.ends_with('\n')).then_some('\n'));
                let _ = writeln!(output, "while this ran, {}", describe(detail));
            }
        }
    }

    /// Enters a fault for each failure of test code, and a warning for each place at which the product has panicked.
    pub fn enter(self, ledger: &mut Ledger, plan: &Plan) {
        let mut by_place: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for panic in self.of_product.keys().filter_map(|key| self.product_panic(key)) {
            by_place.entry(&panic.detail.place).or_default().push(panic);
        }
        ledger.problems.extend(by_place.values().map(|panics| warning(panics, plan)));
        ledger.faults.extend(self.of_test_code.into_values().map(Fault::Stray));
    }
}

fn describe(Detail { message, place, .. }: &Detail) -> String {
    let place = place.as_ref().map_or(String::new(), |place| format!(" at {place}"));
    format!("the product panicked on another thread or task{place}: {}", message.trim_end())
}

/// The panics are all from one place, and there is at least one.
fn warning(panics: &[&ProductPanic], plan: &Plan) -> Diagnostic {
    let witnesses: BTreeSet<_> = panics.iter().flat_map(|panic| &panic.witnesses).collect();
    let place = |position: &&usize| {
        let test = &plan.tests[**position];
        let (path, line) = plan.case(test).header.place();
        format!("{}:{line}", plan.suite_of(test).path_in_workspace(path))
    };
    let named = witnesses.iter().take(MOST_NAMED).map(place).collect::<Vec<_>>().join(", ");
    let times = if panics.len() > 1 { format!(" {} times", panics.len()) } else { String::new() };
    let when = match witnesses.len() {
        0 => "while no scenario ran".to_owned(),
        1..=MOST_NAMED => format!("during {named}"),
        count => format!("during {named} and {} more", count - MOST_NAMED),
    };
    Diagnostic::warning(describe(&panics[0].detail))
        .of_kind(Kind::ProductPanic)
        .help(format!("it happened{times} {when}"))
}
