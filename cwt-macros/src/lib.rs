//! The attributes of cwt. Use them through the `cwt-bdd` package, which documents them with examples.

mod expand;
mod fixture;
mod hook;
mod parameter;
mod signature;
mod step;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};
use syn::ItemFn;

/// Keeps the function as it is written, also after an error, so that its callers cause no more.
fn beside_function(
    item: TokenStream,
    register: impl FnOnce(&ItemFn) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let record = syn::parse(without_body(item.clone()))
        .map_err(|error| syn::Error::new(error.span(), "this attribute goes on a function"))
        .and_then(|function| register(&function));
    let mut output = item;
    output.extend(TokenStream::from(record.unwrap_or_else(syn::Error::into_compile_error)));
    output
}

/// Only the signature matters. Parsing the body would take time, and fail while it is being typed.
fn without_body(item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    if let Some(TokenTree::Group(body)) = tokens.last_mut()
        && body.delimiter() == Delimiter::Brace
    {
        *body = Group::new(Delimiter::Brace, TokenStream::new());
    }
    tokens.into_iter().collect()
}

macro_rules! attributes {
    ($($(#[$doc:meta])* $name:ident => $module:ident::register($kind:expr);)*) => {$(
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $name(arguments: TokenStream, item: TokenStream) -> TokenStream {
            beside_function(item, |function| $module::register($kind, arguments.into(), function))
        }
    )*};
}

attributes! {
    /// Defines a step that sets the scene. It answers any keyword but `Then`.
    ///
    /// The argument is a Cucumber Expression, as `"…"` or `expr = "…"`, or a regex, as `"^…"` or `regex = "…"`.
    /// With `within = SECONDS` after it, a step that fails is called again until it passes or the time is up.
    given => step::register(Some("Given"));
    /// Defines a step that acts. It answers any keyword but `Then`. The argument is as for `given`.
    when => step::register(Some("When"));
    /// Defines a step that checks. It answers any keyword. The argument is as for `given`.
    then => step::register(Some("Then"));
    /// Defines a step for no keyword in particular. The argument is as for `given`.
    step => step::register(None);
    /// Runs before each scenario. Every hook takes the options `tags = "…"`, `name = "…"` and `order = N`.
    before => hook::register("Before");
    /// Runs after each scenario, whatever its status. After-hooks run in reverse order.
    after => hook::register("After");
    /// Runs before each step that is about to be called. If it does not pass, the step is not called.
    before_step => hook::register("BeforeStep");
    /// Runs after each step whose turn came, whatever its status.
    after_step => hook::register("AfterStep");
    /// Runs once in a process, before its first scenario. If it does not pass, no scenario runs.
    before_all => hook::register("BeforeAll");
    /// Runs once in a process, after its last scenario.
    after_all => hook::register("AfterAll");
}

/// Builds the state of the function's return type, when a scenario first asks for it.
///
/// With `scope = feature` it is built once for a feature file, and with `scope = run` once in a process. Such a
/// value is shared as `&T`.
///
/// With `scope = run, hosted` it runs once for all the processes of a run, and returns `(Handle, Owner)`. Steps take
/// `&Handle`, which is serialized to reach them. The one owner is dropped when the run has ended.
#[proc_macro_attribute]
pub fn fixture(arguments: TokenStream, item: TokenStream) -> TokenStream {
    beside_function(item, |function| fixture::register(arguments.into(), function))
}

/// Makes a type a `{parameter}` of Cucumber Expressions.
///
/// `#[param(name = "…", regex = "…", description = "…")]` says how; the type's `FromStr` gets the
/// whole match. An enum of plain variants needs neither a regex nor `FromStr`.
///
/// `#[param(cell)]` also gives the type a `Deserialize` that reads it in the same way, for the cells of a table.
#[proc_macro_derive(Parameter, attributes(param))]
pub fn derive_parameter(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(|input| parameter::derive(&input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a type from another crate a `{parameter}`: `parameter!(Ipv4Addr, name = "ip", regex = "…");`
#[proc_macro]
pub fn parameter(input: TokenStream) -> TokenStream {
    parameter::foreign(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
