//! The prompt in a real pseudo-terminal: editing, pasting, paging and Ctrl-C.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, wait_until};

const UP: &str = "\x1b[A";

fn spawn_without_views(home: &TempHome) -> Terminal {
    Terminal::spawn_at_prompt(home, &["--views", "none"], 80, 24)
}

#[test]
fn fits_input_views_and_value_in_80_by_24() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &[], 80, 24);
    let tall = "{ var n = 0; while n < 9 do { n = n + 1; n = n * 2 + n / 3 }; n }";
    for (input, expected) in
        [("1 + 2 * 3", "=> 7 : Int"), ("if 3 < 10 then { print_int(3*7); }", "21"), (tall, "=> 18 : Int")]
    {
        let screen = terminal.enter_line(input);
        assert!(screen.contains(&format!("mini> {input}")), "{screen}");
        assert!(screen.contains(&format!("\n{expected}\nmini>")), "{screen}");
    }
}

#[test]
fn exits_only_on_ctrl_d_or_quit() {
    let home = TempHome::new();
    for keys in ["\x04", ":quit\r"] {
        let mut terminal = spawn_without_views(&home);
        terminal.enter_line("1 / 0");
        terminal.press_keys("half a line");
        terminal.wait_for_text("half a line");
        terminal.press_keys("\x03");
        terminal.wait_for_prompt();
        assert!(terminal.enter_line("40 + 2").contains("=> 42"));
        terminal.press_keys(keys);
        assert_eq!(terminal.wait_for_exit(), 0);
        assert!(terminal.is_cooked());
    }
    assert_eq!(home.list_temp_files().len(), 0);
}

#[test]
fn interrupts_loop_and_discards_rest_of_paste() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.enter_line("var x = 1");
    terminal.paste_text("while true do print_int(x = 700 + 77)\nx = 5\n");
    terminal.press_keys("\r");
    terminal.wait_for_text("777");
    terminal.press_keys("\x1c");
    terminal.press_keys("\x03");
    assert!(terminal.wait_for_prompt().contains("error[run time]"));
    assert!(terminal.enter_line("x").contains("=> 1 : Int"));
}

#[test]
fn shows_continuation_hint_for_incomplete_input() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.press_keys("{ 40 +\r");
    terminal.wait_for_text("Ctrl-C to discard");
    terminal.press_keys("2 }\r");
    assert!(!terminal.wait_for_text("=> 42").contains("discard"));
    terminal.wait_for_prompt();
    terminal.press_keys("(1\r\r\r");
    terminal.wait_for_text("error[parser]");
}

#[test]
fn keeps_multiline_input_as_one_history_entry() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.press_keys(&format!("50\x1b\r- 8\r{UP}\r"));
    terminal.wait_until("two answers", |screen| screen.contents().matches("=> 42").count() == 2);
}

#[test]
fn splits_paste_into_inputs_commands_and_data() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.paste_text("var n = read_int()\r\n6\r\nif n < 0 then 0\r\nelse n * 7\r\n:vars\r\n");
    terminal.press_keys("\r");
    assert!(terminal.wait_for_text("n : Int = 6").contains("=> 42 : Int"));
}

#[test]
fn passes_typeahead_to_program() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.press_keys("read_int() * 2\r21\r1 + 1\r");
    assert!(terminal.wait_for_text("=> 2 : Int").contains("=> 42 : Int"));
}

#[test]
fn completes_commands_names_and_paths() {
    let home = TempHome::new();
    home.write_file("first lecture.mini", "var answer_to_all = 42");
    let mut terminal = spawn_without_views(&home);
    terminal.press_keys(":lo\t fir\t\rans\t + 1\r");
    terminal.wait_for_text("=> 43");
    terminal.wait_for_prompt();
    terminal.press_keys(":layout st\t\r");
    terminal.wait_for_text("layout: stacked");
}

#[test]
fn highlights_syntax_and_brackets_unless_no_color() {
    for (home, is_colored) in [(TempHome::new(), true), (TempHome::new().with_env("NO_COLOR", "1"), false)] {
        let mut terminal = spawn_without_views(&home);
        terminal.press_keys("if (x) + (y)");
        terminal.wait_for_text("(y)");
        let get_style = |terminal: &mut Terminal, column: u16| {
            let cell = terminal.read_screen().cell(1, column).unwrap();
            (cell.fgcolor(), cell.bold(), cell.underline(), cell.inverse())
        };
        assert_eq!(
            get_style(&mut terminal, 6) != get_style(&mut terminal, 10),
            is_colored,
            "keyword and name"
        );
        assert_eq!(
            get_style(&mut terminal, 9) != get_style(&mut terminal, 15),
            is_colored,
            "opening brackets"
        );
    }
}

#[test]
fn shares_history_between_terminals() {
    let home = TempHome::new();
    let (mut first, mut second) = (spawn_without_views(&home), spawn_without_views(&home));
    first.enter_line("111");
    second.enter_line("222");
    first.enter_line("333");
    let mut third = spawn_without_views(&home);
    for earlier_input in ["333", "222", "111"] {
        third.press_keys(UP);
        third.wait_for_text(&format!("mini> {earlier_input}"));
    }
}

