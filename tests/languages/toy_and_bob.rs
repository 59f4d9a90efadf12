//! toy and bob at the prompt, their views, and the types view.

use crate::common::run_cutaway;

fn show_program(language: &str, views: &str, program: &str) -> String {
    run_cutaway(&["show", "--lang", language, "--views", views, "--width", "100", "-"], program).stdout
}

#[test]
fn keeps_variables_per_language() {
    let session = "var n = 1\n:lang bob\nvar n = 3\nwhile n > 1\nprint n\nn -= 1\nend\nvar n = n + 64\nprintchar n\n\
                   :lang toy\n2 * 4; 9\n:lang mini\nn\n:lang bob\nprint n\n";
    for engine in ["native", "interp"] {
        assert_eq!(
            run_cutaway(&["-q", "--engine", engine], session).expect_success(),
            "3\n2\nA\n8\n9\n1\n65\n"
        );
    }
}

#[test]
fn skips_whole_invalid_bob_block() {
    let result = run_cutaway(&["-q", "--lang", "bob"], "if 1 <\n  print 1\nelse\n  print 2\nend\nprint 3\n");
    assert_eq!((result.status, result.stdout.as_str()), (1, "3\n"));
}

#[test]
fn attaches_else_only_to_open_if() {
    let result = run_cutaway(&["-q"], "{ if true then { 1 } 2 }\nelse 3\nif false then 4\nelse 5\n");
    assert_eq!((result.status, result.stdout.as_str()), (1, "2\n5\n"));
}

#[test]
fn renders_toy_tokens_and_ast() {
    insta::assert_snapshot!(show_program("toy", "tokens,ast", "3+4; 2*8;"));
}

#[test]
fn emits_bob_variables_as_quads() {
    insta::assert_snapshot!(show_program("bob", "ast,asm", "var a = -7\nvar b = a\nb += 2\nprint b\n"));
}

#[test]
fn renders_types_by_scope() {
    let program = "var n = 2; fun f(a: Int): Bool { var b = -a; { var b = true; b == b } } { 1 } print_bool(f(n) == f(n + 1))";
    insta::assert_snapshot!(show_program("mini", "types", program));
}

#[test]
fn renders_partial_types_after_type_error() {
    let session = "var old = true\n:types\n{ var a = 1; var b = a + old; var c = 3 }\n";
    insta::assert_snapshot!(
        run_cutaway(&["--views", "none"], session).stdout.split_once(":types").unwrap().1
    );
}
