//! Which packages and tests the cargo command above this process was told to run.

use std::path::{Path, PathBuf};

use super::manifest::{Manifest, Target};
use super::spelling::real_path;

/// Cargo's subcommands that start test targets, and those that start other programs.
const TESTING: [&str; 3] = ["test", "t", "nextest"];
const NOT_TESTING: [&str; 3] = ["run", "r", "bench"];

/// The flags that choose other kinds of target. With one of them, tests run only if they are asked for too.
const OTHER_KINDS: [&str; 8] = ["lib", "bin", "bins", "example", "examples", "bench", "benches", "doc"];

/// With these nextest runs programs that the command line does not name.
const OPAQUE: [&str; 4] = ["archive-file", "binaries-metadata", "filterset", "filter-expr"];

#[derive(Default)]
pub struct CargoLine {
    packages: Vec<String>,
    excluded: Vec<String>,
    tests: Vec<String>,
    features: Vec<String>,
    /// The long flags that were given, without their dashes.
    flags: Vec<String>,
    /// Where cargo has started to look for a manifest.
    folder: PathBuf,
}

impl CargoLine {
    /// Gives nothing if the words do not say what runs, as an alias does not.
    pub fn parse(words: &[String], folder: &Path) -> Option<Self> {
        let words = &words[..words.iter().position(|word| word == "--").unwrap_or(words.len())];
        let verb = words.iter().position(|word| [TESTING, NOT_TESTING].iter().any(|verbs| verbs.contains(&&**word)))?;
        let mut line = Self { folder: folder.to_owned(), ..Self::default() };
        if NOT_TESTING.contains(&&*words[verb]) {
            return Some(Self { flags: vec!["bin".to_owned()], ..line });
        }
        let mut words = words[verb + 1..].iter().map(String::as_str);
        while let Some(word) = words.next() {
            let Some((flag, attached)) = split_flag(word) else { continue };
            let mut value = || attached.or_else(|| words.next()).map(String::from);
            match flag {
                "package" => line.packages.push(value()?),
                "exclude" => line.excluded.push(value()?),
                "test" => line.tests.push(value()?),
                "features" => line.features.extend(value()?.split([' ', ',']).map(String::from)),
                "manifest-path" => line.folder = real_path(folder.join(value()?).parent()?)?,
                _ if OPAQUE.contains(&flag) => return None,
                _ => line.flags.push(flag.to_owned()),
            }
        }
        // A package can also be given by its URL.
        (!line.packages.iter().any(|package| package.contains("://"))).then_some(line)
    }

    fn has(&self, flags: &[&str]) -> bool {
        self.flags.iter().any(|flag| flags.contains(&flag.as_str()))
    }

    pub fn has_package(&self, package: &Manifest, top: &Manifest) -> bool {
        let name = package.package_name().unwrap_or_default();
        let is_in =
            |specs: &[String]| specs.iter().any(|spec| fits(spec.split(['@', ':']).next().unwrap_or(spec), name));
        if self.has(&["workspace", "all"]) {
            return !is_in(&self.excluded);
        }
        if !self.packages.is_empty() {
            return is_in(&self.packages);
        }
        let nearest = self.folder.ancestors().find(|folder| folder.join("Cargo.toml").exists());
        let is_nearest = |manifest: &Manifest| nearest.and_then(real_path) == real_path(manifest.folder());
        match top.listed_folders("default-members") {
            Some(defaults) if is_nearest(top) => defaults.iter().any(|folder| folder == package.folder()),
            _ => is_nearest(package) || (is_nearest(top) && !top.is_package()),
        }
    }

    pub fn has_test(&self, test: &Target, package: &Manifest) -> bool {
        if self.tests.iter().any(|pattern| fits(pattern, &test.name)) {
            return true;
        }
        let wants_all = self.has(&["tests", "all-targets"]) || (self.tests.is_empty() && !self.has(&OTHER_KINDS));
        let mut roots: Vec<_> = self.features.iter().filter_map(|feature| feature.rsplit('/').next()).collect();
        roots.extend((!self.has(&["no-default-features"])).then_some("default"));
        let is_on = |feature: &String| self.has(&["all-features"]) || package.turns_on(&roots, feature);
        wants_all && !test.is_opted_out && test.required_features.iter().all(is_on)
    }
}

/// A flag's long name, and the value that is in the same word.
fn split_flag(word: &str) -> Option<(&str, Option<&str>)> {
    if let Some(long) = word.strip_prefix("--") {
        return Some(long.split_once('=').map_or((long, None), |(flag, value)| (flag, Some(value))));
    }
    let (short, rest) = word.strip_prefix('-')?.trim_start_matches(['q', 'v', 'r']).split_at_checked(1)?;
    let (_, long) =
        [("p", "package"), ("F", "features"), ("E", "filterset")].into_iter().find(|(it, _)| *it == short)?;
    Some((long, Some(rest.trim_start_matches('=')).filter(|value| !value.is_empty())))
}

fn fits(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}
