//! Sizes past which a feature is refused. Each is far above real use.

/// The size of one feature file.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The steps of all files together, once backgrounds and outlines are expanded. A scenario counts as at
/// least one step, and each table cell that is copied for a row, and each tag, as one more.
pub const MAX_EXPANDED_STEPS: usize = 5_000_000;

/// The text that filling in one file's outlines may produce.
pub const MAX_EXPANDED_BYTES: usize = 512 << 20;

/// The parse errors reported for one file.
pub const MAX_ERRORS_PER_FILE: usize = 20_000;
