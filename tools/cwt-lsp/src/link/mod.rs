//! Works out what the linker would: which definitions a target has, and which suites its `main` runs.

mod modules;
mod recorded;
mod suites;

use std::collections::HashSet;
use std::sync::Arc;

use cwt_core::definition::{Function, Keyword, ParameterType, Place, StepDefinition, attribute_for};
use cwt_core::step_table::StepTable;
use cwt_patterns::parameter::BUILT_IN;

use self::modules::CrateSource;
pub use self::modules::Sources;
pub use self::suites::DeclaredSuite;
use crate::file::{Site, Span};
use crate::intern;
use crate::project::{Dependency, Project, Target};

/// A step definition, and where it is.
#[derive(Clone)]
pub struct Definition {
    pub step: &'static StepDefinition,
    /// The attribute, or the call of the macro that makes it. There is none if the file cannot be read.
    pub site: Option<Site>,
    /// There is none for a definition that only a record tells of.
    pub written: Option<Written>,
}

/// What is known of a definition that was read from source.
#[derive(Clone)]
pub struct Written {
    pub literal: Site,
    /// Where the function ends.
    pub end: Option<usize>,
    /// Whether the attribute is imported under its own name.
    pub is_imported: bool,
}

#[derive(Clone)]
pub struct Parameter {
    pub kind: &'static ParameterType,
    pub site: Option<Site>,
}

/// Steps and parameter types.
#[derive(Default, Clone)]
pub struct Definitions {
    pub steps: Vec<Definition>,
    pub parameters: Vec<Parameter>,
}

/// A target that runs features.
pub struct Program {
    pub definitions: Definitions,
    pub suites: Vec<DeclaredSuite>,
    /// The path of each of its modules, and where that module's items end.
    pub module_ends: Vec<(String, Site)>,
    /// What cwt is called in its source.
    pub cwt_name: String,
}

/// Gives nothing for a target that runs no features.
pub fn link(target: &Target, project: &Project, sources: &mut Sources<'_>) -> Option<Program> {
    sources.read(&target.source.root)?;
    let mut crates = vec![CrateSource::read(&target.source, sources)];
    let mut next = 0;
    while let Some(user) = crates.get(next) {
        let named = user.described.dependencies.iter().filter(|(name, _)| user.names(name));
        let roots: Vec<_> = named.map(|(_, dependency)| dependency).collect();
        for library in &project.libraries {
            if roots.iter().any(|root| matches!(root, Dependency::Library(root) if *root == library.root))
                && crates.iter().all(|known| known.described.root != library.root)
            {
                crates.push(CrateSource::read(library, sources));
            }
        }
        next += 1;
    }
    let suites = Some(suites::find(&crates, target)).filter(|suites| !suites.is_empty())?;
    let mut program = Program {
        definitions: Definitions::default(),
        suites,
        module_ends: Vec::new(),
        cwt_name: crates[0].cwt_name().unwrap_or("cwt").to_owned(),
    };
    let record = target.recorded_steps.as_deref();
    let compiled: HashSet<_> = (record.iter().flat_map(|record| &record.steps))
        .map(|step| (&*step.place.module, &*step.function))
        .chain(record.iter().flat_map(|record| &record.parameter_types).map(|it| (&*it.place.module, &*it.type_name)))
        .collect();
    crates.iter().for_each(|source| program.add_written(source, &compiled));
    if let Some(record) = record {
        recorded::add(&mut program.definitions, record, &crates, sources);
    }
    // As in the runner, the first of two attributes on one function is the one that answers.
    program.definitions.steps.sort_by_cached_key(|definition| definition.site.as_ref().map(Site::key));
    Some(program)
}

