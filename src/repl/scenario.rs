//! One scenario that is run a piece at a time: its before-hooks, each typed step, its after-hooks.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use cwt_core::definition::Keyword;
use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::exec::Library;
use cwt_core::gherkin::ast::{Document, Scenario};
use cwt_core::gherkin::{self, Dialect, Heading, KeywordType};
use cwt_core::plan::{Case, PlannedStep};
use cwt_core::source::Source;
use cwt_plan::Plan;
use cwt_project::features::is_data_file;
use cwt_project::options::Options;
use cwt_reports::{Palette, Renderer, UndefinedSteps};
use cwt_results::record::Attempt;
use cwt_vm::compiler::{self, ScenarioEntry};
use cwt_vm::{Hooks, Program, Resolver};

use super::prompt::say;
use crate::engines::Script;
use crate::session::Session;

const BEFORE: Hooks = Hooks { before: true, after: false };
const NEITHER: Hooks = Hooks { before: false, after: false };
const AFTER: Hooks = Hooks { before: false, after: true };

pub struct LiveScenario<'a> {
    pub dialect: &'static Dialect,
    options: &'a Options,
    library: Arc<Library>,
    resolver: Resolver,
    session: Session,
    renderer: Renderer<'static>,
    /// The tags of the scenario that was run first. They choose the hooks.
    tags: Vec<Arc<str>>,
    passed: Vec<PlannedStep>,
    /// What an `And` inherits.
    keyword: Option<Keyword>,
    last: Option<Program>,
}

impl<'a> LiveScenario<'a> {
    /// Runs the before-hooks, and with a plan its one scenario up to the line that was asked for.
    pub fn start(library: &Arc<Library>, plan: Option<&Plan>, options: &'a Options) -> Result<Self, Vec<Diagnostic>> {
        let beginning = plan.map(|plan| beginning(plan, options)).transpose().map_err(|problem| vec![problem])?;
        let palette = Palette { is_on: options.colors(io::stdout().is_terminal()) };
        let tags = beginning.as_ref().map_or(Vec::new(), |(_, entry)| entry.header.tags.clone());
        refuse_if_any(library.unmet_needs_of_hooks(&tags))?;
        let (session, before_all) =
            Session::open(Arc::clone(library), options.execution, |hook| hook.applies_to(&tags));
        let mut scenario = Self {
            dialect: beginning.as_ref().map_or(Dialect::english(), |(document, _)| document.dialect),
            options,
            library: Arc::clone(library),
            resolver: Resolver::new(Arc::clone(&library.table)),
            session,
            renderer: Renderer { shows_output: false, ..Renderer::new(palette, options) },
            tags,
            passed: Vec::new(),
            keyword: None,
            last: None,
        };
        scenario.show(None, &before_all);
        match beginning {
            Some((document, entry)) => scenario.run(&document, entry, BEFORE)?,
            None => scenario.run_hooks(BEFORE),
        }
        Ok(scenario)
    }

    pub fn run_typed(&mut self, text: &str) -> Result<(), Vec<Diagnostic>> {
        // Under a heading, a line with no keyword would be read as description.
        let Some((_, typed_as)) = self.dialect.step_at(text) else {
            let message =
                format!("`{}` does not start with a step keyword", clip(text.lines().next().unwrap_or_default()));
            return Err(vec![Diagnostic::error(message).help("type a step, or :help")]);
        };
        let (mut document, entry) = self.parse(text)?;
        if typed_as == KeywordType::Conjunction {
            scenarios(&mut document)
                .flat_map(|scenario| &mut scenario.steps)
                .for_each(|step| step.keyword_type = meaning(self.keyword));
        }
        self.run(&document, entry, NEITHER)
    }

    /// A document whose one scenario has these lines and the live scenario's tags.
    fn parse(&self, steps: &str) -> Result<(Document, ScenarioEntry), Vec<Diagnostic>> {
        let text = format!(
            "{}{}\n{}:\n{steps}",
            self.feature_heading(""),
            self.tags.join(" "),
            self.dialect.heading_keyword(Heading::Scenario)
        );
        let document = gherkin::parse(&Source::new("<repl>", text))?;
        let entry = compiler::entries(&document).map_err(|problem| vec![problem])?.remove(0);
        Ok((document, entry))
    }

    fn feature_heading(&self, name: &str) -> String {
        let language =
            if self.dialect.code == "en" { String::new() } else { format!("# language: {}\n", self.dialect.code) };
        format!("{language}{}:{name}\n", self.dialect.heading_keyword(Heading::Feature))
    }

    fn run_hooks(&mut self, hooks: Hooks) {
        if let Err(problems) = self.parse("").and_then(|(document, entry)| self.run(&document, entry, hooks)) {
            cwt_reports::print_problems(&problems, self.options);
        }
    }

    fn run(&mut self, document: &Document, entry: ScenarioEntry, hooks: Hooks) -> Result<(), Vec<Diagnostic>> {
        let program = compiler::compile(document, &[entry], &self.resolver, hooks).map_err(|problem| vec![problem])?;
        refuse_if_any(self.library.unmet_needs(program.cases.iter()))?;
        let case = &program.cases[0];
        let attempt = self.session.play(Script { document: &|| document, program: &program, case, hooks });
        self.show(Some(case), &attempt);
        let steps = case.steps.iter().zip(&attempt.actions[case.before.len()..]);
        self.passed.extend(steps.filter(|(_, result)| result.outcome.is_passed()).map(|(step, _)| step.clone()));
        if let Some(last) = case.steps.len().checked_sub(1) {
            say(&UndefinedSteps::advice_for(&self.resolver, &self.passed, case, &attempt));
            self.keyword = case.steps[last].keyword;
            self.last = Some(program);
        }
        Ok(())
    }

