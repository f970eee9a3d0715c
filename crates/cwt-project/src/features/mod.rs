//! Finds and reads feature files.

pub mod folders;
pub mod names;
pub mod paths;

mod text;

pub use self::names::{is_feature, is_feature_name};
pub use self::text::read;
