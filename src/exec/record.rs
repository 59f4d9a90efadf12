//! Records a run for a page or a table, with limits on steps and time.

use super::{Checkpoint, ExecutionMode, ExecutorOptions, NativeExecutor, PauseReason, Tracer};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::system::{Console, ToolError, interrupt};
use crate::trace::{RUN_TIMEOUT, Recording, WholeRun};
use std::slice;
use std::time::{Duration, Instant};

/// The time limit for recording a whole program. One step can be a library call that never returns.
const RECORDING_TIMEOUT: Duration = Duration::from_secs(2);
/// A page's stack pane scrolls, so it shows more words than a terminal's.
const MAX_PAGE_STACK_WORDS: u64 = 256;

/// Records the first `max_steps` of a whole program and the state after them, then runs it to completion. `input`
/// supplies lines, and receives no output.
pub fn record_program(
    compilation: &mut Compilation,
    sources: &Sources,
    options: &ExecutorOptions,
    input: &mut dyn Console,
    max_steps: usize,
) -> Result<WholeRun, ToolError> {
    let mut executor =
        NativeExecutor::start(ExecutorOptions { mode: ExecutionMode::Session, ..options.clone() })?;
    let mut tracer = executor.start_tracer(slice::from_mut(compilation), sources, Checkpoint::Now)?;
    tracer.set_max_stack_words(MAX_PAGE_STACK_WORDS);
    tracer.run_with_limits(input, max_steps, RECORDING_TIMEOUT)?;
    let first_steps = tracer.recording().clone();

    tracer.stop_recording();
    tracer.run_with_limits(input, usize::MAX, RUN_TIMEOUT)?;
    let recording = tracer.into_recording();
    let output = recording.format_output_excerpt();
    Ok(WholeRun { first_steps, output, outcome: recording.outcome, exit_status: recording.exit_status })
}

impl Tracer {
    /// Records until the run ends or has taken `max_steps`.
    pub fn record_steps(mut self, input: &mut dyn Console, max_steps: usize) -> Result<Recording, ToolError> {
        self.run_with_limits(input, max_steps, Duration::MAX)?;
        Ok(self.into_recording())
    }

    /// Time spent waiting for input does not count against `timeout`.
    fn run_with_limits(
        &mut self,
        input: &mut dyn Console,
        max_steps: usize,
        mut timeout: Duration,
    ) -> Result<(), ToolError> {
        const POLL_INTERVAL: Duration = Duration::from_millis(50);
        while self.recording().count_steps() <= max_steps && !timeout.is_zero() {
            let start_time = Instant::now();
            let pause = self
                .advance(start_time + POLL_INTERVAL, &mut |recording| recording.count_steps() > max_steps)?;
            timeout = timeout.saturating_sub(start_time.elapsed());
            match pause {
                PauseReason::Ended => break,
                _ if interrupt::take_pending() => return Err(ToolError::Interrupted),
                PauseReason::NeedsLine => self.send_line(input.read_line()),
                PauseReason::ReachedTarget | PauseReason::TimedOut => {}
            }
        }
        Ok(())
    }
}
