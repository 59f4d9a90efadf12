//! Differential testing: a random program must behave identically on every engine and at every level.
//!
//! `RANDOM_PROGRAMS` is the program count, and `RANDOM_SEED` is the first seed. With `RANDOM_SPARSE` set, each
//! program runs at `-O2` and in only one other configuration, which suits a long run. `RANDOM_BINARY` is the path of
//! another build to test, and `RANDOM_BATCH_SIZE` is the number of short Scheme programs that share a seed and a file.
#![cfg(native)]

#[path = "../common/mod.rs"]
mod common;
mod ir;
mod mini;
mod rng;
mod runner;
mod scheme;
mod shrink;

use common::TempHome;
use common::programs::LEVELS;
use cutaway::compiler::opt::Pass;
use runner::Behavior;
use runner::Runner::{self, Chez, CollectingAlways, Cutaway, Eval};
use shrink::{shrink_expressions, shrink_statements};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
/// Shrinking produces many nonterminating programs, each of which costs this timeout.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(2);

struct TestCase {
    program: String,
    input: String,
}

#[test]
fn matches_interpreter_on_mini_programs() {
    let interpreter = Cutaway(vec!["--engine", "interp"]);
    check_seeds(57, 1, 66, |seed| {
        compare_runs("random.mini", mini::generate_program(seed), &interpreter, &list_native_runners(seed))
    });
}

#[test]
fn matches_eval_on_scheme_programs() {
    check_seeds(8, 1, 66, |seed| {
        let mut runners = list_native_runners(seed);
        runners.push(CollectingAlways(["-O2", "-O1", "-O2", "-O0"][seed as usize % 4]));
        compare_runs("random.scm", scheme::generate_program(seed), &Eval, &runners)
    });
}

#[test]
fn matches_eval_on_short_scheme_programs() {
    let batch_size = read_setting("RANDOM_BATCH_SIZE", 25);
    let levels = LEVELS.iter().map(|level| Cutaway(vec![level])).collect::<Vec<_>>();
    // The last program of a batch is generated to fail.
    let min_finished_percent = if batch_size < 10 { 20 } else { 60 };
    check_seeds(300, batch_size, min_finished_percent, |seed| {
        let programs = scheme::generate_batch(seed, batch_size);
        let batch = scheme::join_batch(&programs);
        if let Ok(expected) = find_mismatch("random.scm", &batch, &Eval, &levels, TIMEOUT) {
            let failure_count =
                expected.output.matches("(failed ").count() + usize::from(expected.status != Some(0));
            return Ok(batch_size - failure_count as u64);
        }
        for (program, number) in programs.chunks(1).zip(1..) {
            compare_runs("random.scm", scheme::join_batch(program), &Eval, &levels)
                .map_err(|report| format!("program {number} of {batch_size}: {report}"))?;
        }
        compare_runs("random.scm", batch, &Eval, &levels)?;
        Err("the batch differed once, but not when it ran again".into())
    });
}

#[test]
#[ignore = "needs Chez Scheme, as chezscheme"]
fn matches_chez_on_scheme_programs() {
    check_seeds(50, 1, 66, |seed| {
        compare_runs("random.scm", scheme::generate_portable(seed), &Chez, &[Cutaway(vec!["-O2"])])
    });
}

/// Lists runners for every level, a register limit, and one disabled pass. `seed` selects the limit and the pass.
fn list_native_runners(seed: u64) -> Vec<Runner> {
    let pass = Pass::iter().nth(seed as usize % Pass::iter().count()).unwrap().get_name();
    let (level, registers) = (["-O1", "-O2"][seed as usize % 2], ["3", "4", "6"][seed as usize % 3]);
    let mut others =
        vec![vec!["-O0"], vec!["-O1"], vec![level, "--regs", registers], vec!["-O2", "--without", pass]];
    if std::env::var_os("RANDOM_SPARSE").is_some() {
        // 7 is coprime to the other moduli, so every combination occurs.
        others = vec![others.swap_remove([0, 1, 2, 2, 3, 3, 3][seed as usize % 7])];
    }
    others.into_iter().chain([vec!["-O2"]]).map(Cutaway).collect()
}

