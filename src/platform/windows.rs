#![expect(unsafe_code, reason = "the standard library has no SetStdHandle")]

use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, IntoRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;

const STD_INPUT_HANDLE: u32 = -10_i32 as u32;
const STD_OUTPUT_HANDLE: u32 = -11_i32 as u32;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetStdHandle(stream: u32, handle: RawHandle) -> i32;
}

pub fn take_stdout() -> io::Result<File> {
    io::stdout().flush()?;
    replace(STD_OUTPUT_HANDLE, &io::stdout(), &io::stderr())
}

pub fn restore_stdout(real: &File) -> io::Result<()> {
    io::stdout().flush()?;
    replace(STD_OUTPUT_HANDLE, &io::stdout(), real).map(drop)
}

/// Only the standard library's own handle writes text to a console correctly, so the lock stays.
pub fn unlocked(stream: impl Write + Send + 'static) -> Box<dyn Write + Send> {
    Box::new(stream)
}

pub fn take_stdin() -> io::Result<File> {
    replace(STD_INPUT_HANDLE, &io::stdin(), &File::open("NUL")?)
}

fn replace(number: u32, stream: &impl AsHandle, substitute: &impl AsHandle) -> io::Result<File> {
    let real = stream.as_handle().try_clone_to_owned()?;
    let substitute = substitute.as_handle().try_clone_to_owned()?.into_raw_handle();
    // SAFETY: the handle is open, and nothing else owns it, so it stays open.
    match unsafe { SetStdHandle(number, substitute) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(real.into()),
    }
}

/// `process::exit` calls no handlers here. `--isolate` still catches it.
pub fn at_exit(_: extern "C" fn()) {}

/// This keeps the console's Ctrl-C from the worker, so that it can clean up when told to.
pub fn own_group(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// The caller ends the worker itself. What the worker has started lives on.
pub fn kill_group(_: u32) {}