    fn show(&self, case: Option<&Case>, attempt: &Attempt) {
        let mut text = String::new();
        self.renderer.actions(&mut text, &self.resolver.table, case, &attempt.actions);
        self.renderer.closing(&mut text, case, attempt);
        say(&text[..text.len() - "\n".len()]);
    }

    fn end_scenario(&mut self) {
        self.run_hooks(AFTER);
        let teardown = self.session.tear_down();
        self.show(self.last.as_ref().map(|program| &program.cases[0]), &teardown);
    }

    pub fn bytecode(&self) -> Option<String> {
        self.last.as_ref().map(|program| program.disassemble(&self.resolver.table))
    }

    pub fn reset(&mut self) {
        self.end_scenario();
        self.passed = Vec::new();
        self.keyword = None;
        self.run_hooks(BEFORE);
        say("the state is new\n");
    }

    pub fn finish(mut self) {
        self.end_scenario();
        let after_all = self.session.close();
        self.show(None, &after_all);
    }

    /// The text that adds the steps which passed to a file that holds `existing`.
    pub fn text_to_add(&self, path: &str, existing: &str, name: &str) -> Result<String, Diagnostic> {
        if self.passed.is_empty() {
            return Err(Diagnostic::error("no step has passed yet"));
        }
        let mut text =
            if existing.trim().is_empty() { self.feature_heading(&format!(" {name}")) } else { String::new() };
        text += if existing.is_empty() || existing.ends_with('\n') { "\n" } else { "\n\n" };
        if !self.tags.is_empty() {
            text += &format!("  {}\n", self.tags.join(" "));
        }
        text += &format!("  {}: {name}\n", self.dialect.heading_keyword(Heading::Scenario));
        let mut inherited = None;
        for planned in &self.passed {
            // The step that an `And` followed may have failed, and so be left out.
            let own = self
                .dialect
                .steps
                .iter()
                .rfind(|(_, kind)| *kind == meaning(planned.keyword))
                .map(|(keyword, _)| *keyword);
            let is_orphan = std::mem::replace(&mut inherited, planned.keyword) != planned.keyword
                && self
                    .dialect
                    .step_at(planned.written_keyword())
                    .is_some_and(|(_, kind)| kind == KeywordType::Conjunction);
            text += &format!(
                "    {}{}\n",
                own.filter(|_| is_orphan).unwrap_or(planned.written_keyword()),
                planned.step.text()
            );
            planned.write_arguments(&mut |line| text += &format!("      {line}\n"));
        }
        let whole = gherkin::parse(&Source::new(path, format!("{existing}{text}")));
        match whole {
            Ok(document) if document.dialect.code == self.dialect.code => Ok(text),
            _ => Err(Diagnostic::error(format!("{path} is not valid Gherkin in the language `{}`", self.dialect.code))
                .help("save to a new file")),
        }
    }
}

fn meaning(keyword: Option<Keyword>) -> KeywordType {
    match keyword {
        Some(Keyword::Given) => KeywordType::Context,
        Some(Keyword::When) => KeywordType::Action,
        Some(Keyword::Then) => KeywordType::Outcome,
        None => KeywordType::Unknown,
    }
}

fn scenarios(document: &mut Document) -> impl Iterator<Item = &mut Scenario> {
    let sections =
        document.feature.iter_mut().flat_map(|feature| [&mut feature.body].into_iter().chain(&mut feature.rules));
    sections.flat_map(|section| &mut section.scenarios)
}

/// The first selected scenario, without the steps after the one that `FILE:LINE` points into.
fn beginning(plan: &Plan, options: &Options) -> Result<(Document, ScenarioEntry), Diagnostic> {
    // A line of a data file is a row, and no step.
    let features = options.positional.iter().filter(|path| !path.split(':').any(|part| is_data_file(part.as_ref())));
    let lines: Vec<u32> = features.flat_map(|path| path.rsplit(':').map_while(|line| line.parse().ok())).collect();
    let same_scenario =
        |first| plan.tests.iter().all(|test| std::ptr::eq(plan.origin(test).scenario, plan.origin(first).scenario));
    let Some(test) = plan.tests.first().filter(|first| same_scenario(first)) else {
        return Err(Diagnostic::error(format!(
            "--repl starts from one scenario, and {} are selected",
            plan.tests.len()
        ))
        .help("give FILE:LINE"));
    };
    let file = &plan.files[test.id.file];
    let mut document = file.document().clone();
    for scenario in scenarios(&mut document) {
        let last = scenario
            .steps
            .iter()
            .position(|step| lines.iter().any(|line| (step.location.line..=step.last_line()).contains(line)));
        scenario.steps.truncate(last.map_or(usize::MAX, |last| last + 1));
    }
    Ok((document, file.entries[test.id.entry].clone()))
}

fn refuse_if_any(problems: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
