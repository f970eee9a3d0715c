//! The attributes of cwt. Use them through the `cwt-bdd` package, which documents them with examples.

mod checking;
mod expand;
mod fixture;
mod hook;
mod library_name;
mod parameter;
mod signature;
mod step;

use proc_macro::{Delimiter, Group, Literal, TokenStream, TokenTree};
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

/// Of the body it only matters whether it does anything. Parsing it would take time, and fail while it is being typed.
fn without_body(item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    if let Some(TokenTree::Group(body)) = tokens.last_mut()
        && body.delimiter() == Delimiter::Brace
    {
        let does_something = !cwt_attribute_parser::does_nothing(body.stream().into());
        let stand_in = does_something.then(|| TokenTree::from(Literal::u8_unsuffixed(0)));
        *body = Group::new(Delimiter::Brace, stand_in.into_iter().collect());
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
    /// The function answers each step that matches the pattern, unless the step is a `Then`.
    ///
    /// The pattern is a Cucumber Expression, as `"…"` or `expr = "…"`, or a regex, as `"^…"` or `regex = "…"`.
    /// With `within = SECONDS` after it, a step that fails is called again until it passes or the time is up.
    given => step::register(Some("Given"));
    /// The function answers each step that matches the pattern, unless the step is a `Then`.
    /// The arguments are the same as for `#[given]`.
    when => step::register(Some("When"));
    /// The function answers each step that matches the pattern, whatever the step's keyword.
    /// The arguments are the same as for `#[given]`.
    ///
    /// `unchecked` after the pattern says that the function is not meant to fail, and `unchecked(x, y)` that these
    /// parameters are not meant to make it fail. `--mutate` then asks for no proof of that.
    then => step::register(Some("Then"));
    /// The function answers each step that matches the pattern, unless a definition with the step's own keyword
    /// matches too. The arguments are the same as for `#[then]`.
    step => step::register(None);
    /// If this hook does not pass, the scenario's steps are skipped. It may take state and `&Scenario`.
    ///
    /// Every hook takes three options. `tags = "…"` limits it to some scenarios, and `name = "…"` names it in reports.
    /// Before-hooks run from the lowest `order = N` to the highest, and after-hooks in the reverse order.
    before => hook::register("Before");
    /// This hook runs whatever the scenario's status. It may take state and `&Scenario`.
    /// The options are the same as for `#[before]`.
    after => hook::register("After");
    /// If this hook does not pass, its step is not called. It may take state, `&Scenario` and `&Step`.
    /// The options are the same as for `#[before]`.
    before_step => hook::register("BeforeStep");
    /// This hook runs after each step whose turn came, whatever its status. It may take state, `&Scenario` and `&Step`.
    /// The options are the same as for `#[before]`.
    after_step => hook::register("AfterStep");
    /// This hook runs once in each process, and may take run fixtures. If it fails, no scenario runs. If it skips,
    /// so do the scenarios that its tags fit. The options are the same as for `#[before]`.
    before_all => hook::register("BeforeAll");
    /// This hook runs once in each process, and may take run fixtures. If it fails, so does the run.
    /// The options are the same as for `#[before]`.
    after_all => hook::register("AfterAll");
}

/// The function is called when a scenario first asks for its return type. It may take other state, and may return a
/// `Result`. To tear the value down, implement `Drop` for its type.
///
/// By default each scenario gets its own value. With `scope = feature` there is one for each feature file, and with
/// `scope = run` one in each process. Steps take such a shared value as `&T`.
///
/// With `scope = run, hosted` it runs once for all the processes of a run, and returns `(Handle, Owner)`. Steps take
/// `&Handle`, which is serialized to reach them. The one owner is dropped when the run has ended.
#[proc_macro_attribute]
pub fn fixture(arguments: TokenStream, item: TokenStream) -> TokenStream {
    beside_function(item, |function| fixture::register(arguments.into(), function))
}

/// `#[param(name = "…", regex = "…", description = "…")]` describes the parameter type, and the type's `FromStr` gets
/// the whole match. An enum of plain variants needs neither a regex nor `FromStr`.
///
/// `#[param(cell)]` also gives the type a `Deserialize` that reads it in the same way, for the cells of a table.
#[proc_macro_derive(Parameter, attributes(param))]
pub fn derive_parameter(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(|input| parameter::derive(&input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The arguments are the type, `name = "…"` and `regex = "…"`. The type's `FromStr` gets the whole match.
#[proc_macro]
pub fn parameter(input: TokenStream) -> TokenStream {
    parameter::foreign(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
