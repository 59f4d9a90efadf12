//! Run-time errors in mini: each has a diagnostic, and the session state is rolled back.
#![cfg(native)]

use crate::common::running_process::RunningProcess;
use crate::common::{BINARY_PATH, RunResult, TempHome, find_underlined_text, run_cutaway, run_quiet};
use std::process::Command;

const INITIAL_DEFINITIONS: &str = "var x = 1\nvar a = int_array_create(3)\nfun get(): Int { x + a[0] }\n";

/// Definitions, an expression that fails, the expected message, and the expected underlined text.
const ERROR_CASES: &[(&str, &str, &str, &str)] = &[
    ("", "1 + 7 / (x - x)", "division by zero", "7 / (x - x)"),
    ("", "1 + 7 % 0", "division by zero", "7 % 0"),
    ("var least = -9223372036854775808", "least / -1", "division overflows", "least / -1"),
    ("", "1 + a[3]", "index 3 is out of bounds: the array has length 3", "a[3]"),
    ("", "int_array_get(a, -1)", "index -1 is out of bounds", "int_array_get(a, -1)"),
    ("var set = int_array_set", "set(a, 9, 1)", "index 9 is out of bounds", "set(a, 9, 1)"),
    ("", "int_array_delete(a); a[0]", "has been deleted", "a[0]"),
    ("", "int_array_delete(a); int_array_length(a)", "has been deleted", "int_array_length(a)"),
    ("", "int_array_delete(a); int_array_delete((a))", "has been deleted", "int_array_delete((a))"),
    ("", "int_array_create(-2)", "negative size -2", "int_array_create(-2)"),
    ("", "int_array_create(300000000)", "limit of 2 GiB", "int_array_create(300000000)"),
    ("var most = 9223372036854775807", "int_array_create(most)", "heap is full", "int_array_create(most)"),
    ("fun half(n: Int): Int { 2 / n }", "half(0)", "division by zero", "2 / n"),
    ("fun down(n: Int): Int { get() + down(n + 1) }", "down(0)", "stack overflow", "down(n + 1)"),
];

#[test]
fn locates_runtime_error_and_rolls_back() {
    for (definitions, failing, message, expected_span) in ERROR_CASES {
        let input = format!(
            "{INITIAL_DEFINITIONS}{definitions}\n{{ x = 50; a[0] = 50; print_int(7); {failing} }}\nget()\n"
        );
        let result = run_quiet(&input);
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(*expected_span), "{result:#?}");
        assert_eq!(result.expect_failure(1, message), "7\n1\n");
    }
}

#[test]
fn flushes_output_before_runtime_error_ends_program() {
    for (definitions, failing, message, expected_span) in ERROR_CASES {
        let separator = if definitions.starts_with("var") { ";" } else { "" };
        let state = "var x = 1; var a = int_array_create(3); fun get(): Int { x + a[0] }";
        let program = format!("{state}\n{definitions}{separator}\nprint_int(7);\n{failing};\nprint_int(8);");
        let result = run_cutaway(&["run", "-"], &program);
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(*expected_span), "{result:#?}");
        assert_eq!(result.expect_failure(1, message), "7\n");
    }
}

#[test]
fn recovers_from_error_in_first_input() {
    assert_eq!(run_quiet("1 / 0\n1 / 0\n6 * 7\n").expect_failure(1, "division by zero"), "42\n");
}

#[test]
fn skips_failed_input_on_undo() {
    let output = run_quiet(&format!("{INITIAL_DEFINITIONS}{{ a[0] = 10; }}\n1 / 0\n:undo\nget()\n"))
        .expect_failure(1, "division by zero");
    assert_eq!(output.lines().last(), Some("1"));
}

#[test]
fn validates_read_int_input() {
    let home = TempHome::new();
    home.write_file("echo.mini", "read_int()");
    let run_with_input = |line: &str| home.run_cutaway(&["run", "echo.mini"], line);
    for line in ["-12\n", "-12", " \t-012 \r\n", "\u{feff}-12\n"] {
        assert_eq!(run_with_input(line).expect_success(), "-12\n");
    }
    let long_line = "1".repeat(10_000);
    let invalid_lines = [
        ("", "end of input"),
        ("\n5\n", "the line is empty"),
        ("1 2\n", "`1 2`"),
        ("1\0\x1b[2J\n", "`1??[2J`"),
        ("9223372036854775808\n", "does not fit 64 bits"),
        (&long_line, "4096 bytes or more"),
    ];
    for (line, message) in invalid_lines {
        run_with_input(line).expect_failure(1, message);
    }
}

#[test]
fn frees_deleted_arrays_and_detects_use_after_delete() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &["-q", "--heap-limit", "1M"]);
    session.send_line("var old = int_array_create(1)\nint_array_delete(old)");
    let allocation_loop =
        "{ var n = 0; while n < 2000000 do { int_array_delete(int_array_create(4)); n = n + 1; } n }";
    assert_eq!(session.send_and_read_line(allocation_loop), "2000000");
    let kilobytes: u32 = session.find_worker().read_status_field("RssAnon:").unwrap().parse().unwrap();
    assert!(kilobytes < 8000, "{kilobytes} kB");
    session.send_line("old[0]\nwhile true do int_array_create(0)");
    let result = session.wait_for_exit();
    assert!(result.stderr.contains("limit of 1 MiB"), "{result:#?}");
    result.expect_failure(1, "has been deleted");
}

#[test]
fn prints_long_output_before_value() {
    let output =
        run_quiet("{ var n = 0; while n < 200000 do { print_int(n); n = n + 1; } n }\n").expect_success();
    assert!(output.lines().map(|line| line.parse::<u32>().unwrap()).eq(0..=200_000));
}

#[test]
fn runs_under_address_space_limit() {
    let deep_recursion = "fun depth(n: Int): Int { if n == 0 then 0 else 1 + depth(n - 1) } depth(1000000)";
    let script = r#"ulimit -v 4000000 && exec "$0" -q -e "$1" -e 'int_array_create(1000000000)' -e 'depth(3)' --heap-limit 16G"#;
    let result = RunResult::from(
        Command::new("sh").args(["-c", script, BINARY_PATH, deep_recursion]).output().unwrap(),
    );
    assert_eq!(result.expect_failure(1, "out of memory"), "1000000\n3\n");
}
