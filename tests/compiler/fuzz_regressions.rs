//! Minimized regression tests for the bugs that fuzzing found.
#![cfg(native)]

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway};

#[test]
fn rejects_huge_exact_exponent() {
    let input = r##"(string->number "#e1e35292150460676")
(string->number "#e1e-100001")
(= (string->number "#e1e100000") (expt 10 100000))
(guard (error (#t (read-error? error))) (read (open-input-string "#e1e99999999")))"##;
    assert_eq!(run_cutaway(&["-q", "--lang", "scheme"], input).expect_success(), "#f\n#f\n#t\n#t\n");
}

#[test]
fn preserves_fence_indentation_on_update() {
    for (lesson, updated) in [
        ("```cutaway quiet\nmini> 1\n ```\n", "```cutaway quiet\nmini> 1\n1\n ```\n"),
        ("  ```cutaway quiet\n  mini> 1\n```\n", "  ```cutaway quiet\n  mini> 1\n  1\n```\n"),
        ("```cutaway quiet\nmini> 1\n```  \n", "```cutaway quiet\nmini> 1\n1\n```  \n"),
        (">```cutaway quiet\n>mini> 1\n>```\n", ">```cutaway quiet\n>mini> 1\n> 1\n>```\n"),
        ("1. ```cutaway quiet\n   mini> 1\n    ```\n", "1. ```cutaway quiet\n   mini> 1\n   1\n    ```\n"),
    ] {
        let home = TempHome::new();
        let path = home.write_file("lesson.md", lesson);
        home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
        assert_eq!(std::fs::read_to_string(path).unwrap(), updated);
        home.run_cutaway(&["check", "lesson.md"], "").expect_success();
    }
}

#[test]
fn stacks_panes_on_narrow_screen() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["--views", "all"], 18, 40);
    terminal.enter_line(":layout columns");
    let screen = terminal.enter_line("1");
    assert!(screen.contains("=> 1 : Int"), "{screen}");
}

#[test]
fn rejects_cyclic_code_in_eval() {
    for (form, expected) in [
        ("#0=(list (car #0#))", "refused"),
        ("#0=(begin #0#)", "refused"),
        ("(lambda () #0=(begin #0#))", "refused"),
        ("(let #0=((x 1) . #0#) x)", "refused"),
        ("(cadr '#0=(1 . #0#))", "1"),
        ("(vector-length #0=#(#0#))", "1"),
    ] {
        let input = format!("(guard (error (#t 'refused)) (eval (read (open-input-string {form:?}))))");
        assert_eq!(
            run_cutaway(&["-q", "--lang", "scheme"], &input).expect_success().trim_end(),
            expected,
            "{form}"
        );
    }
}
