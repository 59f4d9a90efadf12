//! The front end of Scheme and lisp: long forms, nonterminating macros, loaded files, and the session environment.

use crate::common::{TempHome, run_cutaway};

fn run_program(program: &str) -> crate::common::RunResult {
    run_cutaway(&["run", "-O0", "--lang", "scheme", "-"], program)
}

fn join_items(count: usize, format_item: impl Fn(usize) -> String) -> String {
    (0..count).map(format_item).collect::<Vec<_>>().join(" ")
}

#[test]
fn accepts_long_flat_forms() {
    let count = 12_000;
    let programs = [
        format!("(and {})", join_items(count, |n| n.to_string())),
        format!("(or {} 11999)", join_items(count, |_| "#f".into())),
        format!(
            "(cond {})",
            join_items(count, |n| format!("({} {n})", if n + 1 < count { "#f" } else { "#t" }))
        ),
        format!("(let* ({}) a)", join_items(count, |n| format!("(a {n})"))),
        format!("(let () {} a11999)", join_items(count, |n| format!("(define a{n} {n})"))),
        format!("(length (cdr `({})))", join_items(count, |n| format!(",(+ {n})"))),
    ];
    for program in programs {
        assert_eq!(run_program(&program).expect_success(), "11999\n", "{program:.40}");
    }
    assert_eq!(run_program(&format!("(length '({}))", "x ".repeat(100_000))).expect_success(), "100000\n");
}

#[test]
fn limits_nesting_depth() {
    let generate_nested = |depth| format!("(length '{}{})", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(run_program(&generate_nested(9_990)).expect_success(), "1\n");
    run_program(&generate_nested(10_001)).expect_failure(1, "nested more than 10,000 deep");
}

#[test]
fn rejects_nonterminating_macros() {
    let templates =
        ["(m x)", "(m (x x))", "(+ 1 (m x))", "(begin (m x) (m x))", "(let ((y x)) (m y))", "(m #(x))"];
    for template in templates {
        run_program(&format!("(define-syntax m (syntax-rules () ((_ x) {template})))\n(m 1)"))
            .expect_failure(1, "a recursive macro needs a rule that ends it");
    }
}

#[test]
fn keeps_macros_in_session_environment() {
    let session = "(define-syntax twice\n  (syntax-rules ()\n    ((_ e) (begin e e))))\n(define n 0)\n\
                   (twice (set! n (+ n 1)))\nn\n\
                   (begin (define-syntax twice (syntax-rules () ((_ e) 0))) (car 1))\n(twice 5)\n\
                   (define (twice x) (* 2 x))\n(twice 5)\n:undo\n(define if list)\n(if 1 2)\n";
    for engine in ["native", "interp"] {
        let result = run_cutaway(&["-q", "--lang", "scheme", "--engine", engine], session);
        let values: Vec<&str> = result.stdout.lines().filter(|line| !line.contains("twice")).collect();
        assert_eq!(values, ["2", "5", "10", "(1 2)"], "{engine}: {}", result.stderr);
    }
}

#[test]
fn prefers_later_procedure_to_library_macro() {
    assert_eq!(
        run_program("(define (f) (assert #f)) (define (assert x) 'mine) (f)").expect_success(),
        "mine\n"
    );
}

#[test]
fn creates_distinct_record_type_on_redefinition() {
    let input = "(define-record-type p (make x y) p? (x get-x) (y get-y))\n\
                 (define-record-type p (make x) p? (x get-x))\n\
                 (guard (e (#t 'refused)) (get-y (make 1)))\n:vars\n";
    let output = crate::common::run_cutaway(&["-q", "--lang", "scheme"], input).expect_success();
    assert!(output.starts_with("refused\n") && output.contains("get-y") && !output.contains('%'), "{output}");
}

#[test]
fn ends_input_at_balanced_brackets_and_strings() {
    let session = "(list #\\( \")\n:quit\" ; )\n  #| ) \n |# '\nb)\n#;\n1\n2\n";
    assert_eq!(
        run_cutaway(&["-q", "--lang", "scheme"], session).expect_success(),
        "(#\\( \")\\n:quit\" b)\n2\n"
    );
}

#[test]
fn compiles_loaded_file() {
    let home = TempHome::new();
    home.write_file(
        "my tools.scm",
        "\u{feff}(define-syntax first (syntax-rules () ((_ p) (car p))))\r\n(define (f p)\r\n  (first p))",
    );
    home.write_file("main.scm", "(load \"my tools.scm\")\n(display (first '(1)))\n(f 2)\n");
    let result = home.run_cutaway(&["run", "main.scm"], "");
    assert!(result.stderr.contains("my tools.scm:3:3"), "{}", result.stderr);
    assert_eq!(result.expect_failure(1, "`car` needs a pair"), "1");
}

#[test]
fn resolves_load_relative_to_loading_file() {
    let home = TempHome::new();
    std::fs::create_dir(home.get_path("course")).unwrap();
    home.write_file("course/inner.scm", "(display 1)");
    home.write_file("course/outer.scm", "(load \"inner.scm\") (display 2)");
    home.write_file("course/main.scm", "(display 0) (load \"outer.scm\") (display 3)");
    for engine in ["native", "interp"] {
        assert_eq!(
            home.run_cutaway(&["run", "--engine", engine, "course/main.scm"], "").expect_success(),
            "0123"
        );
    }
}

#[test]
fn rejects_constructor_argument_that_is_not_field() {
    run_program("(define-record-type p (make x z) p? (x get-x) (y get-y))")
        .expect_failure(1, "not one of the fields");
}

#[test]
fn loads_file_written_by_same_program() {
    let home = TempHome::new();
    home.write_file("made.scm", "(define x 'stale)");
    let program = "(let ((port (open-output-file \"made.scm\" 'replace))) (write '(define x 'fresh) port) (close-port port))\n\
                   (load \"made.scm\")\nx";
    assert_eq!(home.run_cutaway(&["run", "--lang", "scheme", "-"], program).expect_success(), "fresh\n");
}

#[test]
fn allows_forward_references_in_lisp() {
    let session = "(define (f n) (length (cons n)))\n(f 1)\n(define (length n) (add1 n))\n(define (cons n) (* n 10))\n(f 1)\n\
                   (define (length n) (pair n true))\n(f 1)\n(left (right (f 1)))\n(do (print 1) (newline))\n";
    for engine in ["native", "interp"] {
        let result = run_cutaway(&["-q", "--lang", "lisp", "--engine", engine], session);
        assert!(result.stderr.contains("`left` needs a pair, but was given true"), "{}", result.stderr);
        assert_eq!(result.expect_failure(1, "which is not defined yet"), "11\n(pair 10 true)\n1\n");
    }
}

#[test]
fn renders_tokens_ast_and_bindings() {
    let program = "(define (f x . more) (when (odd? x) [list 'a #(x) (g)]))";
    let arguments = ["show", "--lang", "scheme", "--views", "tokens,ast,types", "--width", "100", "-"];
    insta::assert_snapshot!(run_cutaway(&arguments, program).expect_success());
}
