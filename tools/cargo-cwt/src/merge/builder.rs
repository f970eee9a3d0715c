//! Builds one plan from saved ones.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::gherkin;
use cwt_core::plan::Case;
use cwt_core::step_table::StepTable;
use cwt_plan::{FeatureFile, Identity, Plan, PlannedSuite, Provenance, ScenarioId, ScenarioKey, Test};
use cwt_results::record::{Attempt, as_retries};
use cwt_results::saved::{Definitions, SavedSuite};
use cwt_vm::{Resolver, compiler};

use super::cases::{self, fits};
use super::stream::{RunHooks, SavedRun, Stream};
use super::timeline::Timeline;
use super::{retries, table};

/// A suite, and its iteration in a stress run. Only within one of these is a later result a retry.
type Series = (Identity, Option<u32>);

fn series_of(provenance: &Provenance) -> Series {
    (provenance.identity.clone(), provenance.stress_iteration)
}

pub struct PlanBuilder {
    plan: Plan,
    /// Each different set of definitions, with its table.
    tables: Vec<(Arc<Definitions>, Arc<StepTable>)>,
    /// The place of each suite in the plan, by its series and the place of its table.
    suites: HashMap<(Series, usize), usize>,
    /// The place of each file in the plan, by its suite and source id.
    files: HashMap<(usize, String), usize>,
    /// For each of the plan's files, the key of each entry.
    keys: Vec<Vec<ScenarioKey>>,
    scenarios: Vec<Scenario>,
    /// The places in `scenarios`, by series, path and key. There are several if the hooks have changed between runs.
    by_key: HashMap<(Series, Arc<str>, ScenarioKey), Vec<usize>>,
    run_hooks: Vec<RunHooks>,
    timeline: Timeline,
    /// It has no definitions, so it matches nothing.
    no_matching: Resolver,
}

struct Scenario {
    /// Its place among its file's cases is not known until the end.
    test: Test,
    case: Case,
    attempts: Vec<Attempt>,
}

impl Scenario {
    /// Whether the tries of both can be shown as tries of one scenario.
    fn has_hooks_of(&self, other: &Self) -> bool {
        let is_either_untried = self.attempts.is_empty() || other.attempts.is_empty();
        is_either_untried || (self.case.before == other.case.before && self.case.after == other.case.after)
    }
}

impl PlanBuilder {
    pub fn new(started: Duration) -> Self {
        Self {
            plan: Plan { started, ..Plan::default() },
            tables: Vec::new(),
            suites: HashMap::new(),
            files: HashMap::new(),
            keys: Vec::new(),
            scenarios: Vec::new(),
            by_key: HashMap::new(),
            run_hooks: Vec::new(),
            timeline: Timeline::default(),
            no_matching: Resolver::new(Arc::default()),
        }
    }

    /// Runs must come in the order of their starts. `None` means that this one does not fit its own features.
    pub fn add(&mut self, stream: &Stream, run: &SavedRun) -> Option<()> {
        self.plan.whole.add(&run.plan.whole);
        let placement = self.timeline.place(run, run.plan.started - self.plan.started);
        let suites = run.plan.suites.iter().zip(&run.definitions);
        let suites: Vec<_> = suites.map(|(suite, definitions)| self.suite(suite, definitions)).collect();
        let file = |(suite, id): &(usize, String)| self.file(*suites.get(*suite)?, id, stream);
        let files = run.plan.files.iter().map(file).collect::<Option<Vec<_>>>()?;
        for saved in &run.run_hooks {
            let suite = *suites.get(saved.suite)?;
            let hooks = self.plan.suites[suite].table.hooks.len();
            fits(&saved.hooks, 0, |hook| (hook.0 as usize) < hooks).then_some(())?;
            self.run_hooks.push(RunHooks { suite, hooks: placement.apply(&saved.hooks), ..*saved });
        }
        for (saved, attempts) in run.plan.tests.iter().zip(&run.attempts) {
            let number = *files.get(saved.file)?;
            let file = &self.plan.files[number];
            let entry = file.entry_at(saved.line)?;
            let mut case = cases::as_written(file, entry, &self.no_matching)?;
            if let Some(glue) = &saved.glue {
                case = cases::with_glue(case, glue, &self.plan.suites[file.suite].table)?;
            }
            let has_hook = |hook| case.before.contains(&hook) || case.after.contains(&hook);
            attempts.iter().all(|attempt| fits(attempt, case.steps.len(), has_hook)).then_some(())?;
            let test = Test {
                id: ScenarioId { file: number, entry, case: 0 },
                policy: Arc::new(saved.policy.clone().unwrap_or_default()),
                is_ignored: saved.is_ignored,
            };
            self.enter(Scenario { test, case, attempts: attempts.iter().map(|it| placement.apply(it)).collect() });
        }
        Some(())
    }

    fn table(&mut self, definitions: &Arc<Definitions>) -> usize {
        let is_same = |(known, _): &(Arc<Definitions>, _)| Arc::ptr_eq(known, definitions) || known == definitions;
        self.tables.iter().position(is_same).unwrap_or_else(|| {
            self.tables.push((Arc::clone(definitions), Arc::new(table::restore(definitions))));
            self.tables.len() - 1
        })
    }