fn read_setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// Calls `check` for each seed, in parallel. It tests `programs_per_seed` programs, and returns how many of them
/// ran to completion.
fn check_seeds(
    default_count: u64,
    programs_per_seed: u64,
    min_finished_percent: u64,
    check: impl Fn(u64) -> Result<u64, String> + Sync,
) {
    let first = read_setting("RANDOM_SEED", 1);
    let seed_count = read_setting("RANDOM_PROGRAMS", default_count).div_ceil(programs_per_seed);
    let (next, finished, failed) = (AtomicU64::new(first), AtomicU64::new(0), AtomicBool::new(false));
    let check_remaining_seeds = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for seed in seeds.take_while(|&seed| seed < first + seed_count && !failed.load(Relaxed)) {
            match check(seed) {
                Ok(finished_count) => finished.fetch_add(finished_count, Relaxed),
                Err(_) if failed.swap(true, Relaxed) => return,
                Err(report) => panic!("RANDOM_SEED={seed}: {report}"),
            };
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(check_remaining_seeds);
        }
    });
    let (count, finished) = (seed_count * programs_per_seed, finished.into_inner());
    println!(
        "{count} programs agreed; {finished} ran to completion, and the others failed with the same error"
    );
    assert!(
        count < 50 || 100 * finished > min_finished_percent * count,
        "too few programs ran to completion"
    );
}

enum Mismatch {
    /// The reference run crashed, timed out or rejected the program.
    InvalidProgram(Behavior),
    Difference(String),
}

/// Returns the behavior of `reference` if each of `others` matches it. `others` must also match each other in what
/// `reference` does not define, such as the span of an error.
fn find_mismatch(
    file: &str,
    case: &TestCase,
    reference: &Runner,
    others: &[Runner],
    timeout: Duration,
) -> Result<Behavior, Mismatch> {
    let home = TempHome::new();
    home.write_file("input", &case.input);
    home.write_file(file, &case.program);
    let expected = reference.select_comparable_part(reference.run_file(&home, file, timeout));
    if !expected.is_valid_program {
        return Err(Mismatch::InvalidProgram(expected));
    }
    let mut first_behavior = None;
    for other in others {
        let actual = other.run_file(&home, file, timeout);
        let first = first_behavior.get_or_insert_with(|| actual.clone());
        let (baseline, expected) = match reference.select_comparable_part(actual.clone()) {
            comparable if comparable != expected => (reference, &expected),
            _ if actual != *first => (&others[0], &*first),
            _ => continue,
        };
        let report =
            format!("{other:?} differs from {baseline:?}\nexpected {expected:?}\n  actual {actual:?}");
        return Err(Mismatch::Difference(report));
    }
    Ok(expected)
}

/// Returns 1 if the program ran to completion, and 0 if it failed identically on every runner. Shrinks a program
/// whose runs differ.
fn compare_runs(file: &str, case: TestCase, reference: &Runner, others: &[Runner]) -> Result<u64, String> {
    let mut report = match find_mismatch(file, &case, reference, others, TIMEOUT) {
        Ok(expected) => return Ok(u64::from(expected.status == Some(0))),
        Err(Mismatch::InvalidProgram(expected)) => {
            return Err(format!("the reference run failed\n{}\n{expected:?}", case.program));
        }
        Err(Mismatch::Difference(report)) => report,
    };
    let mut has_mismatch = |program: &str| {
        let candidate = TestCase { program: program.into(), input: case.input.clone() };
        let Err(Mismatch::Difference(candidate_report)) =
            find_mismatch(file, &candidate, reference, others, SHRINK_TIMEOUT)
        else {
            return false;
        };
        report = candidate_report;
        true
    };
    let mut program = shrink_statements(&case.program, &mut has_mismatch);
    // Arbitrary expressions would differ from Chez where R7RS leaves the behavior unspecified.
    if matches!(reference, Eval) {
        program = shrink_expressions(&program, &mut has_mismatch);
    }
    Err(format!("{report}\non\n{program}\nwhich is shrunk from\n{}", case.program))
}
