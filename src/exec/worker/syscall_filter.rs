//! Stops a speculative run before any system call that could have an effect outside the worker.
//!
//! A seccomp filter turns every call that is not listed here into SIGSYS. Writes to open descriptors are allowed,
//! since `file_routing` has made all but the standard streams private. A filter cannot be removed, but it belongs
//! to one thread, so a worker that must later run real inputs gives each speculative one a thread of its own.

use super::file_routing::{borrow_path, find_standard_stream, open_file};
use super::runtime_ffi;
use super::speculative_stop::stop_speculative_run;
use crate::exec::kernel_abi;
use crate::system::file_overlay::NULL_DEVICE;
use nix::fcntl::OFlag;
use nix::libc::{self, siginfo_t, ucontext_t};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, SigmaskHow, Signal, sigaction};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::ffi::{c_char, c_int, c_void};
use std::os::fd::IntoRawFd;
use std::path::Path;
use std::{io, mem, ptr};
use syscalls::Sysno::{self, *};

#[rustfmt::skip]
const ALLOWED_CALLS: &[Sysno] = &[
    // Operations on open descriptors.
    read, readv, pread64, preadv, write, writev, pwrite64, pwritev, lseek, ftruncate, fsync, fdatasync, close,
    dup, dup2, dup3, fcntl, pipe, pipe2, memfd_create, poll, ppoll, select, pselect6,
    sendmsg, sendto, recvmsg, recvfrom,
    // Read-only file system access.
    stat, fstat, lstat, newfstatat, statx, statfs, fstatfs, access, faccessat, faccessat2, readlink, readlinkat,
    getdents, getdents64, getcwd, chdir, fchdir,
    // Memory management.
    brk, mmap, mprotect, mremap, munmap, madvise, futex,
    // Signals and time.
    rt_sigaction, rt_sigreturn, rt_sigpending, rt_sigsuspend, sigaltstack, pause, restart_syscall, alarm,
    setitimer, getitimer, nanosleep, clock_nanosleep, clock_gettime, clock_getres, gettimeofday, time, times,
    // Operations on the calling process.
    getpid, gettid, getppid, getpgrp, getuid, geteuid, getgid, getegid, getrlimit, prlimit64, getrusage, umask,
    uname, sysinfo, getrandom, getcpu, sched_yield, sched_getaffinity, arch_prctl, wait4, exit_group,
];

/// Filters the calling thread permanently. Where the kernel has no seccomp, the runtime stops before all foreign
/// code.
pub fn install_filter() {
    let action = SigAction::new(SigHandler::SigAction(handle_trap), SaFlags::SA_ONSTACK, SigSet::empty());
    // SAFETY: the handler interrupts only a trapped system call. It allocates only for an `open`, which the
    // allocator never makes for writing.
    unsafe { sigaction(Signal::SIGSYS, &action) }.expect("SIGSYS can be caught");
    let is_installed = seccompiler::apply_filter(&build_filter().expect("the rules are valid")).is_ok();
    // SAFETY: no program is running, and any other thread is waiting for this one.
    unsafe { runtime_ffi::cutaway_foreign_code_hook = (!is_installed).then_some(stop_before_foreign_code) };
}

/// Calls `task` on a filtered thread, which receives this process's signals until it ends.
pub fn run_filtered<T>(task: impl FnOnce() -> T) -> io::Result<T> {
    extern "C" fn start_thread(body: *mut c_void) -> *mut c_void {
        // SAFETY: `run_filtered` passes this type, and keeps it alive until it has joined this thread.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() };
        ptr::null_mut()
    }
    let signal_mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_SETMASK)?;
    let (mut task, mut result) = (Some(task), None);
    let mut body: &mut dyn FnMut() = &mut || {
        signal_mask.thread_set_mask().expect("the mask is valid");
        install_filter();
        result = task.take().map(|task| task());
    };
    // `std::thread` panics when it joins a thread that the program has ended with the `exit` system call. SAFETY:
    // this thread blocks until the filtered thread has ended, so nothing that `task` uses is accessed concurrently.
    let error = unsafe {
        let mut thread = mem::zeroed();
        match libc::pthread_create(&mut thread, ptr::null(), start_thread, (&raw mut body).cast()) {
            0 => libc::pthread_join(thread, ptr::null_mut()),
            error => error,
        }
    };
    // SAFETY: no program is running, and there is no other thread.
    unsafe { runtime_ffi::cutaway_foreign_code_hook = None };
    signal_mask.thread_set_mask()?;
    match result {
        Some(result) => Ok(result),
        None if error != 0 => Err(io::Error::from_raw_os_error(error)),
        // SAFETY: `_exit` has no preconditions. Without the thread, the program's `exit(0)` would have done this.
        None => unsafe { libc::_exit(0) },
    }
}

