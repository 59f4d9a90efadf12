//! Ctrl-Z, `fg` and hangup in every mode of the prompt: the terminal's settings are restored for the shell.
#![cfg(native)]

use crate::common::running_process::Process;
use crate::common::terminal::Terminal;
use crate::common::{BINARY_PATH, TempHome, wait_until};
use nix::sys::signal::Signal;
use std::io::{BufRead, BufReader, Write};

const TALL_INPUT: &str = "1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 + 13 + 14";
/// The keys that open each full-screen mode, and a word in its footer.
const FULL_SCREENS: [(&str, &str); 3] = [(":show\r", "PgUp"), (":step\r", "finish"), (":explore\r", "leave")];

/// Spawns the binary under a shell with job control, which runs `fg` for each line that it reads.
fn spawn_under_shell(home: &TempHome, arguments: &[&str]) -> Terminal {
    let script = r#"set -m; "$0" "$@"; while echo "in the shell"; read line; do printf '\033[2J'; fg; done"#;
    Terminal::spawn_program("sh", home, &[&["-c", script, BINARY_PATH], arguments].concat(), 80, 24)
}

#[track_caller]
fn assert_restored(terminal: &mut Terminal) {
    assert!(terminal.is_cooked());
    let screen = terminal.read_screen();
    assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
}

#[track_caller]
fn suspend_and_resume(terminal: &mut Terminal) {
    terminal.press_keys("\x1a");
    terminal.wait_for_text("in the shell");
    assert_restored(terminal);
    terminal.press_keys("\r");
    terminal.wait_until("the resumed job", |screen| !screen.contents().contains("in the shell"));
}

#[test]
fn suspends_and_resumes_editing_reading_and_running() {
    let home = TempHome::new();
    let mut terminal = spawn_under_shell(&home, &["--views", "none"]);
    terminal.wait_for_prompt();
    terminal.press_keys("var x = 2 * read");
    terminal.wait_for_text("2 * read");
    suspend_and_resume(&mut terminal);
    terminal.wait_for_text("2 * read");
    terminal.press_keys("_int()\r2");
    terminal.wait_for_text("\n2");
    suspend_and_resume(&mut terminal);
    terminal.wait_until("the line being read", |screen| screen.bracketed_paste());
    terminal.press_keys("1\r{ x = 0; print_int(700 + 77); while true do {} }\r");
    terminal.wait_for_text("777");
    suspend_and_resume(&mut terminal);
    let worker = Process(terminal.get_process_id()).find_live_descendants("cutaway-worker")[0];
    assert!(wait_until(|| !worker.is_stopped()));
    terminal.press_keys("\x03");
    terminal.wait_for_prompt();
    assert!(terminal.enter_line("x").contains("=> 42"));
}

#[test]
fn redraws_full_screen_after_resume() {
    let home = TempHome::new();
    let mut terminal = spawn_under_shell(&home, &["--views", "none"]);
    terminal.wait_for_prompt();
    terminal.enter_line(TALL_INPUT);
    for (keys, footer) in FULL_SCREENS {
        terminal.press_keys(keys);
        terminal.wait_for_text(footer);
        suspend_and_resume(&mut terminal);
        terminal.wait_for_text(footer);
        assert!(terminal.read_screen().alternate_screen());
        terminal.press_keys("q");
        terminal.wait_for_prompt();
    }
}

#[test]
fn suspends_demo() {
    let home = TempHome::new();
    let mut terminal = spawn_under_shell(&home, &["demo", "tour"]);
    for _ in 0..2 {
        terminal.wait_until("the hidden cursor", |screen| screen.hide_cursor());
        suspend_and_resume(&mut terminal);
    }
}

#[test]
fn restores_terminal_on_fatal_signal() {
    let home = TempHome::new();
    for (keys, footer) in FULL_SCREENS {
        let mut terminal = spawn_under_shell(&home, &["--views", "none"]);
        terminal.wait_for_prompt();
        terminal.enter_line(TALL_INPUT);
        terminal.press_keys(keys);
        terminal.wait_for_text(footer);
        Process(terminal.get_process_id()).find_live_descendants("cutaway")[0].send_signal(Signal::SIGTERM);
        terminal.wait_for_text("in the shell");
        assert_restored(&mut terminal);
    }
}

/// The terminal closes while a key is being read. The exit must not depend on SIGHUP, which may be ignored or
/// arrive late. This test opens its own pseudo-terminal, because the reader thread of `Terminal` keeps that one
/// open.
#[test]
fn exits_full_screen_when_terminal_closes() {
    let home = TempHome::new();
    for (iteration, (keys, footer)) in FULL_SCREENS.iter().cycle().take(24).enumerate() {
        let pair = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
        let script = if iteration % 2 == 0 { r#"trap '' HUP; exec "$0""# } else { r#"exec "$0""# };
        let command = Terminal::build_command("sh", &home, &["-c", script, BINARY_PATH]);
        let mut child = pair.slave.spawn_command(command).unwrap();
        let mut input_writer = pair.master.take_writer().unwrap();
        write!(input_writer, "{TALL_INPUT}\r{keys}").unwrap();
        let mut words = BufReader::new(pair.master.try_clone_reader().unwrap()).split(b' ');
        assert!(words.any(|word| word.unwrap().ends_with(footer.as_bytes())));

        input_writer.write_all(b"jjjj").unwrap();
        drop((words, pair, input_writer));
        let has_exited = wait_until(|| child.try_wait().unwrap().is_some());
        let _ = child.kill();
        assert!(has_exited, "{keys} {script}");
    }
}
