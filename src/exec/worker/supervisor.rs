//! Supervises the worker while it runs one input: relays output, serves its requests, and forwards Ctrl-C.

use super::group::{WorkerGroup, WorkerProcess};
use super::protocol::{CallSite, Channel, FileOperation, FileResult, Reply, Request};
use crate::compiler::source::{Diagnostic, SourceId, Span, Stage};
use crate::exec::RunReport;
use crate::system::signals::{SuspendForwarder, wait_until_readable};
use crate::system::temp_directory::{TempDirectory, diagnose_load_failure};
use crate::system::{Console, Effects, ReadResult, ToolError, interrupt};
use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::WaitStatus;
use std::borrow::Cow;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The timeout for an interrupted worker to flush its output and exit, after which it is killed.
const INTERRUPT_GRACE_PERIOD: Duration = Duration::from_secs(1);

/// The capacity of a pipe, so that one read empties it.
const PIPE_BYTES: usize = 64 << 10;

pub enum RunOutcome {
    Finished { value: Option<String>, checkpoint: Option<WorkerProcess> },
    Failed(Diagnostic),
}

pub struct Supervisor<'a> {
    workers: &'a WorkerGroup,
    effects: &'a Effects,
    console: &'a mut dyn Console,
    report: &'a mut RunReport,
    /// The directory that contains the object file. It is kept until the object is loaded.
    temp_directory: Option<TempDirectory>,
    checkpoint: Option<WorkerProcess>,
    interrupted_at: Option<Instant>,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        workers: &'a WorkerGroup,
        effects: &'a Effects,
        console: &'a mut dyn Console,
        report: &'a mut RunReport,
    ) -> Supervisor<'a> {
        Supervisor {
            workers,
            effects,
            console,
            report,
            temp_directory: None,
            checkpoint: None,
            interrupted_at: None,
        }
    }

    /// Sends a `Run` request for an object in `temp_directory`, and supervises the run until it ends.
    pub fn run(mut self, request: &Request, temp_directory: TempDirectory) -> Result<RunOutcome, ToolError> {
        let (worker, output) = (&self.workers.worker, &self.workers.output);
        let _stops = output.is_some().then(|| SuspendForwarder::new(worker.pid));
        let mut poll_descriptors = vec![worker.channel.as_fd()];
        poll_descriptors.extend(output.as_ref().map(AsFd::as_fd));
        self.temp_directory = Some(temp_directory);
        self.send_request(request);
        let start_time = Instant::now();
        loop {
            let has_reply = wait_until_readable(&poll_descriptors)[0];
            if self
                .temp_directory
                .as_ref()
                .is_some_and(|temp_directory| has_reply || temp_directory.has_deferred_signal())
            {
                self.temp_directory = None;
            }
            // The worker flushes before it replies, so this keeps output and replies in order.
            self.relay_output()?;
            self.report.run_time = start_time.elapsed();
            if has_reply && let Some(outcome) = self.handle_reply()? {
                return Ok(outcome);
            }
            self.forward_interrupt();
        }
    }

    /// If the worker has died, the next poll detects that.
    fn send_request(&self, request: &Request) {
        let _ = self.workers.worker.channel.send(request);
    }

    fn relay_output(&mut self) -> Result<(), ToolError> {
        let Some(mut pipe) = self.workers.output.as_ref() else { return Ok(()) };
        let mut block = [0; PIPE_BYTES];
        match pipe.read(&mut block) {
            Ok(0) | Err(_) => Ok(()),
            Ok(length) => self.console.write(&block[..length]).map_err(ToolError::Output),
        }
    }

    fn handle_reply(&mut self) -> Result<Option<RunOutcome>, ToolError> {
        let Ok((reply, socket)) = self.workers.worker.channel.receive() else {
            let is_whole_program = self.workers.output.is_none();
            return Ok(Some(if is_whole_program {
                self.wait_for_program()
            } else {
                RunOutcome::Failed(self.diagnose_termination())
            }));
        };
        match reply {
            Reply::Loaded { load_time } => self.report.load_time = load_time,
            Reply::NotLoaded { reason } => return Err(diagnose_load_failure(reason)),
            Reply::NeedsLine => {
                let stop = self.report.was_interrupted;
                let read_result = if stop { ReadResult::Interrupted } else { self.console.read_line() };
                self.report.was_interrupted |= read_result == ReadResult::Interrupted;
                self.send_request(&Request::Line(read_result));
            }
            Reply::NeedsFile { path, operation } => {
                serve_file_request(&self.workers.worker.channel, self.effects, path.as_ref(), operation);
            }
            Reply::Forked { pid } => self.checkpoint = WorkerProcess::from_fork_reply(pid, socket),
            Reply::Finished { value, run_time, exit_status, heap } => {
                (self.report.run_time, self.report.exit_status, self.report.heap) =
                    (run_time, exit_status, heap);
                return Ok(Some(RunOutcome::Finished { value, checkpoint: self.checkpoint.take() }));
            }
            Reply::RuntimeError { message, help, site, is_stop, interrupt_address } => {
                self.report.interrupt_address =
                    interrupt_address.map(|(path, address)| (PathBuf::from(&*path), address));
                return Ok(Some(RunOutcome::Failed(create_runtime_diagnostic(message, help, site, is_stop))));
            }
            Reply::Formatted(_) | Reply::Inspected(_) => {
                return Err(ToolError::Worker(io::ErrorKind::InvalidData.into()));
            }
        }
        Ok(None)
    }

    /// The worker ignores SIGINT until `entry` is called, so the signal is resent on each poll.
    fn forward_interrupt(&mut self) {
        if interrupt::take_pending() {
            self.report.was_interrupted = true;
            self.interrupted_at.get_or_insert_with(Instant::now);
        }
        if let Some(interrupt_time) = self.interrupted_at {
            let signal = if interrupt_time.elapsed() < INTERRUPT_GRACE_PERIOD {
                Signal::SIGINT
            } else {
                Signal::SIGKILL
            };
            let _ = kill(self.workers.worker.pid, signal);
        }
    }

    /// A whole program ends as an executable does, by exiting or by a signal.
    fn wait_for_program(&mut self) -> RunOutcome {
        match self.workers.wait_for_worker() {
            Ok(WaitStatus::Exited(_, status)) => self.report.exit_status = u8::try_from(status).ok(),
            Ok(WaitStatus::Signaled(_, signal, _)) => {
                self.report.fatal_signal = Some(signal as i32);
                if signal != Signal::SIGPIPE {
                    return RunOutcome::Failed(self.diagnose_termination());
                }
            }
            _ => return RunOutcome::Failed(self.diagnose_termination()),
        }
        RunOutcome::Finished { value: None, checkpoint: None }
    }

    fn diagnose_termination(&mut self) -> Diagnostic {
        let error = |message: String| Diagnostic::new(Stage::RunTime, None, message);
        match self.workers.kill_worker() {
            _ if self.report.was_interrupted => create_interrupt_diagnostic(),
            Ok(WaitStatus::Signaled(_, Signal::SIGKILL, _)) => {
                error("the worker process was killed by SIGKILL".into())
                    .with_help("if nobody killed it, the system ran out of memory")
            }
            Ok(WaitStatus::Signaled(_, signal, _)) => {
                error(format!("the worker process was killed by {signal}"))
            }
            Ok(WaitStatus::Exited(_, status)) => {
                self.report.exit_status = u8::try_from(status).ok();
                error(format!("the program exited with status {status}")).with_help(
                    "`exit` ends the process that it runs in, so the session was rolled back to before this input",
                )
            }
            _ => error("the worker process was killed".into()),
        }
    }
}

