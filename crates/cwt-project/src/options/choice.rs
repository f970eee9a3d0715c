//! What has been said about a flag, where, and which of two such choices counts.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use cwt_core::source::{Location, Source};

/// Flags that decide one thing between them, so that each overrules the others in a weaker layer.
const FAMILIES: [&[&str]; 5] = [
    &["mutate", "mutate-all"],
    &["quiet", "format"],
    &["order", "shuffle", "shuffle-seed"],
    &["ignored", "include-ignored"],
    &["show-output", "no-capture", "nocapture"],
];

#[derive(Debug, Clone)]
pub enum Origin {
    CommandLine,
    Variable(String),
    /// `Runner::default_args`
    Program,
    /// `base` is the folder that the file's paths start from.
    File {
        source: Arc<Source>,
        location: Location,
        base: PathBuf,
    },
}

#[derive(Debug, Clone)]
pub struct Choice {
    /// The flag's long name.
    pub flag: &'static str,
    /// Empty for a switch that is on. `None` puts the flag back to its default, as `--no-isolate` does.
    pub value: Option<String>,
    pub origin: Origin,
}

impl Choice {
    pub fn is_from_file(&self) -> bool {
        matches!(self.origin, Origin::File { .. })
    }

    /// Whether this gives one of these flags, and does not turn it off.
    pub fn sets(&self, flags: &[&str]) -> bool {
        self.value.is_some() && flags.contains(&self.flag)
    }

    pub fn overrules(&self, weaker: &Self) -> bool {
        let ours = self.flag;
        let theirs = weaker.flag;
        // As in libtest, a seed from elsewhere says how to shuffle.
        let takes_seed = self.sets(&["shuffle"]) && theirs == "shuffle-seed";
        ours == theirs || (!takes_seed && FAMILIES.iter().any(|all| all.contains(&ours) && all.contains(&theirs)))
    }
}

/// Where the choice was made: `--tags`, `CWT_TAGS` or `tags at .config/cwt.toml:3`.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Origin::CommandLine => write!(f, "--{}", self.flag),
            Origin::Program => write!(f, "--{} in `Runner::default_args`", self.flag),
            Origin::Variable(name) => f.write_str(name),
            Origin::File { source, location, .. } => {
                write!(f, "`{}` at {}:{}", self.flag, source.path, location.line)
            }
        }
    }
}

/// The choices of all the layers: the command line, the environment, the program and the profiles.
#[derive(Debug, Default)]
pub struct Choices {
    pub in_force: Vec<Choice>,
    pub overruled: Vec<Choice>,
}

impl Choices {
    /// Adds a layer that is weaker than all so far. Lists do not add up: the strongest layer's is the whole list.
    pub fn add_weaker(&mut self, layer: Vec<Choice>) {
        let (overruled, in_force): (Vec<_>, Vec<_>) =
            layer.into_iter().partition(|choice| self.in_force.iter().any(|stronger| stronger.overrules(choice)));
        self.in_force.extend(in_force);
        self.overruled.extend(overruled);
    }

    /// The last choice that gives this flag.
    pub fn of(&self, flag: &str) -> Option<&Choice> {
        self.in_force.iter().rfind(|choice| choice.sets(&[flag]))
    }
}
