//! A speculative run, which the user did not request, modifies no file and spawns no process.
#![cfg(native)]

use crate::common::TempHome;
use crate::common::running_process::{Process, RunningProcess};
use crate::common::terminal::Terminal;

const FILE_HELPERS: &str = "(define (put name text) (with-output-to-file name (lambda () (display text))))
(define (get name) (with-input-from-file name read-line))
";

fn format_lesson(inputs: &[&str]) -> String {
    let inputs = FILE_HELPERS.lines().chain(inputs.iter().copied());
    let transcript: String = inputs.map(|input| format!("scheme> {input}\n")).collect();
    format!("```cutaway\nscheme> :views none\n{transcript}```\n")
}

fn kill_every_worker(session: &RunningProcess) {
    let worker = session.find_worker();
    session.get_process().find_live_descendants("cutaway-copy").into_iter().for_each(Process::kill);
    worker.kill();
}

#[test]
fn isolates_file_writes_of_export_and_compare() {
    let home = TempHome::new();
    home.write_file("tally", "7");
    home.write_file("victim", "kept");
    let program = r#"(put "tally" (* 6 (string->number (get "./tally")))) (put "new" "x") (delete-file "victim")
        (write (list 'seen (get "tally") (file-exists? "new") (file-exists? "victim")))"#;
    home.write_file("files.scm", [FILE_HELPERS, program].concat());
    assert!(
        home.run_cutaway(&["compare", "files.scm"], "").expect_success().contains(r#"(seen "42" #t #f)"#)
    );
    home.run_cutaway(&["export", "files.scm"], "").expect_success();
    assert_eq!((home.read_file("tally"), home.read_file("victim")), ("7".into(), "kept".into()));
    assert!(!home.get_path("new").exists() && home.list_temp_files().is_empty());
}

#[test]
fn matches_file_system_results_and_errors_in_overlay() {
    let program = r#"
        (define-syntax try (syntax-rules () ((_ form ...)
          (begin (begin (write (guard (error (#t (error-object-message error))) form)) (newline)) ...))))
        (try (put "missing/file" 1) (put "directory" 1) (put "plain/file" 1) (put "" 1) (get "absent")
             (delete-file "absent") (delete-file "directory") (put "/dev/null" 1)
             (put "link" "through") (get "plain") (delete-file "link") (get "plain") (file-exists? "link")
             (put "directory/../plain" "again") (get "plain") (delete-file "plain") (delete-file "plain") (get "plain")
             (put "plain" "back") (get "plain") (put "code.scm" "(define loaded 5)") (load (string-append "code" ".scm")) loaded
             (do ((index 0 (+ index 1))) ((= index 1500) (get "1499")) (put (number->string index) index)))"#;
    let home = TempHome::new();
    home.write_file("plain", "old");
    home.write_file("directory/inner", "");
    std::os::unix::fs::symlink("plain", home.get_path("link")).unwrap();
    home.write_file("attempts.scm", [FILE_HELPERS, program].concat());
    home.write_file("lesson.md", "```cutaway quiet\nscheme> :load attempts.scm\n```\n");
    home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
    assert_eq!(home.read_file("link"), "old");
    let real_output = home.run_cutaway(&["run", "attempts.scm"], "").expect_success();
    assert!(real_output.contains("Is a directory") && real_output.ends_with("\"1499\"\n"), "{real_output}");
    let lesson = home.read_file("lesson.md");
    assert!(lesson.contains(&real_output), "expected\n{real_output}\nin\n{lesson}");
}

#[test]
fn isolates_file_and_port_writes_when_stepping() {
    let home = TempHome::new();
    let inputs = r#"(define log (open-output-file "log"))
(write-string "once" log)
:step
(put "data" "real")
:step (begin (put "data" "stepped") (write-string "twice" log) (flush-output-port log) (list (get "data") (get "log")))
(write-string "!" log)
"#;
    let output =
        home.run_cutaway(&["-q", "--lang", "scheme"], [FILE_HELPERS, inputs].concat()).expect_success();
    assert!(output.contains(r#"("stepped" "oncetwice")"#), "{output}");
    assert_eq!((home.read_file("log"), home.read_file("data")), ("once!".into(), "real".into()));
}

#[test]
fn shares_overlay_between_lesson_inputs() {
    let home = TempHome::new();
    home.write_file("stale.scm", "(define version 'stale)");
    let inputs = [
        r#"(begin (put "stale.scm" "(define version 'fresh)") (put "sum.mini" "20 + 22") (car 0))"#,
        r#"(begin (load "stale.scm") version)"#,
        r#"(load "stale.scm")"#,
        "(list version)",
        ":lang mini",
    ];
    home.write_file("lesson.md", format_lesson(&inputs).replace("mini\n", "mini\nmini> :load sum.mini\n"));
    home.run_cutaway(&["check", "--update", "lesson.md"], "").expect_success();
    let lesson = home.read_file("lesson.md");
    assert!(
        ["=> fresh", "=> (fresh)", "=> 42 : Int"].iter().all(|expected| lesson.contains(expected)),
        "{lesson}"
    );
    home.run_cutaway(&["export", "lesson.md"], "").expect_success();
    assert!(home.read_file("stale.scm").contains("stale") && !home.get_path("sum.mini").exists());
}

#[test]
fn stops_c_calls_before_side_effects() {
    let home = TempHome::new();
    home.write_file("victim", "kept");
    home.write_file(
        "helper.c",
        "#include <stdio.h>\nint clobber(void) { return !fopen(\"victim\", \"w\"); }",
    );
    let cases = [
        (r#"(foreign-call "system" "echo lost > victim")"#, "would start a process"),
        (r#"(foreign-call "fork")"#, "would start a process"),
        (r#"(foreign-call "unlink" "victim")"#, "would delete a file"),
        (r#"(foreign-call "rename" "victim" "other")"#, "would change a file"),
        (r#"(foreign-call "truncate" "victim" 0)"#, "would change a file"),
        (r#"(foreign-call "clobber")"#, "opening `victim` for writing"),
        (r#"(open-output-file "/dev/zero")"#, "not a regular file"),
    ];
    for (call, reason) in cases {
        let result = home
            .run_cutaway(&["-q", "--lang", "scheme", "--link", "helper.c"], format!(":step {call}\n(+ 1 2)"));
        let output = result.stdout + &result.stderr;
        assert!(output.contains(reason) && output.contains("\n3\n"), "{call}: {output}");
        assert_eq!(crate::common::find_underlined_text(&output).as_deref(), Some(call));
        home.write_file("call.scm", call);
        home.run_cutaway(&["compare", "call.scm", "--link", "helper.c"], "").expect_failure(1, reason);
    }
    assert_eq!(home.read_file("victim"), "kept");
}

#[test]
fn allows_c_calls_without_side_effects() {
    let home = TempHome::new();
    let program = r#"(foreign-call "puts" "said") (foreign-call "usleep" 10)
        (write (list (foreign-call "strlen" "four") (< 2 (foreign-call "open" "/dev/null" 1))))
        (with-output-to-file "/dev/stdout" (lambda () (display "direct")))"#;
    home.write_file("harmless.scm", program);
    let output = home.run_cutaway(&["compare", "harmless.scm"], "").expect_success();
    assert!(["said", "(4 #t)", "direct"].iter().all(|text| output.contains(text)), "{output}");
}

#[test]
fn stops_assembly_at_writing_system_call() {
    let home = TempHome::new();
    home.write_file("victim", "kept");
    let program = "main: lea name(%rip), %rsi; mov $1, %edi; mov $6, %edx; mov $1, %eax; syscall
        lea name(%rip), %rdi; mov $01001, %esi; mov $2, %eax
        syscall # opens
        ret
        name: .asciz \"victim\"";
    home.write_file("writer.s", program);
    home.run_cutaway(&["export", "writer.s"], "");
    assert!(home.read_file("writer.html").contains("opening `victim` for writing"));
    assert_eq!(home.read_file("victim"), "kept");

    let result = home.run_cutaway(&["-q", "--lang", "asm"], ":load writer.s\n");
    assert!(result.expect_success().starts_with("victim") && home.read_file("victim").is_empty());
    home.write_file("victim", "kept");
    home.write_file(
        "lesson.md",
        "```cutaway quiet\nasm> :load writer.s\nrecorded\nasm> mov $60, %eax; mov $3, %edi; syscall\n```\n",
    );
    let result = home.run_cutaway(&["check", "--update", "lesson.md"], "");
    assert!(result.stderr.contains("lesson.md:2") && result.stderr.contains("not checked"), "{result:#?}");
    let lesson = home.read_file("lesson.md");
    assert!(lesson.contains("recorded") && lesson.contains("exited with status 3"), "{lesson}");
    assert_eq!(home.read_file("victim"), "kept");
}

#[test]
fn replays_session_without_repeating_side_effects() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &["-q", "--lang", "scheme"]);
    session.send_line(FILE_HELPERS);
    session.send_line(
        r#"(put "answers" "blank") (define log (open-output-file "log")) (write-string "one" log)"#,
    );
    session.send_line(r#"(define status (foreign-call "system" "printf x >> launches"))"#);
    assert_eq!(session.send_and_read_line("(define later 5) later"), "5");
    home.write_file("answers", "edited");
    kill_every_worker(&session);
    assert_eq!(
        session.send_and_read_line(r#"(write-string "two" log) (list later (get "answers"))"#),
        r#"(5 "edited")"#
    );
    assert_eq!(session.send_and_read_line(r#"(foreign-call "system" "printf y >> launches")"#), "0");
    let result = session.wait_for_exit();
    assert!(result.stderr.contains("restored without `(define status"), "{result:#?}");
    assert_eq!((home.read_file("log"), home.read_file("launches")), ("onetwo".into(), "xy".into()));
}

#[test]
fn writes_files_in_demo_only_for_visible_inputs() {
    let home = TempHome::new();
    let first = format_lesson(&[r#"(put "answers" "blank")"#]);
    let second = "# Skipped\n\n```cutaway\nscheme> (put \"skipped\" \"unseen\")\n```\n";
    let third = "# Last\n\n```cutaway\nscheme> (list (get \"answers\") (get \"skipped\"))\n```\n";
    home.write_file("lesson.md", [&first, second, third].join("\n"));
    let mut terminal = Terminal::spawn(&home, &["demo", "lesson.md"], 100, 24);
    terminal.wait_for_text("1/");
    terminal.press_keys(&" ".repeat(7));
    terminal.wait_for_text("8/");
    assert_eq!(home.read_file("answers"), "blank");
    home.write_file("answers", "edited");
    terminal.resize(50, 20);
    terminal.wait_for_text("space goes on · q leaves");
    terminal.press_keys("]]  ");
    terminal.wait_for_text(r#"=> ("edited" "unseen")"#);
    assert!(home.read_file("answers") == "edited" && !home.get_path("skipped").exists());
}
