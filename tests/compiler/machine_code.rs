//! The assembly syntaxes, executables, the bytes view and the calling convention, each checked with an external
//! tool.

use crate::common::programs::{self, LEVELS};
use crate::common::{RunResult, TempHome};
use std::fs;
use std::process::Command;

/// Runs `script` in `home`. In the script, `cutaway` is the binary and `$1`... are `arguments`.
fn run_shell(home: &TempHome, script: &str, arguments: &[&str]) -> RunResult {
    let script = format!("cutaway() {{ \"$0\" \"$@\"; }}; set -e; {script}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, crate::common::BINARY_PATH]).args(arguments).current_dir(home.get_path(""));
    command.output().unwrap().into()
}

/// Checks every test program at every level. `build_script` must compile the source `$1` at level `$2` to
/// `./program`, and write nothing to standard error.
fn check_programs(build_script: &str) {
    let home = TempHome::new();
    run_shell(&home, "cutaway runtime rt; cd rt; cc -c *.[cs]", &[]).expect_success();
    for (program, level) in
        programs::list_programs().iter().flat_map(|path| LEVELS.iter().map(move |level| (path, level)))
    {
        let (source, context) = (fs::read_to_string(program).unwrap(), format!("{program:?} {level}"));
        let built = run_shell(&home, build_script, &[program.to_str().unwrap(), level]);
        assert_eq!((built.status, &*built.stderr), (0, ""), "{context}");
        home.write_file("input", programs::join_annotations(&source, " reads: "));
        let result = run_shell(&home, "./program < input", &[]);
        let printed = match programs::find_annotations(&source, " fails: ").next() {
            None => result.expect_success(),
            Some((line, message)) => {
                assert!(result.stderr.contains(&format!("line {line}\n")), "{context}: {result:?}");
                result.expect_failure(1, message)
            }
        };
        assert_eq!(printed, programs::join_annotations(&source, " prints: "), "{context}");
    }
}

#[test]
fn builds_executables() {
    check_programs(r#"cutaway build "$1" $2 -o program"#);
}

#[test]
fn assembles_att_and_intel_to_same_code() {
    check_programs(
        r#"for syntax in att intel; do
             cutaway build -S "$1" $2 --syntax $syntax -o - > p.s; cc p.s rt/*.o -lm -o program
             objcopy -O binary -j .text program $syntax.bin
           done; cmp att.bin intel.bin"#,
    );
}

#[test]
#[ignore = "needs nasm"]
fn assembles_nasm_syntax() {
    check_programs(
        r#"cutaway build -S "$1" $2 --syntax nasm -o p.s; nasm -felf64 p.s; cc p.o rt/*.o -lm -o program"#,
    );
}

#[test]
#[ignore = "needs gdb"]
fn supports_source_stepping_in_gdb() {
    let home = TempHome::new();
    home.write_file(
        "a \"b.mini",
        "fun twice(n: Int): Int {\n  n * 2\n}\nvar x = twice(4);\nprint_int(x);\nx\n",
    );
    let script = "cutaway build -O0 a*.mini -o p; gdb -batch -ex 'break entry' -ex run -ex 'break 2' -ex continue -ex backtrace -ex 'next 3' ./p";
    let screen = run_shell(&home, script, &[]).expect_success();
    assert!(
        screen.contains("2\t  n * 2") && screen.contains("b.mini:4") && screen.contains("5\tprint_int(x);"),
        "{screen}"
    );
}

#[test]
fn matches_objdump_bytes() {
    let home = TempHome::new();
    for (program, level) in
        programs::list_programs().iter().flat_map(|path| LEVELS.iter().map(move |level| (path, level)))
    {
        let arguments = [program.to_str().unwrap(), level];
        let json =
            run_shell(&home, r#"cutaway show "$1" $2 --views bytes --json"#, &arguments).expect_success();
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let script = r#"cutaway build -S "$1" $2 -o p.s; cc -shared -nostdlib p.s -o p.so; objdump -dwz -j .text p.so"#;
        let dump = run_shell(&home, script, &arguments).expect_success();
        let parse_row = |offset: &str, rest: &str| {
            Some((usize::from_str_radix(offset.trim(), 16).ok()?, rest.split("  ").next()?.trim().to_owned()))
        };
        let rows: Vec<_> = dump.lines().filter_map(|line| line.split_once(":\t")).collect();
        // An alignment directive is one row of the bytes view, but objdump may list several no-ops for it.
        let is_padding = |rest: &str| rest.contains("nop") || rest.starts_with("66 90 ");
        let expected: Vec<_> = (rows.chunk_by(|a, b| is_padding(a.1) && is_padding(b.1)))
            .filter_map(|group| {
                let bytes = group.iter().filter_map(|(_, rest)| Some(rest.split('\t').next()?.trim()));
                parse_row(group[0].0, &bytes.collect::<Vec<_>>().join(" "))
            })
            .collect();
        let actual: Vec<_> = (json["views"][0]["lines"].as_array().unwrap().iter())
            .filter_map(|line| line["text"].as_str()?.split_once("  "))
            .filter_map(|(offset, rest)| parse_row(offset, rest).filter(|(_, bytes)| !bytes.is_empty()))
            .map(|(offset, bytes)| (offset + expected[0].0, bytes))
            .collect();
        assert!(!actual.is_empty() && actual == expected, "{program:?} {level}: {actual:?}\n{expected:?}");
    }
}

#[test]
fn invokes_cc_once_for_run_and_redraws() {
    for inputs in [":bytes\nprint_int(6 * 7)\n:bytes binary\n:show\n", "print_int(6 * 7)\n:bytes binary\n"] {
        let home = TempHome::new().with_env("CC", "sh -c 'echo >> calls; exec cc \"$@\"' cc");
        let screen = home.run_cutaway(&[], inputs).expect_success();
        assert!(
            screen.lines().any(|row| row.contains("pushq %rbp") && row.ends_with("01010101")),
            "{screen}"
        );
        assert_eq!(screen.lines().filter(|&row| row == "42").count(), 1);
        assert_eq!(fs::read_to_string(home.get_path("calls")).unwrap(), "\n");
    }
}

#[test]
fn aligns_stack_and_preserves_callee_saved_registers() {
    let home = TempHome::new();
    home.write_file("harness.s", include_str!("calling_convention.s"));
    home.write_file("register.c", "void cutaway_register(void) {}");
    for (count, level) in (1..=12).flat_map(|count| LEVELS.iter().map(move |level| (count, level))) {
        let join_indexed = |template: &str, separator| {
            (0..count).map(|n| template.replace('#', &n.to_string())).collect::<Vec<_>>().join(separator)
        };
        let (parameters, rotated, sum) =
            (join_indexed("a#: Int", ", "), join_indexed("a# - 1", ", "), join_indexed("a#", " * "));
        let function = format!(
            "fun f({parameters}): Int {{ print_int(a0); if a0 > 0 then f({rotated}) + {sum} else 0 }}"
        );
        home.write_file("p.mini", format!("{function} f({})", join_indexed("# + 5", ", ")));
        run_shell(&home, "cutaway build -S p.mini $1; cc p.s harness.s register.c -o p; ./p", &[level])
            .expect_success();
    }
}

#[test]
fn never_overwrites_user_files() {
    let home = TempHome::new();
    for name in ["p.mini", "old", "main.c"] {
        home.write_file(name, "1 + 2");
    }
    home.write_file("bad.mini", "1 +");
    run_shell(&home, "ln -s p.mini soft; ln p.mini hard; ln -s old alias", &[]).expect_success();
    for arguments in ["p.mini -o ./p.mini", "p.mini -o soft", "-S soft -o hard", "- -o p.mini < p.mini"] {
        run_shell(&home, &format!("cutaway build {arguments}"), &[]).expect_failure(2, "it is a source file");
    }
    run_shell(&home, "cutaway build bad.mini -o old", &[]).expect_failure(1, "parser");
    run_shell(&home, "export CC=false; cutaway build p.mini -o old", &[])
        .expect_failure(2, "C compiler failed");
    run_shell(&home, "cutaway runtime .", &[]).expect_failure(2, "main.c");
    assert_eq!(run_shell(&home, "cat p.mini old main.c", &[]).expect_success(), "1 + 2".repeat(3));
    assert_eq!(
        run_shell(&home, "cutaway build p.mini -o alias; test -L alias; ./old", &[]).expect_success(),
        "3\n"
    );
    let script = "mkfifo pipe; timeout 30 cat pipe & cutaway build -S -O0 p.mini -o pipe; wait; test -p pipe";
    assert!(run_shell(&home, script, &[]).expect_success().contains("  # Call(+, [x1, x2], x3)\n"));
}

#[test]
fn shows_padding_in_bytes_view() {
    let program = "fun f(n: Int) { while n > 0 do { print_int(n); n = n - 1; } }";
    let render_views = |flags: [&str; 2]| {
        crate::common::run_cutaway(&[flags[0], flags[1], "-e", program], "").expect_success()
    };
    assert!(!render_views(["-O1", "--views=asm,bytes"]).contains(".balign"));
    let (folded, with_bytes) =
        (render_views(["-O2", "--views=asm"]), render_views(["-O2", "--views=asm,bytes"]));
    assert!(folded.contains(".balign 32") && !folded.contains(".balign 16"), "{folded}");
    assert!(with_bytes.contains(".balign 16"), "{with_bytes}");
}

#[test]
fn shows_bytes_of_data_sections() {
    let show_bytes = |language, program| {
        crate::common::run_cutaway(&["show", "-", "--views=bytes", "--lang", language], program)
            .expect_success()
    };
    let handwritten = show_bytes("asm", ".data\nx: .quad 42\ns: .string \"hi\"\n.zero 100\n.text\nmain: nop");
    for bytes in ["2a 00 00 00 00 00 00 00", "68 69 00", "00 00 00 00 … 96 more", "90"] {
        assert!(handwritten.contains(bytes), "{bytes} is not in\n{handwritten}");
    }
    assert!(show_bytes("bob", "var x = 42\nprint x").contains("2a 00 00 00 00 00 00 00"));
}
