//! Seeded runs of the real binary that mix flags and faults. The steps write down what they do, and
//! the exit status and every report must agree with that.
//!
//! `MIXED_CASES` sets how many runs are tried, and `MIXED_SEED` where they start.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::project::{Project, Ran, feature};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Passed,
    /// It was skipped or ignored, has failed as expected, or has not run: not every report tells these apart.
    Neutral,
    Failed,
}

type Fates = BTreeMap<String, Fate>;

struct Mix {
    scenarios: Vec<String>,
    flags: Vec<String>,
}

impl Mix {
    fn generate(rng: &mut Rng) -> Self {
        let is_isolated = rng.bool();
        let mut deeds =
            vec!["fails", "fails-once", "checks", "joins", "joins-once", "skips", "catches", "waits", "strays"];
        deeds.extend([
            "strays",
            "strays",
            "dodges-once",
            "dodges-once",
            "hangs",
            "hangs-once",
            "blocks-once",
            "undefined",
            "explodes",
        ]);
        deeds.extend(if is_isolated { &["aborts", "aborts-once", "exits", "exits-once"][..] } else { &[] });
        deeds.extend(if cfg!(unix) { &["exits", "terminates"][..] } else { &[] });
        let odds = rng.usize(2..8);
        let scenario = |number| {
            let deed = if rng.usize(..odds) == 0 { deeds[rng.usize(..deeds.len())] } else { "passes" };
            let tags = [("@serial ", 8), ("@lock(a) ", 4), ("@retry(1) ", 4), ("@ignore ", 12), ("@untidy ", 30)];
            let mut tags: String = tags.iter().filter(|(_, odds)| rng.u8(..*odds) == 0).map(|(tag, _)| *tag).collect();
            tags += if deed.starts_with("hangs") || deed.starts_with("blocks") { "@timeout(1) " } else { "" };
            tags += if matches!(deed, "fails" | "passes") && rng.u8(..12) == 0 { "@expect-fail " } else { "" };
            let step = match deed {
                "undefined" => "it waits-for-a-definition; nobody wrote this".to_owned(),
                "explodes" => "its drop explodes".to_owned(),
                deed => format!("it {deed}"),
            };
            format!("{tags}S{number}: it begins; {step}; it ends")
        };
        let scenarios = (0..7).map(scenario).collect();
        let mut flags = vec![format!("--test-threads={}", rng.usize(1..4))];
        flags.extend(is_isolated.then(|| "--isolate".to_owned()));
        let choices = [
            "--retry=1",
            "--fail-fast",
            "--order=reverse",
            "--shard=1/2",
            "--engine=treewalk",
            "--continue-on-failure",
        ];
        flags.extend(choices.iter().filter(|_| rng.u8(..4) == 0).map(ToString::to_string));
        flags.push(["--format=pretty", "--format=terse", "--format=json"][rng.usize(..3)].to_owned());
        flags.extend(["junit", "json", "message", "html"].map(|kind| format!("--report={kind}:{kind}")));
        Self { scenarios, flags }
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    fn text_of(&self, name: &str) -> &str {
        &self.scenarios[name["S".len()..].parse::<usize>().unwrap()]
    }

    fn selected(&self) -> Vec<String> {
        let every = if self.has("--shard=1/2") { 2 } else { 1 };
        (0..self.scenarios.len()).step_by(every).map(|number| format!("S{number}")).collect()
    }

    /// What became of a scenario, by the deeds of each of its tries.
    fn fate(&self, name: &str, tries: &[Vec<&str>]) -> Fate {
        let Some(last) = tries.last() else { return Fate::Neutral };
        let is_harmless = |deed: &&str| matches!(*deed, "begins" | "passes" | "strays" | "ends");
        let fate = match last[..] {
            [.., "skips" | "catches"] if tries.len() == 1 => Fate::Neutral,
            [.., "ends"] if last.iter().all(is_harmless) => Fate::Passed,
            _ => Fate::Failed,
        };
        match (fate, self.text_of(name).contains("@expect-fail")) {
            (Fate::Passed, true) => Fate::Failed,
            (Fate::Failed, true) => Fate::Neutral,
            (fate, _) => fate,
        }
    }
}

fn tries_by_scenario(journal: &str) -> BTreeMap<&str, Vec<Vec<&str>>> {
    let mut tries = BTreeMap::<_, Vec<Vec<_>>>::new();
    for (name, deed) in journal.lines().filter_map(|line| line.split_once(' ')).filter(|(name, _)| *name != "-") {
        let own = tries.entry(name).or_default();
        own.extend((deed == "begins").then(Vec::new));
        own.last_mut().unwrap().push(deed);
    }
    tries
}

fn fate_of(status: &str) -> Fate {
    match &*status.to_lowercase() {
        "passed" | "ok" => Fate::Passed,
        "skipped" | "ignored" | "not run" | "failed as expected" => Fate::Neutral,
        _ => Fate::Failed,
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Each of these gives the fate of each scenario in a report, and whether the report as a whole is green.
fn junit(xml: &str) -> (Fates, bool) {
    let case = |case: &str| {
        let name = case.split_once(" name=\"")?.1.split_once('"')?.0;
        let fate =
            [("<failure", Fate::Failed), ("<skipped", Fate::Neutral)].into_iter().find(|(mark, _)| case.contains(mark));
        name.starts_with('S').then(|| (name.to_owned(), fate.map_or(Fate::Passed, |(_, fate)| fate)))
    };
    assert!(xml.ends_with("</testsuites>\n"));
    let is_green = xml.lines().nth(1).unwrap().contains(r#"failures="0" errors="0""#);
    (xml.split("<testcase").skip(1).filter_map(case).collect(), is_green)
}

fn classic_json(json: &str) -> (Fates, bool) {
    let features: Value = serde_json::from_str(json).unwrap();
    let fate =
        |element: &Value| items(&element["steps"]).iter().map(|step| fate_of(text(&step["result"]["status"]))).max();
    let elements = items(&features).iter().flat_map(|feature| items(&feature["elements"]));
    let mut fates: Fates =
        elements.map(|element| (text(&element["name"]).to_owned(), fate(element).unwrap())).collect();
    let is_green = fates.values().all(|fate| *fate != Fate::Failed);
    fates.remove("Faults");
    let left_out = items(&features).iter().flat_map(|feature| text(&feature["description"]).lines());
    fates.extend(left_out.map(|line| (line[..2].to_owned(), Fate::Neutral)));
    (fates, is_green)
}

fn messages(stream: &str) -> (Fates, bool) {
    let mut names = BTreeMap::<String, String>::new();
    let mut fates = Fates::new();
    let mut success = None;
    for envelope in stream.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (kind, message) = envelope.as_object().unwrap().iter().next().unwrap();
        let name_of = |field: &str| names[text(&message[field])].clone();
        let (name, fate) = match kind.as_str() {
            "pickle" => (text(&message["name"]).to_owned(), Fate::Neutral),
            "testCase" => (name_of("pickleId"), Fate::Neutral),
            "testCaseStarted" => (name_of("testCaseId"), Fate::Passed),
            "testStepFinished" => {
                let name = name_of("testCaseStartedId");
                let fate = fates[&name].max(fate_of(text(&message["testStepResult"]["status"])));
                (name, fate)
            }
            _ => {
                success = message["success"].as_bool();
                continue;
            }
        };
        names.extend(message["id"].as_str().map(|id| (id.to_owned(), name.clone())));
        fates.insert(name, fate);
    }
    (fates, success.unwrap())
}

fn html(page: &str) -> (Fates, bool) {
    let data = |mark: &str| -> Vec<Value> {
        let start = format!("<script type=\"application/json\" {mark}>");
        let scripts = page.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix("</script>"));
        scripts.map(|json| serde_json::from_str(json).unwrap()).collect()
    };
    let fate = |scenario: &Value| (text(&scenario["name"]).to_owned(), fate_of(text(&scenario["status"])));
    (data("class=\"scenario\"").iter().map(fate).collect(), data("id=\"run\"")[0]["success"] == true)
}

/// The console names only the scenarios that have failed.
fn check_console(ran: &Ran, mix: &Mix, failed: &BTreeSet<&str>, has_fault: bool) {
    let is_green = failed.is_empty() && !has_fault;
    let output = if mix.has("--format=json") { &ran.stderr } else { &ran.stdout };
    let listed = output.split_once("Failed scenarios:\n").map_or("", |(_, rest)| rest);
    let names = listed.lines().filter(|line| line.starts_with("  S")).map(|line| &line[2..4]);
    assert_eq!(&names.collect::<BTreeSet<_>>(), failed, "the console");
    let complaints = ["Failed scenarios:", "Failures outside", "The run fails"];
    assert_eq!(!complaints.iter().any(|complaint| output.contains(complaint)), is_green, "the console");
    if mix.has("--format=json") {
        let events = ran.json_lines();
        let names = events.iter().filter(|event| event["event"] == "failed").filter_map(|event| event["name"].as_str());
        assert_eq!(names.clone().any(|name| name.starts_with("cwt::fault")), has_fault, "libtest's JSON");
        assert_eq!(
            &names.filter_map(|name| name.strip_prefix("features/a.feature::")).collect::<BTreeSet<_>>(),
            failed
        );
        assert_eq!(events.last().unwrap()["event"] == "ok", is_green, "libtest's JSON");
    }
}

/// Gives the exit status.
fn check(mix: &Mix) -> i32 {
    let project = Project::with(&feature(&mix.scenarios.iter().map(String::as_str).collect::<Vec<_>>()));
    let flags: Vec<_> = mix.flags.iter().map(String::as_str).collect();
    let ran = project.run_with(("PROBE", "mixed"), &flags);
    let journal = project.read("journal");
    let tries = tries_by_scenario(&journal);
    let fate = |name: String| (name.clone(), mix.fate(&name, tries.get(&*name).map_or(&[], Vec::as_slice)));
    let mut truth: Fates = mix.selected().into_iter().map(fate).collect();

    let is_terminated = journal.contains(" terminates");
    let is_cut_off = is_terminated || (journal.contains(" exits") && !mix.has("--isolate"));
    let has_failure = truth.values().any(|fate| *fate == Fate::Failed);
    let has_fault = is_cut_off || journal.contains(" strays");
    let code = if is_terminated { 130 } else { i32::from(has_failure || has_fault) };
    let ran = ran.exits(code);
    let may_stop = is_cut_off || (has_failure && mix.has("--fail-fast"));
    if !may_stop {
        let mut unrun = truth.keys().filter(|name| !tries.contains_key(name.as_str()));
        assert!(unrun.all(|name| mix.text_of(name).contains("@ignore")), "a scenario has not run");
    }

    let reports = [
        junit(&project.read("junit")),
        classic_json(&project.read("json")),
        messages(&project.read("message")),
        html(&project.read("html")),
    ];
    if is_cut_off {
        // A scenario that was running at that moment may be failed, whatever it had got to or went on to do.
        for (name, fate) in
            reports[0].0.iter().filter(|(name, fate)| **fate == Fate::Failed || mix.text_of(name).contains("@expect"))
        {
            truth.insert(name.clone(), *fate);
        }
    }
    for (number, report) in reports.iter().enumerate() {
        assert_eq!(report, &(truth.clone(), code == 0), "report {number}, after\n{journal}");
    }
    let failed: BTreeSet<_> =
        truth.iter().filter(|(_, fate)| **fate == Fate::Failed).map(|(name, _)| &**name).collect();
    check_console(&ran, mix, &failed, has_fault);
    let listing = project.run_with(("PROBE", "mixed"), &["--failed", "--list", "--allow-empty"]).exits(0).stdout;
    assert_eq!(listing, failed.iter().map(|name| format!("features/a.feature::{name}: test\n")).collect::<String>());
    code
}

#[test]
fn the_exit_status_and_every_report_agree_with_what_the_steps_did() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().expect("a number"));
    let first = setting("MIXED_SEED", 0);
    let count = setting("MIXED_CASES", 60);
    // Most of a run's time is spent waiting for a limit.
    const AT_ONCE: usize = 3;
    let check_share = |share: usize| {
        let check_one = |seed| {
            let mix = Mix::generate(&mut Rng::with_seed(seed));
            let code = std::panic::catch_unwind(|| check(&mix));
            code.unwrap_or_else(|_| {
                panic!("MIXED_SEED={seed} MIXED_CASES=1: {:?}\n{}", mix.flags, mix.scenarios.join("\n"))
            })
        };
        (first..first + count).skip(share).step_by(AT_ONCE).map(check_one).collect::<Vec<_>>()
    };
    let codes: BTreeSet<_> = std::thread::scope(|scope| {
        let shares: Vec<_> = (0..AT_ONCE).map(|share| scope.spawn(move || check_share(share))).collect();
        shares.into_iter().flat_map(|share| share.join().unwrap()).collect()
    });
    assert!(count < 20 || (codes.contains(&0) && codes.contains(&1)), "the runs must both pass and fail");
}
