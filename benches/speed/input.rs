//! The latency of an input, relative to the one `cc` call that it requires.

use crate::figures;
use crate::prompt::Prompt;
use crate::timing::time_interleaved;
use std::process::Command;

const EMPTY_FUNCTION: &str = ".text\n.globl entry\nentry:\n  ret\n.section .note.GNU-stack,\"\",@progbits\n";

/// Each `if` has an `else`: without one, the prompt would wait for the next line of the pipe.
const INPUTS: [(&str, &str, i64); 4] = [
    ("arithmetic", "1 + 2 * 3", 7),
    ("a condition that prints", "if 3 < 10 then { print_int(3*7); 1 } else 0", 1),
    ("a call of an earlier function", "square(x) + 1", 50),
    (
        "a loop",
        "{ var n = 27; var k = 0; while n > 1 do { n = if n % 2 == 0 then n / 2 else 3 * n + 1; k = k + 1; } k }",
        111,
    ),
];

const SCHEME_INPUTS: [(&str, &str, i64); 4] = [
    ("Scheme: arithmetic", "(+ 1 (* 2 3))", 7),
    ("Scheme: a call of an earlier procedure", "(+ (square x) 1)", 50),
    ("Scheme: the library", "(apply + (map add1 '(1 2 3)))", 9),
    ("Scheme: a loop", "(let loop ((n 10) (sum 0)) (if (= n 0) sum (loop (- n 1) (+ sum n))))", 55),
];

pub fn run_benchmark() {
    measure_at_level(0);
}

pub fn measure_optimized() {
    measure_at_level(2);
}

fn measure_at_level(level: u8) {
    let level_command = &format!(":opt {level}");
    compare_with_cc("mini", [level_command, "var x = 7", "fun square(n: Int): Int { n * n }"], INPUTS);
    compare_with_cc("scheme", [level_command, "(define x 7)", "(define (square n) (* n n))"], SCHEME_INPUTS);
}

fn compare_with_cc(language: &str, prelude: [&str; 3], inputs: [(&str, &str, i64); 4]) {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    std::fs::write(directory.path().join("empty.s"), EMPTY_FUNCTION)
        .expect("the temporary directory is writable");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-nostdlib", "-o"])
        .args(["empty.so", "empty.s"].map(|name| directory.path().join(name)));
    let mut run_cc = || assert!(cc.status().expect("cc is installed").success());

    let mut prompt = Prompt::spawn_with_language(language);
    prelude.iter().for_each(|line| prompt.send_input(line));
    for (label, input, value) in inputs {
        let [input_time, cc_time] =
            time_interleaved(100, [&mut || prompt.evaluate_input(input, value), &mut run_cc]);
        figures::print_ratio(label, input_time, cc_time, Some(1.5));
    }
}
