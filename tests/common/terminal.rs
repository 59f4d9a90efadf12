//! The binary in a pseudo-terminal, with a terminal emulator that renders its screen.

use super::{BINARY_PATH, REMOVED_VARIABLES, TempHome, wait_until};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{Receiver, sync_channel};

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    input_writer: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    pub fn spawn(home: &TempHome, arguments: &[&str], columns: u16, rows: u16) -> Terminal {
        Terminal::spawn_program(BINARY_PATH, home, arguments, columns, rows)
    }

    pub fn build_command(program: &str, home: &TempHome, arguments: &[&str]) -> CommandBuilder {
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(home.get_path(""));
        REMOVED_VARIABLES.iter().for_each(|name| command.env_remove(name));
        home.variables.iter().for_each(|(name, value)| command.env(name, value));
        command
    }

    /// Spawns `program`, such as a shell that runs the binary, in a pseudo-terminal of `columns` by `rows`.
    pub fn spawn_program(
        program: &str,
        home: &TempHome,
        arguments: &[&str],
        columns: u16,
        rows: u16,
    ) -> Terminal {
        let pair =
            native_pty_system().openpty(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        let child = pair.slave.spawn_command(Terminal::build_command(program, home, arguments)).unwrap();

        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = sync_channel(16);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        let parser = vt100::Parser::new(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap(), 0);
        Terminal {
            child,
            input_writer: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            parser,
        }
    }

    /// Spawns the binary and waits for its first prompt.
    pub fn spawn_at_prompt(home: &TempHome, arguments: &[&str], columns: u16, rows: u16) -> Terminal {
        let mut terminal = Terminal::spawn(home, arguments, columns, rows);
        terminal.wait_for_prompt();
        terminal
    }

    /// Sends `keys` unmodified: `\r` is Enter, `\x03` is Ctrl-C, `\x04` is Ctrl-D.
    pub fn press_keys(&mut self, keys: &str) {
        self.input_writer.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.parser.screen_mut().set_size(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap());
        self.master.resize(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
    }

    pub fn paste_text(&mut self, text: &str) {
        self.press_keys(&format!("\x1b[200~{text}\x1b[201~"));
    }

    /// Types `line` at an empty prompt, waits for the next prompt, and returns the screen's text.
    #[track_caller]
    pub fn enter_line(&mut self, line: &str) -> String {
        self.press_keys(line);
        self.wait_until("the typed line", |screen| !is_at_empty_prompt(screen));
        self.press_keys("\r");
        self.wait_for_prompt()
    }

    #[track_caller]
    pub fn wait_for_prompt(&mut self) -> String {
        self.wait_until("an empty prompt", is_at_empty_prompt)
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> String {
        self.wait_until(text, |screen| screen.contents().contains(text))
    }

    /// Waits until `is_ready` holds, and returns the screen's text. `description` names the condition in a timeout
    /// message.
    #[track_caller]
    pub fn wait_until(&mut self, description: &str, is_ready: impl Fn(&vt100::Screen) -> bool) -> String {
        let has_appeared = wait_until(|| is_ready(self.read_screen()));
        let text = self.parser.screen().contents();
        assert!(has_appeared, "timed out waiting for {description} on this screen:\n{text}");
        text
    }

    pub fn read_screen(&mut self) -> &vt100::Screen {
        // A program's output may be unbounded, so process at most 64 chunks in each call.
        self.output.try_iter().take(64).for_each(|bytes| self.parser.process(&bytes));
        self.parser.screen()
    }

    pub fn get_process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Whether the terminal is in canonical mode with echo, as a shell expects after a job ends.
    pub fn is_cooked(&self) -> bool {
        let flags = self.master.get_termios().unwrap().local_flags.bits();
        let cooked_flags = nix::libc::ICANON | nix::libc::ECHO;
        flags & cooked_flags == cooked_flags
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        let has_exited = wait_until(|| {
            self.read_screen();
            self.child.try_wait().unwrap().is_some()
        });
        assert!(has_exited, "still running, with this screen:\n{}", self.read_screen().contents());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// Bracketed paste is enabled only while the line editor reads, which rules out the echo of an earlier prompt.
fn is_at_empty_prompt(screen: &vt100::Screen) -> bool {
    let (row, column) = screen.cursor_position();
    let line = screen.contents_between(row, 0, row, column);
    let is_prompt = line.strip_suffix("> ").is_some_and(|name| name.chars().all(char::is_alphabetic));
    screen.bracketed_paste() && is_prompt
}
