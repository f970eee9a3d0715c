//! Where this program stands among cargo's packages.

mod command;
mod layout;
mod manifest;
mod package;
mod shown;
mod spelling;

pub use self::command::shell_word;
pub use self::layout::program_name;
pub use self::package::Workspace;
pub use self::spelling::{real_path, way_down};

pub(crate) use self::layout::Layout;
pub(crate) use self::manifest::{Manifest, TargetKind};

/// A short name for a text, the same in every run and release (FNV-1a).
pub fn fingerprint(text: &str) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    // Whole features come through here, and unoptimized an iterator takes several times as long.
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        rest = after;
    }
    format!("{hash:016x}")
}
