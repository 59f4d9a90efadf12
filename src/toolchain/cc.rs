//! Constructs and runs a command line of the C compiler.

use crate::compiler::source::sanitize_text;
use crate::system::error::{OUT_OF_SPACE_ERRORS, ToolError, format_io_error};
use crate::system::progress;
use crate::system::progress::Task;
use crate::system::signals::{kill_process_group, wait_until_readable};
use crate::system::temp_directory::{TempDirectory, create_write_error};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal};
use nix::unistd::Pid;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, iter};

/// Output beyond this length is discarded: a repeated error is reported each time, and only the first matters.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub struct CcCommand(Command);

impl CcCommand {
    /// Without `-nostdlib` the linker would read the C library, which takes 50% longer. The worker already exports
    /// every symbol that the object references.
    pub fn new_shared_object(assembly: &Path, object: &Path) -> Result<CcCommand, ToolError> {
        let mut command = create_compiler_command()?;
        command.args(["-shared", "-nostdlib", "-o"]).args([object, assembly]);
        Ok(CcCommand(command))
    }

    pub fn new_executable(
        assembly: &Path,
        runtime: &Path,
        executable: &Path,
    ) -> Result<CcCommand, ToolError> {
        let mut command = create_compiler_command()?;
        command.arg("-o").args([executable, assembly, runtime]);
        Ok(CcCommand(command))
    }

    /// Creates a command that preprocesses `file` into `output`, with the flags that determine which macros are
    /// defined when `file` is compiled.
    pub fn new_preprocess(file: &Path, output: &Path) -> Result<CcCommand, ToolError> {
        let mut command = create_compiler_command()?;
        command.args(["-E", "-fPIC", "-O2", "-o"]).args([output, file]);
        Ok(CcCommand(command))
    }

    /// `-Bsymbolic` binds calls to the files' own functions before the C library's, as in an executable.
    pub fn new_shared_c(files: &[PathBuf], object: &Path) -> Result<CcCommand, ToolError> {
        let mut command = create_compiler_command()?;
        command.args(["-shared", "-fPIC", "-O2", "-Wl,-Bsymbolic", "-o"]).arg(object).args(files).arg("-lm");
        Ok(CcCommand(command))
    }

    /// Adds C files to an executable, and libm. `foreign-call` finds only what the executable exports.
    pub fn with_foreign_code(mut self, files: &[PathBuf]) -> CcCommand {
        if !files.is_empty() {
            self.0.args(["-O2", "-rdynamic"]).args(files);
        }
        self.0.arg("-lm");
        self
    }

    /// Allows direct references to the object's own exported symbols, which handwritten assembly assumes.
    pub fn with_handwritten_flags(mut self) -> CcCommand {
        self.0.args(["-Wl,-Bsymbolic", "-Wl,-z,noexecstack"]);
        self
    }

    /// With `.rept` or a macro, a few handwritten lines can consume unbounded time, memory and disk space.
    pub fn with_resource_limits(mut self, assembly_bytes: usize) -> CcCommand {
        let megabytes = assembly_bytes as u64 >> 20;
        let limits = [
            (Resource::RLIMIT_CPU, 5 + megabytes),
            (Resource::RLIMIT_DATA, (2048 + 32 * megabytes) << 20),
            (Resource::RLIMIT_FSIZE, 2 << 30),
            (Resource::RLIMIT_CORE, 0),
        ];
        let lower = move || {
            for (resource, limit) in limits {
                let (soft, hard) = getrlimit(resource)?;
                setrlimit(resource, soft.min(limit), hard)?;
            }
            // Termination by SIGXFSZ distinguishes this limit from a full disk.
            Ok(SigSet::from(Signal::SIGXFSZ).thread_unblock()?)
        };
        // SAFETY: between `fork` and `exec`, `lower` only makes system calls, and does not allocate.
        unsafe { self.0.pre_exec(lower) };
        self
    }

    /// Formats the command with shell quoting.
    pub fn format_command_line(&self) -> String {
        let words = iter::once(self.0.get_program()).chain(self.0.get_args());
        // The result is displayed, and a file name may contain control characters.
        sanitize_text(&shell_words::join(words.map(|word| word.to_string_lossy()))).into()
    }

    /// Returns the command's standard output and standard error.
    pub fn run(self, temp_directory: &TempDirectory) -> Result<String, ToolError> {
        let _busy = progress::begin_task(Task::Assembling);
        let (program, command) =
            (self.0.get_program().to_string_lossy().into_owned(), self.format_command_line());
        let finished = self
            .capture_output(temp_directory)
            .map_err(|cause| ToolError::CcNotStarted { program, cause })?;
        let (status, output) = finished.ok_or(ToolError::Interrupted)?;
        if status.success() {
            return Ok(output);
        }
        Err(
            match OUT_OF_SPACE_ERRORS
                .into_iter()
                .find(|&cause| output.contains(&format_io_error(&cause.into())))
            {
                Some(cause) => create_write_error(cause.into()),
                None => ToolError::CcFailed { command, status, output, is_cc_working: false },
            },
        )
    }

    fn capture_output(self, temp_directory: &TempDirectory) -> io::Result<Option<(ExitStatus, String)>> {
        let CcCommand(mut command) = self;
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        // Messages are parsed, so they must not be translated. In the C locale, gettext also ignores `LANGUAGE`.
        command.env("LC_ALL", "C");
        // In its own process group, `cc` can be killed together with the assembler and the linker.
        let mut child = command.env("TMPDIR", temp_directory.path()).process_group(0).spawn()?;
        // `command` holds the pipe's write end, which would prevent end of file.
        drop(command);
        let Some(output) = read_until_signal(reader, temp_directory) else {
            kill_process_group(Pid::from_raw(child.id() as i32));
            return Ok(None);
        };
        Ok(Some((child.wait()?, String::from_utf8_lossy_owned(output))))
    }
}

/// `CC` may hold arguments, as in `ccache gcc`, or be a path with spaces in it.
fn create_compiler_command() -> Result<Command, ToolError> {
    let value = env::var_os("CC").unwrap_or_default();
    if Path::new(&value).is_file() {
        return Ok(Command::new(value));
    }
    let value = value.to_string_lossy().into_owned();
    let mut words = shell_words::split(&value).map_err(|_| ToolError::MisquotedCc { value })?.into_iter();
    let mut command = Command::new(words.next().as_deref().unwrap_or("cc"));
    command.args(words);
    Ok(command)
}

fn read_until_signal(mut reader: PipeReader, temp_directory: &TempDirectory) -> Option<Vec<u8>> {
    let (mut output, mut block) = (Vec::new(), [0; 4096]);
    while !temp_directory.has_deferred_signal() {
        if wait_until_readable(&[reader.as_fd()])[0] {
            match reader.read(&mut block) {
                Ok(0) | Err(_) => return Some(output),
                Ok(length) if output.len() < MAX_OUTPUT_BYTES => output.extend(&block[..length]),
                Ok(_) => {}
            }
        }
    }
    None
}