    fn suite(&mut self, saved: &SavedSuite, definitions: &Arc<Definitions>) -> usize {
        let identity = &saved.provenance.identity;
        let series = series_of(&saved.provenance);
        let table = self.table(definitions);
        *self.suites.entry((series, table)).or_insert_with(|| {
            self.plan.suites.push(PlannedSuite {
                name: identity.suite.clone(),
                package: identity.package.clone(),
                folder: saved.folder.clone(),
                table: Arc::clone(&self.tables[table].1),
                provenance: Some(saved.provenance.clone()),
            });
            self.plan.suites.len() - 1
        })
    }

    fn file(&mut self, suite: usize, id: &str, stream: &Stream) -> Option<usize> {
        let key = (suite, id.to_owned());
        if !self.files.contains_key(&key) {
            let document = gherkin::parse(stream.sources.get(id)?).ok()?;
            let entries = compiler::entries(&document).ok()?;
            // Its suite's name is not known until the end.
            let file = FeatureFile::new(document, entries).in_suite(suite, "");
            self.files.insert(key.clone(), self.plan.files.len());
            self.keys.push(file.keys());
            self.plan.files.push(file);
        }
        Some(self.files[&key])
    }

    fn series(&self, file: usize) -> Series {
        let provenance = self.plan.suites[self.plan.files[file].suite].provenance.as_ref();
        provenance.map(series_of).unwrap_or_default()
    }

    fn enter(&mut self, mut later: Scenario) {
        let ScenarioId { file, entry, .. } = later.test.id;
        let key = (self.series(file), Arc::clone(&later.case.header.path), self.keys[file][entry].clone());
        let places = self.by_key.entry(key).or_default();
        let Some(place) = places.iter().rfind(|place| self.scenarios[**place].has_hooks_of(&later)) else {
            places.push(self.scenarios.len());
            return self.scenarios.push(later);
        };
        let earlier = &mut self.scenarios[*place];
        if !retries::is_news(&earlier.attempts, &later.attempts) {
            return;
        }
        later.attempts = as_retries(std::mem::take(&mut earlier.attempts), later.attempts);
        // A scenario that one run has left out, and another did not get to, has not run.
        later.test.is_ignored &= earlier.test.is_ignored;
        *earlier = later;
    }

    /// One run keeps its order. The scenarios of several are sorted, so that the shards of a file come together.
    pub fn finish(mut self, is_sorted: bool) -> (Plan, Vec<Arc<Vec<Attempt>>>, Vec<RunHooks>) {
        let mut scenarios = std::mem::take(&mut self.scenarios);
        let mut in_file_order: Vec<_> = scenarios.iter_mut().collect();
        in_file_order.sort_by_key(|scenario| scenario.test.id.entry);
        for Scenario { test, case, .. } in in_file_order {
            let cases = Arc::make_mut(&mut self.plan.files[test.id.file].cases);
            test.id.case = cases.len();
            cases.push(case.clone());
        }
        if is_sorted {
            scenarios.sort_by_cached_key(|Scenario { test: Test { id, .. }, case, .. }| {
                (self.series(id.file), Arc::clone(&case.header.path), id.file, id.entry)
            });
        }
        self.name_targets_apart();
        for file in std::mem::take(&mut self.plan.files) {
            let suite = file.suite;
            self.plan.files.push(file.in_suite(suite, &self.plan.suites[suite].name));
        }
        if self.plan.suites.is_empty() {
            self.plan.suites.push(PlannedSuite::default());
        }
        self.plan.filtered_out =
            self.plan.files.iter().map(|file| file.entries.len().saturating_sub(file.cases.len())).sum();
        let mut attempts = Vec::new();
        for scenario in scenarios {
            self.plan.tests.push(scenario.test);
            attempts.push(Arc::new(scenario.attempts));
        }
        (self.plan, attempts, self.run_hooks)
    }

    /// Where two targets or systems have run one file of one package, the names of their suites say which is which.
    fn name_targets_apart(&mut self) {
        let mut runners: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for file in self.plan.files.iter().filter(|file| !file.cases.is_empty()) {
            let PlannedSuite { package, name, .. } = &self.plan.suites[file.suite];
            let path = Arc::clone(&file.source.path);
            runners.entry((package.clone(), name.clone(), path)).or_default().insert(file.suite);
        }
        let parts: [fn(&Identity) -> &String; 2] = [|identity| &identity.target, |identity| &identity.platform];
        for part in parts {
            let mut prefixes = BTreeMap::new();
            for suites in runners.values() {
                let named =
                    suites.iter().filter_map(|suite| Some((*suite, part(self.plan.suites[*suite].identity()?))));
                if named.clone().map(|(_, name)| name).collect::<BTreeSet<_>>().len() > 1 {
                    prefixes.extend(named.map(|(suite, name)| (suite, name.clone())));
                }
            }
            for (suite, prefix) in prefixes.into_iter().filter(|(_, prefix)| !prefix.is_empty()) {
                let name = &mut self.plan.suites[suite].name;
                *name = if name.is_empty() { prefix } else { format!("{prefix}::{name}") };
            }
        }
    }
}
