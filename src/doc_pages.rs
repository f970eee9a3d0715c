//! Makes doctests of the examples in docs/ and the README. The tutorial has a test of its own, in cargo-cwt.

macro_rules! pages {
    ($($name:ident $file:literal)*) => {$(
        #[doc = include_str!(concat!("../docs/", $file))]
        mod $name {}
    )*};
}

pages! {
    async_and_logs "async-and-logs.md"
    choosing "choosing.md"
    ci "ci.md"
    command_line_programs "command-line-programs.md"
    cucumber_language_server "cucumber-language-server.md"
    databases "databases.md"
    editor_internals "editor-internals.md"
    editors "editors.md"
    engines "engines.md"
    formatting "formatting.md"
    guarantees "guarantees.md"
    hosted_fixtures "hosted-fixtures.md"
    html_report "html-report.md"
    lints "lints.md"
    porting_cucumber_rs "porting-cucumber-rs.md"
    porting_cwt_cucumber "porting-cwt-cucumber.md"
    readme "../README.md"
    repl "repl.md"
    report_formats "report-formats.md"
    reports "reports.md"
    running "running.md"
    settings "settings.md"
    state "state.md"
    steps "steps.md"
    tables "tables.md"
    two_implementations "two-implementations.md"
    updating "updating.md"
    undefined_steps "undefined-steps.md"
    watch "watch.md"
    vs_code "vs-code.md"
    workspaces "workspaces.md"
}
