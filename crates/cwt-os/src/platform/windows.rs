#![expect(
    unsafe_code,
    reason = "the standard library has no job objects, CPU times, exit callbacks or ways to replace a stream"
)]

use std::ffi::c_void;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::null;
use std::sync::OnceLock;
use std::time::Duration;

use libc::c_int;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Storage::FileSystem::WriteFile;
use windows_sys::Win32::System::Console::{
    GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, FlsAlloc, FlsSetValue, GetCurrentProcess, GetSystemTimes, TerminateProcess,
};

use super::flush::{flush_stdout, flush_stdout_if_free};

/// Whether the other threads still run when the handler of [`at_exit`] is called.
///
/// `ExitProcess` ends all other threads before it calls anything.
pub const THREADS_OUTLIVE_EXIT: bool = false;

/// A standard stream, as Windows and as the C library know it.
const STDIN: (u32, c_int) = (STD_INPUT_HANDLE, 0);
const STDOUT: (u32, c_int) = (STD_OUTPUT_HANDLE, 1);

/// Gives the real standard output, and sends what is printed from now on to standard error.
pub fn take_stdout() -> io::Result<File> {
    flush_stdout();
    replace(STDOUT, &io::stdout(), &io::stderr())
}

/// Undoes [`take_stdout`].
pub fn restore_stdout(real: &File) -> io::Result<()> {
    // What a step has printed without a line break must not follow the report.
    flush_stdout_if_free();
    replace(STDOUT, &io::stdout(), real).map(drop)
}

/// A way to write to a standard stream that a blocked step cannot hold up.
///
/// Only the standard library's own handle writes text to a console correctly, so there the lock stays.
pub fn unlocked(stream: impl AsHandle + io::IsTerminal + Write + Send + 'static) -> Box<dyn Write + Send> {
    match stream.as_handle().try_clone_to_owned() {
        Ok(duplicate) if !stream.is_terminal() => Box::new(File::from(duplicate)),
        _ => Box::new(stream),
    }
}

/// Gives the real standard input, and leaves an empty one in its place.
pub fn take_stdin() -> io::Result<File> {
    replace(STDIN, &io::stdin(), &File::open("NUL")?)
}

/// Going through the C library moves `printf` too. It also closes the stream's first handle, which
/// every process that a step starts would inherit. The copy that is given back is not inherited.
fn replace((number, descriptor): (u32, c_int), stream: &impl AsHandle, substitute: &impl AsHandle) -> io::Result<File> {
    let real = stream.as_handle().try_clone_to_owned()?;
    let substitute = substitute.as_handle().try_clone_to_owned()?.into_raw_handle();
    // SAFETY: the new descriptor owns the substitute, and is closed once. The handle that Windows is
    // given belongs to the standard descriptor, which stays open.
    let is_done = unsafe {
        let opened = libc::open_osfhandle(substitute as isize, 0);
        opened >= 0
            && libc::dup2(opened, descriptor) >= 0
            && libc::close(opened) == 0
            && SetStdHandle(number, libc::get_osfhandle(descriptor) as _) != 0
    };
    if is_done { Ok(real.into()) } else { Err(io::Error::last_os_error()) }
}

/// Gives how many files the process may have open at once. It may have millions of handles.
pub fn raise_open_files_limit() -> usize {
    usize::MAX
}

/// The CPU time of the whole machine, since Windows does not add up that of a process's children. Only the difference of two
/// calls has a meaning.
pub fn cpu_time() -> Duration {
    let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
    // SAFETY: the call only fills in the three values.
    unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) };
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    // A tick is 100 ns, and the kernel's time includes the idle time.
    Duration::from_micros((ticks(kernel) + ticks(user)).saturating_sub(ticks(idle)) / 10)
}

/// Makes a new file readable by its owner alone.
///
/// The folder for temporary files is the user's own.
pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

/// Makes a new file fit to be renamed over an old one, by giving it that one's owner, group and permissions.
///
/// The standard library can read neither a file's owner nor its hard links here, so this always fails.
pub fn stand_in_for(_: &File, _: &std::fs::Metadata) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Creates a folder that only its owner can read, and refuses an existing one that others can.
///
/// Only the folder for temporary files is known to be the user's own.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    if !path.starts_with(std::env::temp_dir()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "others may be able to read it"));
    }
    std::fs::create_dir_all(path)
}

/// Whether this is a folder that only this user can read.
pub fn is_private_folder(path: &Path) -> bool {
    path.starts_with(std::env::temp_dir()) && path.is_dir()
}

