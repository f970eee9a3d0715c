//! The declarative macros that step authors use.

/// Defines the `main` of a test target that has `harness = false`.
///
/// With no arguments it runs `features/`, or else `tests/features/`. Arguments name other default paths:
///
/// ```no_run
/// cwt::main!("specs", "more/*.feature");
/// ```
#[macro_export]
macro_rules! main {
    ($($path:expr),* $(,)?) => {
        fn main() {
            $crate::Runner::new()$(.features($path))*.run().exit()
        }

        // Under the default harness `main` is never called, and the target would pass with no
        // tests. With `harness = false` this function is left out.
        #[test]
        fn cwt_needs_harness_false() {
            $crate::__private::refuse_default_harness(::core::option_env!("CARGO_TARGET_TMPDIR").is_some());
        }
    };
}

/// Ends a step or hook as skipped, and skips the rest of the scenario. Takes an optional message,
/// as `format!` does.
///
/// ```
/// #[cwt::given("the variable {word} is set")]
/// fn is_set(name: &str) {
///     if std::env::var_os(name).is_none() {
///         cwt::skip!("{name} is not set");
///     }
/// }
/// # cwt::assert_crosscheck_return!(in self, "Given the variable NO_SUCH_THING is set", cwt::Status::Skipped);
/// ```
#[macro_export]
macro_rules! skip {
    ($($message:tt)*) => { $crate::__stop!(Skipped $($message)*) };
}

/// Ends a step or hook as not yet written, which fails the run. Takes an optional message.
///
/// ```
/// #[cwt::when("I renew the loan")]
/// fn renew() {
///     cwt::pending!("there are no renewals yet");
/// }
/// # cwt::assert_crosscheck_return!(in self, "When I renew the loan", cwt::Status::Pending);
/// ```
#[macro_export]
macro_rules! pending {
    ($($message:tt)*) => { $crate::__stop!(Pending $($message)*) };
}

/// In a `#[before]` hook, leaves the scenario out and counts it as ignored. Takes an optional message.
///
/// ```
/// #[cwt::before(tags = "@unix")]
/// fn only_on_unix() {
///     if !cfg!(unix) {
///         cwt::ignore!("this needs Unix");
///     }
/// }
/// ```
#[macro_export]
macro_rules! ignore {
    ($($message:tt)*) => { $crate::__stop!(Ignored $($message)*) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __stop {
    ($status:ident) => { $crate::__private::stop($crate::Status::$status, ::core::option::Option::None) };
    ($status:ident $($message:tt)+) => {
        $crate::__private::stop($crate::Status::$status, ::core::option::Option::Some(::std::format!($($message)+)))
    };
}

/// As `assert!`, but the step goes on, and fails at its end with every check that did not hold.
/// Where no step or hook is running on this thread, it panics as `assert!` does, and also fails the run.
///
/// ```
/// #[cwt::then("{string} is a good password")]
/// fn is_good(password: &str) {
///     cwt::check!(password.len() >= 12);
///     cwt::check!(password.contains(' '), "{password:?} is only one word");
/// }
/// # cwt::assert_crosscheck_return!(in self, "Then 'secret' is a good password", cwt::Status::Failed);
/// ```
#[macro_export]
macro_rules! check {
    ($condition:expr $(,)?) => { $crate::check!($condition, "{}", ::core::stringify!($condition)) };
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => $crate::__private::fail_check(::std::format!("check failed: {}", ::core::format_args!($($message)+))),
        }
    };
}

/// As `assert_eq!`, but the step goes on; see [`check!`]. Long values are shown as a diff.
///
/// ```
/// #[cwt::then("{string} has {int} letters and {int} bytes")]
/// fn lengths(word: &str, letters: usize, bytes: usize) {
///     cwt::check_eq!(word.chars().count(), letters);
///     cwt::check_eq!(word.len(), bytes, "in UTF-8");
/// }
/// # cwt::crosscheck_eval!(in self, "Then 'café' has 4 letters and 5 bytes");
/// ```
#[macro_export]
macro_rules! check_eq {
    ($left:expr, $right:expr $(,)?) => {
        $crate::check_eq!($left, $right, "{} == {}", ::core::stringify!($left), ::core::stringify!($right))
    };
    ($left:expr, $right:expr, $($message:tt)+) => {
        match (&$left, &$right) {
            (left, right) => $crate::check!(
                *left == *right,
                "{}",
                $crate::__private::check::unequal(
                    ::core::format_args!($($message)+),
                    ::core::format_args!("{:?}", left),
                    ::core::format_args!("{:?}", right),
                )
            ),
        }
    };
}
