//! Reads what is given to `with_writer`. cwt has cucumber-rs's own writers built in.

use std::ops::Range;

use syn::{Expr, ExprMethodCall};

use super::locals::Locals;
use super::run::Run;
use crate::migrate::file::Edits;
use crate::migrate::rust::syntax::{called, literal, mentions, string_value, unwrapped};

/// The methods and the types that wrap a writer, and change nothing that cwt does not do anyway.
const ADAPTERS: [&str; 14] = [
    "assert_normalized",
    "discard_arbitrary_writes",
    "discard_stats_writes",
    "fail_on_skipped",
    "normalized",
    "repeat_failed",
    "repeat_skipped",
    "summarized",
    "tee",
    "FailOnSkipped",
    "Normalize",
    "Repeat",
    "Summarize",
    "Tee",
];

impl Run<'_> {
    /// The call that asks cwt for the same reports, if there are any.
    pub(super) fn port_writer(&self, option: &ExprMethodCall, locals: &Locals, edits: &mut Edits) -> Option<String> {
        let mut reader = WriterReader { run: self, locals, reports: Vec::new(), spent: Vec::new() };
        if option.args.first().and_then(|writer| reader.read(writer)).is_none() {
            edits.leave_to_user(
                self.start(),
                "`with_writer(…)` has been left out.\n\
                 For a report, set `report = [\"junit:FILE\"]` or `[\"json:FILE\"]` in .config/cwt.toml. \
                 To see each result, use `Runner::on_result`.",
            );
            return None;
        }
        reader.spent.into_iter().for_each(|statement| edits.remove(self.source.text(), statement));
        reader.reports.into_iter().reduce(|all, next| all + &next)
    }
}

struct WriterReader<'r> {
    run: &'r Run<'r>,
    locals: &'r Locals,
    /// For each report, the call that asks for it.
    reports: Vec<String>,
    /// The `let`s that only served the writer.
    spent: Vec<Range<usize>>,
}

impl<'r> WriterReader<'r> {
    /// `None` means that cwt has no such writer.
    fn read(&mut self, writer: &'r Expr) -> Option<()> {
        match self.value_of(writer)? {
            Expr::MethodCall(call) if ADAPTERS.iter().any(|it| call.method == it) => {
                [&*call.receiver].into_iter().chain(&call.args).try_for_each(|inner| self.read(inner))
            }
            Expr::Call(call) => match (&*called(call)?.0, call.args.first()) {
                ("Basic" | "Libtest", output) => {
                    output.is_none_or(|it| mentions(it, "stdout") || mentions(it, "stderr")).then_some(())
                }
                ("JUnit", Some(file)) => self.report("junit", file),
                ("Json", Some(file)) => self.report("json", file),
                (name, _) if ADAPTERS.contains(&name) => call.args.iter().try_for_each(|inner| self.read(inner)),
                _ => None,
            },
            _ => None,
        }
    }

    /// A file is best given by its path, which also serves nextest and `cargo cwt test`.
    fn report(&mut self, format: &str, output: &'r Expr) -> Option<()> {
        let source = self.run.source;
        let spent = self.spent.len();
        let value = self.locals.named_by(output).map_or(output, |variable| &variable.value);
        let call = match self.path_of(output).map(|path| (string_value(path), source.text_of(path))) {
            Some((Some(path), _)) => format!(".default_args([{}])", literal(&format!("--report={format}:{path}"))),
            Some((None, path)) => {
                format!(
                    r#".default_args([format!("--report={format}:{{}}", std::path::Path::new(&{path}).display())])"#
                )
            }
            // cwt writes it on another thread, so it cannot borrow.
            None if source.text_of(value).contains("&mut") => return None,
            None if mentions(value, "stdout") => format!(r#".default_args(["--report={format}:-"])"#),
            None => {
                self.spent.truncate(spent);
                format!(".{format}_to({})", source.text_of(output))
            }
        };
        self.reports.push(call);
        Some(())
    }

    /// What is given to the `File::create` that has made it.
    fn path_of(&mut self, file: &'r Expr) -> Option<&'r Expr> {
        match self.value_of(file)? {
            value if let Some(result) = unwrapped(value) => self.path_of(result),
            Expr::Call(call) if called(call)? == ("File".into(), "create".into()) => call.args.first(),
            _ => None,
        }
    }

    /// Looks through a variable, unless other code uses it too.
    fn value_of(&mut self, expression: &'r Expr) -> Option<&'r Expr> {
        let Some(variable) = self.locals.named_by(expression) else { return Some(expression) };
        (self.locals.uses(variable).len() == 1).then(|| {
            self.spent.push(variable.range.clone());
            &variable.value
        })
    }
}
