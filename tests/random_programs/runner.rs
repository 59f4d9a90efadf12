//! The configurations that run a program, and the observable behavior of a run.

use crate::common::TempHome;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

#[derive(Debug)]
pub enum Runner {
    Cutaway(Vec<&'static str>),
    /// Native code at the given level, with a garbage collection at every allocation.
    CollectingAlways(&'static str),
    /// Scheme's interpreter.
    Eval,
    Chez,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Behavior {
    /// The exit status, or `None` after a signal or a timeout.
    pub status: Option<i32>,
    pub output: String,
    errors: String,
    /// Whether the run succeeded or ended with a run-time error, and used no name that shrinking has deleted.
    pub is_valid_program: bool,
}

impl Runner {
    /// Runs `file` with its streams redirected to files, not pipes, so that an infinite loop cannot block the
    /// timeout.
    pub fn run_file(&self, home: &TempHome, file: &str, timeout: Duration) -> Behavior {
        let [output, errors] = ["output", "errors"].map(|name| File::create(home.get_path(name)).unwrap());
        let input = File::open(home.get_path("input")).unwrap();
        let mut child =
            self.build_command(home, file).stdin(input).stdout(output).stderr(errors).spawn().unwrap();
        let deadline = Instant::now() + timeout;
        while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        let status = child.wait().unwrap().code();
        let [output, errors] =
            ["output", "errors"].map(|name| fs::read_to_string(home.get_path(name)).unwrap());
        let has_unbound_name = [&output, &errors].iter().any(|text| text.contains("unbound variable"));
        let has_runtime_error = status == Some(1) && errors.starts_with("error[run time]");
        let is_valid_program = (status == Some(0) || has_runtime_error) && !has_unbound_name;
        Behavior { status, output, errors, is_valid_program }
    }

    fn build_command(&self, home: &TempHome, file: &str) -> Command {
        match self {
            Runner::Cutaway(flags) => build_cutaway_command(home, &[&["run", file], &flags[..]].concat()),
            Runner::CollectingAlways(level) => {
                let mut command = build_cutaway_command(home, &["run", file, level]);
                command.env("CUTAWAY_COLLECT_ALWAYS", "1");
                command
            }
            Runner::Eval => build_cutaway_command(home, &["run", file, "--engine", "interp"]),
            Runner::Chez => {
                let mut command = Command::new("chezscheme");
                let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/random_programs/scheme/chez.ss");
                command.args(["--script", script]).arg(home.get_path(file));
                command
            }
        }
    }

    /// Reduces `behavior` to the part that is comparable with a run of this runner.
    pub fn select_comparable_part(&self, behavior: Behavior) -> Behavior {
        match self {
            // `eval` locates an error only at its top-level form.
            Runner::Eval => {
                let message = behavior.errors.split("-->").next().unwrap_or_default().trim_end();
                Behavior { errors: message.into(), ..behavior }
            }
            // Chez has other error messages, and formats floats differently.
            Runner::Chez => {
                let output =
                    behavior.output.split_inclusive([' ', '(', ')', '\n']).map(normalize_float).collect();
                Behavior { output, errors: String::new(), ..behavior }
            }
            Runner::Cutaway(_) | Runner::CollectingAlways(_) => behavior,
        }
    }
}

/// Builds a command for the binary at `RANDOM_BINARY`, or else for the one that Cargo built.
fn build_cutaway_command(home: &TempHome, arguments: &[&str]) -> Command {
    let default = home.build_command(arguments);
    let Some(binary) = std::env::var_os("RANDOM_BINARY") else { return default };
    let mut command = Command::new(binary);
    command.args(arguments).current_dir(home.get_path(""));
    command.envs(default.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

/// Reformats a float canonically. Adding zero drops the sign of a zero, which R7RS leaves unspecified in
/// mixed-exactness arithmetic.
fn normalize_float(word_and_delimiter: &str) -> String {
    let word = word_and_delimiter.trim_end_matches([' ', '(', ')', '\n']);
    match word.parse::<f64>() {
        Ok(float) if word.contains(['.', 'e']) => {
            format!("{:e}{}", float + 0.0, &word_and_delimiter[word.len()..])
        }
        _ => word_and_delimiter.into(),
    }
}
