//! A step function as cucumber-rs read it.

use cwt_core::definition::Keyword;
use syn::parse::ParseStream;
use syn::{Attribute, FnArg, Ident, ItemFn, LitStr, Macro, Pat, PatType, Token, Type};

use super::source_file::SourceFile;
use super::syntax::{Token as Word, last_name, tokens, type_path};

pub struct StepFunction<'f> {
    pub item: &'f ItemFn,
    pub attributes: Vec<StepAttribute<'f>>,
    /// The name of the first parameter's type.
    pub world: String,
    pub parameters: Vec<Parameter<'f>>,
}

pub struct StepAttribute<'f> {
    pub whole: &'f Attribute,
    pub keyword: Keyword,
    /// `expr` or `regex`
    pub key: Option<Ident>,
    pub literal: LitStr,
}

pub struct Parameter<'f> {
    pub written: &'f PatType,
    pub name: String,
    pub role: Role<'f>,
}

#[derive(Clone, Copy)]
pub enum Role<'f> {
    World,
    Step,
    Capture,
    /// `&[T]`, with its `T`.
    AllCaptures(&'f Type),
}

impl<'f> StepFunction<'f> {
    pub fn read(source: &SourceFile, item: &'f ItemFn) -> Option<Self> {
        let attributes: Vec<_> = item.attrs.iter().filter_map(|it| StepAttribute::read(source, it)).collect();
        let typed = item.sig.inputs.iter().filter_map(|it| if let FnArg::Typed(it) = it { Some(it) } else { None });
        let is_marked = |parameter: &PatType| parameter.attrs.iter().any(|it| it.path().is_ident("step"));
        let has_mark = typed.clone().any(is_marked);
        let parameter = |(position, written): (usize, &'f PatType)| {
            let name = if let Pat::Ident(it) = &*written.pat { it.ident.to_string() } else { "_world".to_owned() };
            let target = if let Type::Reference(it) = &*written.ty { &it.elem } else { &written.ty };
            let role = match &**target {
                _ if position == 0 => Role::World,
                _ if is_marked(written) || (name == "step" && !has_mark) => Role::Step,
                Type::Slice(slice) => Role::AllCaptures(&slice.elem),
                _ => Role::Capture,
            };
            Parameter { written, name, role }
        };
        let parameters: Vec<_> = typed.enumerate().map(parameter).collect();
        let world = last_name(type_path(&parameters.first()?.written.ty)?);
        (!attributes.is_empty()).then_some(Self { item, attributes, world, parameters })
    }

    pub fn step(&self) -> Option<&Parameter<'f>> {
        self.parameters.iter().find(|parameter| matches!(parameter.role, Role::Step))
    }

    /// The positions of the parameters that take captures.
    pub fn captures(&self) -> Vec<usize> {
        let takes_captures = |it: &usize| matches!(self.parameters[*it].role, Role::Capture | Role::AllCaptures(_));
        (0..self.parameters.len()).filter(takes_captures).collect()
    }

    pub fn takes_all_captures(&self) -> bool {
        self.parameters.iter().any(|parameter| matches!(parameter.role, Role::AllCaptures(_)))
    }
}

/// The offset of each thing in a macro that looks like a step's attribute.
pub fn attributes_in(call: &Macro) -> Vec<usize> {
    let words = tokens(&call.tokens);
    let is_attribute = |rest: &[Word]| {
        let [hash, bracket, rest @ ..] = rest else { return false };
        let length = rest.iter().take_while(|word| word.is(":") || word.is("$") || word.is_word()).count();
        hash.is("#")
            && bracket.is("[")
            && match rest.split_at(length) {
                // The keyword may be one of the macro's arguments.
                ([.., sign, _], [open, first, ..]) if sign.is("$") => {
                    open.is("(") && (["$", "expr", "regex"].contains(&&*first.text) || first.text.ends_with(['"', '#']))
                }
                ([.., name], [open, ..]) => open.is("(") && ["given", "when", "then"].contains(&&*name.text),
                _ => false,
            }
    };
    (0..words.len()).filter(|at| is_attribute(&words[*at..])).map(|at| words[at].range.start).collect()
}

impl<'f> StepAttribute<'f> {
    fn read(source: &SourceFile, whole: &'f Attribute) -> Option<Self> {
        let keyword = match &*source.names.resolve(whole.path())? {
            "given" => Keyword::Given,
            "when" => Keyword::When,
            "then" => Keyword::Then,
            _ => return None,
        };
        let arguments = |input: ParseStream<'_>| {
            let key: Option<Ident> = input.parse()?;
            input.parse::<Option<Token![=]>>()?;
            Ok((key, input.parse()?))
        };
        let (key, literal) = whole.parse_args_with(arguments).ok()?;
        Some(Self { whole, keyword, key, literal })
    }
}
