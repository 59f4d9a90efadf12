//! Scheme's runtime: errors, garbage collection, continuations, linked C, and the diagrams of `:value`.
#![cfg(native)]

use crate::common::running_process::RunningProcess;
use crate::common::{BINARY_PATH, RunResult, TempHome, find_underlined_text, run_cutaway};
use nix::sys::signal::Signal;
use std::process::Command;

const SESSION_FLAGS: [&str; 3] = ["-q", "--lang", "scheme"];

fn run_session(flags: &[&str], input: &str) -> RunResult {
    run_cutaway(&[&SESSION_FLAGS, flags].concat(), input)
}

/// Definitions, an expression that fails, the expected message, and the expected underlined text.
const ERROR_CASES: &[(&str, &str, &str, &str)] = &[
    ("", "(list (car 5))", "car", "(car 5)"),
    ("", "(list (length 5))", "length", "(length 5)"),
    ("", "(list (call/cc list) (vector-ref (vector) 0))", "vector-ref", "(vector-ref (vector) 0)"),
    ("(define (down n) (+ 1 (down n)))", "(down 0)", "stack overflow", "(down n)"),
    ("", "(list (make-vector 100000000000))", "heap is full", "(make-vector 100000000000)"),
    ("(define (grow l) (grow (cons l l)))", "(grow 0)", "limit of 32 MiB", "(cons l l)"),
    ("", "(list (foreign-call \"no_such\"))", "no_such", "(foreign-call \"no_such\")"),
];

#[test]
fn locates_runtime_error_at_call_site_and_rolls_back() {
    for (definitions, failing, message, expected_span) in ERROR_CASES {
        let input = format!("(define x (list 1))\n{definitions}\n(begin (set-car! x 50) {failing})\nx\n");
        let result = run_session(&["--heap-limit", "32M"], &input);
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(*expected_span), "{result:#?}");
        assert_eq!(result.expect_failure(1, message), "(1)\n");
    }
}

#[test]
fn reports_failed_heap_allocation() {
    let program = "(define (grow l) (grow (cons (make-vector 1000) l))) (grow 0)";
    let script = r#"ulimit -v 1200000; exec "$0" -q --lang scheme -e "$1" -e "(+ 1 2)""#;
    let result: RunResult =
        Command::new("sh").args(["-c", script, BINARY_PATH, program]).output().unwrap().into();
    assert_eq!(result.expect_failure(1, "out of memory"), "3\n");
}

/// Programs that allocate far more than the heap limit, and evaluate to 0.
const ALLOCATING_PROGRAMS: &[&str] = &[
    "(let churn ((n 200000000) (pair #f)) (if (= n 0) (car pair) (churn (- n 1) (cons (- n 1) n))))",
    "(do ((n 1000000 (- n 1))) ((= n 0) 0) (string->symbol (number->string n)))",
    "(do ((n 500 (- n 1))) ((= n 0) 0) (make-vector 100000 (list n)))",
    "(let spin ((n 3000000)) (if (= n 0) 0 (call/cc (lambda (k) (spin (- n 1))))))",
    "(let ((old (vector 0))) (do ((n 5000000 (- n 1))) ((= n 0) 0) (vector-set! old 0 (list n))))",
];

#[test]
fn collects_every_kind_of_garbage() {
    for program in ALLOCATING_PROGRAMS {
        assert_eq!(run_session(&["--heap-limit", "16M"], program).expect_success(), "0\n", "{program}");
    }
}

#[test]
fn runs_tail_calls_in_constant_space() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &SESSION_FLAGS);
    session.send_line("(define (ping n) (if (= n 0) 'done (pong (- n 1)))) (define (pong n) (ping (- n 1)))");
    assert_eq!(session.send_and_read_line("(ping 100000000)"), "done");
    let peak = session.find_worker().read_status_field("VmHWM:").unwrap();
    assert!(peak.parse::<u64>().unwrap() < 50_000, "{peak}");
}

