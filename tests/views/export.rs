//! Exported HTML pages and SVG images. The checks that need a browser are in `tests/browser/pages.js`.

use crate::common::TempHome;
use std::process::Command;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>&amp;'";
const LOOP: &str = "var n = 0; var sum = 0; while n < 5 do { sum = sum + n * n; n = n + 1; } sum";

/// A program that fails after more instructions than a replay records.
const LATE_ERROR: &str = "(define (count n) (if (= n 0) 0 (+ 1 (count (- n 1)))))\n(display (count 4321))\n(vector-ref (vector) 0)\n";
const IMAGE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="900" height="30"><rect width="900" height="30"/></svg>"#;
const HANDOUT_LESSON: &str = "# Tags\n\nA word[^Second] has a tag[^first].\n\n[^first]: Three bits.\n[^second]: Eight bytes.\n\n\
    ![A box](figures/a%20box.svg)\n\n\
    ```c\nstatic inline long add_three_operands(long first_operand, long second_operand, long third_operand) { return LINE_END; }\n```\n\n\
    ```cutaway\nscheme> :value 42\nmini> :opt 1\nmini> var x = 2; x * 1 + 3\nmini> :passes\n```\n\nThe last paragraph.\n";
const COMPARISONS: [(&str, &str); 2] = [
    ("compare.mini", "var limit = read_int(); var n = 1; while n < limit do n = n + n; n"),
    ("compare.scm", "(define (grow limit) (do ((n 1 (+ n n))) ((not (< n limit)) n)))\n(grow (read))"),
];

/// A program whose graphs are several screens tall, and whose stack frame has over a hundred slots.
fn generate_branches() -> String {
    let branches = (0..20).map(|index| format!("if n % 3 == 1 then n = n + {index} else n = n * 2;\n"));
    format!("var n = 1;\n{}n", branches.collect::<String>())
}

fn format_lesson() -> String {
    format!(
        "# Sums\n\nThe *first* {MARKUP} [safe](other.html) [unsafe](javascript:alert(1))\n\n<script>alert(2)</script>\n\n\
         ```cutaway\nmini> var x = 4\nmini> x * 3\n=> stale\nmini> :explore\n```\n"
    )
}

fn export_page(home: &TempHome, name: &str, text: &str, flags: &[&str], input: &str) -> String {
    home.write_file(name, text);
    home.run_cutaway(&[&["export", name, "-o", "-"], flags].concat(), input).expect_success()
}

#[test]
#[ignore = "needs Chromium, pdftotext, Node.js and `npm ci --prefix tests/browser`"]
fn runs_pages_in_browser() {
    let home = TempHome::new();
    let files = [
        ("sum.mini", "1 + 2 * 3".into()),
        ("loop.mini", LOOP.into()),
        ("markup.scm", format!("(display \"{MARKUP}\")")),
        ("lesson.md", format_lesson()),
        ("branches.mini", generate_branches()),
        ("late-error.scm", LATE_ERROR.into()),
        ("handout.md", HANDOUT_LESSON.into()),
    ];
    home.write_file("figures/a box.svg", IMAGE);
    for (name, text) in files {
        home.write_file(name, text);
        home.run_cutaway(&["export", name], "").expect_success();
    }
    for (name, text) in COMPARISONS {
        home.write_file(name, text);
        home.run_cutaway(&["export", name, "-O2", "-o", &format!("{name}.html")], "9\n").expect_success();
    }
    home.run_cutaway(&["export", "markup.scm", "-o", "markup.svg"], "").expect_success();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/pages.js");
    let output = Command::new("node").arg(script).arg(home.get_path("")).arg(MARKUP).output().unwrap();
    assert!(
        crate::common::RunResult::from(output)
            .expect_success()
            .contains("shows the registers of each replay step")
    );
}

#[test]
fn exports_every_pane_for_examples() {
    let home = TempHome::new();
    for example in ["fold.mini", "sort.lisp", "sums.toy", "triangle.bob", "metacircular.scm"] {
        for level in ["-O0", "-O2"] {
            let path = format!("{}/examples/{example}", env!("CARGO_MANIFEST_DIR"));
            let page =
                home.run_cutaway(&["export", &path, level, "--views", "all", "-o", "-"], "").expect_success();
            for pane in ["source", "tokens", "ast", "cfg", "code", "live", "bytes", "passes", "run"] {
                assert!(page.contains(&format!("\"pane {pane}\"")), "{example} {level} lacks {pane}");
            }
            assert!(!page.contains("NaN") && !page.contains(env!("CARGO_MANIFEST_DIR")), "{example} {level}");
        }
    }
}

