//! The views, hints and help are accurate, and show what the user requested.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway, run_quiet};
use std::process::Command;

fn show_ir(flags: &[&str], program: &str) -> String {
    run_cutaway(&[&["show", "-", "--views", "ir"], flags].concat(), program).expect_success()
}

#[test]
fn shows_spills_of_register_allocation() {
    let function = "fun mix(a: Int, b: Int, c: Int): Int { var p = a * b; var q = b * c; var r = c * a; p - q - r - a - b - c }";
    let show_allocation = |count| {
        run_quiet(&format!(":opt 1\n:regs {count}\n{function}\n:passes registers\n")).expect_success()
    };
    let (spilling, unspilled) = (show_allocation(3), show_allocation(14));
    assert!(spilling.contains(" + spilled to (%rsp): ") && spilling.contains(" + in %rax: "), "{spilling}");
    assert!(unspilled.contains("registers spilled nothing"), "{unspilled}");
}

#[test]
fn reports_why_pass_did_not_run() {
    let output =
        run_quiet(":opt 1\n1 + 2\n:passes hoist\n:passes cleanup\n:passes off copies\n:passes copies\n")
            .expect_success();
    for expected in ["hoist did not run; it runs from `:opt 2`", "cleanup did not change", "copies is off"] {
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn disables_constant_folding_and_propagation() {
    for level in ["-O1", "-O2"] {
        let program = "print_int(1 + 5); print_int(7 * 1); print_bool(2 < 3); var k = 10; print_int(read_int() * 1 + k)";
        let ir = show_ir(&[level, "--without", "constants"], program);
        for expected in
            ["Call(+, [1, 5]", "Call(*, [7, 1]", "Call(<, [2, 3]", "LoadIntConst(10, k)", "Call(+, [x11, k"]
        {
            assert!(ir.contains(expected), "no {expected} in:\n{ir}");
        }
        // The identity `x * 1 = x` belongs to algebraic simplification, which is still enabled.
        assert_eq!(ir.matches("Call(*").count(), 1, "{ir}");
        let ir = show_ir(&[level], program);
        assert!(ir.contains("[6]") && !ir.contains(", k"), "{ir}");
    }
}

#[test]
fn disables_copy_propagation() {
    let session = "fun f(a: Int): Int { var b = a; b + 1 }\n:passes f\n";
    for level in ["-O1", "-O2"] {
        let output = run_cutaway(&["-q", level, "--without", "copies"], session).expect_success();
        let (optimizer, allocator) = output.split_once("\nregisters").unwrap();
        assert!(!optimizer.contains("- Copy(a, b)") && allocator.contains("- Copy(a, b)"), "{output}");
    }
}

#[test]
fn omits_types_of_uninitialized_words_in_stepper() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["--views", "none", "--lang", "scheme"], 160, 50);
    terminal.press_keys(":step (cons 1 (cons 2 3))\r");
    terminal.wait_for_text("step 1 ·");
    let mut unwritten_counts = Vec::new();
    for number in 2..=15 {
        terminal.press_keys(" ");
        let title = format!("step {number} ·");
        let screen = terminal.wait_until(&title, |screen| {
            screen.contents().contains(&title) && screen.contents().contains("q leave")
        });
        for other_type in ["flonum", "symbol", "vector", "procedure", " object\n"] {
            assert!(!screen.contains(other_type), "{screen}");
        }
        unwritten_counts.push(screen.matches("unwritten").count());
    }
    unwritten_counts.dedup();
    assert_eq!(unwritten_counts, [2, 1, 0]);
}

#[test]
fn focuses_on_code_containing_name() {
    let home = TempHome::new();
    let statements: String =
        (0..40).map(|index| format!("var item{index} = read_int() + {};\n", 500 + index)).collect();
    home.write_file("long.mini", format!("fun long(): Int {{\n{statements}0 }}\n"));
    let mut terminal = Terminal::spawn_at_prompt(&home, &[], 80, 24);
    terminal.enter_line(":load long.mini");
    let screen = terminal.enter_line(":focus item31");
    assert!(screen.contains(", item31)") && screen.contains("movq"), "{screen}");
}

#[test]
fn confirms_view_setting_after_rejected_input() {
    let result = run_cutaway(&[], "1 + true\n:views ir,asm\n");
    assert!(result.stdout.ends_with("views: ir,asm\n"), "{result:#?}");
    assert!(
        result.stderr.contains("note: the last input has no later stages to show, because the type checker"),
        "{result:#?}"
    );
}

#[test]
fn wraps_help_between_words() {
    let overview = run_quiet(":help\n").expect_success();
    let names = overview.lines().filter_map(|row| row.strip_prefix(':')?.split(' ').next());
    let session: String = names.chain([""]).map(|name| format!(":help {name}\n")).collect();
    let show_help = |width| run_cutaway(&["-q", "--width", width], &session).expect_success();
    let unwrapped = show_help("1000");
    for width in ["40", "80"] {
        let wrapped = show_help(width);
        assert!(
            wrapped.lines().all(|row| row.chars().count() <= width.parse::<usize>().unwrap()),
            "{wrapped}"
        );
        assert!(wrapped.split_whitespace().eq(unwrapped.split_whitespace()), "{wrapped}");
    }
}

#[test]
fn builds_first_compiler_exercise_without_warnings() {
    let lesson = include_str!("../../history/04-first-compiler.md");
    let runtime = lesson.split_once("```c\n").unwrap().1.split_once("```").unwrap().0;
    let exercise = lesson.split_once("## To try").unwrap().1.split_once("\n2.").unwrap().0;
    let [syntax, export, stack_note, command] =
        exercise.split('`').skip(1).step_by(2).collect::<Vec<_>>()[..]
    else {
        panic!("the exercise has changed: {exercise}");
    };
    let home = TempHome::new();
    home.write_file("runtime.c", runtime);
    home.write_file("program.s", format!("{syntax}\n{export}\nentry: mov rax, 42\nret\n{stack_note}\n"));
    let output = Command::new("sh")
        .args(["-c", &format!("{command} && ./a.out")])
        .current_dir(home.get_path(""))
        .output()
        .unwrap();
    assert_eq!((&*output.stdout, &*String::from_utf8_lossy(&output.stderr)), (&b"42\n"[..], ""));
}

/// Following the hint must produce the correct quotient.
#[test]
fn suggests_sign_extension_for_operand_size() {
    let cases = [
        ("%cl", "%ax", "movsbq %al"),
        ("%r8w", "%dx:%ax", "movswq %ax"),
        ("%r8d", "%edx:%eax", "movslq %eax"),
        ("%rcx", "%rdx:%rax", "movq %rax"),
    ];
    for (divisor, dividend, widen_quotient) in cases {
        let run_division = |extension: &str| {
            let setup = "mov $-100, %rax; mov $1, %ecx; mov $1, %r8d; mov $99, %edx";
            let high_byte = if divisor == "%cl" { "mov $99, %ah" } else { "nop" };
            let input =
                format!("{setup}; {high_byte}; {extension}; idiv {divisor}; {widen_quotient}, %rbx\n");
            run_cutaway(&["-q", "--lang", "asm", "--width", "200"], &input)
        };
        let diagnostic = run_division("nop").stderr;
        let hint = diagnostic.split_once(&format!("the dividend is {dividend},")).expect(&diagnostic).1;
        let output = run_division(hint.split('`').nth(1).unwrap()).expect_success();
        assert!(output.contains("rbx = -100 "), "{output}");
    }
}
