//! Differential tests of the interpreter against native code, and the `compare` command.
#![cfg(native)]

use crate::common::running_process::RunningProcess;
use crate::common::{RunResult, TempHome, run_cutaway, run_quiet};
use nix::sys::signal::Signal;

const INTERPRETER_FLAGS: &[&str] = &["-q", "--engine", "interp"];

/// One input for each run-time error. Each runs after assignments that must be rolled back.
const FAILING_INPUTS: &[&str] = &[
    "1 + 7 / (x - x)",
    "-9223372036854775808 % -1",
    "a[2000]",
    "a[-1] = 1",
    "var set = int_array_set; set(a, 9000, 1)",
    "int_array_delete(a); int_array_create(5); a[0]",
    "int_array_delete(a); int_array_length(a)",
    "int_array_delete(a); int_array_delete(a)",
    "int_array_create(-2)",
    "int_array_create(9223372036854775807)",
    "while true do { int_array_create(100); x = x + 1; print_int(x) }",
    "fun down(n: Int): Int { get() + down(n + 1) } down(0)",
    "fun open(): Int { if false then return 1; } open()",
    "early(); var late = 1; fun early() { late = 2 }",
    "fun get(): Int { 99 } 1 / 0",
];

#[track_caller]
fn run_on_both_engines(home: &TempHome, arguments: &[&str], input: &str) -> RunResult {
    let [native, interpreted] = ["native", "interp"]
        .map(|engine| home.run_cutaway(&[arguments, &["--engine", engine]].concat(), input));
    assert_eq!(format!("{interpreted:#?}"), format!("{native:#?}"));
    interpreted
}

#[test]
fn matches_native_runtime_errors_and_rollback() {
    let mut input =
        "var x = 1\nvar a = int_array_create(2000)\nfun get(): Int { x + a[0] + a[1999] }\n".to_owned();
    for failing in FAILING_INPUTS {
        input += &format!("x = 50; a[0] = 50; a[1999] = 50; print_int(7); {failing}\nget()\n:vars\n");
    }
    let result = run_on_both_engines(&TempHome::new(), &["-q", "--heap-limit", "20K"], &input);
    assert_eq!(result.stderr.matches("error[run time]").count(), FAILING_INPUTS.len(), "{}", result.stderr);
}

#[test]
fn matches_native_read_int() {
    let home = TempHome::new();
    home.write_file("echo.mini", "read_int()");
    let long_lines = ["1".repeat(50), "x".repeat(50), " ".repeat(4094) + "1\n", " ".repeat(4095) + "1\n"];
    let short_lines =
        ["\u{feff} -012\x0b\r\n", "", "\n", "-", "+1", "1 2", "1\0\x1b", "ä", "-9223372036854775808"];
    for line in short_lines.into_iter().chain(long_lines.iter().map(String::as_str)) {
        run_on_both_engines(&home, &["run", "echo.mini"], line);
    }
}

#[test]
fn matches_native_undo_and_redefinition() {
    let input = "var a = int_array_create(3)\nfun f(): Int { 1 }\nfun g(): Int { f() }\nvar h = f\n\
                 fun f(): Int { 2 }\ng() * 10 + h()\na[1] = 5; int_array_delete(a); var b = int_array_create(9)\n\
                 :vars\n1 / 0\n:undo\n:vars\n:undo\nvar c = int_array_create(1)\nc == a\na\nread_int()\n4\n:show g\n";
    assert!(run_on_both_engines(&TempHome::new(), &["-q"], input).stdout.starts_with("21\n"));
}

#[test]
fn supports_deep_recursion_and_nesting() {
    let depth =
        "fun depth(n: Int): Int { if n == 0 then { return 0; } return 1 + depth(n - 1); } depth(200000)";
    assert_eq!(run_cutaway(INTERPRETER_FLAGS, depth).expect_success(), "200000\n");
    let nested = format!("fun f(): Int {{ {}f(){} }} f()", "1 + 1 * (".repeat(3000), ")".repeat(3000));
    run_cutaway(INTERPRETER_FLAGS, &nested).expect_failure(1, "stack overflow");
}

#[test]
fn rolls_back_interrupted_loop() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, INTERPRETER_FLAGS);
    assert_eq!(session.send_and_read_line("var x = 1\n{ x = 2; print_int(x); while true do {} }"), "2");
    session.get_process().send_signal(Signal::SIGINT);
    assert_eq!(session.send_and_read_line("x"), "1");
    session.wait_for_exit().expect_failure(1, "interrupted");
}

#[test]
fn uses_no_memory_for_untouched_or_deleted_arrays() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, INTERPRETER_FLAGS);
    assert_eq!(session.send_and_read_line("var big = int_array_create(100000000)\nbig[5] = 1"), "1");
    let allocation_loop = "{ var n = 0; while n < 500000 do { int_array_delete(int_array_create(4)); n = n + 1; big[9] = n } n }";
    assert_eq!(session.send_and_read_line(allocation_loop), "500000");
    let kilobytes: u32 = session.get_process().read_status_field("RssAnon:").unwrap().parse().unwrap();
    assert!(kilobytes < 8000, "{kilobytes} kB");
}

#[test]
fn keeps_definitions_per_engine() {
    let input = "var x = 1\n:engine interp\nvar x = 2\n:engine\nx\n:engine native\nx\n";
    assert_eq!(run_quiet(input).expect_success(), "engine: interp\n2\n1\n");
}

#[test]
fn suggests_interpreter_when_cc_is_missing() {
    let result =
        TempHome::new().with_env("CC", "no-such-cc").run_cutaway(&["-q"], "1 + 1\n:engine interp\n6 * 7\n");
    assert_eq!(result.expect_failure(2, "`:engine interp`"), "42\n");
}

#[test]
fn passes_same_stdin_to_each_compared_run() {
    let home = TempHome::new();
    home.write_file("sum.mini", "read_int() + read_int()");
    let report = home.run_cutaway(&["compare", "sum.mini"], "40\n2\n").expect_success();
    assert!(report.contains("█") && report.ends_with("runs agree: 1 line of output\n  42\n"), "{report}");
    let report = home.run_cutaway(&["-q"], ":compare sum.mini\n1\n2\n77\n").expect_success();
    assert!(report.ends_with("\n  3\n77\n"), "{report}");
}

#[test]
fn compares_without_waiting_for_unread_stdin() {
    let home = TempHome::new();
    home.write_file("one.mini", "1");
    let mut running = RunningProcess::spawn(&home, &["compare", "one.mini"]);
    assert_eq!(running.read_line(), "instructions");
}

#[test]
fn reports_errors_and_differences_in_compare() {
    let report = run_quiet(":compare print_int(1); 1 / 0\n").expect_failure(1, "division by zero");
    assert!(report.contains("1 line of output, then the same error"), "{report}");
    assert_eq!(run_quiet(":compare 1 +\n").expect_failure(1, "error[parser]"), "");
    run_quiet(":compare missing.mini\n").expect_failure(2, "cannot read missing.mini");
    let deep_recursion = ":compare fun f(n: Int): Int { if n == 0 then 0 else 1 + f(n - 1) } f(2000000)\n";
    assert!(
        run_quiet(deep_recursion).expect_failure(1, "stack overflow").contains("the runs differ at line 1")
    );
}
