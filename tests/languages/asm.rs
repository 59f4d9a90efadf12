//! Handwritten assembly: at the prompt, in files, and through `:edit`.

use crate::common::{RunResult, TempHome, find_underlined_text};
use std::process::Command;

const HELLO: &str = r#".data
format: .string "hello; #%ld\n"

.text
main:
  push %rbp
  lea format(%rip), %rdi
  mov $42, %esi
  xor %eax, %eax
  call printf
  mov $7, %eax
  pop %rbp
  ret
"#;

fn run_session(input: &str) -> RunResult {
    TempHome::new().run_cutaway(&["--lang", "asm", "-q"], input)
}

fn run_file(text: &str) -> RunResult {
    let home = TempHome::new();
    home.run_cutaway(&["run", home.write_file("my program.s", text).to_str().unwrap()], "")
}

fn build_and_run(text: &str) -> RunResult {
    let home = TempHome::new();
    let (source, executable) = (home.write_file("program.s", text), home.get_path("program"));
    home.run_cutaway(&["build", source.to_str().unwrap(), "-o", executable.to_str().unwrap()], "")
        .expect_success();
    Command::new(executable).output().unwrap().into()
}

#[test]
fn preserves_registers_flags_and_stack_between_inputs() {
    let output =
        run_session("mov $-1, %rdi\npush rdi\nadd $1, %rdi\nadc rbx, 16\npop %r15\n").expect_success();
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(lines[0], "rdi = -1 (0xffffffffffffffff)");
    assert_eq!(lines[2], "rdi = 0 (0x0), CF = 1, PF = 1, AF = 1, ZF = 1");
    assert!(lines[3].starts_with("rbx = 17 (0x11)"), "{output}");
    assert!(lines[4].ends_with("r15 = -1 (0xffffffffffffffff)"), "{output}");
}

#[test]
fn restores_registers_on_undo() {
    let output = run_session("mov $1, %rax\nmov $2, %rax\n:undo\nmov %rax, %rbx\n").expect_success();
    assert!(output.ends_with("rbx = 1 (0x1)\n"), "{output}");
}

#[test]
fn ends_labeled_input_at_empty_line() {
    let output =
        run_session("mov $5, %ecx\nagain: add %rcx, %rax\nloop again\n\nmov %rax, %rbx\n").expect_success();
    assert!(output.ends_with("\nrbx = 15 (0xf)\n"), "{output}");
    assert_eq!(run_session(HELLO).expect_success(), "hello; #42\n");
}

#[test]
fn diagnoses_crashes_and_rolls_back_registers() {
    for (input, message, expected_span) in [
        ("mov 8, %rax", "no memory at address 0x8", Some("mov 8, %rax")),
        ("mov $0, %rsp", "invalid stack pointer", None),
        ("mov $0, %rsp; push %rax", "invalid stack pointer", Some("push %rax")),
        ("pop %rax", "nothing has been pushed", Some("pop %rax")),
        ("entry: push %rbx; ret\n", "holds no code", None),
        ("ud2", "illegal instruction", Some("ud2")),
        ("idiv %rcx", "divisor is zero", Some("idiv %rcx")),
        ("call puts", "in the function called here", Some("call puts")),
        ("again: call again\n", "stack overflow", Some("call again")),
        ("mov $60, %eax; mov $3, %edi; syscall", "exited with status 3", None),
        ("call nowhere", "`nowhere` is not defined", Some("nowhere")),
    ] {
        let result = run_session(&format!("mov $5, %rbx\nmov $9, %rbx; {input}\nmov %rbx, %rdx\n"));
        assert_eq!(result.status, 1, "{result:?}");
        assert_eq!(result.stdout, "rbx = 5 (0x5)\nrdx = 5 (0x5)\n", "{input}");
        assert!(result.stderr.contains(message), "{result:?}");
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), expected_span);
    }
}

#[test]
fn runs_and_builds_files() {
    let intel = "entry:\n  mov rbx, 6\n  imul rax, rbx, 7\n  ret";
    assert_eq!(run_file(HELLO).expect_failure(7, ""), "hello; #42\n");
    assert_eq!(
        run_file(&format!("\u{feff}{}", HELLO.replace('\n', "\r\n"))).expect_failure(7, ""),
        "hello; #42\n"
    );
    assert_eq!(run_file(intel).expect_success(), "42\n");
    assert_eq!(run_file("main: mov $60, %eax\nmov $3, %edi\nsyscall\n").status, 3);
    assert_eq!(build_and_run(intel).expect_success(), "42\n");
    let executable = build_and_run(HELLO);
    assert_eq!((executable.status, &*executable.stdout), (7, "hello; #42\n"));
}

