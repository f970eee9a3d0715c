//! The declarative macros that step authors use.

/// Defines the `main` of a test target that has `harness = false`.
///
/// With no arguments it runs `features/`, or else `tests/features/`. Arguments name other default
/// paths: `cwt::main!("specs", "more/*.feature")`.
#[macro_export]
macro_rules! main {
    ($($path:expr),* $(,)?) => {
        fn main() {
            $crate::__private::expect_one_runner();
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
#[macro_export]
macro_rules! skip {
    ($($message:tt)*) => { $crate::__stop!(Skipped $($message)*) };
}

/// Ends a step or hook as not yet written, which fails the run. Takes an optional message.
#[macro_export]
macro_rules! pending {
    ($($message:tt)*) => { $crate::__stop!(Pending $($message)*) };
}

/// In a `#[before]` hook, leaves the scenario out and counts it as ignored. Takes an optional message.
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
