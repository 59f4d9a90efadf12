//! Exported pages and SVG images contain file names, and never directory names.

use crate::common::TempHome;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// Every directory in these tests has this word in its name, or is the home directory.
const DIRECTORY_MARKER: &str = "private";

/// Creates a home whose C compiler, temporary files and programs are all in directories named with
/// `DIRECTORY_MARKER`. Also returns the directory of the programs.
fn create_home() -> (TempHome, String) {
    let home = TempHome::new();
    let compiler = home.write_file("private tools/my-cc", "#!/bin/sh\nexec cc \"$@\"\n");
    fs::set_permissions(&compiler, fs::Permissions::from_mode(0o755)).unwrap();
    let temp_directory = home.get_path("private scratch");
    fs::create_dir(&temp_directory).unwrap();
    let programs = [
        ("type-error.mini", "1 + true"),
        ("trap.mini", "var zero = 0; 1 / zero"),
        ("good.mini", "6 * 7"),
        ("main.scm", "(load \"library.scm\")\n(first-of 1)"),
        ("library.scm", "(define (first-of pair) (car pair))"),
        ("syntax-error.s", "main: movq %zz, %rax\nret\n"),
    ];
    for (name, text) in programs {
        home.write_file(&format!("private course/{name}"), text);
    }
    let directory = home.get_path("private course").display().to_string();
    (
        home.with_env("CC", compiler.to_str().unwrap()).with_env("TMPDIR", temp_directory.to_str().unwrap()),
        directory,
    )
}

#[track_caller]
fn assert_omits_directory_paths(home: &TempHome, output_name: &str, expected_texts: &[&str]) {
    let text = fs::read_to_string(home.get_path(output_name)).unwrap();
    let home_name = home.get_path("").file_name().unwrap().to_str().unwrap().to_owned();
    let leak =
        text.split(['<', '\n']).find(|part| part.contains(DIRECTORY_MARKER) || part.contains(&home_name));
    assert_eq!(leak, None);
    for expected in expected_texts {
        assert!(text.contains(expected), "{output_name} lacks {expected:?}");
    }
}

#[test]
fn omits_directories_from_program_page() {
    let (home, directory) = create_home();
    let cases = [
        ("type-error.mini", 1, "--&gt; type-error.mini:1"),
        ("trap.mini", 0, "--&gt; trap.mini:1"),
        ("main.scm", 0, "--&gt; library.scm:1"),
        ("syntax-error.s", 1, "--&gt; syntax-error.s:1"),
    ];
    for (name, status, location) in cases {
        for directory in [&directory, "./private course"] {
            // The terminal keeps the path, which an editor can open.
            home.run_cutaway(&["export", &format!("{directory}/{name}"), "-o", "a.html"], "")
                .expect_failure(status, directory);
            assert_omits_directory_paths(&home, "a.html", &[location, &format!("<title>{name}</title>")]);
        }
    }
}

#[test]
fn omits_directories_from_svg() {
    let (home, directory) = create_home();
    for view in ["tokens", "ast", "cfg", "ir", "asm", "bytes"] {
        home.run_cutaway(&["export", &format!("{directory}/main.scm"), "--views", view, "-o", "a.svg"], "")
            .expect_success();
        assert_omits_directory_paths(&home, "a.svg", &["<text"]);
    }
}

#[test]
fn omits_directories_from_toolchain_error() {
    let (home, directory) = create_home();
    let missing_directory = format!("{directory}/private absent");
    let mut home = home;
    for (variable, value) in
        [("CC", "false -B/private/bin"), ("CC", "/private/bin/cc"), ("TMPDIR", &missing_directory)]
    {
        home = home.with_env(variable, value);
        home.run_cutaway(&["export", &format!("{directory}/good.mini"), "-o", "a.html"], "")
            .expect_failure(0, "the page has no run");
        assert_omits_directory_paths(&home, "a.html", &["No run was recorded"]);
    }
}

#[test]
fn omits_directories_from_session_and_lesson_pages() {
    let (home, directory) = create_home();
    let commands = [
        format!(":load {directory}/good.mini"),
        ":cc".into(),
        ":undo".into(),
        format!(":loa '{directory}/type-error.mini'"),
        ":load ~/private\\ course/trap.mini".into(),
        ":compare private course/trap.mini".into(),
        format!(":open {directory}/misspelt.mini"),
        format!(":load {directory}/absent.mini"),
        ":compare 8 / 2".into(),
    ];
    let expected = [
        ":load good.mini",
        "my-cc",
        "undid `good.mini`",
        "--&gt; trap.mini",
        ":compare 8 / 2",
        "cannot read absent.mini",
    ];

    let input = format!("{}\n:export session.html\n:save private course/lesson.md\n", commands.join("\n"));
    home.run_cutaway(&["--verbose"], input).expect_failure(2, "absent.mini");
    assert_omits_directory_paths(&home, "session.html", &expected);

    let lesson = fs::read_to_string(home.get_path("private course/lesson.md")).unwrap();
    let skipped = format!(
        "\n```cutaway\nmini> :save --force {directory}/a.md\nmini> :export cfg {directory}/a.svg\n```\n"
    );
    home.write_file("private course/lesson.md", lesson + &skipped);
    home.run_cutaway(&["export", &format!("{directory}/lesson.md")], "").expect_success();
    assert_omits_directory_paths(
        &home,
        "lesson.html",
        &[&expected[..], &[":save --force a.md", ":export cfg a.svg"]].concat(),
    );
}

#[test]
fn preserves_paths_in_program_data() {
    let home = TempHome::new();
    home.write_file("data/a.scm", "1");
    let input =
        ":views none\n:load data/a.scm\n(display \"/usr/bin data/a.scm\")\n\"data/a.scm\"\n:export a.html\n";
    home.run_cutaway(&["--lang", "scheme"], input).expect_success();
    let page = fs::read_to_string(home.get_path("a.html")).unwrap();
    assert!(page.contains(">/usr/bin data/a.scm<") && page.contains("=&gt; &quot;data/a.scm&quot;"));
}
