//! Random commands under the real cargo, nextest and tool. Each status and report must agree with the steps' own log.
//!
//! `COMMAND_CASES` says how many seeds to try, and `COMMAND_SEED` which to start at.

mod plan;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use self::plan::{Launcher, Plan};
use self::workspace::{End, Key, Log, MEMBERS, Scenario};
use crate::project::{Project, Ran};
use crate::{TOOL, one_at_a_time, run};

#[test]
fn each_status_and_report_agrees_with_the_log_of_the_steps() {
    let number = |variable, default| std::env::var(variable).map_or(default, |text| text.parse::<u64>().unwrap());
    let first = number("COMMAND_SEED", 0);
    let _turn = one_at_a_time();
    let project = workspace::project();
    // Through a link, the system would still know the program by its usual name.
    run(project.command_for("cp".as_ref()).args([env!("CARGO"), ".cargo-wrapped"])).exits(0);
    for seed in first..first + number("COMMAND_CASES", 20) {
        println!("COMMAND_SEED={seed}");
        let _ = std::fs::remove_dir_all(store());
        let mut rng = Rng::with_seed(seed);
        let scenarios = workspace::write_features(&project, &mut rng);
        let mut case = Case { project: &project, rng, scenarios, parts: BTreeMap::new() };
        case.delete_reports();
        for _ in 0..3 {
            case.one_command();
        }
        case.shards_and_their_merge();
    }
}

fn store() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside/debug/cwt")
}

struct Case<'a> {
    project: &'a Project,
    rng: Rng,
    scenarios: Vec<Scenario>,
    /// What the reports should hold of each member, if plain cargo has written them last.
    parts: BTreeMap<String, Part>,
}

/// One member's results in one command.
#[derive(Debug, Clone)]
struct Part {
    ends: BTreeMap<Key, End>,
    /// Whether its process has died, and may have taken results with it.
    has_died: bool,
    is_refused: bool,
}

