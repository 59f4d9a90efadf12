//! The `ir` language: what it accepts, its diagnostics, and its sessions. Round trips are in `random_programs/ir.rs`.

use crate::common::programs::LEVELS;
use crate::common::{RunResult, TempHome, find_underlined_text, run_cutaway};

fn run_on_file(subcommand: &str, program: &str, flags: &[&str]) -> RunResult {
    let home = TempHome::new();
    home.write_file("program.ir", program);
    home.run_cutaway(&[&[subcommand, "program.ir"], flags].concat(), "")
}

/// A fragment in the style of the course's listings: quoted callees, labels without colons, and blank lines.
const FRAGMENT: &str = "# The caller's values are in x1 and x2.

LoadIntConst(4, x3)
Call(\">\", [x1, x3], x4)   # Is it large?
CondJump(x4, L1, L2)
                          # Otherwise nothing happens.

L1
Call(\"-\", [x1, x2], x5)
Call(\"print_int\", [x5], x6)

L2
";

#[test]
fn shows_fragment_with_undefined_variables_as_parameters() {
    let shown = run_on_file("show", FRAGMENT, &[]).expect_success();
    assert!(
        shown.contains("entry(x1, x2):") && shown.contains("CFG") && !shown.contains("Tokens"),
        "{shown}"
    );
    for level in LEVELS {
        run_on_file("show", FRAGMENT, &[level, "--views=tokens,ast,types,cfg,ir,live,asm", "--passes"])
            .expect_success();
    }
}

#[test]
fn names_missing_values_of_fragment() {
    const MESSAGE: &str = "`x1` and `x2` have no values";
    for subcommand in ["run", "build", "compare"] {
        run_on_file(subcommand, FRAGMENT, &[]).expect_failure(1, MESSAGE);
    }
    let session = run_cutaway(&["--lang=ir", "-O1"], &format!("{FRAGMENT}\n:passes\n:step\n"));
    assert_eq!(session.stderr.matches(MESSAGE).count(), 2, "{session:?}");
    assert!(session.stdout.contains("CondJump(>, [x1, 4], L1, L2)"), "{session:?}");
}

#[test]
#[cfg(native)]
fn runs_programs_at_every_level() {
    #[rustfmt::skip]
    let cases = [
        // The format that a student's Python front end prints.
        ("main():\nLabel(start)\nLoadBoolConst(True, x1)\nCondJump(x1, Label(then), Label(end))\nLabel(then)\n\
          Copy(print_int, x2)\nCall(x2, [5], x3)\nCall(print_bool, [x1], x4)\nCall(print_int, [x4], x5)\nLabel(end)\nReturn(None)",
         "5\ntrue\n0\n"),
        // The phis of a block are parallel.
        ("L1:\na = phi(L0: 1, L1: b)\nb = phi(L0: 2, L1: a)\nn = phi(L0: 0, L1: m)\nm = n+1\nif m<4 goto L1\nprint_int(a)\nreturn b",
         "2\n1\n"),
        // Phis among repeated assignments.
        ("s = 0\nloop: i = phi(start: 0, loop: i)\ni = i + 1\ns = s + i\nif i < 4 goto loop\nreturn s", "10\n"),
        ("data g = 6\nx = global g; y = x*-7; z = y < 0; print_int(y); return z", "-42\ntrue\n"),
        ("x = f(1, 2, 3, 4, 5, 6, 7, 8); y = g(); print_int(y); return x\nf(a, b, c, d, e, f, g, h):\nr = h - g; return r\ng():\nreturn",
         "0\n1\n"),
        ("\u{feff}\tx = 2\r\n\ty = x << 4 # shift\r\n\treturn y\r\n", "32\n"),
    ];
    for (program, expected) in cases {
        for level in LEVELS {
            assert_eq!(
                run_on_file("run", program, &[level]).expect_success(),
                expected,
                "{level}\n{program}"
            );
        }
    }
}

#[test]
#[cfg(native)]
fn builds_executable_that_prints_result() {
    let home = TempHome::new();
    home.write_file("product.ir", "x = 6 * 7\nreturn x\n");
    home.run_cutaway(&["build", "product.ir"], "").expect_success();
    assert_eq!(std::process::Command::new(home.get_path("product")).output().unwrap().stdout, b"42\n");
}

#[test]
fn rejects_invalid_ir_with_caret() {
    #[rustfmt::skip]
    let cases = [
        ("x = 1 @ 2", "unexpected character `@`", "@"),
        ("x = a + b + c", "expected the end of the line", "+"),
        ("Cal(f, [x], y)", "did you mean `Call`?", "Cal"),
        ("LoadIntConst(true, x)", "write it like `LoadIntConst(10, x1)`", "LoadIntConst(true, x)"),
        ("Copy(1, 2)", "`2` is not a variable", "2"),
        ("x = 9223372036854775808", "does not fit a signed 64-bit integer", "9223372036854775808"),
        ("goto L2\nL1:", "`entry` has no label `L2`", "L2"),
        ("L1:\nL1:", "the label `L1` is defined twice", "L1"),
        ("print_it(1)", "did you mean `print_int`?", "print_it"),
        ("entry()", "cannot be called", "entry"),
        ("f():\nf():", "the function `f` is defined twice", "f"),
        ("trap oops", "there is no run-time error `oops`", "oops"),
        ("Call(+, [1], x)", "`+` takes 2 operands, not 1", "Call(+, [1], x)"),
        ("f(1, 2)\nf(a):", "`f` takes 1 argument, not 2", "f(1, 2)"),
        ("Load(length, [a, i], x)", "takes 1 operand, not 2", "Load(length, [a, i], x)"),
        ("x = a << n", "`n` must be a constant shift count", "x = a << n"),
        ("x = 1.5\ny = x + 1", "`x` must be a word, not a float", "y = x + 1"),
        ("y = x +. 1.5", "`x` must be a float", "y = x +. 1.5"),
        ("x = a.length\ny = a.car", "needs the C calling convention", "x = a.length"),
        ("f():\nreturn x", "`x` is never defined", "return x"),
        ("y = x\nx = 1", "`x` is used before it is defined", "y = x"),
        ("if c goto L1\nx = 1\nL1:\nreturn x", "does not dominate this use", "return x"),
        ("if c goto L1 else L2\nL1:\nL2:\nx = phi(L1: 1)", "one input for each predecessor: L0, L1", "x = phi(L1: 1)"),
        ("L1:\ny = 1\nx = phi(L0: 1)", "must come before the other instructions", "x = phi(L0: 1)"),
    ];
    for (program, message, underlined) in cases {
        let result = run_on_file("show", program, &["--views=none"]);
        assert_eq!(
            find_underlined_text(&result.stderr).as_deref(),
            Some(underlined),
            "{program}\n{}",
            result.stderr
        );
        result.expect_failure(1, message);
    }
}

#[test]
fn optimizes_tagged_ir_but_does_not_run_it() {
    let program = "f(p):\ncheck p tag 1 else wrong_type\ncheck p tag 1 else wrong_type\nx = p.car\nreturn x";
    let shown = run_on_file("show", program, &["-O1"]).expect_success();
    assert!(shown.matches("wrong_type").count() == 1 && shown.contains("is not compiled"), "{shown}");
    run_on_file("run", program, &[]).expect_failure(1, "can be shown and optimised, but not run");
}

#[test]
#[cfg(native)]
fn keeps_functions_and_globals_between_inputs() {
    let inputs = "inner():\nreturn 1\n\nouter():\nx = inner()\nreturn x\n\n\
                  x = outer(); global g = x; return x\n\ninner():\nreturn 2\n\n\
                  x = outer(); y = global g; z = x + y; return z\n\ninner():\nreturn 9\n\n:undo\nx = outer(); return x\n\n:vars\n";
    let output = run_cutaway(&["-q", "--lang=ir"], inputs).expect_success();
    assert_eq!(output, "1\n3\n2\ninner : function()\nouter : function()\ng : global = 1\n");
}

#[test]
#[cfg(native)]
fn steps_through_input() {
    let output = run_cutaway(&["--lang=ir", "--views=none"], "x = 6 * 7\nreturn x\n:step\n").expect_success();
    assert!(output.contains("=> 42") && output.contains("imul"), "{output}");
}

#[test]
fn switches_default_views_with_language() {
    let output = run_cutaway(&["-q"], ":lang ir\n:views\n:lang mini\n:views\n:views ast\n:lang ir\n:views\n");
    let output = output.expect_success();
    assert_eq!(
        output.lines().map(|line| line.contains("cfg")).collect::<Vec<_>>(),
        [true, false, false],
        "{output}"
    );
}
