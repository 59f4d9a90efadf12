//! The life cycle of a worker and its checkpoint processes: starting, promoting and terminating them.
//!
//! The REPL signals only the active worker, which is always its own child, so the pid cannot have been reused. A
//! checkpoint process exits when its socket is closed.

use super::protocol::{Channel, Reply, Request, WORKER_NAME};
use crate::exec::{Checkpoint, ExecutionMode, ExecutorOptions};
use crate::system::signals::{kill_process_group, retry_on_eintr};
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::unistd::Pid;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

pub struct WorkerProcess {
    pub pid: Pid,
    pub channel: Channel,
}

impl WorkerProcess {
    /// Builds the handle of the process that a `Forked` reply describes.
    pub fn from_fork_reply(pid: Option<i32>, socket: Option<OwnedFd>) -> Option<WorkerProcess> {
        Some(WorkerProcess { pid: Pid::from_raw(pid?), channel: socket?.into() })
    }
}

pub struct WorkerGroup {
    pub worker: WorkerProcess,
    /// The non-blocking read end of the pipe that a session's programs print to.
    pub output: Option<PipeReader>,
    /// A fork of the worker from after the last successful input.
    checkpoint: Option<WorkerProcess>,
    /// A fork of the worker from before the last successful input.
    previous_checkpoint: Option<WorkerProcess>,
    /// A session's processes have their own process group, so the terminal's signals do not reach them. A whole
    /// program stays in the foreground group, so that it can read the terminal.
    process_group: Option<Pid>,
}

impl WorkerGroup {
    pub fn start(options: &ExecutorOptions) -> io::Result<WorkerGroup> {
        // An orphaned checkpoint process is then reparented to this process, which can wait for it.
        prctl::set_child_subreaper(true)?;
        let in_session = options.mode == ExecutionMode::Session;
        let (channel, worker_socket) = Channel::new_pair()?;
        channel.send(&Request::Configure { in_session, heap_limit: options.heap_limit })?;
        fcntl(&worker_socket, FcntlArg::F_SETFD(FdFlag::empty()))?;

        // This path refers to the running executable even after the file has been rebuilt or removed.
        let mut command = Command::new("/proc/self/exe");
        command.arg0(WORKER_NAME).arg(worker_socket.as_fd().as_raw_fd().to_string());
        if options.discards_stderr {
            command.stderr(Stdio::null());
        }
        let mut output = None;
        if in_session {
            let (reader, writer) = io::pipe()?;
            fcntl(&reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
            command.stdin(Stdio::null()).stdout(writer).process_group(0);
            output = Some(reader);
        }
        let pid = Pid::from_raw(command.spawn()?.id() as i32);
        let group = in_session.then_some(pid);
        Ok(WorkerGroup {
            worker: WorkerProcess { pid, channel },
            output,
            checkpoint: None,
            previous_checkpoint: None,
            process_group: group,
        })
    }

    /// Asks the worker to fork a checkpoint process, unless one is alive. If `fork` fails, there is no checkpoint.
    pub fn ensure_checkpoint(&mut self) {
        if self.process_group.is_none()
            || self.checkpoint.as_ref().is_some_and(|process| process.channel.is_idle())
        {
            return;
        }
        let channel = &self.worker.channel;
        self.checkpoint = match channel.send(&Request::Fork).and_then(|()| channel.receive()) {
            Ok((Reply::Forked { pid }, socket)) => WorkerProcess::from_fork_reply(pid, socket),
            _ => None,
        };
    }

    /// Returns the process that holds the memory state of `checkpoint`, if it is alive.
    pub fn find_process(&self, checkpoint: Checkpoint) -> Option<&WorkerProcess> {
        match checkpoint {
            Checkpoint::Now => Some(&self.worker),
            Checkpoint::BeforeLastInput => {
                self.previous_checkpoint.as_ref().filter(|process| process.channel.is_idle())
            }
        }
    }

    /// Forks a disposable process from `checkpoint`. Returns it with the pipe that it prints to.
    pub fn fork_to_trace(&self, checkpoint: Checkpoint) -> io::Result<(WorkerProcess, PipeReader)> {
        let (parent, output) =
            self.find_process(checkpoint).zip(self.output.as_ref()).ok_or(io::ErrorKind::NotFound)?;
        parent.channel.send(&Request::ForkToTrace)?;
        let (Reply::Forked { pid }, socket) = parent.channel.receive()? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        Ok((
            WorkerProcess::from_fork_reply(pid, socket).ok_or(io::ErrorKind::OutOfMemory)?,
            output.try_clone()?,
        ))
    }

    /// Records that an input has succeeded. `process` holds the state after it.
    pub fn commit_checkpoint(&mut self, process: Option<WorkerProcess>) {
        self.previous_checkpoint = std::mem::replace(&mut self.checkpoint, process);
        self.reap_checkpoints();
    }

    /// Restores the state after the last successful input. Returns false if no checkpoint process has it.
    pub fn roll_back(&mut self) -> bool {
        let process = self.checkpoint.take();
        self.promote_checkpoint(process)
    }

    /// Restores the state before the last successful input. Returns false if no checkpoint process has it.
    pub fn undo_last_input(&mut self) -> bool {
        let previous = self.previous_checkpoint.take();
        self.promote_checkpoint(previous)
    }

    fn promote_checkpoint(&mut self, process: Option<WorkerProcess>) -> bool {
        let Some(process) = process.filter(|process| process.channel.is_idle()) else { return false };
        self.reap_worker();
        self.worker = process;
        self.checkpoint = None;
        self.ensure_checkpoint();
        true
    }

    /// Kills the worker if it is alive, and returns its wait status. It remains a zombie, so its pid stays reserved.
    pub fn kill_worker(&self) -> nix::Result<WaitStatus> {
        kill(self.worker.pid, Signal::SIGKILL)?;
        self.wait_for_worker()
    }

    /// Waits for the worker to terminate. It remains a zombie, so its pid stays reserved.
    pub fn wait_for_worker(&self) -> nix::Result<WaitStatus> {
        retry_on_eintr(|| waitid(Id::Pid(self.worker.pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT))
    }

    fn reap_worker(&self) {
        let _ = self.kill_worker().and_then(|_| waitpid(self.worker.pid, None));
    }

    /// Reaps the checkpoint processes that were reparented to this process.
    fn reap_checkpoints(&self) {
        let Some(group) = self.process_group else { return };
        let peek = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        while let Some(pid) = waitid(Id::PGid(group), peek).ok().and_then(|status| status.pid()) {
            if pid == self.worker.pid || waitpid(pid, None).is_err() {
                break;
            }
        }
    }
}

impl Drop for WorkerGroup {
    fn drop(&mut self) {
        match self.process_group {
            Some(group) => kill_process_group(group),
            None => self.reap_worker(),
        }
    }
}
