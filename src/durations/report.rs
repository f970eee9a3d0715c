//! Reads the scenarios' times from one of cwt's Messages reports.
//!
//! Every shard does this, mostly in a debug build. So the lines of steps, which are most of a report, are not parsed.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::gherkin;
use cwt_core::source::Source;
use cwt_plan::{FeatureFile, Identity};
use cwt_reports::fields::{first_note, numbers_in, time};
use cwt_reports::notes::MEDIA_TYPE;
use cwt_results::saved::{SavedPlan, VERSION, source_id};
use cwt_vm::compiler;
use serde::Deserialize;
use serde_json::Value;

use super::{ByEntry, ByKey, micros};

/// By runner, and then by the label of a file.
pub type Times = BTreeMap<Identity, BTreeMap<String, ByKey>>;

/// The part of an identity that says which runner it is, on whichever system.
pub fn runner_of(identity: &Identity) -> Identity {
    Identity { platform: String::new(), ..identity.of_runner() }
}

/// The one kind of note that is needed here.
#[derive(Deserialize)]
struct Note {
    run: Option<RunNote>,
}

#[derive(Deserialize)]
struct RunNote {
    plan: SavedPlan,
}

struct Run {
    plan: SavedPlan,
    /// The time of each try, with its scenario's file and its place among that file's tests. A scenario's last counts.
    times: Vec<((usize, usize), Duration)>,
}

#[derive(Default)]
struct Reader {
    runs: Vec<Run>,
    sources: BTreeMap<String, Arc<Source>>,
    /// The scenario and the start of the try whose messages these are. cwt never mixes those of two tries.
    started: Option<((usize, usize), Duration)>,
    has_ended: bool,
}

/// The error is the end of a sentence that starts with the file's name.
pub fn read(report: &mut dyn BufRead) -> Result<Times, String> {
    let (mut reader, mut line) = (Reader::default(), String::new());
    for number in 1.. {
        line.clear();
        if report.read_line(&mut line).map_err(|error| format!("cannot be read: {error}"))? == 0 {
            break;
        }
        match reader.take(line.trim_start_matches('\u{feff}').trim_ascii()) {
            Some(()) => {}
            None if line.starts_with("{\"meta\"") && !line.ends_with('\n') => return Err("is cut off".to_owned()),
            None if reader.runs.is_empty() => return Err("is no Messages report of this version of cwt".to_owned()),
            None if line.ends_with('\n') => return Err(format!("is damaged in line {number}")),
            None => reader.has_ended = false,
        }
    }
    if !reader.has_ended {
        return Err(if reader.runs.is_empty() { "is empty" } else { "is cut off" }.to_owned());
    }
    match reader.times() {
        None => Err("has results that do not fit its features".to_owned()),
        Some(times) if times.is_empty() => Err("has no times, because no scenario ran".to_owned()),
        Some(times) => Ok(times),
    }
}

impl Reader {
    /// `None` means that the line does not fit.
    fn take(&mut self, line: &str) -> Option<()> {
        if line.is_empty() {
            return Some(());
        }
        let (kind, _) = line.strip_prefix('{')?.trim_ascii_start().strip_prefix('"')?.split_once('"')?;
        let message = || serde_json::from_str::<Value>(line).ok().map(|mut envelope| envelope[kind].take());
        self.has_ended = kind == "testRunFinished";
        match kind {
            "meta" => self.take_note(first_note(&message()?)?)?,
            _ if self.runs.is_empty() => return None,
            "attachment" if self.started.is_none() && line.contains(MEDIA_TYPE) => {
                let attachment = message()?;
                if attachment["mediaType"] == MEDIA_TYPE && attachment["testRunHookStartedId"].is_null() {
                    self.take_note(attachment["body"].as_str()?)?;
                }
            }
            "source" => {
                let message = message()?;
                let source = Source::restored(message["uri"].as_str()?, message["data"].as_str()?.to_owned());
                self.sources.insert(source_id(&source), source);
            }
            "testCaseStarted" => {
                let message = message()?;
                self.started = Some((numbers_in(&message["testCaseId"])?, time(&message["timestamp"])?));
            }
            "testCaseFinished" => {
                let ((test, start), end) = (self.started.take()?, time(&message()?["timestamp"])?);
                self.runs.last_mut()?.times.push((test, end.saturating_sub(start)));
            }
            "testRunFinished" => _ = message()?,
            _ => {}
        }
        Some(())
    }

    fn take_note(&mut self, text: &str) -> Option<()> {
        let (1..=VERSION, Note { run }) = serde_json::from_str(text).ok()? else { return None };
        self.runs.extend(run.map(|RunNote { plan }| Run { plan, times: Vec::new() }));
        Some(())
    }

    /// A report knows scenarios by their lines, so its own copies of the features are parsed for the keys.
    fn times(&self) -> Option<Times> {
        let mut all = Times::new();
        for Run { plan, times } in self.runs.iter().filter(|run| !run.plan.is_dry_run) {
            let times = BTreeMap::from_iter(times.iter().copied());
            let mut lines = vec![Vec::new(); plan.files.len()];
            for test in &plan.tests {
                lines.get_mut(test.file)?.push(test.line);
            }
            for (number, ((suite, source), mut lines)) in plan.files.iter().zip(lines).enumerate() {
                let times: Vec<_> = times.range((number, 0)..(number + 1, 0)).collect();
                if times.is_empty() {
                    continue;
                }
                let identity = &plan.suites.get(*suite)?.provenance.identity;
                let document = gherkin::parse(self.sources.get(source)?).ok()?;
                let entries = compiler::entries(&document).ok()?;
                let file = FeatureFile::new(document, entries).in_suite(*suite, &identity.suite);
                let known = all.entry(runner_of(identity)).or_default().entry(file.label()).or_default();
                // A merged report has a file twice if it has run on two systems, or was edited between two runs.
                let mut by_entry: ByEntry = known.by_entry(&file);
                // The cases are in the order of the file.
                lines.sort_by_key(|line| file.entry_at(*line));
                for ((_, case), taken) in times {
                    let line = lines.get(*case)?;
                    let entry = file.entry_at(*line)?;
                    by_entry.insert(entry, micros(*taken));
                }
                *known = ByKey::of(&by_entry, &file);
            }
        }
        Some(all)
    }
}
