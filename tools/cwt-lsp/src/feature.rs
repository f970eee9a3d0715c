//! One version of a feature file, and what the runner would make of it with one set of definitions.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use cwt_core::definition::Keyword;
use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{Document, Step};
use cwt_core::lint;
use cwt_core::plan::{Case, PlannedStep};
use cwt_core::source::{Location, Source};
use cwt_core::step_table::DefinitionId;
use cwt_project::features;
use cwt_vm::compiler::{self, ScenarioEntry};
use cwt_vm::{Hooks, Resolver};

use crate::file::{File, Site, Span};
use crate::project::Files;

pub struct Feature {
    pub file: Arc<File>,
    pub document: Document,
    /// What keeps the runner from using the file at all.
    pub errors: Vec<Diagnostic>,
    /// Its scenarios, one for each row of an outline.
    pub entries: Vec<ScenarioEntry>,
    /// Each file that `@examples` names, as it was when the rows were read.
    data_files: Vec<(PathBuf, Option<Arc<File>>)>,
}

/// A feature with its steps resolved.
pub struct Checked {
    pub lints: Vec<Diagnostic>,
    /// One for each entry.
    pub cases: Arc<Vec<Case>>,
    /// In the order of the steps' lines, and then of the rows.
    pub uses: Vec<Use>,
    /// The definitions that match a step which runs.
    pub used: HashSet<DefinitionId>,
}

/// A step as it is matched. A step with placeholders has one for each row.
pub struct Use {
    /// The step's text as it is written, without its keyword.
    pub span: Span,
    pub planned: PlannedStep,
    /// The entry whose row has filled in placeholders.
    pub entry: Option<usize>,
    /// False in a background that no scenario follows, and in an outline whose tables have no rows.
    pub runs: bool,
}

impl Feature {
    pub fn parse(file: &Arc<File>) -> Self {
        let source = Source::new(&file.path.to_string_lossy(), file.text.clone());
        let (document, mut errors) = features::parse(&file.path, &source);
        let entries = compiler::entries(&document).map_err(|error| errors.push(error)).unwrap_or_default();
        if errors.is_empty() {
            errors = lint::unreadable_tags(&document);
        }
        let errors = errors.into_iter().map(|error| at_tag(error, &source)).collect();
        Self { file: Arc::clone(file), document, errors, entries, data_files: Vec::new() }
    }

    /// Remembers which versions of its data files it has read, and so has changes to them noticed.
    pub fn following_data_files(self, files: &mut dyn Files) -> Self {
        let paths = features::data_files_of(&self.file.path, &self.document);
        Self { data_files: paths.iter().map(|path| (path.clone(), files.read(path))).collect(), ..self }
    }

