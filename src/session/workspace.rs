//! The definitions of one language on one engine: the compiler's environment and the executor's memory, kept
//! consistent.
//!
//! Both change only when an input succeeds. Replaying the committed inputs rebuilds the memory in a new executor.

use super::stdin_replay::{LinesRead, OutputDigest, RecordingConsole, ReplayingConsole, RunRecord};
use super::{SessionError, Settings};
use crate::compiler::frontend::{Language, SessionEnvironment};
use crate::compiler::pipeline;
use crate::compiler::pipeline::{Compilation, Engine, ExecutableForm};
use crate::compiler::source::{SourceId, Sources, Span, Stage};
use crate::exec::{
    Checkpoint, ExecutionMode, Executor, ExecutorOptions, HeapStatistics, RecoveryStatus, RunReport, Tracer,
};
use crate::system::progress::Task;
use crate::system::{Console, progress};
use crate::toolchain::BuildArtifact;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::time::Duration;

/// How many of the most recent inputs that define functions are recompiled, to map addresses in them to source.
const MAX_RECOMPILED_INPUTS: usize = 32;

/// One workspace for each pair of language and engine.
#[derive(Default)]
pub struct Workspaces(FxHashMap<(Language, Engine), Workspace>);

impl Workspaces {
    /// Returns the workspace for the language and engine of `settings`, creating it on first use.
    pub fn get_or_create(&mut self, settings: &Settings) -> &mut Workspace {
        let workspace = self
            .0
            .entry((settings.compiler.language, settings.compiler.engine))
            .or_insert_with(|| Workspace::new(settings));
        workspace.executor_options.effects.clone_from(&settings.executor.effects);
        workspace
    }

    pub fn take_skipped_inputs(&mut self) -> Vec<(SourceId, String)> {
        self.0.values_mut().flat_map(|workspace| workspace.skipped_inputs.drain(..)).collect()
    }

    pub fn remove_current(&mut self, settings: &Settings) {
        self.0.remove(&(settings.compiler.language, settings.compiler.engine));
    }

    pub fn get(&self, language: Language, engine: Engine) -> Option<&Workspace> {
        self.0.get(&(language, engine))
    }
}

pub struct Workspace {
    pub environment: SessionEnvironment,
    /// The most recent input, successful or not, which commands redraw and explain.
    pub last_input: Option<Input>,
    /// `None` if the executor could not start, or if its memory must be rebuilt.
    executor: Option<Executor>,
    form: ExecutableForm,
    executor_options: ExecutorOptions,
    committed_inputs: Vec<CommittedInput>,
    /// The inputs that failed in the last replay, each with its error message, until they are reported.
    skipped_inputs: Vec<(SourceId, String)>,
    /// The environment before the last committed input. `None` once that input is undone.
    undo_environment: Option<SessionEnvironment>,
    /// The most recent input that ran, successfully or not, and the lines that it read.
    last_read: Option<(SourceId, LinesRead)>,
}

/// The state needed to recompile an input exactly as it was first compiled.
#[derive(Clone)]
pub struct Input {
    pub source: SourceId,
    pub environment_before: SessionEnvironment,
    /// The assembly from `:edit`, which replaces the generated assembly.
    pub edit: Option<SourceId>,
    pub focus: Vec<Span>,
    /// The `cc` command, if the input was built.
    pub command: Option<String>,
    /// The most recently built shared object.
    pub object: Option<Rc<BuildArtifact>>,
    /// The compilation that was last rendered and its options, so that changing a view does not recompile.
    pub cached_compilation: Option<(pipeline::Options, Rc<Compilation>)>,
    pub timings: Vec<(&'static str, Duration)>,
    pub heap: Option<HeapStatistics>,
}

impl Input {
    pub fn new(source: SourceId, environment_before: SessionEnvironment) -> Input {
        Input {
            source,
            environment_before,
            edit: None,
            focus: Vec::new(),
            command: None,
            object: None,
            cached_compilation: None,
            timings: Vec::new(),
            heap: None,
        }
    }