#[test]
fn reports_source_line_and_help_for_rejected_file() {
    let misspelled = run_file(&HELLO.replace("push", "shove"));
    assert_eq!(find_underlined_text(&misspelled.stderr).as_deref(), Some("shove %rbp"));
    misspelled.expect_failure(1, "error[assembler]");
    let absolute = run_file(&HELLO.replace("lea format(%rip)", "mov $format"));
    assert_eq!(find_underlined_text(&absolute.stderr).as_deref(), Some("format"));
    absolute.expect_failure(1, "lea format(%rip)");
    run_file("_start: ret\n").expect_failure(1, "neither `entry` nor `main`");
    run_file(&HELLO.replace(".text", "")).expect_failure(1, "put `.text`");
}

#[test]
fn runs_edited_assembly_in_session() {
    let home = TempHome::new().with_env("VISUAL", "sed -i 's/$7,/$8,/'");
    assert_eq!(home.run_cutaway(&["-q"], "var x = 6;\nx * 7\n:edit\nx\n").expect_success(), "42\n48\n6\n");
    let output = home.run_cutaway(&["-q", "--lang", "asm"], "mov $7, %rax\n:edit\n").expect_success();
    assert_eq!(output, "rax = 7 (0x7)\nrax = 8 (0x8)\n");
}

#[test]
fn keeps_edit_after_assembler_error() {
    let home = TempHome::new().with_env("VISUAL", "sed -i -e 's/slip/imulq/;t' -e 's/addq/slip/'");
    let result = home.run_cutaway(&["-q"], "6 + 7\n:edit\n:edit\n");
    assert_eq!((result.status, &*result.stdout), (1, "13\n42\n"));
    assert!(find_underlined_text(&result.stderr).unwrap().starts_with("slip"), "{result:?}");
}

/// Contains data in the text section, a macro, padding, and instructions that the compiler never emits.
const MIXED_PROGRAM: &str = r#".macro twice register
  add \register, \register
.endm
format: .string "hello %ld\n"
double:
	movl %edi, -4(%rsp)
	mov %rdi, %rax
	twice %rax
	twice %rax
	ret
main:
  push %rbp
  mov %rsp, %rbp
  mov $21, %edi
  call double
  .balign 16
  lea format(%rip), %rdi
  mov %rax, %rsi; xor %eax, %eax  # no floats
  call printf@PLT
  mov $2, %ecx
1: bswap %rdx
  loop 1b
  cmp $3, %rcx
  jl 2f
2: pop %rbp
  ret
"#;

#[test]
fn steps_explains_and_encodes_file() {
    let home = TempHome::new();
    let load = format!(":load {}", home.write_file("motley.s", MIXED_PROGRAM).display());
    let run_after_load = |command| {
        home.run_cutaway(&["--lang", "asm", "--views", "none", "-e", &load, "-e", command], "")
            .expect_success()
    };
    let get_response = |command| run_after_load(command).split_once(command).unwrap().1.to_owned();
    insta::assert_snapshot!([":explain", ":views bytes"].map(get_response).concat());
    let table = get_response(":step");
    let has_row = |words: &[&str]| table.lines().any(|row| words.iter().all(|word| row.contains(word)));
    assert!(has_row(&["double", "add \\register", "rax = 42"]), "{table}");
    assert!(has_row(&["double", "add \\register", "rax = 84"]), "{table}");
    assert!(has_row(&["main", "call printf", "prints \"hello 84\\n\""]), "{table}");
    assert!(has_row(&["jl 2f"]) && table.matches("bswap").count() == 2, "{table}");
}

#[test]
fn preserves_registers_when_stepping() {
    let output = run_session("mov $1, %rax\n:step inc %rax\nmov %rax, %rbx\n").expect_success();
    assert!(output.contains("inc %rax") && output.ends_with("rbx = 1 (0x1)\n"), "{output}");
}

#[test]
fn steps_shows_and_saves_edited_assembly() {
    let home = TempHome::new().with_env("VISUAL", "sed -i 's/$7,/$8,/'");
    let lesson = home.get_path("edited.md");
    let session = format!(
        "fun f(x: Int): Int {{ x * 7 }}\n:edit\n:views asm\n:show f\n:step f(2)\n:save {}\n:save a.mini\n",
        lesson.display()
    );
    let result = home.run_cutaway(&["--views", "none"], &session);
    assert!(!result.stdout.contains("$7,") && result.stdout.contains("=> 16"), "{result:?}");
    assert!(result.stderr.contains("it ran assembly from `:edit`"), "{result:?}");
    let checked = TempHome::new()
        .with_env("VISUAL", "false")
        .run_cutaway(&["check", lesson.to_str().unwrap()], "")
        .expect_success();
    assert!(checked.contains("match"), "{checked}");
}
