//! Obtains machine code for the bytes view, and caches objects to minimize the number of `cc` calls.

use super::workspace::Input;
use super::{Io, Session, SessionError};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::system::ToolError;
use crate::toolchain;
use crate::toolchain::BuildArtifact;
use crate::view::{self, View};
use std::rc::Rc;

/// Reads the machine code from `object` into `compilation`, rebuilding `object` unless it has the same assembly.
/// Returns the `cc` command, if one ran.
pub fn add_machine_code(
    compilation: &mut Compilation,
    sources: &Sources,
    object: &mut Option<Rc<BuildArtifact>>,
) -> Result<Option<String>, ToolError> {
    let Some(assembly) = compilation.render_assembly(sources) else { return Ok(None) };
    object.take_if(|artifact| artifact.assembly != assembly);
    let is_new = object.is_none();
    let artifact = match object {
        Some(artifact) => artifact,
        None => object
            .insert(Rc::new(toolchain::build_shared_object(&assembly, compilation.get_link_requirements())?)),
    };
    compilation.read_object(&artifact.image).ok_or_else(ToolError::from_mismatched_object)?;
    Ok(is_new.then(|| artifact.command.clone()))
}

impl Session<'_> {
    /// Adds machine code to `compilation` if the bytes view is on. A `cc` failure is only a note, because the other
    /// views do not need `cc`.
    pub(super) fn prepare_bytes_view(
        &mut self,
        compilation: &mut Compilation,
        input: &mut Input,
    ) -> Result<(), SessionError> {
        if !self.settings.views.contains(View::Bytes) {
            return Ok(());
        }
        match add_machine_code(compilation, &self.sources, &mut input.object) {
            Ok(Some(command)) if self.settings.verbose => self.io.write_error(&format!("{command}\n")),
            Ok(_) => {}
            Err(ToolError::Interrupted) => return Err(SessionError::Command("interrupted".into())),
            // Running the input reports this error, with its source location.
            Err(error) if error.diagnose_handwritten(compilation).is_some() => {}
            Err(error) => self.print_note(&format!("there are no bytes to show: {error}")),
        }
        Ok(())
    }

    /// Assembles handwritten assembly before it runs, so that its warnings precede its output.
    pub(super) fn assemble_and_warn(
        &mut self,
        compilation: &Compilation,
        input: &mut Input,
    ) -> Result<(), ToolError> {
        let Some(handwritten) = compilation.get_handwritten() else { return Ok(()) };
        let artifact = match &input.object {
            Some(artifact) => artifact.clone(),
            None => {
                let assembly = handwritten.format_with_harness();
                let artifact =
                    Rc::new(toolchain::build_shared_object(&assembly, compilation.get_link_requirements())?);
                if self.settings.verbose {
                    self.io.write_error(&format!("{}\n", artifact.command));
                }
                input.object.insert(artifact).clone()
            }
        };
        let (renderer, width) =
            (self.settings.create_stderr_renderer(), self.settings.get_width(self.io.get_screen_size()));
        for warning in compilation.list_warnings(&artifact.cc_output) {
            let text = view::render_warning(&warning, &self.sources, &renderer, width);
            self.io.write_error(&format!("{}\n", text.trim_end()));
        }
        Ok(())
    }

    /// Recompiles `input` to obtain its listing. For handwritten assembly this requires `cc`.
    pub(super) fn compile_to_listing(&mut self, input: &Input) -> Result<Rc<Compilation>, SessionError> {
        let cached = self.recompile_input(input)?;
        cached.check_rendering_memory()?;
        if cached.get_handwritten().is_none() || cached.get_listing().is_some() || cached.error.is_some() {
            return Ok(cached);
        }
        let mut compilation = self.compile_for_views(input);
        add_machine_code(&mut compilation, &self.sources, &mut input.object.clone())
            .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
        Ok(Rc::new(compilation))
    }

    /// Recompiles `input` for the views. The last input caches the compilation and its object for the next redraw.
    pub(super) fn recompile_input(&mut self, input: &Input) -> Result<Rc<Compilation>, SessionError> {
        let (options, needs_bytes) =
            (self.get_compiler_options(input).with_view_data(), self.settings.views.contains(View::Bytes));
        let is_same =
            |last_input: &&mut Input| (last_input.source, last_input.edit) == (input.source, input.edit);
        if let Some(last_input) = self.get_workspace().last_input.as_mut().filter(is_same)
            && let Some((cached_options, cached)) = &last_input.cached_compilation
            && (cached_options, cached.get_machine_code().is_some()) == (&options, needs_bytes)
        {
            return Ok(cached.clone());
        }
        let (mut compilation, mut input_copy) = (self.compile_for_views(input), input.clone());
        self.prepare_bytes_view(&mut compilation, &mut input_copy)?;
        let compilation = Rc::new(compilation);
        if let Some(last_input) = self.get_workspace().last_input.as_mut().filter(is_same) {
            (last_input.object, last_input.cached_compilation) =
                (input_copy.object, Some((options, compilation.clone())));
        }
        Ok(compilation)
    }
}
