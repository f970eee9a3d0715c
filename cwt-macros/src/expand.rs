//! The pieces of code that all the attributes generate.

pub use cwt_attribute_parser::set_once;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ItemFn, ReturnType, Type};

use crate::library_name::library_name;
use crate::signature::{Capture, Kind, Parameter, is_primitive, spelling};

/// Generates code that reaches the library by the name that the user's manifest gives it.
pub struct Expander {
    library: Ident,
    /// The closure's parameter. A mixed-site span keeps it apart from the user's names.
    call: Ident,
}

impl Expander {
    pub fn new() -> Self {
        Self { library: Ident::new(&library_name(), Span::call_site()), call: Ident::new("__call", Span::mixed_site()) }
    }

    /// The path of the module that generated code uses.
    pub fn private(&self) -> TokenStream {
        self.private_at(Span::call_site())
    }

    /// The same path, for code whose errors must point at the user's tokens.
    pub fn private_at(&self, span: Span) -> TokenStream {
        let mut library = self.library.clone();
        library.set_span(span);
        quote_spanned!(span=> ::#library::__private)
    }

    pub fn submit(&self, record: &TokenStream) -> TokenStream {
        let private = self.private();
        quote!(#private::submit! { #private::#record })
    }

    pub fn place(&self) -> TokenStream {
        let private = self.private();
        quote!(#private::Place { file: ::core::file!(), line: ::core::line!(), module: ::core::module_path!() })
    }

    /// The `Function` record.
    pub fn function(&self, function: &ItemFn) -> TokenStream {
        let private = self.private();
        let place = self.place();
        let name = function.sig.ident.to_string();
        quote!(#private::Function { name: #name, place: #place })
    }

    /// A `Need` for each parameter that is a reference.
    pub fn needs(&self, parameters: &[Parameter<'_>]) -> TokenStream {
        let private = self.private();
        let needs = parameters.iter().filter_map(|parameter| {
            let Kind::Reference { target, is_mutable, is_optional } = parameter.kind else { return None };
            let name = spelling(target);
            Some(quote!(#private::need::<#target>(#name, #is_mutable, #is_optional, <#private::Probe<#target>>::DEFAULT)))
        });
        quote!({ use #private::NoDefault as _; &[#(#needs),*] })
    }

    /// The closure of a fixture. `finish` is handed the name of what the function has returned.
    pub fn fixture_body(
        &self,
        function: &ItemFn,
        parameters: &[Parameter<'_>],
        finish: impl FnOnce(&Ident) -> TokenStream,
    ) -> TokenStream {
        self.closure(parameters, 0, |arguments| {
            let returned = returned_name(function);
            let invocation = self.invocation(function, arguments);
            let finish = finish(&returned);
            quote!(let #returned = #invocation?; #finish)
        })
    }

    /// The `Callable` of a step or hook, which returns `()` or a `Result` of it.
    pub fn callable(&self, function: &ItemFn, parameters: &[Parameter<'_>], captures: usize) -> TokenStream {
        self.direct_callable(function, parameters).unwrap_or_else(|| {
            let closure = self.closure(parameters, captures, |arguments| self.ending(function, arguments));
            let private = self.private();
            quote!(&#private::Closure(#closure))
        })
    }

    /// A closure that fetches the arguments, and then runs the code that `finish` makes of them.
    fn closure(
        &self,
        parameters: &[Parameter<'_>],
        captures: usize,
        finish: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let call = &self.call;
        let mut fetched = Fetched::default();
        let mut positions = 0..captures;
        let arguments: Vec<_> = parameters
            .iter()
            .map(|parameter| match parameter.kind {
                Kind::Capture(capture) => self.capture(&mut fetched, capture, positions.next().unwrap_or_default()),
                Kind::Captures(each) => {
                    let items = positions.by_ref().map(|position| self.capture(&mut fetched, each, position));
                    quote!(&[#(#items),*])
                }
                Kind::Argument { target, is_optional: false, .. } => {
                    fetched.value(self.or_return(&quote!(#call.argument::<#target>())))
                }
                Kind::Argument { target, is_optional: true, .. } => {
                    fetched.value(quote!(#call.optional_argument::<#target>()))
                }
                Kind::Reference { target, is_mutable, is_optional } => match (is_mutable, is_optional) {
                    (false, false) => {
                        fetched.borrowed(self.or_return(&quote!(#call.get_ref::<#target>())), false, false)
                    }
                    (false, true) => fetched.borrowed(quote!(#call.optional_ref::<#target>()), false, true),
                    (true, false) => fetched.borrowed(self.or_return(&quote!(#call.get_mut::<#target>())), true, false),
                    (true, true) => fetched.borrowed(quote!(#call.optional_mut::<#target>()), true, true),
                },
            })
            .collect();
        let statements = fetched.statements;
        let finish = finish(&arguments);
        quote!(|#call| { #(#statements)* #finish })
    }

    /// Calls the function. The value is a `Result`, since an async function may be cut short.
    fn invocation(&self, function: &ItemFn, arguments: &[TokenStream]) -> TokenStream {
        let private = self.private();
        let call = &self.call;
        let name = &function.sig.ident;
        match function.sig.asyncness {
            Some(_) => quote!(#call.block_on(::core::pin::pin!(#name(#(#arguments),*)))),
            None => quote!(#private::returned(#name(#(#arguments),*))),
        }
    }

    /// Calls a step or hook, and gives its `Ending`. There is no branch or closure, which are slow to compile.
    fn ending(&self, function: &ItemFn, arguments: &[TokenStream]) -> TokenStream {
        let invocation = self.invocation(function, arguments);
        if matches!(function.sig.output, ReturnType::Default) {
            return invocation;
        }
        let private = self.private();
        let returned = returned_name(function);
        let at_return = self.private_at(returned.span());
        let result = Ident::new("__result", Span::mixed_site());
        let as_result = quote_spanned!(returned.span()=> #at_return::Verdict::as_result(#returned));
        quote! {
            let #returned = #invocation;
            let #result = #as_result;
            #private::conclude(#private::AsError::of_returned(&#result).describer(), #result)
        }
    }

    /// A `Callable` that leaves the fetching of arguments to the library, if that has one for these parameters.
    fn direct_callable(&self, function: &ItemFn, parameters: &[Parameter<'_>]) -> Option<TokenStream> {
        let private = self.private();
        let call = &self.call;
        let signature = &function.sig;
        if !signature.generics.params.is_empty() || !(1..=6).contains(&parameters.len()) {
            return None;
        }
        let kind = |parameter: &Parameter<'_>| match parameter.kind {
            Kind::Reference { target, is_mutable: true, is_optional: false } => Some(quote!(Mut<#target>)),
            Kind::Reference { target, is_mutable: false, is_optional: false } => Some(quote!(Ref<#target>)),
            Kind::Capture(Capture { target: None, is_optional: false }) => Some(quote!(Text)),
            Kind::Capture(Capture { target: Some(target), is_optional: false }) if is_primitive(target) => {
                Some(quote!(Primitive<#target>))
            }
            _ => None,
        };
        let kinds = parameters.iter().map(kind).collect::<Option<Vec<_>>>()?;
        let callable = |sort: &str| {
            let name = format_ident!("{sort}{}", kinds.len());
            quote!(#private::direct::#name::<#(#private::direct::#kinds),*>)
        };
        if signature.asyncness.is_none() && signature.abi.is_none() && matches!(signature.output, ReturnType::Default) {
            let plain = callable("Plain");
            let name = &signature.ident;
            return Some(quote!(&#plain(#name)));
        }
        let arguments: Vec<_> = (0..kinds.len()).map(|position| argument_name(position).into_token_stream()).collect();
        let adapted = callable("Adapted");
        let ending = self.ending(function, &arguments);
        let types = parameters.iter().map(|parameter| parameter.written);
        // A function compiles faster than a closure.
        Some(quote!(&#adapted({
            fn __cwt_adapter(#call: &#private::Call<'_>, #(#arguments: #types),*) -> #private::Ending { #ending }
            __cwt_adapter
        })))
    }

    /// A closure from any error to the text that describes it.
    pub fn describe_error(&self) -> TokenStream {
        let private = self.private();
        quote_spanned!(Span::mixed_site()=> |__error| #private::AsError::of(&__error).describer()(__error))
    }

    fn capture(&self, fetched: &mut Fetched, capture: Capture<'_>, position: usize) -> TokenStream {
        let call = &self.call;
        match (capture.target, capture.is_optional) {
            (None, false) => fetched.borrowed(self.or_return(&quote!(#call.text(#position))), false, false),
            (None, true) => fetched.borrowed(quote!(#call.optional_text(#position)), false, true),
            (Some(target), is_optional) => {
                let method = if is_optional { quote!(optional_capture) } else { quote!(capture) };
                let private = self.private();
                let describe = self.describe_parse_error(target);
                fetched.value(
                    self.or_return(&quote!(<#target as #private::Parsable<_>>::#method(#call, #position, #describe))),
                )
            }
        }
    }

    /// What `?` does, without the trait calls that make it slow to compile five hundred times.
    fn or_return(&self, result: &TokenStream) -> TokenStream {
        let private = self.private();
        quote_spanned!(Span::mixed_site()=> match #result { #private::Ok(__value) => __value, #private::Err(__error) => return #private::Err(__error) })
    }

    fn describe_parse_error(&self, target: &Type) -> TokenStream {
        let private = self.private();
        // One shared function for the usual types compiles faster than a closure for each capture.
        if is_primitive(target) {
            return quote!(#private::displayed);
        }
        self.describe_error()
    }
}

/// The `let` statements that hold a function's arguments.
#[derive(Default)]
struct Fetched {
    statements: Vec<TokenStream>,
}

impl Fetched {
    fn bind(&mut self, expression: &TokenStream, is_mutable: bool) -> Ident {
        let name = argument_name(self.statements.len());
        let mutability = is_mutable.then(|| quote!(mut));
        self.statements.push(quote!(let #mutability #name = #expression;));
        name
    }

    fn value(&mut self, expression: TokenStream) -> TokenStream {
        let name = self.bind(&expression, false);
        quote!(#name)
    }

    /// Holds a guard, and passes what it points to.
    fn borrowed(&mut self, guard: TokenStream, is_mutable: bool, is_optional: bool) -> TokenStream {
        let name = self.bind(&guard, is_mutable);
        match (is_mutable, is_optional) {
            (false, false) => quote!(&*#name),
            (true, false) => quote!(&mut *#name),
            (false, true) => quote!(#name.as_deref()),
            (true, true) => quote!(#name.as_deref_mut()),
        }
    }
}

fn argument_name(position: usize) -> Ident {
    format_ident!("__argument{position}", span = Span::mixed_site())
}

/// rustc reports a wrong return type at this name, and only if its span is the user's own.
fn returned_name(function: &ItemFn) -> Ident {
    match &function.sig.output {
        ReturnType::Type(_, ty) => Ident::new("cwt_returned", ty.span()),
        ReturnType::Default => Ident::new("cwt_returned", Span::mixed_site()),
    }
}

/// An `Option` as an expression.
pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
