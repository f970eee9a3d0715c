//! cwt's two engines: a compiler with its bytecode VM, and the tree walker that checks them.
//!
//! This crate is an inner part of `cwt-bdd`; only what that crate re-exports is stable.

pub mod advice;
pub mod compiler;
pub mod crosscheck;
pub mod names;

mod bytecode;
mod disassemble;
mod resolver;
mod treewalk;
mod vm;

use cwt_core::exec::Context;

pub use bytecode::Program;
pub use resolver::Resolver;
pub use treewalk::TreeWalker;
pub use vm::Traced;

/// Something that can run the scenarios of one feature file.
pub trait Engine {
    /// The line of each scenario, or of each row of an outline, in file order.
    fn lines(&self) -> Vec<u32>;

    /// Runs the hooks and steps of the scenario at `line`. Its state is left for the caller to tear down.
    fn run(&self, line: u32, context: &mut Context<'_>);
}

/// Which of a scenario's own hooks to run. The REPL runs one scenario in many parts.
#[derive(Debug, Clone, Copy)]
pub struct Hooks {
    /// The `#[before]` hooks.
    pub before: bool,
    /// The `#[after]` hooks.
    pub after: bool,
}

impl Hooks {
    /// A whole scenario.
    pub const ALL: Self = Self { before: true, after: true };
}
