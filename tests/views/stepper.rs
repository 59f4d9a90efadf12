//! `:step` and `:explore`, on a pipe and in a pseudo-terminal.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway, run_quiet};
use nix::libc;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::os::unix::process::CommandExt;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const END: &str = "\x1b[F";
const HOME: &str = "\x1b[H";
const SCREEN_SIZES: [(u16, u16); 2] = [(80, 24), (160, 50)];
const SUM: &str = "fun sum(n: Int): Int { if n < 1 then 0 else n + sum(n - 1) }";

/// A language, definitions, and an input.
const PROGRAMS: &[(&str, &str, &str)] = &[
    ("mini", SUM, "{ print_int(sum(4)); sum(3) * 7 }"),
    ("mini", "var zero = 0", "{ print_int(1); 5 / zero }"),
    ("toy", "", "3 + 4; 2 * 8"),
    ("bob", "var n = 3", "print n"),
    ("lisp", "(define (twice x) (+ x x))", "(twice (add1 20))"),
    ("scheme", "(define (half x) (* x 0.5))", "(map (lambda (x) (display x) (half x)) '(1 2 3))"),
    ("scheme", "", "(let loop ((n 9) (all '())) (if (= n 0) all (loop (- n 1) (cons n all))))"),
    (
        "scheme",
        "",
        "(let ((k #f) (n 0)) (call/cc (lambda (c) (set! k c))) (set! n (+ n 1)) (if (< n 3) (k 0) n))",
    ),
    ("scheme", "", "(guard (e (#t (list e))) (+ 1 (raise 'up)))"),
    ("scheme", "", "(vector-length (car (list (make-vector 9000000 0) (make-vector 9000000 0))))"),
    ("scheme", "(define (first x) (car x))", "(first 5)"),
    ("asm", "", "push $5; pop %rcx; 1: add %rcx, %rax; loop 1b"),
    ("asm", "", "mov $7, %edi; call print_int; mov 8, %rax"),
];

/// Returns the program output that the rows of `table` record, followed by the lines after the table.
fn extract_output(table: &str) -> String {
    let is_row = |line: &&str| line.starts_with(' ');
    let printed = table.lines().filter_map(|row| row.split_once("prints \"")?.1.strip_suffix('"'));
    let mut output = printed.collect::<String>().replace("\\n", "\n");
    if !output.is_empty() && !output.ends_with('\n') {
        output.push('\n');
    }
    output.extend(table.lines().skip(1).skip_while(is_row).flat_map(|line| [line, "\n"]));
    output
}

#[test]
fn matches_normal_run_when_stepping() {
    for (language, definitions, input) in PROGRAMS {
        for level in ["-O0", "-O1", "-O2"] {
            let run_input = |command: &str| {
                run_cutaway(&["-q", level, "--lang", language], &format!("{definitions}\n{command}{input}\n"))
            };
            let (normal, stepped) = (run_input(""), run_input(":step "));
            assert!(stepped.stdout.starts_with("step "), "{input} {level}: {}", stepped.stderr);
            assert_eq!(
                (extract_output(&stepped.stdout), stepped.stderr, stepped.status),
                (normal.stdout, normal.stderr, normal.status),
                "{input} {level}"
            );
        }
    }
}

#[test]
fn traces_calls_into_earlier_inputs_and_from_library() {
    let session = "(define (one x) 1)\n:step (map one '(7))\n";
    insta::assert_snapshot!(run_cutaway(&["-q", "-O1", "--lang", "scheme"], session).expect_success());
}

#[test]
fn steps_last_input_from_checkpoint_without_side_effects() {
    let output = run_quiet("var x = 1\nx = x + read_int()\n10\n:step\n:step\n:step x = 99\nx\n:undo\nx\n")
        .expect_success();
    let values: Vec<&str> = output.lines().filter(|line| line.parse::<i64>().is_ok()).collect();
    assert_eq!(values, ["11", "11", "11", "99", "11", "11"]);
}

#[test]
fn allows_undo_after_stepping() {
    assert!(run_quiet("var x = 1\nx = 2\n:step\n:undo\nx\n").expect_success().ends_with("\n2\n1\n"));
}

