//! Scheme's two readers, the compiler's and the library's `read`, and its Unicode properties and case mappings.
#![cfg(native)]

use crate::common::{RunResult, TempHome};
use cutaway::compiler::frontend::scheme::reader;
use cutaway::compiler::source::{Source, SourceId};

fn run_program(program: &str, input: &str) -> RunResult {
    let home = TempHome::new();
    home.write_file("program.scm", program);
    home.run_cutaway(&["run", "program.scm"], input)
}

/// Reads one list from each string of its input, and writes the list or `rejected`.
const LIBRARY_READER: &str = "
    (do ((text (read) (read))) ((eof-object? text))
      (write (guard (e ((read-error? e) 'rejected)) (read (open-input-string text))))
      (newline))";

/// Parses each of `texts` with both readers, asserts that they agree, and returns the printed data.
fn read_with_both_readers(texts: &[String]) -> Vec<String> {
    let escape_text =
        |text: &str| text.chars().map(|code| format!("\\x{:x};", u32::from(code))).collect::<String>();
    let input: String = texts.iter().map(|text| format!("\"({})\"\n", escape_text(text))).collect();
    let from_library: Vec<String> =
        run_program(LIBRARY_READER, &input).expect_success().lines().map(Into::into).collect();
    assert_eq!(from_library.len(), texts.len());

    let (mut program, mut expected) = (String::new(), String::new());
    for (text, written) in texts.iter().zip(&from_library) {
        let source = Source::new(SourceId(0), None, format!("({text})"));
        let is_accepted = reader::read_forms(&source, &mut Vec::new()).is_ok();
        assert_eq!(is_accepted, written != "rejected", "`read` gives {written} for {text:?}");
        if is_accepted {
            program += &format!("(write '({text})) (newline)\n");
            expected += &format!("{written}\n");
        }
    }
    let from_compiler = run_program(&program, "").expect_success();
    from_compiler.lines().zip(expected.lines()).for_each(|(actual, expected)| assert_eq!(actual, expected));
    assert_eq!(from_compiler, expected);
    from_library
}

const NOTATIONS: &[(&str, &str)] = &[
    ("#U8(7 #XfF) #u8()", "(#u8(7 255) #u8())"),
    ("#\\X3bB #\\x3BB #\\X #\\x", "(#\\λ #\\λ #\\X #\\x)"),
    ("#TRUE #False #T #f", "(#t #f #t #f)"),
    ("#E1.5 #I1/2 #B11 #O17 #D9 #X#E1F 1E2 +INF.0 -NaN.0", "(3/2 0.5 3 15 9 31 100.0 +inf.0 +nan.0)"),
    ("\"\\X41;\" |\\X42;|", "(\"A\" B)"),
    ("#\\SPACE #\\NewLine", "(#\\space #\\newline)"),
    ("a\u{feff}b\n\u{feff}c\u{200b}d\u{a0}e", "(a b c d e)"),
    ("#\\x+41", "rejected"),
    ("\"\\x+41;\"", "rejected"),
    ("#\\xD800", "rejected"),
    ("#falſe", "rejected"),
    ("#U8(256)", "rejected"),
];

#[test]
fn ignores_case_after_hash_in_both_readers() {
    let (texts, expected): (Vec<String>, Vec<&str>) =
        NOTATIONS.iter().map(|&(text, datum)| (text.into(), datum)).unzip();
    assert_eq!(read_with_both_readers(&texts), expected);
}

#[test]
fn parses_random_tokens_identically_in_both_readers() {
    const FRAGMENTS: &[&str] = &[
        "#", "#\\", "#x", "#e", "#i", "#b", "#t", "#false", "x", "e", "41", "1", "7", ".", "/", "+", "-",
        "inf.0", "nan.0", "space", "a", "λ", " ", " ", "'", ",@", "#;", "#|c|#", "#u8(1)", "#(2)", "\"s\"",
        "|b c|", "\u{feff}",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut generate_text = || -> String {
        let text: String = (0..rng.usize(1..5)).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect();
        let vary_case = |letter: char| if rng.bool() { letter.to_ascii_uppercase() } else { letter };
        text.chars().chain([' ']).map(vary_case).collect()
    };
    // Only `read` has datum labels, such as `#1#`.
    let has_label = |text: &String| ["#1", "#41", "#7"].iter().any(|label| text.contains(label));
    let texts: Vec<String> = (0..5000).map(|_| generate_text()).filter(|text| !has_label(text)).collect();
    let data = read_with_both_readers(&texts);
    assert!(data.iter().filter(|datum| *datum != "rejected").count() > 1000);
}

#[test]
fn strips_byte_order_mark_only_from_first_line() {
    let program = "(do ((line (read-line) (read-line))) ((eof-object? line)) (write (string-length line)))";
    assert_eq!(run_program(program, "\u{feff}a\n\u{feff}b\n\u{feff}\n").expect_success(), "121");
    assert_eq!(run_program(program, "\n\u{feff}b\n").expect_success(), "02");
}

#[test]
fn round_trips_symbol_with_zero_width_space() {
    let program = "
        (define name (string->symbol \"a\\xfeff;b\"))
        (eq? name (read (open-input-string (call-with-output-string (lambda (port) (write name port))))))";
    assert_eq!(run_program(program, "").expect_success(), "#t\n");
}

#[test]
fn matches_unicode_properties_and_full_case_mappings() {
    let program = "
        (define (describe char)
          (define text (string char))
          (define (show-codes text) (write (map char->integer (string->list text))))
          (for-each (lambda (has?) (write (if (has? char) 1 0)))
                    (list char-alphabetic? char-whitespace? char-upper-case? char-lower-case?))
          (show-codes (string-upcase text))
          (show-codes (string-downcase text))
          (newline))
        (do ((code 0 (if (= code #xd7ff) #xe000 (+ code 1)))) ((= code #x40000))
          (describe (integer->char code)))";
    let output = run_program(program, "").expect_success();
    let format_codes =
        |text: String| text.chars().map(|code| u32::from(code).to_string()).collect::<Vec<_>>().join(" ");
    let mut lines = output.lines();
    for code in '\0'..'\u{40000}' {
        let properties =
            [code.is_alphabetic(), code.is_whitespace(), code.is_uppercase(), code.is_lowercase()];
        let flags: String = properties.iter().map(|&is_set| if is_set { '1' } else { '0' }).collect();
        let [upper, lower] =
            [code.to_uppercase().to_string(), code.to_lowercase().to_string()].map(format_codes);
        assert_eq!(lines.next(), Some(&*format!("{flags}({upper})({lower})")), "{code:?}");
    }
}

#[test]
fn matches_unicode_simple_mappings_folding_and_digits() {
    for (expression, expected) in [
        ("(map char-upcase '(#\\ǅ #\\ß #\\ᾳ #\\ﬁ))", "(#\\Ǆ #\\ß #\\ᾼ #\\ﬁ)"),
        ("(map char-downcase '(#\\ǅ #\\İ))", "(#\\ǆ #\\i)"),
        ("(map char-foldcase '(#\\ς #\\ı #\\İ #\\ẞ #\\ꭰ))", "(#\\σ #\\ı #\\İ #\\ß #\\Ꭰ)"),
        ("(list (string-foldcase \"ẞﬁΣ\") (string-downcase \"ΟΣ ΣΟ\"))", "(\"ssfiσ\" \"ος σο\")"),
        ("(list (string-ci=? \"ﬃ\" \"FFI\") (char-ci=? #\\ı #\\i))", "(#t #f)"),
        ("(map digit-value '(#\\𝟗 #\\٣ #\\²))", "(9 3 #f)"),
    ] {
        assert_eq!(run_program(expression, "").expect_success().trim_end(), expected);
    }
}
