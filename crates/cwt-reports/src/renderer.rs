//! A scenario as lines of text.

use cwt_core::attachment::{Attached, Content, LINK, LOG};
use cwt_core::diff;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep, Resolution};
use cwt_core::source::Source;
use cwt_core::step_table::StepTable;
use cwt_core::text::{one_line, start_within, visible};
use cwt_plan::names::joined;
use cwt_plan::{Plan, Test};
use cwt_project::options::Options;
use cwt_results::record::{ActionResult, Attempt};

use crate::describe::{Label, reasons, step_of};
use crate::event::Tried;
use crate::palette::Palette;
use crate::places::{rebased, rebased_text};

/// Lines under a step start where its keyword does.
const MARGIN: &str = "                ";

/// How much of a message is said again at the end of a run.
const RECAP_LINES: usize = 20;
const RECAP_LINE_BYTES: usize = 400;

/// Says whether a step's table or doc string has been shown before, and need not be again.
type IsRepeat<'a> = &'a mut dyn FnMut(&PlannedStep) -> bool;

/// Turns scenarios and their results into the console's text.
#[derive(Clone, Copy)]
pub struct Renderer<'f> {
    /// What goes before the paths of features.
    pub folder: &'f str,
    /// The feature that is being shown, if it is known.
    pub source: Option<&'f Source>,
    /// Its colours.
    pub palette: Palette,
    /// Whether to show every hook.
    pub is_verbose: bool,
    /// Whether to show captured output also where nothing has failed.
    pub shows_output: bool,
    /// Whether to show under each step the definition that answers it.
    pub shows_definitions: bool,
}

fn badge(status: Status) -> &'static str {
    match status {
        Status::Passed => "[   PASSED    ] ",
        Status::Skipped => "[   SKIPPED   ] ",
        Status::Ignored => "[   IGNORED   ] ",
        Status::FailedAsExpected => "[  EXPECTED   ] ",
        Status::Pending => "[   PENDING   ] ",
        Status::Undefined => "[  UNDEFINED  ] ",
        Status::Ambiguous => "[  AMBIGUOUS  ] ",
        _ => "[   FAILED    ] ",
    }
}

