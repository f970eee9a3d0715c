//! What the user asks for: on the command line, in the environment and in settings files, in that order of strength.

mod arguments;
mod asked;
mod bazel;
mod choice;
mod despite_errors;
mod environment;
mod flags;
mod help;
mod origins;
mod parse;
mod settings;
mod values;

pub use self::asked::Options;
pub use self::despite_errors::{asks_for_no_run, wanted_durations, wanted_reports};
pub use self::help::help;
pub use self::settings::{PATH as SETTINGS_PATH, TagRule, has_settings};
pub use self::values::*;
