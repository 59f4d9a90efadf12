//! Helpers that run the `cutaway` binary on pipes or in a pseudo-terminal, in a temporary home directory.

#![allow(dead_code, reason = "each test crate uses only some of these helpers")]

pub mod programs;
pub mod running_process;
pub mod terminal;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_cutaway");

/// Inherited environment variables that would change the output of the binary.
const REMOVED_VARIABLES: [&str; 5] = ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "COLORTERM"];

/// Runs `cutaway ARGUMENTS` in a new `TempHome`, with `input` piped to standard input.
pub fn run_cutaway(arguments: &[&str], input: &str) -> RunResult {
    TempHome::new().run_cutaway(arguments, input)
}

/// Pipes `input` to `cutaway -q`.
pub fn run_quiet(input: &str) -> RunResult {
    run_cutaway(&["-q"], input)
}

/// Returns the source text above the first row of carets in `diagnostic`.
pub fn find_underlined_text(diagnostic: &str) -> Option<String> {
    let lines: Vec<&str> = diagnostic.lines().collect();
    let [source, carets] = lines.array_windows().find(|[_, line]| line.contains('^'))?;
    Some(
        source
            .chars()
            .zip(carets.chars())
            .filter(|&(_, marker)| marker == '^')
            .map(|(text, _)| text)
            .collect(),
    )
}

/// Polls `condition` until it holds. Returns `false` after a timeout of 30 seconds.
pub fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// A temporary home directory, which is also the working directory, with its own XDG directories and `TMPDIR`.
pub struct TempHome {
    directory: TempDir,
    variables: Vec<(String, String)>,
}

impl TempHome {
    pub fn new() -> TempHome {
        restore_default_signals();
        let mut home = TempHome { directory: TempDir::new().unwrap(), variables: Vec::new() };
        let subdirectories =
            [("HOME", ""), ("XDG_STATE_HOME", "state"), ("XDG_CONFIG_HOME", "config"), ("TMPDIR", "tmp")];
        for (variable, name) in subdirectories {
            let path = home.get_path(name);
            std::fs::create_dir_all(&path).unwrap();
            home = home.with_env(variable, path.to_str().unwrap());
        }
        home.with_env("TERM", "xterm-256color")
    }

    pub fn with_env(mut self, name: &str, value: &str) -> TempHome {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.get_path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    #[track_caller]
    pub fn read_file(&self, name: &str) -> String {
        std::fs::read_to_string(self.get_path(name)).unwrap()
    }

    pub fn list_temp_files(&self) -> Vec<PathBuf> {
        std::fs::read_dir(self.get_path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// Builds a command for the binary with all three standard streams piped.
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY_PATH);
        for name in REMOVED_VARIABLES {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(self.directory.path()).envs(self.variables.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run_cutaway(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> RunResult {
        let mut child = self.build_command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        // Write on another thread, or a full output pipe would deadlock. The binary need not read all of `input`.
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct RunResult {
    /// The exit status, or -1 if a signal terminated the process.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for RunResult {
    fn from(output: Output) -> RunResult {
        RunResult {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl RunResult {
    /// Asserts that the exit status is 0, and returns standard output.
    #[track_caller]
    pub fn expect_success(self) -> String {
        assert_eq!(self.status, 0, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts that the exit status is `status` and that standard error contains `message`. Returns standard
    /// output.
    #[track_caller]
    pub fn expect_failure(self, status: i32, message: &str) -> String {
        assert!(
            self.status == status && self.stderr.contains(message),
            "expected status {status} and {message:?} in {self:#?}"
        );
        self.stdout
    }
}

/// A test run in a script's background or under `nohup` inherits these signals as ignored, and so would the binary.
fn restore_default_signals() {
    use nix::sys::signal::{SigHandler, Signal, signal};
    for number in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
        // SAFETY: the default action runs no code of this process.
        unsafe { signal(number, SigHandler::SigDfl) }.unwrap();
    }
}
