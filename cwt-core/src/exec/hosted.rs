//! How a process asks for a hosted fixture, which may be running in another process.

use std::sync::mpsc::Receiver;

use serde::{Deserialize, Serialize};

use super::registered::FixtureFunction;
use super::{Library, Registry};
use crate::attachment::Attached;
use crate::outcome::{Cause, Detail, Outcome};

/// Starts hosted fixtures, or knows who does.
pub trait Hosting: Send + Sync {
    /// Has the fixture started unless that has begun already, and returns at once. The start goes on
    /// even if nobody waits for the answer.
    fn ask(&self, recipe: &Recipe) -> Receiver<Answer>;
}

/// Names a hosted fixture in every copy of this program: its place among the linked fixtures, and then
/// the places of all that it is built from. Two sets of definitions share a fixture if they agree on these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe(Vec<usize>);

impl Recipe {
    pub(super) fn of(fixture: &'static FixtureFunction, library: &Library) -> Self {
        let mut fixtures = vec![fixture];
        let mut next = 0;
        while let Some(&taker) = fixtures.get(next) {
            for (_, input) in taker.needs.iter().filter_map(|need| library.fixture_for(need.key)) {
                if fixtures.iter().all(|known| known.key != input.key) {
                    fixtures.push(input);
                }
            }
            next += 1;
        }
        let place = |fixture| inventory::iter::<FixtureFunction>().position(|linked| std::ptr::eq(linked, fixture));
        Self(fixtures.into_iter().map(|fixture| place(fixture).expect("only the attribute makes one")).collect())
    }

    fn fixtures(&self) -> impl Iterator<Item = &'static FixtureFunction> {
        self.0.iter().filter_map(|place| inventory::iter::<FixtureFunction>().nth(*place))
    }

    pub(super) fn fixture(&self) -> &'static FixtureFunction {
        self.fixtures().next().expect("a recipe comes from a copy of this program")
    }

    /// The name of the fixture's function.
    pub fn name(&self) -> &'static str {
        self.fixture().function.name
    }

    /// All that it takes to start the fixture.
    pub fn library(&self) -> Library {
        Library::new(Registry { fixtures: self.fixtures().collect(), ..Registry::default() })
    }
}

/// How the start of a hosted fixture has gone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    /// The serialized handle, or why there is none.
    pub handle: Result<Vec<u8>, Outcome>,
    /// What the fixture has attached.
    pub attachments: Vec<Attached>,
}

impl Answer {
    /// A failure that is not the fixture's own.
    pub fn failure(cause: Cause, message: impl Into<String>) -> Self {
        Self { handle: Err(Outcome::failed(Detail::new(cause, message))), attachments: Vec::new() }
    }
}
