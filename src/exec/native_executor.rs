//! Runs native code in a worker process. Each input is a transaction: if it fails, memory is rolled back.

use super::debug::tracer::{LoadedObject, Tracer};
use super::worker::group::WorkerGroup;
use super::worker::protocol::{EffectsKind, Reply, Request};
use super::worker::supervisor::{RunOutcome, Supervisor, create_interrupt_diagnostic, load_for_tracing};
use super::{Checkpoint, ExecutionMode, ExecutorOptions, Job, RecoveryStatus, RunReport, VariableLocation};
use crate::compiler::frontend::ValueFormat;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, Sources, Stage};
use crate::system::temp_directory::TempDirectory;
use crate::system::{Console, Effects, ToolError, interrupt};
use crate::toolchain::{BuildArtifact, build};
use crate::trace::HeapSnapshot;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

/// The number of earlier inputs whose code a traced run can step into.
const MAX_CACHED_OBJECTS: usize = 32;

/// Owns the worker and its checkpoint processes, and terminates them when dropped.
pub struct NativeExecutor {
    options: ExecutorOptions,
    workers: WorkerGroup,
    /// Numbers the object files: the dynamic loader identifies an object by its path, so no path may be reused.
    object_count: u64,
    /// The shared object of the C files given with `--link`, once it is built.
    linked_object: Option<BuildArtifact>,
    /// The most recent objects that stay loaded, each with its file name.
    cached_objects: VecDeque<(String, Rc<BuildArtifact>)>,
    /// Whether any input has succeeded, in which case a new worker cannot replace this one.
    has_state: bool,
    /// Whether the state was lost and `recover_worker` has not yet reported it.
    is_state_lost: bool,
}

impl NativeExecutor {
    /// Returns immediately: the worker starts up while the first input is being compiled.
    pub fn start(options: ExecutorOptions) -> Result<NativeExecutor, ToolError> {
        let workers = WorkerGroup::start(&options).map_err(ToolError::Worker)?;
        Ok(NativeExecutor {
            options,
            workers,
            object_count: 0,
            linked_object: None,
            cached_objects: VecDeque::new(),
            has_state: false,
            is_state_lost: false,
        })
    }

    pub fn set_effects(&mut self, effects: Effects) {
        self.options.effects = effects;
    }

    /// Builds the job's assembly, loads it and calls `entry`.
    pub fn run(&mut self, job: &Job, console: &mut dyn Console) -> Result<RunReport, ToolError> {
        self.object_count += 1;
        let temp_directory = TempDirectory::new()?;
        let name = format!("input{}.so", self.object_count);
        let object = temp_directory.path().join(&name);
        let artifact = match job.object {
            Some(artifact) => {
                temp_directory.write_file(&name, &artifact.image).map(|_| Some(artifact.clone()))?
            }
            None => match build::build_shared_object_at(
                job.assembly,
                job.link_requirements,
                &temp_directory,
                &object,
            ) {
                Err(ToolError::Interrupted) => None,
                artifact => Some(Rc::new(artifact?)),
            },
        };
        let mut report = RunReport {
            was_interrupted: artifact.is_none(),
            command: artifact.as_ref().map(|artifact| artifact.command.clone()),
            build_time: artifact.as_ref().map_or(Duration::ZERO, |artifact| artifact.build_time),
            object: artifact,
            ..RunReport::from_outcome(Err(create_interrupt_diagnostic()))
        };
        if report.object.is_some() {
            let (format, keep_loaded) = (job.format, job.keep_loaded);
            let linked = self.write_linked_c(&temp_directory)?.map(PathBuf::into_os_string);
            let effects = EffectsKind::from(&self.options.effects);
            let request = Request::Run { object: object.into(), linked, format, keep_loaded, effects };
            let outcome = self.run_transaction(&request, temp_directory, console, &mut report)?;
            report.outcome = outcome.map(|value| value.filter(|_| format != ValueFormat::Unit));
        } else {
            drop(temp_directory);
        }
        if let Some((path, _)) = &report.interrupt_address {
            let earlier = self
                .cached_objects
                .iter()
                .find(|(name, _)| path.ends_with(name))
                .map(|(_, artifact)| artifact);
            report.interrupted_object =
                report.object.as_ref().filter(|_| path.ends_with(&name)).or(earlier).cloned();
        }
        if let (true, Ok(_), Some(artifact)) = (job.keep_loaded, &report.outcome, &report.object) {
            self.cached_objects.truncate(MAX_CACHED_OBJECTS - 1);
            self.cached_objects.push_front((name, artifact.clone()));
        }
        report.was_interrupted |= interrupt::take_pending();
        Ok(report)
    }

