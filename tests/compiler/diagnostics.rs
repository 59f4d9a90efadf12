//! Snapshots of the diagnostics of each stage for invalid programs.

use crate::common::run_cutaway;

fn collect_diagnostics(language: &str, programs: &[&str]) -> String {
    let get_diagnostic = |program: &&str| {
        let result = run_cutaway(&["run", "--lang", language, "-"], program);
        assert_eq!((result.status, result.stdout.as_str()), (1, ""), "{program}: {}", result.stderr);
        format!("{}\n", result.stderr)
    };
    programs.iter().map(get_diagnostic).collect()
}

#[test]
fn reports_mini_lexer_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "mini",
        &[
            "n -= 2",
            "a && b",
            "!done",
            "12ab",
            "2.5",
            "7 − 2",
            "\"hi\"",
            "var größe = 1",
            "3 /* open",
            "1 \x1b[2J"
        ]
    ));
}

#[test]
fn reports_mini_parser_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "mini",
        &[
            "var a = 1\nvar b = 2",
            "4 *",
            "{ 1; 2",
            "(1 + 2))",
            "f(1 2)",
            "var while = 3",
            "var n: int = 3",
            "fun f(n) {}",
            "{ fun f() {} }",
            "if true then 1; else 2",
            "while true { }",
            "f()(2)",
            "99999999999999999999",
        ]
    ));
}

#[test]
fn reports_mini_type_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "mini",
        &[
            "1 + (2 < 3)",
            "0 < 5 < 10",
            "var total = 0; totl",
            "var n = 0; if n = 1 then 2",
            "if true then 1 else {2;}",
            "var n = 0; n(1)",
            "var n = 0; n[1]",
            "print_bool(true, false)",
            "var n = 1; var n = 2",
            "fun f() {} f = f",
            "fun read_int(): Int { 4 }",
            "fun f(): Bool { 4 }",
            "fun f(): Int { return; }",
            "fun f() { continue }",
            "return 3",
            "2 + 2 = 5",
        ]
    ));
}

#[test]
fn accepts_long_programs_and_rejects_deep_nesting() {
    let run_program = |program: String| run_cutaway(&["run", "--lang", "mini", "-"], &program);
    let generate_nested = |depth| format!("{}1{}", "(1 + ".repeat(depth), ")".repeat(depth));
    assert_eq!(run_program(vec!["1"; 30_000].join(" + ")).expect_success(), "30000\n");
    assert_eq!(run_program(generate_nested(5_000)).expect_success(), "5001\n");
    assert_eq!(
        run_program(format!("{}print_int(1){}", "if true then { ".repeat(5_000), "}".repeat(5_000)))
            .expect_success(),
        "1\n"
    );
    run_program(generate_nested(10_001)).expect_failure(1, "10,000 deep");
    run_program("-".repeat(100_000)).expect_failure(1, "10,000 deep");
}

#[test]
fn reports_toy_errors() {
    insta::assert_snapshot!(collect_diagnostics("toy", &["2 * x;", "6 ÷ 2;", "4 5;", "; 4", "(4 + 5"]));
}

#[test]
fn reports_bob_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "bob",
        &[
            "var n = 1;",
            "printchar 'a'",
            "pritn 3",
            "2 + 2",
            "var n = 1 +\n2",
            "var end = 1",
            "print 1 print 2",
            "while true\n  if true\n  end",
            "if true\nelse if false\nend",
            "else",
            "end",
            "if 1\nend",
            "var b = true\nb += 1",
            "if true\n  var inner = 1\nend\nprint inner",
            "print read_int",
        ]
    ));
}

#[test]
fn wraps_long_message_and_help_at_words() {
    let get_diagnostic = |program| run_cutaway(&["run", "--width", "44", "-"], program).stderr;
    insta::assert_snapshot!(["if true then 1 else false", "1 < 2 < 3"].map(get_diagnostic).join("\n"));
}

#[test]
fn reports_scheme_reader_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "scheme",
        &[
            "(define (f x)\n  (+ x 1)\n(f 2)",
            "(+ 1 2))",
            "(let ([a 1)] a)",
            "(display \"hi)",
            "(car ’(1 2))",
            "\"a\\qb\"",
            "#\\spcae",
            "#tru",
            "1/0",
            "'(1 . 2 3)",
            "'(. 1)",
            "(list ')",
            "#u8(256)",
            "1 #| open",
        ]
    ));
}

#[test]
fn reports_scheme_expander_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "scheme",
        &[
            "(if)",
            "(let (x 1) x)",
            "(lambda (a a) a)",
            "(lambda (a 1) a)",
            "(define (f) (define a 1))",
            "(define x 1 2)",
            "(+ 1 (define x 2))",
            "(map and '(1))",
            "(cond (else 1) (#t 2))",
            "(case 1 (1 'one))",
            "(list ,x)",
            "(import (my tools))",
            "(define-syntax m (lambda (x) x))",
            "(define-syntax m (syntax-rules () ((_ a ...) a)))",
            "(define-syntax m (syntax-rules () ((_ a) (a ...))))",
            "(define-syntax m (syntax-rules () ((_ a) a)))\n(m 1 2)",
            "(define-syntax m (syntax-rules () ((_ (a ...) (b ...)) '((a b) ...))))\n(m (1) (2 3))",
        ]
    ));
}

#[test]
fn reports_lisp_compile_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "lisp",
        &[
            "(let ((total 1)) totl)",
            "(cdr (pair 1 2))",
            "(define (f) (g))\n1",
            "(pair left 1)",
            "(+ 1 2 3)",
            "(if 1 2)",
            "(case 1 (true 2))",
            "'(1 2)",
            "1 2",
            "(define (f) 1)",
            "(define (f) 1)\n(define (f) 2)\n(f)",
        ]
    ));
}

#[test]
fn reports_lisp_runtime_errors() {
    insta::assert_snapshot!(collect_diagnostics(
        "lisp",
        &[
            "(right true)",
            "(+ 1 (pair 2 ()))",
            "(/ 1 0)",
            "(vector 0 1)",
            "(vector-get (vector 2 false) 2)",
            "(vector-set 1 2 3)",
            "(char->num 1)",
            "(case false (1 2))",
            "(define (f a) a)\n(f)",
            "(true 1)",
            "(read-num)",
        ]
    ));
}