#[test]
fn reports_run_termination_on_page() {
    let cases = [
        ("read_int() + 1", "41\n", "&quot;output&quot;:&quot;42"),
        ("read_int() + 1", "", "after it reached the end of its input"),
        ("while true do { }", "", "the first 2000 instructions"),
        ("var zero = 0; 1 / zero", "", "and then an error: division by zero"),
    ];
    for (program, input, expected) in cases {
        assert!(export_page(&TempHome::new(), "a.mini", program, &[], input).contains(expected), "{program}");
    }
    let page = export_page(&TempHome::new().with_env("CC", "no-such-cc"), "a.mini", LOOP, &[], "");
    assert!(page.contains("No run was recorded") && page.contains("pane cfg"));
}

#[test]
fn exports_completed_stages_of_rejected_program() {
    let home = TempHome::new();
    home.write_file("bad.mini", "1 + true");
    home.run_cutaway(&["export", "bad.mini"], "").expect_failure(1, "needs Int");
    let page = home.read_file("bad.html");
    assert!(page.contains("pane ast") && page.contains("needs Int") && !page.contains("pane code"));
    home.run_cutaway(&["export", "bad.mini", "--views", "cfg", "-o", "bad.svg"], "")
        .expect_failure(1, "needs Int");
    assert!(!home.get_path("bad.svg").exists());
}

#[test]
fn exports_single_view_as_svg() {
    let home = TempHome::new();
    home.write_file("a.mini", LOOP);
    for (view, expected) in [("ast", "class=\"node"), ("cfg", "class=\"block loop"), ("asm", "imulq")] {
        home.run_cutaway(&["export", "a.mini", "--views", view, "-o", "a.svg"], "").expect_success();
        let svg = home.read_file("a.svg");
        assert!(svg.starts_with("<svg") && svg.contains(expected) && !svg.contains("var(--"), "{view}");
    }
    home.run_cutaway(&["export", "a.mini", "--views", "ir,asm", "-o", "a.svg"], "")
        .expect_failure(2, "one view");
    home.run_cutaway(&["export", "a.mini", "-o", "a.png"], "").expect_failure(2, "not .png");
}

#[test]
fn reruns_lesson_and_escapes_its_html() {
    let page = export_page(&TempHome::new(), "lesson.md", &format_lesson(), &[], "");
    assert!(page.contains("<title>Sums</title>") && page.contains("=&gt; 12") && !page.contains("stale"));
    assert!(page.find("=&gt; 12") < page.find("<kbd>:explore"));
    assert!(!page.contains("<img") && !page.contains("<script>") && !page.contains("href=\"javascript"));
}

#[test]
fn reports_outcome_of_run_longer_than_replay() {
    let delay = "(do ((i 0 (+ i 1))) ((= i 9999)))";
    let cases = [
        (
            "a.scm",
            LATE_ERROR.into(),
            "error[run time]: `vector-ref`",
            &["\n4321<", "error[run time]: `vector-ref`"][..],
        ),
        ("a.scm", format!("{delay} (* (read) 2)"), "", &["ended normally", "\n42\n<"]),
        ("a.scm", format!("{delay} (exit 3)"), "", &["exited with status 3"]),
        (
            "a.scm",
            "(do ((i 0 (+ i 1))) ((= i 500000)) (display i) (newline))".into(),
            "",
            &["\n0\n1\n", "\n… 3323354 bytes omitted …\n", "\n499999\n<"],
        ),
        (
            "a.mini",
            "print_int(7); while true do { }".into(),
            "time limit",
            &["time limit of 5 seconds", "\n7\n<"],
        ),
        (
            "a.s",
            "entry: movl $5000, %ecx\n1: loop 1b\nmovq (%rcx), %rax\nret\n".into(),
            "segmentation fault",
            &["a.s:3"],
        ),
    ];
    for (name, program, message, expected_texts) in cases {
        let home = TempHome::new();
        home.write_file(name, &program);
        let result = home.run_cutaway(&["export", name, "-o", "-"], "21\n");
        assert_eq!(result.stderr.is_empty(), message.is_empty(), "{program}: {}", result.stderr);
        let page = result.expect_failure(0, message);
        assert!(page.contains("the first 2000 instructions"), "{program}");
        let (outcome, _) = page.split_once("pane outcome").unwrap().1.split_once("</section>").unwrap();
        for expected in expected_texts {
            assert!(outcome.contains(expected), "{program}: {expected:?} is not in {outcome:.400}");
        }
    }
}

