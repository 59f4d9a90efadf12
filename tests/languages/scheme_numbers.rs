//! Differential tests of the Scheme library's arithmetic against `dashu` and `f64`.
#![cfg(native)]

use crate::common::TempHome;
use dashu_int::ops::{SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use fastrand::Rng;

/// Reads one call at a time from standard input, so that the library's reader and printer are tested too.
const CALCULATOR: &str = "
    (define operators
      `((+ . ,+) (- . ,-) (* . ,*) (/ . ,/) (< . ,<) (quotient . ,quotient) (remainder . ,remainder)
        (inexact . ,inexact)
        (root . ,(lambda (n) (let-values (((root rest) (exact-integer-sqrt n))) root)))))
    (do ((call (read) (read))) ((eof-object? call))
      (write (apply (cdr (assq (car call) operators)) (cdr call)))
      (newline))";

fn evaluate_calls(calls: &[String]) -> Vec<String> {
    let home = TempHome::new();
    home.write_file("calculator.scm", CALCULATOR);
    let output = home.run_cutaway(&["run", "calculator.scm"], calls.join("\n")).expect_success();
    assert_eq!(output.lines().count(), calls.len());
    output.lines().map(String::from).collect()
}

fn check_cases(cases: Vec<(String, String)>) {
    let (calls, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    for ((call, result), expected) in calls.iter().zip(evaluate_calls(&calls)).zip(expected) {
        assert_eq!(result, expected, "{call}");
    }
}

/// Generates an integer of at most `max_limbs` limbs. Limbs of all zeros or all ones exercise carries and quotient
/// estimation.
fn generate_integer(rng: &mut Rng, max_limbs: u64) -> IBig {
    let limbs = (0..=rng.u64(..max_limbs)).map(|_| match rng.u8(..6) {
        0 => 0,
        1 | 2 => u64::MAX,
        _ => rng.u64(..),
    });
    let bytes: Vec<u8> = limbs.flat_map(u64::to_le_bytes).collect();
    let magnitude = IBig::from(UBig::from_le_bytes(&bytes) >> rng.usize(..8));
    if rng.bool() { magnitude } else { -magnitude }
}

fn generate_ratio(rng: &mut Rng, max_limbs: u64) -> RBig {
    RBig::from_parts_signed(generate_integer(rng, max_limbs), generate_integer(rng, max_limbs) * 2 + 1)
}

#[test]
fn matches_reference_integer_arithmetic() {
    let (mut rng, mut cases) = (Rng::with_seed(1), Vec::new());
    for (limbs, count) in [(1, 200), (4, 200), (150, 20), (900, 6)] {
        for _ in 0..count {
            let (left, right) = (generate_integer(&mut rng, 2 * limbs), generate_integer(&mut rng, limbs));
            let mut add_case =
                |operator, result: String| cases.push((format!("({operator} {left} {right})"), result));
            add_case("+", (&left + &right).to_string());
            add_case("-", (&left - &right).to_string());
            add_case("*", (&left * &right).to_string());
            add_case("<", if left < right { "#t" } else { "#f" }.into());
            if !right.is_zero() {
                add_case("quotient", (&left / &right).to_string());
                add_case("remainder", (&left % &right).to_string());
            }
            let magnitude = left.unsigned_abs();
            cases.push((format!("(root {magnitude})"), magnitude.sqrt().to_string()));
        }
    }
    check_cases(cases);
}

#[test]
fn reduces_ratios_to_lowest_terms() {
    let (mut rng, mut cases) = (Rng::with_seed(1), Vec::new());
    for _ in 0..200 {
        let (left, right) = (generate_ratio(&mut rng, 5), generate_ratio(&mut rng, 5));
        cases.push((format!("(+ {left} {right})"), (&left + &right).to_string()));
        cases.push((format!("(- {left} {right})"), (&left - &right).to_string()));
        cases.push((format!("(* {left} {right})"), (&left * &right).to_string()));
        if !right.is_zero() {
            cases.push((format!("(/ {left} {right})"), (&left / &right).to_string()));
        }
    }
    check_cases(cases);
}

#[test]
fn parses_rounds_and_prints_flonums() {
    let mut rng = Rng::with_seed(1);
    let powers_of_two = (1..2047).map(|exponent| exponent << 52);
    let patterns: Vec<u64> = (0..1000).map(|i| rng.u64(..) >> (i % 16)).chain(powers_of_two).collect();
    let flonums = patterns.into_iter().map(f64::from_bits).filter(|flonum| flonum.is_finite());
    let ratios = (0..500).map(|_| generate_ratio(&mut rng, 15));
    let (calls, expected): (Vec<_>, Vec<_>) = (flonums
        .map(|flonum| (format!("(inexact {flonum:e})"), flonum)))
    .chain(ratios.map(|ratio| (format!("(inexact {ratio})"), ratio.to_f64().value())))
    .unzip();

    let count_digits =
        |text: &str| text.split('e').next().unwrap().replace(['-', '.'], "").trim_matches('0').len();
    for ((call, result), expected) in calls.iter().zip(evaluate_calls(&calls)).zip(expected) {
        assert_eq!(result.parse(), Ok(expected), "{call}");
        assert_eq!(count_digits(&result), count_digits(&format!("{expected:e}")), "{call}");
    }
}

/// Writes each call that has a float among its operands and an exact result.
const CONTAGION_CHECK: &str = "
    (define operands '(0 1 -1 2 1/2 100000000000000000000 0.0 -0.0 1.0 -1.0 2.0 0.5 +inf.0))
    (define call-count 0)
    (define (check name . arguments)
      (let ((result (guard (e (#t #f)) (apply (eval name) arguments))))
        (when result
          (set! call-count (+ call-count 1))
          (when (exact? result) (write (cons name arguments))))))
    (define (check-all name)
      (for-each (lambda (float)
                  (check name float)
                  (for-each (lambda (other) (check name float other) (check name other float)) operands))
                (filter inexact? operands)))
    (for-each check-all
              '(+ - * / add1 sub1 abs square max min numerator denominator floor ceiling truncate round rationalize
                quotient remainder modulo truncate-quotient truncate-remainder floor-quotient floor-remainder gcd lcm
                sqrt expt exp log sin cos tan asin acos atan))
    (> call-count 2000)";

#[test]
fn propagates_inexactness() {
    let home = TempHome::new();
    home.write_file("contagion.scm", CONTAGION_CHECK);
    assert_eq!(home.run_cutaway(&["run", "contagion.scm"], "").expect_success(), "#t\n");
}

#[test]
fn preserves_exactness_in_powers_of_zero_and_one() {
    let input = "(list (expt 0. 0) (expt -2.5 0) (expt 0 0) (expt 0 0.) (expt 0 2/3) (expt 1 -2/3))";
    let output = TempHome::new().run_cutaway(&["-q", "--lang", "scheme"], input).expect_success();
    assert_eq!(output, "(1.0 1.0 1 1.0 0 1)\n");
}
