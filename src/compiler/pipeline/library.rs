//! Compiles Scheme's library, through the same stages as a program, when cutaway itself is built.

use super::pass_log::PassLog;
use super::{Options, allocate_registers, run_optimizer};
use crate::compiler::frontend::scheme::compile;
use crate::compiler::frontend::{Language, TranslationRequest, scheme};
use crate::compiler::isa;
use crate::compiler::opt::{Level, Pass};
use crate::compiler::source::{Diagnostic, Source, Sources};

/// Returns the assembly that the build script links into the runtime.
pub fn compile_library() -> Result<String, String> {
    let mut sources = Sources::default();
    let source = sources.add(None, scheme::library::join_sources());
    // The library checks each argument's type once and then uses unchecked operations, so the passes that duplicate
    // code would gain little.
    let disabled_passes = Pass::TypeSpecialization | Pass::LoopPeeling | Pass::RecursiveInlining;
    let options = Options { level: Level::HIGHEST, disabled_passes, ..Options::new(Language::Scheme) };
    let request = TranslationRequest { is_library: true, ..options.create_request(&source, &sources, None) };
    let lowered =
        scheme::expand::expand_library(&source).and_then(|program| compile::lower_program(program, &request));
    let mut module = lowered.map_err(|error| format_error_with_line(error, &source))?.module;

    let mut log = PassLog::new(options.notation);
    run_optimizer(&mut module, &options, &mut log);
    let frames = allocate_registers(&mut module, &options, &mut log);
    Ok(isa::print::format_listing(&isa::emit_module(&module, &frames), options.syntax, &sources))
}

fn format_error_with_line(error: Diagnostic, source: &Source) -> String {
    let line = error
        .span
        .map_or("", |span| &source.text[source.get_line_range(source.find_line_number(span.start))]);
    format!("{}\n{line}", error.message)
}
