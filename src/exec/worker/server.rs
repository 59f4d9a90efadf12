//! The worker process: it loads each object, calls `entry`, and forks a checkpoint process.
//!
//! Only one thread runs at a time, which makes `fork` and access to the runtime's globals sound.

use super::protocol::{Channel, EffectsKind, Reply, Request, WORKER_NAME};
use super::repl_channel::{REPL_CHANNEL, get_repl_channel};
use super::runtime_ffi::{EntryFunction, RuntimeError};
use super::{file_routing, heap_reader, runtime_ffi, speculative_stop, syscall_filter};
use crate::compiler::frontend::ValueFormat;
use crate::compiler::runtime_abi;
use crate::exec::VariableLocation;
use crate::system::ReadResult;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::{SigHandler, Signal, signal};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork};
use std::borrow::Cow;
use std::error::Error;
use std::ffi::{CStr, CString, OsStr, c_char, c_long, c_void};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::time::Instant;
use std::{env, io, mem};

/// The socket is moved to this descriptor or above, so that a program's files are numbered as in an executable.
const MIN_SOCKET_DESCRIPTOR: RawFd = 60;

/// If this process was started as a worker, serves requests and never returns.
pub fn serve_if_worker() {
    let mut arguments = env::args_os();
    if arguments.next().is_none_or(|name| name != WORKER_NAME) {
        return;
    }
    let Some(socket) = arguments.next().and_then(|number| number.to_str()?.parse::<RawFd>().ok()) else {
        return;
    };
    // SAFETY: the REPL passed this descriptor open, and nothing else in this process owns it.
    let inherited = unsafe { OwnedFd::from_raw_fd(socket) };
    REPL_CHANNEL.get_or_init(move || {
        match fcntl(&inherited, FcntlArg::F_DUPFD_CLOEXEC(MIN_SOCKET_DESCRIPTOR)) {
            // SAFETY: `fcntl` has just created this descriptor, so nothing else owns it.
            Ok(moved) => unsafe { OwnedFd::from_raw_fd(moved) }.into(),
            Err(_) => inherited.into(),
        }
    });
    // The loop ends only on a socket error, which cannot be reported.
    let _ = serve_requests();
    exit_worker()
}

fn exit_worker() -> ! {
    // SAFETY: `_exit` has no preconditions. Unlike `exit`, it runs no exit handlers inherited through `fork`.
    unsafe { libc::_exit(0) }
}

