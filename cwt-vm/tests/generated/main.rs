//! Holds the VM against the tree walker on generated definitions and features.
//!
//! `CROSSCHECK_CASES` sets how many features are tried, and `CROSSCHECK_SEED` where they start.

mod definitions;
mod features;
mod patterns;

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::Arc;

use cwt_core::event::Event;
use cwt_core::exec::{Context, Environment, Executor, Interrupt, Library, Registry, State};
use cwt_core::gherkin;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Resolution};
use cwt_core::source::Source;
use cwt_core::step_table::DefinitionId;
use cwt_vm::crosscheck::compare;
use cwt_vm::{Engine, Hooks, Resolver, TreeWalker, compiler};
use fastrand::Rng;

use crate::patterns::Pattern;

/// Compiling the regexes is the slow part, so each set of definitions meets this many features.
const FEATURES_PER_TABLE: u64 = 25;

struct SyncOnly;

impl Executor for SyncOnly {
    fn block_on(&self, _: Pin<&mut dyn Future<Output = ()>>) {
        unreachable!("no generated function is async");
    }

    fn enter(&self, work: &mut dyn FnMut()) {
        work();
    }

    fn is_in_task(&self) -> bool {
        false
    }

    fn advice(&self, _: &str) -> Option<&'static str> {
        None
    }
}

fn seeds() -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().expect("a number"));
    let first = setting("CROSSCHECK_SEED", 0);
    first..first + setting("CROSSCHECK_CASES", 2_500).div_ceil(FEATURES_PER_TABLE)
}

#[test]
fn both_engines_give_the_same_events() {
    let mut statuses = BTreeMap::new();
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let patterns: Vec<_> = (0..rng.usize(1..10)).map(|_| Pattern::generate(&mut rng)).collect();
        let library = Arc::new(Library::new(definitions::generate(&mut rng, &patterns)));
        let table = Arc::clone(&library.table);
        assert!(table.problems.is_empty(), "seed {seed}: {:?}", table.problems);
        let resolver = Resolver::new(Arc::clone(&table));
        for _ in 0..FEATURES_PER_TABLE {
            let text = features::generate(&mut rng, &patterns);
            let mut environment = Environment::new(Arc::clone(&library), &SyncOnly);
            environment.continue_on_failure = rng.u8(..4) == 0;
            let hooks = Hooks { before: rng.u8(..8) > 0, after: rng.u8(..8) > 0 };
            if let Err(difference) = crosscheck(&text, &resolver, &environment, hooks, &mut statuses) {
                panic!(
                    "seed {seed}: {difference}\n{text}\n{:#?}",
                    table.steps.iter().map(ToString::to_string).collect::<Vec<_>>()
                );
            }
        }
    }
    println!("actions by status: {statuses:?}");
    assert_eq!(statuses.len(), 7, "the generator must reach every status");
}

fn crosscheck(
    text: &str,
    resolver: &Resolver,
    environment: &Environment,
    hooks: Hooks,
    statuses: &mut BTreeMap<Status, u64>,
) -> Result<(), String> {
    let document =
        gherkin::parse(&Source::new("generated.feature", text.to_owned())).map_err(|errors| errors[0].to_string())?;
    let entries = compiler::entries(&document).map_err(|error| error.to_string())?;
    let program = compiler::compile(&document, &entries, resolver, hooks).map_err(|error| error.to_string())?;
    let walker = TreeWalker { document: &document, hooks };
    if program.lines() != walker.lines() {
        return Err(format!("scenarios at {:?} and at {:?}", program.lines(), walker.lines()));
    }
    for case in program.cases.iter() {
        let [vm, walked] = [&program as &dyn Engine, &walker].map(|engine| {
            let mut state = State::default();
            let interrupt = Interrupt::default();
            let mut events = Vec::new();
            let sink = &mut |event| events.push(event);
            let mut context = Context::new(environment, &mut state, &interrupt, sink);
            engine.run(case.header.location.line, &mut context);
            context.teardown();
            drop(context);
            events
        });
        compare(&vm, &walked, &environment.library.table)?;
        // Reports name things by the plan, so it too must be what the tree walker did.
        let mut actions = Vec::new();
        let mut steps = Vec::new();
        for event in walked {
            match event {
                Event::Started(Action::Teardown) => break,
                Event::Started(action) => actions.push(action),
                Event::Reached(step) => steps.push(*step),
                Event::Finished(outcome) => *statuses.entry(outcome.status).or_default() += 1,
                _ => {}
            }
        }
        if !case.actions().eq(actions) || !case.steps.iter().eq(&steps) {
            return Err(format!("the plan is not what ran: {case:#?}"));
        }
    }
    Ok(())
}

