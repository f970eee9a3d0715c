//! Steps that macros make, and code inside the calls of macros.

use crate::code::ports;
use crate::{MANIFEST, Package};

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn an_edit_goes_to_the_macro_or_to_its_call() {
    let code = |name: &str, text: &str, pattern: &str| {
        format!(
            "macro_rules! steps {{ ($($name:ident: $pattern:literal),*) => {{ $(\n\
             #[::{name}::given($pattern)] fn $name(w: &mut W, step: &{name}::Step) {{ f({text}); }}\n)* }} }}\n\
             steps!(one: \"plain\", two: {pattern});\n"
        )
        .replace("cucumber::Step", "cucumber::gherkin::Step")
    };
    ports(&code("cucumber", "&step.value", r#""a (b)""#), &code("cwt", "step.text()", r#"r"a \(b\)""#));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_macro_that_is_applied_as_an_attribute_is_followed() {
    let code = |name: &str, pattern: &str| {
        format!(
            "macro_rules! any {{ (#[step($pattern:expr)] $item:item) => {{\n\
             #[{name}::given($pattern)] #[{name}::when($pattern)] $item }} }}\n\
             #[apply(any)]\n#[step(regex = \"{pattern}\")]\nfn x(w: &mut W) {{}}\n"
        )
    };
    // Both attributes hold a copy of the pattern, and both need the same edit.
    ports(&code("cucumber", "^a(b)$"), &code("cwt", "^a(?:b)$"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn calls_that_need_different_bodies_are_listed() {
    let steps = "macro_rules! step { ($name:ident, $regex:literal) => {\n\
                 #[cucumber::given(regex = $regex)] fn $name(w: &mut W, text: String) { f(text); } } }\n\
                 step!(one, \"^(a)$\");\nstep!(two, \"^(b)?$\");\n";
    let package = Package::with_steps(steps);
    package.migrate().exits(1).says("bdd.rs:1: the steps in this macro");
    assert!(package.read("tests/bdd.rs").ends_with(&steps.replace("cucumber", "cwt")));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn code_inside_a_call_is_ported() {
    ports(
        "use cucumber::{codegen::Regex, gherkin::Step};\n\
         cfg_if! { if #[cfg(unix)] { #[cucumber::given(\"1/2\")] fn x(w: &mut W) {} } }\n\
         fn f(s: &Step) { json!({ \"a\": [s.value], \"b\": null }); info!(target: T, %s.value); vec![Regex::new(&s.value); 2]; }\n",
        "use cwt::{Step};\n\
         cfg_if! { if #[cfg(unix)] { #[cwt::given(r\"1\\/2\")] fn x(w: &mut W) {} } }\n\
         fn f(s: &Step) { json!({ \"a\": [s.text()], \"b\": null }); info!(target: T, %s.text()); vec![regex::Regex::new(s.text()); 2]; }\n",
    )
    .assert_has("Cargo.toml", "regex = \"1\"");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_keyword_may_be_an_argument_and_a_macro_inside_a_function_is_listed() {
    let code = |name: &str, pattern: &str| {
        format!(
            "use {name}::given;\nmacro_rules! step {{ ($kind:ident $text:literal) => {{ #[$kind($text)] fn x(w: &mut W) {{}} }} }}\n\
             step!(given {pattern});\n"
        )
    };
    ports(&code("cucumber", r#""1/2""#), &code("cwt", r#"r"1\/2""#));
    let inside = format!("fn f() {{ {} }}", code("cucumber", r#""1/2""#));
    Package::with_steps(&inside).migrate().exits(1).says("the steps in this macro");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_macro_from_a_package_without_cucumber_rs_is_ported() {
    let library = |attribute| {
        format!("#[macro_export]\nmacro_rules! steps {{ ($w:ty) => {{ #[{attribute}] fn x(w: &mut $w) {{}} }} }}\n")
    };
    let package = Package::with_steps("use cucumber::World;\nshared::steps!(W);\n");
    package.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nshared.path = \"shared\"\n[workspace]\n"));
    package.write("shared/Cargo.toml", "[package]\nname = \"shared\"\n");
    package.write("shared/src/lib.rs", library(r#"::cucumber::given("1/2")"#)).migrate().exits(0);
    assert_eq!(package.read("shared/src/lib.rs"), library(r#"::cwt::given(r"1\/2")"#));
}