    /// Starts tracing `compilations[0]` in a disposable fork. The other elements are earlier inputs to step into.
    /// Each compilation that can be traced receives its machine code.
    pub fn start_tracer(
        &mut self,
        compilations: &mut [Compilation],
        sources: &Sources,
        checkpoint: Checkpoint,
    ) -> Result<Tracer, ToolError> {
        const FILE_NAME: &str = "stepped.so";
        let temp_directory = TempDirectory::new()?;
        let object = temp_directory.path().join(FILE_NAME);
        let assembly = compilations[0].render_assembly(sources).expect("it was compiled to assembly");
        let requirements = compilations[0].get_link_requirements();
        let artifact = build::build_shared_object_at(&assembly, requirements, &temp_directory, &object)?;
        let linked = self.write_linked_c(&temp_directory)?.map(PathBuf::into_os_string);
        let format =
            compilations[0].frontend.result.as_ref().map_or(ValueFormat::Unit, |result| result.format);

        let (process, output) = self.workers.fork_to_trace(checkpoint).map_err(ToolError::Worker)?;
        let effects = self.options.effects.fork_speculative();
        let request = Request::Run {
            object: object.into(),
            linked,
            format,
            keep_loaded: true,
            effects: (&effects).into(),
        };
        load_for_tracing(&process.channel, &request, &effects)?;
        let loaded = |(index, compilation): (usize, &mut Compilation)| {
            let loaded = match index {
                0 => LoadedObject { artifact: &artifact, file_name: FILE_NAME },
                _ => {
                    let assembly = compilation.render_assembly(sources)?;
                    let (file_name, artifact) =
                        self.cached_objects.iter().find(|(_, artifact)| artifact.assembly == assembly)?;
                    LoadedObject { artifact, file_name }
                }
            };
            compilation.read_object(&loaded.artifact.image).map(|()| loaded)
        };
        let objects: Vec<Option<LoadedObject>> = compilations.iter_mut().enumerate().map(loaded).collect();
        let objects: Vec<_> = compilations.iter().zip(objects).collect();
        Tracer::attach(process, output, &objects, effects)
    }

    /// Whether a traced run can start from `checkpoint`.
    pub fn has_checkpoint(&self, checkpoint: Checkpoint) -> bool {
        self.workers.find_process(checkpoint).is_some()
    }

    fn write_linked_c(&mut self, temp_directory: &TempDirectory) -> Result<Option<PathBuf>, ToolError> {
        if self.linked_object.is_none() && !self.options.linked_files.is_empty() {
            self.linked_object = Some(build::build_linked_c(&self.options.linked_files, temp_directory)?);
        }
        self.linked_object
            .as_ref()
            .map(|artifact| temp_directory.write_file("linked.so", &artifact.image))
            .transpose()
    }

    /// Runs an object in the worker, then commits the new state or rolls back to the previous one.
    fn run_transaction(
        &mut self,
        request: &Request,
        temp_directory: TempDirectory,
        console: &mut dyn Console,
        report: &mut RunReport,
    ) -> Result<Result<Option<String>, Diagnostic>, ToolError> {
        self.replace_dead_worker();
        if self.is_state_lost {
            return Ok(Err(Diagnostic::new(Stage::RunTime, None, "the worker process was killed")));
        }
        self.workers.ensure_checkpoint();
        match Supervisor::new(&self.workers, &self.options.effects, console, report)
            .run(request, temp_directory)
        {
            Ok(RunOutcome::Finished { value, checkpoint: process }) => {
                self.workers.commit_checkpoint(process);
                self.has_state = true;
                Ok(Ok(value))
            }
            Ok(RunOutcome::Failed(diagnostic)) => {
                self.roll_back();
                Ok(Err(diagnostic))
            }
            Err(error) => {
                self.roll_back();
                Err(error)
            }
        }
    }

    /// Formats the value of the variable at `location`. `None` if it has no printable value.
    pub fn format_variable(
        &mut self,
        location: VariableLocation,
        format: ValueFormat,
    ) -> Result<Option<String>, ToolError> {
        self.query_worker(&Request::FormatVariable { location, format }, |reply| match reply {
            Reply::Formatted(text) => Some(text),
            _ => None,
        })
    }

    /// Takes a heap snapshot of the last successful input's value. `None` unless that input was Scheme.
    pub fn inspect_last_value(&mut self) -> Result<Option<HeapSnapshot>, ToolError> {
        self.query_worker(&Request::InspectLastValue, |reply| match reply {
            Reply::Inspected(snapshot) => Some(snapshot),
            _ => None,
        })
    }

    /// Sends `request`. A reply for which `extract` returns `None` is treated as a failure of the worker.
    fn query_worker<T>(
        &mut self,
        request: &Request,
        extract: fn(Reply) -> Option<T>,
    ) -> Result<T, ToolError> {
        let channel = &self.workers.worker.channel;
        let reply = channel.send(request).and_then(|()| channel.receive());
        reply.and_then(|(reply, _)| extract(reply).ok_or(io::ErrorKind::InvalidData.into())).map_err(
            |cause| {
                self.roll_back();
                ToolError::Worker(cause)
            },
        )
    }

    /// Reverts the last successful input. Returns false, with no change, if the checkpoint from before it no longer
    /// exists: only one is kept.
    pub fn undo_last_input(&mut self) -> bool {
        self.workers.undo_last_input()
    }

    /// Replaces a dead worker. Call it before `run` and `format_variable`.
    pub fn recover_worker(&mut self) -> RecoveryStatus {
        let was_replaced = self.replace_dead_worker();
        match (mem::take(&mut self.is_state_lost), was_replaced) {
            (true, _) => RecoveryStatus::Lost,
            (false, true) => RecoveryStatus::Replaced,
            (false, false) => RecoveryStatus::Intact,
        }
    }

    fn replace_dead_worker(&mut self) -> bool {
        let is_dead = !self.workers.worker.channel.is_idle();
        if is_dead {
            self.roll_back();
        }
        is_dead
    }

    fn roll_back(&mut self) {
        let _ = self.workers.kill_worker();
        if let Some(mut unread) = self.workers.output.as_ref() {
            // Drain the pipe, so that the failed input's output does not appear after the next input.
            let _ = io::copy(unread.by_ref(), &mut io::sink());
        }
        if self.workers.roll_back() {
            return;
        }
        self.is_state_lost |= mem::take(&mut self.has_state);
        // If no worker can be started now, the next input retries.
        if self.options.mode == ExecutionMode::Session
            && let Ok(workers) = WorkerGroup::start(&self.options)
        {
            self.workers = workers;
        }
    }
}
