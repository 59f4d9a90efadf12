//! `check`, `:save`, `demo` and the settings file.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway};
use std::fs;

const PAGE_DOWN: &str = "\x1b[6~";
const PAGE_UP: &str = "\x1b[5~";

const LESSON: &str = "\
# Counting

First, a *variable*.

```cutaway
mini> :views none
views: none
mini> var count = 40
mini> count +
 ...>   read_int()
input> 2
=> 42 : Int
```

## Doubling

```cutaway
mini> count * 2
=> 80 : Int
```
";

#[test]
fn prints_diff_and_ignores_settings_file_in_check() {
    let home = TempHome::new();
    home.write_file("config/cutaway/config.toml", "lang = 'bob'\nnonsense");
    home.write_file("good.md", LESSON);
    home.write_file("stale.md", LESSON.replace("=> 42", "=> 41"));
    assert_eq!(home.run_cutaway(&["check", "good.md"], "").expect_success(), "good.md: all 4 inputs match\n");
    let result = home.run_cutaway(&["check", "stale.md", "good.md"], "");
    assert!(result.status == 1 && result.stdout.contains("-=> 41 : Int\n+=> 42 : Int\n"), "{result:?}");
}

#[test]
fn updates_only_transcript_output() {
    let encoders: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.lines().flat_map(|line| ["> ", line, "\n"]).collect::<String>().into(),
    ];
    for encode in encoders {
        let home = TempHome::new();
        let path =
            home.write_file("my lesson.md", encode(&LESSON.replace("=> 80 : Int\n", "").replace("42", "0")));
        home.run_cutaway(&["check", "--update", "my lesson.md"], "").expect_success();
        assert_eq!(fs::read(path).unwrap(), encode(LESSON));
    }
}

#[test]
fn preserves_transcript_indentation_on_update() {
    // `@` is a placeholder for the output line, including its indentation.
    let cases = [
        ("```cutaway quiet\nmini> 3 + 4\n@  ```\n", "7\n"),
        ("  ```cutaway quiet\n  mini> 3 + 4\n@```", "  7\n"),
        (">```cutaway quiet\n>mini> 3 + 4\n@>```\n", "> 7\n"),
        ("> 1. ~~~cutaway quiet\r\n>    mini> 3 + 4\r\n@>    ~~~~\r\n", ">    7\r\n"),
        ("#\u{a0}A\r\r-\u{a0}```cutaway quiet\r\u{a0} mini>\u{a0}3 + 4\r@  ```\r", " \u{a0}7\r"),
        ("```cutaway quiet\nscheme> (char->integer (string-ref \"\u{a0}\" 0))\n@```\n", "160\n"),
    ];
    let home = TempHome::new();
    for (lesson, output_line) in cases {
        let path = home.write_file("lesson.md", lesson.replace('@', ""));
        home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
        assert_eq!(fs::read_to_string(path).unwrap(), lesson.replace('@', output_line));
        assert_eq!(
            home.run_cutaway(&["check", "lesson.md"], "").expect_success(),
            "lesson.md: 1 input matches\n"
        );
    }
    let path = home.write_file("fence.md", "```cutaway quiet\nscheme> (display \"```\")\n```\n");
    home.run_cutaway(&["check", "--update", "fence.md"], "").expect_success();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "````cutaway quiet\nscheme> (display \"```\")\n```\n````\n"
    );
    home.write_file("open.md", "~~~cutaway\nmini> 1\n\nProse.\n\n~~~cutaway\nmini> 2\n~~~\n");
    home.run_cutaway(&["check", "--update", "open.md"], "").expect_failure(2, "no closing fence");
    home.run_cutaway(&["check", "--update", "-"], LESSON).expect_failure(2, "only a file can be updated");
}

#[test]
fn rejects_update_that_would_corrupt_lesson() {
    let stale = LESSON.replace("42", "0");
    let cases: [(Vec<u8>, &str, &str); 3] = [
        ([b"caf\xe9\n", stale.as_bytes()].concat(), "cc", "not UTF-8"),
        (stale.replacen("```\n", "", 1).into(), "cc", "no closing fence"),
        (stale.into(), "no-such-compiler", "no-such-compiler"),
    ];
    for (bytes, compiler, message) in cases {
        let home = TempHome::new().with_env("CC", compiler);
        let path = home.write_file("lesson.md", &bytes);
        home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_failure(2, message);
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn matches_wildcard_in_expected_output() {
    let home = TempHome::new();
    home.write_file("lesson.md", LESSON.replace("=> 42", "=> [..]"));
    home.run_cutaway(&["check", "lesson.md"], "").expect_success();
    home.write_file("lesson.md", LESSON.replace("=> 42 : Int", "=> [..] : Bool"));
    assert_eq!(home.run_cutaway(&["check", "lesson.md"], "").status, 1);
}

#[test]
fn saves_lesson_that_passes_check() {
    let session = "1 +\n2\nread_int()\n7\n:step\n:time\n:cc\n:compare 6 * 7\nnope\n:lang scheme\n\
                   (display \"mini> 1\\n```\\nname? \")\n(begin (display \"? \") (read))\nx\n:save a.md\n";
    for flags in [&[][..], &["-q"], &["-O2", "--syntax", "intel", "--views", "asm", "--color", "always"]] {
        let home = TempHome::new();
        home.run_cutaway(flags, session);
        home.run_cutaway(&["check", "a.md"], "").expect_success();
        let lesson = fs::read_to_string(home.get_path("a.md")).unwrap();
        assert!(lesson.contains("input> 7\n") && lesson.contains("\\mini> 1\n"), "{lesson}");
    }
}

#[test]
fn saves_checkable_lesson_from_small_terminal() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &[], 80, 24);
    assert!(terminal.enter_line("if 3 < 10 then { print_int(3*7); }").contains("21"));
    terminal.enter_line(":save a.md");
    assert_eq!(home.run_cutaway(&["check", "a.md"], "").expect_success(), "a.md: 1 input matches\n");
}

