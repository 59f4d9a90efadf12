//! Write failures: the error names the cause, no file is corrupted, and the session continues.
//! `RLIMIT_FSIZE` simulates a full disk. It needs no privileges, and can be removed again.
#![cfg(native)]

use crate::common::running_process::{Process, RunningProcess};
use crate::common::terminal::Terminal;
use crate::common::{BINARY_PATH, RunResult, TempHome};
use std::fs::{self, File};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;

const FILE_TOO_LARGE: &str = "File too large";
const HISTORY_PATH: &str = "state/cutaway/history";
const STALE_LESSON: &str = "```cutaway\nmini> :layout\nstale\n```\n";

fn count_partial_files(home: &TempHome) -> usize {
    let names = fs::read_dir(home.get_path("")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".cutaway")).count()
}

#[test]
fn recovers_from_full_temp_directory() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn_with_merged_stderr(&home, &["-q"]);
    assert_eq!(session.send_and_read_line("var x = 1\nx"), "1");
    // The first limit is too small for the assembly file, and the second for the object file.
    for bytes in [10, 4000] {
        session.get_process().set_file_size_limit(Some(bytes));
        let error = session.send_and_read_line("x = 50");
        assert!(error.contains("cannot write temporary files") && error.contains(FILE_TOO_LARGE), "{error}");
        assert!(session.read_line().contains("TMPDIR") && session.read_line().contains("interp"));
        assert!(home.list_temp_files().is_empty());
    }
    session.get_process().set_file_size_limit(None);
    assert_eq!(session.send_and_read_line("x"), "1");
}

#[test]
fn preserves_file_when_save_or_export_fails() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn_with_merged_stderr(&home, &["-q"]);
    for (command, file) in [(":save --force", "a.md"), (":save --force", "a.mini"), (":export", "a.html")] {
        assert_eq!(session.send_and_read_line(&format!("var x = 1\n{command} {file}\n31337 + x")), "31338");
        fs::set_permissions(home.get_path(file), PermissionsExt::from_mode(0o600)).unwrap();
        let old_contents = home.read_file(file);
        session.get_process().set_file_size_limit(Some(10));
        let error = session.send_and_read_line(&format!("{command} {file}"));
        assert!(error.contains("cannot write") && error.contains(FILE_TOO_LARGE), "{error}");
        assert_eq!((home.read_file(file), count_partial_files(&home)), (old_contents.clone(), 0));

        session.get_process().set_file_size_limit(None);
        session.send_line(&format!("{command} {file}\n:layout"));
        let mut lines = std::iter::repeat_with(|| session.read_line());
        assert_eq!(lines.find(|line| !line.starts_with("help:")).unwrap(), "layout: auto");
        assert!(home.read_file(file).len() > old_contents.len());
        assert_eq!(fs::metadata(home.get_path(file)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn preserves_file_when_subcommand_fails() {
    let home = TempHome::new();
    home.write_file("a.mini", "1 + 2");
    for arguments in
        ["build a.mini -o", "build -S a.mini -o", "export a.mini --views ast -o", "check --update"]
    {
        home.write_file("old", STALE_LESSON);
        let mut command = home.build_command(&[arguments.split(' ').collect(), vec!["old"]].concat());
        // SAFETY: the closure makes one system call and does not allocate, so it can run between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                Process(0).set_file_size_limit(Some(20));
                Ok(())
            })
        };
        RunResult::from(command.output().unwrap()).expect_failure(2, FILE_TOO_LARGE);
        assert_eq!((home.read_file("old").as_str(), count_partial_files(&home)), (STALE_LESSON, 0));
    }
}

#[test]
fn appends_pending_history_when_space_returns() {
    let home = TempHome::new();
    let old_contents = format!("#V2\n{}", (0..2000).map(|n| format!("{n}\n")).collect::<String>());
    home.write_file(HISTORY_PATH, &old_contents);
    let mut terminal = Terminal::spawn_at_prompt(&home, &["-q"], 200, 24);
    for (bytes, input) in [(old_contents.len() as u64 + 3, ":layout"), (100, ":theme")] {
        Process(terminal.get_process_id()).set_file_size_limit(Some(bytes));
        assert_eq!(terminal.enter_line(input).matches(FILE_TOO_LARGE).count(), 1);
        assert_eq!(home.read_file(HISTORY_PATH), old_contents);
    }
    Process(terminal.get_process_id()).set_file_size_limit(None);
    terminal.enter_line(":regs");
    assert_eq!(home.read_file(HISTORY_PATH), old_contents + ":layout\n:theme\n:regs\n");
}

