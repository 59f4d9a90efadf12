//! The prompt on a pipe: splitting lines into inputs, the output format, and the commands.

use crate::common::{TempHome, run_cutaway, run_quiet, wait_until};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::io::{BufRead, BufReader, Write};

fn run_transcript(input: &str) -> String {
    run_cutaway(&["--views", "none"], input).expect_success()
}

#[test]
fn echoes_piped_input_as_transcript() {
    let expected = "mini> fun twice(n: Int): Int {\n ...>   n * 2\n ...> }\n\
                    mini> twice(read_int())\n21\n=> 42 : Int\nmini> print_bool(true)\ntrue\n";
    assert_eq!(
        run_transcript("fun twice(n: Int): Int {\n  n * 2\n}\n\ntwice(read_int())\n21\nprint_bool(true)"),
        expected
    );
}

#[test]
fn prints_views_before_output_and_value() {
    let text = run_cutaway(&[], "{ print_int(5); 1 + 2 }\n").expect_success();
    let titles = text.lines().nth(1).unwrap();
    assert!(["tokens", "AST", "IR", "assembly"].iter().all(|title| titles.contains(title)), "{text}");
    assert!(text.ends_with("\n5\n=> 3 : Int\n"), "{text}");
}

#[test]
fn rolls_back_failed_input_and_continues() {
    assert_eq!(run_quiet("var x = 1\n{ x = 2; 1 / 0 }\nx\n").expect_failure(1, "run time"), "1\n");
    assert_eq!(run_quiet("var y = 1 / 0\nvar y = true\ny\n").expect_failure(1, "run time"), "true\n");
}

#[test]
fn continues_input_at_else() {
    assert_eq!(
        run_quiet("if false then 1\nelse 2\nif false then 3\n\n# or\n  else 4\n").expect_success(),
        "2\n4\n"
    );
}

#[test]
fn leaves_lookahead_line_for_program_input() {
    assert_eq!(run_quiet("if true then print_int(read_int() + 1)\n41\n7\n").expect_success(), "42\n7\n");
}

#[test]
fn reports_incomplete_input() {
    assert_eq!(run_quiet("1\n{ 2 +").expect_failure(1, "error[parser]"), "1\n");
    assert_eq!(run_quiet("{ 2 +\n:width\n3\n").expect_failure(1, "error[parser]"), "width: 120 (auto)\n3\n");
}

#[test]
fn skips_body_of_invalid_function() {
    let result = run_quiet("fun f() {\n  1 2;\n  print_int(666);\n}\nprint_int(1 2\n5\n");
    assert_eq!(result.stderr.matches("error[").count(), 2, "{result:#?}");
    assert_eq!(result.stdout, "5\n");
}

#[test]
fn ignores_brackets_and_commands_in_comments() {
    assert_eq!(run_quiet("# (\n1 /* {\n:quit\n*/ + 2\n4 // {\n5\n").expect_success(), "3\n4\n5\n");
}

#[test]
fn reads_long_multiline_inputs() {
    assert_eq!(
        run_quiet(&format!("/*\n{}*/ 6\n7\n", " * a (remark\n".repeat(20_000))).expect_success(),
        "6\n7\n"
    );
    for branch in ["\nelse if false then 0", " else\nif false then 0"] {
        assert_eq!(
            run_quiet(&format!("if false then 0{}\nelse 6\n7\n", branch.repeat(2000))).expect_success(),
            "6\n7\n"
        );
    }
    assert_eq!(run_quiet(&format!("{}0\n7\n", "1 +\n".repeat(20_000))).expect_success(), "20000\n7\n");
    assert_eq!(
        run_quiet(&format!("{{ var n = 0;\n{}n }}\n7\n", "n = n + 1;\n".repeat(10_000))).expect_success(),
        "10000\n7\n"
    );
}

#[test]
fn decodes_piped_input_with_bom_and_utf16() {
    let text = "\u{feff}var x = {\r\n\t20 }\r\nx + read_int()\r\n22\r\n:vars";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(TempHome::new().run_cutaway(&["-q"], bytes).expect_success(), "42\nx : Int = 20\n");
    }
}

#[test]
fn truncates_long_view_until_show() {
    let sum = (1000..1300).map(|term| term.to_string()).collect::<Vec<_>>().join(" + ");
    assert!(run_cutaway(&["--views", "ir"], &sum).expect_success().lines().count() <= 402);
    assert!(
        run_cutaway(&["--views", "ir", "-q"], &format!("{sum}\n:show"))
            .expect_success()
            .contains("LoadIntConst(1299")
    );
}

#[test]
fn redraws_with_previous_definitions_without_running() {
    let text = run_transcript("var x = 4\nvar x = { print_int(x * 1111); x > 0 }\n:ast on\n");
    assert_eq!(text.matches("4444").count(), 1, "{text}");
    assert!(text.contains("x : Int"), "{text}");
}

#[test]
fn shows_function_as_compiled() {
    let text = run_quiet(
        "var k = 3\nfun f(): Int { k * 77 } fun g(): Int { 88 }\nvar k = true\n:views ir\n:show f\n",
    )
    .expect_success();
    assert!(text.contains("LoadIntConst(77") && !text.contains("88"), "{text}");
    let text =
        run_quiet("fun f(): Int { g() * 77 }\nfun g(): Int { 88 }\n:views ir\n:show f\n").expect_success();
    assert!(text.contains("LoadIntConst(77"), "{text}");
    run_quiet("fun square() {}\n:show sqare\n").expect_failure(1, "did you mean `square`?");
}