    /// Stores the parts of `report` that `:cc`, `:time` and the bytes view need.
    pub fn record_run(&mut self, report: &RunReport) {
        if report.command.is_some() {
            self.timings.extend([("cc", report.build_time), ("load", report.load_time)]);
        }
        self.timings.push(("run", report.run_time));
        self.command.clone_from(&report.command);
        self.object = report.object.clone().or(self.object.take());
        self.heap = report.heap;
    }
}

/// An input that succeeded.
struct CommittedInput {
    source: SourceId,
    environment_before: SessionEnvironment,
    options: pipeline::Options,
    run: RunRecord,
    /// The names of the functions that this input compiled.
    function_names: Vec<Rc<str>>,
}

impl CommittedInput {
    fn compile(&self, sources: &Sources) -> Compilation {
        pipeline::compile_source(sources, self.source, Some(&self.environment_before), &self.options)
    }
}

/// Recompiles the most recent of `inputs` that define functions, newest first.
fn recompile_function_inputs(
    inputs: &[CommittedInput],
    sources: &Sources,
) -> impl Iterator<Item = Compilation> {
    let with_functions = inputs.iter().rev().filter(|committed| !committed.function_names.is_empty());
    with_functions.take(MAX_RECOMPILED_INPUTS).map(|committed| committed.compile(sources))
}

impl Workspace {
    fn new(settings: &Settings) -> Workspace {
        let form = settings.compiler.get_executable_form();
        let machine_options = settings.to_executor_options(ExecutionMode::Session);
        // The views need no executor, so a start-up failure is deferred to the first input that runs.
        let executor = Executor::start(form, machine_options.clone()).ok();
        Workspace {
            environment: SessionEnvironment::default(),
            last_input: None,
            executor,
            form,
            executor_options: machine_options,
            committed_inputs: Vec::new(),
            skipped_inputs: Vec::new(),
            undo_environment: None,
            last_read: None,
        }
    }

    /// Runs `compilation`, and commits the definitions of `input` if it succeeds.
    pub fn run_input(
        &mut self,
        compilation: &Compilation,
        input: &Input,
        options: pipeline::Options,
        sources: &Sources,
        console: &mut dyn Console,
    ) -> Result<RunReport, SessionError> {
        let mut recorder =
            RecordingConsole { console, lines_read: Vec::new(), output: OutputDigest::default() };
        let executor = self.ensure_executor(sources)?;
        let report = progress::run_task(Task::Running, || {
            executor.run(compilation, input.object.as_ref(), sources, &mut recorder)
        });
        let mut report = report.map_err(|error| SessionError::from_tool_error(error, compilation))?;
        if let (Some(span), Err(error)) =
            (self.find_interrupted_span(&report, compilation, sources), &mut report.outcome)
        {
            error.span = Some(span);
        }
        self.last_read = Some((compilation.source.id, recorder.lines_read.clone()));
        if report.outcome.is_ok() {
            self.committed_inputs.push(CommittedInput {
                source: compilation.source.id,
                environment_before: input.environment_before.clone(),
                options,
                run: RunRecord {
                    lines_read: recorder.lines_read,
                    output: recorder.output,
                    run_time: report.run_time,
                },
                function_names: compilation.function_names.clone(),
            });
            let updated_environment =
                compilation.frontend.environment.clone().unwrap_or_else(|| self.environment.clone());
            self.undo_environment = Some(std::mem::replace(&mut self.environment, updated_environment));
        }
        Ok(report)
    }

    /// Returns the span that was executing at SIGINT, in `compilation` or in a function of an earlier input.
    fn find_interrupted_span(
        &self,
        report: &RunReport,
        compilation: &Compilation,
        sources: &Sources,
    ) -> Option<Span> {
        let (artifact, &(_, address)) =
            report.interrupted_object.as_ref().zip(report.interrupt_address.as_ref())?;
        if report.object.as_ref().is_some_and(|own_object| Rc::ptr_eq(own_object, artifact)) {
            return compilation.find_source_span(address, &artifact.image);
        }
        recompile_function_inputs(&self.committed_inputs, sources)
            .find(|earlier| earlier.render_assembly(sources).as_ref() == Some(&artifact.assembly))?
            .find_source_span(address, &artifact.image)
    }

    /// Iterates over the inputs that succeeded and were not undone, oldest first.
    pub fn iter_committed_inputs(&self) -> impl Iterator<Item = (SourceId, &RunRecord)> {
        self.committed_inputs.iter().map(|committed| (committed.source, &committed.run))
    }

    /// Whether any committed input ran edited assembly.
    pub fn has_edits(&self) -> bool {
        self.committed_inputs.iter().any(|committed| committed.options.edited_assembly.is_some())
    }

