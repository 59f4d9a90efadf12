//! Which existing files `build`, `export` and `:export` replace.

#![cfg(native)]

use crate::common::TempHome;
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

/// Each command, with the name of its default output.
const COMMANDS: [(&[&str], &str); 5] = [
    (&["build", "sum.mini"], "sum"),
    (&["build", "-S", "sum.mini"], "sum.s"),
    (&["build", "-S", "--syntax", "nasm", "sum.mini"], "sum.s"),
    (&["export", "sum.mini"], "sum.html"),
    (&["export", "sum.md"], "sum.html"),
];

fn create_home() -> TempHome {
    let home = TempHome::new();
    home.write_file("sum.mini", "40 + 2\n");
    home.write_file("sum.md", "# Sum\n\n```cutaway\nmini> 40 + 2\n```\n");
    home
}

#[test]
fn replaces_user_file_only_with_explicit_output() {
    for (arguments, output) in COMMANDS {
        let home = create_home();
        for contents in ["", "my own work\n"] {
            let path = home.write_file(output, contents);
            home.run_cutaway(arguments, "").expect_failure(2, "has no checksum");
            assert_eq!(fs::read_to_string(path).unwrap(), contents);
        }
        home.run_cutaway(&[arguments, &["-o", output]].concat(), "").expect_success();
        assert!(fs::read(home.get_path(output)).unwrap().len() > 100);
    }
}

#[test]
fn replaces_only_unmodified_default_output() {
    for (arguments, output) in COMMANDS {
        let home = create_home();
        home.run_cutaway(arguments, "").expect_success();
        let first = fs::read(home.get_path(output)).unwrap();
        home.write_file("sum.mini", "40 + 3\n");
        home.write_file("sum.md", "# Another sum\n");
        home.run_cutaway(arguments, "").expect_success();
        let second = fs::read(home.get_path(output)).unwrap();
        assert_ne!(first, second);

        let mut one_byte_changed = second.clone();
        one_byte_changed[second.len() / 2] ^= 1;
        for modified in [one_byte_changed, [&second[..], b"# a note\n"].concat()] {
            home.write_file(output, &modified);
            home.run_cutaway(arguments, "").expect_failure(2, "modified since cutaway wrote it");
            assert_eq!(fs::read(home.get_path(output)).unwrap(), modified);
        }
    }
}

#[test]
fn runs_executable_with_checksum() {
    let home = create_home();
    home.run_cutaway(&["build", "sum.mini"], "").expect_success();
    assert_eq!(Command::new(home.get_path("sum")).output().unwrap().stdout, b"42\n");
}

#[test]
fn preserves_directory_and_dangling_symlink() {
    let home = create_home();
    home.write_file("sum/notes", "");
    home.run_cutaway(&["build", "sum.mini"], "").expect_failure(2, "it is a directory");
    symlink("missing", home.get_path("sum.s")).unwrap();
    home.run_cutaway(&["build", "-S", "sum.mini"], "").expect_failure(2, "it exists");
    assert!(home.get_path("sum.s").is_symlink());
}

#[test]
fn preserves_modified_page_on_prompt_export() {
    let home = TempHome::new();
    home.run_cutaway(&["-q"], "1\n:export a.html\n2\n:export a.html\n").expect_success();
    let modified = fs::read_to_string(home.get_path("a.html")).unwrap().replace("<title>", "<title>My ");
    home.write_file("a.html", &modified);
    home.run_cutaway(&["-q"], "1\n:export a.html\n").expect_failure(1, "modified");
    assert_eq!(fs::read_to_string(home.get_path("a.html")).unwrap(), modified);
}

#[test]
fn never_replaces_input_file() {
    let home = TempHome::new();
    home.write_file("main.scm", "(load \"outer.scm\")");
    home.write_file("outer.scm", "(load \"inner\")");
    home.write_file("inner", "(display 1)");
    home.write_file("linked.c", "long one(void) { return 1; }");
    home.write_file("main.s", ".include \"macros.s\"\nentry: ret\n");
    home.write_file("macros.s", ".data\n.incbin \"table\"\n.text\n");
    home.write_file("table", "abc");
    home.write_file("sum", "40 + 2");
    home.write_file("lesson.md", "```cutaway\nmini> :load sum\n```\n");
    symlink("linked.c", home.get_path("alias.html")).unwrap();
    for (arguments, input) in [
        (&["build", "main.scm"][..], "outer.scm"),
        (&["build", "-S", "main.scm"], "inner"),
        (&["export", "main.scm"], "inner"),
        (&["export", "main.scm", "--link", "linked.c"], "alias.html"),
        (&["build", "main.s"], "macros.s"),
        (&["build", "main.s"], "table"),
        (&["export", "lesson.md"], "sum"),
    ] {
        let expected = fs::read(home.get_path(input)).unwrap();
        home.run_cutaway(&[arguments, &["-o", input]].concat(), "").expect_failure(2, "it is a source file");
        assert_eq!(fs::read(home.get_path(input)).unwrap(), expected);
    }
}