#[test]
fn preserves_deep_stack_across_collection_and_capture() {
    let input = "(define k #f)
        (define (numbers n) (if (= n 0) (call/cc (lambda (c) (set! k c) '())) (let ((p (list n))) (append p (numbers (- n 1))))))
        (apply + (numbers 1000000))
        (k '(5))";
    assert_eq!(run_session(&[], input).expect_success(), "500000500000\n500000500005\n");
}

#[test]
fn keeps_objects_of_earlier_inputs_alive() {
    let input = "(define kept '())
        (define (keep! item) (set! kept (cons item kept)))
        (keep! '(1 #(2 \"three\")))
        (keep! 1.5)
        (keep! \"text\")
        (keep! 'name)
        (+ 1 (call/cc (lambda (k) (keep! k) 1)))
        (length (make-list 3000000 0))
        ((car kept) 10)
        (cdr kept)";
    assert_eq!(
        run_session(&[], input).expect_success(),
        "2\n3000000\n11\n(name \"text\" 1.5 (1 #(2 \"three\")))\n"
    );
}

#[test]
fn unloads_unreferenced_input() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &SESSION_FLAGS);
    for n in 0..20 {
        assert_eq!(session.send_and_read_line(&format!("(cons 'n {n})")), format!("(n . {n})"));
    }
    assert_eq!(session.find_worker().read_memory_maps().matches("/input").count(), 0);
}

#[test]
fn ends_program_or_input_on_exit() {
    let program = "(define x 1) (display \"a\") (set! x 2) (exit 7) (display \"b\")";
    let home = TempHome::new();
    home.write_file("exit.scm", program);
    assert_eq!(home.run_cutaway(&["run", "exit.scm"], "").expect_failure(7, ""), "a");
    home.run_cutaway(&["build", "exit.scm"], "").expect_success();
    assert_eq!(
        RunResult::from(Command::new(home.get_path("exit")).output().unwrap()).expect_failure(7, ""),
        "a"
    );
    assert_eq!(
        run_session(&[], "(define x 1)\n(begin (set! x 2) (exit 7) (set! x 3))\nx").expect_success(),
        "2\n"
    );
}

#[test]
fn rolls_back_interrupted_allocation_loop() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &SESSION_FLAGS);
    session.send_line("(define x 1)");
    assert_eq!(
        session.send_and_read_line(
            "(begin (display \"go\\n\") (let spin () (set! x (make-list 100 0)) (spin)))"
        ),
        "go"
    );
    session.get_process().send_signal(Signal::SIGINT);
    assert_eq!(session.send_and_read_line("x"), "1");
    session.wait_for_exit().expect_failure(1, "interrupted");
}

#[test]
fn calls_linked_c_in_run_build_and_session() {
    let home = TempHome::new();
    home.write_file("my code.c", "long labs(long n) { return n * 2; }\nlong eighth(long a, long b, long c, long d, long e, long f, long g, long h) { return h << 62; }");
    let call = "(list (foreign-call \"labs\" -4) (foreign-call \"strlen\" \"λx\") (foreign-call \"eighth\" 0 0 0 0 0 0 0 1))";
    let expected = "(-8 3 4611686018427387904)\n";
    home.write_file("call.scm", call);
    assert_eq!(home.run_cutaway(&["run", "call.scm", "--link", "my code.c"], "").expect_success(), expected);
    home.run_cutaway(&["build", "call.scm", "--link", "my code.c"], "").expect_success();
    assert_eq!(
        RunResult::from(Command::new(home.get_path("call")).output().unwrap()).expect_success(),
        expected
    );
    let session = home
        .run_cutaway(&[&SESSION_FLAGS[..], &["--link", "my code.c"]].concat(), format!("(car 0)\n{call}"));
    assert_eq!(session.expect_failure(1, "car"), expected);
}

#[test]
fn reports_invalid_or_missing_linked_c() {
    let home = TempHome::new();
    home.write_file("one.scm", "1");
    home.write_file("broken.c", "long f( {");
    for command in ["run", "build"] {
        home.run_cutaway(&[command, "one.scm", "--link", "broken.c"], "").expect_failure(2, "broken.c:1");
        home.run_cutaway(&[command, "one.scm", "--link", "absent.c"], "")
            .expect_failure(2, "cannot read absent.c");
    }
    home.run_cutaway(&["build", "one.scm", "--link", "broken.c", "-o", "broken.c"], "")
        .expect_failure(2, "source file");
}

#[test]
fn reports_values_and_heap_statistics() {
    assert!(
        run_session(&[], "(define x (list 1 \"two\"))\n:vars").expect_success().contains("= (1 \"two\")")
    );
    let report =
        run_session(&[], ":time (car (cons 1 2))\n:time (length (make-list 1000000 0))").expect_success();
    let rows: Vec<&str> = report.lines().filter(|row| row.starts_with("heap")).collect();
    assert!(rows[0].ends_with(" 16 bytes allocated; no collection"), "{report}");
    assert!(rows[1].contains(" 16000000 bytes allocated") && rows[1].contains("collections ("), "{report}");
}

#[test]
fn renders_value_diagrams() {
    let expressions = [
        "42",
        "-1",
        "#t",
        "#\\λ",
        "'name",
        "'(1 (2 (3) 4) (5 . 6))",
        "(let ((shared (list 1))) (list shared shared))",
        "(let ((ring (list 1 2 3))) (set-cdr! (cddr ring) ring) ring)",
        "(vector \"文字\" 1.5 (/ 1 3) (expt 2 70) (bytevector 1 2))",
        "(let ((n 0)) (lambda () (set! n (+ n 1))))",
        "(iota 12)",
        "(make-vector 100 'abcdefghijklmnopqrstuvwxyz)",
    ];
    let input: String = expressions.iter().map(|expression| format!(":value {expression}\n")).collect();
    insta::assert_snapshot!(run_cutaway(&["--lang", "scheme", "--width", "80"], &input).expect_success());
}

#[test]
fn bounds_value_diagram_at_any_width() {
    let input = "(define (tree n) (if (= n 0) \"leaf\" (vector (tree (- n 1)) (list (tree (- n 1)) n))))
        :value (begin (set! tree (tree 12)) (vector-set! tree 0 tree) 0)
        (define all (list tree))
        :value (call/cc (lambda (k) (lambda () (k all))))";
    for width in [40, 57, 80, 200] {
        let diagram = run_session(&["--width", &width.to_string()], input).expect_success();
        assert!(diagram.lines().count() < 160 && diagram.contains('…'), "{diagram}");
        assert!(diagram.lines().all(|row| row.chars().count() <= width), "{diagram}");
    }
    run_cutaway(&["-q"], "1\n:value").expect_failure(1, "no tags to draw");
}

#[test]
fn tests_constant_condition_at_level_0() {
    let show_assembly = |level| {
        crate::common::run_cutaway(&["--lang=scheme", "--views=asm", level, "-e", "(if #t 1 2)"], "")
            .expect_success()
    };
    assert!(show_assembly("-O0").contains("cmpq") && !show_assembly("-O1").contains("cmpq"));
}

#[test]
fn emits_checked_multiplication_once() {
    for level in ["-O0", "-O1", "-O2"] {
        let inputs = "(define (f a b) (fx* a b))\n:views none\n(f 6 7)\n";
        let output =
            crate::common::run_cutaway(&["--lang=scheme", "--views=asm", level], inputs).expect_success();
        assert!(output.matches("imulq").count() == 1 && output.ends_with("=> 42\n"), "{output}");
    }
}