    /// Reverts the last committed input, and returns its source.
    pub fn undo_last_input(&mut self) -> Result<SourceId, SessionError> {
        let Some(environment) = self.undo_environment.take() else {
            let reason = if self.committed_inputs.is_empty() {
                "no input has succeeded"
            } else {
                "`:undo` goes back only one input"
            };
            return Err(SessionError::Command(format!("there is nothing to undo: {reason}")));
        };
        let undone =
            self.committed_inputs.pop().expect("an input that can be undone is in `committed_inputs`");
        if !self.executor.as_mut().is_some_and(Executor::undo_last_input) {
            self.executor = None;
        }
        (self.environment, self.last_input) = (environment, None);
        Ok(undone.source)
    }

    /// Returns the most recent input that compiled a function called `name`.
    pub fn find_defining_input(&self, name: &str) -> Option<Input> {
        let committed = self.committed_inputs.iter().rfind(|committed| {
            committed.function_names.iter().any(|function_name| **function_name == *name)
        })?;
        Some(Input {
            edit: committed.options.edited_assembly,
            ..Input::new(committed.source, committed.environment_before.clone())
        })
    }

    /// Returns the lines that the input `source` read, if it is the most recent one that ran.
    pub fn get_lines_read(&self, source: SourceId) -> Option<LinesRead> {
        self.last_read
            .as_ref()
            .filter(|(last_source, _)| *last_source == source)
            .map(|(_, lines)| lines.clone())
    }

    /// Starts a traced run of `compilation` from the memory state before that input. Also returns the compilations that
    /// the run can enter: `compilation` first, then the earlier inputs that define functions.
    pub fn start_tracer(
        &mut self,
        compilation: Compilation,
        edit: Option<SourceId>,
        sources: &Sources,
    ) -> Result<(Tracer, Vec<Compilation>), SessionError> {
        let has_run = self.committed_inputs.last().is_some_and(|committed| {
            (committed.source, committed.options.edited_assembly) == (compilation.source.id, edit)
        });
        let checkpoint = if has_run { Checkpoint::BeforeLastInput } else { Checkpoint::Now };
        let earlier = &self.committed_inputs[..self.committed_inputs.len() - usize::from(has_run)];
        let mut compilations = vec![compilation];
        compilations.extend(recompile_function_inputs(earlier, sources));

        if matches!(self.ensure_executor(sources)?, Executor::Native(executor) if !executor.has_checkpoint(checkpoint))
        {
            // The checkpoint process from before the input was killed. Replaying the committed inputs recreates it.
            self.executor = None;
        }
        let Executor::Native(executor) = self.ensure_executor(sources)? else {
            return Err(SessionError::Command("only native code can be stepped".into()));
        };
        let tracer = executor.start_tracer(&mut compilations, sources, checkpoint);
        let tracer = tracer.map_err(|error| SessionError::from_tool_error(error, &compilations[0]))?;
        Ok((tracer, compilations))
    }

    /// Returns an executor whose memory matches the environment, restarting and replaying if its processes were killed.
    pub fn ensure_executor(&mut self, sources: &Sources) -> Result<&mut Executor, SessionError> {
        let mut executor = match self.executor.take() {
            None => self.replay_committed_inputs(
                Executor::start(self.form, self.executor_options.clone())?,
                sources,
            )?,
            Some(mut executor) => match executor.recover_worker() {
                RecoveryStatus::Intact | RecoveryStatus::Replaced => executor,
                RecoveryStatus::Lost => self.replay_committed_inputs(executor, sources)?,
            },
        };
        executor.set_effects(&self.executor_options.effects);
        Ok(self.executor.insert(executor))
    }

    /// Reruns the committed inputs speculatively. On failure they are all kept, and the next input retries.
    fn replay_committed_inputs(
        &mut self,
        mut executor: Executor,
        sources: &Sources,
    ) -> Result<Executor, SessionError> {
        let _progress = progress::begin_task(Task::Restoring);
        executor.set_effects(&self.executor_options.effects.fork_speculative());
        self.skipped_inputs.clear();
        for committed in &self.committed_inputs {
            let compilation = committed.compile(sources);
            let report = executor.run(
                &compilation,
                None,
                sources,
                &mut ReplayingConsole::new(&committed.run.lines_read),
            )?;
            let Err(diagnostic) = report.outcome else { continue };
            // An error with a source span depends on a file or on randomness, and would probably recur on a retry.
            if !report.was_interrupted
                && (diagnostic.span.is_some() || diagnostic.stage == Stage::Speculation)
            {
                self.skipped_inputs.push((committed.source, diagnostic.message));
            } else {
                let help = "this earlier input was running again to restore the session, whose workers were \
                            killed; the next input tries once more, and `:reset` starts afresh";
                return Err(diagnostic.with_help(help).into());
            }
        }
        Ok(executor)
    }
}