#[test]
fn matches_focus_by_tokens() {
    let run_focus = |focus_text: &str| run_cutaway(&["-q"], &format!("11 + 2 * 3\n:focus {focus_text}\n"));
    assert_eq!(run_focus("2*3").expect_success(), run_focus("2 * 3").expect_success());
    assert_ne!(run_focus("2*3").expect_success(), run_focus("").expect_success());
    run_focus("1").expect_failure(1, "not in the last input");
}

#[test]
fn undoes_one_successful_input() {
    assert_eq!(run_quiet("var x = 1\nx = 2\n1 / 0\n:undo\nx\n").stdout, "2\n1\n");
    run_quiet("var x = 1\n:undo\nx\n").expect_failure(1, "`x`");
    assert_eq!(
        run_quiet("var x = 1\nx = 2\n:undo\n:undo\nx\n").expect_failure(1, "only one input"),
        "2\n1\n"
    );
    run_quiet(":undo\n").expect_failure(1, "nothing to undo");
}

#[test]
fn lists_and_resets_definitions() {
    let text =
        run_quiet("var ok = true\nfun f(n: Int): Int { n }\nfun h() { later() }\n:vars\n:reset\n:vars\n")
            .expect_success();
    assert_eq!(text.lines().count(), 3, "{text}");
    assert!(
        ["ok : Bool = true\n", "f : (Int) => Int\n", "deferred until `later` is defined"]
            .iter()
            .all(|row| text.contains(row))
    );
}

#[test]
fn loads_quoted_escaped_and_tilde_paths() {
    let home = TempHome::new();
    home.write_file("my file.mini", "var n = 6;\nfun f(): Int { n * 7 }\n");
    for path in ["my file.mini", "'my file.mini'", "\"my file.mini\"", "my\\ file.mini", "~/my file.mini"] {
        assert_eq!(home.run_cutaway(&["-q"], format!(":load {path}\nf()\n")).expect_success(), "42\n");
    }
    assert_eq!(home.run_cutaway(&["-q"], ":load none.mini\n1\n").expect_failure(2, "none.mini"), "1\n");
}

#[test]
fn reports_cc_command_and_timings() {
    let text = run_quiet("1\n:cc\n:time 2\n").expect_success();
    assert!(
        ["-shared", "long entry(void)", "main(", "\n2\ncompile", "\ntotal"]
            .iter()
            .all(|part| text.contains(part))
    );
}

#[test]
fn suggests_fix_for_invalid_command() {
    run_quiet(":tokns\n").expect_failure(1, "did you mean `:tokens`?");
    run_quiet(":v\n").expect_failure(1, "`:vars`");
    run_quiet(":load\n").expect_failure(1, ":load FILE");
    run_quiet(":reset now\n").expect_failure(1, "takes no argument");
    run_quiet(":ir maybe\n").expect_failure(1, "`on`, `off`");
    assert_eq!(run_quiet("1\n:q\n2\n").expect_success(), "1\n");
}

#[test]
fn documents_every_command_in_help_and_manual() {
    let list = run_quiet(":help\n").expect_success();
    let names: Vec<&str> =
        list.lines().filter(|row| row.starts_with(':')).flat_map(|row| row.split(' ').next()).collect();
    assert!(names.len() > 15);
    let session: String = names.iter().map(|name| format!(":help {name}\n")).collect();
    for row in run_cutaway(&["-q", "--width", "80"], &session).expect_success().lines() {
        assert!(row.chars().count() <= 80, "{row}");
    }
    for name in names {
        assert!(include_str!("../../docs/commands.md").contains(name), "{name}");
    }
}

fn list_descendants(process_id: u32) -> Vec<u32> {
    let list =
        std::fs::read_to_string(format!("/proc/{process_id}/task/{process_id}/children")).unwrap_or_default();
    let children = list.split_whitespace().map(|child| child.parse().unwrap());
    children.flat_map(|child| [vec![child], list_descendants(child)].concat()).collect()
}

fn is_dead(process_id: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{process_id}/stat")).map_or(true, |status| status.contains(") Z "))
}

#[test]
fn replays_session_when_every_worker_is_killed() {
    let home = TempHome::new();
    let mut child = home.build_command(&["-q"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(input, "var x = read_int()\n40\nx = 0\n:undo\nfun f(): Int {{ x + 1 }}\nprint_int(x = x + 1)")
        .unwrap();
    writeln!(input, ":width").unwrap();
    assert_eq!(output.by_ref().take(3).collect::<Vec<_>>(), ["0", "41", "width: 120 (auto)"]);

    let workers = list_descendants(child.id());
    assert!(!workers.is_empty());
    for &worker in &workers {
        let _ = kill(Pid::from_raw(worker as i32), Signal::SIGKILL);
    }
    assert!(wait_until(|| workers.iter().copied().all(is_dead)));
    writeln!(input, "f()").unwrap();
    drop(input);
    assert_eq!(output.collect::<Vec<_>>(), ["42"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn exits_silently_on_closed_pipe() {
    let home = TempHome::new();
    let mut child = home.build_command(&["-q", "-e", "while true do print_int(1)"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr), "");
    assert_eq!(home.list_temp_files().len(), 0);
}
