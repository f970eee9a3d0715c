//! What `#[param(cell)]` names. serde is reached through here, so that users need not depend on it.

pub use cwt_core::argument::{CellPattern, read_variant};
pub use serde::{Deserialize, Deserializer};
