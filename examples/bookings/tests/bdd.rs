//! Runs the features with the ready-made steps.

use cwt_steps as _;

cwt::main!();
