//! How one report is made of any number of runs.
//!
//! Each run renders its events once, into a [`Part`]: pieces of text, and a small index of them. Parts are added up to
//! the report's [`Contents`]. The report is their body, copied, and then what its [`Format`] makes of the rest.

mod contents;
mod ending;
mod format;
mod names;
mod part;
mod standalone;
mod text;

pub use self::contents::Contents;
pub use self::ending::Ending;
pub use self::format::{Assembled, Format};
pub use self::names::FeatureName;
pub use self::part::{Condition, Context, Counts, Feature, FeatureKey, Part, PartWriter, Runner};
pub use self::standalone::Standalone;
pub use self::text::{Span, Storage, Text};
