//! What becomes of the methods of cucumber-rs's builder.

use syn::{ExprMethodCall, Ident};

use super::chain::number;
use super::run::Run;
use crate::migrate::file::Edits;
use crate::migrate::packages::Needs;
use crate::migrate::rust::syntax::{mentions, tokens};

/// The builder's methods for what cwt does anyway, and those that are read elsewhere in this module.
const UNDERSTOOD: [&str; 10] = [
    "after",
    "before",
    "fail_fast",
    "fail_on_skipped",
    "init_tracing",
    "max_concurrent_scenarios",
    "repeat_failed",
    "repeat_skipped",
    "retries",
    "with_default_cli",
];

/// The methods that can be left out with no effect on any verdict, and what takes their place.
const LEFT_OUT: [(&str, &str); 5] = [
    ("with_writer", "For a report, set `report = [\"junit:FILE\"]` or `[\"json:FILE\"]` in .config/cwt.toml."),
    ("repeat_if", "cwt repeats every failure at the end."),
    ("fail_on_skipped_with", "An undefined step always fails the run; tag an unfinished scenario `@ignore`."),
    ("retry_after", "cwt retries at once. To wait for something, give its step `within = SECONDS`."),
    (
        "configure_and_init_tracing",
        "Choose the events with `RUST_LOG`, or install a subscriber in `#[cwt::before_all]`.",
    ),
];

impl Run<'_> {
    /// A method without which the run would mean something else, and that cwt has nothing for.
    pub(super) fn unknown_option(&self) -> Option<&Ident> {
        let is_known = |name: &Ident| UNDERSTOOD.iter().chain(LEFT_OUT.iter().map(|it| &it.0)).any(|it| name == it);
        self.chain.options.iter().map(|option| &option.method).find(|name| !is_known(name))
    }

    /// Settings hold for a whole package, so one that could hide a failure needs all its runs to agree.
    pub(super) fn carry_options(&self, neighbours: &[&Run<'_>], needs: &mut Needs, edits: &mut Edits) {
        let value = |run: &Run<'_>, name| run.chain.option(name).and_then(|option| number(option.args.first()?));
        let do_retries_agree = neighbours.iter().all(|run| value(run, "retries") == value(self, "retries"));
        for option in &self.chain.options {
            let name = option.method.to_string();
            let mut left_out =
                |advice: &str| edits.leave_to_user(self.start(), format!("`{name}(…)` has been left out.\n{advice}"));
            match (&*name, option.args.first().and_then(number)) {
                ("max_concurrent_scenarios", Some(limit)) => {
                    needs.test_threads = Some(needs.test_threads.map_or(limit, |known| known.min(limit)));
                }
                ("max_concurrent_scenarios", None) if mentions(&option.args, "None") => {}
                ("max_concurrent_scenarios", None) => left_out("Set `test-threads` in .config/cwt.toml."),
                ("retries", Some(count)) if do_retries_agree => needs.retry = Some(count),
                ("retries", _) => left_out("Set `retry` in .config/cwt.toml, or tag the features `@retry(N)`."),
                ("with_writer", _) if only_prints(option) => {}
                ("fail_fast", _) => needs.fail_fast = true,
                _ => LEFT_OUT.iter().filter(|(method, _)| *method == name).for_each(|(_, advice)| left_out(advice)),
            }
            if ["fail_fast", "max_concurrent_scenarios"].contains(&&*name)
                && neighbours.iter().any(|run| run.chain.option(&name).is_none())
            {
                let message = format!("what `{name}(…)` set goes in .config/cwt.toml, which other runs read too.");
                edits.remark(self.start(), message);
            }
            needs.tracing |= name.ends_with("init_tracing");
        }
        if self.chain.filter.is_some() {
            edits.leave_to_user(
                self.start(),
                "the filter is now the hook `filter_scenarios`. `--tags` and `--name` used to replace it, and no longer do:\n\
                 what it leaves out is ignored even if you ask for it. A dry run calls no hook, so it checks those scenarios too.\n\
                 Choose them with `tags`, `skip` or `exclude` in .config/cwt.toml and delete the hook, or keep it if that suits you.",
            );
        }
        if let Some(tags) = &self.tags {
            needs.tags = Some(tags.clone());
            let message = format!("the filter is now `tags = \"{tags}\"` in .config/cwt.toml.");
            let advice =
                "`--tags` replaces it, as before. To choose by name or line what it leaves out, add `--no-tags`.";
            edits.remark(self.start(), format!("{message}\n{advice}"));
        }
    }
}

/// Whether the writer is cucumber-rs's own for the console or for libtest, both of which cwt has built in.
fn only_prints(option: &ExprMethodCall) -> bool {
    let words = tokens(&option.args);
    let is_usual = |name: &str| ["Basic", "Libtest", "Coloring", "Verbosity"].contains(&name);
    let mut types = words.iter().enumerate().filter(|(at, word)| {
        word.text.starts_with(char::is_uppercase) && words.get(at + 1).is_some_and(|next| next.is(":"))
    });
    words.iter().any(|word| word.is("stdout") || word.is("or_basic"))
        && !words.iter().any(|word| word.is("tee"))
        && types.all(|(_, word)| is_usual(&word.text))
}
