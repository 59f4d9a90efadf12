//! Signals and killed processes: the session recovers from them, and leaks no process or file when it ends.
#![cfg(native)]

use crate::common::running_process::{Process, RunningProcess};
use crate::common::{TempHome, wait_until};
use nix::sys::signal::Signal;

const INITIAL_DEFINITIONS: &str = "var x = 1\nvar a = int_array_create(3)\nfun get(): Int { x + a[0] }\n";
const INFINITE_LOOP: &str = "{ x = 50; a[0] = 50; print_int(7); while true do {} }";

fn spawn_session_with_state(home: &TempHome) -> RunningProcess {
    let mut session = RunningProcess::spawn(home, &["-q"]);
    session.send_line(INITIAL_DEFINITIONS);
    assert_eq!(session.send_and_read_line("get()"), "1");
    session
}

fn spawn_looping_session(home: &TempHome) -> RunningProcess {
    let mut session = spawn_session_with_state(home);
    assert_eq!(session.send_and_read_line(INFINITE_LOOP), "7");
    session
}

fn kill_checkpoints(session: &RunningProcess) {
    session.find_worker();
    session.get_process().find_live_descendants("cutaway-copy").into_iter().for_each(Process::kill);
}

#[test]
fn interrupts_infinite_loop() {
    let home = TempHome::new();
    let mut session = spawn_looping_session(&home);
    session.get_process().send_signal(Signal::SIGINT);
    assert_eq!(session.send_and_read_line("get()"), "1");
    session.wait_for_exit().expect_failure(1, "interrupted");
}

#[test]
fn interrupts_printing_loop_at_line_boundary() {
    let home = TempHome::new();
    let mut session = spawn_session_with_state(&home);
    session.send_line("while true do { x = x + 1; print_int(x); }");
    (2..50_000).for_each(|n| assert_eq!(session.read_line(), n.to_string()));
    session.get_process().send_signal(Signal::SIGINT);
    session.send_line("get()");
    let output = session.wait_for_exit().expect_failure(1, "interrupted");
    let numbers: Vec<u32> = output.lines().map(|line| line.parse().unwrap()).collect();
    let (last, printed) = numbers.split_last().unwrap();
    assert!(printed.iter().copied().eq((50_000..).take(printed.len())));
    assert_eq!(*last, 1);
}

#[test]
fn flushes_output_during_infinite_loop() {
    let home = TempHome::new();
    let program = "{ var n = 0; while n < 1500 do { print_int(n); n = n + 1; } while true do {} }";
    home.write_file("spin.mini", program);
    for (arguments, status) in [(&["-q", "-e", program][..], 1), (&["run", "spin.mini"], -1)] {
        let mut session = RunningProcess::spawn(&home, arguments);
        (0..1500).for_each(|n| assert_eq!(session.read_line(), n.to_string()));
        session.get_process().send_signal(Signal::SIGINT);
        session.wait_for_exit().expect_failure(status, "interrupted");
    }
}

#[test]
fn suspends_and_resumes_worker_with_repl() {
    let home = TempHome::new();
    let session = spawn_looping_session(&home);
    let (repl, worker) = (session.get_process(), session.find_worker());
    for _ in 0..2 {
        repl.send_signal(Signal::SIGTSTP);
        assert!(wait_until(|| repl.is_stopped() && worker.is_stopped()));
        repl.send_signal(Signal::SIGCONT);
        assert!(wait_until(|| !repl.is_stopped() && !worker.is_stopped()));
    }
}

#[test]
fn fails_only_current_input_when_worker_is_killed() {
    let home = TempHome::new();
    let mut session = spawn_looping_session(&home);
    session.find_worker().kill();
    assert_eq!(session.send_and_read_line("get()"), "1");
    session.wait_for_exit().expect_failure(1, "killed by SIGKILL");
}

#[test]
fn recovers_from_killed_idle_worker() {
    let home = TempHome::new();
    let mut session = spawn_session_with_state(&home);
    for n in 2..5 {
        session.find_worker().kill();
        assert_eq!(session.send_and_read_line("x = get() + 1"), n.to_string());
    }
    session.wait_for_exit().expect_success();
}

