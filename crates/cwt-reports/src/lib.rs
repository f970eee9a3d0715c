//! Every output of a run. Each is a `Report`: a function of a plan and a stream of owned events.
//!
//! This crate is an inner part of `cwt-bdd`, and has no stable API.

pub mod catalogue;
pub mod problem_text;

mod assembly;
mod causes;
mod console;
mod describe;
mod destination;
mod diagnostics;
mod event;
mod github;
mod given;
mod html;
mod journal;
mod json;
mod junit;
mod kinds;
mod libtest;
mod message;
mod opening;
mod palette;
mod pass_rate;
mod places;
mod random;
mod refusal;
mod renderer;
mod report;
mod report_path;
mod shared;
mod spool;
mod summary;
mod timestamp;
mod undefined;
mod usage;
mod writers;

pub use self::console::{describe_updates, print_refusal};
pub use self::destination::Destination;
pub use self::diagnostics::{print_notes, print_problems};
pub use self::event::{Notice, RunEvent};
pub use self::github::Annotations;
pub use self::given::GivenReport;
pub use self::kinds::{console_for, report_for_file, report_of};
pub use self::libtest::listing;
pub use self::message::{fields, notes};
pub use self::opening::{PlannedRun, enter_listing, open, refuse_run};
pub use self::palette::Palette;
pub use self::refusal::Refusal;
pub use self::renderer::Renderer;
pub use self::report::{Output, Report};
pub use self::summary::Summary;
pub use self::undefined::UndefinedSteps;
pub use self::writers::{Feed, Feedback, Reports};
