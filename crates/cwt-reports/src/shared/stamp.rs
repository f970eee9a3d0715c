//! How cwt sees that a file has changed.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A file's size, and when it was last written.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, Option<Duration>);

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self(metadata.len(), metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok())))
    }
}

/// A program or a feature, as it was when it ran.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    path: String,
    stamp: Option<Stamp>,
}

impl Input {
    pub fn of(path: &Path) -> Self {
        let path = path.to_string_lossy().into_owned();
        Self { stamp: Stamp::of(path.as_ref()), path }
    }

    pub fn has_changed(&self) -> bool {
        Stamp::of(self.path.as_ref()) != self.stamp
    }

    pub fn renew(&mut self) {
        self.stamp = Stamp::of(self.path.as_ref());
    }
}
