use cwt_test_support::TestFolder;

use crate::{ends, fails, passes, suite};

#[test]
fn a_value_stays_one_argument_and_no_shell_reads_it() {
    passes(
        r#"the variable x is a "b" | $HOME ${x} #
        I run `puppet echo ${x} 'c d' "" * '|' -${x}`
        stdout is:
        ```
        [a "b" | $HOME $${x} #]
        [c d]
        []
        [*]
        [|]
        [-${x}]
        ```"#,
    );
    fails("I run `puppet echo a | wc`", &["no shell reads the command"]);
    fails("I run `puppet echo #1`", &["starts with `#`"]);
    fails("I run `puppet echo 'a`", &["never closed"]);
    fails("I run `puppet echo ${y}`", &["`${y}` is not set"]);
    fails("I run `no-such-program`", &["there is no program `no-such-program`"]);
}

#[test]
fn a_program_has_the_scenarios_folder_home_and_environment() {
    passes(
        r#"I run `puppet pwd`
        stdout is "${dir}"
        I run `puppet env HOME`
        stdout is "${home}"
        the environment variable "A" is "at ${port}"
        I run `puppet env A`
        stdout is "at ${port}"
        a folder "x/y"
        I am in the folder "x"
        I run `puppet pwd`
        stdout is "${dir}${_}x"
        "y" exists
        "x" does not exist"#,
    );
}

#[test]
fn files_and_input_end_in_a_line_break_and_json_is_escaped() {
    passes(
        r#"the variable x is say "hi"
        a file "${home}/a/b.json" with:
        ```json
        { "x": "${x}", "y": 1 }
        ```
        the file "${home}/a/b.json" includes:
        ```json
        { "x": "say \"hi\"" }
        ```
        a file "c" with "d"
        the file "c" is "d"
        I run `puppet cat` with input:
        ```
        one
        two
        ```
        stdout contains "ne"
        stdout does not contain "three"
        I run `puppet cat`
        stdout is """#,
    );
    fails(r#"a file "../../x" with "y""#, &["is outside the scenario's"]);
    fails("a file \"x\" with \"\"\nthe file \"y\" does not contain \"z\"", &["cannot read y", "the folder has:"]);
}

#[test]
fn a_fixture_folder_is_copied() {
    let folder = TestFolder::create();
    std::fs::create_dir_all(folder.path().join("fixture/inner")).unwrap();
    std::fs::write(folder.path().join("fixture/inner/a"), "old").unwrap();
    let lines = r#"a copy of "fixture"
        the file "inner/a" is "old"
        a file "inner/a" with "new"
        a copy of "fixture/inner/a"
        the file "a" is "old""#;
    ends(&mut suite(&folder, lines), 0);
    fails(r#"a copy of "nothing""#, &["cannot copy nothing"]);
}

#[test]
fn each_check_can_fail_and_a_failure_shows_the_output() {
    passes("I run `puppet exit 3`\nit fails\nit exits with 3\nstderr is \"giving up\"");
    for check in [
        "it succeeds",
        "it exits with 2",
        "stdout contains \"giving\"",
        "stderr is \"giving\"",
        "stderr does not contain \"up\"",
        "\"a\" exists",
        "\".\" does not exist",
    ] {
        fails(&format!("I run `puppet exit 3`\n{check}"), &["$ puppet exit 3", "stderr | giving up"]);
    }
    fails("I run `puppet echo`\nit fails", &["should fail"]);
    fails("I run `puppet echo`\nstdout contains \"\"", &["would check nothing"]);
    fails("\"*.json\" does not exist", &["has no wildcards"]);
    fails("I run `puppet echo`\nstdout does not contain \"${a:int}=${a}\"", &["cannot be captured"]);
    fails("a file \"a\" with '[\"caf\\u00e9\"]'\nthe file \"a\" does not contain \"café\"", &["a contains"]);
    fails("it succeeds", &["no program has run"]);
    fails("I run `puppet flood`", &["more than 64 MiB"]);
    #[cfg(unix)]
    fails("I run `puppet abort`\nit fails", &["SIGABRT"]);
}

#[test]
fn a_program_in_the_background_is_waited_for() {
    passes(
        r#"I start `puppet hold lock`
        I wait for the line "holding as ${pid:int}"
        I run `puppet echo`
        I stop the program
        stdout is "holding as ${pid}"
        I start `puppet cat`
        I wait for the program to end
        it succeeds"#,
    );
    fails("I start `puppet exit ${port}`", &["has not opened port", "giving up"]);
    fails(
        "there is little time\nI start `puppet cat`\nI wait for the line \"x\"",
        &["has not printed a line", "0.2 s"],
    );
    fails("I start `puppet cat`\nstdout does not contain \"x\"", &["still in the background"]);
    fails(
        "I start `puppet exit 3`\nI wait for the line \"giving\"\nI wait for the line \"giving\"",
        &["has ended with"],
    );
}

#[cfg(unix)]
#[test]
fn a_signal_reaches_the_program_and_a_crash_fails_the_scenario() {
    passes(
        r#"I start `sh -c 'trap "echo hup; exit 4" HUP; echo ready; while :; do sleep 0.01; done'`
        I wait for the line "ready"
        I send SIGHUP to the program
        I wait for the program to end
        it exits with 4
        stdout contains "hup""#,
    );
    passes("I start `printf ready`\nI wait for the line \"ready\"");
    let crashes = r#"I start `sh -c 'trap "kill -SEGV $$" TERM; echo ready; while :; do sleep 0.01; done'`"#;
    fails(&format!("{crashes}\nI wait for the line \"ready\"\nI stop the program"), &["has crashed"]);
    // The second program ends once the first is a zombie.
    let lines = r#"I start `sh -c 'echo $$ > pid; echo ready; exit 3'`
        I run `sh -c 'until [ -s pid ] && ps -o stat= -p $(cat pid) | grep -q Z; do sleep 0.01; done'`"#;
    fails(lines, &["has ended in the background", "stdout | ready"]);
    let updating = format!("{lines}\nstdout is:\n```\nold\n```");
    assert!(ends(suite(&TestFolder::create(), &updating).arg("--update"), 1).contains("an after-hook of its scenario"));
}

#[test]
fn a_command_in_quotes_is_pointed_to_backticks() {
    let printed = ends(&mut suite(&TestFolder::create(), "I run \"puppet echo\""), 1);
    assert!(printed.contains("I run `"), "{printed}");
}

#[test]
fn an_update_keeps_patterns_and_writes_variables() {
    let folder = TestFolder::create();
    let lines = |word| {
        format!("I run `puppet echo ${{port}} ${{dir}}/new`\nstdout is:\n```\n[${{_:int}}]\n[${{dir}}/{word}]\n```")
    };
    ends(suite(&folder, &lines("old")).arg("--update"), 1);
    assert!(
        std::fs::read_to_string(folder.path().join("a.feature")).unwrap().ends_with("[${_:int}]\n[${dir}/new]\n```\n")
    );
}
