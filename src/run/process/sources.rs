//! The feature files that a worker process has been sent.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use cwt_core::gherkin::{self, ast::Document};
use cwt_core::lock;
use cwt_core::source::Source;
use cwt_core::step_table::StepTable;
use cwt_plan::ScenarioId;
use cwt_vm::compiler::{self, ScenarioEntry};
use cwt_vm::{Hooks, Resolver};

use crate::engines::Script;
use crate::run::threads::Scripts;

const PARENT_DID: &str = "the parent has compiled the same text";

pub struct Sources {
    resolver: Resolver,
    files: Mutex<BTreeMap<usize, Arc<File>>>,
}

struct File {
    source: Arc<Source>,
    /// The worker parses it, since that knows to leave the time out of its scenario's.
    parsed: OnceLock<(Document, Vec<ScenarioEntry>)>,
}

impl Sources {
    pub fn new(table: Arc<StepTable>) -> Self {
        Self { resolver: Resolver::new(table), files: Mutex::default() }
    }

    pub fn add(&self, file: usize, source: Arc<Source>) {
        lock(&self.files).insert(file, Arc::new(File { source, parsed: OnceLock::new() }));
    }
}

impl Scripts for Sources {
    fn with_script(&self, id: ScenarioId, run: &mut dyn FnMut(Script<'_>)) {
        let file = Arc::clone(&lock(&self.files)[&id.file]);
        let (document, entries) = file.parsed.get_or_init(|| {
            let document = gherkin::parse(&file.source).expect(PARENT_DID);
            let entries = compiler::entries(&document).expect(PARENT_DID);
            (document, entries)
        });
        let chosen = std::slice::from_ref(&entries[id.entry]);
        let program = &compiler::compile(document, chosen, &self.resolver, Hooks::ALL).expect(PARENT_DID);
        run(Script { document: &|| document, program, case: &program.cases[0], hooks: Hooks::ALL });
    }

    fn resolver(&self, _: ScenarioId) -> &Resolver {
        &self.resolver
    }
}
