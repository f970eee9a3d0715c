use cwt::{
    Status, assert_crosscheck_eq, assert_crosscheck_return, check, check_eq, crosscheck_eval, crosscheck_expect_error,
    given, step, then, when,
};

use crate::assert_says;

#[derive(Default)]
struct Seen(Vec<String>);

#[derive(Default)]
struct Total(i64);

#[given("the door is open")]
fn open_door(seen: &mut Seen) {
    seen.0.push("opened".into());
}

#[given("a lamp")]
fn given_lamp(seen: &mut Seen) {
    seen.0.push("given".into());
}

#[when("a lamp")]
fn when_lamp(seen: &mut Seen) {
    seen.0.push("when".into());
}

#[then("it glows")]
#[when("it glows/shines")]
#[step(regex = "glows$")]
fn glows(seen: &mut Seen) {
    seen.0.push("glows".into());
}

#[test]
fn given_and_when_never_answer_a_then() {
    let error = crosscheck_expect_error!(in self, "Then it glows\nAnd the door is open");
    assert_eq!(error.status(), Status::Undefined);
    assert_says!(error, "fn open_door", "tests/execution/steps.rs:", "add #[then]", "#[step]");
    crosscheck_eval!(in self, "When the door is open\nThen it glows\n* the door is open");
}

#[test]
fn the_step_s_own_keyword_wins() {
    let session = crosscheck_eval!(in self, "Given a lamp\nAnd a lamp\nWhen a lamp\nBut a lamp");
    assert_crosscheck_eq!(session, |seen: &Seen| seen.0.join(" "), "given given when when");
    assert_crosscheck_return!(in self, "* a lamp", Status::Ambiguous);
}

#[test]
fn a_function_never_competes_with_itself() {
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* it glows"), |seen: &Seen| seen.0.len(), 1);
}

#[given("{int} plums")]
fn plums(_: u8) {}

#[given("{int} {word}")]
fn fruit(_: u8, _: String) {}

#[test]
fn an_ambiguous_step_lists_each_match() {
    let error = crosscheck_expect_error!(in self, "Given 3 plums");
    assert_eq!(error.status(), Status::Ambiguous);
    assert_says!(error, "fn plums  tests/execution/steps.rs:", "fn fruit  tests/execution/steps.rs:");
}

mod twins {
    use cwt_core::exec::{Library, Registry};

    macro_rules! same_step {
        ($($name:ident),*) => {$(
            #[cwt::step("a twin")]
            fn $name() {}
        )*};
    }
    same_step!(pollux, castor);

    #[test]
    fn the_order_of_linking_does_not_decide_between_the_steps_of_one_macro_call() {
        let mut reversed = Registry::in_module(module_path!()).completed();
        reversed.steps.reverse();
        for registry in [Registry::in_module(module_path!()).completed(), reversed] {
            let names: Vec<_> = Library::new(registry).table.steps.iter().map(|step| step.function.name).collect();
            assert_eq!(names, ["castor", "pollux"]);
        }
    }
}

#[step("the strings {string} and {string}")]
fn strings(seen: &mut Seen, first: &str, second: String) {
    seen.0 = vec![first.to_owned(), second];
}

#[test]
fn a_string_loses_its_quotes_and_their_escapes() {
    let session = crosscheck_eval!(in self, r#"* the strings '' and "a \"tall\" $1 pine""#);
    assert_crosscheck_eq!(session, |seen: &Seen| seen.0.clone(), ["", r#"a "tall" $1 pine"#]);
}

#[step(regex = r"^I buy (\d+)(?: and ((\d)\d*))?$")]
fn buy(total: &mut Total, seen: &mut Seen, first: i64, second: Option<i64>) {
    total.0 = first + second.unwrap_or(100);
    seen.0.push(format!("{second:?}"));
}

#[step(r"^I must have( it)?$")]
fn must(_: &str) {}

#[step("the sum of {int}, {int} and {int}")]
fn sum(total: &mut Total, all: &[i64]) {
    total.0 = all.iter().sum();
}

#[test]
fn groups_may_be_optional_nested_or_taken_together() {
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* I buy 1"), |total: &Total| total.0, 101);
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* I buy 1 and 25"), |total: &Total| total.0, 26);
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* the sum of 1, -2 and 4"), |total: &Total| total.0, 3);
    assert_says!(crosscheck_expect_error!(in self, "* I must have"), "group 1", "`Option`");
}

#[step("a weight of {float} kg")]
fn weight(_: f32) {}

#[test]
fn a_number_that_does_not_fit_fails_the_step() {
    assert_says!(crosscheck_expect_error!(in self, "Given 256 figs"), "\"256\"", "`u8`");
    assert_says!(crosscheck_expect_error!(in self, "* a weight of 1E39 kg"), "\"1E39\"", "`f32`", "too large");
    crosscheck_eval!(in self, "* a weight of 1E38 kg");
}

type Checked = Result<(), std::io::Error>;

#[step("an error")]
fn error() -> Checked {
    Err(std::io::Error::other("out of ink"))
}

#[step("a panic")]
fn panics() {
    panic!("no paper");
}

#[test]
fn a_failure_shows_its_message_and_place() {
    assert_says!(
        crosscheck_expect_error!(in self, "* an error"),
        "FAILED",
        "out of ink",
        "at tests/execution/steps.rs:"
    );
    assert_says!(crosscheck_expect_error!(in self, "* a panic"), "no paper", "at tests/execution/steps.rs:");
}

#[step("a skip")]
fn skips() {
    cwt::skip!("not on {}", "Sundays");
}

#[step("a pending step")]
fn is_pending() {
    cwt::pending!();
}

#[test]
fn after_a_failure_undefined_steps_still_show_but_not_after_a_skip() {
    let error = crosscheck_expect_error!(in self, "* a pending step\n* a panic\n* unknown");
    assert_says!(error, "[   PENDING   ] * a pending", "[   SKIPPED   ] * a panic", "[  UNDEFINED  ] * unknown");
    assert_crosscheck_return!(in self, "* a skip\n* a panic\n* unknown", Status::Skipped);
}

#[step("three checks")]
fn three_checks(total: &Total) {
    check!(total.0 > 0);
    check_eq!(total.0, 0);
    check_eq!(total.0 + 1, 2, "the {} total", "next");
    cwt::skip!();
}

#[test]
fn every_failed_check_is_reported_and_no_skip_hides_them() {
    let error = crosscheck_expect_error!(in self, "* three checks");
    assert_eq!(error.status(), Status::Failed);
    assert_says!(error, "check failed: total.0 > 0", "check failed: the next total", "left: 1", "right: 2");
    assert_eq!(error.to_string().matches("check failed").count(), 2);
}

#[test]
#[should_panic(expected = "check failed: 1 > 2")]
fn a_check_outside_a_step_panics() {
    check!(1 > 2);
}

#[step("I wait for another thread")]
async fn waits(total: &mut Total) -> Checked {
    let not_send = std::rc::Rc::new(5);
    let mut has_asked = false;
    std::future::poll_fn(|task| {
        if std::mem::replace(&mut has_asked, true) {
            return std::task::Poll::Ready(());
        }
        let waker = task.waker().clone();
        std::thread::spawn(move || waker.wake());
        std::task::Poll::Pending
    })
    .await;
    total.0 = *not_send;
    Ok(())
}

#[test]
fn an_async_step_needs_no_feature() {
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* I wait for another thread"), |total: &Total| total.0, 5);
}

#[test]
fn a_step_function_stays_callable() {
    let mut total = Total(0);
    sum(&mut total, &[2, 3]);
    assert_eq!(total.0, 5);
}
