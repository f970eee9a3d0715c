//! The steps that run programs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpStream};
use std::time::{Duration, Instant};

use cwt::{DocString, Vars, given, when};

use super::files::content_of;
use super::program::{Mode, Program};
use super::signal::Signal;
use super::state::Cli;
use crate::{Result, checks};

// A cell of Examples may bring in a line break, which `{}` does not match.
cwt::parameter!(String, name = "cli command", regex = r"[\s\S]+", description = "A program and its arguments");

const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// `Given the environment variable "NAME" is "VALUE"`, for the programs that start from now on.
#[given("the environment variable {string} is {string}")]
pub fn set_env(cli: &mut Cli, vars: &Vars, name: &str, value: &str) {
    cli.set_env(name, vars.expand(value));
}

/// ``When I run `COMMAND` ``, to its end. Any exit status passes this step, but a crash does not.
#[when("I run `{cli command}`")]
pub fn run(cli: &mut Cli, vars: &Vars, command: &str) -> Result {
    run_to_end(cli, vars, command, None)
}

/// ``When I run `COMMAND` with input:``, which is the doc string and a line break.
#[when("I run `{cli command}` with input:")]
pub fn run_with_input(cli: &mut Cli, vars: &Vars, command: &str, input: &DocString) -> Result {
    run_to_end(cli, vars, command, Some(content_of(input, vars)))
}

fn run_to_end(cli: &mut Cli, vars: &Vars, command: &str, input: Option<String>) -> Result {
    let position = cli.spawn(command, vars, Mode::Foreground(input))?;
    cli.ended = Some(position);
    cli.programs[position].wait()
}

/// ``Given I start `COMMAND` ``, in the background. If the command has `${port}`, this waits until that takes connections.
#[given("I start `{cli command}`")]
pub fn start(cli: &mut Cli, vars: &Vars, command: &str) -> Result {
    cli.spawn(command, vars, Mode::Background)?;
    if command.contains("${port}") { wait_for_port(cli, vars, "${port}") } else { Ok(()) }
}

/// `When I wait for port ${port}`, until it takes connections on this machine.
#[when("I wait for port {word}")]
pub fn wait_for_port(cli: &mut Cli, vars: &Vars, port: &str) -> Result {
    let port = vars.expand(port);
    let number: u16 = port.parse().map_err(|_| format!("`{port}` is not the number of a port"))?;
    let addresses: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let is_open = |address| TcpStream::connect_timeout(&(address, number).into(), 2 * LONGEST_PAUSE).is_ok();
    wait_until(cli, &format!("opened port {port}"), |_| addresses.into_iter().any(is_open))
}

/// `When I wait for the line "TEXT"`, until the program in the background prints a line that contains it, on either
/// stream. The next wait goes on from there.
#[when("I wait for the line {string}")]
pub fn wait_for_line(cli: &mut Cli, vars: &mut Vars, text: &str) -> Result {
    // A mistake in the pattern must not wait for the first line.
    checks::contains(text, &mut vars.clone(), "");
    let start = Instant::now();
    let timeout = cli.timeout;
    wait_until(cli, &format!("printed a line with {text:?}"), |program| {
        let has_ended = program.status().is_ok();
        let lines =
            std::iter::from_fn(|| program.stdout.next_line(has_ended).or_else(|| program.stderr.next_line(has_ended)));
        lines.take_while(|_| start.elapsed() < timeout).any(|line| checks::contains(text, vars, &line))
    })
}

/// `When I send SIGHUP to the program`, which is the last one in the background.
#[when("I send {cli signal} to the program")]
pub fn send_signal(cli: &mut Cli, signal: Signal) -> Result {
    let position = cli.in_background()?;
    cli.programs[position].signal(signal)
}

/// `When I stop the program` sends it `SIGTERM`, or on Windows `SIGKILL`, and waits for its end.
#[when("I stop the program")]
pub fn stop(cli: &mut Cli) -> Result {
    send_signal(cli, if cfg!(windows) { Signal::Kill } else { Signal::Term })?;
    wait_for_end(cli)
}

/// `When I wait for the program to end`. After that, the checks of status and output are about this program.
#[when("I wait for the program to end")]
pub fn wait_for_end(cli: &mut Cli) -> Result {
    let position = cli.in_background()?;
    cli.programs[position].close_input();
    wait_until(cli, "ended", |program| program.status().is_ok())?;
    cli.ended = Some(position);
    cli.programs[position].wait()
}

/// Waits for something that the program in the background is to do, and gives up as soon as it has ended.
fn wait_until(cli: &mut Cli, event: &str, mut is_done: impl FnMut(&mut Program) -> bool) -> Result {
    let position = cli.in_background()?;
    let program = &mut cli.programs[position];
    let start = Instant::now();
    loop {
        let status = program.poll()?;
        match (is_done(program), status) {
            (true, _) => return Ok(()),
            // The runner says why the step has failed.
            _ if program.is_cancelled() => return Ok(()),
            (_, Some(status)) => {
                return Err(format!("`{}` has ended with {status}, and has not {event}", program.line).into());
            }
            _ if start.elapsed() > cli.timeout => {
                return Err(format!("`{}` has not {event} after {} s", program.line, cli.timeout.as_secs_f64()).into());
            }
            // The pauses grow, so that a quick program is not kept waiting. The core is the program's meanwhile.
            _ => std::thread::sleep((start.elapsed() / 4).clamp(Duration::from_micros(500), LONGEST_PAUSE)),
        }
    }
}
