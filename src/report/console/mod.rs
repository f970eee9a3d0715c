//! The default output.

mod ending;
mod palette;
mod render;
mod rerun;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use cwt_core::gherkin::ast::Title;
use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_core::text::visible;
use indicatif::{ProgressBar, ProgressStyle};

pub use self::palette::Palette;
pub use self::render::Renderer;
use self::rerun::Rerun;
use super::{Report, RunEvent, Snippets, Tried};
use crate::options::{Format, Options};
use crate::platform;
use crate::record::Attempt;
use crate::suite::{Suite, Test};

/// Writing each scenario as it ends would take longer than running it.
const BUFFER_BYTES: usize = 64 << 10;
const BAR_AFTER: Duration = Duration::from_secs(1);
const MARKS_PER_LINE: usize = 80;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Console {
    output: Box<dyn Write + Send>,
    format: Format,
    renderer: Renderer,
    rerun: Rerun,
    buffer: String,
    /// The scenarios that failed, for the formats that show them only at the end.
    failures: String,
    snippets: Snippets,
    /// The file and the rule whose headings were shown last.
    section: (Option<usize>, Option<u32>),
    /// How much of the running scenario has been shown: its whole tries, and of the next one
    /// its entries, if it has been opened.
    shown: (usize, Option<usize>),
    reported: usize,
    /// When the run began, if a progress bar may be shown.
    began: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new(options: &Options, stream: Stream) -> Self {
        let (is_terminal, output) = match stream {
            Stream::Stdout => (io::stdout().is_terminal(), platform::unlocked(io::stdout())),
            Stream::Stderr => (io::stderr().is_terminal(), platform::unlocked(io::stderr())),
        };
        let palette = Palette { is_on: options.colors(is_terminal) };
        Self {
            output,
            format: options.format,
            renderer: Renderer { palette, is_verbose: options.verbose, shows_output: options.show_output },
            rerun: Rerun::new(options),
            buffer: String::new(),
            failures: String::new(),
            snippets: Snippets::default(),
            section: (None, None),
            shown: (0, None),
            reported: 0,
            began: (options.format == Format::Pretty && io::stderr().is_terminal()).then(Instant::now),
            bar: None,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let result = under_bar(self.bar.as_ref(), || {
            self.output.write_all(self.buffer.as_bytes()).and_then(|()| self.output.flush())
        });
        self.buffer.clear();
        result
    }

    fn update_bar(&mut self, total: usize) {
        if self.began.is_some_and(|began| began.elapsed() > BAR_AFTER) {
            let style = || {
                ProgressStyle::with_template("{elapsed_precise} [{bar:40}] {pos}/{len} scenarios")
                    .expect("the template is valid")
            };
            let bar = self
                .bar
                .get_or_insert_with(|| ProgressBar::new(total as u64).with_style(style().progress_chars("=> ")));
            bar.set_position(self.reported as u64);
            bar.tick();
        }
    }

    /// Shows the headings of the test's feature and rule, unless they are the last ones shown.
    fn show_section(&mut self, suite: &Suite, test: &Test) {
        let (origin, path) = (suite.origin(test), &suite.case(test).header.path);
        let section = (Some(test.file), origin.rule.map(|rule| rule.title.location.line));
        let earlier = std::mem::replace(&mut self.section, section);
        let mut show = |title: &Title| {
            let keyword = if title.keyword.is_empty() { "Feature" } else { title.keyword };
            self.renderer.heading(&mut self.buffer, keyword, &title.name, (path, title.location.line));
            self.buffer.push('\n');
        };
        if earlier.0 != section.0 || (earlier.1.is_some() && section.1.is_none()) {
            show(&origin.feature.body.title);
        }
        if let Some(rule) = origin.rule.filter(|_| earlier != section) {
            show(&rule.title);
        }
    }

    /// Shows what has not been shown yet of the tries that have ended, and of the one that runs.
    fn catch_up(&mut self, suite: &Suite, test: &Test, ended: &[Attempt], running: Option<&Attempt>) {
        self.show_section(suite, test);
        let case = suite.case(test);
        while let Some(attempt) = ended.get(self.shown.0).or(running) {
            if self.shown.1.is_none() {
                self.renderer.opening(&mut self.buffer, &suite.table, case, attempt.number);
            }
            let first = self.shown.1.replace(attempt.finished().len()).unwrap_or_default();
            self.renderer.entries(&mut self.buffer, &suite.table, Some(case), &attempt.finished()[first..]);
            if self.shown.0 == ended.len() {
                return;
            }
            self.renderer.closing(&mut self.buffer, attempt);
            self.shown = (self.shown.0 + 1, None);
        }
    }

    fn scenario(&mut self, suite: &Suite, tried: Tried<'_>) {
        let Some(status) = tried.status() else { return };
        let case = suite.case(tried.test);
        self.reported += 1;
        if let Some(last) = tried.attempts.last().filter(|_| status.is_failure()) {
            self.snippets.add_undefined(case, last);
        }
        if self.format == Format::Pretty {
            if !matches!(status, Status::Ignored) || self.renderer.is_verbose {
                self.catch_up(suite, tried.test, tried.attempts, None);
            }
            self.shown = (0, None);
        } else if status.is_failure()
            || (self.renderer.shows_output && tried.attempts.iter().any(|attempt| !attempt.output.is_empty()))
        {
            self.renderer.scenario(&mut self.failures, &suite.table, case, tried.attempts);
        }
        if self.format == Format::Terse {
            let mark = [".", "-", "i", "P", "U", "A", "F"][status as usize];
            self.buffer.push_str(&self.renderer.palette.paint(Palette::style_of(status), mark));
            if self.reported.is_multiple_of(MARKS_PER_LINE) {
                self.buffer.push_str(&format!(" {}/{}\n", self.reported, suite.tests.len()));
            }
        }
    }

    fn run_hooks(&mut self, suite: &Suite, hooks: &Attempt) {
        let mut text = String::new();
        self.renderer.entries(&mut text, &suite.table, None, &hooks.entries);
        self.renderer.closing(&mut text, hooks);
        match self.format {
            _ if text == "\n" => {}
            Format::Pretty => self.buffer.push_str(&text),
            _ => self.failures.push_str(&text),
        }
    }
}

fn under_bar<T>(bar: Option<&ProgressBar>, write: impl FnOnce() -> T) -> T {
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

impl Report for Console {
    fn handle(&mut self, suite: &Suite, event: &RunEvent<'_>) -> io::Result<()> {
        match *event {
            RunEvent::Began | RunEvent::Planned => {}
            RunEvent::RunHooks(hooks) => self.run_hooks(suite, hooks),
            RunEvent::Progress { test, earlier, attempt } => {
                // Until its first step, a before-hook may yet take the scenario out of the listing.
                let is_step = matches!(attempt.entries.last(), Some(entry) if matches!(entry.action, Action::Step(_)));
                if self.format == Format::Pretty
                    && attempt.status != Status::Ignored
                    && (is_step || self.shown.1.is_some())
                {
                    self.catch_up(suite, test, earlier, Some(attempt));
                }
            }
            RunEvent::Scenario(tried) => {
                self.scenario(suite, tried);
                if self.buffer.len() < BUFFER_BYTES {
                    return Ok(());
                }
            }
            RunEvent::Notice(text) => {
                self.flush()?;
                let _ = under_bar(self.bar.as_ref(), || {
                    platform::unlocked(io::stderr()).write_all(format!("{}\n", visible(text)).as_bytes())
                });
            }
            RunEvent::Tick => self.update_bar(suite.tests.len()),
            RunEvent::Ended(summary) => {
                self.bar.take().inspect(ProgressBar::finish_and_clear);
                if !suite.is_broken {
                    self.ending(suite, summary);
                }
            }
        }
        self.flush()
    }
}
