//! Builds one plan from saved ones. The features are parsed and compiled again, so reports see what a live run has.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::gherkin;
use cwt_core::plan::{Action, Case, Resolution};
use cwt_core::step_table::StepTable;
use cwt_vm::{Hooks, Resolver, compiler};

use super::lanes::Lanes;
use super::retries;
use crate::record::Attempt;
use crate::saved::{Definitions, Glue, RunHooks, SavedRun, SavedSuite, Stream};
use cwt_plan::{FeatureFile, Identity, Plan, PlannedSuite, ScenarioId, Test};

pub struct Gathering {
    plan: Plan,
    /// For each of the plan's suites.
    definitions: Vec<(Arc<Definitions>, Resolver)>,
    /// By suite and source id.
    files: BTreeMap<(usize, String), usize>,
    scenarios: Vec<Scenario>,
    /// A scenario is known by its name, since an edit above it changes its line.
    by_name: HashMap<(Identity, String), usize>,
    run_hooks: Vec<RunHooks>,
    lanes: Lanes,
}

struct Scenario {
    /// Its place among its file's cases is not known until the end.
    test: Test,
    case: Case,
    attempts: Vec<Attempt>,
}

impl Gathering {
    pub fn new(started: Duration) -> Self {
        Self {
            plan: Plan { started, ..Plan::default() },
            definitions: Vec::new(),
            files: BTreeMap::new(),
            scenarios: Vec::new(),
            by_name: HashMap::new(),
            run_hooks: Vec::new(),
            lanes: Lanes::default(),
        }
    }

    /// Gives nothing if the run does not fit together.
    pub fn add(&mut self, stream: &Stream, run: &SavedRun) -> Option<()> {
        let placement = self.lanes.place(run, run.plan.started - self.plan.started);
        let suites = run.plan.suites.iter().zip(&run.definitions);
        let suites: Vec<_> = suites.map(|(suite, definitions)| self.suite(suite, definitions)).collect();
        let file = |(suite, id): &(usize, String)| self.file(*suites.get(*suite)?, id, stream);
        let files = run.plan.files.iter().map(file).collect::<Option<Vec<_>>>()?;
        for RunHooks { suite, is_after_scenarios, hooks } in &run.run_hooks {
            let (suite, is_after_scenarios) = (*suites.get(*suite)?, *is_after_scenarios);
            fits(hooks, &self.plan.suites[suite].table, 0).then_some(())?;
            self.run_hooks.push(RunHooks { suite, is_after_scenarios, hooks: placement.apply(hooks) });
        }
        for (position, (saved, attempts)) in run.plan.tests.iter().zip(&run.attempts).enumerate() {
            let number = *files.get(saved.file)?;
            let file = &self.plan.files[number];
            let resolver = &self.definitions[file.suite].1;
            let entry = file.entries.binary_search_by_key(&saved.line, |entry| entry.header.location.line).ok()?;
            let program =
                compiler::compile(file.document(), &file.entries[entry..=entry], resolver, Hooks::ALL).ok()?;
            let mut case = program.cases.first()?.clone();
            if let Some(glue) = &run.glue {
                apply_glue(&mut case, glue.get(position)?, &resolver.table)?;
            }
            attempts.iter().all(|attempt| fits(attempt, &resolver.table, case.steps.len())).then_some(())?;
            let test = Test {
                id: ScenarioId { file: number, entry, case: 0 },
                policy: Arc::new(saved.policy.clone().unwrap_or_default()),
                is_ignored: saved.is_ignored,
            };
            self.enter(Scenario { test, case, attempts: attempts.iter().map(|it| placement.apply(it)).collect() });
        }
        Some(())
    }

    fn suite(&mut self, saved: &SavedSuite, definitions: &Arc<Definitions>) -> usize {
        let identity = &saved.provenance.identity;
        let is_same = |(suite, (known, _)): (&PlannedSuite, &(Arc<Definitions>, Resolver))| {
            suite.identity() == Some(identity) && (Arc::ptr_eq(known, definitions) || known == definitions)
        };
        self.plan.suites.iter().zip(&self.definitions).position(is_same).unwrap_or_else(|| {
            let table = Arc::new(definitions.restore());
            self.definitions.push((Arc::clone(definitions), Resolver::new(Arc::clone(&table))));
            self.plan.suites.push(PlannedSuite {
                name: identity.suite.clone(),
                package: identity.package.clone(),
                folder: saved.folder.clone(),
                table,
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
            self.files.insert(key.clone(), self.plan.files.len());
            // Its suite's name is not known until the end.
            self.plan.files.push(FeatureFile::new(document, entries).in_suite(suite, ""));
        }
        Some(self.files[&key])
    }

    fn identity(&self, file: usize) -> Identity {
        self.plan.suites[self.plan.files[file].suite].identity().cloned().unwrap_or_default()
    }

    fn enter(&mut self, mut later: Scenario) {
        let ScenarioId { file, entry, .. } = later.test.id;
        let key = (self.identity(file), self.plan.files[file].names()[entry].clone());
        let number = *self.by_name.entry(key).or_insert(self.scenarios.len());
        let Some(earlier) = self.scenarios.get_mut(number) else { return self.scenarios.push(later) };
        if !retries::is_news(&earlier.attempts, &later.attempts) {
            return;
        }
        let is_unchanged = earlier.test.id.file == file || has_same_actions(&earlier.case, &later.case);
        let carry_over = |attempt| if is_unchanged { attempt } else { retries::carry_over(attempt, &later.case) };
        let tries: Vec<_> = std::mem::take(&mut earlier.attempts).into_iter().map(carry_over).collect();
        later.attempts = retries::follow(tries, later.attempts);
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
                (self.identity(id.file), Arc::clone(&case.header.path), id.file, id.entry)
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
        self.plan.filtered_out = self.plan.files.iter().map(|file| file.entries.len() - file.cases.len()).sum();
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

fn has_same_actions(one: &Case, other: &Case) -> bool {
    let texts = |case: &Case| case.steps.iter().map(|planned| planned.step.text().to_owned()).collect::<Vec<_>>();
    one.actions().collect::<Vec<_>>() == other.actions().collect::<Vec<_>>() && texts(one) == texts(other)
}

/// Whether all that a try refers to is there.
fn fits(attempt: &Attempt, table: &StepTable, steps: usize) -> bool {
    attempt.actions.iter().all(|result| match result.action {
        Action::Hook(hook) => (hook.0 as usize) < table.hooks.len(),
        Action::Step(position) => (position as usize) < steps,
        _ => true,
    })
}

fn apply_glue(case: &mut Case, Glue { before, steps, after }: &Glue, table: &StepTable) -> Option<()> {
    (case.before, case.after) = (before.clone(), after.clone());
    let mut all: Vec<_> = case.steps.iter().cloned().collect();
    for (planned, matches) in all.iter_mut().zip(steps) {
        matches.iter().all(|found| (found.definition.0 as usize) < table.steps.len()).then_some(())?;
        planned.resolution = match &matches[..] {
            [] => Resolution::Undefined { barred: None },
            [found] => Resolution::Defined(found.clone()),
            several => Resolution::Ambiguous(several.into()),
        };
    }
    case.steps = all.into_iter().collect();
    Some(())
}
