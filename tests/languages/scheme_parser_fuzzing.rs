//! Mutation fuzzing of the parsers that are written in Scheme, which libFuzzer cannot instrument.
//! `RANDOM_BATCHES` is the batch count, and `RANDOM_SEED` is the seed of the first batch.
#![cfg(native)]

use crate::common::{TempHome, wait_until};
use fastrand::Rng;
use std::fs::{self, File};
use std::ops::Range;

const BATCH_SIZE: usize = 5000;
const MAX_SEED_BYTES: usize = 600;

const NUMERALS: &str = "0 1 -1 +17 1/3 .5 1. -0.0 1e21 1e-7 5e-324 1.7976931348623157e308 +inf.0 +nan.0 #xFF \
    #b101 #o17 #d9 #e1.5 #i1/3 #e1e30 1152921504606846975 -1152921504606846976 18446744073709551616 e / . #";
const LEXEMES: &str = "( ) [ ] #( #u8( ' ` , ,@ . #; #| |# ; \" | \\ \\x41; \\x0; \\n #\\ #\\x #\\space #t #false \
    #0= #0# #1= #1# #!fold-case #!no-fold-case #! \0 \t \n \r \x1b \u{85} \u{a0} \u{feff} \u{2028} İ ß λ 😀";
const FORMS: &str = "() . ... _ => else x 1 #0= #0# #(x) (x) (...) lambda define define-values define-syntax \
    define-record-type let let* letrec let-values let-syntax letrec-syntax syntax-rules begin set! if cond case \
    do case-lambda guard parameterize quote quasiquote unquote unquote-splicing cond-expand import delay";

#[test]
fn round_trips_or_rejects_mutated_data() {
    let words = [split_words(LEXEMES), split_words(NUMERALS)].concat();
    fuzz_procedure("check-read", &[collect_paragraphs(), words.clone()].concat(), &words, select_characters);
}

#[test]
fn round_trips_or_rejects_mutated_numerals() {
    fuzz_procedure("check-number", &split_words(NUMERALS), &split_words(NUMERALS), select_characters);
}

#[test]
fn expands_or_rejects_mutated_forms() {
    let words: Vec<String> = split_words(FORMS).iter().map(|word| format!(" {word} ")).collect();
    fuzz_procedure("check-expansion", &collect_paragraphs(), &words, select_form);
}

/// Selects a byte range of a text, which a mutation replaces or copies.
type RangeSelector = fn(&str, &mut Rng) -> Range<usize>;

fn fuzz_procedure(procedure: &str, seeds: &[String], words: &[String], select_range: RangeSelector) {
    let read_setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let (first, count) = (read_setting("RANDOM_SEED", 1), read_setting("RANDOM_BATCHES", 1));
    let home = TempHome::new();
    home.write_file("driver.scm", format!("{}(check-batch {procedure})", include_str!("fuzz_driver.scm")));
    for seed in first..first + count {
        let mut rng = Rng::with_seed(seed);
        let texts =
            Vec::from_iter((0..BATCH_SIZE).map(|_| generate_mutant(seeds, words, select_range, &mut rng)));
        let output = run_batch(&home, &texts);
        let failure = output.trim_start_matches('.');
        let failing_text = texts.get(output.len() - failure.len());
        assert!(failing_text.is_none(), "seed {seed} fails at {failing_text:?}: {failure}");
    }
}

fn run_batch(home: &TempHome, texts: &[String]) -> String {
    let batch: String = texts.iter().map(|text| format!("{}\n{text}", text.chars().count())).collect();
    home.write_file("batch", batch);
    let output = File::create(home.get_path("output")).unwrap();
    let mut command = home.build_command(&["run", "driver.scm"]);
    let mut child = command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
    let read_output = || fs::read_to_string(home.get_path("output")).unwrap();
    let mut previous_output = None;
    while !wait_until(|| child.try_wait().unwrap().is_some()) {
        if previous_output.replace(read_output()) == Some(read_output()) {
            child.kill().unwrap();
        }
    }
    read_output()
}

fn generate_mutant(seeds: &[String], words: &[String], select_range: RangeSelector, rng: &mut Rng) -> String {
    let mut text = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..5) {
        let (range, donor) = (select_range(&text, rng), rng.choice(seeds).unwrap());
        let (old, word) = (&text[range.clone()], rng.choice(words).unwrap());
        let new = match rng.usize(..6) {
            0 => String::new(),
            1 => old.repeat(2),
            2 => word.clone(),
            3 => format!("{word}{old}"),
            4 => text[select_range(&text, rng)].into(),
            _ => donor[select_range(donor, rng)].into(),
        };
        text.replace_range(range, &new);
    }
    text
}

fn select_characters(text: &str, rng: &mut Rng) -> Range<usize> {
    let start = rng.usize(..=text.len());
    text.floor_char_boundary(start)..text.floor_char_boundary(start + rng.usize(..6))
}

/// Selects an atom or a whole list with the preceding space, so that most mutants still parse.
fn select_form(text: &str, rng: &mut Rng) -> Range<usize> {
    let starts: Vec<usize> = text.match_indices([' ', '(']).map(|(offset, _)| offset).collect();
    let Some(start) = rng.choice(starts) else { return 0..0 };
    let mut depth = 0;
    let end = text[start..].char_indices().find(|&(offset, character)| {
        let is_outside = depth == 0 && offset > 0 && matches!(character, ' ' | ')');
        depth += i32::from(character == '(') - i32::from(character == ')');
        is_outside
    });
    start..end.map_or(text.len(), |(offset, _)| start + offset)
}

fn split_words(list: &str) -> Vec<String> {
    list.split(' ').map(String::from).collect()
}

/// Returns the short paragraphs of the test programs and of the library's macros, without their comments.
fn collect_paragraphs() -> Vec<String> {
    let files = fs::read_dir("tests/programs/scheme").unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.chain(["runtime/scheme/lib/syntax.scm".into()]).collect();
    files.sort();
    let text: String = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let code: String = text.lines().flat_map(|line| [line.split("; ").next().unwrap(), "\n"]).collect();
    code.split("\n\n").filter(|paragraph| paragraph.len() <= MAX_SEED_BYTES).map(String::from).collect()
}
