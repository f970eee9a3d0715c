//! Puts a conclusion into words.

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::text::one_line;
use cwt_project::options::Mutate;
use cwt_results::checks::{Finding, Standing};
use cwt_results::ledger::Ledger;

use super::proof::{Conclusion, Evidence, Obstacle};
use super::subject::Subject;
use super::suite::{PassedSuite, Use};
use super::trial::{Content, Trial};

pub struct Reporter<'a> {
    pub suite: &'a PassedSuite,
    pub subject: &'a Subject,
    pub mutate: Mutate,
}

impl Reporter<'_> {
    /// Enters the subject's standing, with its finding or else a warning if something of it could not be tried.
    pub fn enter(&self, Conclusion { whole, parts }: Conclusion, ledger: &mut Ledger) {
        let function = self.subject.definition.function;
        let names = self.subject.parts.iter().map(|(part, _)| part.name(self.subject.definition.checking));
        let mut survivors = Vec::new();
        let mut untried = None;
        for (name, evidence) in names.zip(&parts) {
            match evidence {
                Evidence::Proved => {}
                Evidence::Survived(it, trial) => survivors.push((name, *it, trial)),
                Evidence::Untried(obstacle) => _ = untried.get_or_insert((format!("{name} matters to"), obstacle)),
            }
        }
        let names = listed(&survivors.iter().map(|(name, ..)| name.as_str()).collect::<Vec<_>>());
        let never_fails = format!("nothing makes `{}` fail", function.name);
        // A value that cannot be changed casts no doubt on what the contexts have shown.
        let has_doubt =
            parts.iter().any(|it| matches!(it, Evidence::Untried(it) if !matches!(it, Obstacle::NothingToTry)));
        let finding = match (&whole, &survivors[..]) {
            (Evidence::Survived(it, trial), []) if !has_doubt => Some((never_fails, *it, trial)),
            (_, []) => None,
            (Evidence::Survived(..), [(_, it, trial), ..]) if !has_doubt => {
                Some((format!("{never_fails}, not even a change to {names}"), *it, *trial))
            }
            (_, [(_, it, trial), ..]) => {
                Some((format!("no change to {names} makes `{}` fail", function.name), *it, *trial))
            }
        };
        if let (Evidence::Untried(obstacle), []) = (&whole, &parts[..]) {
            untried = Some(("anything can fail".to_owned(), obstacle));
        }
        let untried = untried.filter(|_| finding.is_none());
        let standing = match (finding, &untried) {
            (Some((claim, it, trial)), _) => Standing::Weak(Box::new(self.finding(claim, it, trial))),
            (None, Some(_)) => Standing::Untried,
            (None, None) => Standing::Proved,
        };
        if self.subject.is_exempt {
            let note =
                format!("--mutate has not tried `{}` at {}, for its `@no-mutate`", function.name, function.place);
            ledger.notes.extend(Some(note).filter(|note| !ledger.notes.contains(note)));
        } else if let Some((claim, obstacle)) = untried {
            ledger.problems.push(self.warning(&claim, obstacle));
        }
        ledger.checks.get_or_insert_default().enter(self.key(), standing);
    }

    /// It is the same in every shard and target that has the subject.
    fn key(&self) -> String {
        let function = self.subject.definition.function;
        let first = self.subject.first;
        match self.mutate {
            Mutate::Definitions => format!("{} {}", function.place, function.name),
            Mutate::Steps => format!("{} {:?}", self.place(first), Content::of(&self.suite.step(first).step)),
        }
    }

    fn warning(&self, claim: &str, obstacle: &Obstacle) -> Diagnostic {
        let function = self.subject.definition.function;
        let (reason, help) = match obstacle {
            _ if self.subject.uses.is_empty() => {
                ("its scenarios have passed only on a later try".into(), "mend the flaky scenario")
            }
            Obstacle::NothingToTry if self.subject.parts.is_empty() => {
                ("no other context gets as far as this step".into(), "add a scenario with another outcome")
            }
            Obstacle::NothingToTry => {
                ("no other value is known that it takes".into(), "use a second value in some scenario")
            }
            Obstacle::Stuck => {
                ("a change makes it hang or crash".into(), "if the step waits for its value, assert that with `within`")
            }
            Obstacle::Flaky => ("the same change has both failed and passed".into(), "mend the flaky step"),
            Obstacle::NotRepeatable(message) => (
                format!("its scenario does not pass a second time: {}", clip(message)),
                "the usual causes are state that scenarios share, a poisoned lock, and a `within` that needs much longer than before",
            ),
            Obstacle::FailedElsewhere(message) => (
                format!("it passes with a change, but something after it fails: {}", clip(message)),
                "if the step only prepares a later one, mark it `unchecked`",
            ),
        };
        let message = format!("{}: --mutate cannot tell whether {claim} `{}`: {reason}", function.place, function.name);
        let source = &self.suite.plan.files[self.suite.test(self.subject.first.scenario).id.file].source;
        Diagnostic::warning(message)
            .help(help)
            .at(source, source.start_of(self.suite.step(self.subject.first).step.line()))
    }

    fn finding(&self, claim: String, it: Use, trial: &Trial) -> Finding {
        let plan = &self.suite.plan;
        let file = &plan.files[self.suite.test(it.scenario).id.file];
        let header = &self.suite.case(it.scenario).header;
        let is_row = file.entries[self.suite.test(it.scenario).id.entry].heading_line != header.location.line;
        let row = match &header.row_in_file {
            Some((path, line)) => format!(", in the example at {path}:{line}"),
            None if is_row => format!(", in the example on line {}", header.location.line),
            None => String::new(),
        };
        Finding {
            definition: self.subject.definition.function.place.to_string(),
            claim,
            witness: format!("also passes {}{row}", self.change(it, trial)),
            package: plan.suites[file.suite].package.clone(),
            folder: plan.suites[file.suite].folder.clone(),
            path: header.path.to_string(),
            line: self.suite.step(it).step.line(),
        }
    }

    /// How the trial differs from the scenario of this step.
    fn change(&self, it: Use, trial: &Trial) -> String {
        let quoted = |text: &str| {
            if text.is_empty() { "nothing".to_owned() } else { format!("`{}`", one_line(&clip(text.trim()))) }
        };
        let Some(mutation) = &trial.mutation else { return "unchanged".to_owned() };
        if let Some(step) = mutation.left_out {
            let planned = self.suite.step(Use { step, ..it });
            let text = format!("{}{}", planned.written_keyword(), planned.step.text());
            return format!("without {} on line {}", quoted(&text), planned.step.line());
        }
        if trial.scenario != it.scenario {
            let other = &self.suite.case(trial.scenario).header;
            return format!(
                "at the end of the scenario {} at {}",
                quoted(&other.name),
                self.path_and(trial.scenario, other.location.line)
            );
        }
        let old = Content::of(&self.suite.step(it).step);
        let new = &mutation.content;
        let pieces = |content: &Content| -> Vec<String> {
            let lines = content.doc_string.iter().flat_map(|text| text.split('\n')).map(String::from);
            content.table.iter().map(|row| format!("| {} |", row.join(" | "))).chain(lines).collect()
        };
        if old.table.len() != new.table.len() {
            return format!("with a row {}", if old.table.len() < new.table.len() { "more" } else { "less" });
        }
        let [old, changed] = [&old, new].map(pieces);
        match old.iter().zip(&changed).find(|(old, new)| old != new) {
            _ if old.len() != changed.len() => {
                format!("with {} as its doc string", quoted(new.doc_string.as_deref().unwrap_or_default()))
            }
            Some((old, new)) => format!("with {} in place of {}", quoted(new), quoted(old)),
            None => format!("with {}", quoted(&new.text)),
        }
    }

    fn place(&self, it: Use) -> String {
        self.path_and(it.scenario, self.suite.step(it).step.line())
    }

    fn path_and(&self, scenario: usize, line: u32) -> String {
        let file = &self.suite.plan.files[self.suite.test(scenario).id.file];
        format!("{}:{line}", self.suite.plan.suites[file.suite].path_in_workspace(&file.source.path))
    }
}

fn listed(names: &[&str]) -> String {
    const MOST: usize = 8;
    match names {
        _ if names.len() > MOST => format!("{} or {} more", names[..MOST - 1].join(", "), names.len() - (MOST - 1)),
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
