//! The default output.

mod backgrounds;
mod bar;
mod checks;
mod ending;
mod failures;
mod rerun;
mod updates;

use std::io::{self, Write};
use std::time::Instant;

use cwt_core::gherkin::ast::Title;
use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_core::text::visible;
use cwt_os::platform;
use cwt_plan::{Plan, Test};
use cwt_project::options::{Format, Options};
use cwt_results::record::{ActionResult, Attempt};

use self::backgrounds::Backgrounds;
use self::bar::Bar;
pub use self::ending::print_refusal;
use self::failures::Failures;
pub use self::rerun::Rerun;
pub use self::updates::describe as describe_updates;
use crate::causes::blamed;
use crate::describe::{Label, scenario_line};
use crate::event::{Notice, RunEvent, Tried};
use crate::github::defused;
use crate::palette::Palette;
use crate::renderer::Renderer;
use crate::report::{Output, Report};
use crate::summary::Summary;
use crate::undefined::UndefinedSteps;

/// Writing each scenario as it ends would take longer than running it.
const BUFFER_BYTES: usize = 64 << 10;
const MARKS_PER_LINE: usize = 80;

pub struct Console {
    format: Format,
    /// Whether `cargo cwt test` prints the ending, for this run and others.
    is_part: bool,
    renderer: Renderer<'static>,
    /// As in the options.
    package_folder: String,
    buffer: String,
    /// The run hooks, and the scenarios whose output is asked for, for the formats that show them only at the end.
    held_back: String,
    failures: Failures,
    /// A text for each scenario that has passed on a later try.
    flaky: Vec<String>,
    backgrounds: Backgrounds,
    /// Tools would take a nested run's `test result:` for the outer run's.
    is_nested: bool,
    filtered_out: usize,
    undefined: UndefinedSteps,
    /// The suite whose heading was shown last.
    suite: Option<usize>,
    /// The file and the rule whose headings were shown last.
    section: (Option<usize>, Option<u32>),
    /// How many tries of the running scenario have been shown whole.
    shown_tries: usize,
    /// How many actions of its next try have been shown, once that has its heading.
    shown_actions: Option<usize>,
    reported: usize,
    /// How many scenarios there are, or `None` if none may run.
    total: Option<usize>,
    bar: Option<Bar>,
    /// `None` until `--mutate` has begun.
    mutating: Option<checks::Progress>,
}

impl Console {
    pub fn new(options: &Options, rerun: Rerun, is_terminal: bool) -> Self {
        let palette = Palette { is_on: options.colors(is_terminal) };
        Self {
            format: options.format,
            is_part: options.start.handover().is_some(),
            renderer: Renderer::new(palette, options),
            package_folder: options.package_folder.clone(),
            buffer: String::new(),
            held_back: String::new(),
            failures: Failures::new(
                rerun,
                options.format == Format::Pretty,
                !options.start.is_nested() && !options.dry_run,
            ),
            flaky: Vec::new(),
            backgrounds: Backgrounds::default(),
            is_nested: options.start.is_nested(),
            filtered_out: 0,
            undefined: UndefinedSteps::default(),
            suite: None,
            section: (None, None),
            shown_tries: 0,
            shown_actions: None,
            reported: 0,
            total: None,
            bar: Bar::new().filter(|_| options.format == Format::Pretty),
            mutating: None,
        }
    }

