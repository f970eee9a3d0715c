//! Ids that no other process has.

use std::hash::{BuildHasher, RandomState};

/// It comes from the system. A user's `main` may have seeded `fastrand`, which would give two processes one id.
pub fn random_id() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