#[test]
fn keeps_history_of_concurrent_terminals() {
    let home = TempHome::new();
    let mut terminals = [spawn_without_views(&home), spawn_without_views(&home)];
    let generate_inputs = |first: usize| (first..first + 100).map(|columns| format!(":width {columns}"));
    for (terminal, first) in terminals.iter_mut().zip([100, 200]) {
        terminal.press_keys(
            &generate_inputs(first).map(|input| input + "\r").chain([":quit\r".into()]).collect::<String>(),
        );
    }
    std::thread::scope(|scope| {
        terminals.iter_mut().for_each(|terminal| drop(scope.spawn(|| terminal.wait_for_exit())))
    });
    let history = std::fs::read_to_string(home.get_path("state/cutaway/history")).unwrap();
    for first in [100, 200] {
        let own_entries = history.lines().filter(|line| line.starts_with(&format!(":width {}", first / 100)));
        assert!(own_entries.eq(generate_inputs(first)), "{history}");
    }
}

#[test]
fn truncates_history_and_round_trips_entries() {
    let home = TempHome::new();
    let format_entries = |range: std::ops::Range<u32>| range.map(|n| format!("{n}\n")).collect::<String>();
    let path =
        home.write_file("state/cutaway/history", format!("#V2\n{}", format_entries(0..9000).trim_end()));
    let mut first = spawn_without_views(&home);
    first.press_keys("50 # a\\n\x1b\r- 8\r");
    first.wait_for_text("=> 42");
    let expected = format!("#V2\n{}50 # a\\\\n\\n- 8\n", format_entries(7000..9000));
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
    let mut second = spawn_without_views(&home);
    second.press_keys(&format!("{UP}\r"));
    assert!(second.wait_for_text("=> 42").contains("50 # a\\n\n"));
}

#[test]
fn tolerates_invalid_utf8_in_history() {
    let home = TempHome::new();
    let contents = b"#V2\n40 + 1\n1 # caf\xe9\n40 + 2\n";
    let path = home.write_file("state/cutaway/history", contents);
    let mut terminal = spawn_without_views(&home);
    terminal.press_keys(&format!("{UP}\r"));
    terminal.wait_for_text("=> 42");
    terminal.press_keys(&format!("{UP}{UP}{UP}\r"));
    assert!(!terminal.wait_for_text("=> 41").contains("cannot be saved"));
    assert_eq!(std::fs::read(path).unwrap(), [&contents[..], b"40 + 1\n"].concat());
}

#[test]
fn tolerates_unusable_history_file() {
    for path in ["state/cutaway", "state/cutaway/history/file"] {
        let home = TempHome::new();
        home.write_file(path, "in the way");
        let screen = spawn_without_views(&home).enter_line("40 + 2");
        assert!(screen.contains("history cannot be saved") && screen.contains("=> 42"), "{screen}");
    }
}

#[test]
fn pages_tall_output_and_restores_screen() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.enter_line("1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 + 13 + 14");
    terminal.press_keys(":show\r");
    terminal.wait_for_text(" 1-23 of ");
    for (key, position) in [("\x1b[B", " 2-24 of "), (" ", " 25-47 of "), ("\x1b[5~", " 2-24 of ")] {
        terminal.press_keys(key);
        terminal.wait_for_text(position);
    }
    terminal.press_keys("q");
    assert!(terminal.wait_for_prompt().contains("=> 105"));
    assert!(!terminal.read_screen().alternate_screen() && !terminal.read_screen().hide_cursor());
    terminal.press_keys("\x04");
    terminal.wait_for_exit();
    assert!(terminal.is_cooked());
}

#[test]
fn removes_temp_files_on_hangup() {
    let home = TempHome::new();
    let mut terminal = spawn_without_views(&home);
    terminal.enter_line("var x = 1");
    drop(terminal);
    assert!(wait_until(|| home.list_temp_files().is_empty()));
}

#[test]
fn shows_and_erases_progress_indicator() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["--lang", "scheme", "--views", "none"], 80, 24);
    terminal.press_keys("(begin (display 'so-far) (let loop () (loop)))\r");
    terminal.wait_for_text("so-far[running (Ctrl-C stops it)… ");
    terminal.press_keys("\x03");
    terminal.wait_for_text("interrupted");
    let screen = terminal.wait_for_prompt();
    assert!(screen.contains("so-far") && !screen.contains("stops it"), "{screen}");

    let home = TempHome::new().with_env("CC", "sh -c 'sleep 2; exec cc \"$@\"' cc");
    let program = home.write_file("sum.mini", "1 + 2");
    let mut terminal = Terminal::spawn(&home, &["run", program.to_str().unwrap()], 80, 24);
    terminal.wait_for_text("[assembling… 1 s]");
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.wait_until("the answer alone", |screen| screen.contents().trim() == "3");
}

#[test]
fn wraps_long_error_between_words() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &[], 50, 24);
    let screen = terminal.enter_line(":value 1");
    assert!(
        screen.contains("no tags to draw; try\n       `:lang scheme`") && !screen.contains("=>"),
        "{screen}"
    );
}

#[test]
fn locates_interrupted_loop() {
    let loops = [
        ("--lang=mini", "1", "while true do {}", "while true"),
        ("--lang=mini", "fun spin() { while true do {} }", "spin()", "fun spin()"),
        ("--engine=interp", "fun spin() { while true do {} }", "spin()", "fun spin()"),
        ("--lang=scheme", "(define (spin) (spin))", "(spin)", "(define (spin)"),
        ("--lang=asm", "nop", "jmp .\r", "jmp ."),
    ];
    for (flag, earlier_input, input, quoted) in loops {
        let home = TempHome::new();
        let mut terminal = Terminal::spawn_at_prompt(&home, &[flag, "--views=none"], 80, 24);
        terminal.enter_line(earlier_input);
        terminal.press_keys(&format!("{input}\r"));
        terminal.wait_for_text("[running");
        terminal.press_keys("\x03");
        terminal.wait_for_text("interrupted");
        let screen = terminal.wait_for_prompt();
        assert!(screen.contains(&format!("1 | {quoted}")), "{screen}");
    }
}
