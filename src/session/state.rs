//! The state of a session. The modules that import this one add its behavior, in further `impl` blocks.

use super::error::{SessionError, Status};
use super::input_splitter::LineQueue;
use super::io::Io;
use super::log::LogEntry;
use super::recording_io::RecordingIo;
use super::settings::Settings;
use super::workspace::{Input, Workspace, Workspaces};
use crate::compiler::pipeline::{self, Compilation};
use crate::compiler::source::Sources;
use crate::system::progress::{self, Task};

pub struct Session<'io> {
    pub(super) io: RecordingIo<'io>,
    pub(super) settings: Settings,
    pub(super) sources: Sources,
    pub(super) has_quit: bool,
    /// The number of screen rows that the current input or command occupies.
    pub(super) input_row_count: usize,
    pub(super) workspaces: Workspaces,
    pub(super) queue: LineQueue,
    /// The editor's output for the current `:edit`, as recorded in a lesson.
    pub(super) recorded_edit: Option<String>,
    pub(super) status: Status,
    pub(super) log: Vec<LogEntry>,
    pub(super) initial_settings: Settings,
}

impl<'io> Session<'io> {
    /// Starts the worker process, which initializes while the first input is read.
    pub fn new(settings: Settings, io: &'io mut dyn Io) -> Session<'io> {
        let mut workspaces = Workspaces::default();
        workspaces.get_or_create(&settings);
        Session {
            workspaces,
            io: RecordingIo::new(io),
            log: Vec::new(),
            initial_settings: settings.clone(),
            settings,
            sources: Sources::default(),
            has_quit: false,
            input_row_count: 1,
            queue: LineQueue::default(),
            recorded_edit: None,
            status: Status::Success,
        }
    }

    /// The most severe status of any input so far.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Discards all definitions and the log, and restarts with `settings`.
    pub fn restart(&mut self, settings: Settings) {
        self.workspaces = Workspaces::default();
        self.log.clear();
        self.sources = Sources::default();
        self.initial_settings = settings.clone();
        self.settings = settings;
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The completed entries, oldest first.
    pub fn log(&self) -> &[LogEntry] {
        &self.log
    }

    pub(super) fn get_workspace(&mut self) -> &mut Workspace {
        self.get_workspace_and_sources().0
    }

    pub(super) fn get_workspace_and_sources(&mut self) -> (&mut Workspace, &Sources) {
        (self.workspaces.get_or_create(&self.settings), &self.sources)
    }

    pub(super) fn get_last_input(&mut self) -> Result<Input, SessionError> {
        self.get_workspace()
            .last_input
            .clone()
            .ok_or_else(|| SessionError::Command("there is no last input; type one first".into()))
    }

    pub(super) fn get_compiler_options(&self, input: &Input) -> pipeline::Options {
        pipeline::Options { edited_assembly: input.edit, ..self.settings.compiler.clone() }
    }

    pub(super) fn compile_for_views(&self, input: &Input) -> Compilation {
        self.compile_input(input, &self.get_compiler_options(input).with_view_data())
    }

    pub(super) fn compile_input(&self, input: &Input, options: &pipeline::Options) -> Compilation {
        let _progress = progress::begin_task(Task::Compiling);
        pipeline::compile_source(&self.sources, input.source, Some(&input.environment_before), options)
    }
}
