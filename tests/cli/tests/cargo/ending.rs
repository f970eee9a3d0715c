//! Ways of ending that depend on how cargo builds or starts the test.

use std::process::{Command, Stdio};

use crate::project::{Project, Ran, eventually, feature};
use crate::{cargo, checkout, locked_project, manifest, one_at_a_time, run};

const STEPS: &str = r#"
#[cwt::step("it fails")]
fn fails() {
    panic!("the reason why");
}

#[cwt::step("it hangs")]
fn hangs() {
    let file = std::fs::File::create("hung.new").unwrap();
    file.lock().unwrap();
    std::fs::rename("hung.new", "hung").unwrap();
    std::thread::sleep(std::time::Duration::from_secs(600));
}

#[cwt::step("it waits for the other test")]
fn waits() {
    std::fs::write("waiting", "").unwrap();
    while !std::path::Path::new("panicked").exists() {}
}
"#;

fn project(step: &str, more_manifest: &str, file: &str, rest: &str) -> Project {
    let rest_of_manifest = format!("[dev-dependencies]\ncwt-bdd = {{ path = {:?} }}\n\n{more_manifest}", checkout());
    locked_project()
        .and("Cargo.toml", manifest("ending", &rest_of_manifest))
        .and("src/lib.rs", "")
        .and(file, format!("{STEPS}{rest}"))
        .and("features/a.feature", feature(&[&format!("A: {step}")]))
}

/// Cargo builds tests to unwind whatever the profile says, but not examples.
#[test]
fn with_panic_abort_the_message_still_shows() {
    let _turn = one_at_a_time();
    let project = project("it fails", "[profile.dev]\npanic = \"abort\"\n", "examples/bdd.rs", "cwt::main!();");
    let ran = run(&mut cargo(&project, "run --example bdd")).warns("the reason why");
    assert_ne!(ran.code, Some(0));
    run(&mut cargo(&project, "run --example bdd -- --isolate")).exits(1).says("the reason why");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hung_step_does_not_outlive_timeout_around_cargo() {
    let _turn = one_at_a_time();
    let project = project("it hangs", "[[test]]\nname = \"bdd\"\nharness = false\n", "tests/bdd.rs", "cwt::main!();");
    run(&mut cargo(&project, "test --no-run")).exits(0);
    for mode in crate::project::MODES {
        let test = cargo(&project, &format!("test --test bdd -- {mode} --report junit:out.xml"));
        let mut timeout = project.command_for("timeout".as_ref());
        timeout.arg("600").arg(test.get_program()).args(test.get_args());
        timeout.envs(test.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let timeout = timeout.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let lock = eventually(|| std::fs::File::open(project.path("hung")).ok());
        // This signal tells `timeout` that its time is up, however slowly cargo has started.
        run(Command::new("kill").args(["-ALRM", &timeout.id().to_string()])).exits(0);
        Ran::from(timeout.wait_with_output().unwrap()).exits(124).says("the run was interrupted");
        std::fs::remove_file(project.path("hung")).unwrap();
        eventually(|| lock.try_lock().ok());
        assert!(project.read("out.xml").ends_with("</testsuites>\n"));
    }
}

#[test]
fn a_run_inside_one_test_does_not_answer_for_the_panic_of_another() {
    let _turn = one_at_a_time();
    let tests = r#"
        #[test]
        fn features() {
            assert!(cwt::Runner::new().args(["features"]).run().is_success());
        }

        struct Signal;

        impl Drop for Signal {
            fn drop(&mut self) {
                std::fs::write("panicked", "").unwrap();
            }
        }

        #[test]
        #[should_panic]
        fn other() {
            while !std::path::Path::new("waiting").exists() {}
            let _signal = Signal;
            panic!("as it should");
        }
    "#;
    let project = project("it waits for the other test", "", "tests/unit.rs", tests);
    run(&mut cargo(&project, "test --test unit -- --test-threads=2")).exits(0).says("2 passed");
}
