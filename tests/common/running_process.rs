//! The binary while it runs on pipes, and the processes that it has spawned.

use super::{RunResult, TempHome, wait_until};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

pub struct RunningProcess {
    child: Child,
    lines: Receiver<String>,
}

impl RunningProcess {
    /// Spawns the binary in a new process group, as a shell starts a job.
    pub fn spawn(home: &TempHome, arguments: &[&str]) -> RunningProcess {
        let mut child = home.build_command(arguments).process_group(0).spawn().unwrap();
        let output = child.stdout.take().unwrap();
        RunningProcess::from_child(child, output)
    }

    /// Like `spawn`, with standard error redirected to standard output (`2>&1`).
    pub fn spawn_with_merged_stderr(home: &TempHome, arguments: &[&str]) -> RunningProcess {
        let (output, writer) = std::io::pipe().unwrap();
        let mut command = home.build_command(arguments);
        command.process_group(0).stdout(writer.try_clone().unwrap()).stderr(writer);
        RunningProcess::from_child(command.spawn().unwrap(), output)
    }

    fn from_child(child: Child, output: impl Read + Send + 'static) -> RunningProcess {
        let output = BufReader::new(output);
        let (sender, lines) = sync_channel(16);
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        RunningProcess { child, lines }
    }

    pub fn send_line(&mut self, input: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{input}").unwrap();
    }

    #[track_caller]
    pub fn read_line(&mut self) -> String {
        self.read_line_with_timeout(Duration::from_secs(30))
    }

    #[track_caller]
    pub fn read_line_with_timeout(&mut self, timeout: Duration) -> String {
        self.lines.recv_timeout(timeout).expect("another line of output")
    }

    #[track_caller]
    pub fn send_and_read_line(&mut self, input: &str) -> String {
        self.send_line(input);
        self.read_line()
    }

    pub fn get_process(&self) -> Process {
        Process(self.child.id())
    }

    /// Waits until exactly one process has the worker's name: a checkpoint process also has it briefly after the
    /// fork.
    pub fn find_worker(&self) -> Process {
        let mut workers = Vec::new();
        assert!(wait_until(|| {
            workers = self.get_process().find_live_descendants("cutaway-worker");
            workers.len() == 1
        }));
        workers[0]
    }

    /// Closes the read end of the output pipe, as `head` does.
    pub fn close_stdout(&mut self) {
        self.lines = sync_channel(0).1;
    }

    /// Closes standard input, waits for the process to exit, and returns its unread output.
    #[track_caller]
    pub fn wait_for_exit(mut self) -> RunResult {
        drop(self.child.stdin.take());
        let (mut stdout, mut stderr) = (String::new(), String::new());
        let has_exited = wait_until(|| {
            stdout.extend(self.lines.try_iter().take(100_000).map(|line| line + "\n"));
            self.child.try_wait().unwrap().is_some()
        });
        assert!(has_exited, "the process is still running after the timeout");
        stdout.extend(self.lines.iter().map(|line| line + "\n"));
        if let Some(mut stderr_pipe) = self.child.stderr.take() {
            stderr_pipe.read_to_string(&mut stderr).unwrap();
        }
        RunResult { status: self.child.wait().unwrap().code().unwrap_or(-1), stdout, stderr }
    }
}

impl Drop for RunningProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Process(pub u32);

impl Process {
    pub fn send_signal(self, signal: Signal) {
        kill(Pid::from_raw(self.0 as i32), signal).unwrap();
    }

    /// Sends SIGKILL, and waits until the process has exited.
    pub fn kill(self) {
        // A checkpoint process that was being terminated may have exited already.
        let _ = kill(Pid::from_raw(self.0 as i32), Signal::SIGKILL);
        assert!(wait_until(|| self.has_exited()));
    }

    /// Lists all descendant processes, including zombies.
    pub fn list_descendants(self) -> Vec<Process> {
        let entries = fs::read_dir("/proc").unwrap();
        let processes =
            entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).map(Process);
        let children =
            processes.filter(|process| process.read_status_field("PPid:") == Some(self.0.to_string()));
        children.flat_map(|child| [vec![child], child.list_descendants()].concat()).collect()
    }

    pub fn find_live_descendants(self, name: &str) -> Vec<Process> {
        let is_match = |process: &Process| {
            process.read_status_field("Name:").as_deref() == Some(name) && !process.has_exited()
        };
        self.list_descendants().into_iter().filter(is_match).collect()
    }

    pub fn has_exited(self) -> bool {
        self.read_status_field("State:").is_none_or(|state| state == "Z")
    }

    pub fn is_stopped(self) -> bool {
        self.read_status_field("State:").as_deref() == Some("T")
    }

    pub fn read_memory_maps(self) -> String {
        std::fs::read_to_string(format!("/proc/{}/maps", self.0)).unwrap()
    }

    pub fn count_open_files(self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.0)).map_or(0, Iterator::count)
    }

    /// Sets `RLIMIT_FSIZE` to `bytes`, or removes the limit for `None`. Process 0 is the calling process.
    #[cfg(native)]
    pub fn set_file_size_limit(self, bytes: Option<u64>) {
        use nix::libc::{RLIM_INFINITY, RLIMIT_FSIZE, prlimit, rlimit};
        let limit = rlimit { rlim_cur: bytes.unwrap_or(RLIM_INFINITY), rlim_max: RLIM_INFINITY };
        // SAFETY: `limit` outlives the call, and `prlimit` accepts a null pointer for the old limit.
        assert_eq!(unsafe { prlimit(self.0 as i32, RLIMIT_FSIZE, &limit, std::ptr::null_mut()) }, 0);
    }

    /// Returns the first word of `field` in `/proc/PID/status`.
    pub fn read_status_field(self, field: &str) -> Option<String> {
        let text = fs::read_to_string(format!("/proc/{}/status", self.0)).ok()?;
        Some(text.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.into())
    }
}
