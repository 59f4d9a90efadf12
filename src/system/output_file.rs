//! The output file of `build` or `export`, and the rules for replacing a file that already has its name.
//!
//! Each output ends in a checksum of its other bytes. A file whose checksum matches can be generated again, so
//! replacing it loses nothing. The checksum is stored in the file, so it survives copying and version control.

use super::ToolError;
use super::atomic_write::{FileKind, create_write_error, is_standard_output, write_output};
use super::source_loader::was_read;
use std::path::{Path, PathBuf};
use std::{fs, io};

const CHECKSUM_LABEL: &str = "cutaway checksum ";

/// Determines the file's permissions, and the comment syntax of its checksum.
#[derive(Clone, Copy)]
pub enum OutputFormat {
    /// HTML or SVG.
    Markup,
    GnuAssembly,
    NasmAssembly,
    /// The loader ignores bytes that no ELF header refers to.
    Executable,
}

impl OutputFormat {
    const ALL: [OutputFormat; 4] = [Self::Markup, Self::GnuAssembly, Self::NasmAssembly, Self::Executable];

    fn format_trailer(self, contents: &[u8]) -> String {
        let (opening, closing) = match self {
            OutputFormat::Markup => ("<!-- ", " -->"),
            OutputFormat::GnuAssembly => ("# ", ""),
            OutputFormat::NasmAssembly => ("; ", ""),
            OutputFormat::Executable => ("\0", ""),
        };
        format!("{opening}{CHECKSUM_LABEL}{:08x}{closing}\n", crc32fast::hash(contents))
    }

    fn has_valid_trailer(self, file: &[u8]) -> bool {
        let contents_length = file.len().saturating_sub(self.format_trailer(&[]).len());
        let (contents, trailer) = file.split_at(contents_length);
        trailer == self.format_trailer(contents).as_bytes()
    }
}

/// How the output's name was chosen, which determines what it may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputNaming {
    /// Named by `-o`: may replace any file except an input.
    Explicit,
    /// Derived from the source's name: may replace only unmodified output that is not an input.
    Default,
    /// Named by a command at the prompt: may replace only unmodified output.
    Interactive,
}

pub struct OutputFile {
    /// The output path, or `-` for standard output.
    pub path: PathBuf,
    pub naming: OutputNaming,
}

impl OutputFile {
    /// Fails if writing would destroy a file that `naming` protects. The inputs are the files read so far.
    pub fn check_replaceable(&self) -> Result<(), ToolError> {
        let reason = if self.naming != OutputNaming::Interactive && was_read(&self.path) {
            "it is a source file of this command; choose another name with -o".into()
        } else if self.naming != OutputNaming::Explicit
            && !is_standard_output(&self.path)
            && let Some(conflict) = find_conflict(&self.path)
        {
            match self.naming {
                OutputNaming::Default => {
                    format!("{conflict}; name the output with -o, which replaces a file")
                }
                _ => format!("{conflict}; choose another name"),
            }
        } else {
            return Ok(());
        };
        Err(create_write_error(&self.path, io::Error::other(reason)))
    }

    /// Writes `contents` atomically. A checksum is appended only if the destination is a regular file.
    pub fn write(&self, contents: &[u8], format: OutputFormat) -> Result<(), ToolError> {
        self.check_replaceable()?;
        let is_stream =
            is_standard_output(&self.path) || fs::metadata(&self.path).is_ok_and(|file| !file.is_file());
        let trailer = if is_stream { String::new() } else { format.format_trailer(contents) };
        let kind =
            if matches!(format, OutputFormat::Executable) { FileKind::Executable } else { FileKind::Text };
        write_output(&self.path, &[contents, trailer.as_bytes()].concat(), kind)
    }
}

/// Returns the reason why `path` must not be replaced, or `None` if it does not exist or is unmodified output.
fn find_conflict(path: &Path) -> Option<&'static str> {
    /// A larger file is not read, and is treated as having no checksum.
    const MAX_CHECKED_BYTES: u64 = 1 << 30;
    path.symlink_metadata().ok()?;
    let file = match fs::metadata(path) {
        Ok(file) if file.is_dir() => return Some("it is a directory"),
        Ok(file) if file.is_file() && file.len() <= MAX_CHECKED_BYTES => fs::read(path).unwrap_or_default(),
        _ => Vec::new(),
    };
    if OutputFormat::ALL.iter().any(|format| format.has_valid_trailer(&file)) {
        None
    } else if file.windows(CHECKSUM_LABEL.len()).rev().any(|window| window == CHECKSUM_LABEL.as_bytes()) {
        Some("it has been modified since cutaway wrote it")
    } else {
        Some("it exists, and has no checksum to show that cutaway wrote it")
    }
}
