//! Every attribute and parameter form, in surroundings that generated code could trip over.
//! It must compile without a warning, also from clippy, and then do what it says.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::shadow_reuse, clippy::shadow_same, clippy::shadow_unrelated)]

mod arguments;
mod hygiene;
mod lifecycle;
mod parameter_types;
mod returns;
mod shadowed;

/// What the functions of a scenario were given, in order.
#[derive(Default)]
struct Seen(Vec<String>);

impl Seen {
    fn note(&mut self, value: impl std::fmt::Debug) {
        self.0.push(format!("{value:?}"));
    }
}

/// Runs the source on the calling module's definitions, and compares what they noted.
macro_rules! assert_seen {
    ($source:expr, $expected:expr $(,)?) => {
        let session = ::cwt::crosscheck_eval!(in self, $source);
        ::cwt::assert_crosscheck_eq!(session, |seen: &$crate::Seen| ::std::clone::Clone::clone(&seen.0), $expected);
    };
}
use assert_seen;