    fn flush(&mut self, out: &mut Output) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let text = defused(&self.buffer);
        let result = under_bar(self.bar.as_mut(), || out.write_all(text.as_bytes()).and_then(|()| out.flush()));
        self.buffer.clear();
        result
    }

    /// Shows a suite's heading, unless it is the last one shown.
    fn show_suite(&mut self, plan: &Plan, suite: usize) {
        if self.suite.replace(suite) != Some(suite) {
            let out = if self.format == Format::Pretty { &mut self.buffer } else { &mut self.held_back };
            out.push_str(&plan.suites[suite].heading());
        }
    }

    /// Shows the headings of the test's feature and rule, unless they are the last ones shown.
    fn show_section(&mut self, plan: &Plan, test: &Test) {
        let file = &plan.files[test.id.file];
        self.show_suite(plan, file.suite);
        let (rule, path) =
            (Some(file.entries[test.id.entry].section).filter(|section| *section > 0), &file.source.path);
        let section = (Some(test.id.file), rule);
        let earlier = std::mem::replace(&mut self.section, section);
        let mut show = |title: &Title| {
            let keyword = if title.keyword.is_empty() { "Feature" } else { title.keyword };
            self.renderer.for_test(plan, test).heading(
                &mut self.buffer,
                keyword,
                &title.name,
                (path, title.location.line),
            );
            self.buffer.push('\n');
        };
        if earlier.0 != section.0 || (earlier.1.is_some() && section.1.is_none()) {
            show(&file.sections[0]);
        }
        if let Some(rule) = rule.filter(|_| earlier != section) {
            show(&file.sections[rule as usize]);
        }
    }

    /// Shows more of the current try, under its heading.
    fn show_actions(&mut self, plan: &Plan, test: &Test, results: &[ActionResult]) {
        let case = plan.case(test);
        if self.shown_actions.is_none() {
            self.show_section(plan, test);
            self.renderer.for_test(plan, test).opening(
                &mut self.buffer,
                plan.table(test),
                case,
                self.shown_tries as u32,
            );
        }
        self.shown_actions = Some(self.shown_actions.unwrap_or_default() + results.len());
        let is_repeat = &mut |step: &_| self.backgrounds.is_repeat(plan, test, step);
        self.renderer.for_test(plan, test).actions_once(
            &mut self.buffer,
            plan.table(test),
            Some(case),
            results,
            is_repeat,
        );
    }

    /// Shows what has not been shown yet of a try that has ended.
    fn show_try(&mut self, plan: &Plan, test: &Test, attempt: &Attempt) {
        self.show_actions(plan, test, &attempt.actions[self.shown_actions.unwrap_or_default()..]);
        self.renderer.for_test(plan, test).closing(&mut self.buffer, Some(plan.case(test)), attempt);
        (self.shown_tries, self.shown_actions) = (self.shown_tries + 1, None);
    }

    fn scenario(&mut self, plan: &Plan, tried: Tried<'_>) {
        let Some(status) = tried.status() else { return };
        self.reported += 1;
        let is_listed_whole =
            (status.is_failure() || tried.attempts.len() > 1) && self.list_for_ending(plan, tried, status);
        if self.format == Format::Pretty {
            if !matches!(status, Status::Ignored) || self.renderer.is_verbose {
                for attempt in &tried.attempts[self.shown_tries..] {
                    self.show_try(plan, tried.test, attempt);
                }
            }
            (self.shown_tries, self.shown_actions) = (0, None);
        } else if self.renderer.shows_output
            && !is_listed_whole
            && tried.attempts.iter().any(|attempt| !attempt.output.is_empty())
        {
            self.show_suite(plan, plan.files[tried.test.id.file].suite);
            let is_repeat = &mut |step: &_| self.backgrounds.is_repeat(plan, tried.test, step);
            self.renderer.for_test(plan, tried.test).scenario(
                &mut self.held_back,
                plan.table(tried.test),
                tried,
                is_repeat,
            );
        }
        if self.format == Format::Terse {
            let mark = [".", "-", "i", "x", "P", "U", "A", "F"][status as usize];
            self.buffer.push_str(&self.renderer.palette.paint(Palette::style_of(status), mark));
            if self.reported.is_multiple_of(MARKS_PER_LINE) {
                self.buffer.push_str(&format!(" {}/{}\n", self.reported, plan.tests.len()));
            }
        }
    }

    /// Says whether the ending will show the scenario whole.
    fn list_for_ending(&mut self, plan: &Plan, tried: Tried<'_>, status: Status) -> bool {
        if !status.is_failure() {
            if status == Status::Passed {
                self.list_as_flaky(plan, tried);
            }
            return false;
        }
        tried.attempts.last().inspect(|last| self.undefined.add(plan, tried.test, last));
        self.failures.add(plan, tried, self.renderer.for_test(plan, tried.test), &mut self.backgrounds)
    }

    fn list_as_flaky(&mut self, plan: &Plan, tried: Tried<'_>) {
        let mut text = format!("  {} (passed on try {})\n", scenario_line(plan, tried.test), tried.attempts.len());
        // The other formats have shown no try.
        if self.format != Format::Pretty {
            let renderer = self.renderer.for_test(plan, tried.test);
            for result in blamed(&tried.attempts[0]) {
                renderer.actions(&mut text, plan.table(tried.test), Some(tried.case), std::slice::from_ref(result));
            }
        }
        self.flaky.push(text);
    }

    fn run_hooks(&mut self, plan: &Plan, suite: usize, hooks: &Attempt) {
        let mut text = String::new();
        self.renderer.for_suite(plan, suite).actions(&mut text, &plan.suites[suite].table, None, &hooks.actions);
        self.renderer.closing(&mut text, None, hooks);
        if text == "\n" {
            return;
        }
        self.show_suite(plan, suite);
        match self.format {
            Format::Pretty => self.buffer.push_str(&text),
            _ => self.held_back.push_str(&text),
        }
    }

    fn notice(&mut self, plan: &Plan, notice: &Notice) {
        let text = match *notice {
            Notice::Mutating { done, total, trials } => {
                if self.mutating.is_none() && trials == 0 && done < total {
                    self.buffer.push_str(if self.format == Format::Terse { "\n" } else { "" });
                    self.buffer.push_str("Running changed scenarios, to prove that each Then can fail");
                    self.buffer.push_str(if self.format == Format::Terse { "" } else { "\n\n" });
                }
                let told = self.mutating.as_ref().map_or_else(Instant::now, |progress| progress.told);
                let progress = self.mutating.insert(checks::Progress { done, total, trials, told });
                let Some(line) = progress.line().filter(|_| self.bar.is_none()) else { return };
                line
            }
            Notice::Interrupted => "interrupted: cleaning up; press Ctrl-C again to end at once".to_owned(),
            Notice::Slow { suite, position, action, after } => {
                let label = Label::of(
                    &plan.suites[suite].table,
                    position.map(|position| plan.case(&plan.tests[position])),
                    action,
                );
                let path = label.place.filter(|_| matches!(action, Action::Step(_)));
                let path = path.map(|(path, line)| (plan.suites[suite].path_in_workspace(path), line));
                let label =
                    Label { place: path.as_ref().map(|(path, line)| (&**path, *line)).or(label.place), ..label };
                format!("still running after {} s: {label}", after.as_secs_f64())
            }
        };
        let line = format!("{}\n", defused(&visible(&text)));
        let _ = under_bar(self.bar.as_mut(), || platform::unlocked(io::stderr()).write_all(line.as_bytes()));
    }
}

