//! Dispatches a compilation to the native executor or the interpreter, according to its executable form.

use super::{
    ExecutorOptions, Job, NativeExecutor, RecoveryStatus, RunReport, VariableLocation, interpreter_host,
};
use crate::compiler::frontend::ValueFormat;
use crate::compiler::interpreter::Interpreter;
use crate::compiler::pipeline::{Compilation, ExecutableForm};
use crate::compiler::source::Sources;
use crate::system::{Console, Effects, ToolError};
use crate::toolchain::BuildArtifact;
use crate::trace::HeapSnapshot;
use std::rc::Rc;

/// Holds the run-time state of a session or a program, and runs code against it.
pub enum Executor {
    Native(Box<NativeExecutor>),
    Interpreter(Box<Interpreter>),
}

impl Executor {
    pub fn start(form: ExecutableForm, options: ExecutorOptions) -> Result<Executor, ToolError> {
        Ok(match form {
            ExecutableForm::Assembly => Executor::Native(NativeExecutor::start(options)?.into()),
            ExecutableForm::Tree => Executor::Interpreter(Interpreter::new(options.heap_limit).into()),
        })
    }

    /// Runs `compilation`, which must have no error and the form that this executor was started for.
    pub fn run(
        &mut self,
        compilation: &Compilation,
        object: Option<&Rc<BuildArtifact>>,
        sources: &Sources,
        console: &mut dyn Console,
    ) -> Result<RunReport, ToolError> {
        let format = compilation.frontend.result.as_ref().map_or(ValueFormat::Unit, |result| result.format);
        match self {
            Executor::Native(executor) => {
                let assembly = compilation.render_assembly(sources).expect("it was compiled to assembly");
                executor.run(
                    &Job {
                        assembly: &assembly,
                        link_requirements: compilation.get_link_requirements(),
                        object,
                        format,
                        keep_loaded: compilation.can_outlive_entry(),
                    },
                    console,
                )
            }
            Executor::Interpreter(interpreter) => {
                let program = compilation.get_interpreted_program().expect("it was compiled to a tree");
                interpreter_host::run_interpreter(interpreter, program, format, console)
            }
        }
    }

    /// Sets the `effects` of subsequent runs. The interpreter has no side effects other than output.
    pub fn set_effects(&mut self, effects: &Effects) {
        if let Executor::Native(executor) = self {
            executor.set_effects(effects.clone());
        }
    }

    /// Formats the value of the variable at `location`. `None` if it has no printable value.
    pub fn format_variable(
        &mut self,
        location: VariableLocation,
        format: ValueFormat,
    ) -> Result<Option<String>, ToolError> {
        match (self, location) {
            (Executor::Native(executor), location) => executor.format_variable(location, format),
            (Executor::Interpreter(interpreter), VariableLocation::Cell(cell)) => {
                Ok(Some(interpreter.format_cell(cell, format)))
            }
            (Executor::Interpreter(_), VariableLocation::Symbol(_)) => Ok(None),
        }
    }

    /// Takes a heap snapshot of the last successful input's value. `None` unless that input was Scheme.
    pub fn inspect_last_value(&mut self) -> Result<Option<HeapSnapshot>, ToolError> {
        match self {
            Executor::Native(executor) => executor.inspect_last_value(),
            Executor::Interpreter(_) => Ok(None),
        }
    }

    /// Reverts the last successful input. Returns false, with no change, if that state is no longer available.
    pub fn undo_last_input(&mut self) -> bool {
        match self {
            Executor::Native(executor) => executor.undo_last_input(),
            Executor::Interpreter(interpreter) => interpreter.undo_input(),
        }
    }

    /// Replaces a dead worker. In a session, call it before `run` and `format_variable`.
    pub fn recover_worker(&mut self) -> RecoveryStatus {
        match self {
            Executor::Native(executor) => executor.recover_worker(),
            Executor::Interpreter(_) => RecoveryStatus::Intact,
        }
    }
}
