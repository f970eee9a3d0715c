//! What the fuzz targets share.

pub mod definitions;
pub mod feature;
