//! Names and macros of the user's that generated code must not be confused by.

use cwt::{crosscheck_expect_error, given};

use crate::{Seen, assert_seen};

macro_rules! noting_steps {
    ($($name:ident: $pattern:literal, $state:ty, $capture:ty;)*) => {$(
        #[given($pattern)]
        fn $name(seen: $state, value: $capture) {
            seen.note(value);
        }
    )*};
}

noting_steps! {
    made_number: "made {int}", &mut Seen, u8;
    made_text: "made {string}", &mut Seen, &str;
    made_optional: r"^made maybe(\d)?$", &mut Seen, Option<u8>;
    made_slice: "made {int} and {int}", &mut Seen, &[u8];
}

macro_rules! with_fixed_name {
    ($attribute:ident, $pattern:expr, $returns:ty) => {
        #[$attribute($pattern)]
        async fn fixed_name(seen: &mut Seen, text: &str) -> $returns {
            seen.note(std::future::ready(text).await.parse::<u8>()?);
            Ok(())
        }
    };
}

with_fixed_name!(given, "fixed {word}", Result<(), std::num::ParseIntError>);

#[test]
fn macro_rules_can_make_steps() {
    assert_seen!(
        "* made 1\n* made 'a'\n* made maybe\n* made 2 and 3\n* fixed 4",
        ["1", r#""a""#, "None", "[2, 3]", "4"]
    );
}

noting_steps! {
    __call: "call {int}", &mut Seen, u8;
    __argument0: "argument {int}", &mut Seen, u8;
    cwt_returned: "returned {int}", &mut Seen, u8;
}

#[given("result {word}")]
async fn __result(seen: &mut Seen, text: &str) -> Result<(), std::num::ParseIntError> {
    seen.note(std::future::ready(text).await.parse::<u8>()?);
    Ok(())
}

#[given("same {int}")]
fn same(seen: &mut Seen, same: u8) {
    seen.note(same);
}

#[given("raw {int}")]
fn r#type(r#ref: &mut Seen, r#in: u8) {
    r#ref.note(r#in);
}

#[test]
fn a_function_may_have_any_name() {
    assert_seen!("* call 1\n* argument 2\n* returned 3\n* same 4\n* raw 5", ["1", "2", "3", "4", "5"]);
    assert_seen!("* result 6", ["6"]);
    let failure = crosscheck_expect_error!(in self, "* raw 5\n|unread|").to_string();
    assert!(failure.contains("give `r#type` a"), "{failure}");
}

#[test]
fn a_step_stays_callable() {
    let mut seen = Seen::default();
    same(&mut seen, 7);
    assert_eq!(seen.0, ["7"]);
}

#[given("configured {int}")]
#[cfg(false)]
fn configured_out(_: NoSuchType) {}

#[test]
fn a_step_that_is_configured_out_is_undefined() {
    cwt::assert_crosscheck_return!(in self, "* configured 1", cwt::Status::Undefined);
}
