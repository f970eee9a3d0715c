//! A module with no prelude, and with other things under its names.

#![no_implicit_prelude]

#[expect(dead_code, reason = "they are here to be picked by mistake")]
mod impostors {
    pub struct Option;
    pub struct Result;
    pub struct Ok;
    pub struct Err;
    pub struct Some;
    pub struct None;
    pub struct Box;
    pub struct Default;
    pub mod core {}
    pub mod std {}
    pub mod cwt {}
}
#[allow(unused_imports, clippy::wildcard_imports)]
use self::impostors::*;
use crate::Seen;

#[derive(::core::fmt::Debug, ::cwt::Parameter)]
#[param(cell)]
enum Answer {
    Ok,
    Err,
}

struct Built;

#[::cwt::fixture]
fn built() -> Built {
    Built
}

#[::cwt::before(tags = "not @never", name = "shadowed")]
fn first(seen: &mut Seen, _: &Built) {
    seen.note(0);
}

#[::cwt::given("shadowed {answer} {word}")]
async fn answer(seen: &mut Seen, answer: Answer, text: &str) -> ::core::result::Result<(), impl ::core::fmt::Debug> {
    ::cwt::check!(!text.is_empty());
    ::cwt::check_eq!(text.len(), 1);
    seen.note(::core::future::ready(answer).await);
    ::core::result::Result::map(text.parse::<u8>(), ::core::mem::drop)
}

#[::core::prelude::v1::test]
fn the_prelude_may_be_shadowed_or_missing() {
    crate::assert_seen!("* shadowed ok 1\n* shadowed err 2", ["0", "Ok", "Err"]);
}