/// The same, with far more texts for each pattern than whole features allow.
#[test]
fn the_resolver_captures_what_the_regex_does() {
    let mut matches = 0;
    let mut misses = 0;
    for seed in seeds().flat_map(|seed| 4 * seed..4 * seed + 4) {
        let mut rng = Rng::with_seed(seed);
        let pattern = Pattern::generate(&mut rng);
        // Many copies of a pattern have the same words, so the index files them in its other way.
        let steps = vec![definitions::step(&pattern, None, 0, 1); if seed % 2 == 0 { 1 } else { 8 }];
        let table =
            Library::new(Registry { steps, parameter_types: patterns::parameter_types(), ..Registry::default() }).table;
        let resolver = Resolver::new(Arc::clone(&table));
        for _ in 0..40 {
            let text = pattern.text(&mut rng).replace(r"\n", "\n");
            let found = match resolver.resolve(&text, None) {
                Resolution::Defined(found) => Some(found.captures),
                _ => None,
            };
            *(if found.is_some() { &mut matches } else { &mut misses }) += 1;
            assert_eq!(
                found,
                table.regex_captures(DefinitionId(0), &text),
                "seed {seed}: {} on {text:?}",
                table.steps[0]
            );
        }
    }
    assert!(matches > misses / 4 && misses > matches / 20, "{matches} matches and {misses} misses");
}

/// Here backtracking is hopeless, so the matcher must hand over to the regex, and not guess.
#[test]
fn a_pattern_that_backtracks_without_end_still_gets_the_regex_s_answer() {
    let steps = vec![definitions::step(&Pattern::fixed("{} {} {} {} {} x {word}", false), None, 0, 1)];
    let table = Library::new(Registry { steps, ..Registry::default() }).table;
    let resolver = Resolver::new(Arc::clone(&table));
    let words = "x a ".repeat(500);
    let tail = " ".repeat(300);
    assert_eq!(resolver.resolve(&format!("{words}{tail}"), None), Resolution::Undefined { barred: None });

    let steps = vec![definitions::step(&Pattern::fixed("^(.*) (.*) (.*) (.*) x(.*)$", true), None, 0, 1)];
    let table = Library::new(Registry { steps, ..Registry::default() }).table;
    let text = format!("a b c d x{tail}");
    let expected = table.regex_captures(DefinitionId(0), &text).expect("it matches");
    assert_eq!(Resolver::new(table).resolve(&text, None).matches()[0].captures, expected);
}

/// Whole words cannot tell these definitions apart, so the index has to go by parts of words.
#[test]
fn each_of_many_like_definitions_is_found() {
    let kinds = [
        (r"(?i)^(?:a|the) noun#\s+holds (\d+)\b.*$", "THE Noun#\t holds 7 more"),
        (r"(?i)noun#\b holds (\d+)", "a pronoun# HOLDS 7"),
        (r"^(?:noun#|thing#) holds (\d+)$", "thing# holds 7"),
        (r"(?i)ящик#\s*holds(\d+)", "мой ЯЩИК#holdſ7"),
        (r"^(.) #$", "a #"),
    ];
    for (pattern, text) in kinds {
        let numbered = |template: &str, number: u32| template.replace('#', &format!("{number:02}"));
        let step = |number| definitions::step(&Pattern::fixed(&numbered(pattern, number), true), None, 0, number);
        let table = Library::new(Registry { steps: (0..40).map(step).collect(), ..Registry::default() }).table;
        let resolver = Resolver::new(Arc::clone(&table));
        for number in 0..40 {
            let found = resolver.resolve(&numbered(text, number), None);
            let sources: Vec<_> = found.matches().iter().map(|it| table.step(it.definition).pattern.source).collect();
            assert_eq!(sources, [numbered(pattern, number)]);
        }
    }
}
