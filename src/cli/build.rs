//! `cutaway build FILE -o OUT`: writes a standalone executable, or its assembly.

use super::flags::GlobalFlags;
use super::program::ProgramFile;
use super::report::report_assembly_warnings;
use crate::compiler::isa::{self, Syntax};
use crate::compiler::pipeline::Compilation;
use crate::compiler::pipeline::{BackEndArtifacts, Executable};
use crate::compiler::source::Sources;
use crate::compiler::{ir, pipeline};
use crate::session::{SessionError, Settings, Status};
use crate::system::progress::Task;
use crate::system::{OutputFile, OutputFormat, progress};
use crate::toolchain;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramFile,
    /// The file to write, or - for standard output [default: the program's name, bare or with .s]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the assembly, and do not call cc
    #[arg(short = 'S')]
    assembly_only: bool,
}

pub fn main(
    arguments: &Arguments,
    flags: &GlobalFlags,
    sources: &mut Sources,
) -> Result<Status, SessionError> {
    let program = &arguments.program;
    let settings = program.resolve_optimized_settings(flags);
    let output = arguments.choose_output(&settings)?;
    let source = program.read_source(settings.compiler.language, sources)?;
    let options = pipeline::Options { engine: pipeline::Engine::Native, ..settings.compiler.clone() };
    let mut compilation =
        progress::run_task(Task::Compiling, || pipeline::compile_source(sources, source, None, &options));
    if let Some(diagnostic) = compilation.error {
        return Err(diagnostic.into());
    }
    let assembly = arguments.format_assembly(&mut compilation, &settings, sources);
    if arguments.assembly_only {
        report_assembly_warnings(&compilation, "", sources, &settings);
        let is_nasm = settings.compiler.syntax == Syntax::Nasm && compilation.get_handwritten().is_none();
        let format = if is_nasm { OutputFormat::NasmAssembly } else { OutputFormat::GnuAssembly };
        output.write(assembly.as_bytes(), format)?;
        return Ok(Status::Success);
    }
    let requirements = compilation.get_link_requirements();
    let artifact = toolchain::build_executable(&assembly, requirements, &settings.executor.linked_files)
        .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
    report_assembly_warnings(&compilation, &artifact.cc_output, sources, &settings);
    if settings.verbose {
        writeln!(io::stderr(), "{}", artifact.command)?;
    }
    output.write(&artifact.image, OutputFormat::Executable)?;
    Ok(Status::Success)
}

impl Arguments {
    fn choose_output(&self, settings: &Settings) -> Result<OutputFile, SessionError> {
        match &self.output {
            Some(path) if path == Path::new("-") && !self.assembly_only && io::stdout().is_terminal() => {
                let message = "an executable is not for a terminal; add -S for the assembly, or name a file";
                Err(SessionError::Setup(message.into()))
            }
            path => self.program.choose_output(
                path.as_deref(),
                if self.assembly_only { "s" } else { "" },
                settings,
            ),
        }
    }

    /// Returns annotated assembly under `-S`, and otherwise the assembly to pass to `cc`.
    fn format_assembly(
        &self,
        compilation: &mut Compilation,
        settings: &Settings,
        sources: &Sources,
    ) -> String {
        let format_heap_limit = |syntax| {
            settings
                .executor
                .heap_limit
                .map(|bytes| isa::print::format_heap_limit(bytes, syntax))
                .unwrap_or_default()
        };
        if let Some(handwritten) = compilation.get_handwritten() {
            let text = if self.assembly_only {
                handwritten.format_standalone()
            } else {
                handwritten.format_executable()
            };
            return text + &format_heap_limit(Syntax::Att);
        }
        let Executable::Generated(BackEndArtifacts { ir: module, listing, .. }) = &mut compilation.executable
        else {
            unreachable!("a whole program has code")
        };
        let syntax = if self.assembly_only {
            settings.compiler.syntax
        } else {
            settings.compiler.syntax.to_cc_syntax()
        };
        if syntax != Syntax::Nasm && !self.program.is_standard_input() {
            listing.add_line_directives(&compilation.source, &self.program.file.to_string_lossy());
        }
        if self.assembly_only {
            listing.add_ir_comments(ir::print::print_module(module, settings.compiler.notation));
        }
        isa::print::format_listing(listing, syntax, sources) + &format_heap_limit(syntax)
    }
}
