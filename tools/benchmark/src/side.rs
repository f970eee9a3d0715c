//! Everything that differs between the frameworks.

use std::path::Path;
use std::process::Command;

use crate::steps::Steps;
use crate::summary::Counts;

// The two set-ups that the cucumber-rs book shows. As with cwt, only steps that sleep pay for tokio.
const CUCUMBER_FUTURES_MAIN: &str = r#"fn main() {
    futures::executor::block_on(World::run(std::env::var("FEATURE_PATH").unwrap()));
}"#;
const CUCUMBER_TOKIO_MAIN: &str = r#"#[tokio::main]
async fn main() {
    World::run(std::env::var("FEATURE_PATH").unwrap()).await;
}"#;

// Both the console and a file, as cwt writes.
const CUCUMBER_REPORTING_MAIN: &str = r#"fn main() {
    use cucumber::{WriterExt as _, writer};
    let features = std::env::var("FEATURE_PATH").unwrap();
    let flags = std::env::var("FLAGS").unwrap();
    let (kind, file) = flags.strip_prefix("--report=").unwrap().split_once(':').unwrap();
    let file = std::io::BufWriter::new(std::fs::File::create(file).unwrap());
    let console = writer::Basic::raw(std::io::stdout(), writer::Coloring::Never, 0).summarized();
    if kind == "junit" {
        let both = console.tee::<World, _>(writer::JUnit::for_tee(file, 0)).normalized();
        futures::executor::block_on(World::cucumber().with_writer(both).run_and_exit(features));
    } else {
        let both = console.tee::<World, _>(writer::Json::for_tee(file)).normalized();
        futures::executor::block_on(World::cucumber().with_writer(both).run_and_exit(features));
    }
}"#;

const CUCUMBER_DEPENDENCIES: &str = r#"[features]
reports = ["cucumber/output-json", "cucumber/output-junit"]
tokio = ["dep:tokio"]

[dependencies]
cucumber = "0.23"
futures = "0.3"
tokio = { version = "1", features = ["macros", "rt-multi-thread", "time"], optional = true }
"#;

const RSTEST_DEPENDENCIES: &str = r#"[dependencies]
rstest = "0.26"
rstest-bdd = "0.6"
rstest-bdd-harness = "0.6"
rstest-bdd-macros = "0.6"
"#;

// rstest-bdd compiles each scenario into a test, so its binary runs one suite only.
const RSTEST_MAIN: &str = r#"#[rstest::fixture]
fn world() -> World {
    World::default()
}

rstest_bdd_macros::scenarios!("features/mixed-1000", fixtures = [world: World]);"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    CucumberRs,
    RstestBdd,
    Cwt,
    /// cwt from another checkout, such as that of the last release.
    OtherCwt,
}

impl Side {
    pub const USUAL: [Self; 3] = [Self::CucumberRs, Self::RstestBdd, Self::Cwt];

    pub fn name(self) -> &'static str {
        match self {
            Self::CucumberRs => "cucumber-rs",
            Self::RstestBdd => "rstest-bdd",
            Self::Cwt => "cwt",
            Self::OtherCwt => "other-cwt",
        }
    }

    /// Whether this side's package has a test binary with these steps.
    pub fn has(self, steps: Steps) -> bool {
        match self {
            Self::CucumberRs => !matches!(steps, Steps::LooseRegexes | Steps::Blocking | Steps::Attaching),
            Self::RstestBdd => steps == Steps::Editable,
            Self::Cwt | Self::OtherCwt => true,
        }
    }

    pub fn uses_libtest(self) -> bool {
        self == Self::RstestBdd
    }

    /// What a run that passed everything says of itself, given the end of its output.
    pub fn passed(self, output: &str) -> Option<Counts> {
        if self.uses_libtest() { Counts::all_tests_passed(output) } else { Counts::all_passed(output) }
    }

    /// The manifest's `[features]` and `[dependencies]`.
    pub fn dependencies(self, repo: &Path) -> String {
        match self {
            Self::CucumberRs => CUCUMBER_DEPENDENCIES.to_owned(),
            Self::RstestBdd => RSTEST_DEPENDENCIES.to_owned(),
            Self::Cwt | Self::OtherCwt => format!(
                r#"[features]
reports = []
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
            Self::RstestBdd => "use rstest_bdd_macros::{given, then, when};\n\n#[derive(Default)]",
            Self::Cwt | Self::OtherCwt => "use cwt::{Step, given, then, when};\n\n#[derive(Default)]",
        }
    }

    pub fn main(self, steps: Steps) -> &'static str {
        match self {
            Self::CucumberRs if steps == Steps::Sleeping => CUCUMBER_TOKIO_MAIN,
            Self::CucumberRs if steps == Steps::Reporting => CUCUMBER_REPORTING_MAIN,
            Self::CucumberRs => CUCUMBER_FUTURES_MAIN,
            Self::RstestBdd => RSTEST_MAIN,
            Self::Cwt | Self::OtherCwt => "cwt::main!();",
        }
    }

    /// Tells a test binary to run `features`, a file or a folder. `flags` are as cwt takes them.
    pub fn configure(self, command: &mut Command, steps: Steps, features: &Path, flags: &[&str]) {
        match self {
            Self::CucumberRs => command.env("FEATURE_PATH", features).env("FLAGS", flags.join(" ")),
            Self::RstestBdd => command,
            // The real suites have scenarios tagged `@ignore`, which cucumber-rs runs.
            Self::Cwt | Self::OtherCwt if steps == Steps::CatchAll => {
                command.arg(features).arg("--include-ignored").args(flags)
            }
            Self::Cwt | Self::OtherCwt => command.arg(features).args(flags),
        };
    }
}
