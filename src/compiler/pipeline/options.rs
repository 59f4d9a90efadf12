//! The options of a compilation.

use crate::compiler::frontend::{Language, SessionEnvironment, TranslationRequest};
use crate::compiler::ir::print::Notation;
use crate::compiler::isa;
use crate::compiler::opt::{Level, PassSet};
use crate::compiler::source::{Source, SourceId, Sources};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub language: Language,
    pub engine: Engine,
    pub level: Level,
    pub disabled_passes: PassSet,
    /// The number of registers that the allocator may assign to variables.
    pub register_limit: usize,
    pub notation: Notation,
    /// Whether to record the code before and after each pass.
    pub records_passes: bool,
    pub syntax: isa::Syntax,
    /// Whether to keep the data that only the views need.
    pub keeps_view_data: bool,
    /// The user's edit of the assembly, which runs instead of the generated code.
    pub edited_assembly: Option<SourceId>,
}

impl Options {
    pub fn new(language: Language) -> Options {
        Options {
            language,
            engine: Engine::Native,
            level: Level::default(),
            disabled_passes: PassSet::default(),
            register_limit: *isa::REGISTER_COUNTS.end(),
            notation: Notation::default(),
            records_passes: false,
            syntax: isa::Syntax::default(),
            keeps_view_data: false,
            edited_assembly: None,
        }
    }

    /// Returns the front end's input: `source`, the definitions of `session`, and the options that concern it.
    pub fn create_request<'a>(
        &self,
        source: &'a Source,
        sources: &'a Sources,
        session: Option<&'a SessionEnvironment>,
    ) -> TranslationRequest<'a> {
        TranslationRequest {
            source,
            sources,
            session,
            for_views: self.keeps_view_data,
            is_interpreted: self.engine == Engine::Interp,
            level: self.level as u8,
            records_passes: self.records_passes,
            dialect: self.language.get_dialect(),
            is_library: false,
        }
    }

    pub fn with_view_data(self) -> Options {
        Options { keeps_view_data: true, ..self }
    }

    /// The form in which the program runs. It can differ from `engine`, since not every language has an interpreter.
    pub fn get_executable_form(&self) -> ExecutableForm {
        match self.engine {
            Engine::Interp if self.language.has_tree_interpreter() => ExecutableForm::Tree,
            _ => ExecutableForm::Assembly,
        }
    }
}

/// The execution engine that the user selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    Native,
    Interp,
}

impl Engine {
    pub const ALL: [Engine; 2] = [Engine::Native, Engine::Interp];

    pub fn get_name(self) -> &'static str {
        match self {
            Engine::Native => "native",
            Engine::Interp => "interp",
        }
    }
}

/// The artifact that is executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutableForm {
    Tree,
    Assembly,
}
