//! A Scheme program has the same result, and an error the same span, at every optimization level.
#![cfg(native)]

use crate::common::programs::LEVELS;
use crate::common::{RunResult, TempHome, find_underlined_text};
use cutaway::compiler::frontend::scheme::library;

fn run_program(program: &str, flags: &[&str]) -> RunResult {
    let home = TempHome::new();
    home.write_file("program.scm", program);
    home.run_cutaway(&[&["run", "program.scm"], flags].concat(), "")
}

#[track_caller]
fn assert_output(program: &str, expected: &str) {
    for flags in [&["-O0"][..], &["-O1"], &["-O2"], &["--engine", "interp"]] {
        assert_eq!(run_program(program, flags).expect_success().trim_end(), expected, "{flags:?}: {program}");
    }
}

/// Checks the message on both engines, and the underlined text at each level.
#[track_caller]
fn assert_error(program: &str, message: &str, expected_span: &str) {
    run_program(program, &["--engine", "interp"]).expect_failure(1, message);
    for level in LEVELS {
        let result = run_program(program, &[level]);
        assert_eq!(
            find_underlined_text(&result.stderr).as_deref(),
            Some(expected_span),
            "{level}: {result:?}"
        );
        result.expect_failure(1, message);
    }
}

#[test]
fn preserves_copy_when_variable_is_reinitialized() {
    let program = "
        (define (collect)
          (define resume #f)
          (define readers '())
          (define peek (if (pair? readers) #f (lambda () round)))
          (define round (call/cc (lambda (k) (set! resume k) 10)))
          (let ((snapshot round)) (set! readers (cons (lambda () snapshot) readers)))
          (if (< round 30) (resume (+ round 10)))
          (cons (peek) (map (lambda (read) (read)) readers)))
        (collect)";
    assert_output(program, "(30 30 20 10)");
}

#[test]
fn rejects_unused_read_of_uninitialized_variable() {
    let message = "`late` is used before it has a value";
    for program in [
        "(let () (define (f) (let ((unused late)) 0)) (define late (f)) late)",
        "(let () (define (f) ((lambda (unused) 0) late)) (define late (f)) late)",
        "(letrec* ((early (late)) (late (let ((n 1)) (lambda () n)))) early)",
        "(let () (define early (late)) (define (late) 1) (set! late 2) early)",
        "(define (f) (let ((unused late)) 0)) (f) (define late 1)",
        "(define (f) late) (eval 1) (f) (define late 1)",
    ] {
        assert_error(program, message, "late");
    }
}

#[test]
fn allows_forward_call_in_body() {
    assert_output("(let () (define a (f)) (define (f) (g)) (define g (let () (lambda () 7))) a)", "7");
    assert_output("(letrec ((a (f)) (f (case-lambda (() 1) ((x) x)))) a)", "1");
}

#[test]
fn names_procedure_after_its_variable() {
    for value in ["(lambda (x) x)", "(let () (lambda (x) x))", "(cond (else (begin (lambda (x) x))))"] {
        assert_error(&format!("(define f {value}) (f)"), "`f` takes 1 argument", "(f)");
    }
}

#[test]
fn rejects_call_of_non_procedure_library_value() {
    let pairs: String =
        library::list_public_names().iter().map(|name| format!("(cons '{name} {name})")).collect();
    let program = format!("(map car (filter (lambda (pair) (not (procedure? (cdr pair)))) (list {pairs})))");
    let names = run_program(&program, &["-O0"]).expect_success();
    assert!(names.contains("stream-nil"), "{names}");
    for name in names.trim().trim_matches(['(', ')']).split(' ') {
        let message = "which is not a procedure";
        assert_error(&format!("(define (f) ({name} 1)) (f)"), message, &format!("({name} 1)"));
        assert_error(&format!("(let ((g {name})) (list (g)))"), message, "(g)");
        assert_error(&format!("(define g {name}) (g)"), message, "(g)");
    }
}

#[test]
fn preserves_span_when_enclosing_form_is_removed() {
    for body in [
        "(let ((y x)) (car y))",
        "((lambda (y) (car y)) x)",
        "(let ((y 5)) (define (g) x) (car y))",
        "(let ((y x)) (cond (y (car y)) (else 0)))",
        "(let ((y x)) (begin (car y)))",
        "(let ((y x)) (let-syntax () (letrec () (car y))))",
    ] {
        assert_error(&format!("(define (f x) {body}) (f 5)"), "`car` needs a pair", "(car y)");
    }
}

#[test]
fn locates_library_error_for_direct_and_indirect_calls() {
    for (definitions, expected_span) in [
        ("(define (f x) (sqrt x))", "(sqrt x)"),
        ("(define (f x) (let ((root sqrt)) (root x)))", "(root x)"),
        ("(define (f x) (define root sqrt) (root x))", "(root x)"),
        ("(define root sqrt) (define r root) (define (f x) (r x))", "(r x)"),
        ("(define (f x) (call-with-values (lambda () x) sqrt))", "(call-with-values (lambda () x) sqrt)"),
        ("(define (f x) (let ((g (car (list sqrt)))) (let-values (((a b) (g x))) a)))", "(g x)"),
        // A call of an unknown procedure in tail position leaves no frame.
        ("(define (f x) ((lambda (g) (g x)) sqrt))", "(f 'a)"),
        ("(define (f x) ((let ((unused 1)) sqrt) x))", "(f 'a)"),
        ("(define (f x) (define g (car (list sqrt))) (- ((lambda () (g x)))))", "((lambda () (g x)))"),
    ] {
        assert_error(&format!("{definitions} (f 'a)"), "`sqrt` needs a number", expected_span);
    }
}

#[test]
fn locates_wrong_value_count() {
    let form = "(let-values (((a b) (values 1 2 3))) a)";
    assert_error(&format!("(define (f) {form}) (f)"), "takes 2 arguments, but was given 3", form);
    assert_error("(define (f) (let-values (((a) (values 1 2))) a)) (f)", "takes 1 argument", "(f)");
}

#[test]
fn calls_values_consumer_in_tail_position() {
    let program = "
        (define (count n)
          (if (= n 0)
              'done
              (let-values (((a b) (values n 1)))
                (call-with-values (lambda () (- a b)) count))))
        (count 40000000)";
    for level in LEVELS {
        assert_eq!(run_program(program, &[level, "--heap-limit", "32MiB"]).expect_success(), "done\n");
    }
}

#[test]
fn compares_failing_runs_as_equal() {
    for (file, program, expected_span) in [
        ("program.scm", "(define (f x) (car x)) (f 1)", "(car x)"),
        ("program.scm", "(define (f) late) (f) (define late 1)", "late"),
        ("program.lisp", "(define (f x) (left x)) (f 1)", "(left x)"),
        ("program.lisp", "(define (f x) (vector-set x 0 0)) (f 1)", "(vector-set x 0 0)"),
    ] {
        let home = TempHome::new();
        home.write_file(file, program);
        let result = home.run_cutaway(&["compare", file], "");
        assert!(result.status == 1 && result.stdout.contains("all 4 runs agree"), "{result:?}");
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(expected_span));
    }
}