impl Case<'_> {
    fn one_command(&mut self) {
        let plan = Plan::random(&mut self.rng);
        let faults = self.random_faults();
        let (is_success, log) = self.run(&plan, &faults);
        let selected = plan.all_selected(&self.scenarios);
        let has_run: BTreeSet<_> = log.ends.into_keys().collect();
        assert!(if is_success { has_run == selected } else { has_run.is_subset(&selected) }, "{selected:?}");
    }

    /// A shard may get lost, and the failures may get a second try.
    fn shards_and_their_merge(&mut self) {
        // `--failed` would refuse what an earlier command has failed in another member's features.
        let files = store().read_dir().into_iter().flatten().flatten().map(|file| file.path());
        files.filter(|it| it.to_string_lossy().ends_with(".failed.json")).for_each(|it| _ = std::fs::remove_file(it));
        let plan = Plan::random(&mut self.rng);
        let is_refused = plan.members.iter().any(|member| plan.is_refused_by(member, &self.scenarios));
        let mut commands = Vec::new();
        for shard in ["1/2", "2/2"].into_iter().take(if self.rng.usize(..5) == 0 { 1 } else { 2 }) {
            commands.push([self.random_faults(), vec![("CWT_SHARD", shard.to_owned())]].concat());
        }
        if !is_refused && self.rng.bool() {
            commands.push(vec![("CWT_FAILED", "1".to_owned()), ("CWT_ALLOW_EMPTY", "1".to_owned())]);
        }
        let mut files = Vec::new();
        let mut all = Log::default();
        let mut has_died = false;
        for variables in commands {
            self.delete_reports();
            let (_, log) = self.run(&plan, &variables);
            has_died |= !plan.is_isolated && log.ends.values().any(|end| *end == End::Killed);
            all.started.extend(log.started);
            all.ends.extend(log.ends);
            let file = format!("{}.ndjson", files.len());
            if std::fs::rename(self.project.path("messages"), self.project.path(&file)).is_ok() {
                files.push(file);
            }
        }
        if files.is_empty() {
            return;
        }
        let has_all_targets = !plan.launcher.is_plain_cargo() || all.started.len() == MEMBERS.len();
        let have_passed = plan.all_selected(&self.scenarios).iter().all(|key| all.ends.get(key) == Some(&End::Passed));
        let mut merge = self.project.command_for(&TOOL);
        let ran = run(merge.args(["cwt", "report", "--report=junit:merged"]).args(files));
        let is_proved = has_all_targets && have_passed && !all.ends.is_empty() && !has_died && !is_refused;
        assert_eq!(ran.code == Some(0), is_proved, "{all:?}\n{ran:#?}");
        assert_eq!(Junit::read(&self.project.read("merged")).is_red, !is_proved);
    }

    /// The variables that tell the steps and the unit test what to do.
    fn random_faults(&mut self) -> Vec<(&'static str, String)> {
        let mut ids = |odds: usize| {
            let ids = self.scenarios.iter().map(|scenario| scenario.id.as_str()).chain(["unit"; 2]);
            ids.filter(|_| self.rng.usize(..odds) == 0).collect::<Vec<_>>().join(" ")
        };
        vec![("FAILING", ids(10)), ("KILLED", ids(30))]
    }

    fn delete_reports(&mut self) {
        for file in ["junit", "messages"] {
            let _ = std::fs::remove_file(self.project.path(file));
        }
        self.parts.clear();
    }

    /// Checks the status and the reports, and says whether the command has succeeded.
    fn run(&mut self, plan: &Plan, variables: &[(&str, String)]) -> (bool, Log) {
        let before = self.project.read("junit");
        let ran = run(plan.command(self.project).envs(variables.iter().cloned()));
        let log = Log::take(self.project);
        println!("{plan:?} {variables:?}\n{log:?}");
        let is_refused = |member: &str| plan.is_refused_by(member, &self.scenarios);
        let is_sound = !log.has_failed_unit_test
            && log.ends.values().all(|end| *end == End::Passed)
            && !plan.members.iter().copied().any(is_refused);
        assert_eq!(ran.code == Some(0), is_sound, "{ran:#?}");

        let part = |member: &String| {
            let ends = log.ends.clone().into_iter().filter(|((own, _), _)| own == member);
            let ends: BTreeMap<_, _> = ends.collect();
            let has_died = !plan.is_isolated && ends.values().any(|end| *end == End::Killed);
            (member.clone(), Part { ends, has_died, is_refused: is_refused(member) })
        };
        let parts: BTreeMap<_, _> = log.started.iter().map(part).collect();
        let has_nothing_to_say = parts.values().all(|part| part.ends.is_empty() && !part.is_refused);
        if has_nothing_to_say && plan.launcher == Launcher::Nextest {
            // Only the listings have written, and no earlier command's results may stay.
            let junit = Junit::read(&self.project.read("junit"));
            assert!(junit.has_passed.is_empty(), "{junit:#?}");
            self.parts.clear();
        } else if has_nothing_to_say && self.project.read("junit") == before {
            // No scenario has run, as after a failed unit test, so the reports may be those of an earlier command.
            self.delete_reports();
        } else if plan.launcher.is_plain_cargo() {
            self.parts.extend(parts);
            self.check_reports(&self.parts, &ran);
        } else {
            self.parts.clear();
            self.check_reports(&parts, &ran);
        }
        (is_sound, log)
    }

    fn check_reports(&self, parts: &BTreeMap<String, Part>, ran: &Ran) {
        let junit = Junit::read(&self.project.read("junit"));
        let ends = parts.values().flat_map(|part| &part.ends);
        let expected: BTreeMap<_, _> = ends.map(|(key, end)| (key.clone(), *end == End::Passed)).collect();
        let has_died = parts.values().any(|part| part.has_died);
        let is_red = has_died || parts.values().any(|part| part.is_refused) || expected.values().any(|passed| !passed);
        let context = format!("{parts:#?}\n{junit:#?}\n{ran:#?}");
        assert_eq!(junit.is_red, is_red, "{context}");
        assert!(junit.has_passed.iter().all(|(key, passed)| expected.get(key) == Some(passed)), "{context}");
        assert!(has_died || junit.has_passed == expected, "{context}");
        let is_green = self.project.read("messages").lines().last().is_some_and(|it| it.contains(r#""success":true"#));
        assert_eq!(is_green, !is_red, "{context}");
    }
}

#[derive(Debug)]
struct Junit {
    is_red: bool,
    /// Each scenario that has run.
    has_passed: BTreeMap<Key, bool>,
}

impl Junit {
    fn read(text: &str) -> Self {
        let document = roxmltree::Document::parse(text).unwrap();
        let is_failure = |node: roxmltree::Node<'_, '_>| node.has_tag_name("failure") || node.has_tag_name("error");
        let mut has_passed = BTreeMap::new();
        for case in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let child = |name| case.children().find(|node| node.has_tag_name(name));
            let steps = child("system-out").and_then(|node| node.text()).filter(|_| child("skipped").is_none());
            let Some((_, rest)) = steps.and_then(|steps| steps.split_once("I am ")) else { continue };
            let member = case.attribute("classname").unwrap().split('.').next().unwrap();
            let key = (member.to_owned(), rest.split_whitespace().next().unwrap().to_owned());
            assert_eq!(has_passed.insert(key, !case.children().any(is_failure)), None, "{text}");
        }
        Self { is_red: document.descendants().any(is_failure), has_passed }
    }
}
