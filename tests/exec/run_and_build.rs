//! `cutaway run` and the executable of `cutaway build` agree in output, status and signals.
#![cfg(native)]

use crate::common::{BINARY_PATH, TempHome};
use nix::sys::signal::Signal;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

#[derive(Debug, PartialEq)]
enum Termination {
    Exited(i32),
    Signaled(Signal),
}

impl From<ExitStatus> for Termination {
    fn from(status: ExitStatus) -> Termination {
        status.code().map_or_else(
            || Termination::Signaled(status.signal().unwrap().try_into().unwrap()),
            Termination::Exited,
        )
    }
}

/// Runs `script` in bash with `"$@"` set to each command that runs `file`, and asserts that all have the `expected`
/// output and termination.
#[track_caller]
fn check_script(home: &TempHome, file: &str, flags: &[&str], script: &str, expected: (&str, Termination)) {
    home.run_cutaway(&[&["build", file, "-o", "built"], flags].concat(), "").expect_success();
    let mut commands = vec![vec!["./built"], [&[BINARY_PATH, "run", file], flags].concat()];
    if !file.ends_with(".s") {
        commands.push([&[BINARY_PATH, "run", file, "--engine", "interp"], flags].concat());
    }
    for command in commands {
        let mut shell = Command::new("bash");
        shell
            .args(["-c", &format!("ulimit -c 0; {script}"), "bash"])
            .args(&command)
            .current_dir(home.get_path(""));
        let output = shell.env("XDG_CONFIG_HOME", home.get_path("config")).output().unwrap();
        let (stdout, termination) =
            (String::from_utf8_lossy(&output.stdout), Termination::from(output.status));
        assert_eq!((&*stdout, &termination), (expected.0, &expected.1), "{command:?}: {output:?}");
    }
}

#[track_caller]
fn check_program(file: &str, source: &str, expected: (&str, Termination)) {
    let home = TempHome::new();
    home.write_file(file, source);
    check_script(&home, file, &[], r#"exec "$@""#, expected);
}

fn format_main(body: &str) -> String {
    format!("main: push %rbx\n{body}\npop %rbx\nret\nfirst: .asciz \"first\"\nsecond: .ascii \"second\\n\"\n")
}

#[test]
fn links_assembly_with_c_library() {
    let cases = [
        ("mov $9, %eax", "", 9),
        ("xorps %xmm0, %xmm0; call cos@PLT; cvttsd2si %xmm0, %eax", "", 1),
        (
            "lea 1f(%rip), %rdi; call atexit@PLT; jmp 2f; 1: lea first(%rip), %rdi; jmp puts@PLT; 2:",
            "first\n",
            0,
        ),
        (
            "lea first(%rip), %rdi; call puts@PLT; lea second(%rip), %rsi; mov $1, %edi; mov $7, %edx; call write@PLT",
            "first\nsecond\n",
            7,
        ),
        ("lea first(%rip), %rdi; call puts@PLT; mov $4, %edi; mov $60, %eax; syscall", "first\n", 4),
        ("mov $1, %edi; call dup@PLT", "", 3),
        ("mov $65, %edi; call print_char@PLT; mov $100000, %edi; call usleep@PLT", "A", 0),
        (
            "call fork@PLT; test %eax, %eax; mov $5, %eax; jz 1f; mov %rsp, %rdi; call wait@PLT; movzbl 1(%rsp), %eax; inc %eax; 1:",
            "",
            6,
        ),
    ];
    for (body, output, status) in cases {
        check_program("main.s", &format_main(body), (output, Termination::Exited(status)));
    }
}

#[test]
fn passes_environment_to_main() {
    let home = TempHome::new();
    home.write_file("main.s", format_main("mov (%rdx), %rdi; call puts@PLT; xor %eax, %eax"));
    let script = r#"exec env -i FIRST=1 "PATH=$PATH" "XDG_CONFIG_HOME=$XDG_CONFIG_HOME" "$@""#;
    check_script(&home, "main.s", &[], script, ("FIRST=1\n", Termination::Exited(0)));
}

#[test]
fn terminates_on_fatal_signal() {
    check_program("main.s", &format_main("call abort@PLT"), ("", Termination::Signaled(Signal::SIGABRT)));
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGALRM] {
        let source = format!("(display 1) (foreign-call \"raise\" {}) (display 2)", signal as i32);
        check_program("raise.scm", &source, ("1", Termination::Signaled(signal)));
    }
}