impl Renderer<'_> {
    /// With no colours, and with all output.
    pub const PLAIN: Self = Self {
        folder: "",
        source: None,
        palette: Palette { is_on: false },
        is_verbose: false,
        shows_output: true,
        shows_definitions: false,
    };

    /// One that shows as much as the options ask for.
    pub fn new(palette: Palette, options: &Options) -> Self {
        let (is_verbose, shows_output) = (options.verbose, options.show_output);
        Self { palette, is_verbose, shows_output, shows_definitions: is_verbose || options.dry_run, ..Self::PLAIN }
    }

    /// The same, with a suite's paths starting at the workspace's root.
    pub(crate) fn for_suite<'p>(self, plan: &'p Plan, suite: usize) -> Renderer<'p> {
        Renderer { folder: &plan.suites[suite].folder, source: None, ..self }
    }

    /// As [`for_suite`](Self::for_suite), for the suite of a test.
    pub(crate) fn for_test<'p>(self, plan: &'p Plan, test: &Test) -> Renderer<'p> {
        let file = &plan.files[test.id.file];
        Renderer { source: Some(&file.source), ..self.for_suite(plan, file.suite) }
    }

    /// `KEYWORD: NAME  PATH:LINE`
    pub fn heading(self, out: &mut String, keyword: &str, name: &str, place: (&str, u32)) {
        self.palette.styled(out, Palette::HEADING, |out| {
            out.push_str(keyword);
            out.push_str(if name.is_empty() { ":" } else { ": " });
            out.push_str(&one_line(name));
        });
        self.place(out, self.folder, place);
        out.push('\n');
    }

    fn place(self, out: &mut String, folder: &str, (file, line): (&str, u32)) {
        out.push_str("  ");
        self.palette.styled(out, Palette::PLACE, |out| {
            let file = if folder.is_empty() { file } else { &joined(folder, file) };
            out.push_str(&one_line(file));
            out.push(':');
            out.push_str(itoa::Buffer::new().format(line));
        });
    }

    /// Every try at a scenario, for reports that hold a step log.
    pub(crate) fn log(plan: &Plan, tried: Tried<'_>) -> String {
        let mut log = String::new();
        Self::PLAIN.for_test(plan, tried.test).scenario(&mut log, plan.table(tried.test), tried, &mut |_| false);
        log
    }

    /// Every try at a scenario.
    pub(super) fn scenario(self, out: &mut String, table: &StepTable, tried: Tried<'_>, is_repeat: IsRepeat<'_>) {
        for attempt in tried.attempts {
            self.opening(out, table, tried.case, attempt.number);
            self.actions_once(out, table, Some(tried.case), &attempt.actions, is_repeat);
            self.closing(out, Some(tried.case), attempt);
        }
    }

    /// The heading of a try.
    pub fn opening(self, out: &mut String, table: &StepTable, case: &Case, earlier_tries: u32) {
        let header = &case.header;
        let name =
            if earlier_tries == 0 { &header.name } else { &format!("{} (try {})", header.name, earlier_tries + 1) };
        self.heading(out, header.keyword, name, header.place());
        if self.is_verbose {
            let tags = if header.tags.is_empty() { "none".to_owned() } else { header.tags.join(" ") };
            self.note(out, &format!("tags: {tags}"));
            for added in self.source.iter().flat_map(|source| source.tags_added_at(header.location.line)) {
                self.note(out, &format!("{} from {}", added.tags.join(" "), joined(self.folder, &added.place)));
            }
            for hook in &table.hooks {
                let (definition, verdict) =
                    (hook.definition, if hook.applies_to(&header.tags) { "applies" } else { "does not apply" });
                let condition = definition.tags.map_or(String::new(), |tags| format!(" (tags = {tags:?})"));
                self.note(
                    out,
                    &format!("#[{}] {}{condition} {verdict}", definition.kind.attribute(), definition.label()),
                );
            }
        }
    }

    /// A line for each step or hook, and under it what has gone wrong.
    pub fn actions(self, out: &mut String, table: &StepTable, case: Option<&Case>, results: &[ActionResult]) {
        self.actions_once(out, table, case, results, &mut |_| false);
    }

    /// As [`actions`](Self::actions), without the tables and doc strings that are repeats and have no part in a failure.
    pub(super) fn actions_once(
        self,
        out: &mut String,
        table: &StepTable,
        case: Option<&Case>,
        results: &[ActionResult],
        is_repeat: IsRepeat<'_>,
    ) {
        for result in results {
            let (status, step) = (result.outcome.status, step_of(case, result.action));
            let is_plain = matches!(status, Status::Passed | Status::Skipped)
                && result.outcome.details.is_empty()
                && result.attachments.is_empty();
            if step.is_none() && is_plain && !(self.is_verbose && matches!(result.action, Action::Hook(_))) {
                continue;
            }
            self.action_line(out, status, &Label::of(table, case, result.action), step.is_some());
            if let Some(planned) = step
                && (planned.step.table().is_some() || planned.step.doc_string().is_some())
                && (!is_repeat(planned) || status.is_failure() || self.is_verbose)
            {
                planned.write_arguments(&mut |line| indented(out, "  ", &one_line(line)));
            }
            if self.shows_definitions
                && let Some(PlannedStep { resolution: Resolution::Defined(found), .. }) = step
            {
                indented(out, "", &self.palette.paint(Palette::PLACE, &one_line(table.description(found.definition))));
            }
            if !is_plain {
                self.explain(out, table, case, result);
            }
        }
    }

    // Every step passes through here, and an unoptimized build would make it a real call.
    #[inline(always)]
    fn action_line(self, out: &mut String, status: Status, label: &Label<'_>, is_step: bool) {
        if self.palette.is_on {
            out.push_str(&self.palette.paint(Palette::style_of(status), badge(status)));
        } else {
            out.push_str(badge(status));
        }
        out.push_str(label.keyword);
        out.push_str(&one_line(label.text));
        if let Some(place) = label.place {
            self.place(out, if is_step { self.folder } else { "" }, place);
        }
        out.push('\n');
    }

    /// A failed action that has been shown before, with the start of its reasons and no backtrace.
    pub(super) fn recap(self, out: &mut String, table: &StepTable, case: &Case, result: &ActionResult) {
        let status = result.outcome.status;
        let is_step = matches!(result.action, Action::Step(_));
        self.action_line(out, status, &Label::of(table, Some(case), result.action), is_step);
        let mut brief = rebased(result, self.folder, Some(&case.header.path));
        brief.outcome.details.iter_mut().for_each(|detail| detail.backtrace = None);
        let (mut room, mut left_out) = (RECAP_LINES, 0);
        for reason in reasons(table, Some(case), &brief) {
            for (kind, line) in diff::classify_lines(&visible(&reason)) {
                if room == 0 {
                    left_out += 1;
                    continue;
                }
                room -= 1;
                let kept = start_within(line, RECAP_LINE_BYTES);
                let line = if kept.len() < line.len() { &format!("{kept}…") } else { line };
                indented(out, "", &self.palette.paint(Palette::style_of_line(kind, status), line));
            }
        }
        if left_out > 0 {
            self.note(out, &format!("… and {left_out} more, shown above"));
        }
    }

    fn explain(self, out: &mut String, table: &StepTable, case: Option<&Case>, result: &ActionResult) {
        for Attached { content, media_type, file_name } in &result.attachments {
            self.note(
                out,
                &match (content, media_type.as_str()) {
                    (Content::Text(text), LOG | LINK) => text.clone(),
                    (Content::Text(text), _) => attached(media_type, text.len(), file_name.as_deref()),
                    (Content::Bytes(bytes), _) => attached(media_type, bytes.len(), file_name.as_deref()),
                },
            );
        }
        for reason in reasons(table, case, &rebased(result, self.folder, case.map(|case| &*case.header.path))) {
            for (kind, line) in diff::classify_lines(&visible(&reason)) {
                indented(out, "", &self.palette.paint(Palette::style_of_line(kind, result.outcome.status), line));
            }
        }
    }

    /// What follows a try's steps, such as its captured output.
    pub fn closing(self, out: &mut String, case: Option<&Case>, attempt: &Attempt) {
        if !attempt.output.is_empty() && (self.shows_output || attempt.status.is_failure()) {
            out.push_str("---- output ----\n");
            let feature = case.map_or("", |case| &case.header.path);
            for line in rebased_text(&attempt.output, self.folder, feature).lines() {
                out.push_str(&visible(line));
                out.push('\n');
            }
        }
        out.push('\n');
    }

    fn note(self, out: &mut String, text: &str) {
        for line in text.lines() {
            indented(out, "", &self.palette.paint(Palette::PLACE, &visible(line)));
        }
    }
}

fn attached(media_type: &str, bytes: usize, file_name: Option<&str>) -> String {
    format!("attached {} ({media_type}, {bytes} bytes)", file_name.unwrap_or("a file"))
}

fn indented(out: &mut String, extra: &str, line: &str) {
    if !line.is_empty() {
        out.push_str(MARGIN);
        out.push_str(extra);
        out.push_str(line);
    }
    out.push('\n');
}
