//! A running session on pipes, with all four views in color.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub fn create_cutaway_command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cutaway"))
}

pub struct Prompt {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Prompt {
    pub fn spawn() -> Prompt {
        Prompt::spawn_with_language("mini")
    }

    pub fn spawn_with_language(language: &str) -> Prompt {
        Prompt::spawn_in_directory(Path::new("."), &["--lang", language])
    }

    /// Spawns a session in `directory`. Its editor is `true`, so `:edit` changes nothing.
    pub fn spawn_in_directory(directory: &Path, arguments: &[&str]) -> Prompt {
        let mut command = create_cutaway_command();
        command.args(arguments).current_dir(directory).env("VISUAL", "true").stderr(Stdio::null());
        command.args(["--views", "tokens,ast,ir,asm", "--width", "160", "--color", "always"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("cutaway starts");
        let output = BufReader::new(child.stdout.take().expect("the stream is piped"));
        Prompt { child, output }
    }

    /// Sends `input` without waiting, as needed for a definition, which has no value.
    pub fn send_input(&mut self, input: &str) {
        let stdin = self.child.stdin.as_mut().expect("the stream is piped");
        stdin.write_all(format!("{input}\n").as_bytes()).expect("cutaway reads its input");
    }

    /// Sends `input`, waits for its value, and asserts that it equals `expected`.
    pub fn evaluate_input(&mut self, input: &str, expected: i64) {
        self.send_input(input);
        let mut lines = (&mut self.output).lines().map_while(Result::ok).map(|line| strip_colors(&line));
        let value = lines.find(|line| line.starts_with("=> "));
        let value = value.as_deref().and_then(|line| line.split(" : ").next());
        assert_eq!(value, Some(&*format!("=> {expected}")), "the value of {input}");
    }

    /// Sends `command`, and waits for the output of a trivial command that follows it.
    pub fn run_command(&mut self, command: &str) {
        self.send_input(&format!("{command}\n:engine"));
        let mut lines = (&mut self.output).split(b'\n').map_while(Result::ok);
        assert!(lines.any(|line| line == b"engine: native"), "cutaway exited at {command}");
    }

    /// Ends the session, and returns whether its exit status is 0.
    pub fn wait_for_success(mut self) -> bool {
        self.child.wait().is_ok_and(|status| status.success())
    }

    pub fn get_process_id(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Prompt {
    /// `wait` closes standard input, which ends the session.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

fn strip_colors(line: &str) -> String {
    let mut segments = line.split('\x1b');
    let first = segments.next();
    first.into_iter().chain(segments.filter_map(|segment| Some(segment.split_once('m')?.1))).collect()
}