#[test]
fn saves_program_with_session_output() {
    let sessions = [
        (
            "mini",
            "var x = 1 # one\nfun f(): Int { x }\n(f() + 1) * 2\nvar x: Int = 5; f()\n1 / 0\nx = 9\n:undo\n\
             fun f(): Int { x * 3 }\nf() == 15\nvar x = true\nx",
            "4\n5\ntrue\ntrue\n",
        ),
        ("scheme", "(define x 1) '(a \"b\")\n(display x)\n(car 0)\n(define x 2)\nx", "(a \"b\")\n1\n2\n"),
        (
            "lisp",
            "(define (f x) (+ x 1))\n(f 1)\n(print 7)\n(define (f x) x)\n(pair (f 1) ())",
            "2\n7\n(pair 1 ())\n",
        ),
        ("toy", "1 + 2\n3; 4;", "3\n3\n4\n"),
        ("bob", "var n = 1\nprintchar 65\nvar n = n + 1\nprint n", "A\n2\n"),
    ];
    for (language, inputs, output) in sessions {
        let (home, file) = (TempHome::new(), format!("a.{}", language.replace("scheme", "scm")));
        let session = home.run_cutaway(&["-q", "--lang", language], format!("{inputs}\n:save {file}\n"));
        assert!(home.get_path(&file).exists(), "{session:?}");
        assert_eq!(home.run_cutaway(&["run", &file], "").expect_success(), output);
    }
}

#[test]
fn rejects_save_that_overwrites_or_changes_semantics() {
    let home = TempHome::new();
    let path = home.write_file("a.mini", "mine");
    home.run_cutaway(&["-q"], "1\n:save a.mini").expect_failure(1, "--force");
    let redefinition =
        "fun f(): Int { 1 }\nfun g(): Int { f() }\nfun f(): Int { 2 }\ng()\n:save --force a.mini";
    home.run_cutaway(&["-q"], redefinition).expect_failure(1, "defined twice");
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    home.run_cutaway(&["-q"], "1\n:save --force a.mini").expect_success();
    assert_eq!(fs::read_to_string(&path).unwrap(), "print_int(1);\n");
}

#[test]
fn discards_ad_hoc_inputs_and_navigates_demo() {
    let home = TempHome::new();
    home.write_file("lesson.md", LESSON);
    let mut terminal = Terminal::spawn(&home, &["demo", "lesson.md"], 80, 24);
    terminal.wait_for_text("First, a variable.");
    terminal.press_keys(&PAGE_DOWN.repeat(5));
    assert!(!terminal.wait_for_text("6/10 · space runs it").contains("42"));
    terminal.press_keys(PAGE_DOWN);
    terminal.wait_for_text("=> 42 : Int\n7/10");

    terminal.press_keys("p");
    terminal.wait_for_prompt();
    assert!(terminal.enter_line("count = count + 960").contains("=> 1000 : Int"));
    terminal.press_keys("\x04");
    assert!(!terminal.wait_for_text("7/10").contains("1000"));
    terminal.press_keys("   ");
    assert!(terminal.wait_for_text("the end").contains("=> 80 : Int"));

    terminal.press_keys(&PAGE_UP.repeat(8));
    assert!(!terminal.wait_for_text(":views none\n2/10").contains("count"));
    terminal.press_keys("p");
    terminal.wait_for_prompt();
    assert!(terminal.enter_line(":vars").contains("nothing is defined"));
    terminal.press_keys("\x04");
    terminal.wait_for_text("2/10");
    terminal.press_keys("g");
    terminal.wait_for_text("▸ Counting");
    terminal.press_keys("j\r");
    terminal.wait_for_text("8/10");
    terminal.press_keys("q");
    assert!(terminal.wait_for_exit() == 0 && terminal.is_cooked());
}

