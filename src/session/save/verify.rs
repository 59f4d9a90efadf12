//! Runs a program that is about to be saved, and compares its output with the session's.
//!
//! The run is speculative. It is stopped at the first input whose output differs, and by a timeout.

use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, Sources};
use crate::exec::{ExecutionMode, Executor, ExecutorOptions};
use crate::session::stdin_replay::OutputDigest;
use crate::session::{SessionError, Settings};
use crate::system::progress::Task;
use crate::system::{Console, ReadResult, ToolError, interrupt, progress};
use crate::toolchain;
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread, vec};

/// The timeout is `BASE_TIMEOUT` plus `TIMEOUT_FACTOR` times the run time of the inputs in the session.
const BASE_TIMEOUT: Duration = Duration::from_secs(3);
const TIMEOUT_FACTOR: u32 = 10;

/// The recorded input, output and total run time of a session's inputs, in order.
#[derive(Default)]
pub struct ExpectedRun {
    /// One digest for each input.
    pub outputs: Vec<OutputDigest>,
    pub lines_read: Vec<Vec<u8>>,
    pub run_time: Duration,
}

pub enum Mismatch {
    /// The first difference is in the output of the input at `input_index`.
    Output {
        input_index: usize,
    },
    ExtraOutput,
    Timeout(Duration),
    Error(Diagnostic),
}

/// Runs `program`. Returns `None` if it ends normally and its output matches `expected`.
pub fn find_mismatch(
    program: &Compilation,
    expected: ExpectedRun,
    sources: &Sources,
    settings: &Settings,
) -> Result<Option<Mismatch>, SessionError> {
    let options = ExecutorOptions {
        discards_stderr: true,
        effects: settings.executor.effects.fork_speculative(),
        ..settings.to_executor_options(ExecutionMode::Session)
    };
    let mut executor = Executor::start(settings.compiler.get_executable_form(), options)?;
    // Build the object first, so that the timeout does not include `cc`.
    let object = program.render_assembly(sources).map(|assembly| {
        toolchain::build_shared_object(&assembly, program.get_link_requirements()).map(Rc::new)
    });
    let object = object.transpose()?;
    let timeout = BASE_TIMEOUT + expected.run_time * TIMEOUT_FACTOR;
    let mut console = ComparingConsole {
        lines: expected.lines_read.into_iter(),
        expected_outputs: expected.outputs,
        input_index: 0,
        actual_output: OutputDigest::default(),
    };
    let (report, has_timed_out) = run_with_timeout(timeout, || {
        progress::run_task(Task::Running, || executor.run(program, object.as_ref(), sources, &mut console))
    });
    let report = match report {
        Err(ToolError::Output(_)) => return Ok(Some(console.get_mismatch())),
        report => report?,
    };
    Ok(match report.outcome {
        Err(_) if has_timed_out => Some(Mismatch::Timeout(timeout)),
        _ if report.was_interrupted && !has_timed_out => {
            return Err(SessionError::Command("interrupted; nothing was saved".into()));
        }
        Err(diagnostic) => Some(Mismatch::Error(diagnostic)),
        Ok(_) => {
            console.skip_matched_outputs();
            (console.input_index < console.expected_outputs.len()).then(|| console.get_mismatch())
        }
    })
}

/// Interrupts `run` after `timeout`, as Ctrl-C would. Returns its result, and whether the timeout expired.
fn run_with_timeout<T>(timeout: Duration, run: impl FnOnce() -> T) -> (T, bool) {
    let (finished, receiver) = mpsc::channel::<()>();
    let timer = thread::spawn(move || {
        let has_timed_out = receiver.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
        if has_timed_out {
            interrupt::request_interrupt();
        }
        has_timed_out
    });
    let result = run();
    drop(finished);
    let has_timed_out = timer.join().expect("the timer does not panic");
    if has_timed_out {
        interrupt::take_pending();
    }
    (result, has_timed_out)
}

struct ComparingConsole {
    lines: vec::IntoIter<Vec<u8>>,
    expected_outputs: Vec<OutputDigest>,
    /// The outputs before this index have matched.
    input_index: usize,
    /// The digest of the output since the last match.
    actual_output: OutputDigest,
}

impl ComparingConsole {
    fn skip_matched_outputs(&mut self) {
        while self.expected_outputs.get(self.input_index) == Some(&self.actual_output) {
            self.actual_output = OutputDigest::default();
            self.input_index += 1;
        }
    }

    fn get_mismatch(&self) -> Mismatch {
        match self.input_index < self.expected_outputs.len() {
            true => Mismatch::Output { input_index: self.input_index },
            false => Mismatch::ExtraOutput,
        }
    }
}

impl Console for ComparingConsole {
    /// Returns an error, which stops the program, as soon as the output differs from the expected output.
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            self.skip_matched_outputs();
            let expected_length =
                self.expected_outputs.get(self.input_index).map_or(0, |output| output.length);
            let length = bytes.len().min(expected_length - self.actual_output.length);
            if length == 0 {
                return Err(io::ErrorKind::InvalidData.into());
            }
            self.actual_output.append(&bytes[..length]);
            bytes = &bytes[length..];
        }
        Ok(())
    }

    fn read_line(&mut self) -> ReadResult {
        self.lines.next().map_or(ReadResult::End, ReadResult::Line)
    }
}