fn under_bar<T>(bar: Option<&mut Bar>, write: impl FnOnce() -> T) -> T {
    match bar {
        Some(bar) => bar.above(write),
        None => write(),
    }
}

impl Report for Console {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match event {
            RunEvent::Began => {
                self.filtered_out = plan.filtered_out;
                self.total = (!plan.is_broken).then_some(plan.tests.len());
            }
            RunEvent::Planned | RunEvent::Started(_) => {}
            RunEvent::RunHooks { suite, hooks } => self.run_hooks(plan, *suite, hooks),
            RunEvent::Progress { position, ended } => self.show_actions(plan, &plan.tests[*position], ended),
            RunEvent::Retrying { position, failed } => self.show_try(plan, &plan.tests[*position], failed),
            RunEvent::Finished { .. } => _ = event.tried(plan).inspect(|tried| self.scenario(plan, *tried)),
            RunEvent::Notice(notice) => {
                self.flush(out)?;
                self.notice(plan, notice);
            }
        }
        if self.buffer.len() < BUFFER_BYTES { Ok(()) } else { self.flush(out) }
    }

    fn pause(&mut self, out: &mut Output) -> io::Result<()> {
        match (&mut self.bar, &self.mutating, self.total) {
            (Some(bar), Some(it), _) if it.done < it.total => bar.update(it.done, it.total, &it.unit()),
            (Some(bar), _, Some(total)) => bar.update(self.reported, total, "scenarios"),
            _ => {}
        }
        self.flush(out)
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        self.bar = None;
        if self.is_part {
            self.buffer.push_str(if self.format == Format::Terse && self.reported > 0 { "\n" } else { "" });
            self.buffer.push_str(&updates::describe(&summary.updates, &self.package_folder, self.renderer.palette));
        } else if self.total.is_some() {
            self.buffer.push_str(if self.format == Format::Terse && self.reported > 0 { "\n\n" } else { "" });
            self.buffer.push_str(&self.held_back);
            self.buffer.push_str(&self.undefined.advice());
            ending::write(
                &mut self.buffer,
                summary,
                &self.flaky,
                &self.failures,
                &self.package_folder,
                self.renderer.palette,
            );
        }
        if !self.is_nested && !self.is_part {
            self.buffer.extend(self.total.map(|_| '\n'));
            self.buffer.push_str(&ending::test_result(summary, self.filtered_out, self.renderer.palette));
        }
        self.flush(out)
    }
}
