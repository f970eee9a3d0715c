//! This sample has no definitions.
