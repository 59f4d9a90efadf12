//! The latency from a key press to the redrawn full screen, in a pseudo-terminal.

use super::{figures, timing};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::time::Instant;

const TARGET_MILLISECONDS: f64 = 16.0;
const PRESS_COUNT: usize = 100;
const COLUMN_COUNT: u16 = 160;
const ROW_COUNT: u16 = 50;
const LOOP: &str = "var n = 0; while true do { n = n + 1 }";

pub fn run_benchmark() {
    let mut screen = load_and_open("", &format!(":step {LOOP}"));
    screen.time_key("a step forward", "j");

    let (started, first) = (Instant::now(), screen.read_step_number());
    screen.press_keys("G");
    screen.read_until(|screen| screen.read_step_number() >= 100_000);
    let steps = (screen.read_step_number() - first) as f64;
    figures::print_duration("running 1,000 steps", started.elapsed().div_f64(steps / 1000.0));
    screen.press_keys(" ");
    screen.read_until(|screen| screen.parser.screen().contents().contains("End finish"));
    screen.time_key("a step forward, 100,000 steps in", "j");
    screen.time_key("a step back, 100,000 steps in", "k");

    let long_program: String = (0..2000).map(|line| format!("var v{line} = {line} * 3 + 1;\n")).collect();
    load_and_open(&long_program, ":step").time_key("a step forward in 2,000 lines", "j");
    load_and_open(&long_program, ":explore").time_key("a line down in 2,000 lines", "j");
}

fn load_and_open(program: &str, line: &str) -> Screen {
    let mut screen = Screen::spawn_at_prompt("long.mini", program, &[]);
    screen.open_full_screen(line);
    screen
}

pub struct Screen {
    child: Box<dyn Child + Send + Sync>,
    _master: Box<dyn MasterPty + Send>,
    input_writer: Box<dyn Write + Send>,
    output: Box<dyn Read + Send>,
    parser: vt100::Parser,
    _home: tempfile::TempDir,
}

impl Screen {
    /// Spawns a prompt, and returns once it has loaded `program` from `file`.
    pub fn spawn_at_prompt(file: &str, program: &str, arguments: &[&str]) -> Screen {
        let size = PtySize { rows: ROW_COUNT, cols: COLUMN_COUNT, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).expect("there is a pseudo-terminal");
        let home = tempfile::tempdir().expect("a temporary directory can be created");
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_cutaway"));
        std::fs::write(home.path().join(file), program).expect("the temporary directory is writable");
        command.cwd(home.path());
        command.args(["--views", "none"]);
        command.args(arguments);
        command.env("TERM", "xterm-256color");
        command.env("XDG_STATE_HOME", home.path());
        let [rows, columns] =
            [ROW_COUNT, COLUMN_COUNT].map(|count| NonZeroU16::new(count).expect("the count is not zero"));
        let mut screen = Screen {
            child: pair.slave.spawn_command(command).expect("cutaway starts"),
            input_writer: pair.master.take_writer().expect("the pseudo-terminal is writable"),
            output: pair.master.try_clone_reader().expect("the terminal can be read"),
            _master: pair.master,
            parser: vt100::Parser::new(rows, columns, 0),
            _home: home,
        };
        drop(pair.slave);
        screen.press_keys(&format!(":load {file}\n:engine\n"));
        screen.read_until(|screen| {
            let screen = screen.parser.screen();
            screen.bracketed_paste() && screen.contents().contains("engine: native")
        });
        screen
    }

    /// Enters a command that opens a full screen.
    pub fn open_full_screen(&mut self, line: &str) {
        self.press_keys(&format!("{line}\r"));
        self.read_until(|screen| screen.parser.screen().contents().contains("q leave"));
    }

    /// Prints the median latency of `key`. A frame is one write, so a changed top row implies a complete frame.
    fn time_key(&mut self, label: &str, key: &str) {
        let time_press = |_| {
            let before = self.read_top_row();
            timing::measure_time(|| {
                self.press_keys(key);
                self.read_until(|screen| {
                    screen.read_top_row() != before && screen.read_top_row().contains('·')
                });
            })
        };
        figures::print_latency(
            label,
            timing::compute_median(&(0..PRESS_COUNT).map(time_press).collect::<Vec<_>>()),
            TARGET_MILLISECONDS,
        );
    }

    fn press_keys(&mut self, key: &str) {
        self.input_writer.write_all(key.as_bytes()).expect("the pseudo-terminal is writable");
    }

    fn read_until(&mut self, is_ready: impl Fn(&Screen) -> bool) {
        let mut buffer = [0; 1 << 16];
        while !is_ready(self) {
            let length = self.output.read(&mut buffer).expect("cutaway is still running");
            assert!(length > 0, "cutaway exited with:\n{}", self.parser.screen().contents());
            self.parser.process(&buffer[..length]);
        }
    }

    /// Returns the top row without the flags, which may arrive in a later read.
    fn read_top_row(&self) -> String {
        self.parser.screen().contents_between(0, 0, 0, 40)
    }

    fn read_step_number(&self) -> usize {
        self.read_top_row().split_whitespace().nth(1).and_then(|number| number.parse().ok()).unwrap_or(0)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
