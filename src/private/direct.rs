//! Calls for the commonest kind of function, which has only simple parameters.
//!
//! Code that fetches arguments is most of what a step costs to compile. Here it is compiled once
//! for each signature, and not once for each step.

use std::borrow::Cow;
use std::cell::RefMut;
use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use cwt_core::exec::registered::Callable;
use cwt_core::exec::{Borrowed, Call};
use cwt_core::outcome::Detail;

/// A kind of parameter.
pub trait Take {
    /// What keeps the argument alive during the call.
    type Held<'call>;
    type Argument<'held>;

    /// `captures` counts those that earlier parameters have taken.
    fn hold<'call>(call: &Call<'call>, captures: &mut usize) -> Result<Self::Held<'call>, Detail>;

    fn give<'held>(held: &'held mut Self::Held<'_>) -> Self::Argument<'held>;
}

macro_rules! kinds {
    ($($name:ident$(<$type:ident: [$($bound:tt)*]>)?, $held:ty, $given:ty, |$call:ident, $captures:pat_param| $hold:expr, |$kept:ident| $give:expr;)*) => {$(
        pub struct $name$(<$type>(PhantomData<$type>))?;

        impl$(<$type: $($bound)*>)? Take for $name$(<$type>)? {
            type Held<'call> = $held;
            type Argument<'held> = $given;

            fn hold<'call>($call: &Call<'call>, $captures: &mut usize) -> Result<$held, Detail> {
                $hold
            }

            fn give<'held>($kept: &'held mut Self::Held<'_>) -> Self::Argument<'held> {
                $give
            }
        }
    )*};
}

fn next(captures: &mut usize) -> usize {
    *captures += 1;
    *captures - 1
}

kinds! {
    Mut<T: ['static]>, RefMut<'call, T>, &'held mut T, |call, _| call.get_mut(), |held| held;
    Ref<T: ['static]>, Borrowed<'call, T>, &'held T, |call, _| call.get_ref(), |held| held;
    Text, Cow<'call, str>, &'held str, |call, captures| call.text(next(captures)), |held| held;
    Primitive<T: [FromStr<Err: Display> + Default + 'static]>, T, T,
        |call, captures| call.parse(next(captures), super::displayed), |held| std::mem::take(held);
}

macro_rules! calls {
    ($($plain:ident $adapted:ident($($kind:ident)+))*) => {$(
        /// A function that is sync and returns nothing.
        pub struct $plain<$($kind: Take),+>(pub for<'held> fn($($kind::Argument<'held>),+));

        impl<$($kind: Take),+> Callable for $plain<$($kind),+> {
            fn call(&self, call: &Call<'_>) -> Result<(), Detail> {
                let captures = &mut 0;
                (self.0)($($kind::give(&mut $kind::hold(call, captures)?)),+);
                Ok(())
            }
        }

        /// A generated function that calls the user's, and awaits or judges what that returns.
        pub struct $adapted<$($kind: Take),+>(
            pub for<'held> fn(&Call<'_>, $($kind::Argument<'held>),+) -> Result<(), Detail>,
        );

        impl<$($kind: Take),+> Callable for $adapted<$($kind),+> {
            fn call(&self, call: &Call<'_>) -> Result<(), Detail> {
                let captures = &mut 0;
                (self.0)(call, $($kind::give(&mut $kind::hold(call, captures)?)),+)?;
                Ok(())
            }
        }
    )*};
}

calls! {
    Plain1 Adapted1(A)
    Plain2 Adapted2(A B)
    Plain3 Adapted3(A B C)
    Plain4 Adapted4(A B C D)
    Plain5 Adapted5(A B C D E)
    Plain6 Adapted6(A B C D E F)
}
