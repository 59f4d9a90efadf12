//! The titles and aliases of passes, in every flag and command that accepts a pass name.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway, run_quiet};
use cutaway::compiler::opt::{PASSES, Pass, find_pass, parse_pass_list};

const PROGRAM: &str = "fun f(a: Int, n: Int) { while n > 2 + 3 do { print_int(a * a + a * a); n = n - 1; } }";

#[test]
fn resolves_every_name_to_its_own_pass() {
    for pass in PASSES {
        for name in pass.iter_names() {
            let spellings = [
                name.into(),
                name.to_uppercase(),
                name.replace(' ', "-"),
                name.replace('-', " "),
                name.replace("isat", "izat"),
            ];
            for spelling in spellings {
                assert_eq!(find_pass(&spelling).map(|found| found.name), Some(pass.name), "{spelling}");
            }
        }
    }
}

#[test]
fn splits_lists_of_names_without_commas() {
    for (first, second) in Pass::iter().flat_map(|first| Pass::iter().map(move |second| (first, second))) {
        let short_names = format!("{} {}", first.get_name(), second.get_name());
        let titles = format!("{} {}", first.get_info().title, second.get_info().title);
        for list in [short_names, titles] {
            assert_eq!(parse_pass_list(&list), Ok(vec![first, second]), "{list}");
        }
    }
}

#[test]
fn shows_same_diff_for_short_name_title_and_abbreviation() {
    let show_pass = |name: &str| run_quiet(&format!("{PROGRAM}\n:passes {name}")).expect_success();
    let expected = show_pass("hoist");
    assert!(expected.contains("hoist ── loop-invariant code motion ─"), "{expected}");
    for name in ["Loop-Invariant Code Motion", "loop  invariant code-motion", "licm"] {
        assert_eq!(show_pass(name), expected);
    }
}

#[test]
fn prefers_function_to_pass_of_same_name() {
    let output = run_quiet("fun cse(n: Int): Int { 2 + 3 }\n:passes cse").expect_success();
    assert!(output.contains("constants ─"), "{output}");
}

#[test]
fn disables_passes_by_title_in_command_and_flag() {
    let run_session = |flags: &[&str], command: &str| {
        run_cutaway(&[&["-q", "-O2"], flags].concat(), &format!("{command}\n{PROGRAM}\n:passes"))
            .expect_success()
    };
    let expected = run_session(&["--without", "constants,numbering,specialise"], "");
    assert_ne!(expected, run_session(&[], ""));
    assert_eq!(run_session(&["--without", "Constant Folding,CSE,type-specialization"], ""), expected);
    assert_eq!(
        run_session(&[], ":passes off constant folding common subexpression elimination, specialize"),
        expected
    );
}

#[test]
fn reports_misspelled_and_mandatory_passes() {
    for (command, message) in [
        (
            ":passes off hoist constant foldng DCE",
            "there is no pass `constant foldng`; did you mean `constant folding`?",
        ),
        (":passes loop unroling", "did you mean `loop unrolling`?"),
        (":passes off register allocation", "register allocation cannot be switched on or off"),
        (":passes off closure-conversion", "Scheme and lisp need it at every level"),
    ] {
        let stderr = run_quiet(command).stderr;
        assert!(stderr.split_whitespace().collect::<Vec<_>>().join(" ").contains(message), "{stderr}");
    }
}

#[test]
fn lists_every_title_on_one_line_at_80_columns() {
    let output = run_cutaway(&["--width", "80"], ":passes list").expect_success();
    assert!(output.lines().all(|line| line.chars().count() <= 80), "{output}");
    let terms = [
        "Constant folding",
        "Common subexpression elimination",
        "Bounds-check elimination",
        "Escape analysis",
    ];
    for term in PASSES.iter().map(|pass| pass.title).chain(terms) {
        assert!(output.contains(term), "{term} is not in:\n{output}");
    }
}

#[test]
fn moves_title_to_description_if_heading_is_too_narrow() {
    let output = run_cutaway(&["-q", "--width", "30"], "2 + 3\n:passes SCCP").expect_success();
    assert!(output.contains("constants ─") && output.contains("Sparse conditional constant"), "{output}");
}

#[test]
fn completes_short_names_and_titles() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["--views", "none"], 80, 24);
    for (typed, confirmation) in [
        (":passes off dead-c\t", "passes: dead-code off"),
        (":passes off hoist Loop unr\t", "passes: hoist, unroll off"),
        (":passes on hoist,jump t\t", "passes: hoist, thread on"),
    ] {
        let screen = terminal.enter_line(typed);
        assert!(screen.contains(confirmation), "{screen}");
    }
}