fn build_filter() -> Result<BpfProgram, seccompiler::BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let write_flags = (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) as u64;
    let own_pid = u64::from(std::process::id());
    // Each row allows a system call if the argument at the given index satisfies the comparison.
    let conditions = [
        (open, 1, MaskedEq(write_flags), 0),
        (openat, 2, MaskedEq(write_flags), 0),
        (ioctl, 1, Eq, libc::TCGETS),
        (ioctl, 1, Eq, libc::TCGETS2),
        (ioctl, 1, Eq, libc::TIOCGWINSZ),
        (kill, 0, Eq, own_pid),
        (tgkill, 0, Eq, own_pid),
        (rt_sigprocmask, 0, Ne, libc::SIG_BLOCK as u64),
        (exit, 0, Eq, 0),
    ];
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> =
        ALLOWED_CALLS.iter().map(|call| (call.id().into(), Vec::new())).collect();
    for (call, index, comparison, value) in conditions {
        let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)?;
        rules.entry(call.id().into()).or_default().push(SeccompRule::new(vec![condition])?);
    }
    SeccompFilter::new(rules, SeccompAction::Trap, SeccompAction::Allow, kernel_abi::SECCOMP_ARCHITECTURE)?
        .try_into()
}

/// Emulates a trapped system call that has no external side effect, and stops the run before any other call.
extern "C" fn handle_trap(_: c_int, _: *mut siginfo_t, raw_context: *mut c_void) {
    // SAFETY: the kernel passes the context of the trapped call.
    let context = unsafe { &mut *raw_context.cast::<ucontext_t>() };
    let [number, first, second, third] = kernel_abi::get_trapped_call(context);
    let call = Sysno::new(number as usize);
    // SAFETY: the arguments come from the program. An invalid pointer among them is reported as a crash of the
    // program.
    let result = unsafe {
        match call {
            Some(exit) => libc::_exit(first as c_int),
            Some(rt_sigprocmask) => block_signals(context, second as *const u64, third as *mut u64),
            Some(open | creat) => open_exempt_file(borrow_path(first as *const c_char), raw_context),
            Some(openat) => open_exempt_file(borrow_path(second as *const c_char), raw_context),
            Some(call) => stop_speculative_run(
                format_args!("the system call `{call}`, which {}", describe_effect(call)),
                raw_context,
            ),
            None => -i64::from(libc::ENOSYS),
        }
    };
    kernel_abi::set_call_result(context, result);
}

/// The C library blocks every signal before it starts a process, and a trap while SIGSYS is blocked is fatal.
///
/// # Safety
/// `added` and `old` are each null or the address of a kernel signal set.
unsafe fn block_signals(context: &mut ucontext_t, added: *const u64, old: *mut u64) -> i64 {
    // SAFETY: guaranteed by the caller. The kernel's signal set is the first word of the C library's.
    unsafe {
        let mask = &mut *(&raw mut context.uc_sigmask).cast::<u64>();
        let added = if added.is_null() { 0 } else { added.read_unaligned() };
        if !old.is_null() {
            old.write_unaligned(*mask);
        }
        *mask |= added & !(1 << (libc::SIGSYS - 1));
    }
    0
}

/// Opens `/dev/null` or a standard stream for writing. The result is that of the system call.
fn open_exempt_file(path: &Path, context: *const c_void) -> i64 {
    if path != Path::new(NULL_DEVICE) && find_standard_stream(path).is_none() {
        stop_speculative_run(format_args!("opening `{}` for writing", path.display()), context);
    }
    open_file(path, OFlag::O_RDWR).map_or_else(|errno| -(errno as i64), |file| file.into_raw_fd().into())
}

fn describe_effect(call: Sysno) -> &'static str {
    match call {
        fork | vfork | clone | clone3 => "would start a process or a thread",
        execve | execveat => "would start another program",
        unlink | unlinkat | rmdir => "would delete a file",
        rename | renameat | renameat2 | mkdir | mkdirat | link | linkat | symlink | symlinkat | truncate
        | chmod | fchmod | fchmodat | utimensat => "would change a file",
        _ => "may have an effect outside the program",
    }
}

extern "C" fn stop_before_foreign_code() {
    stop_speculative_run(
        format_args!("C or hand-written code, whose system calls this kernel cannot filter"),
        ptr::null(),
    )
}
