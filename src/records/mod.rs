//! Records this target's runners and definitions, for the other targets and for the language server.

mod steps;

use std::io;

use cwt_project::records::{RunnerRecord, TargetRecord};
use cwt_project::store::{self, Store};
use cwt_project::workspace::{Workspace, program_name};

/// Whether this build of the program has been seen to start more than one runner.
pub fn has_several_runners(workspace: &Workspace) -> bool {
    let record = TargetRecord::read(&Store::of_this_program(), &program_name(), &workspace.root);
    record.is_some_and(|record| record.runners.len() > 1)
}

/// Enters a runner of this program. Nothing is written if it is known already, or the folder is no package.
pub fn enter(workspace: &Workspace, name: &str, runner: RunnerRecord) -> io::Result<()> {
    let root = &workspace.root;
    if !root.join("Cargo.toml").exists() {
        return Ok(());
    }
    let store = Store::of_this_program();
    let program = program_name();
    let executable = std::env::current_exe()?;
    let built = executable.metadata()?.modified()?;
    let known = TargetRecord::read(&store, &program, root).filter(|record| record.built == built);
    let mut record = match known {
        Some(record) if record.runners.get(name) == Some(&runner) => return Ok(()),
        Some(record) => record,
        None => {
            // Definitions change only with a build, so no later run spends any time on them.
            store.file_of_target(&program, root, store::STEPS).write(&steps::of_this_program(workspace))?;
            TargetRecord {
                root: root.clone(),
                program: program.clone(),
                executable,
                built,
                runners: Default::default(),
            }
        }
    };
    record.runners.insert(name.to_owned(), runner);
    store.file_of_target(&program, root, store::RUNNERS).write(&record)
}
