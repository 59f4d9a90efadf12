//! Prints errors and warnings on standard error.

use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::session::{SessionError, Settings, Status, render_warning};
use crate::system::ToolError;
use crate::terminal::ScreenSize;
use crate::toolchain::BuildArtifact;
use crate::{toolchain, view};
use std::io::{self, Write};
use std::rc::Rc;

/// Prints `error`, and returns its exit status.
pub fn report_error(error: &SessionError, sources: &Sources, settings: &Settings) -> Status {
    let text = error.render(
        sources,
        &settings.create_stderr_renderer(),
        settings.get_width(ScreenSize::from_stdout()),
    );
    write_to_stderr(&text);
    error.get_status()
}

pub fn report_warning(message: &str, settings: &Settings) {
    write_to_stderr(&render_warning(message, &settings.create_stderr_renderer()));
}

fn write_to_stderr(text: &str) {
    // A failed write to standard error cannot be reported.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints the warnings for handwritten assembly. `cc_output` is the output of the `cc` call that built it.
pub fn report_assembly_warnings(
    compilation: &Compilation,
    cc_output: &str,
    sources: &Sources,
    settings: &Settings,
) {
    let (renderer, width) =
        (settings.create_stderr_renderer(), settings.get_width(ScreenSize::from_stdout()));
    for warning in compilation.list_warnings(cc_output) {
        write_to_stderr(&format!(
            "{}\n",
            view::render_warning(&warning, sources, &renderer, width).trim_end()
        ));
    }
}

/// If `compilation` is hand-written assembly without an error, builds it and prints its warnings.
pub fn assemble_and_warn(
    compilation: &Compilation,
    sources: &Sources,
    settings: &Settings,
) -> Result<Option<Rc<BuildArtifact>>, ToolError> {
    let Some(handwritten) = compilation.get_handwritten().filter(|_| compilation.error.is_none()) else {
        return Ok(None);
    };
    let artifact = toolchain::build_shared_object(
        &handwritten.format_with_harness(),
        compilation.get_link_requirements(),
    )?;
    report_assembly_warnings(compilation, &artifact.cc_output, sources, settings);
    Ok(Some(Rc::new(artifact)))
}
