//! Everything that differs between the two frameworks.

use std::path::Path;
use std::process::Command;

use crate::steps::Steps;

const ASYNC_CONCURRENCY: &str = "64";

// The two set-ups that the cucumber-rs book shows. As with cwt, only async steps pay for tokio.
const CUCUMBER_FUTURES_MAIN: &str = r#"fn main() {
    futures::executor::block_on(World::run(std::env::var("FEATURE_PATH").unwrap()));
}"#;
const CUCUMBER_TOKIO_MAIN: &str = r#"#[tokio::main]
async fn main() {
    World::run(std::env::var("FEATURE_PATH").unwrap()).await;
}"#;

const CUCUMBER_DEPENDENCIES: &str = r#"[features]
tokio = ["dep:tokio"]

[dependencies]
cucumber = "0.23"
futures = "0.3"
tokio = { version = "1", features = ["macros", "rt-multi-thread", "time"], optional = true }
"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    CucumberRs,
    Cwt,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::CucumberRs, Self::Cwt];

    pub fn name(self) -> &'static str {
        match self {
            Self::CucumberRs => "cucumber-rs",
            Self::Cwt => "cwt",
        }
    }

    /// The manifest's `[features]` and `[dependencies]`.
    pub fn dependencies(self, repo: &Path) -> String {
        match self {
            Self::CucumberRs => CUCUMBER_DEPENDENCIES.to_owned(),
            Self::Cwt => format!(
                r#"[features]
tokio = ["dep:tokio", "cwt-bdd/tokio"]

[dependencies]
cwt-bdd = {{ path = {} }}
tokio = {{ version = "1", features = ["time"], optional = true }}
"#,
                // A JSON string is also a TOML string.
                serde_json::Value::from(repo.to_string_lossy())
            ),
        }
    }

    /// What precedes `struct World`.
    pub fn imports_and_derive(self) -> &'static str {
        match self {
            Self::CucumberRs => {
                "use cucumber::{World as _, gherkin::Step, given, then, when};\n\n\
                 #[derive(Debug, Default, cucumber::World)]"
            }
            Self::Cwt => "use cwt::{Step, given, then, when};\n\n#[derive(Default)]",
        }
    }

    pub fn main(self, steps: Steps) -> &'static str {
        match self {
            Self::CucumberRs if steps.is_async() => CUCUMBER_TOKIO_MAIN,
            Self::CucumberRs => CUCUMBER_FUTURES_MAIN,
            Self::Cwt => "cwt::main!();",
        }
    }

    /// Tells a test binary to run `features`, a file or a folder.
    pub fn configure(self, command: &mut Command, steps: Steps, features: &Path) {
        match self {
            Self::CucumberRs => command.env("FEATURE_PATH", features),
            Self::Cwt => command.arg(features),
        };
        match (self, steps) {
            (Self::CucumberRs, Steps::Sleeping) => {
                command.args(["--concurrency", ASYNC_CONCURRENCY]);
            }
            (Self::Cwt, Steps::Sleeping) => {
                command.args(["--test-threads", ASYNC_CONCURRENCY]);
            }
            // The real suites have scenarios tagged `@ignore`, which cucumber-rs runs.
            (Self::Cwt, Steps::CatchAll) => {
                command.arg("--include-ignored");
            }
            _ => {}
        }
    }
}
