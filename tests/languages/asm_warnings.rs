//! The warnings of the assembler and the linker are reported to the user, with a caret.

#![cfg(native)]

use crate::common::{RunResult, TempHome, find_underlined_text};

#[track_caller]
fn assert_warns_once(result: &RunResult, stage: &str, expected_span: &str) {
    assert_eq!(result.stderr.matches(&format!("warning[{stage}]")).count(), 1, "{result:#?}");
    assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(expected_span), "{result:#?}");
    assert_eq!(result.status, 0);
}

#[test]
fn warns_and_runs_input_at_prompt() {
    for views in ["none", "bytes"] {
        let result =
            TempHome::new().run_cutaway(&["--lang", "asm", "--views", views], "movb $300, %al\n:views asm\n");
        assert_warns_once(&result, "assembler", "movb $300, %al");
        assert!(result.stdout.contains("rax = 44"), "{result:#?}");
    }
    let result = TempHome::new().run_cutaway(&["-q", "--lang", "asm"], ":step mov $-1, -8(%rsp)\n");
    assert_warns_once(&result, "assembler", "mov $-1, -8(%rsp)");
}

#[test]
fn warns_in_each_subcommand() {
    let home = TempHome::new();
    home.write_file("a.s", "entry:\n  .rept 3\n  movb $300, %al\n  .endr\n  ret\n");
    for arguments in [&["run"][..], &["build"], &["show"], &["show", "--views", "bytes"], &["export"]] {
        assert_warns_once(
            &home.run_cutaway(&[arguments, &["a.s"]].concat(), ""),
            "assembler",
            "movb $300, %al",
        );
    }
}

#[test]
fn warns_about_edited_assembly() {
    let home = TempHome::new().with_env("VISUAL", "sed -i 's/^entry:/&\\nmovb $300, %al/'");
    assert_warns_once(&home.run_cutaway(&["-q"], "1\n:edit\n"), "assembler", "movb $300, %al");
}

#[test]
fn reports_linker_warning_at_symbol() {
    let home = TempHome::new();
    home.write_file("a.s", "main: ret\nunused: call gets\n");
    assert_warns_once(&home.run_cutaway(&["build", "a.s"], ""), "linker", "gets");
    home.write_file("a.s", "main: movabs $main, %rax\nxor %eax, %eax\nret\n");
    assert_warns_once(&home.run_cutaway(&["run", "a.s"], ""), "linker", "main");
}

#[test]
fn warns_about_semicolon_after_intel_directive() {
    let home = TempHome::new();
    home.write_file("a.s", ".intel_syntax noprefix\nentry: mov eax, 2 ; inc eax\nret\n");
    assert_warns_once(&home.run_cutaway(&["build", "-S", "a.s", "-o", "-"], ""), "assembler", ";");
    let result = home.run_cutaway(&["run", "a.s"], "");
    assert_warns_once(&result, "assembler", ";");
    assert_eq!(result.stdout, "3\n");
}

#[test]
fn prints_warning_before_runtime_error() {
    let result = TempHome::new().run_cutaway(&["-q", "--lang", "asm"], "movb $256, %cl; div %cl\n");
    assert!(result.stderr.starts_with("warning[assembler]"), "{result:#?}");
    result.expect_failure(1, "error[run time]");
}

#[test]
fn limits_warning_count() {
    let text = format!("entry:\n{}ret\n", "movb $300, %al\n".repeat(50));
    let result = TempHome::new().run_cutaway(&["run", "--lang", "asm", "-"], text);
    assert_eq!(result.stderr.matches("^^^^^^^^^^^^^^").count(), 10);
    assert!(result.stderr.contains("10 of 50 warnings"), "{result:#?}");
}

#[test]
fn shows_assembler_error_and_works_without_cc() {
    let home = TempHome::new();
    home.write_file("a.s", "entry: shove %rax\n");
    assert!(home.run_cutaway(&["show", "a.s"], "").expect_failure(1, "error[assembler]").contains("tokens"));
    assert!(
        home.with_env("CC", "no-such-cc")
            .run_cutaway(&["show", "a.s"], "")
            .expect_success()
            .contains("tokens")
    );
}