fn serve_requests() -> io::Result<()> {
    let mut in_session = false;
    let mut is_checkpoint = true;
    let mut children = Vec::new();
    loop {
        let (request, _) = get_repl_channel().receive()?;
        if !matches!(request, Request::ForkToTrace) && mem::take(&mut is_checkpoint) {
            activate_worker()?;
        }
        match request {
            Request::Configure { in_session: session, heap_limit } => {
                in_session = session;
                configure_runtime(in_session, heap_limit)?;
            }
            Request::Run { object, linked, format, keep_loaded, effects } => {
                file_routing::set_effects(effects, false)?;
                // A whole program's exit handlers run after it has returned.
                let task =
                    || run_object(&object, linked.as_deref(), format, keep_loaded || !in_session, false);
                let reply = match effects {
                    EffectsKind::Speculative => syscall_filter::run_filtered(task)??,
                    EffectsKind::Real | EffectsKind::RealWithFallback => task()?,
                };
                if let Reply::Finished { exit_status, .. } = reply {
                    if !in_session {
                        // SAFETY: this is how `main` ends in an executable, and no program is running.
                        unsafe { libc::exit(exit_status.unwrap_or(0).into()) };
                    }
                    is_checkpoint = fork_checkpoint(&mut children)?;
                }
                if !is_checkpoint {
                    get_repl_channel().send(&reply)?;
                }
            }
            Request::FormatVariable { location, format } => {
                get_repl_channel().send(&Reply::Formatted(format_variable(location, format)))?
            }
            Request::InspectLastValue => {
                // SAFETY: only Scheme sets a launcher, and its collector keeps the last value alive. No program is
                // running.
                let snapshot = unsafe {
                    (!runtime_ffi::cutaway_launcher.is_null())
                        .then(|| heap_reader::take_snapshot(runtime_ffi::cutaway_last_value))
                };
                get_repl_channel().send(&Reply::Inspected(snapshot))?;
            }
            Request::Fork => is_checkpoint = fork_checkpoint(&mut children)?,
            Request::ForkToTrace => {
                if fork_checkpoint(&mut children)? {
                    return serve_tracer();
                }
            }
            Request::Line(_) | Request::File(_) | Request::Continue => {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
    }
}

/// The main function of a fork that is traced through one input.
fn serve_tracer() -> io::Result<()> {
    let (Request::Run { object, linked, format, .. }, _) = get_repl_channel().receive()? else {
        return Ok(());
    };
    // The stepper controls the screen, so standard error is merged into the captured output.
    nix::unistd::dup2_stderr(io::stdout())?;
    file_routing::set_effects(EffectsKind::Speculative, true)?;
    syscall_filter::install_filter();
    get_repl_channel().send(&run_object(&object, linked.as_deref(), format, true, true)?)?;
    // Stay alive until the tracer has read this process's memory map.
    get_repl_channel().receive::<Request>().map(drop)
}

/// An infinite loop never polls its socket, so the active worker sets a parent-death signal that kills it when the
/// REPL exits. A checkpoint process must not set one: its parent is the worker, which it must outlive.
fn activate_worker() -> nix::Result<()> {
    prctl::set_name(c"cutaway-worker")?;
    prctl::set_pdeathsig(Signal::SIGKILL)
}

fn configure_runtime(in_session: bool, heap_limit: Option<u64>) -> nix::Result<()> {
    // SAFETY: no handler is installed, no other thread can see the globals, and no program is running.
    unsafe {
        // Rust ignores SIGPIPE, but a program that writes to a closed pipe must terminate.
        signal(Signal::SIGPIPE, SigHandler::SigDfl)?;
        runtime_ffi::cutaway_error_hook = Some(report_runtime_error);
        if in_session {
            // Ignored until the runtime installs its handler, so that an early Ctrl-C does not kill the worker.
            signal(Signal::SIGINT, SigHandler::SigIgn)?;
            runtime_ffi::cutaway_open_hook = file_routing::handle_open;
            runtime_ffi::cutaway_unlink_hook = file_routing::handle_unlink;
            runtime_ffi::cutaway_line_hook = Some(request_line);
        }
        if let Some(limit) = heap_limit {
            runtime_ffi::cutaway_heap_limit = limit as usize;
        }
    }
    Ok(())
}

/// Returns the final reply of the run. After a run-time error, the process exits instead.
fn run_object(
    object: &OsStr,
    linked: Option<&OsStr>,
    format: ValueFormat,
    keep_loaded: bool,
    is_traced: bool,
) -> io::Result<Reply<'static>> {
    // SAFETY: there is no other thread.
    let earlier_modules = unsafe { runtime_ffi::cutaway_modules };
    let start_time = Instant::now();
    let (library, entry) = match linked.map_or(Ok(()), load_linked_c).and_then(|()| load_object(object)) {
        Ok(loaded) => loaded,
        Err(error) => return Ok(Reply::NotLoaded { reason: error.source().unwrap_or(&error).to_string() }),
    };
    get_repl_channel().send(&Reply::Loaded { load_time: start_time.elapsed() })?;
    if is_traced {
        get_repl_channel().receive::<Request>()?;
    }

    // SAFETY: there is no other thread.
    unsafe { runtime_ffi::cutaway_input_is_lisp = format == ValueFormat::Lisp };
    let (start_time, own_pid) = (Instant::now(), Pid::this());
    // SAFETY: `library` keeps the code mapped. The code itself is untrusted, which is why it runs in a process that
    // can be rolled back.
    let word = unsafe { runtime_ffi::cutaway_run(entry) };
    let run_time = start_time.elapsed();
    // SAFETY: there is no other thread.
    let exit_status = u8::try_from(unsafe { runtime_ffi::cutaway_exit_status }).ok();
    if Pid::this() != own_pid {
        // SAFETY: no program is running. This is a process that the program forked, and it must not reply.
        unsafe { libc::exit(exit_status.unwrap_or(0).into()) };
    }
    let heap = matches!(format, ValueFormat::Scheme | ValueFormat::Lisp)
        .then(|| runtime_ffi::cutaway_get_heap_statistics());
    // SAFETY: the front end computed `format` from the type of `word`.
    let value = unsafe { take_c_string(runtime_ffi::cutaway_describe_value(word, format as u32)) };

    // SAFETY: no program is running, and `keep_loaded` is false only if nothing can refer to this object.
    if keep_loaded || !unsafe { unregister_modules_since(earlier_modules) } {
        mem::forget(library);
    }
    Ok(Reply::Finished { value, run_time, exit_status, heap })
}

/// Unregisters the newest object from the runtime. Returns false if a continuation may still return into it.
///
/// # Safety
/// No program is running, and `earlier_modules` is the list's head from before that object was loaded.
unsafe fn unregister_modules_since(earlier_modules: *mut c_void) -> bool {
    // SAFETY: guaranteed by the caller, and there is no other thread.
    unsafe {
        let newest = runtime_ffi::cutaway_modules;
        let is_unused = newest == earlier_modules || runtime_ffi::cutaway_unregister_scheme(newest);
        if is_unused {
            runtime_ffi::cutaway_modules = earlier_modules;
        }
        is_unused
    }
}

/// Returns `None` if the variable has no printable value.
fn format_variable(location: VariableLocation, format: ValueFormat) -> Option<String> {
    // SAFETY: the compiler assigned `location`, and `format` matches the type of its value.
    unsafe {
        take_c_string(match location {
            VariableLocation::Cell(cell) => runtime_ffi::cutaway_describe_cell(cell, format as u32),
            VariableLocation::Symbol(name) => {
                runtime_ffi::cutaway_describe_global(CString::new(name).ok()?.as_ptr(), format as u32)
            }
        })
    }
}

/// Every request names the `--link` object, since a checkpoint from before the first input may become the worker.
fn load_linked_c(object: &OsStr) -> Result<(), libloading::Error> {
    // SAFETY: there is no other thread. The user's C is as trusted as the user's programs.
    unsafe {
        if runtime_ffi::cutaway_linked_c.is_null() {
            runtime_ffi::cutaway_linked_c = Library::open(Some(object), RTLD_NOW | RTLD_LOCAL)?.into_raw();
        }
    }
    Ok(())
}

fn load_object(object: &OsStr) -> Result<(Library, EntryFunction), libloading::Error> {
    // SAFETY: the object's only initializer registers it with the runtime, and the ABI gives `entry` this type.
    unsafe {
        let library = Library::open(Some(object), RTLD_NOW | RTLD_LOCAL)?;
        let entry = *library.get::<EntryFunction>(c"entry")?;
        Ok((library, entry))
    }
}

/// # Safety
/// `text` is null, or a C string from `malloc` which nothing uses afterwards.
unsafe fn take_c_string(text: *mut c_char) -> Option<String> {
    // SAFETY: guaranteed by the caller.
    (!text.is_null()).then(|| unsafe {
        let owned = CStr::from_ptr(text).to_string_lossy().into_owned();
        libc::free(text.cast());
        owned
    })
}

/// Forks a checkpoint process with its own socket, and sends the REPL the other end. Returns true in the child.
///
/// `children` are the checkpoint processes that this process has not reaped. Ignoring SIGCHLD would reap them too,
/// but would also discard the exit status of the program's own children.
fn fork_checkpoint(children: &mut Vec<Pid>) -> io::Result<bool> {
    children.retain(|&child| waitpid(child, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive));
    // SAFETY: no program is running, so nothing on the private stack is live.
    unsafe { runtime_ffi::cutaway_release_stack() };
    runtime_ffi::cutaway_release_heap();
    runtime_ffi::cutaway_release_scheme_heap();
    // SAFETY: there is no other thread, so the child inherits no held lock.
    let forked = Channel::new_pair().and_then(|ends| Ok((unsafe { fork() }?, ends)));
    match forked {
        Ok((ForkResult::Child, (child_socket, _))) => {
            // SAFETY: both descriptors are open. The target of `dup3` stays open, and then refers to `child_socket`.
            nix::errno::Errno::result(unsafe {
                libc::dup3(
                    child_socket.as_fd().as_raw_fd(),
                    get_repl_channel().as_fd().as_raw_fd(),
                    libc::O_CLOEXEC,
                )
            })?;
            prctl::set_name(c"cutaway-copy")?;
            return Ok(true);
        }
        Ok((ForkResult::Parent { child }, (_, worker_socket))) => {
            children.push(child);
            get_repl_channel().send_with_descriptor(
                &Reply::Forked { pid: Some(child.as_raw()) },
                Some(worker_socket.as_fd()),
            )?;
        }
        Err(_) => get_repl_channel().send(&Reply::Forked { pid: None })?,
    }
    Ok(false)
}

/// Returns the path of the loaded object that contains `address`, and the offset within it.
fn locate_address(address: *const c_void) -> Option<(Cow<'static, str>, u64)> {
    // SAFETY: `dladdr` accepts any `address`, and on success names an object that stays loaded until this process
    // exits.
    unsafe {
        let mut found: nix::libc::Dl_info = mem::zeroed();
        let is_found = !address.is_null() && nix::libc::dladdr(address, &mut found) != 0;
        is_found.then(|| {
            (CStr::from_ptr(found.dli_fname).to_string_lossy(), address as u64 - found.dli_fbase as u64)
        })
    }
}

extern "C" fn report_runtime_error(error: &RuntimeError) {
    // SAFETY: `error.message`, `error.help` and `error.site` outlive this call. `help` and `site` may be null.
    let reply = unsafe {
        Reply::RuntimeError {
            message: CStr::from_ptr(error.message).to_string_lossy(),
            help: (!error.help.is_null()).then(|| CStr::from_ptr(error.help).to_string_lossy()),
            site: error.site.as_ref().copied(),
            is_stop: speculative_stop::is_stopping(),
            interrupt_address: locate_address(runtime_ffi::cutaway_interrupt_address),
        }
    };
    // The runtime exits next, whether or not the message is delivered.
    let _ = get_repl_channel().send(&reply);
}

/// # Safety
/// `buffer` is valid for writes of `capacity` bytes.
unsafe extern "C" fn request_line(buffer: *mut u8, capacity: usize) -> c_long {
    let response = get_repl_channel().send(&Reply::NeedsLine).and_then(|()| get_repl_channel().receive());
    let Ok((Request::Line(read_result), _)) = response else { exit_worker() };
    match read_result {
        ReadResult::Line(line) => {
            let length = line.len().min(capacity);
            // SAFETY: `length` is within both buffers, which do not overlap.
            unsafe { buffer.copy_from_nonoverlapping(line.as_ptr(), length) };
            length as c_long
        }
        ReadResult::End => runtime_abi::LINE_END_OF_INPUT,
        ReadResult::Interrupted => runtime_abi::LINE_INTERRUPTED,
    }
}
