//! `:save` as a program: `cutaway run` of the saved file prints the session's output, or `:save` reports why the
//! output would differ.

#![cfg(native)]

use crate::common::{RunResult, TempHome};
use fastrand::Rng;

fn get_file_name(language: &str) -> String {
    format!("saved.{}", language.replace("scheme", "scm"))
}

/// Pipes `inputs` and then `:save` to a quiet session.
fn save_session(home: &TempHome, language: &str, inputs: &str) -> RunResult {
    home.run_cutaway(&["-q", "--lang", language], format!("{inputs}\n:save {}\n", get_file_name(language)))
}

#[track_caller]
fn assert_saved(language: &str, inputs: &str, expected: &str) {
    let home = TempHome::new();
    let session = save_session(&home, language, inputs);
    assert!(home.get_path(&get_file_name(language)).exists(), "{inputs}\n{}", session.stderr);
    assert_eq!(
        home.run_cutaway(&["run", &get_file_name(language)], "").expect_success(),
        expected,
        "{inputs}"
    );
}

#[track_caller]
fn assert_rejected(language: &str, inputs: &str, reasons: &[&str]) {
    let home = TempHome::new();
    let session = save_session(&home, language, inputs);
    let message = session.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(reasons.iter().all(|reason| message.contains(reason)), "{inputs}\n{message}");
    assert!(!home.get_path(&get_file_name(language)).exists());
}

#[test]
fn prints_value_of_every_scheme_form() {
    for (inputs, expected) in [
        ("(begin (define a 3) (begin (define b 4) (* a b)))\nb", "12\n4\n"),
        ("(begin (define a 3) (display a) 'done)", "3\ndone\n"),
        (
            "(define-syntax def (syntax-rules () ((_ n) (begin (define n 5) n))))\n(def five)\n(+ five 1)",
            "5\n6\n",
        ),
        ("1 #;(ignored form)\n#(begin 1 2)\n'(begin 1) ; comment", "1\n#(begin 1 2)\n(begin 1)\n"),
        ("7\n(define (write x) 'mine)\n(define newline 0)\n(write 1)\n(display 2)", "7\nmine\n2\n"),
        ("(display \"\\x1b;[1mbold\")", "\x1b[1mbold\n"),
    ] {
        assert_saved("scheme", inputs, expected);
    }
}

#[test]
fn saves_inputs_of_both_engines() {
    assert_saved("mini", "var a = 1\na\n:engine interp\nvar b = 2\nb\n:engine native\na + 2", "1\n2\n3\n");
    let inputs = "var a = 1\n:engine interp\nvar a = 2\n:engine native\na";
    assert_rejected("mini", inputs, &["what `a` printed", "each engine"]);
}

#[test]
fn rejects_program_with_different_output() {
    let primitive = "(define (rest l) (cdr l))\n(define (cdr l) 'no)\n(rest '(1 2))";
    assert_rejected("scheme", primitive, &["what `(rest '(1 2))` printed", "redefined primitive"]);
    let endless_output = "(define k #f)\n(list (call/cc (lambda (c) (set! k c) 1)))\n(k 2)";
    assert_rejected("scheme", endless_output, &["prints more", "continuation"]);
}

#[test]
fn rejects_nonterminating_program() {
    let inputs = "(define k #f)\n(define n (call/cc (lambda (c) (set! k c) 1)))\n(k 2)";
    assert_rejected("scheme", inputs, &["still running", "continuation"]);
}

#[test]
fn verifies_output_beyond_log_limit() {
    let long_output = "(display (make-string 1100000 #\\a))";
    assert_saved("scheme", &format!("{long_output}\n1"), &format!("{}\n1\n", "a".repeat(1_100_000)));
    let inputs =
        format!("(define (f l) (cdr l))\n(define (cdr l) 1)\n(begin {long_output} (display (f '(1 . 2))))");
    assert_rejected("scheme", &inputs, &["does not print"]);
}

#[test]
fn changes_no_file_during_verification() {
    let home = TempHome::new();
    home.write_file("log", "");
    let inputs = "(define old (call-with-input-file \"log\" (lambda (port) (read-line port))))\n\
                  (with-output-to-file \"log\" (lambda () (display (if (string? old) \"twice\" \"once\"))))";
    save_session(&home, "scheme", inputs).expect_success();
    assert_eq!(std::fs::read_to_string(home.get_path("log")).unwrap(), "once");
    assert_rejected("scheme", "(foreign-call \"system\" \"true\")", &["cannot be verified"]);
}

#[test]
fn suppresses_stderr_during_verification() {
    let session = save_session(&TempHome::new(), "scheme", "(display \"once\" (current-error-port))");
    assert_eq!((session.status, &*session.stderr), (0, "once"));
}

#[test]
fn preserves_file_that_program_loads() {
    let home = TempHome::new();
    let path = home.write_file("library.scm", "(define answer 42)");
    let result = home.run_cutaway(
        &["-q", "--lang", "scheme"],
        "(load \"library.scm\")\nanswer\n:save --force library.scm\n",
    );
    result.expect_failure(1, "library.scm");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "(define answer 42)");
}