/// The signals that ask the process to end, besides Ctrl-C.
pub fn termination_signals() -> Vec<c_int> {
    vec![signal_hook::consts::SIGTERM, signal_hook::consts::SIGBREAK]
}

static EXIT_HANDLER: OnceLock<extern "C" fn()> = OnceLock::new();

/// `process::exit` calls no `atexit` handler here, but the loader calls the functions in this section.
#[used]
#[unsafe(link_section = ".CRT$XLC")]
static LOADER_CALLBACK: extern "system" fn(*mut c_void, u32, *mut c_void) = on_loader_event;

/// Wine leaves out that call at the exit. It does clean up the exiting thread's fiber-local values, so each thread has one.
static FIBER_SLOT: OnceLock<u32> = OnceLock::new();

#[cfg_attr(target_arch = "x86", link(name = "ntdll", kind = "raw-dylib", import_name_type = "undecorated"))]
#[cfg_attr(not(target_arch = "x86"), link(name = "ntdll", kind = "raw-dylib"))]
unsafe extern "system" {
    safe fn RtlDllShutdownInProgress() -> u8;
}

extern "system" fn on_loader_event(_: *mut c_void, event: u32, _: *mut c_void) {
    const PROCESS_DETACH: u32 = 0;
    const THREAD_ATTACH: u32 = 2;
    match (event, EXIT_HANDLER.get()) {
        (PROCESS_DETACH, Some(handler)) => handler(),
        (THREAD_ATTACH, _) => fill_fiber_slot(),
        _ => {}
    }
}

fn fill_fiber_slot() {
    if let Some(slot) = FIBER_SLOT.get() {
        // SAFETY: the slot is ours, and its value is never read. It only must not be null.
        unsafe { FlsSetValue(*slot, std::ptr::dangling::<u8>().cast()) };
    }
}

extern "system" fn on_fiber_end(_: *const c_void) {
    if let Some(handler) = EXIT_HANDLER.get().filter(|_| RtlDllShutdownInProgress() != 0) {
        handler();
    }
}

/// Has the handler called when code in this process calls `exit`.
pub fn at_exit(handler: extern "C" fn()) {
    // The linker keeps only what is used.
    std::hint::black_box(&LOADER_CALLBACK);
    EXIT_HANDLER.get_or_init(|| handler);
    // SAFETY: the callback lives as long as the program.
    FIBER_SLOT.get_or_init(|| unsafe { FlsAlloc(Some(on_fiber_end)) });
    fill_fiber_slot();
}

/// Lets the handler of [`at_exit`] end the process with another status.
///
/// It takes no lock, since a thread that has been ended may have held any.
pub fn fail_exit(message: &str, status: i32) {
    // SAFETY: the pointer and the length are those of the message, and the handles need no closing.
    unsafe {
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), message.as_ptr(), message.len() as u32, &mut 0, std::ptr::null_mut());
        TerminateProcess(GetCurrentProcess(), status as u32);
    }
}

/// A child process and all that it starts.
///
/// A job object. Windows ends its processes also when this process dies and the handle is closed.
pub struct ProcessGroup(OwnedHandle);

/// Starts a process that can be killed along with all that it starts.
///
/// A group of its own keeps the console's Ctrl-C from the worker, so that it can clean up when told to.
pub fn spawn_group(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: a handle that is not null is new and has no other owner, and the size is that of `limits`.
    let job = unsafe {
        let job = CreateJobObjectW(null(), null());
        let size = size_of_val(&limits) as u32;
        if job.is_null()
            || SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size) == 0
        {
            return Err(io::Error::last_os_error());
        }
        OwnedHandle::from_raw_handle(job)
    };
    let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
    // SAFETY: both handles are open.
    if unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
        let error = io::Error::last_os_error();
        child.kill()?;
        return Err(error);
    }
    Ok((child, ProcessGroup(job)))
}

impl ProcessGroup {
    /// Kills every process in it.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Kills this process, which [`spawn_group`] has started, and all that it has started.
///
/// The death of the parent has closed the job, which does this.
pub fn kill_own_group() {}

/// The processes that this one starts. Windows has no need of it: it sends Ctrl-C and the closing of a console to all
/// the processes on that console.
pub struct Descendants;

impl Descendants {
    /// Those that are started from now on.
    pub fn from_now_on() -> Self {
        Self
    }

    /// Does nothing here.
    pub fn kill(self) {}
}
