//! Tells cargo's flags from cwt's.

use std::ffi::OsString;

use anyhow::Context;

const SWITCHES: [&str; 8] = [
    "--workspace",
    "--release",
    "--all-features",
    "--no-default-features",
    "--locked",
    "--offline",
    "--frozen",
    "--ignore-rust-version",
];
const WITH_VALUE: [&str; 10] = [
    "--package",
    "--exclude",
    "--test",
    "--features",
    "--target",
    "--target-dir",
    "--manifest-path",
    "--jobs",
    "--config",
    "--cargo-profile",
];
const ALIASES: [(&str, &str); 5] =
    [("-p", "--package"), ("-F", "--features"), ("-j", "--jobs"), ("-r", "--release"), ("--all", "--workspace")];

/// Cargo's flags by their long names, each with its value if it takes one.
#[derive(Default)]
pub struct CargoFlags(Vec<(&'static str, Option<String>)>);

impl CargoFlags {
    /// Also gives the arguments that are cwt's, as all after a `--` are.
    pub fn split(arguments: impl IntoIterator<Item = OsString>) -> anyhow::Result<(Self, Vec<OsString>)> {
        let mut flags = Self::default();
        let mut rest = Vec::new();
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next().filter(|argument| argument != "--") {
            let (name, attached) = name_and_value(argument.to_str().unwrap_or_default());
            if let Some(switch) = SWITCHES.into_iter().find(|known| *known == name && attached.is_none()) {
                flags.0.push((switch, None));
            } else if let Some(flag) = WITH_VALUE.into_iter().find(|known| *known == name) {
                let value = attached.map(String::from).or_else(|| arguments.next()?.into_string().ok());
                flags.0.push((flag, Some(value.with_context(|| format!("{flag} needs a value"))?)));
            } else {
                rest.push(argument);
            }
        }
        rest.extend(arguments);
        Ok((flags, rest))
    }

    /// Both have an `--exclude`. It is cargo's if it names a package and goes with `--workspace`; the others are taken out.
    pub fn take_cwt_exclusions(&mut self, is_package: impl Fn(&str) -> bool) -> Vec<OsString> {
        let is_whole = self.has("--workspace");
        let taken = self.0.extract_if(.., |(name, value)| {
            *name == "--exclude" && !(is_whole && value.as_deref().is_some_and(&is_package))
        });
        taken.map(|(name, value)| format!("{name}={}", value.unwrap_or_default()).into()).collect()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|(name, _)| *name == flag)
    }

    pub fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(name, _)| *name == flag).filter_map(|(_, value)| value.as_deref())
    }

    /// The words of the command that chooses the same targets again.
    pub fn test_command(&self) -> Vec<String> {
        let given = self.0.iter().flat_map(|(name, value)| [Some(*name), value.as_deref()]).flatten();
        ["cargo", "cwt", "test"].into_iter().chain(given).map(String::from).collect()
    }

    /// The flags that `wanted` accepts, as cargo spells them.
    pub fn words(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let word = |(name, value): &(&str, Option<String>)| {
            let name = if *name == "--cargo-profile" { "--profile" } else { name };
            value.as_ref().map_or_else(|| name.to_owned(), |value| format!("{name}={value}"))
        };
        self.0.iter().filter(|(name, _)| wanted(name)).map(word).collect()
    }
}

/// A flag's long name, and the value in `--name=value` or `-nvalue`.
fn name_and_value(argument: &str) -> (&str, Option<&str>) {
    let (name, value) = match argument.split_at_checked(2) {
        Some(("--", _)) => argument.split_once('=').map_or((argument, None), |(name, value)| (name, Some(value))),
        Some((short, value)) if !value.is_empty() => (short, Some(value.strip_prefix('=').unwrap_or(value))),
        _ => (argument, None),
    };
    (ALIASES.into_iter().find(|(alias, _)| *alias == name).map_or(name, |(_, long)| long), value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> (String, String) {
        let (mut flags, mut rest) = CargoFlags::split(line.split(' ').map(OsString::from)).unwrap();
        rest.extend(flags.take_cwt_exclusions(|name| name == "shop"));
        (flags.words(|_| true).join(" "), rest.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn each_flag_goes_to_its_owner() {
        for (line, for_cargo, for_cwt) in [
            ("-pa -t @x -F b --profile ci -r", "--package=a --features=b --release", "-t @x --profile ci"),
            ("--cargo-profile=fast --test bdd --test-threads 2", "--profile=fast --test=bdd", "--test-threads 2"),
            ("--all --exclude shop --exclude old/*", "--workspace --exclude=shop", "--exclude=old/*"),
            ("--exclude shop", "", "--exclude=shop"),
            ("--workspace -- --exclude shop -p", "--workspace", "--exclude shop -p"),
        ] {
            assert_eq!(split(line), (for_cargo.to_owned(), for_cwt.to_owned()), "{line}");
        }
    }
}
