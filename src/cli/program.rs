//! The `FILE` argument of the subcommands that take a whole program.

use super::flags::GlobalFlags;
use crate::compiler::frontend::Language;
use crate::compiler::opt::Level;
use crate::compiler::source::{SourceId, Sources};
use crate::session::find_file_language;
use crate::session::{SessionError, Settings, panic_handler};
use crate::system;
use crate::system::{OutputFile, OutputNaming};
use clap::Args;
use std::iter;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct ProgramFile {
    /// The program, or - for standard input
    pub file: PathBuf,
}

impl ProgramFile {
    /// Returns the settings from `flags`, with the language of the file's extension unless `--lang` is given.
    pub fn resolve_settings(&self, flags: &GlobalFlags) -> Settings {
        let mut settings = flags.to_settings();
        settings.set_language(
            flags.language.or(find_file_language(&self.file)).unwrap_or(settings.compiler.language),
        );
        settings.views = flags.views.unwrap_or(settings.views);
        settings
    }

    /// Like `resolve_settings`, but at the highest optimization level unless `-O` is given.
    pub fn resolve_optimized_settings(&self, flags: &GlobalFlags) -> Settings {
        let mut settings = self.resolve_settings(flags);
        settings.compiler.level = flags.level.unwrap_or(Level::HIGHEST);
        settings
    }

    pub fn is_standard_input(&self) -> bool {
        self.file == Path::new("-")
    }

    pub fn read_source(&self, language: Language, sources: &mut Sources) -> Result<SourceId, SessionError> {
        let name = if self.is_standard_input() { "<stdin>".into() } else { self.file.display().to_string() };
        let text = system::read_source(&self.file)?;
        panic_handler::inject_compiler_panic(&text);
        Ok(system::add_source(sources, language, &system::Effects::Real, Some(name), text))
    }

    /// Returns `explicit_path` or, by default, the program's name with `extension`, in the working directory.
    pub fn choose_output(
        &self,
        explicit_path: Option<&Path>,
        extension: &str,
        settings: &Settings,
    ) -> Result<OutputFile, SessionError> {
        let output = match explicit_path {
            Some(path) => OutputFile { path: path.into(), naming: OutputNaming::Explicit },
            None if self.is_standard_input() => {
                return Err(SessionError::Setup("a program on standard input needs `-o OUT`".into()));
            }
            None => {
                let name = Path::new(self.file.file_name().unwrap_or_default()).with_extension(extension);
                let path = if name == Path::new("-") { Path::new(".").join(name) } else { name };
                OutputFile { path, naming: OutputNaming::Default }
            }
        };
        iter::once(&self.file)
            .chain(&settings.executor.linked_files)
            .for_each(|input| system::record_input(input));
        // The write repeats this check, including the files that the program has loaded by then.
        output.check_replaceable()?;
        Ok(output)
    }
}
