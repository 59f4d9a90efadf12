//! Runs one program in the interpreter and at each optimization level, on the same input, and records each result.

use super::{ExecutionMode, Executor, ExecutorOptions};
use crate::compiler::opt::Level;
use crate::compiler::pipeline;
use crate::compiler::pipeline::{Engine, Options};
use crate::compiler::source::{Diagnostic, SourceId, Sources, Stage};
use crate::system::{Console, ReadResult, ToolError};
use crate::trace::{CapturedOutput, ComparedRun};
use std::io;
use std::time::{Duration, Instant};

/// Output beyond this length is compared by checksum, so that a program with unbounded output uses bounded memory.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// The interpreter's run comes first. Every run is speculative, and starts from the same files. The inner error is a
/// compile error, an interrupt, or the stop of a run before a side effect. `input` is read only when a run needs a
/// line that no earlier run has read.
pub fn compare_engines(
    sources: &Sources,
    source: SourceId,
    options: &Options,
    executor_options: &ExecutorOptions,
    input: &mut dyn Console,
) -> Result<Result<Vec<ComparedRun>, Diagnostic>, ToolError> {
    if options.language.is_assembly() {
        let reason = "assembly has no interpreter and no levels, so there is nothing to compare";
        return Ok(Err(Diagnostic::new(Stage::Compiler, None, reason)));
    }
    let interpreted = (Engine::Interp.get_name().to_owned(), Engine::Interp, Level::default());
    let compiled = Level::ALL.map(|level| (format!("-O{}", level.get_name()), Engine::Native, level));
    let (mut runs, mut read_results) = (Vec::new(), Vec::new());
    for (name, engine, level) in
        options.language.has_interpreter().then_some(interpreted).into_iter().chain(compiled)
    {
        let options = Options { engine, level, ..options.clone() };
        // Session mode connects the program to a `Console` instead of this process's standard streams.
        let effects = executor_options.effects.fork_speculative();
        let executor = Executor::start(
            options.get_executable_form(),
            ExecutorOptions { mode: ExecutionMode::Session, effects, ..executor_options.clone() },
        );
        let start_time = Instant::now();
        let compilation = pipeline::compile_source(sources, source, None, &options);
        let stage_time = start_time.elapsed();
        if let Some(error) = compilation.error {
            return Ok(Err(error));
        }
        let mut console = CapturingConsole {
            input,
            read_results: &mut read_results,
            read_count: 0,
            input_wait_time: Duration::ZERO,
            output: CapturedOutput::default(),
        };
        let report = executor?.run(&compilation, None, sources, &mut console)?;
        if let Err(stop) = &report.outcome
            && (report.was_interrupted || stop.stage == Stage::Speculation)
        {
            return Ok(Err(stop.clone()));
        }
        runs.push(ComparedRun {
            name,
            instruction_count: compilation.get_listing().map(|listing| listing.count_instructions()),
            compile_time: stage_time + report.build_time,
            run_time: report.run_time.saturating_sub(console.input_wait_time),
            command: report.command,
            output: console.output,
            error: report.outcome.err(),
            has_exact_span: engine == Engine::Native || options.language.has_tree_interpreter(),
        });
    }
    Ok(Ok(runs))
}

/// Captures one run's output, and supplies the same input lines to every run.
struct CapturingConsole<'a> {
    input: &'a mut dyn Console,
    read_results: &'a mut Vec<ReadResult>,
    read_count: usize,
    /// Time spent waiting for the user's input, which is subtracted from the run time.
    input_wait_time: Duration,
    output: CapturedOutput,
}

impl Console for CapturingConsole<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let CapturedOutput { prefix: start, line_count: lines, checksum_of_rest } = &mut self.output;
        let (kept, rest) = bytes.split_at(bytes.len().min(MAX_KEPT_BYTES - start.len()));
        start.extend_from_slice(kept);
        *lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        for &byte in rest {
            *checksum_of_rest = checksum_of_rest.wrapping_mul(1_000_003).wrapping_add(byte.into());
        }
        Ok(())
    }

    fn read_line(&mut self) -> ReadResult {
        if self.read_count == self.read_results.len() {
            let start_time = Instant::now();
            self.read_results.push(self.input.read_line());
            self.input_wait_time += start_time.elapsed();
        }
        self.read_count += 1;
        self.read_results[self.read_count - 1].clone()
    }
}
