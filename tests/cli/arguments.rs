//! Subcommands, flags and exit statuses.

use crate::common::{TempHome, run_cutaway};

#[test]
fn shares_session_between_eval_arguments() {
    assert_eq!(run_cutaway(&["-q", "-e", "var x = 20", "-e", "-x + 1"], "").expect_success(), "-19\n");
}

#[test]
fn passes_stdin_to_eval_argument() {
    assert_eq!(run_cutaway(&["-q", "-e", "read_int() * 2", "-e", "5"], "21\n").expect_success(), "42\n5\n");
}

#[test]
fn continues_after_failed_eval_argument() {
    assert_eq!(run_cutaway(&["-q", "-e", "1 +", "-e", "2"], "").expect_failure(1, "error[parser]"), "2\n");
}

#[test]
fn prints_only_program_output_in_run() {
    let home = TempHome::new();
    home.write_file("my programs/sum.mini", "print_int(1);\nread_int() + 2");
    assert_eq!(home.run_cutaway(&["run", "my programs/sum.mini", "-O0"], "40\n").expect_success(), "1\n42\n");
    assert_eq!(home.run_cutaway(&["run", "-", "--lang", "mini"], "6 * 7").expect_success(), "42\n");
    assert_eq!(home.list_temp_files().len(), 0);
}

#[test]
fn exits_with_status_1_and_file_name_on_program_error() {
    let home = TempHome::new();
    home.write_file("types.mini", "1 + true");
    home.write_file("zero.mini", "print_int(5);\n1 / 0");
    assert_eq!(home.run_cutaway(&["run", "types.mini"], "").expect_failure(1, "types.mini"), "");
    assert_eq!(home.run_cutaway(&["run", "zero.mini"], "").expect_failure(1, "zero.mini:2"), "5\n");
}

#[test]
fn exits_with_status_2_on_usage_and_file_errors() {
    run_cutaway(&["run", "missing.mini"], "").expect_failure(2, "missing.mini");
    run_cutaway(&["--lang", "cobol"], "").expect_failure(2, "choose from: mini");
    run_cutaway(&["--views", "tokns"], "").expect_failure(2, "tokens");
    run_cutaway(&["--width", "3"], "").expect_failure(2, "from 20");
    run_cutaway(&["--heap-limit", "lots"], "").expect_failure(2, "512M");
    run_cutaway(&["-O7"], "").expect_failure(2, "there is no level `7`");
    run_cutaway(&["-e", "1", "run", "-"], "").expect_failure(2, "`-e`");
}

#[test]
fn renders_views_without_running_in_show() {
    let output = run_cutaway(&["show", "-", "--views", "ir"], "print_int(6 * 7); 1 / 0").expect_success();
    assert!(output.contains("Call(*,") && !output.contains("42") && !output.contains("imul"), "{output}");
}

#[test]
fn shows_completed_stages_before_error() {
    assert!(run_cutaway(&["show", "-"], "1 + true").expect_failure(1, "type checker").contains("tokens"));
}

#[test]
fn links_json_lines_to_source_spans() {
    let text = run_cutaway(&["show", "-", "--json", "--views", "ir"], "1 + 234").expect_success();
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((json["version"].as_u64(), json["views"][0]["name"].as_str()), (Some(1), Some("ir")));
    let lines = json["views"][0]["lines"].as_array().unwrap();
    let constant = lines.iter().find(|line| line["text"].as_str().unwrap().contains("234")).unwrap();
    assert_eq!(constant["span"], serde_json::json!([4, 7]));
}

#[test]
fn colors_piped_output_only_on_request() {
    assert!(!run_cutaway(&["-e", "1"], "").expect_success().contains('\x1b'));
    assert!(run_cutaway(&["-e", "1", "--color", "always"], "").expect_success().contains('\x1b'));
    let home = TempHome::new().with_env("CLICOLOR_FORCE", "1");
    assert!(home.run_cutaway(&["-e", "1"], "").expect_success().contains('\x1b'));
    assert!(!home.run_cutaway(&["-e", "1", "--color", "never"], "").expect_success().contains('\x1b'));
}

#[test]
fn prints_cc_command_when_verbose() {
    assert!(run_cutaway(&["run", "-", "--verbose"], "1").stderr.contains("-shared"));
    assert!(run_cutaway(&["-q", "--verbose"], "1").stderr.contains("-shared"));
}

#[test]
fn applies_heap_limit_to_program() {
    let program = "int_array_length(int_array_create(1000000))";
    assert_eq!(run_cutaway(&["-q", "--heap-limit", "16M"], program).expect_success(), "1000000\n");
    run_cutaway(&["-q", "--heap-limit", "1M"], program).expect_failure(1, "heap");
    run_cutaway(&["run", "-", "--heap-limit", "1M"], program).expect_failure(1, "heap");
}

#[test]
fn renders_views_without_c_compiler() {
    let home = TempHome::new().with_env("CC", "no-such-compiler");
    assert!(
        home.run_cutaway(&["-e", "1 + 2"], "").expect_failure(2, "no-such-compiler").contains("assembly")
    );
}
