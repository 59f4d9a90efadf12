//! The IR as a language: printed IR round-trips through the parser, mutated IR is compiled or rejected, and random IR
//! behaves identically at every level.

use crate::common::TempHome;
use crate::common::programs::{LEVELS, join_annotations, list_programs};
use crate::runner::Runner::{Cutaway, Eval};
use crate::{TIMEOUT, TestCase, check_seeds, compare_runs, mini, scheme};
use fastrand::Rng;
use std::fs;

const NOTATIONS: [&str; 2] = ["course", "infix"];

fn show_ir(home: &TempHome, file: &str, level: &str, notation: &str) -> Result<String, String> {
    let result =
        home.run_cutaway(&["show", file, level, "--notation", notation, "--views=ir", "--width=10000"], "");
    if result.status == 0 { Ok(result.stdout) } else { Err(result.stderr) }
}

/// Checks that the IR of `case` at `level` prints the same once it is parsed. Unless it has tagged values, it must
/// also behave like `case` at each of `run_levels`.
fn check_round_trip(
    extension: &str,
    case: &TestCase,
    (level, notation): (&'static str, &str),
    run_levels: &[&'static str],
) -> Result<(), String> {
    let (home, file) = (TempHome::new(), &format!("program.{extension}"));
    home.write_file("input", &case.input);
    home.write_file(file, &case.program);
    let printed = show_ir(&home, file, level, notation)?;
    home.write_file("printed.ir", &printed);
    let reprinted =
        show_ir(&home, "printed.ir", "-O0", notation).map_err(|error| format!("{level}: {error}"))?;
    if reprinted != printed {
        let difference =
            printed.lines().zip(reprinted.lines()).skip(2).find(|(before, after)| before != after);
        return Err(format!("{level} prints differently: {difference:?}"));
    }
    if matches!(extension, "scm" | "lisp") {
        return run_levels
            .iter()
            .try_for_each(|level| show_ir(&home, "printed.ir", level, notation).map(drop));
    }
    // The caret is in another file, so only the message of an error is compared, as it is for `eval`.
    let run = |file, level| Eval.select_comparable_part(Cutaway(vec![level]).run_file(&home, file, TIMEOUT));
    let expected = run(file, level);
    match run_levels
        .iter()
        .map(|&run_level| (run_level, run("printed.ir", run_level)))
        .find(|(_, actual)| *actual != expected)
    {
        Some((run_level, actual)) => {
            Err(format!("{level} run at {run_level}: expected {expected:?}, got {actual:?}"))
        }
        None => Ok(()),
    }
}

/// The level and the notation for `seed`. Six consecutive seeds give every combination.
fn choose_configuration(seed: u64) -> (&'static str, &'static str) {
    (LEVELS[seed as usize % 3], NOTATIONS[seed as usize % 2])
}

#[test]
fn reads_back_ir_of_test_programs() {
    let mut failures = Vec::new();
    for (path, index) in list_programs().iter().zip(0..) {
        let program = fs::read_to_string(path).unwrap();
        let case = TestCase { input: join_annotations(&program, " reads: "), program };
        let extension = path.extension().unwrap().to_str().unwrap();
        // Scheme's test programs are numerous and long, so each is checked in only one configuration.
        let (configuration_count, run_levels) =
            if extension == "scm" { (1, &["-O1"][..]) } else { (3, &["-O0", "-O2"][..]) };
        for seed in index..index + configuration_count {
            let outcome = check_round_trip(extension, &case, choose_configuration(seed), run_levels);
            failures.extend(outcome.err().map(|error| format!("{}: {error}", path.display())));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn reads_back_ir_of_random_mini_programs() {
    check_seeds(18, 1, 0, |seed| {
        let run_levels = ["-O0", LEVELS[1 + seed as usize / 6 % 2]];
        check_round_trip("mini", &mini::generate_program(seed), choose_configuration(seed), &run_levels)
            .map(|()| 1)
    });
}

#[test]
fn reads_back_ir_of_random_scheme_programs() {
    check_seeds(6, 1, 0, |seed| {
        let case = scheme::join_batch(&scheme::generate_batch(seed, 5));
        check_round_trip("scm", &case, choose_configuration(seed), &["-O2"]).map(|()| 1)
    });
}

#[test]
fn reads_back_names_that_look_like_syntax() {
    let mini_program = "fun entry(unit: Int): Int { unit + 1 }
        fun Copy(a: Int, b: Int) { print_int(a - b); }
        fun unary_not(x1: Int): Int { x1 }
        fun sqrt(goto: Int): Int { var global = goto; var phi = global * -2; phi }
        fun shadow(): Int { var first = entry(1); var entry = sqrt; first + entry(2) }
        var tail = read_int(); var check = tail % 2 != 0;
        Copy(entry(tail), unary_not(shadow())); print_bool(check); print_bool(not check);
        { var print_int = sqrt; print_int(3) }";
    let scheme_program = r#"(define (|a b| p.car -x n-1 = &y) (vector-ref p.car n-1))
        (define (f unbound < |(|) (list unbound (< 1 2) |(| '|a,b| '|| 'a.value '|1| 1e100 -inf.0 +nan.0 #\( #\, #\λ #\x7 "\"\n;" '#u8(1) 1/2 '()))
        (display (list |a b| f (lambda () 1) (lambda (x) x) 100000000000000000000))"#;
    for (extension, program) in [("mini", mini_program), ("scm", scheme_program)] {
        let case = TestCase { program: program.into(), input: "7\n".into() };
        (0..6).for_each(|seed| {
            check_round_trip(extension, &case, choose_configuration(seed), &["-O0"]).unwrap()
        });
    }
}

/// Deletes, repeats or moves a line of `lines`, or replaces one of its words with another of the text.
fn mutate_lines(lines: &mut Vec<String>, rng: &mut Rng) {
    const BOUNDARY_WORDS: [&str; 12] = [
        "0",
        "-1",
        "64",
        "-9223372036854775808",
        "4294967296",
        "unit",
        "true",
        "L0",
        "entry",
        "1.5",
        "'1",
        "",
    ];
    let (index, other_index) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let pick_word = |line: &str, rng: &mut Rng| {
        let words: Vec<&str> =
            line.split([' ', ',', '(', ')', '[', ']', ':']).filter(|word| !word.is_empty()).collect();
        rng.choice(words).unwrap_or_default().to_owned()
    };
    match rng.u8(..8) {
        0 if lines.len() > 1 => drop(lines.remove(index)),
        1 => lines.insert(other_index, lines[index].clone()),
        2 => lines.swap(index, other_index),
        kind => {
            let old = pick_word(&lines[index], rng);
            // A word of the same kind, such as another label, most often leaves the text valid.
            let candidates: Vec<String> =
                (0..50).map(|_| pick_word(&lines[rng.usize(..lines.len())], rng)).collect();
            let similar =
                candidates.iter().find(|word| word.chars().next() == old.chars().next() && **word != old);
            let new = match kind {
                3 => rng.choice(BOUNDARY_WORDS).unwrap(),
                4 => &candidates[0],
                _ => similar.unwrap_or(&candidates[0]),
            };
            lines[index] = lines[index].replacen(&old, new, 1);
        }
    }
}

/// A mutant is compiled and assembled, but never run: its addresses are arbitrary.
#[test]
fn compiles_or_rejects_mutated_ir() {
    const MUTANTS_PER_SEED: u64 = 10;
    let is_short = |path: &std::path::PathBuf| fs::metadata(path).unwrap().len() < 1500;
    let mut paths: Vec<_> = list_programs().into_iter().filter(is_short).collect();
    paths.sort();
    check_seeds(200, MUTANTS_PER_SEED, 10, |seed| {
        let (home, mut rng) = (TempHome::new(), Rng::with_seed(seed));
        let (level, notation) = choose_configuration(seed);
        let original = show_ir(&home, rng.choice(&paths).unwrap().to_str().unwrap(), level, notation)?;
        let mut accepted_count = 0;
        for _ in 0..MUTANTS_PER_SEED {
            let mut lines: Vec<String> = original.lines().skip(2).map(String::from).collect();
            (0..rng.u8(1..3)).for_each(|_| mutate_lines(&mut lines, &mut rng));
            let (mutant, level) = (lines.join("\n"), *rng.choice(LEVELS).unwrap());
            home.write_file("mutant.ir", &mutant);
            let result = home.run_cutaway(&["show", "mutant.ir", level, "--views=cfg,live,bytes"], "");
            let is_diagnostic = ["lexer", "parser", "resolver", "verifier"].iter().any(|stage| {
                result.stderr.starts_with(&format!("error[{stage}]")) && result.stderr.contains('^')
            });
            match result.status {
                0 => accepted_count += 1,
                1 if is_diagnostic => {}
                _ => return Err(format!("{level}: {}\n{mutant}", result.stderr)),
            }
        }
        Ok(accepted_count)
    });
}

/// A terminating program with arbitrary, often irreducible, control flow, and with operands that no front end emits.
fn generate_ir(seed: u64) -> TestCase {
    const VARIABLES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
    const CONSTANTS: [&str; 9] = ["0", "1", "-1", "2", "3", "8", "100", "4294967296", "-9223372036854775808"];
    const COMPARISONS: [&str; 12] = ["==", "!=", "<", "<=", ">", ">=", "<u", "<=u", ">u", ">=u", "!&", "!!&"];
    const OPERATORS: [&str; 10] = ["+", "+", "+", "-", "*", "&", "|", "^", "*high", "*highu"];
    let rng = &mut Rng::with_seed(seed);
    let pick = |rng: &mut Rng, words: &[&'static str]| *rng.choice(words).unwrap();
    let pick_operand =
        |rng: &mut Rng| if rng.u8(..3) == 0 { pick(rng, &CONSTANTS) } else { pick(rng, &VARIABLES) };
    let pick_test =
        |rng: &mut Rng| format!("{} {} {}", pick_operand(rng), pick(rng, &COMPARISONS), pick_operand(rng));

    let mut lines = vec!["fuel = 60; array = int_array_create(8); base = array.elements".to_owned()];
    for variable in VARIABLES {
        lines.push(format!("{variable} = {}", if rng.bool() { "read_int()" } else { pick(rng, &CONSTANTS) }));
    }
    let block_count = rng.usize(2..8);
    lines.push(format!("if {} goto L1 else L2", pick_test(rng)));
    for block in 1..=block_count {
        lines.push(format!("L{block}:"));
        for _ in 0..rng.u8(..5) {
            let (result, left, right) = (pick(rng, &VARIABLES), pick_operand(rng), pick_operand(rng));
            lines.push(match rng.u8(..14) {
                0 => format!("print_int({left})"),
                1 => format!("{result} = {}", pick_test(rng)),
                2 => format!("{result} = {} ? {left} : {right}", pick_test(rng)),
                3 => format!("{result} = {left} {} {}", pick(rng, &["<<", ">>", ">>u"]), rng.u8(..64)),
                4 => format!(
                    "{result} = {left} {} {}",
                    pick(rng, &["/", "%"]),
                    pick(rng, &["2", "7", "-8", "4294967296"])
                ),
                5 => format!("i = {left} & 7; base[i] = {right}"),
                6 => format!("i = {left} & 3; {result} = base[i+{}]", rng.u8(..4)),
                7 => format!("global g = {left}"),
                8 => format!("{result} = global g"),
                9 => format!("{result} = {left}"),
                _ => format!("{result} = {left} {} {right}", pick(rng, &OPERATORS)),
            });
        }
        let [first, second] = [(); 2].map(|()| rng.usize(1..=block_count));
        lines.push(format!(
            "fuel = fuel - 1; if fuel < 0 goto end; if {} goto L{first} else L{second}",
            pick_test(rng)
        ));
    }
    lines.push("end:".into());
    lines.extend(VARIABLES.map(|variable| format!("print_int({variable})")));
    TestCase {
        program: lines.join("\n"),
        input: (0..VARIABLES.len()).map(|_| format!("{}\n", rng.i8(-9..10))).collect(),
    }
}

#[test]
fn runs_random_ir_alike_at_every_level() {
    let optimized = [Cutaway(vec!["-O1"]), Cutaway(vec!["-O2"]), Cutaway(vec!["-O2", "--regs", "3"])];
    check_seeds(20, 1, 66, |seed| {
        compare_runs("random.ir", generate_ir(seed), &Cutaway(vec!["-O0"]), &optimized)
    });
}
