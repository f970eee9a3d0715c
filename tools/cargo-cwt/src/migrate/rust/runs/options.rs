//! What becomes of the methods of cucumber-rs's builder that only set something.

use syn::{Expr, ExprMethodCall};

use super::chain::number;
use super::run::Run;
use crate::migrate::file::Edits;
use crate::migrate::packages::Needs;
use crate::migrate::rust::syntax::{last_name, only_expression};

/// The methods for what cwt does anyway.
const NEEDLESS: [&str; 5] = ["fail_on_skipped", "repeat_failed", "repeat_if", "repeat_skipped", "with_default_cli"];

/// The methods that are left out, and what takes their place.
const LEFT_OUT: [(&str, &str); 2] = [
    ("fail_on_skipped_with", "An undefined step always fails the run; tag an unfinished scenario `@ignore`."),
    (
        "configure_and_init_tracing",
        "Choose the events with `RUST_LOG`, or install a subscriber in `#[cwt::before_all]`.",
    ),
];

/// The methods that become a key of the settings, or a flag of the run.
const CARRIED: [&str; 5] = ["fail_fast", "init_tracing", "max_concurrent_scenarios", "retries", "retry_after"];

pub fn is_setting(option: &ExprMethodCall) -> bool {
    let method = &*option.method.to_string();
    makes_all_serial(option)
        || NEEDLESS.contains(&method)
        || CARRIED.contains(&method)
        || LEFT_OUT.iter().any(|it| it.0 == method)
}

/// `which_scenario(|_, _, _| ScenarioType::Serial)`
fn makes_all_serial(option: &ExprMethodCall) -> bool {
    let Some(Expr::Closure(closure)) = option.args.first() else { return false };
    let body = if let Expr::Block(it) = &*closure.body { only_expression(&it.block) } else { Some(&*closure.body) };
    option.method == "which_scenario" && matches!(body, Some(Expr::Path(it)) if last_name(&it.path) == "Serial")
}

impl Run<'_> {
    /// The call that takes the method's place, if it needs one. A key of the settings holds for every run that reads
    /// their file, so it is used only if all these `neighbours` agree.
    pub(super) fn carry(
        &self,
        option: &ExprMethodCall,
        neighbours: &[&Run<'_>],
        needs: &mut Needs,
        edits: &mut Edits,
    ) -> Option<String> {
        let name = option.method.to_string();
        let value = option.args.first().and_then(number);
        let agrees = |run: &&Run<'_>| {
            run.can_use_settings()
                && run.chain.option(&name).is_some_and(|it| it.args.first().and_then(number) == value)
        };
        let is_shared = neighbours.iter().all(agrees);
        let flag = |flag: &str, ty: &str, shown: &str| self.flag(flag, option.args.first()?, ty, shown);
        needs.tracing |= name.ends_with("init_tracing");
        match &*name {
            "which_scenario" => {
                edits.leave_to_user(
                    self.start(),
                    "with every scenario serial, cucumber-rs ran the feature files from the last to the first, and cwt does not.\n\
                     If they rely on that, tag each feature `@serial`, and set `order = \"cucumber-rs\"` in .config/cwt.toml.",
                );
                return Some(r#".default_args(["--test-threads=1"])"#.to_owned());
            }
            "max_concurrent_scenarios" if needs.is_single_threaded || self.chain.option("which_scenario").is_some() => {
            }
            "max_concurrent_scenarios" if is_shared && value.is_some() => needs.test_threads = value,
            "max_concurrent_scenarios" => return flag("--test-threads", "usize", "it"),
            "retries" if is_shared && value.is_some() => needs.retry = value,
            "retries" => {
                needs.has_own_retries = true;
                return flag("--retry", "usize", "it");
            }
            "retry_after" => return flag("--retry-delay", "std::time::Duration", "it.as_secs_f64()"),
            "fail_fast" if is_shared => needs.fail_fast = true,
            "fail_fast" => return Some(r#".default_args(["--fail-fast"])"#.to_owned()),
            _ => {
                let (_, advice) = LEFT_OUT.iter().find(|it| it.0 == name)?;
                edits.leave_to_user(self.start(), format!("`{name}(…)` has been left out.\n{advice}"));
            }
        }
        None
    }

    /// The value may be a `ty` or an `Option` of one. `shown` makes the flag's value from `it`.
    fn flag(&self, flag: &str, value: &Expr, ty: &str, shown: &str) -> Option<String> {
        let text = self.source.text_of(value);
        let arguments = match number(value) {
            Some(number) => format!(r#"["{flag}={number}"]"#),
            None if text == "None" => return None,
            None if shown == "it" => format!(r#"Option::<{ty}>::from({text}).map(|it| format!("{flag}={{it}}"))"#),
            None => format!(r#"Option::<{ty}>::from({text}).map(|it| format!("{flag}={{}}", {shown}))"#),
        };
        Some(format!(".default_args({arguments})"))
    }

    pub(super) fn carry_tags(&self, needs: &mut Needs, edits: &mut Edits) {
        let Some(tags) = &self.tags else { return };
        needs.tags = Some(tags.clone());
        let message = format!("the filter is now `tags = \"{tags}\"` in .config/cwt.toml.");
        let advice = "`--tags` replaces it, as before. To choose by name or line what it leaves out, add `--no-tags`.";
        edits.remark(self.start(), format!("{message}\n{advice}"));
    }
}