    /// Whether it is this version of its file, with the data files as they are now.
    pub fn is_current(&self, file: &Arc<File>, files: &mut dyn Files) -> bool {
        let address = |file: &Option<Arc<File>>| file.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.file, file)
            && self.data_files.iter().all(|(path, read)| address(read) == address(&files.read(path)))
    }

    /// Where a scenario's heading or row is written. For a row from a data file, that is the heading of its Examples.
    pub fn location_of(&self, entry: usize) -> Location {
        let entry = &self.entries[entry];
        let from_file = entry.origin(&self.document).row.filter(|(examples, _)| examples.file.is_some());
        from_file.map_or(entry.header.location, |(examples, _)| examples.title.location)
    }

    /// From bytes of the document's source, which has no byte-order mark, to bytes of the file.
    pub fn in_file(&self, span: Span) -> Span {
        let mark = self.file.text.len() - self.document.source.text.len();
        span.start + mark..span.end + mark
    }

    pub fn site(&self, span: Span) -> Site {
        Site::new(&self.file, span)
    }

    /// From a place to the end of its line's text.
    pub fn rest_of_line(&self, location: Location) -> Span {
        let source = &self.document.source;
        let start = source.offset(location);
        self.in_file(start..start + source.text[start..].lines().next().unwrap_or_default().trim_end().len())
    }

    /// The number of the line that an offset is in, counted from 1 as in the document.
    pub fn line_number(&self, offset: usize) -> u32 {
        self.file.text[..offset].matches('\n').count() as u32 + 1
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.document.backgrounds_and_scenarios().flat_map(|scenario| &scenario.steps)
    }

    pub fn span_of(&self, step: &Step) -> Span {
        let start = step.text.as_ptr().addr() - self.document.source.text.as_ptr().addr();
        self.in_file(start..start + step.text.len())
    }

    pub fn check(&self, resolver: &Resolver) -> Checked {
        let mut lints = Vec::new();
        // As in the runner. A broken tree would give them false evidence.
        if self.errors.is_empty() {
            lints = lint::errors(&self.document, &|text| resolver.matches_closely(text));
            lints.extend(lint::warnings(&self.document));
        }
        let program = compiler::compile(&self.document, &self.entries, resolver, Hooks::ALL);
        let cases = program.map_err(|error| lints.push(error)).unwrap_or_default().cases;
        let (mut uses, mut seen) = (Vec::new(), HashSet::new());
        for (number, (entry, case)) in self.entries.iter().zip(&*cases).enumerate() {
            let origin = entry.origin(&self.document);
            for (step, planned) in origin.background_steps().chain(&origin.scenario.steps).zip(case.steps.iter()) {
                let entry = (origin.row.is_some() && planned.step.text() != &*step.text).then_some(number);
                if seen.insert((step.location.line, entry)) {
                    uses.push(Use { span: self.span_of(step), planned: planned.clone(), entry, runs: true });
                }
            }
        }
        let used = uses.iter().flat_map(|it| it.planned.resolution.matches()).map(|found| found.definition).collect();
        let lines: HashSet<_> = seen.into_iter().map(|(line, _)| line).collect();
        for scenario in self.document.backgrounds_and_scenarios() {
            let mut keyword = None;
            for step in &scenario.steps {
                keyword = inherit(keyword, step.keyword_type);
                if !lines.contains(&step.location.line) {
                    uses.push(self.use_that_never_runs(step, keyword, resolver));
                }
            }
        }
        uses.sort_by_key(|it| it.span.start);
        Checked { lints, cases, uses, used }
    }

    fn use_that_never_runs(&self, written: &Step, keyword: Option<Keyword>, resolver: &Resolver) -> Use {
        let step =
            cwt_core::argument::step_at(written.location.line, written.keyword, written.text.clone(), None, None);
        let planned = PlannedStep { step, keyword, resolution: resolver.resolve(&written.text, keyword) };
        Use { span: self.span_of(written), planned, entry: None, runs: false }
    }
}

impl Checked {
    /// The uses of each written step.
    pub fn by_step(&self) -> impl Iterator<Item = &[Use]> {
        self.uses.chunk_by(|a, b| a.span == b.span)
    }
}

/// Moves an error in a data file to the tag that names the file, since the editor shows it in the feature.
fn at_tag(error: Diagnostic, feature: &Arc<Source>) -> Diagnostic {
    let Some((source, location)) = error.place.as_ref().filter(|(source, _)| source.path != feature.path) else {
        return error;
    };
    let name = &source.path[feature.path_beside("").len()..];
    let line = feature.text.lines().position(|line| line.contains(&format!("@examples({name})"))).unwrap_or_default();
    let message = format!("{name}:{}: {}", location.line, error.message);
    Diagnostic { message, ..error }.at(feature, feature.start_of(line as u32 + 1))
}

/// The keyword of a step, given that of the step before it.
pub fn inherit(previous: Option<Keyword>, own: KeywordType) -> Option<Keyword> {
    match own {
        KeywordType::Context => Some(Keyword::Given),
        KeywordType::Action => Some(Keyword::When),
        KeywordType::Outcome => Some(Keyword::Then),
        KeywordType::Conjunction => previous,
        KeywordType::Unknown => None,
    }
}