#[test]
fn keeps_inherited_sigint_ignored() {
    let home = TempHome::new();
    home.write_file("raise.scm", "(foreign-call \"raise\" 2)");
    check_script(&home, "raise.scm", &[], r#"trap '' INT; exec "$@""#, ("0\n", Termination::Exited(0)));
}

#[test]
fn handles_write_errors_and_sigint_on_every_engine() {
    let home = TempHome::new();
    home.write_file("flood.mini", "while true do { print_int(1); }");
    let check_engines = |script, expected| check_script(&home, "flood.mini", &[], script, expected);
    check_engines(
        r#""$@" 2>&1 > /dev/full | grep -c "No space left"; exit "${PIPESTATUS[0]}""#,
        ("1\n", Termination::Exited(1)),
    );
    check_engines(
        r#"ulimit -f 4096; "$@" 2>&1 > big | grep -c "too large"; exit "${PIPESTATUS[0]}""#,
        ("1\n", Termination::Exited(1)),
    );
    check_engines(r#"exec "$@" > >(head -n 1)"#, ("1\n", Termination::Signaled(Signal::SIGPIPE)));
    check_engines(
        r#"exec "$@" > >(read -r; kill -INT $$; cat > /dev/null)"#,
        ("", Termination::Signaled(Signal::SIGINT)),
    );
}

#[test]
fn converts_foreign_results_by_declared_type() {
    let home = TempHome::new();
    let helpers = "#include <stdint.h>
        typedef int score;
        static const char *brace = \"\\\"}\";
        score negate(int x) { return -x; }
        __attribute__((noinline)) int8_t narrow(long x) { return x; }
        unsigned
        wrap(void) { return -1; }
        long wide(void) { return 4294967295; }
        _Bool is_brace(void) { return brace[1] == '}'; }
        long rand(void) { return 1L << 40; }
        double halve(long x) { return x / 2.0; }";
    home.write_file("helpers.c", helpers);
    let program = r#"(define (rejects? name) (guard (error (#t #t)) (foreign-call name 1) #f))
        (list (negative? (foreign-call "strcmp" "x" "y")) (foreign-call "open" "absent" 0) (foreign-call "atoi" "-7")
              (foreign-call "atol" "4294967295") (foreign-call "system" "exit 2") (foreign-call "negate" 5)
              (foreign-call "narrow" 511) (foreign-call "wrap") (foreign-call "wide") (foreign-call "is_brace")
              (foreign-call "rand") (rejects? "sqrt") (rejects? "halve"))"#;
    home.write_file("calls.scm", program);
    let expected = "(#t -1 -7 4294967295 512 -5 -1 4294967295 4294967295 1 1099511627776 #t #t)\n";
    check_script(
        &home,
        "calls.scm",
        &["--link", "helpers.c"],
        r#"exec "$@""#,
        (expected, Termination::Exited(0)),
    );
}

#[test]
fn flushes_c_streams_at_exit() {
    let home = TempHome::new();
    home.write_file("note.scm", r#"(foreign-call "atoi" "0") (define file (foreign-call "fopen" "note" "w")) (foreign-call "fputs" "kept" file) 1"#);
    check_script(&home, "note.scm", &[], r#""$@"; cat note"#, ("1\nkept", Termination::Exited(0)));
}

#[test]
fn ignores_runtime_symbol_names_in_identifiers_when_choosing_link_flags() {
    let home = TempHome::new();
    let get_commands = |name: &str| {
        home.write_file("program.mini", format!("fun {name}(): Int {{ 1 }}\n{name}()\n"));
        [&["run", "program.mini"][..], &["build", "program.mini", "-o", "program"]]
            .map(|arguments| home.run_cutaway(&[arguments, &["-O0", "--verbose"]].concat(), "").stderr)
    };
    for name in ["cutaway_register_lines", "cutaway_register_scheme"] {
        for command in get_commands(name) {
            assert!(command.contains(" -o "), "{command}");
            assert!(!command.contains("-Bsymbolic") && !command.contains(" -lm"), "{command}");
        }
    }
}

#[test]
fn links_the_scheme_runtime_with_a_file_of_generated_assembly() {
    let home = TempHome::new();
    home.write_file("list.scm", "(display (list 1 2))");
    home.run_cutaway(&["build", "-S", "list.scm"], "").expect_success();
    home.run_cutaway(&["build", "list.s", "-o", "list"], "").expect_success();
}
