//! Language tools written in Scheme: `eval` at its limits, and the compiler in `examples/`.
#![cfg(native)]

use crate::common::{TempHome, run_cutaway};
use std::process::Command;

#[test]
fn rejects_nonterminating_macro_in_eval() {
    for template in ["(m x ...)", "(m 1 x ... x ...)", "(+ 1 (m))"] {
        let input = format!("(eval '(letrec-syntax ((m (syntax-rules () ((_ x ...) {template})))) (m)))");
        run_cutaway(&["-q", "--lang", "scheme"], &input).expect_failure(1, "expansion does not end");
    }
}

#[test]
fn eliminates_tail_calls_in_eval() {
    let input = "(eval '(let loop ((n 20000000)) (cond ((= n 0) 'done) (else (loop (- n 1))))))";
    assert_eq!(
        run_cutaway(&["-q", "--lang", "scheme", "--heap-limit", "32MiB"], input).expect_success(),
        "done\n"
    );
}

#[test]
fn assembles_and_runs_output_of_example_compiler() {
    let program = "
        (define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
        (define (power base n) (if (= n 0) 1 (* base (power base (- n 1)))))
        (let ((big (power 10 12))) (- (fib 20) big))";
    let home = TempHome::new();
    let compiler = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/compiler.scm");
    let assembly =
        home.write_file("program.s", home.run_cutaway(&["run", compiler], program).expect_success());
    let executable = home.get_path("program");
    assert!(Command::new("cc").arg(assembly).arg("-o").arg(&executable).status().unwrap().success());
    assert_eq!(Command::new(executable).output().unwrap().stdout, b"-999999993235\n");
}