#[test]
fn opens_stepper_in_demo() {
    let home = TempHome::new();
    home.write_file("lesson.md", "```cutaway\nmini> :step 1 + 2\n```\n");
    let mut terminal = Terminal::spawn(&home, &["demo", "lesson.md"], 80, 24);
    terminal.wait_for_text("space runs it");
    terminal.press_keys(" ");
    terminal.wait_for_text("finish");
    terminal.press_keys("q");
    terminal.wait_for_text("the end");
}

#[test]
fn lists_builtin_lessons_and_plays_them_on_pipe() {
    let lesson_count = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/history")).unwrap().count();
    assert_eq!(run_cutaway(&["demo", "--list"], "").expect_success().lines().count(), lesson_count);
    assert!(run_cutaway(&["demo", "tour"], "").expect_success().contains("=> 7 : Int"));
    run_cutaway(&["demo", "tuor"], "").expect_failure(2, "built-in lesson");
}

#[test]
fn gives_flags_precedence_over_settings_file() {
    let home = TempHome::new();
    let file = "config/cutaway/config.toml";
    home.write_file(
        file,
        "\u{feff}language = 'toy'\r\nviews = ['ast', 'asm']\r\nlevel = 1\r\nsyntax = 'intel'",
    );
    let output = home.run_cutaway(&["-q", "--syntax", "nasm"], ":lang\n:views\n:syntax").expect_success();
    assert_eq!(output, "language: toy\nviews: ast,asm\nsyntax: nasm\n");
    for invalid_line in ["them = 'dark'", "theme = 'drak'", "theme = dark", "level = true"] {
        home.write_file(file, format!("# mine\n{invalid_line}\n"));
        home.run_cutaway(&[], "").expect_failure(2, "config.toml, line 2");
    }
}

#[test]
fn fits_banner_in_80_columns_and_runs_its_example() {
    for language in ["mini", "scheme", "lisp", "toy", "bob"] {
        let screen =
            Terminal::spawn(&TempHome::new(), &["--lang", language], 200, 24).wait_for_text("demo tour");
        let banner = screen.lines().next().unwrap();
        assert!(banner.chars().count() <= 80, "{banner}");
        let example = banner.split(" · ").find_map(|part| part.strip_prefix("try ")).unwrap();
        run_cutaway(&["--lang", language, "-e", example], "").expect_success();
    }
}

#[test]
fn exits_full_screen_modes_with_page_keys() {
    for (command, footer) in [(":step 1", "finish"), (":explore 1", "pane")] {
        let home = TempHome::new();
        home.write_file("lesson.md", format!("```cutaway\nmini> {command}\n```\n"));
        for keys in [PAGE_UP.to_owned(), PAGE_DOWN.repeat(12)] {
            let mut terminal = Terminal::spawn(&home, &["demo", "lesson.md"], 80, 24);
            terminal.wait_for_text("space runs it");
            terminal.press_keys(PAGE_DOWN);
            terminal.wait_for_text(footer);
            terminal.press_keys(&keys);
            terminal.wait_for_text("the end");
        }
    }
}

#[test]
fn checks_and_exports_builtin_lesson_by_name() {
    let home = TempHome::new();
    assert!(home.run_cutaway(&["check", "tour"], "").expect_success().contains("inputs match"));
    home.run_cutaway(&["check", "--update", "tour"], "").expect_failure(2, "built in");
    home.run_cutaway(&["export", "tour"], "").expect_success();
    assert!(fs::read_to_string(home.get_path("tour.html")).unwrap().contains("A tour of a compiler"));
    home.run_cutaway(&["export", "tuor"], "").expect_failure(2, "built-in lesson");
}

#[test]
fn wraps_code_span_with_trailing_comma() {
    let home = TempHome::new();
    home.write_file("lesson.md", "It is a labelled `.data`, as before.");
    assert!(
        home.run_cutaway(&["demo", "lesson.md", "--width", "22"], "")
            .expect_success()
            .contains("labelled\n.data, as")
    );
}

#[test]
fn ignores_line_breaks_of_cc_command_in_check() {
    let home = TempHome::new();
    home.write_file("lesson.md", "```cutaway width=40 quiet\nmini> 1\nmini> :cc\n```\n");
    home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
    let wrapped = fs::read_to_string(home.get_path("lesson.md")).unwrap();
    assert!(wrapped.contains(" \\\n"), "{wrapped}");
    home.write_file("whole.md", wrapped.replace(" \\\n    ", ""));
    home.run_cutaway(&["check", "lesson.md", "whole.md"], "").expect_success();
}

#[test]
fn redraws_demo_output_after_resize() {
    let home = TempHome::new();
    home.write_file("lesson.md", "```cutaway\nmini> :width\n```\n");
    let mut terminal = Terminal::spawn(&home, &["demo", "lesson.md"], 80, 24);
    terminal.wait_for_text("space runs it");
    terminal.press_keys(" ");
    terminal.wait_for_text("width: 80 (auto)\n2/2");
    terminal.resize(50, 20);
    terminal.wait_for_text("width: 50 (auto)\n2/2 · the end · q leaves");
}
