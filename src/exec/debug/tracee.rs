//! Access to a process under `ptrace`: its registers, its memory and its stop events.

use crate::exec::worker::group::WorkerProcess;
use crate::system::signals::retry_on_eintr;
use nix::libc::{TRAP_BRKPT, TRAP_TRACE};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{SigSet, SigmaskHow, Signal, kill};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

/// A traced process. Dropping the `Tracee` kills the process.
pub struct Tracee {
    pub process: WorkerProcess,
    pub output: PipeReader,
    memory: File,
    /// Becomes readable when the process stops, so that one `poll` waits for a stop, a message or output.
    sigchld_descriptor: SignalFd,
    previous_mask: SigSet,
    /// If `is_reaped` is set, the kernel may have reused the pid.
    is_reaped: bool,
}

pub struct PollResult {
    pub has_message: bool,
    pub has_output: bool,
}

pub struct MemoryMapping {
    pub addresses: Range<u64>,
    pub path: String,
}

impl Tracee {
    /// Attaches to `process` without stopping it.
    pub fn seize(process: WorkerProcess, output: PipeReader) -> io::Result<Tracee> {
        let memory = File::options().read(true).write(true).open(format!("/proc/{}/mem", process.pid))?;
        let child_signal = SigSet::from(Signal::SIGCHLD);
        let sigchld_descriptor =
            SignalFd::with_flags(&child_signal, SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?;
        ptrace::seize(process.pid, Options::PTRACE_O_EXITKILL)?;
        let previous_mask = child_signal.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        Ok(Tracee { process, output, memory, sigchld_descriptor, previous_mask, is_reaped: false })
    }

    /// Waits for a stop, a message or output, with a timeout of a few milliseconds.
    pub fn poll_events(&self) -> PollResult {
        let mut poll_descriptors =
            [self.process.channel.as_fd(), self.output.as_fd(), self.sigchld_descriptor.as_fd()]
                .map(|descriptor| PollFd::new(descriptor, PollFlags::POLLIN));
        let is_ready = poll(&mut poll_descriptors, 4u8).is_ok();
        let [has_message, has_output, _] =
            poll_descriptors.map(|descriptor| is_ready && descriptor.any() == Some(true));
        let _ = self.sigchld_descriptor.read_signal();
        PollResult { has_message, has_output }
    }

    pub fn poll_status(&mut self) -> io::Result<WaitStatus> {
        let status = waitpid(self.process.pid, Some(WaitPidFlag::WNOHANG | WaitPidFlag::__WALL))?;
        self.is_reaped = matches!(status, WaitStatus::Exited(..) | WaitStatus::Signaled(..));
        Ok(status)
    }

    pub fn step(&self) -> io::Result<()> {
        Ok(ptrace::step(self.process.pid, None)?)
    }

    pub fn resume(&self, signal: Option<Signal>) -> io::Result<()> {
        Ok(ptrace::cont(self.process.pid, signal)?)
    }

    /// Whether the current SIGTRAP was caused by single-stepping, and not by a breakpoint or `raise`.
    pub fn is_step_report(&self) -> io::Result<bool> {
        Ok([TRAP_BRKPT, TRAP_TRACE].contains(&ptrace::getsiginfo(self.process.pid)?.si_code))
    }

    /// Returns fewer than `count` words if `address` is unmapped, as with an invalid stack pointer.
    pub fn read_words(&self, address: u64, count: usize) -> Box<[u64]> {
        let mut words = vec![0u64; count];
        let length = self.memory.read_at(bytemuck::cast_slice_mut(&mut words), address).unwrap_or(0);
        words.truncate(length / 8);
        words.into()
    }

    /// Writes `bytes` at `address`, which may be in a code page: the kernel then creates a private copy of that page.
    pub fn write_memory(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.memory.write_all_at(bytes, address)
    }

    pub fn read_mappings(&self) -> Vec<MemoryMapping> {
        let table = fs::read(format!("/proc/{}/maps", self.process.pid)).unwrap_or_default();
        let parse = |row: &str| {
            let (start, end) = row.split_once(' ')?.0.split_once('-')?;
            let addresses = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
            let path = row.find('/').map_or("", |start| &row[start..]).trim_end_matches(" (deleted)").into();
            Some(MemoryMapping { addresses, path })
        };
        String::from_utf8_lossy(&table).lines().filter_map(parse).collect()
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        let pid = self.process.pid;
        if !self.is_reaped && kill(pid, Signal::SIGKILL).is_ok() {
            while let Ok(WaitStatus::Stopped(..) | WaitStatus::PtraceEvent(..)) =
                retry_on_eintr(|| waitpid(pid, Some(WaitPidFlag::__WALL)))
            {}
        }
        // The session shares the pipe, so drain it before the next input runs.
        let _ = io::copy(&mut self.output, &mut io::sink());
        let _ = self.previous_mask.thread_set_mask();
    }
}
