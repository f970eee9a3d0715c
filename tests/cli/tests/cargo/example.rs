//! The workspace example, on a real PostgreSQL, in each way that it can be run.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::project::{Project, eventually};
use crate::{TOOL, cargo, checkout, one_at_a_time, run};

/// The library's four in each of two suites, the program's three and the service's four.
const SCENARIOS: usize = 15;
const SCENARIOS_WITH_A_DATABASE: usize = 4;

const JUNIT: &str = "target/cwt/junit.xml";
const MESSAGES: &str = "target/cwt/messages.ndjson";

/// A copy, so that it can be broken.
fn example() -> Project {
    let project = Project::empty();
    let source = checkout().join("examples/workspace");
    let files = run(Command::new("git").args(["ls-files", "-co", "--exclude-standard"]).current_dir(&source)).exits(0);
    for file in files.stdout.lines() {
        project.write(file, std::fs::read(source.join(file)).unwrap());
    }
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml").replace("\"../..", format!("{:?}", checkout()).trim_end_matches('"')),
    );
    // If we are root, the server runs as another user, who must get to its folder.
    std::fs::create_dir(project.path("tmp")).unwrap();
    for folder in ["", "tmp"] {
        std::fs::set_permissions(project.path(folder), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project
}

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = cargo(project, &format!("{arguments} --locked --workspace --no-fail-fast"));
    command.env("CWT_PROFILE", "ci").env("TMPDIR", project.path("tmp"));
    command
}

/// Checks that the run's scenarios have shared one server, and that nothing is left of any. Gives their number.
#[track_caller]
fn databases_on_one_server(project: &Project) -> usize {
    let body = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        let (name, server) = message["attachment"]["body"].as_str()?.strip_prefix("database ")?.split_once(" at ")?;
        Some((name.to_owned(), server.to_owned()))
    };
    let (names, servers): (BTreeSet<_>, BTreeSet<_>) = project.read(MESSAGES).lines().filter_map(body).unzip();
    assert_eq!(servers.len(), 1, "{servers:?}");
    assert!(servers.iter().all(|server| Path::new(server).starts_with(project.path("tmp"))), "{servers:?}");

    // Under nextest, the server stops just after the command has ended.
    eventually(|| project.path("tmp").read_dir().unwrap().next().is_none().then_some(()));
    let is_running = || run(Command::new("ps").args(["-Aww", "-o", "args="])).stdout.contains(servers.first().unwrap());
    eventually(|| (!is_running()).then_some(()));
    names.len()
}

#[track_caller]
fn assert_report(project: &Project, failures: usize) {
    let report = project.read(JUNIT);
    let count = |element: &str| report.matches(&format!("<{element} ")).count();
    assert_eq!([count("testcase"), count("failure"), count("error")], [SCENARIOS, failures, 0], "{report}");
    let totals = report.lines().find(|line| line.contains("<testsuites")).unwrap();
    assert!(totals.contains(&format!(" failures=\"{failures}\"")), "{totals}");
    for member in ["split::dividing::", "split::dealing::", "split-cli::", "split-service::"] {
        assert!(report.contains(&format!("name=\"{member}")), "no {member} in {report}");
    }
    std::fs::remove_file(project.path(JUNIT)).unwrap();
}

/// Runs the example in each way, and expects this many scenarios to fail.
fn run_each_way(project: &Project, failures: usize) {
    for (arguments, isolate, failure_code) in [("test", "0", 101), ("test", "1", 101), ("nextest run", "0", 100)] {
        run(command(project, arguments).env("CWT_ISOLATE", isolate)).exits(if failures > 0 { failure_code } else { 0 });
        assert_eq!(databases_on_one_server(project), SCENARIOS_WITH_A_DATABASE);
        assert_report(project, failures);
    }

    let mut databases = 0;
    for part in [1, 2] {
        run(command(project, "test").env("CWT_SHARD", format!("{part}/2")));
        databases += databases_on_one_server(project);
        std::fs::rename(project.path(MESSAGES), project.path(&format!("shard-{part}.ndjson"))).unwrap();
    }
    assert_eq!(databases, SCENARIOS_WITH_A_DATABASE);
    let merge = format!("cwt report shard-1.ndjson shard-2.ndjson --report junit:{JUNIT}");
    run(project.command_for(&TOOL).args(merge.split(' '))).exits(i32::from(failures > 0));
    assert_report(project, failures);
}

#[test]
fn each_way_has_one_server_and_one_true_report() {
    let _turn = one_at_a_time();
    let project = example();
    run_each_way(&project, 0);
    run(command(&project, "test").envs([("CWT_MUTATE", "1"), ("CWT_DENY_WARNINGS", "1")])).exits(0).says(" proved)");

    // A member that passes runs after the one that fails.
    project.write("cli/features/program.feature", project.read("cli/features/program.feature").replace("34", "35"));
    run_each_way(&project, 1);
}