#[test]
fn truncates_trace_of_infinite_loop() {
    let output = run_quiet(":step while true do { print_int(5) }\n6 * 7\n").expect_success();
    assert!(
        output.ends_with("the table ends after 1000 steps; on a terminal, `:step` goes on\n42\n"),
        "{output}"
    );
}

#[test]
fn reports_why_stepping_is_unavailable() {
    run_cutaway(&["-q", "--engine", "interp"], ":step 1\n").expect_failure(1, ":engine native");
    run_quiet(":step\n").expect_failure(1, "no last input");
    run_quiet(":step 1 + true\n").expect_failure(1, "type checker");
    run_quiet(":explore 1\n").expect_failure(1, "needs a terminal");
}

#[test]
fn runs_inputs_when_ptrace_is_denied() {
    let build_instruction = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        build_instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        build_instruction(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_ptrace as u32),
        build_instruction(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
        build_instruction(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let home = TempHome::new();
    let mut command = home.build_command(&["-q", "-e", ":step 1", "-e", "6 * 7"]);
    // SAFETY: between `fork` and `exec` the closure makes only system calls, and `filter` and `program` outlive
    // them.
    unsafe {
        command.pre_exec(move || {
            nix::sys::prctl::set_no_new_privs()?;
            let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            nix::errno::Errno::result(libc::prctl(
                libc::PR_SET_SECCOMP,
                libc::SECCOMP_MODE_FILTER,
                &program,
            ))?;
            Ok(())
        })
    };
    let output = command.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("forbids tracing"), "{output:?}");
    assert_eq!(output.stdout, b"42\n");
}

/// Presses `keys`, waits until the screen contains all of `texts`, and returns the screen's text.
#[track_caller]
fn press_and_wait(terminal: &mut Terminal, keys: &str, texts: &[&str]) -> String {
    terminal.press_keys(keys);
    terminal
        .wait_until(&texts.join(" and "), |screen| texts.iter().all(|text| screen.contents().contains(text)))
}

#[test]
fn navigates_forward_and_back_in_every_step_mode() {
    for (columns, rows) in SCREEN_SIZES {
        let home = TempHome::new();
        let terminal = &mut Terminal::spawn_at_prompt(&home, &["--views", "none"], columns, rows);
        terminal.enter_line(SUM);
        press_and_wait(terminal, ":step print_int(sum(3) * 7)\r", &["step 1 ·", "▸  pushq %rbp", "q leave"]);
        press_and_wait(terminal, &DOWN.repeat(4), &["step 5 ·", "▸rbp-8   x1             3", "saved rbp"]);
        press_and_wait(terminal, "nnn", &["entry · depth 1", "▸rax 6"]);
        press_and_wait(terminal, "N", &["step 7 ·", "▸  call"]);
        press_and_wait(
            terminal,
            DOWN,
            &["step 8 · sum · depth 2", "fun sum(n: Int)", "return address in entry"],
        );
        press_and_wait(terminal, RIGHT, &["step 12 ·", "▸LoadIntConst(1, x1)"]);
        press_and_wait(terminal, &[RIGHT, RIGHT, LEFT].concat(), &["step 13 ·", "▸Call(<"]);
        press_and_wait(terminal, "O", &["step 7 ·"]);
        press_and_wait(terminal, &[DOWN, "o"].concat(), &["entry · depth 1", "▸rax 6"]);
        press_and_wait(terminal, END, &["finished", "│ 42"]);
        terminal.press_keys(HOME);
        terminal.wait_until("no output yet", |screen| {
            screen.contents().contains("step 1 ·") && !screen.contents().contains("│ 42")
        });
        terminal.press_keys("q");
        terminal.wait_for_prompt();
        assert!(!terminal.read_screen().alternate_screen());
        assert!(terminal.enter_line("sum(4)").contains("=> 10"));
    }
}

#[test]
fn reads_input_and_stops_at_trap() {
    let home = TempHome::new();
    let terminal = &mut Terminal::spawn_at_prompt(&home, &["--views", "none"], 80, 24);
    press_and_wait(terminal, ":step 1 / read_int()\r", &["step 1 ·"]);
    press_and_wait(terminal, END, &["reads a line"]);
    press_and_wait(terminal, "0\r", &["trapped", "division by zero", "▸  call  cutaway_zero_divisor"]);
    press_and_wait(terminal, &UP.repeat(2), &["▸  je", "ZF=1"]);
}

#[test]
fn decodes_tagged_values() {
    let home = TempHome::new();
    let terminal = &mut Terminal::spawn_at_prompt(&home, &["--lang", "scheme"], 80, 24);
    press_and_wait(terminal, ":step (car (cons 21 #t))\r", &["step 1 ·"]);
    press_and_wait(terminal, END, &["168 fixnum 21", "=> 21"]);
}

#[test]
fn pauses_infinite_loop_and_restores_terminal_on_signal() {
    let home = TempHome::new();
    let terminal = &mut Terminal::spawn_at_prompt(&home, &["--views", "none"], 80, 24);
    press_and_wait(terminal, ":step while true do { print_int(5) }\r", &["step 1 ·"]);
    press_and_wait(terminal, END, &["running", "│ 5"]);
    press_and_wait(terminal, " ", &["End finish"]);
    kill(Pid::from_raw(terminal.get_process_id() as i32), Signal::SIGTERM).unwrap();
    terminal.wait_for_exit();
    assert!(crate::common::wait_until(|| !terminal.read_screen().alternate_screen()) && terminal.is_cooked());
}

#[test]
fn highlights_corresponding_code_at_each_level_and_pass() {
    for (columns, rows) in SCREEN_SIZES {
        let home = TempHome::new();
        let terminal = &mut Terminal::spawn_at_prompt(&home, &["--views", "none"], columns, rows);
        press_and_wait(terminal, ":explore print_int(1 + 2 * 3)\r", &["explore -O0"]);
        let screen =
            press_and_wait(terminal, &DOWN.repeat(3), &["AST, 4 of 6", "▸2▸*▸3 )", "▸Call(*", "q leave"]);
        assert!(!screen.contains("▸Call(+"), "{screen}");
        press_and_wait(terminal, &RIGHT.repeat(3), &["bytes, ", "48 c7 45 f0 02"]);
        press_and_wait(terminal, "2", &["explore -O2", "$7"]);
        press_and_wait(terminal, &[LEFT, LEFT, LEFT, END].concat(), &["AST, 6 of 6", "▸Call(print_int"]);
        press_and_wait(terminal, "]", &["pass 1 of", "before", "after"]);
        terminal.press_keys("\x03");
        assert!(!terminal.wait_for_prompt().contains("\n7"));
    }
}

#[test]
fn steps_and_explores_handwritten_and_edited_assembly() {
    for (columns, rows) in SCREEN_SIZES {
        let home = TempHome::new().with_env("VISUAL", "sed -i 's/$7,/$8,/'");
        let terminal = &mut Terminal::spawn_at_prompt(&home, &["--views", "none"], columns, rows);
        terminal.enter_line("6 * 7");
        assert!(terminal.enter_line(":edit").contains("=> 48"));
        press_and_wait(terminal, ":step\r", &["step 1 · entry", "▸  pushq %rbp"]);
        press_and_wait(terminal, END, &["finished", "=> 48"]);
        terminal.press_keys("q");
        terminal.wait_for_prompt();

        terminal.enter_line(":lang asm");
        terminal.enter_line("push $41");
        press_and_wait(terminal, "mov $3, %ecx; again:\r", &["go on"]);
        press_and_wait(terminal, "incq (%rsp)\r", &["incq (%rsp)\n"]);
        terminal.press_keys("loop again\r\r");
        terminal.wait_until("the value", |screen| screen.contents().matches("=> ").count() == 4);
        press_and_wait(terminal, ":step\r", &["step 1 ·", "Put 3 in %ecx", " 41"]);
        press_and_wait(terminal, &DOWN.repeat(2), &["step 3 ·", "▸  loop again", " 42"]);
        terminal.press_keys("q");
        terminal.wait_for_prompt();
        press_and_wait(terminal, ":explore\r", &["explore", "AST, 1 of", "▸00  b9 03"]);
        press_and_wait(terminal, &RIGHT.repeat(2), &["bytes, 1 of", "b9 03 00 00 00", "Put 3 in %ecx"]);
    }
}
