//! What to do about undefined steps. The reports and the language server give the same advice.

pub mod nearest;
pub mod snippet;
pub mod wordings;