/// Sends a `Run` request to a process that will be traced, and waits until it has loaded the object.
pub fn load_for_tracing(channel: &Channel, request: &Request, effects: &Effects) -> Result<(), ToolError> {
    channel.send(request).map_err(ToolError::Worker)?;
    loop {
        match channel.receive().map_err(ToolError::Worker)?.0 {
            Reply::NeedsFile { path, operation } => {
                serve_file_request(channel, effects, path.as_ref(), operation)
            }
            Reply::NotLoaded { reason } => return Err(diagnose_load_failure(reason)),
            Reply::RuntimeError { message, .. } => {
                return Err(ToolError::NotLoaded { reason: message.into() });
            }
            _ => return Ok(()),
        }
    }
}

/// Answers `NeedsFile`. If the worker has died, the next poll detects that.
pub fn serve_file_request(channel: &Channel, effects: &Effects, path: &Path, operation: FileOperation) {
    let outcome = match operation {
        FileOperation::Open(flags) => {
            effects.open_file(path, OFlag::from_bits_retain(flags)).map(|file| (file.is_some(), file))
        }
        FileOperation::Delete => effects.delete_file(path).map(|is_done| (is_done, None)),
    };
    let (result, file) = match outcome {
        Ok((true, file)) => (FileResult::Done, file),
        Ok((false, _)) => (FileResult::NotOverlaid, None),
        Err(error) => (FileResult::Failed(error.raw_os_error().unwrap_or(Errno::EIO as i32)), None),
    };
    let _ = channel.send_with_descriptor(&Request::File(result), file.as_ref().map(AsFd::as_fd));
}

pub fn create_interrupt_diagnostic() -> Diagnostic {
    Diagnostic::new(Stage::RunTime, None, "interrupted")
}

pub fn create_runtime_diagnostic(
    message: Cow<str>,
    help: Option<Cow<str>>,
    site: Option<CallSite>,
    is_stop: bool,
) -> Diagnostic {
    let stage = if is_stop { Stage::Speculation } else { Stage::RunTime };
    Diagnostic { help: help.map(String::from), ..Diagnostic::new(stage, site.map(convert_to_span), message) }
}

fn convert_to_span(site: CallSite) -> Span {
    Span { source: SourceId(site.source), start: site.start, end: site.end }
}
