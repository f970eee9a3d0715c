//! Reads the flags that are given as variables.

use cwt_core::diagnostic::Diagnostic;

use super::choice::{Choice, Choices, Origin};
use super::flags::{Flag, Variable, all_flags};
use super::settings::nearest;

/// Adds three layers: the `CWT_*` variables, the program's defaults, and libtest's variables, which may be set for other tests.
pub fn add_to(
    choices: &mut Choices,
    defaults: Vec<Choice>,
    is_wanted: impl Fn(&Flag) -> bool,
) -> Result<(), Diagnostic> {
    let mut own = Vec::new();
    let mut libtest = Vec::new();
    for flag in all_flags().filter(|flag| choices.in_force.iter().all(|given| given.flag != flag.long)) {
        let Some(name) = flag.variable_name().filter(|_| is_wanted(flag)) else { continue };
        let Some(text) = std::env::var_os(&name) else { continue };
        let layer = if matches!(flag.variable, Variable::Named(_)) { &mut libtest } else { &mut own };
        let values = values(flag, &name, &text.to_string_lossy())?;
        layer.extend(values.into_iter().map(|value| Choice {
            flag: flag.long,
            value,
            origin: Origin::Variable(name.clone()),
        }));
    }
    choices.add_weaker(own);
    choices.add_weaker(defaults);
    choices.add_weaker(libtest);
    Ok(())
}

/// A note for each `CWT_*` variable that is none of cwt's. It may be the user's own, so it must fail nothing.
pub fn notes_on_unknown() -> Vec<String> {
    let set = std::env::vars_os().filter(|(_, value)| !value.is_empty());
    let names = set.filter_map(|(name, _)| name.into_string().ok()).filter(|name| name.starts_with("CWT_"));
    let note = |name: String| {
        let known: Vec<_> = all_flags().filter_map(Flag::variable_name).collect();
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        let guess = nearest(&name, &known).map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
        (!known.contains(&name.as_str())).then(|| format!("{name} is set, and cwt has no such variable{guess}"))
    };
    names.filter_map(note).collect()
}

fn values(flag: &Flag, name: &str, text: &str) -> Result<Vec<Option<String>>, Diagnostic> {
    let is_switch = matches!(flag.value, "" | "[json]");
    Ok(match text {
        // To libtest, a switch is on with any value but 0, even an empty one.
        _ if is_switch && matches!(flag.variable, Variable::Named(_)) => vec![(text != "0").then(String::new)],
        // CI servers set a variable to nothing where the user has left a field blank.
        "" => Vec::new(),
        "0" | "false" if is_switch => vec![None],
        "1" | "true" if is_switch => vec![Some(String::new())],
        _ if flag.value.is_empty() => {
            return Err(Diagnostic::error(format!("{name} is `{text}`")).help("set it to 1 or 0"));
        }
        _ if flag.variable == Variable::List => text.split(';').map(|value| Some(value.to_owned())).collect(),
        _ => vec![Some(text.to_owned())],
    })
}
