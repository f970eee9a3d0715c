//! Keeps the listing in docs/engines.md current.

use cwt_core::exec::{Library, Registry};
use cwt_core::source::Source;
use cwt_vm::{Hooks, Resolver, compiler};

#[cwt::given("an empty box")]
fn empty() {}

#[cwt::when("I add {int} figs")]
fn add(_: usize) {}

#[cwt::before_step]
fn watch() {}

#[cwt::after]
fn tidy() {}

fn block(language: &str) -> &'static str {
    let page = include_str!("../docs/engines.md");
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

#[test]
fn the_page_shows_what_the_disassembler_prints() {
    let resolver = Resolver::new(Library::new(Registry::all()).table);
    let document = cwt_core::gherkin::parse(&Source::new("box.feature", block("gherkin").to_owned())).unwrap();
    let program = compiler::compile(&document, &compiler::entries(&document).unwrap(), &resolver, Hooks::ALL).unwrap();
    let listing = program.disassemble(&resolver.table);
    assert!(listing == block("text"), "the page should show:\n{listing}");
}
