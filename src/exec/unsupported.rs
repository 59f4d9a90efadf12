//! Replaces the native executor on a host that cannot run the generated assembly, so that the views still build.

use super::{Checkpoint, ExecutorOptions, Job, PauseReason, RecoveryStatus, RunReport, VariableLocation};
use crate::compiler::frontend::ValueFormat;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::system::{Console, Effects, ReadResult, ToolError};
use crate::trace::{HeapSnapshot, Recording};
use std::time::Instant;

/// Uninhabited: `start` always fails.
pub enum NativeExecutor {}

impl NativeExecutor {
    pub fn start(_: ExecutorOptions) -> Result<NativeExecutor, ToolError> {
        Err(ToolError::UnsupportedHost)
    }

    pub fn set_effects(&mut self, _: Effects) {
        match *self {}
    }

    pub fn run(&mut self, _: &Job, _: &mut dyn Console) -> Result<RunReport, ToolError> {
        match *self {}
    }

    pub fn format_variable(
        &mut self,
        _: VariableLocation,
        _: ValueFormat,
    ) -> Result<Option<String>, ToolError> {
        match *self {}
    }

    pub fn inspect_last_value(&mut self) -> Result<Option<HeapSnapshot>, ToolError> {
        match *self {}
    }

    pub fn start_tracer(
        &mut self,
        _: &mut [Compilation],
        _: &Sources,
        _: Checkpoint,
    ) -> Result<Tracer, ToolError> {
        match *self {}
    }

    pub fn has_checkpoint(&self, _: Checkpoint) -> bool {
        match *self {}
    }

    pub fn undo_last_input(&mut self) -> bool {
        match *self {}
    }

    pub fn recover_worker(&mut self) -> RecoveryStatus {
        match *self {}
    }
}

pub enum Tracer {}

impl Tracer {
    pub fn recording(&self) -> &Recording {
        match *self {}
    }

    pub fn into_recording(self) -> Recording {
        match self {}
    }

    pub fn set_max_stack_words(&mut self, _: u64) {
        match *self {}
    }

    pub fn stop_recording(&mut self) {
        match *self {}
    }

    pub fn advance(
        &mut self,
        _: Instant,
        _: &mut dyn FnMut(&Recording) -> bool,
    ) -> Result<PauseReason, ToolError> {
        match *self {}
    }

    pub fn send_line(&mut self, _: ReadResult) {
        match *self {}
    }
}

pub fn serve_if_worker() {}
