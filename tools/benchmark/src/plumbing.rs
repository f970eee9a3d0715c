//! Times the ready-made steps beside trycmd and Hurl, on the same commands and requests with the same checks.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::figures::{Figures, Unit, median};
use crate::files::write_if_changed;
use crate::package::{Package, Profile};

/// Each is a scenario of cwt's, and a file of the peer's. All three tools run those in parallel.
const CASES: usize = 200;
const CALLS_IN_A_CASE: usize = 5;

#[derive(Clone, Copy)]
pub enum Job {
    Commands,
    Requests,
}

const PROGRAM: &str = r#"fn main() {
    println!("process {} greets {}", std::process::id(), std::env::args().nth(1).unwrap());
}"#;
const WITH_CWT: &str = "use cwt_steps as _;\ncwt::main!();";
const WITH_TRYCMD: &str = r#"fn main() {
    trycmd::TestCases::new().case("commands/*.trycmd");
}"#;

impl Job {
    fn folder(self) -> &'static str {
        match self {
            Self::Commands => "commands",
            Self::Requests => "requests",
        }
    }

    /// One call and its checks, in Gherkin and in the peer's format.
    fn call(self, number: usize, url: &str) -> (String, String) {
        match self {
            Self::Commands => (
                format!(
                    "When I run `greet {number}`\nThen it succeeds\nAnd stderr is \"\"\n\
                     And stdout is \"process ${{_}} greets {number}\"\n"
                ),
                format!("```\n$ greet {number}\nprocess [..] greets {number}\n\n```\n"),
            ),
            Self::Requests => (
                format!(
                    "When I send GET \"{url}/{number}\"\nThen the status is 200\nAnd the response includes:\n\
                     ```\n{{ \"id\": {number}, \"name\": \"tea\", \"stock\": ${{_:int}} }}\n```\n"
                ),
                format!(
                    "GET {url}/{number}\nHTTP 200\n[Asserts]\njsonpath \"$.id\" == {number}\n\
                     jsonpath \"$.name\" == \"tea\"\njsonpath \"$.stock\" isInteger\n\n"
                ),
            ),
        }
    }

    fn write_cases(self, root: &Path, url: &str) -> Result<()> {
        let mut feature = "Feature: Calls\n".to_owned();
        for case in 0..CASES {
            let calls = (0..CALLS_IN_A_CASE).map(|call| self.call(case * CALLS_IN_A_CASE + call, url));
            let (steps, of_peer): (String, String) = calls.unzip();
            feature += &format!("Scenario: {case}\n{steps}");
            let ending = if matches!(self, Self::Commands) { "trycmd" } else { "hurl" };
            write_if_changed(&root.join(format!("{}/{case}.{ending}", self.folder())), of_peer)?;
            if matches!(self, Self::Commands) {
                // This has trycmd give the case a temporary folder, as cwt gives each scenario.
                std::fs::create_dir_all(root.join(format!("commands/{case}.out")))?;
            }
        }
        write_if_changed(&root.join(self.folder()).join("calls.feature"), feature)
    }
}

pub fn measure(cwt: &Package, repo: &Path, job: Job, profile: Profile, runs: usize) -> Result<Figures> {
    let package = Package { side: cwt.side, root: cwt.root.with_file_name("plumbing") };
    job.write_cases(&package.root, &serve()?)?;
    write_package(&package.root, repo)?;
    let mut own = test_program(&package, "with_cwt", profile)?;
    own.arg(format!("{}/calls.feature", job.folder()));
    let (name, mut peer, proof) = match job {
        Job::Commands => {
            ("trycmd", test_program(&package, "with_trycmd", profile)?, (" ... ok", CASES * CALLS_IN_A_CASE))
        }
        Job::Requests => {
            let mut hurl = package.command("hurl");
            hurl.args(["--test", "--noproxy", "*", job.folder()]);
            ("Hurl", hurl, ("Success ", CASES))
        }
    };
    let mut times = Vec::new();
    let mut other_times = Vec::new();
    for _ in 0..runs {
        other_times
            .push(time(&mut peer, &package.root, proof).with_context(|| format!("{name} must be on PATH, and pass"))?);
        times.push(time(&mut own, &package.root, (&format!("{CASES} Scenarios ({CASES} passed)"), 1))?);
    }
    Ok(Figures { baseline: median(other_times).map(|time| (name, time)), ..Figures::of_cwt(Unit::Seconds, times) })
}

fn write_package(root: &Path, repo: &Path) -> Result<()> {
    // A JSON string is also a TOML string.
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy());
    let mut manifest = format!(
        "[package]\nname = \"greet\"\nedition = \"2024\"\n\n[workspace]\n\n[dev-dependencies]\n\
         cwt-bdd = {{ path = {} }}\ncwt-steps = {{ path = {} }}\ntrycmd = \"1\"\n",
        quoted(repo),
        quoted(&repo.join("cwt-steps")),
    );
    for (name, source) in [("with_cwt", WITH_CWT), ("with_trycmd", WITH_TRYCMD)] {
        manifest += &format!("\n[[test]]\nname = \"{name}\"\nharness = false\n");
        write_if_changed(&root.join(format!("tests/{name}.rs")), source)?;
    }
    write_if_changed(&root.join("src/main.rs"), PROGRAM)?;
    write_if_changed(&root.join("Cargo.toml"), manifest)
}

/// Builds a test, and gives the command that runs it as cargo would.
fn test_program(package: &Package, name: &str, profile: Profile) -> Result<Command> {
    let mut cargo = package.command("cargo");
    cargo.args(["test", "--no-run", "--quiet", "--message-format=json-render-diagnostics", "--test", name]);
    cargo.args((profile == Profile::Release).then_some("--release"));
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`{name}` does not build");
    let built = |target: &str| {
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
        let mut own = messages.filter(|message| message["target"]["name"] == target);
        own.find_map(|message| message["executable"].as_str().map(PathBuf::from)).context("cargo named no executable")
    };
    let mut command = package.command(built(name)?);
    command.env("CARGO_MANIFEST_DIR", &package.root).env("CARGO_BIN_EXE_greet", built("greet")?);
    Ok(command)
}

/// The output must have this text at least that often, so that a run of nothing is not timed.
fn time(command: &mut Command, root: &Path, (text, count): (&str, usize)) -> Result<f64> {
    let path = root.join("output");
    let log = File::create(&path)?;
    command.stdout(log.try_clone()?).stderr(log);
    let start = Instant::now();
    let status = command.status()?;
    let seconds = start.elapsed().as_secs_f64();
    let has_passed = status.success() && std::fs::read_to_string(&path)?.matches(text).count() >= count;
    ensure!(has_passed, "not all has passed; see {}", path.display());
    Ok(seconds)
}

/// Starts a server that costs next to nothing, and gives its URL.
fn serve() -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            std::thread::spawn(move || answer(&connection));
        }
    });
    Ok(url)
}

fn answer(mut connection: &TcpStream) -> io::Result<()> {
    let mut id = String::new();
    for line in BufReader::new(connection).lines() {
        let line = line?;
        if let Some(path) = line.strip_prefix("GET /") {
            id = path.replace(" HTTP/1.1", "");
        } else if line.is_empty() {
            let body = format!(r#"{{"id":{id},"name":"tea","stock":12,"tags":["green","loose"]}}"#);
            let head = format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
            connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
        }
    }
    Ok(())
}
