//! The settings that Scheme's lowering derives from a [`TranslationRequest`].

use crate::compiler::frontend::common::front_end::TranslationRequest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompilationMode {
    /// One input of a session, whose definitions later inputs may use and redefine.
    Prompt,
    Program,
    Library,
}

impl TranslationRequest<'_> {
    pub(super) fn get_mode(&self) -> CompilationMode {
        match self.session {
            Some(_) => CompilationMode::Prompt,
            None if self.is_library => CompilationMode::Library,
            None => CompilationMode::Program,
        }
    }

    /// Whether an earlier input has defined the Scheme variable `name`.
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.session.is_some_and(|environment| environment.has_variable(name))
    }
}
