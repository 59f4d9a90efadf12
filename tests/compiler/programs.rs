//! Runs every program in `tests/programs` and `examples`. Annotations in its comments give the input and the
//! expected behavior: `reads: LINE`, `prints: LINE`, and `fails: MESSAGE` on the line that the diagnostic points
//! at.

use crate::common::TempHome;
use crate::common::programs::{self, LEVELS, find_annotations};
use std::path::Path;

fn check_program(home: &TempHome, program: &Path, flags: &[&str]) {
    let source = std::fs::read_to_string(program).unwrap();
    let join_lines = |marker| programs::join_annotations(&source, marker);
    let result =
        home.run_cutaway(&[&["run", program.to_str().unwrap()], flags].concat(), join_lines(" reads: "));

    let context = format!("{} {flags:?}: {}", program.display(), result.stderr);
    assert_eq!(result.stdout, join_lines(" prints: "), "{context}");
    match find_annotations(&source, " fails: ").next() {
        None => assert!(result.status == 0 && !result.stdout.is_empty(), "{context}"),
        Some((line, message)) => {
            let first_line = result.stderr.lines().next().unwrap_or_default();
            let location = format!("{}:{line}:", program.file_name().unwrap().display());
            assert!(
                result.status == 1 && first_line.contains(message) && result.stderr.contains(&location),
                "{context}"
            );
        }
    }
}

fn check_all_programs(flags: &[&str]) {
    programs::list_programs().iter().for_each(|program| check_program(&TempHome::new(), program, flags));
}

#[test]
fn runs_programs_on_interpreter() {
    check_all_programs(&["--engine", "interp"]);
}

#[test]
fn runs_programs_at_each_level() {
    LEVELS.iter().for_each(|level| check_all_programs(&[level]));
}

/// Collecting at every allocation immediately overwrites a live value that a stack map omits.
#[test]
#[cfg(native)]
fn runs_programs_with_collection_at_every_allocation() {
    let is_garbage_collected = |program: &&std::path::PathBuf| {
        program.extension().is_some_and(|extension| extension == "scm" || extension == "lisp")
    };
    let home = TempHome::new().with_env("CUTAWAY_COLLECT_ALWAYS", "1");
    for program in programs::list_programs().iter().filter(is_garbage_collected) {
        LEVELS.iter().for_each(|level| check_program(&home, program, &[level]));
    }
}
