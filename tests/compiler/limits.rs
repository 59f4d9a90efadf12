//! Oversized, deeply nested and binary input, under a limit on the address space.

use crate::common::{BINARY_PATH, RunResult, TempHome};
use std::process::Command;

const LARGE_LIMIT_KILOBYTES: u32 = 4_000_000;
/// An address space limit that is only slightly larger than the compiler's stack.
const SMALL_LIMIT_KILOBYTES: u32 = 700_000;

/// Runs `cutaway ARGUMENTS` through `sh`, under `ulimit -v KILOBYTES`.
fn run_with_memory_limit(home: &TempHome, kilobytes: u32, arguments: &str) -> RunResult {
    let script = format!("ulimit -v {kilobytes} && exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, BINARY_PATH])
        .current_dir(home.get_path(""))
        .env("XDG_CONFIG_HOME", home.get_path("config"));
    shell.output().unwrap().into()
}

#[track_caller]
fn assert_rejected(name: &str, contents: impl AsRef<[u8]>, arguments: &str, status: i32, message: &str) {
    let home = TempHome::new();
    home.write_file(name, contents);
    let result = run_with_memory_limit(&home, LARGE_LIMIT_KILOBYTES, &format!("{arguments} {name}"));
    assert!(result.stderr.len() < 1000, "{name} got {} bytes of errors", result.stderr.len());
    result.expect_failure(status, message);
}

#[test]
fn rejects_deeply_nested_brackets() {
    for (name, prefix) in [("a.mini", ""), ("a.toy", ""), ("a.bob", "print "), ("a.scm", ""), ("a.lisp", "")]
    {
        assert_rejected(name, prefix.to_owned() + &"(".repeat(100_000), "run", 1, "10,000 deep");
    }
}

#[test]
fn rejects_oversized_and_binary_files() {
    assert_rejected("a.mini", "1;".repeat(10 << 20), "run", 2, "16 MiB");
    assert_rejected("a.mini", "1;".repeat(10 << 20), "-q <", 2, "16 MiB");
    let binary_data = b"\x7fELF\x02\0\xff\xfe\x80\n".repeat(10_000);
    for name in ["a.mini", "a.toy", "a.bob", "a.scm", "a.lisp", "a.s"] {
        assert_rejected(name, &binary_data, "run", 1, "unexpected character");
    }
    assert_rejected("junk", &binary_data, "<", 2, "binary data");
}

#[test]
fn rejects_stack_maps_that_exceed_memory() {
    let program = format!("(define (f x) x) {}0{}", "(cons (f 1) ".repeat(9000), ")".repeat(9000));
    let home = TempHome::new();
    home.write_file("a.scm", program);
    run_with_memory_limit(&home, 1_500_000, "run -O0 a.scm").expect_failure(1, "this program takes about");
}

#[test]
fn rejects_recursive_load() {
    assert_rejected("a.scm", r#"(load "a.scm")"#, "run", 1, "does one load itself?");
}

#[test]
fn reports_unbounded_assembler_expansion_at_directive() {
    let program = "entry:\n.rept 1000000000\n nop\n.endr\n ret\n";
    assert_rejected("a.s", program, "run", 1, "2 | .rept");
    assert_rejected("a.s", program, "build", 1, "more than the assembler can build");
    assert_rejected("a.s", ".macro m\n m\n.endm\nentry: m\n", "run", 1, "error[assembler]");
}

#[test]
fn evaluates_long_flat_forms() {
    let bindings: String = (0..30_000).map(|n| format!("(v{} (+ v{n} 1))", n + 1)).collect();
    let program = format!("(display (let* ((v0 0) {bindings}) (or {} v30000)))", "#f ".repeat(30_000));
    let arguments = ["run", "--lang", "scheme", "--engine", "interp", "-"];
    assert_eq!(crate::common::run_cutaway(&arguments, &program).expect_success(), "30000");
}

#[test]
#[cfg(native)]
fn compiles_closure_with_700_free_variables() {
    let bindings: String = (0..700).map(|n| format!("(v{n} (cons x {n}))")).collect();
    let elements: String = (0..700).map(|n| format!("(cdr v{n})")).collect();
    let program = format!(
        "(define (make x)
           (let ({bindings})
             (letrec ((first (lambda (again?) (if again? (second) (list {elements}))))
                      (second (lambda () ((car (map values (list first))) #f))))
               (cons first second))))
         (display (equal? ((car (make 1)) #t) (iota 700)))"
    );
    for level in ["-O0", "-O1", "-O2"] {
        assert_eq!(
            crate::common::run_cutaway(&["run", "--lang", "scheme", level, "-"], &program).expect_success(),
            "#t"
        );
    }
}

#[test]
fn rejects_program_exceeding_memory_and_keeps_session() {
    let home = TempHome::new();
    home.write_file("sum.mini", "1+".repeat(300_000) + "1");
    let result =
        run_with_memory_limit(&home, SMALL_LIMIT_KILOBYTES, "-q -e 'var x = 7' -e ':load sum.mini' -e x");
    assert_eq!(result.expect_failure(1, "compiling this program takes about"), "7\n");
    home.write_file("sum.mini", "1+".repeat(20_000) + "1");
    run_with_memory_limit(&home, SMALL_LIMIT_KILOBYTES, "show sum.mini")
        .expect_failure(1, "drawing all of this program takes about");
}

#[test]
fn reports_failed_stack_allocation() {
    let home = TempHome::new();
    run_with_memory_limit(&home, SMALL_LIMIT_KILOBYTES, "-q --engine interp -e 1")
        .expect_failure(1, "bytes for the stack failed");
    run_with_memory_limit(&home, 300_000, "-q -e 1")
        .expect_failure(2, "cannot allocate 512 MiB for the compiler's stack");
}

#[test]
fn embeds_heap_limit_in_executable() {
    let home = TempHome::new();
    home.write_file("array.mini", "int_array_length(int_array_create(1000000))");
    home.write_file("vector.scm", "(display (vector-length (make-vector 1000000 0)))");
    for file in ["array.mini", "vector.scm"] {
        let build_and_run = |limit| {
            home.run_cutaway(&["build", file, "-o", "out", "--heap-limit", limit], "").expect_success();
            RunResult::from(Command::new(home.get_path("out")).output().unwrap())
        };
        build_and_run("4M").expect_failure(1, "its limit of 4 MiB");
        assert_eq!(build_and_run("64M").expect_success().trim(), "1000000");
    }
}

#[test]
fn reports_unexpected_allocation_failure() {
    // No memory estimate precedes the parsing of a lesson, and the Markdown tree is many times the size of its
    // text.
    let home = TempHome::new();
    home.write_file("a.md", "a\n\n".repeat(3_000_000));
    run_with_memory_limit(&home, SMALL_LIMIT_KILOBYTES, "check a.md")
        .expect_failure(2, "no more memory for cutaway");
}