#[test]
fn writes_no_page_when_file_or_toolchain_is_missing() {
    let cases = [
        ("mini> 1 + 2\n=> 3 : Int", "/absent/cc", "cannot start the C compiler"),
        ("mini> 1 + 2", "false", "the C compiler failed"),
        ("mini> :load absent.mini\n=> 3 : Int", "cc", "cannot read absent.mini"),
        ("mini> :compare absent.mini", "cc", "cannot read absent.mini"),
        ("scheme> (load \"absent.scm\")", "cc", "`load` cannot read \"absent.scm\""),
    ];
    for (transcript, compiler, cause) in cases {
        let home = TempHome::new().with_env("CC", compiler);
        home.write_file("a.md", format!("```cutaway\n{transcript}\n```\n"));
        home.run_cutaway(&["export", "a.md"], "").expect_failure(2, &format!("a.md:2: {cause}"));
        assert!(!home.get_path("a.html").exists(), "{transcript}");
    }
}

#[test]
fn exports_lesson_with_expected_errors() {
    let lesson = "```cutaway\nmini> 1 + true\nmini> 1 / 0\nmini> :load absent.mini\n\
                  error: cannot read absent.mini: No such file or directory\n```\n";
    let page = export_page(&TempHome::new(), "a.md", lesson, &[], "");
    for error in ["needs Int", "division by zero", "cannot read absent.mini"] {
        assert!(page.contains(error), "{error}");
    }
}

#[test]
fn embeds_only_local_images() {
    let home = TempHome::new();
    home.write_file("week1/dot.PNG", "abc");
    home.write_file("week1/answers.txt", "abc");
    home.write_file(
        "week1/a.md",
        "![dot](dot.PNG?raw=1) ![far](https://example.com/a.png) ![lost](lost.png) ![text](answers.txt)",
    );
    let result = home.run_cutaway(&["export", "week1/a.md", "-o", "-"], "");
    assert!(result.stderr.contains("cannot embed the image answers.txt: its extension"));
    let page = result.expect_failure(0, "cannot embed the image lost.png: No such file");
    let expected = r#"<img src="data:image/png;base64,YWJj" alt="dot" /> <a href="https://example.com/a.png">far</a> [image: lost] [image: text]"#;
    assert!(page.contains(expected));
}

#[test]
fn exports_default_svg_view_without_command_hints() {
    let home = TempHome::new();
    home.write_file("config/cutaway/config.toml", "views = [\"ir\", \"asm\"]\n");
    home.write_file("a.mini", LOOP);
    home.run_cutaway(&["export", "a.mini", "-o", "file.svg"], "").expect_success();
    home.run_cutaway(&["export", "a.mini", "--views", "asm", "-o", "asm.svg"], "").expect_success();
    home.run_cutaway(&[], "1 + 2\n:export prompt.svg\n").expect_success();
    assert!(
        home.read_file("file.svg").contains("class=\"node")
            && home.read_file("prompt.svg").contains("class=\"node")
    );
    assert!(home.read_file("asm.svg").contains("imulq") && !home.read_file("asm.svg").contains(":show"));
}

#[test]
fn exports_session_and_replaces_only_exported_files() {
    let home = TempHome::new();
    home.write_file("mine.html", "<p>my own</p>");
    let input = "var x = 4\n:export s.html\nprint_int(x * 11)\n:export s.html\n:export cfg c.svg\n:export mine.html\n";
    home.run_cutaway(&[], input).expect_failure(1, "has no checksum");
    let page = home.read_file("s.html");
    assert_eq!(page.matches("pane ast").count(), 2);
    assert!(page.contains(">44<") && !page.contains(":export"));
    assert!(home.read_file("c.svg").contains("print_int"));
    assert_eq!(home.read_file("mine.html"), "<p>my own</p>");
}
