//! Input with byte order marks, UTF-16, other line endings, confusable characters and control characters.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway};

/// A language, its file extension, and a program that prints 7.
const PROGRAMS: [(&str, &str, &str); 6] = [
    ("mini", "mini", "# sum\nfun f(a: Int): Int {\n  a + 4\n}\nprint_int(f(3));\n"),
    ("toy", "toy", "# sum\n 3 + 4;\n"),
    ("bob", "bob", "var n = 3 # sum\nif n > 0\n  print n + 4\nend\n"),
    ("scheme", "scm", "; sum\n(define (f a)\n  (+ a 4))\n(display (f 3))\n"),
    ("lisp", "lisp", "; sum\n(define (f a)\n  (+ a 4))\n(print (f 3))\n"),
    ("asm", "s", "four = 4 # sum\nentry:\n  mov $3, %rax\n  add $four, %rax\n  ret\n"),
];

/// Control sequences that set the window title, clear the screen, set a color, override the text direction and
/// backspace.
const CONTROL_SEQUENCES: &str = "\x1b]0;x\x07\x1b[2J\u{9b}31m\u{202e}\x08";

/// Encodes `text` in three ways. Each combines several variations, to limit the number of runs.
fn encode_variants(text: &str) -> [Vec<u8>; 3] {
    let with_crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let with_no_break_spaces = format!("\u{feff}{}", text.replace(' ', "\u{a0}").trim_end());
    [
        with_no_break_spaces.into(),
        with_crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_crlf.replace("  ", "\t").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn runs_program_in_any_encoding() {
    let home = TempHome::new();
    for (language, extension, program) in PROGRAMS {
        for bytes in encode_variants(program) {
            let name = format!("a b.{extension}");
            home.write_file(&name, &bytes);
            let run_session = |input: &[u8]| home.run_cutaway(&["-q", "--lang", language], input);
            for result in [
                home.run_cutaway(&["run", &name], ""),
                run_session(&bytes),
                run_session(format!(":load {name}").as_bytes()),
            ] {
                assert_eq!(result.expect_success().trim(), "7", "{language}");
            }
        }
    }
}

#[test]
fn treats_lone_carriage_return_as_line_ending() {
    for (language, _, program) in PROGRAMS {
        assert_eq!(
            run_cutaway(&["run", "--lang", language, "-"], &program.replace('\n', "\r"))
                .expect_success()
                .trim(),
            "7"
        );
    }
}

#[test]
fn reads_and_loads_data_in_any_encoding() {
    let home = TempHome::new();
    home.write_file("sum.mini", "read_int() + read_int()");
    home.write_file("sum.scm", "(display (+ (read) (read)))");
    home.write_file("load.scm", r#"(load (string-append "loaded" ".scm"))"#);
    for (input, loaded) in encode_variants(" 3 \n4\n").into_iter().zip(encode_variants(PROGRAMS[3].2)) {
        home.write_file("loaded.scm", loaded);
        for engine in ["native", "interp"] {
            for file in ["sum.mini", "sum.scm", "load.scm"] {
                assert_eq!(
                    home.run_cutaway(&["run", file, "--engine", engine], &input).expect_success().trim(),
                    "7",
                    "{file}"
                );
            }
        }
    }
}

#[test]
fn reads_lesson_and_settings_in_any_encoding() {
    let lesson = "A sum.\n\n```cutaway width=80\nmini> :views none\nviews: none\nmini> read_int() +\n ...> 4\ninput> 3\n=> 7 : Int\n```\n";
    for (lesson, settings) in encode_variants(lesson).into_iter().zip(encode_variants("lang = \"scheme\"\n"))
    {
        let home = TempHome::new();
        home.write_file("sum.md", lesson);
        home.write_file("config/cutaway/config.toml", settings);
        assert_eq!(
            home.run_cutaway(&["check", "sum.md"], "").expect_success(),
            "sum.md: all 2 inputs match\n"
        );
        assert!(home.run_cutaway(&["demo", "sum.md"], "").expect_success().contains("=> 7 : Int"));
        assert_eq!(home.run_cutaway(&["-q"], "(+ 3 4)").expect_success(), "7\n");
    }
}

#[test]
fn parses_lesson_structure_with_any_whitespace() {
    let lesson = "# Two words\n\n- A sum:\n\n  ```cutaway quiet\n  mini> 3 + 4\n  7\n  ```\n\n1. More\n";
    let render_lesson = |saved: &[u8]| {
        let home = TempHome::new();
        home.write_file("sum.md", saved);
        [&["check", "sum.md"][..], &["demo", "sum.md"], &["export", "sum.md", "-o", "-"]]
            .map(|arguments| home.run_cutaway(arguments, "").expect_success().replace('\u{a0}', " "))
    };
    let expected = render_lesson(lesson.as_bytes());
    assert_eq!(expected[0], "sum.md: 1 input matches\n");
    for saved in [lesson.replace(' ', "\u{a0}"), lesson.replace('\n', "\r"), lesson.replace('\n', "\r\n")] {
        assert_eq!(render_lesson(saved.as_bytes()), expected, "{saved:?}");
    }
}

#[test]
fn suggests_replacement_for_confusable_character() {
    let cases = [
        ("mini", "5 − 3", '-'),
        ("mini", "read_int()\n−3", '-'),
        ("toy", "5 – 3", '-'),
        ("bob", "print 5 — 3", '-'),
        ("scheme", "(display “hi”)", '"'),
        ("scheme", "(car ’(1))", '\''),
        ("scheme", "(eval (read))\n(− 1)", '-'),
        ("lisp", "(− 5 3)", '-'),
        ("asm", "mov $−1, %rax", '-'),
        ("asm", ".data; .ascii “hi”", '"'),
        ("mini", ":save “my class.md”", '"'),
        ("mini", ":load week–1.mini", '-'),
    ];
    for (language, input, replacement) in cases {
        run_cutaway(&["-q", "--lang", language], input).expect_failure(
            if input.starts_with(":load") { 2 } else { 1 },
            &format!("type `{replacement}` instead"),
        );
    }
    run_cutaway(&["run", "–O2", "sum.mini"], "").expect_failure(2, "type `-` instead");
}

#[test]
fn escapes_control_characters_in_output() {
    let home = TempHome::new();
    let (program, lesson) = (format!("{CONTROL_SEQUENCES}.scm"), format!("{CONTROL_SEQUENCES}.md"));
    let scheme = format!(
        "(define (|f{CONTROL_SEQUENCES}|) (error \"{CONTROL_SEQUENCES}\" '|{CONTROL_SEQUENCES}|)) (define v \"{CONTROL_SEQUENCES}\")"
    );
    home.write_file(&program, format!("{scheme} (|f{CONTROL_SEQUENCES}|)"));
    home.write_file(
        &lesson,
        format!("# {CONTROL_SEQUENCES}\n\n```cutaway\nmini> read_int() # {CONTROL_SEQUENCES}\ninput> {CONTROL_SEQUENCES}\n```\n"),
    );
    let session = format!(
        "{scheme}\nv\n:vars\n:value v\n:load {program}\n:{CONTROL_SEQUENCES}\n(read-line)\n{CONTROL_SEQUENCES}\n"
    );
    let runs: [&[&str]; 10] = [
        &["--lang", "scheme"],
        &["--lang", "asm", "-e", &format!(".error \"{CONTROL_SEQUENCES}\"")],
        &["run", &program],
        &["show", "--views", "all", "--passes", &program],
        &["build", "-S", "-o", "-", &program],
        &["check", &lesson],
        &["demo", &lesson],
        &["export", "-o", "-", &lesson],
        &["--lang", CONTROL_SEQUENCES],
        &["run", "a", CONTROL_SEQUENCES],
    ];
    for arguments in runs {
        let result = home.run_cutaway(arguments, &session);
        let output = result.stdout + &result.stderr;
        let is_control_character =
            |character: char| character.is_control() && character != '\n' || character == '\u{202e}';
        assert!(output.contains("31m"), "{arguments:?} quoted nothing: {output}");
        assert_eq!(output.lines().find(|line| line.contains(is_control_character)), None, "{arguments:?}");
    }
}

#[test]
fn escapes_control_characters_in_line_editor() {
    let home = TempHome::new().with_env("NO_COLOR", "1");
    home.write_file(&format!("a{CONTROL_SEQUENCES}.scm"), "");
    home.write_file("a.scm", "");
    let mut terminal = Terminal::spawn_at_prompt(&home, &["--lang", "scheme", "--views", "none"], 80, 24);
    terminal.press_keys(":load a\t");
    terminal.wait_for_text("a␛]0;x␇");
    terminal.press_keys("\x15");
    terminal.paste_text("\"code\x07\" (read-line)");
    terminal.wait_for_text("code␇");
    terminal.press_keys("\r");
    terminal.paste_text("data\x07");
    terminal.wait_for_text("data␇");
}