#[test]
fn replaces_killed_checkpoint() {
    let home = TempHome::new();
    let mut session = spawn_session_with_state(&home);
    kill_checkpoints(&session);
    assert_eq!(session.send_and_read_line("{ x = 50; 1 / 0 }\nget()"), "1");
    let result = session.wait_for_exit();
    assert_eq!(result.stderr.lines().filter(|line| line.contains("worker")).count(), 0, "{result:#?}");
    result.expect_failure(1, "division by zero");
}

#[test]
fn restores_session_when_worker_and_checkpoints_are_killed() {
    let home = TempHome::new();
    let mut session = spawn_session_with_state(&home);
    assert_eq!(session.send_and_read_line("x = read_int()\n5"), "5");
    kill_checkpoints(&session);
    session.find_worker().kill();
    assert_eq!(session.send_and_read_line("get()"), "5");
}

#[test]
fn leaks_no_processes_or_descriptors() {
    let home = TempHome::new();
    let mut session = spawn_session_with_state(&home);
    let count_descriptors = |session: &RunningProcess| {
        (session.get_process().count_open_files(), session.find_worker().count_open_files())
    };
    let before = count_descriptors(&session);
    for _ in 0..20 {
        assert_eq!(session.send_and_read_line("1 / 0\nget()"), "1");
    }
    assert_eq!(count_descriptors(&session), before);
    // One worker, two checkpoint processes, and up to two terminated ones that are reaped after the next input.
    assert!(session.get_process().list_descendants().len() <= 5);
    assert!(home.list_temp_files().is_empty());
}

#[track_caller]
fn assert_no_leaks(home: &TempHome, session: RunningProcess, end_session: impl FnOnce(RunningProcess)) {
    let processes = session.get_process().list_descendants();
    assert!(!processes.is_empty());
    end_session(session);
    assert!(wait_until(|| processes.iter().all(|process| process.has_exited())));
    assert!(home.list_temp_files().is_empty());
}

#[test]
fn cleans_up_at_end_of_input() {
    let home = TempHome::new();
    assert_no_leaks(&home, spawn_session_with_state(&home), |session| {
        drop(session.wait_for_exit().expect_success())
    });
}

#[test]
fn cleans_up_on_fatal_signal() {
    let home = TempHome::new();
    for signal in [Signal::SIGHUP, Signal::SIGTERM, Signal::SIGKILL] {
        let mut session = spawn_session_with_state(&home);
        // After the error, the loop runs in a checkpoint process that has become the worker and has been
        // reparented.
        assert_eq!(session.send_and_read_line(&format!("1 / 0\n{INFINITE_LOOP}")), "7");
        assert_no_leaks(&home, session, |session| {
            session.get_process().send_signal(signal);
            assert_eq!(session.wait_for_exit().status, -1);
        });
    }
}

#[test]
fn cleans_up_on_signal_during_build() {
    for (signal, status) in [(Signal::SIGHUP, -1), (Signal::SIGTERM, -1), (Signal::SIGINT, 1)] {
        let home = TempHome::new().with_env("CC", r#"sh -c 'touch "$TMPDIR/part.o"; sleep 600; true'"#);
        let session = RunningProcess::spawn(&home, &["-q", "-e", "1"]);
        assert!(wait_until(|| session.get_process().find_live_descendants("sleep").len() == 1));
        assert_no_leaks(&home, session, |session| {
            session.get_process().send_signal(signal);
            assert_eq!(session.wait_for_exit().status, status);
        });
    }
}

#[test]
fn exits_silently_on_closed_stdout() {
    let home = TempHome::new();
    let program = "while true do print_int(1)";
    home.write_file("ones.mini", program);
    for arguments in [&["-q", "-e", program][..], &["run", "ones.mini"]] {
        let mut session = RunningProcess::spawn(&home, arguments);
        assert_eq!(session.read_line(), "1");
        assert_no_leaks(&home, session, |mut session| {
            session.close_stdout();
            assert_eq!(session.wait_for_exit().stderr, "");
        });
    }
}
