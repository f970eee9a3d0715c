//! Chooses among the scenarios that were found, and notices when that leaves nothing.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::ast::Title;
use cwt_vm::compiler::Origin;

use super::discover::{Found, file_of_test};
use super::{FeatureFile, Policy, Suite, failed, name_for_ide};
use crate::options::{Ignored, Options};

pub struct Selection {
    /// For each file, the positions of its chosen entries.
    pub chosen: Vec<Vec<usize>>,
    /// What was asked for and selects nothing.
    pub emptiness: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

impl Options {
    /// Whether no flag narrows the selection.
    pub(super) fn is_unfiltered(&self) -> bool {
        let has_lists =
            !(self.tags.is_empty() && self.names.is_empty() && self.skip.is_empty() && self.exclude.is_empty());
        !has_lists && !self.only_failed && self.shard.is_none() && self.ignored != Ignored::Only
    }
}

/// Whether `FILE:LINE` selects this scenario.
fn covers(origin: &Origin<'_>, line: u32) -> bool {
    let is_heading = |title: &Title| (title.first_line()..=title.location.line).contains(&line);
    let (scenario, title) = (origin.scenario, &origin.scenario.title);
    let last_line =
        scenario.steps.last().map(|step| step.last_line()).or(title.description.last().map(|prose| prose.line));
    is_heading(&origin.feature.body.title)
        || origin.rule.is_some_and(|rule| is_heading(&rule.title))
        || (title.first_line()..=last_line.unwrap_or(title.location.line)).contains(&line)
        || origin.row.is_some_and(|(examples, row)| {
            row.location.line == line || (examples.title.first_line()..=examples.rows[0].location.line).contains(&line)
        })
}

pub fn select(suite: &Suite, found: &Found, options: &Options) -> Selection {
    let files = &suite.files;
    let mut selection = Selection {
        chosen: files.iter().map(|file| (0..file.entries.len()).collect()).collect(),
        emptiness: Vec::new(),
        notes: Vec::new(),
    };
    // With a file unread nothing will run, so nothing is worth compiling.
    if files.len() < found.files.len() {
        selection.chosen.iter_mut().for_each(Vec::clear);
        return selection;
    }
    selection.by_place(files, found);
    if !options.tags.is_empty() {
        let left = selection
            .keep(files, |file, entry| options.tags.iter().all(|tags| tags.matches(&file.entries[entry].header.tags)));
        let expressions: Vec<_> = options.tags.iter().map(ToString::to_string).collect();
        selection.must_leave_some(left, format!("no scenario has the tags {}", expressions.join(" and ")));
        if options.verbose {
            selection.notes.push(format!(
                "the tags {} select {} of {} scenarios",
                expressions.join(" and "),
                left.1,
                left.0
            ));
        }
    }
    if !options.names.is_empty() {
        let left = selection.keep(files, |file, entry| {
            options.names.iter().any(|name| name.is_match(&file.entries[entry].header.name))
        });
        selection.must_leave_some(left, "no scenario's name matches --name".into());
    }
    if options.only_failed {
        selection.by_last_run(suite, found, options);
    }
    selection.by_test_name(files, &found.filters, options);
    if options.ignored == Ignored::Only {
        selection.keep(files, |file, entry| Policy::of(&file.entries[entry].header.tags, options).has_ignore_tag);
    }
    if let Some(shard) = options.shard {
        // Dealing in turn, in sorted file order, is even and is the same on every machine.
        let mut turns = (1..=shard.count).cycle();
        selection.keep(files, |_, _| turns.next() == Some(shard.index));
    }
    selection
}

impl Selection {
    /// Narrows the choice, and gives its size before and after.
    fn keep(&mut self, files: &[FeatureFile], mut wanted: impl FnMut(&FeatureFile, usize) -> bool) -> (usize, usize) {
        let (mut before, mut after) = (0, 0);
        for (file, chosen) in files.iter().zip(&mut self.chosen) {
            before += chosen.len();
            chosen.retain(|entry| wanted(file, *entry));
            after += chosen.len();
        }
        (before, after)
    }

