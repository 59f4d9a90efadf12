//! The time from process start to the first result, against other REPLs that compile to native code.

use crate::figures;
use crate::prompt::create_cutaway_command;
use crate::timing::{find_installed, run_for_output, time_interleaved};
use std::process::Command;

const ITERATIONS: usize = 40;

/// clang-repl does not print values. Declaring `printf` directly avoids parsing a header.
const CLANG_INPUT: &str =
    "extern \"C\" int printf(const char *, ...); int n = printf(\"%d\\n\", 1 + 2 * 3);\n";

const SCHEME_INPUT: &str = "(map add1 '(1 2 3))\n";

pub fn run_benchmark() {
    let mut run_mini =
        || assert!(run_for_output(&mut create_cutaway_command(), "1 + 2 * 3\n").contains("=> 7"));
    match find_installed(&["clang-repl-16", "clang-repl"]) {
        Some(name) => compare_with_peer("mini", &mut run_mini, name, CLANG_INPUT, "7\n"),
        None => measure_without_peer("mini", &mut run_mini, "clang-repl", "Debian has it in clang-tools-16"),
    }
    let mut run_scheme = || {
        assert!(
            run_for_output(create_cutaway_command().args(["--lang", "scheme"]), SCHEME_INPUT)
                .contains("=> (2 3 4)")
        )
    };
    match find_installed(&["chezscheme", "chez"]) {
        Some(name) => compare_with_peer("scheme", &mut run_scheme, name, SCHEME_INPUT, "(2 3 4)"),
        None => measure_without_peer("scheme", &mut run_scheme, "Chez Scheme", "Debian has it in chezscheme"),
    }
}

fn compare_with_peer(language: &str, ours: &mut dyn FnMut(), peer: &str, input: &str, expected: &str) {
    let mut run_peer = || assert!(run_for_output(&mut Command::new(peer), input).contains(expected));
    let [ours, run_peer] = time_interleaved(ITERATIONS, [ours, &mut run_peer]);
    figures::print_ratio(&format!("{language} / {peer}"), ours, run_peer, Some(0.5));
}

fn measure_without_peer(language: &str, ours: &mut dyn FnMut(), missing_peer_name: &str, help_text: &str) {
    let [time] = time_interleaved(ITERATIONS, [ours]);
    figures::print_duration(language, time);
    figures::print_missing_peer(missing_peer_name, help_text);
}
