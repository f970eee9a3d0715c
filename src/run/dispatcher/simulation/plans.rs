//! Small random plans. Their definitions have no functions, since the world decides how each step ends.

use std::fmt::Write;
use std::sync::Arc;

use cwt_core::definition::{Checking, Function, FunctionId, HookDefinition, HookKind, Pattern, Place, StepDefinition};
use cwt_core::gherkin;
use cwt_core::source::Source;
use cwt_core::step_table::StepTable;
use cwt_plan::{FeatureFile, Plan, PlannedSuite, Policy, ScenarioId, Test};
use cwt_project::options::Options;
use cwt_vm::{Hooks, Resolver, compiler};
use fastrand::Rng;

const FUNCTION: Function = Function { name: "simulated", place: Place { file: "", line: 0, module: "" } };

static STEP: StepDefinition = StepDefinition {
    keyword: None,
    pattern: Pattern { source: "a step", is_regex: false, skeleton: "a step", variants: &[], parameters: &[] },
    function: FUNCTION,
    function_id: FunctionId::Described(0),
    within: None,
    doc: "",
    signature: &[],
    checking: &Checking::NONE,
};

const fn hook(kind: HookKind) -> HookDefinition {
    HookDefinition { kind, tags: Some("@hooked"), name: None, order: 0, function: FUNCTION }
}

static HOOKS: [HookDefinition; 2] = [hook(HookKind::Before), hook(HookKind::After)];

/// Each tag, and how many scenarios there are for one that has it.
const TAGS: [(&str, u8); 9] = [
    ("@hooked", 3),
    ("@serial", 8),
    ("@lock(a)", 4),
    ("@lock(b)", 5),
    ("@timeout(1)", 3),
    ("@retry(1)", 3),
    ("@retry(2)", 8),
    ("@ignore", 12),
    ("@expect-fail", 25),
];

pub fn resolver() -> Resolver {
    Resolver::new(Arc::new(StepTable::new([&STEP], &HOOKS, Vec::new())))
}

pub fn generate(rng: &mut Rng, resolver: &Resolver) -> Arc<Plan> {
    let suite = |number| PlannedSuite {
        name: format!("s{number}"),
        table: Arc::clone(&resolver.table),
        ..PlannedSuite::default()
    };
    let suites = [1, 1, 2, 3][rng.usize(..4)];
    let mut plan = Plan { suites: (0..suites).map(suite).collect(), ..Plan::default() };
    for file in 0..rng.usize(1..3 + suites) {
        let mut text = "Feature:\n".to_owned();
        for _ in 0..rng.usize(..5) {
            let tags: Vec<_> = TAGS.iter().filter(|(_, odds)| rng.u8(..*odds) == 0).map(|(tag, _)| *tag).collect();
            let steps = "* a step\n".repeat([0, 1, 1, 1, 2, 2, 2, 3][rng.usize(..8)]);
            let _ = write!(text, "{}\nScenario:\n{steps}", tags.join(" "));
        }
        let document = gherkin::parse(&Source::new(&format!("{file}.feature"), text)).unwrap();
        let entries = compiler::entries(&document).unwrap();
        let cases = compiler::compile(&document, &entries, resolver, Hooks::ALL).unwrap().cases;
        for (case, entry) in entries.iter().enumerate() {
            let policy = Arc::new(Policy::of(&entry.header.tags, &Options::default()));
            plan.tests.push(Test {
                id: ScenarioId { file, entry: case, case },
                is_ignored: policy.has_ignore_tag,
                policy,
            });
        }
        let suite = rng.usize(..suites);
        plan.files.push(FeatureFile::new(document, entries).in_suite(suite, &plan.suites[suite].name));
        plan.files[file].cases = cases;
    }
    Arc::new(plan)
}
