//! The settings of a session, which flags initialize and commands change, and the parsers of their values.

use crate::compiler::frontend::Language;
use crate::compiler::ir::print::Notation;
use crate::compiler::isa::REGISTER_COUNTS;
use crate::compiler::opt::Level;
use crate::compiler::pipeline;
use crate::compiler::pipeline::Engine;
use crate::compiler::source::find_by_name;
use crate::exec::{ExecutionMode, ExecutorOptions};
use crate::system::Effects;
use crate::terminal::ScreenSize;
use crate::view::{AnsiRenderer, LayoutMode, Radix, RenderOptions, Theme, ViewSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The width when the output is not a terminal: enough for four panes of a short input.
const DEFAULT_PIPE_WIDTH: usize = 120;
const WIDTH_RANGE: RangeInclusive<usize> = 20..=10_000;

#[derive(Clone, PartialEq)]
pub struct Settings {
    /// The options of every compilation. Callers add those that depend on the input, such as `edited_assembly`.
    pub compiler: pipeline::Options,
    /// The options of every run, except `mode`, which [`Settings::to_executor_options`] sets.
    pub executor: ExecutorOptions,
    pub shows_passes: bool,
    pub views: ViewSet,
    pub layout: LayoutMode,
    pub theme: Theme,
    pub radix: Radix,
    /// The width of the views in columns. `None` selects the terminal's width.
    pub width: Option<usize>,
    /// The width when the output is not a terminal.
    pub pipe_width: usize,
    /// The fallback directory for a relative path that does not exist in the working directory.
    pub lesson_directory: Option<PathBuf>,
    pub stdout_color: bool,
    pub stderr_color: bool,
    pub quiet: bool,
    pub verbose: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            compiler: pipeline::Options::new(Language::Mini),
            executor: ExecutorOptions::default(),
            shows_passes: false,
            views: ViewSet::default(),
            layout: LayoutMode::Auto,
            theme: Theme::Auto,
            radix: Radix::Hex,
            width: None,
            pipe_width: DEFAULT_PIPE_WIDTH,
            lesson_directory: None,
            stdout_color: false,
            stderr_color: false,
            quiet: false,
            verbose: false,
        }
    }
}

impl Settings {
    /// Returns the initial settings of the lesson at `path`: the defaults, plus those of `self` that no command can
    /// set.
    pub fn to_lesson_settings(&self, path: &str) -> Settings {
        Settings {
            executor: ExecutorOptions { effects: Effects::Real, ..self.executor.clone() },
            lesson_directory: Path::new(path).parent().map(Path::to_path_buf),
            ..Settings::default()
        }
    }

    /// Resolves `path`, a command's argument, against the working directory and then `lesson_directory`.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        let lesson_relative_path = self.lesson_directory.as_ref().map(|directory| directory.join(path));
        let found = self
            .executor
            .effects
            .find_file(path)
            .or_else(|| self.executor.effects.find_file(&lesson_relative_path?));
        found.unwrap_or(path.into())
    }

    pub fn to_executor_options(&self, mode: ExecutionMode) -> ExecutorOptions {
        ExecutorOptions { mode, ..self.executor.clone() }
    }

    /// A language without an interpreter runs natively, whichever engine is selected.
    pub fn is_interpreted(&self) -> bool {
        self.compiler.engine == Engine::Interp && self.compiler.language.has_interpreter()
    }

    /// Sets `language`, and selects its default views unless the user has chosen other views.
    pub fn set_language(&mut self, language: Language) {
        let has_default_views = self.views == self.get_default_views();
        self.compiler.language = language;
        if has_default_views {
            self.views = self.get_default_views();
        }
    }

    pub fn get_default_views(&self) -> ViewSet {
        let names = self.compiler.language.get_front_end().default_views;
        names.map_or_default(|names| names.parse().expect("a front end's default views exist"))
    }

    pub fn create_stdout_renderer(&self) -> AnsiRenderer {
        AnsiRenderer { theme: self.theme, use_color: self.stdout_color }
    }

    pub fn create_stderr_renderer(&self) -> AnsiRenderer {
        AnsiRenderer { theme: self.theme, use_color: self.stderr_color }
    }

    pub fn get_width(&self, screen_size: Option<ScreenSize>) -> usize {
        self.width.or(screen_size.map(|size| size.columns)).unwrap_or(self.pipe_width)
    }

    pub fn to_render_options(&self, screen_size: Option<ScreenSize>) -> RenderOptions {
        RenderOptions {
            layout: self.layout,
            radix: self.radix,
            ..RenderOptions::new(self.views, self.get_width(screen_size))
        }
    }
}

pub fn parse_notation(name: &str) -> Result<Notation, String> {
    find_by_name("notation", name, &Notation::ALL, Notation::get_name)
}

pub fn parse_register_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| REGISTER_COUNTS.contains(count));
    let (min_count, max_count) = REGISTER_COUNTS.into_inner();
    count.ok_or_else(|| format!("the allocator can be given from {min_count} to {max_count} registers"))
}

pub fn parse_language(name: &str) -> Result<Language, String> {
    find_by_name("language", name, &Language::ALL, Language::get_name)
}

pub fn parse_engine(name: &str) -> Result<Engine, String> {
    find_by_name("engine", name, &Engine::ALL, Engine::get_name)
}

pub fn parse_level(name: &str) -> Result<Level, String> {
    find_by_name("level", name, &Level::ALL, Level::get_name)
}

pub fn parse_width(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|width| WIDTH_RANGE.contains(width));
    width.ok_or_else(|| {
        format!("a width is a number of columns from {} to {}", WIDTH_RANGE.start(), WIDTH_RANGE.end())
    })
}
