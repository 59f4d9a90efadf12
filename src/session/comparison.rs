//! Runs a program on each engine and optimization level, for `cutaway compare` and `:compare`.

use super::{SessionError, Settings};
use crate::compiler::source::{SourceId, Sources};
use crate::exec;
use crate::exec::ExecutionMode;
use crate::system::progress::Task;
use crate::system::{Console, progress};
use crate::trace::ComparedRun;

pub struct Comparison {
    pub runs: Vec<ComparedRun>,
}

impl Comparison {
    pub fn from_program(
        source: SourceId,
        sources: &Sources,
        settings: &Settings,
        input: &mut dyn Console,
    ) -> Result<Comparison, SessionError> {
        let _progress = progress::begin_task(Task::Running);
        let options = settings.compiler.clone();
        Ok(Comparison {
            runs: exec::compare_engines(
                sources,
                source,
                &options,
                &settings.to_executor_options(ExecutionMode::Session),
                input,
            )??,
        })
    }

    /// Returns the `cc` command of each run, one per line.
    pub fn format_commands(&self) -> String {
        self.runs.iter().flat_map(|run| &run.command).map(|command| format!("{command}\n")).collect()
    }

    /// Returns an error if any run failed, or if the results differ.
    pub fn into_result(mut self) -> Result<(), SessionError> {
        let is_consistent = ComparedRun::find_disagreement(&self.runs).is_none();
        // Prefer the first error that has an exact span.
        self.runs.sort_by_key(|run| !run.has_exact_span);
        match self.runs.into_iter().find_map(|run| run.error) {
            Some(error) => Err(error.into()),
            None if is_consistent => Ok(()),
            None => Err(SessionError::Setup("the runs differ, which is a bug in cutaway".into())),
        }
    }
}
