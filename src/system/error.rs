//! Errors of the environment, as opposed to the user's program: files, the toolchain and the operating system.

use crate::compiler::frontend::asm;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, MAX_SOURCE_BYTES, Stage};
use nix::errno::Errno;
use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

const MISMATCHED_OBJECT: &str = "its code is not that of the assembly";

const HELP_LIMITS: &str = "\nhelp: check the limits on processes, open files and memory (`ulimit -a`)";
const HELP_INSTALL_CC: &str =
    "\nhelp: install gcc or clang (on Debian or Ubuntu: `sudo apt install gcc`), or set CC to one";
const HELP_SET_CC: &str = "\nhelp: set CC to a working gcc or clang for x86-64 Linux";
/// The help line appended to every error that affects only native code.
const HELP_INTERPRETER: &str =
    "\nhelp: programs also run with no native code: `--engine interp`, or `:engine interp`";

/// An error of the environment. Its message states the cause, followed by `help:` lines.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("cannot read {name}: {}", format_io_error(cause))]
    Unreadable { name: String, cause: io::Error },

    #[error("cannot write {name}: {}", format_io_error(cause))]
    Unwritable { name: String, cause: io::Error },

    /// A signal interrupted `cc`.
    #[error("interrupted")]
    Interrupted,

    #[error("{name} is too large: the limit for source is {} MiB", MAX_SOURCE_BYTES >> 20)]
    TooLarge { name: String },

    #[error(
        "this build cannot run native code, which needs x86-64 Linux\n\
         help: for native code, use an x86-64 Linux container, virtual machine or WSL{HELP_INTERPRETER}"
    )]
    UnsupportedHost,

    #[error("CC has an unclosed quote: {value}{HELP_SET_CC}{HELP_INTERPRETER}")]
    MisquotedCc { value: String },

    #[error(
        "cannot start the C compiler `{program}`: {}{}{HELP_INTERPRETER}",
        format_io_error(cause),
        select_help(&format_io_error(cause), Some(HELP_INSTALL_CC))
    )]
    CcNotStarted { program: String, cause: io::Error },

    #[error(
        "the C compiler failed ({status})\n  $ {command}{}{}{HELP_INTERPRETER}",
        indent_tool_output(output),
        select_help(output, (!is_cc_working).then_some(HELP_SET_CC))
    )]
    CcFailed {
        command: String,
        status: ExitStatus,
        output: String,
        /// `cc` can build a trivial program, so the failure is specific to this input.
        is_cc_working: bool,
    },

    #[error("the C given with `--link` does not build{}", indent_tool_output(output))]
    LinkedCRejected { output: String },

    #[error(
        "cannot write temporary files in {}: {}\n\
         help: set TMPDIR to a directory that you can write to, with free space{HELP_INTERPRETER}",
        directory.display(),
        format_io_error(cause)
    )]
    TempDirectoryUnwritable { directory: PathBuf, cause: io::Error },

    #[error(
        "cannot load code from {}: it is mounted noexec\n\
         help: set TMPDIR to a directory where programs may run{HELP_INTERPRETER}",
        directory.display()
    )]
    TempDirectoryNoexec { directory: PathBuf },

    #[error(
        "cannot load what the C compiler built: {reason}{}{HELP_INTERPRETER}",
        select_help(reason, is_invalid_object(reason).then_some(HELP_SET_CC))
    )]
    NotLoaded { reason: String },

    #[error(
        "cannot load the code: the worker process has no memory mappings or no address space left for it\n\
         help: `:reset` unloads a session's code and data; the limits are `sysctl vm.max_map_count` and \
         `ulimit -v`{HELP_INTERPRETER}"
    )]
    MappingFailed,

    #[error(
        "the editor `{editor}` failed ({reason}), so nothing ran{}\n\
         help: set VISUAL or EDITOR to the command that starts your editor",
        saved.as_ref().map_or_default(|path| format!("; your changes are in {}", path.display()))
    )]
    EditorFailed {
        editor: String,
        reason: String,
        /// The path of the edited file, if the editor saved changes.
        saved: Option<PathBuf>,
    },

    #[error("cannot use the worker process: {}{HELP_LIMITS}{HELP_INTERPRETER}", format_io_error(.0))]
    Worker(io::Error),

    #[error(
        "cannot step, because this system forbids tracing a process: {}\n\
         help: all else works; for `:step`, allow ptrace (in Docker, `--cap-add SYS_PTRACE`), and use no other debugger",
        format_io_error(.0)
    )]
    TracingDenied(io::Error),

    /// A broken pipe here causes a silent exit: a reader such as `head` has finished.
    #[error("cannot write the output: {}", format_io_error(.0))]
    Output(io::Error),
}

impl ToolError {
    pub fn from_mismatched_object() -> ToolError {
        ToolError::NotLoaded { reason: MISMATCHED_OBJECT.into() }
    }

    /// Converts this error to a diagnostic, if the assembler, linker or loader rejected handwritten assembly.
    pub fn diagnose_handwritten(&self, compilation: &Compilation) -> Option<Diagnostic> {
        let source = &compilation.get_handwritten()?.source;
        let (ToolError::CcFailed { output, .. }
        | ToolError::LinkedCRejected { output }
        | ToolError::NotLoaded { reason: output }) = self
        else {
            return None;
        };
        asm::find_error(source, output).or_else(|| {
            let message = match self {
                _ if is_resource_shortage(output) => return None,
                ToolError::CcFailed { is_cc_working: true, .. } => "this assembly does not build",
                ToolError::NotLoaded { reason } if !is_invalid_object(reason) => {
                    "this assembly does not load"
                }
                _ => return None,
            };
            Some(Diagnostic::new(Stage::Linker, None, format!("{message}:{}", indent_tool_output(output))))
        })
    }
}

/// Returns the help line for a tool's `message`: `default_help`, unless the tool exhausted a resource.
fn select_help(message: &str, default_help: Option<&'static str>) -> &'static str {
    if is_resource_shortage(message) { HELP_LIMITS } else { default_help.unwrap_or_default() }
}

/// Whether `message` reports that a tool exhausted processes, memory or file descriptors.
fn is_resource_shortage(message: &str) -> bool {
    let system_messages = [Errno::EAGAIN, Errno::ENOMEM, Errno::EMFILE, Errno::ENFILE]
        .map(|errno| format_io_error(&errno.into()));
    let tool_messages = ["out of memory", "memory exhausted", "failed to map segment", "Error 24"];
    system_messages.iter().map(String::as_str).chain(tool_messages).any(|text| message.contains(text))
}

/// Whether the loader's `reason` shows that `cc` made no shared object for this machine.
fn is_invalid_object(reason: &str) -> bool {
    ["ELF", "file too short", "No such file", "executable", "undefined symbol", MISMATCHED_OBJECT]
        .iter()
        .any(|text| reason.contains(text))
}

/// Returns the first lines of `output`, each indented and preceded by a newline.
fn indent_tool_output(output: &str) -> String {
    output.lines().take(20).map(|line| format!("\n  {line}")).collect()
}

/// The errors of a write that exceeds the disk, a quota or `ulimit -f`.
pub const OUT_OF_SPACE_ERRORS: [Errno; 3] = [Errno::ENOSPC, Errno::EDQUOT, Errno::EFBIG];

pub fn is_out_of_space(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|number| OUT_OF_SPACE_ERRORS.contains(&Errno::from_raw(number)))
}

/// Formats `error` without the error number and the paths that libraries append.
pub fn format_io_error(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(&*text, |(message, _)| message).to_owned()
}
