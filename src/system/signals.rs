//! Signal handling while the REPL has temporary files or a running worker.

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, kill, killpg, raise, sigaction};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;
use std::ffi::c_int;
use std::os::fd::BorrowedFd;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

/// Waits until some of `descriptors` are readable, and returns a flag for each. Returns early on a signal, and after
/// 50 ms in case the signal arrived just before the call.
pub fn wait_until_readable(descriptors: &[BorrowedFd]) -> Vec<bool> {
    let mut poll_descriptors: Vec<PollFd> =
        descriptors.iter().map(|&fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
    let is_ready = poll(&mut poll_descriptors, 50u8).is_ok();
    poll_descriptors.iter().map(|fd| is_ready && fd.any() == Some(true)).collect()
}

/// Records terminating signals instead of delivering them, and raises them again when dropped.
///
/// Blocking them would be simpler, but `cc` would inherit the mask, and a hung `cc` could then never be interrupted.
pub struct DeferredSignals(Vec<SignalGuard>);

/// A bit for each signal number.
static PENDING_SIGNALS: AtomicU32 = AtomicU32::new(0);

impl DeferredSignals {
    const SIGNALS: [Signal; 4] = [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM];

    pub fn new() -> DeferredSignals {
        extern "C" fn record_signal(number: c_int) {
            PENDING_SIGNALS.fetch_or(1 << number, Ordering::Relaxed);
        }
        // SAFETY: the handler only changes an atomic.
        DeferredSignals(
            Self::SIGNALS
                .into_iter()
                .filter_map(|signal| unsafe { SignalGuard::install_handler(signal, record_signal) })
                .collect(),
        )
    }

    pub fn is_pending(&self) -> bool {
        PENDING_SIGNALS.load(Ordering::Relaxed) != 0
    }
}

impl Default for DeferredSignals {
    fn default() -> DeferredSignals {
        DeferredSignals::new()
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        self.0.clear();
        let pending_signals = PENDING_SIGNALS.swap(0, Ordering::Relaxed);
        for signal in
            Self::SIGNALS.into_iter().filter(|&signal| pending_signals & (1 << signal as c_int) != 0)
        {
            let _ = raise(signal);
        }
    }
}

/// Until dropped, makes Ctrl-Z suspend a worker together with the REPL. The terminal signals only the foreground
/// process group.
pub struct SuspendForwarder {
    _handler: Option<SignalGuard>,
}

static RUNNING_WORKER: AtomicI32 = AtomicI32::new(0);

impl SuspendForwarder {
    pub fn new(worker: Pid) -> SuspendForwarder {
        extern "C" fn suspend_with_worker(_: c_int) {
            let errno = Errno::last();
            let worker = Pid::from_raw(RUNNING_WORKER.load(Ordering::Relaxed));
            let _ = kill(worker, Signal::SIGSTOP);
            // SAFETY: `SigDfl` installs no handler.
            let default = unsafe { SignalGuard::replace_action(Signal::SIGTSTP, SigHandler::SigDfl) };
            // `raise` returns when the shell sends SIGCONT.
            let _ = raise(Signal::SIGTSTP);
            drop(default);
            let _ = kill(worker, Signal::SIGCONT);
            errno.set();
        }
        RUNNING_WORKER.store(worker.as_raw(), Ordering::Relaxed);
        // SAFETY: the handler calls only `kill`, `raise` and `sigaction`, which are async-signal-safe.
        SuspendForwarder {
            _handler: unsafe { SignalGuard::install_handler(Signal::SIGTSTP, suspend_with_worker) },
        }
    }
}

/// Restores a signal's previous action when it is dropped.
struct SignalGuard {
    signal: Signal,
    previous_action: SigAction,
}

impl SignalGuard {
    /// Does nothing if `signal` is ignored, as SIGHUP is under `nohup`.
    ///
    /// # Safety
    /// `function` is async-signal-safe.
    unsafe fn install_handler(signal: Signal, function: extern "C" fn(c_int)) -> Option<SignalGuard> {
        // SAFETY: guaranteed by the caller.
        let handler = unsafe { SignalGuard::replace_action(signal, SigHandler::Handler(function)) };
        handler.filter(|handler| !matches!(handler.previous_action.handler(), SigHandler::SigIgn))
    }

    /// # Safety
    /// `handler` is async-signal-safe.
    unsafe fn replace_action(signal: Signal, handler: SigHandler) -> Option<SignalGuard> {
        let action = SigAction::new(handler, SaFlags::SA_RESTART | SaFlags::SA_NODEFER, SigSet::empty());
        // SAFETY: guaranteed by the caller.
        unsafe { sigaction(signal, &action) }
            .ok()
            .map(|previous| SignalGuard { signal, previous_action: previous })
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        // SAFETY: this action was installed before, so restoring it is sound.
        let _ = unsafe { sigaction(self.signal, &self.previous_action) };
    }
}

/// Kills a process group of this process's descendants, and reaps all its members.
pub fn kill_process_group(group: Pid) {
    let _ = killpg(group, Signal::SIGKILL);
    while retry_on_eintr(|| waitid(Id::PGid(group), WaitPidFlag::WEXITED)).is_ok() {}
}

/// Retries `call` while it fails with `EINTR`.
pub fn retry_on_eintr<T>(mut call: impl FnMut() -> nix::Result<T>) -> nix::Result<T> {
    loop {
        match call() {
            Err(Errno::EINTR) => continue,
            result => return result,
        }
    }
}