#[test]
fn keeps_prompt_running_when_stdout_is_full() {
    let home = TempHome::new();
    let script = r#"exec "$0" -q --engine interp > log"#;
    let mut terminal = Terminal::spawn_program("sh", &home, &["-c", script, BINARY_PATH], 200, 24);
    terminal.wait_for_prompt();
    terminal.enter_line("var x = 31337");
    Process(terminal.get_process_id()).set_file_size_limit(Some(0));
    assert!(terminal.enter_line("x + 1").contains("output is lost until there is free disk space"));
    Process(terminal.get_process_id()).set_file_size_limit(None);
    terminal.enter_line("x");
    assert!(home.read_file("log").ends_with("31337\n"));
}

#[test]
fn reports_full_stdout_and_ignores_closed_stdout() {
    let home = TempHome::new();
    home.write_file("a.mini", "1 + 2");
    home.write_file("a.scm", "(display 1)");
    home.write_file("a.md", STALE_LESSON);
    let commands = "-e 1, -q -e print_int(1), run a.mini, run a.scm, run --engine interp a.mini, show a.mini, \
        show --json a.mini, build a.mini -o -, build -S a.mini -o -, compare a.mini, demo tour, demo --list, \
        check a.md, export a.mini -o -, completions bash, manual";
    for line in commands.split(", ") {
        let build_command = || home.build_command(&line.split(' ').collect::<Vec<_>>());
        let full =
            RunResult::from(build_command().stdout(File::create("/dev/full").unwrap()).output().unwrap());
        assert!(full.status > 0 && full.stderr.contains("No space left"), "{line}: {full:#?}");

        // Unlike closing a pipe, `shutdown` also affects the descriptors that the forks of other tests have
        // inherited.
        let (writer, reader) = UnixStream::pair().unwrap();
        reader.shutdown(Shutdown::Both).unwrap();
        let mut child = build_command().stdout(OwnedFd::from(writer)).spawn().unwrap();
        drop(child.stdin.take());
        let closed = RunResult::from(child.wait_with_output().unwrap());
        // Like an executable, `run` is terminated by SIGPIPE.
        let expected_status = if line.starts_with("run") { -1 } else { 2 };
        assert_eq!((closed.status, closed.stderr.as_str()), (expected_status, ""), "{line}");
    }
    assert!(home.list_temp_files().is_empty());
}

#[test]
fn runs_without_writable_home() {
    // Even root cannot create a directory under either path.
    for directory in ["/proc/no/such/home", "/dev/null"] {
        let home = TempHome::new()
            .with_env("HOME", directory)
            .with_env("XDG_STATE_HOME", "")
            .with_env("XDG_CONFIG_HOME", "");
        assert_eq!(home.run_cutaway(&["-q"], "40 + 2\n").expect_success(), "42\n");
        let mut terminal = Terminal::spawn_at_prompt(&home, &["-q"], 200, 24);
        terminal.enter_line("var x = 40");
        let screen = terminal.enter_line("x + 2");
        assert!(screen.matches("history cannot be saved").count() == 1 && screen.contains("42"), "{screen}");
    }
}

#[test]
fn spools_long_output_and_saves_it_whole() {
    let home = TempHome::new();
    let mut session = RunningProcess::spawn(&home, &["-q", "--lang", "scheme"]);
    let read_rss_kilobytes = |session: &RunningProcess| {
        session.get_process().read_status_field("RssAnon:").unwrap().parse::<u32>().unwrap()
    };
    let lines: Vec<String> = ('a'..='z').map(|letter| letter.to_string().repeat(1_000_000)).collect();
    let mut print_line = |line: &String| {
        assert!(
            session
                .send_and_read_line(&format!("(display (make-string 1000000 #\\{})) (newline)", &line[..1]))
                == *line
        );
        // The object file is below this limit, and the session log exceeds it.
        session.get_process().set_file_size_limit(line.starts_with(['k', 'l', 'm']).then_some(100_000));
        read_rss_kilobytes(&session)
    };
    let sizes: Vec<u32> = lines.iter().map(&mut print_line).collect();
    assert!(sizes[25] < sizes[1] + 12_000, "{sizes:?}");
    session.send_line(":save a.md");
    session.wait_for_exit().expect_success();
    assert!(home.read_file("a.md").lines().filter(|line| line.len() > 100).eq(&lines));
}
