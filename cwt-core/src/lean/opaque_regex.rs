//! Keeps the inside of a regex out of the debug information.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use regex::Regex;

/// A `Regex` for a field of a widely used type.
///
/// Each of a debug build's hundreds of object files describes every type that its functions can reach, and a `Regex`
/// reaches hundreds more. A trait object reaches none.
#[derive(Clone)]
pub struct OpaqueRegex(Arc<dyn Borrow<Regex> + Send + Sync>);

impl From<Regex> for OpaqueRegex {
    fn from(regex: Regex) -> Self {
        Self(Arc::new(regex))
    }
}

impl Deref for OpaqueRegex {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        (*self.0).borrow()
    }
}

impl fmt::Display for OpaqueRegex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for OpaqueRegex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
