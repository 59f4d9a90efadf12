//! A lesson's private notes, from `<!--` to `-->`, appear in no page and no demo, never run, and are preserved by
//! `check --update`.

use crate::common::TempHome;
use fastrand::Rng;

/// Markdown blocks in which `@` marks each position where a note may be inserted. `<!-- code -->` is never a note.
const BLOCKS: [&str; 19] = [
    "# Heading@ text@\n",
    "Setext@ heading\n---\n",
    "@A paragraph@ with *emph@asis*@\nand@ `a span`@ on two lines.@\n",
    "Unmatched ` @\n\nand `` @\n",
    "`<!-- code -->`@ and ``a ` <!-- code -->`` and@ `<!--` alone\n",
    "- first@\n- second@\n  - nested@ item\n",
    "1. item\n\n   @continued@\n",
    "> quoted@\n> @again\n",
    "| a@ | b |\n|---|---|\n| `c` @| d@ |\n| e@ | `<!-- code -->` |\n| f | g@ |\n| `<!-- code -->` | h@ |\n",
    "<details>@\n@<summary>raw@</summary>\n</details>\n",
    "Before indented code:\n\n    indented @code@\n    ```@\n",
    "[link@ text](other@.html \"title@\")\n",
    "A claim[^source]@.\n\n[^source]: The@ source.\n",
    "```html\n<!-- code -->\n<!--\n```\n",
    "- item@\n\n  ~~~\n  <!-- code -->\n  ~~~\n",
    "> ```\n> <!-- code -->\n\nafter an unclosed fence@\n",
    "@\n",
    "```cutaway\nmini> 20 + 22 # <!-- code -->\n```\n",
    "> ```cutaway quiet\n> mini> 6 * 9\n> ```\n",
];

const NOTE_FRAGMENTS: [&str; 17] = [
    " SECRET ",
    "\n",
    "\n\n",
    "\n\n    SECRET",
    "\n# SECRET\n",
    "\n- SECRET",
    "\n> SECRET",
    " | SECRET | ",
    "\n```\n",
    "\n~~~\n",
    "\n\n```cutaway\nmini> SECRET\n=> stale\n```\n",
    "\n\n[^source]: SECRET\n\n",
    "<!-- SECRET",
    "-- > SECRET",
    "</details>",
    "![SECRET](SECRET.png)",
    "é\u{a0}SECRET ",
];

/// Returns a lesson with notes, the same lesson without them, and the notes.
fn generate_lesson(rng: &mut Rng) -> (String, String, Vec<String>) {
    let (mut with_notes, mut without_notes, mut notes) = (String::new(), String::new(), Vec::new());
    for _ in 0..25 {
        let block = format!("{}\nNext.\n\n", rng.choice(BLOCKS).unwrap());
        without_notes += &block.replace('@', "");
        for character in block.chars() {
            if character != '@' {
                with_notes.push(character);
            } else if rng.bool() {
                let mut body: String =
                    (0..rng.usize(..6)).map(|_| rng.choice(NOTE_FRAGMENTS).unwrap()).collect();
                // After an unmatched backtick, a second one would put the note's start inside a code span.
                if !block.starts_with("Unmatched") && rng.bool() {
                    body.insert_str(0, "`SECRET");
                }
                notes.push(format!("<!--{body}-->"));
                with_notes += notes.last().unwrap();
            }
        }
    }
    (with_notes, without_notes, notes)
}

fn render_lesson(home: &TempHome, markdown: &str) -> [String; 2] {
    home.write_file("lesson.md", markdown);
    [&["export", "lesson.md", "-o", "-"][..], &["demo", "lesson.md"]]
        .map(|arguments| home.run_cutaway(arguments, "").expect_success())
}

#[test]
fn renders_lesson_identically_with_random_notes() {
    let seed_count = std::env::var("NOTE_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seed_count {
        let home = TempHome::new();
        let (with_notes, without_notes, notes) = generate_lesson(&mut Rng::with_seed(seed));
        let line_end = ["\n", "\r\n"][seed as usize % 2];
        let expected = render_lesson(&home, &without_notes);
        let actual = render_lesson(&home, &with_notes.replace('\n', line_end));
        for (actual, expected) in actual.iter().zip(&expected) {
            let first_difference = actual.lines().zip(expected.lines()).find(|(left, right)| left != right);
            assert!(actual == expected, "seed {seed}: {first_difference:?}\n{with_notes}");
        }
        assert_eq!(
            actual[0].contains("&lt;!-- code --&gt;"),
            without_notes.contains("<!-- code -->"),
            "seed {seed}"
        );

        home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
        home.run_cutaway(&["check", "lesson.md"], "").expect_success();
        let updated = std::fs::read_to_string(home.get_path("lesson.md")).unwrap();
        let mut remaining = updated.as_str();
        for note in notes {
            let found = remaining.split_once(&note.replace('\n', line_end));
            remaining = found.unwrap_or_else(|| panic!("seed {seed}: the update changed {note:?}")).1;
        }
    }
}

#[test]
fn preserves_comments_in_code() {
    let [page, demo] =
        render_lesson(&TempHome::new(), "`<!-- a -->` <!-- b --> c\n\n```\n<!-- d\n\n-->\n```\n");
    assert!(page.contains("<p><code>&lt;!-- a --&gt;</code> c</p>") && page.contains("&lt;!-- d\n\n--&gt;"));
    assert!(demo.contains("<!-- a --> c") && demo.contains("<!-- d"), "{demo}");
}

#[test]
fn updates_only_output_outside_notes() {
    let home = TempHome::new();
    let note = "Ask <!-- first\n\n```cutaway quiet\nmini> 1\nstale\n```\n\n--> them.\n\n";
    home.write_file("lesson.md", format!("{note}```cutaway quiet\nmini> 2\nstale\n```\n"));
    home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
    let updated = std::fs::read_to_string(home.get_path("lesson.md")).unwrap();
    assert_eq!(updated, format!("{note}```cutaway quiet\nmini> 2\n2\n```\n"));
}

#[test]
fn reports_ambiguous_note_at_its_line() {
    let lessons = [
        ("<!-- a\nb -->\nAsk <!-- SECRET\n\nSECRET\n", "lesson.md:3: this `<!--` starts a private note"),
        ("\n<!-- SECRET --> ```cutaway\nmini> 1\n```\n", "lesson.md:2: a transcript's opening fence"),
    ];
    for (markdown, message) in lessons {
        let home = TempHome::new();
        home.write_file("lesson.md", markdown);
        for subcommand in ["export", "demo", "check"] {
            assert_eq!(home.run_cutaway(&[subcommand, "lesson.md"], "").expect_failure(2, message), "");
        }
        assert!(!home.get_path("lesson.html").exists());
    }
}

#[test]
fn exports_every_markdown_extension_as_page_only() {
    let home = TempHome::new();
    for name in ["a.MD", "a.markdown"] {
        home.write_file(name, "Ask.<!-- SECRET -->");
        assert!(!home.run_cutaway(&["export", name, "-o", "-"], "").expect_success().contains("SECRET"));
        home.run_cutaway(&["export", name, "-o", "a.svg"], "")
            .expect_failure(2, "a lesson is exported as a page");
    }
}