impl Program {
    /// `compiled` has the module and name of each item in the last build, which may have had more cargo features on.
    fn add_written(&mut self, source: &CrateSource<'_>, compiled: &HashSet<(&str, &str)>) {
        for file in &source.files {
            let (items, site) = (&file.rust.items, |span: &Span| Site::new(&file.rust.file, span.clone()));
            let is_on = |scope: &crate::rust::Scope| file.is_enabled && scope.is_enabled(&source.described.cfg);
            // Two items of one name are alternatives for different builds, and only one of them counts.
            let is_alone = |name| items.steps.iter().all(|other| other.function != name || !is_on(&other.scope));
            for scope in items.modules.iter().filter(|scope| is_on(scope)) {
                self.module_ends.push((scope.module_in(&file.module), site(&(scope.end..scope.end))));
            }
            for step in &items.steps {
                let Some(name) = source.resolve(&step.path, file) else { continue };
                let (Some(keyword), module) = (keyword_of(name), step.scope.module_in(&file.module)) else { continue };
                if !(is_on(&step.scope) || compiled.contains(&(&*module, step.function)) && is_alone(step.function)) {
                    continue;
                }
                let definition = StepDefinition {
                    keyword,
                    pattern: step.pattern,
                    function: Function { name: step.function, place: place_in(&module) },
                    function_id: intern::function_id(&format!("{module}::{}", step.function)),
                    within: step.within,
                    doc: step.doc,
                    signature: step.signature,
                    checking: step.checking,
                };
                let written = Written { literal: site(&step.literal), end: step.end, is_imported: step.path == [name] };
                let (step, site) = (intern::step(definition), Some(site(&step.attribute)));
                self.definitions.steps.push(Definition { step, site, written: Some(written) });
            }
            for parameter in &items.parameters {
                let module = parameter.scope.module_in(&file.module);
                let mut names = parameter.paths.iter().filter_map(|path| source.resolve(path, file));
                if names.any(|name| name.eq_ignore_ascii_case("parameter"))
                    && (is_on(&parameter.scope) || compiled.contains(&(&*module, parameter.declared.type_name)))
                {
                    let kind = intern::parameter(ParameterType { place: place_in(&module), ..parameter.declared });
                    self.definitions.parameters.push(Parameter { kind, site: Some(site(&parameter.span)) });
                }
            }
        }
    }
}

impl Definitions {
    /// What `Definitions::in_module` chooses.
    pub fn in_module(&self, module: &str) -> Self {
        let module = &module.replace("r#", "");
        let Self { mut steps, mut parameters } = self.clone();
        steps.retain(|definition| definition.step.function.place.is_in(module));
        parameters.retain(|Parameter { kind, .. }| {
            let is_used = || steps.iter().any(|definition| definition.step.pattern.parameters.contains(&kind.name));
            let is_hidden = BUILT_IN.iter().any(|(name, ..)| *name == kind.name)
                || self.parameters.iter().any(|inner| inner.kind.name == kind.name && inner.kind.place.is_in(module));
            kind.place.is_in(module) || (!is_hidden && is_used())
        });
        Self { steps, parameters }
    }

    pub fn table(&self) -> Arc<StepTable> {
        let parameters = self.parameters.iter().map(|parameter| parameter.kind).collect();
        Arc::new(StepTable::new(self.steps.iter().map(|definition| definition.step), [], parameters))
    }

    /// Whether the two give the same table, wherever their definitions are.
    pub fn mean_the_same(&self, other: &Self) -> bool {
        let addresses = |all: &Self| {
            let steps = all.steps.iter().map(|definition| std::ptr::from_ref(definition.step).addr());
            steps.chain(all.parameters.iter().map(|it| std::ptr::from_ref(it.kind).addr())).collect::<Vec<_>>()
        };
        addresses(self) == addresses(other)
    }
}

/// The keyword of the step attribute with this name.
fn keyword_of(attribute: &str) -> Option<Option<Keyword>> {
    let keywords = [Some(Keyword::Given), Some(Keyword::When), Some(Keyword::Then), None];
    keywords.into_iter().find(|keyword| attribute_for(*keyword) == attribute)
}

fn place_in(module: &str) -> Place {
    Place { file: "", line: 0, module: intern::text(module) }
}
