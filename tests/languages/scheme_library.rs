//! Scheme's library as a whole: its manual, its errors, large data, and ports at the prompt.
//! What each procedure computes is tested by the programs in `tests/programs/scheme`.
#![cfg(native)]

use crate::common::programs::{self, LEVELS};
use crate::common::{RunResult, TempHome, run_cutaway};
use cutaway::compiler::frontend::scheme::{library, primitives};
use std::collections::BTreeSet;

fn run_session(input: &str) -> RunResult {
    run_cutaway(&["-q", "--lang", "scheme"], input)
}

fn run_program(program: &str, level: &str) -> RunResult {
    let home = TempHome::new();
    home.write_file("program.scm", program);
    home.run_cutaway(&["run", "program.scm", level], "")
}

fn collect_documented_names() -> BTreeSet<&'static str> {
    let page = include_str!("../../docs/scheme.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Procedures")).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|'));
    rows.filter_map(|row| row.split('`').nth(1)).flat_map(str::split_whitespace).collect()
}

#[test]
fn lists_exactly_public_names_in_manual() {
    let mut public: BTreeSet<&str> = library::list_public_names().into_iter().collect();
    public.extend(primitives::iter_primitive_names());
    let documented = collect_documented_names();
    assert_eq!(public.symmetric_difference(&documented).collect::<Vec<_>>(), Vec::<&&str>::new());
}

#[test]
fn covers_every_documented_name_in_test_programs() {
    let paths = programs::list_programs()
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "scm"));
    let text: String = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let code = text.lines().map(|line| line.split("; ").next().unwrap());
    let used: BTreeSet<&str> = code.flat_map(|line| line.split([' ', '(', ')', '[', ']'])).collect();
    assert_eq!(collect_documented_names().difference(&used).collect::<Vec<_>>(), Vec::<&&str>::new());
}

/// A failing call, and its complete error message.
const ERROR_CASES: &[(&str, &str)] = &[
    ("(car 5)", "`car` needs a pair, but was given 5"),
    ("(length '(1 . 2))", "`length` needs a proper list, but was given (1 . 2)"),
    ("(map car 'items)", "`map` needs a proper list, but was given items"),
    ("(for-each 5 '(1))", "`for-each` needs a procedure, but was given 5"),
    ("(map + '(1) 2 '(3))", "`map` needs a proper list, but was given 2"),
    ("(assq 'a '(1 2))", "`assq` needs a list of pairs, but was given (1 2)"),
    (
        "(list-ref '(a b) 2)",
        "`list-ref` was given index 2, which is out of range for (a b), whose length is 2",
    ),
    ("(string-append \"a\" 'b)", "`string-append` needs a string, but was given b"),
    (
        "(substring \"abc\" 2 9)",
        "`substring` cannot take the range from 2 to 9 of \"abc\", whose length is 3",
    ),
    ("(list->string '(1))", "`list->string` needs a character, but was given 1"),
    ("(make-vector -1)", "`make-vector` needs a non-negative integer, but was given -1"),
    ("(hash-table-ref/default '() 1 2)", "`hash-table-ref/default` needs a hash table, but was given ()"),
    ("(display 1 2)", "`display` needs an output port, but was given 2"),
    ("(sort 1 <)", "`sort` needs a list or vector, but was given 1"),
    ("(string-copy)", "`string-copy` takes 1 to 3 arguments, but was given 0"),
    ("(assert (= 1 2))", "assertion failed: (= 1 2)"),
    ("(error \"no such account:\" 'ann)", "no such account: ann"),
];

#[test]
fn names_procedure_and_call_site_in_error() {
    for level in LEVELS {
        for (call, message) in ERROR_CASES {
            let result = run_program(&format!("(define (try) (list {call}))\n(try)\n"), level);
            let carets = result.stderr.lines().find(|line| line.contains('^')).unwrap_or_default();
            assert_eq!(carets.matches('^').count(), call.len(), "{level}: {}", result.stderr);
            let words: Vec<&str> = result.stderr.split_whitespace().collect();
            assert!(result.status == 1 && words.join(" ").contains(message), "{level}: {}", result.stderr);
        }
    }
}

/// Calls each procedure with every combination of up to three values. Nothing may crash, and an error
/// must name the procedure that was called, not one that it uses.
#[test]
fn validates_arguments_of_every_procedure() {
    let unchecked_procedures = ["error", "raise", "raise-continuable", "exit", "eval", "environment"];
    let is_variable = |name: &str| ["the-empty-stream", "stream-nil"].contains(&name);
    let is_parameter = |name: &str| name.starts_with("current-") && name.ends_with("-port");
    let names = (collect_documented_names().into_iter())
        .filter(|name| !unchecked_procedures.contains(name) && !is_variable(name) && !is_parameter(name));
    let calls: String = names.map(|name| format!("(check-procedure '|{name}| {name})\n")).collect();
    let program = format!("{}{calls}(display \"done\")", include_str!("wrong_arguments.scm"));
    assert_eq!(run_program(&program, "-O0").expect_success(), "done");
}

#[test]
fn handles_long_and_deeply_nested_data() {
    let program = "
        (define long (iota 1000000))
        (define (deep) (fold-left (lambda (inner n) (list inner)) '() long))
        (define (printed-length value) (string-length (with-output-to-string (lambda () (write value)))))
        (define table (make-eq-hashtable))
        (define keys (map list long))
        (for-each (lambda (key) (hashtable-set! table key 1)) keys)
        (list (equal? long (sort (reverse (append long '())) <))
              (equal? (deep) (deep))
              (printed-length long)
              (printed-length (deep))
              (fold-right (lambda (key sum) (+ sum (hashtable-ref table key 0))) 0 keys))";
    assert_eq!(run_program(program, "-O2").expect_success(), "(#t #t 6888891 2000002 1000000)\n");
}

#[test]
fn truncates_huge_value_in_error() {
    let doubled = "(fold-left (lambda (half n) (cons half half)) '() (iota 100))";
    let result = run_program(&format!("(vector-length {doubled})"), "-O0");
    assert!(result.stderr.len() < 1000);
    result.expect_failure(1, "(((...");
}

#[test]
fn rolls_back_reads_but_not_writes() {
    let result = run_session(
        "(define out (open-output-file \"log\"))
         (display \"ab\" out)
         (begin (display \"cd\" out) (car 0))
         (display \"e\" out)
         (define in (open-input-file \"log\"))
         (begin (read-char in) (car 0))
         (read-line in)",
    );
    assert_eq!(result.expect_failure(1, "`car` needs a pair"), "\"abcde\"\n");
}

#[test]
fn flushes_files_on_every_exit_path() {
    for last_form in ["'done", "(exit 3)", "(car 0)", "(let deeper () (+ 1 (deeper)))"] {
        let home = TempHome::new();
        home.write_file("program.scm", format!("(display \"kept\" (open-output-file \"log\")) {last_form}"));
        home.run_cutaway(&["run", "program.scm"], "");
        assert_eq!(std::fs::read_to_string(home.get_path("log")).unwrap(), "kept", "{last_form}");
    }
}

#[test]
fn reads_following_lines_as_program_input() {
    assert_eq!(
        run_session("(read)\n(a b)\n(read-line)\nnext line\n").expect_success(),
        "(a b)\n\"next line\"\n"
    );
}