    fn must_leave_some(&mut self, (before, after): (usize, usize), message: String) {
        if before > 0 && after == 0 {
            self.empty(message);
        }
    }

    fn empty(&mut self, message: String) {
        self.emptiness.push(Diagnostic::error(message).help("if that is expected, pass --allow-empty"));
    }

    fn by_place(&mut self, files: &[FeatureFile], found: &Found) {
        let is_at =
            |file: &FeatureFile, entry: usize, line: u32| covers(&file.entries[entry].origin(&file.document), line);
        for request in &found.requests {
            let files = || request.files.iter().map(|number| &files[*number]);
            if files().all(|file| file.entries.is_empty()) {
                self.empty(format!("there is no scenario in {}", request.argument));
                continue;
            }
            for (file, &line) in files().flat_map(|file| request.lines.iter().map(move |line| (file, line))) {
                if !(0..file.entries.len()).any(|entry| is_at(file, entry, line)) {
                    self.empty(format!("there is no scenario at {}:{line}", file.document.source.path));
                }
            }
        }
        if found.has_exclusions && files.iter().all(|file| file.entries.is_empty()) {
            self.empty("--exclude leaves no scenario".into());
        }
        for ((file, chosen), found) in files.iter().zip(&mut self.chosen).zip(&found.files) {
            if let Some(lines) = &found.lines {
                chosen.retain(|entry| lines.iter().any(|line| is_at(file, *entry, *line)));
            }
        }
    }

    fn by_test_name(&mut self, files: &[FeatureFile], filters: &[String], options: &Options) {
        let fits = |name: &str, filter: &String| {
            let fits = |name: &str| if options.exact { name == filter } else { name.contains(filter.as_str()) };
            fits(name) || (filter.contains(['–', '∷']) && fits(&name_for_ide(name)))
        };
        if !filters.is_empty() {
            self.keep(files, |file, entry| filters.iter().any(|filter| fits(&file.names()[entry], filter)));
        }
        // These were hardly meant for another test binary, as `foo` in `cargo test foo` may be.
        if self.chosen.iter().all(Vec::is_empty)
            && let Some(filter) = filters.iter().find(|filter| filter.contains(".feature"))
        {
            self.notes
                .push(format!("`{filter}` is taken as a test's name, and no test has it; --list shows the names"));
        }
        for filter in filters.iter().filter(|filter| options.exact && file_of_test(filter).is_some()) {
            let mut names = files
                .iter()
                .zip(&self.chosen)
                .flat_map(|(file, chosen)| chosen.iter().map(|entry| &file.names()[*entry]));
            if !names.any(|name| fits(name, filter)) {
                self.empty(format!("no selected test is named `{filter}`; --list shows the names"));
            }
        }
        if !options.skip.is_empty() {
            self.keep(files, |file, entry| !options.skip.iter().any(|filter| fits(&file.names()[entry], filter)));
        }
    }

    fn by_last_run(&mut self, suite: &Suite, found: &Found, options: &Options) {
        let mut list = failed::read(&suite.workspace).unwrap_or_else(|problem| {
            self.emptiness.push(problem);
            BTreeSet::new()
        });
        for (file, chosen) in suite.files.iter().zip(&mut self.chosen) {
            let listed = failed::take_entries(&mut list, file);
            chosen.retain(|entry| listed.contains(entry));
        }
        // A failure outside the paths that were asked for is not stale, only not wanted now.
        let wants_all = options.positional.is_empty() && options.exclude.is_empty();
        let loaded: BTreeSet<_> = found.files.iter().map(|file| &file.shown).collect();
        for stale in list.iter().filter(|failure| wants_all || loaded.contains(&failure.path)) {
            let problem = Diagnostic::error(format!(
                "`{}::{}` failed last time, and is not among these features now",
                stale.path, stale.name
            ));
            self.emptiness
                .push(problem.help("pass the path that it was run with, or run everything once to renew the list"));
        }
        if self.chosen.iter().all(Vec::is_empty) && self.emptiness.is_empty() {
            self.empty("--failed selects nothing: none of these scenarios failed when it last ran".into());
        }
    }
}
