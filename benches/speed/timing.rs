//! Interleaved timing of commands.

use nix::libc;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Iterations that warm the caches, and are not counted.
const WARM_UP_ITERATIONS: usize = 3;

/// Runs `candidates` interleaved for `iteration_count` iterations, and returns the median time of each.
pub fn time_interleaved<const N: usize>(
    iteration_count: usize,
    mut candidates: [&mut dyn FnMut(); N],
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..WARM_UP_ITERATIONS + iteration_count {
        for (candidate, times) in candidates.iter_mut().zip(&mut times) {
            times.push(measure_time(candidate));
        }
    }
    times.map(|times| compute_median(&times[WARM_UP_ITERATIONS..]))
}

pub fn measure_time(action: impl FnOnce()) -> Duration {
    let started = Instant::now();
    action();
    started.elapsed()
}

pub fn compute_median(times: &[Duration]) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort();
    sorted[sorted.len() / 2]
}

/// Runs `command` with `input` and returns its output. Panics if it fails, so that a failure is never timed as a
/// fast run.
pub fn run_for_output(command: &mut Command, input: &str) -> String {
    run_and_measure_peak_rss(command, input).0
}

/// Like `run_for_output`, and also returns the peak resident set size in kilobytes.
#[expect(clippy::zombie_processes, reason = "`wait4` reaps the child, and reports its peak memory")]
pub fn run_and_measure_peak_rss(command: &mut Command, input: &str) -> (String, i64) {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the command starts");
    child
        .stdin
        .take()
        .expect("the stream is piped")
        .write_all(input.as_bytes())
        .expect("the command reads its input");
    let output =
        io::read_to_string(child.stdout.take().expect("the stream is piped")).expect("the output is UTF-8");
    let mut status = -1;
    // SAFETY: `rusage` contains only integers, so zero is valid for it, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id().cast_signed(), &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    (output, usage.ru_maxrss)
}

/// Returns the first of `names` that is an installed program.
pub fn find_installed(names: &[&'static str]) -> Option<&'static str> {
    names.iter().copied().find(|name| {
        let version_output = Command::new(name).arg("--version").stdin(Stdio::null()).output();
        !version_output.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    })
}
