//! Calls the closures of `Suite::filter` and `Runner::filter`.

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::scenario_of;
use cwt_core::outcome::Status;
use cwt_plan::FeatureFile;
use cwt_vm::{Hooks, Resolver, compiler};

use super::declared::Declaration;

/// Asks a suite's filters about each of the file's scenarios, and notes those that they reject.
pub fn ask(file: &mut FeatureFile, suite: &Declaration, resolver: &Resolver) -> Result<(), Diagnostic> {
    if suite.filters.is_empty() {
        return Ok(());
    }
    // A filter may look at the steps, and only a compiled scenario has those filled in.
    let program = compiler::compile(file.document(), &file.entries, resolver, Hooks::ALL)?;
    for (entry, case) in program.cases.iter().enumerate() {
        let scenario = scenario_of(case, Status::Passed, std::iter::empty());
        for filter in &suite.filters {
            let error = |panicked| {
                Diagnostic::error(format!("{panicked} on this scenario")).at(&file.source, case.header.location)
            };
            if !filter.call(&scenario).map_err(error)? {
                file.rejected.insert(entry);
                break;
            }
        }
    }
    Ok(())
}