/// Templates of inputs. `@` is a placeholder for one of two letters, which completes a name, and `%` for a digit.
struct SessionGrammar {
    language: &'static str,
    /// Templates that `:save` must accept in any combination.
    safe: &'static [&'static str],
    /// Templates whose semantics can differ between a session and a single program.
    hazardous: &'static [&'static str],
}

const GRAMMARS: [SessionGrammar; 5] = [
    SessionGrammar {
        language: "mini",
        safe: &[
            "var v@ = %",
            "var v@: Int = v@ + % # comment",
            "v@",
            "v@ = v@ * %",
            "(v@ + %) * 2",
            "v@ < %",
            "% / 0",
            "print_int(%); %",
            "{ print_bool(true); v@ }",
            "if v@ > % then print_int(v@)",
            "while false do { }",
            "{ var v@ = %; v@ }",
        ],
        hazardous: &[
            "fun f@(): Int { v@ + % }",
            "fun f@(): Int { g@() }",
            "fun g@(): Int { % }",
            "f@()",
            "var v@ = true",
        ],
    },
    SessionGrammar {
        language: "scheme",
        safe: &[
            "(define v@ %)",
            "v@",
            "(set! v@ (list v@ %))",
            "(display v@)",
            "(begin (define v@ %) v@)",
            "(car %)",
            "(begin (display %) \"s\")",
            "(define (f@) v@) ; comment",
            "(f@)",
            "(values % %)",
            "(values)",
            "'v@ `(,%)",
            "(random 100)",
            "(if #f #f)",
        ],
        hazardous: &[
            "(define (f@) (cdr '(1 %)))",
            "(define (cdr x) %)",
            "(define-syntax f@ (syntax-rules () ((_) %)))",
            "(list (call/cc (lambda (k) (set! va k) %)))",
            "(begin (va %))",
            "(define (display x) %)",
        ],
    },
    SessionGrammar {
        language: "lisp",
        safe: &[
            "(+ % %)",
            "(print %)",
            "(pair % ())",
            "(left %)",
            "(do (print %) (newline))",
            "(zero? %) ; comment",
        ],
        hazardous: &[
            "(define (f@ x) (+ x %))",
            "(define (g@) (f@ %))",
            "(f@ %)",
            "(g@)",
            "(define (h@) (print %))",
            "(h@)",
        ],
    },
    SessionGrammar {
        language: "toy",
        safe: &["% + %", "%; % * %;", "% / 0", "-% # comment"],
        hazardous: &["%"],
    },
    SessionGrammar {
        language: "bob",
        safe: &[
            "var v@ = %",
            "v@ += %",
            "print v@",
            "printchar 6%",
            "if v@ > %\nprint v@\nend",
            "print % / 0",
        ],
        hazardous: &["var v@ = true"],
    },
];

fn generate_input(rng: &mut Rng, templates: &[&str]) -> String {
    let template = templates[rng.usize(..templates.len())];
    let fill_placeholder = |character| match character {
        '@' => rng.char('a'..='b'),
        '%' => rng.digit(10),
        other => other,
    };
    template.chars().map(fill_placeholder).collect()
}

/// No template prints and then fails, so a quiet session's standard output is what the program must print.
#[test]
fn saves_or_rejects_random_sessions() {
    let session_count = std::env::var("RANDOM_SESSIONS").map_or(20, |count| count.parse().unwrap());
    let mut saved_count = 0;
    for seed in 0..session_count {
        let (mut rng, grammar) = (Rng::with_seed(seed as u64), &GRAMMARS[seed % GRAMMARS.len()]);
        let is_safe = seed % 2 == 0;
        let templates = [grammar.safe, if is_safe { &[] } else { grammar.hazardous }].concat();
        let mut inputs = vec![grammar.safe[0].replace('@', "a").replace('%', "1")];
        inputs.extend((0..12).map(|_| generate_input(&mut rng, &templates)));
        if !is_safe && rng.bool() {
            inputs.insert(rng.usize(..inputs.len()), ":engine interp".into());
        }
        let (home, inputs, file_name) = (TempHome::new(), inputs.join("\n"), get_file_name(grammar.language));
        let session = save_session(&home, grammar.language, &inputs);
        let context = format!("seed {seed}:\n{inputs}\n{}", session.stderr);
        if home.get_path(&file_name).exists() {
            let expected =
                session.stdout.replace("engine: interp\n", "").replace(&format!("saved {file_name}\n"), "");
            assert_eq!(home.run_cutaway(&["run", &file_name], "").expect_success(), expected, "{context}");
            saved_count += 1;
        } else {
            assert!(!is_safe && session.stderr.contains("this session is no"), "{context}");
        }
    }
    println!("{saved_count} of {session_count} sessions were saved");
}
