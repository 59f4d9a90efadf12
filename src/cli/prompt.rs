//! `cutaway` and `cutaway -e INPUT`: a session on a terminal, a pipe or the arguments.

use super::flags::GlobalFlags;
use crate::session::{InputChunk, Io, Session, SessionError, Status, StreamIo, TerminalIo};
use crate::system::interrupt;
use crate::view::{Text, TextStyle};
use nix::sys::signal::{SigSet, Signal};
use std::io::{self, IsTerminal};

pub fn main(inputs: Vec<String>, flags: &GlobalFlags) -> Result<Status, SessionError> {
    interrupt::install_handler();
    if inputs.is_empty() && io::stdin().is_terminal() {
        return run_interactive_session(flags);
    }
    let mut stream = StreamIo::default();
    let mut session = Session::new(flags.to_settings(), &mut stream);
    if inputs.is_empty() {
        session.run()?;
    }
    for input in inputs {
        session.process_chunk(InputChunk::Paste(input))?;
    }
    Ok(session.status())
}

fn run_interactive_session(flags: &GlobalFlags) -> Result<Status, SessionError> {
    block_sigquit()?;
    let settings = flags.to_settings();
    let mut terminal = TerminalIo::new()?;
    if !settings.quiet {
        let mut banner = Text::from_styled(concat!("cutaway ", env!("CARGO_PKG_VERSION")), TextStyle::Title);
        let example = settings
            .compiler
            .language
            .get_front_end()
            .example
            .map(|input| format!(" · try {input}"))
            .unwrap_or_default();
        banner.push(&format!("{example} · :help · new here? run cutaway demo tour"), TextStyle::Dim);
        terminal.write_output(
            format!("{}\n", settings.create_stdout_renderer().render_text(&banner)).as_bytes(),
        )?;
    }
    Session::new(settings, &mut terminal).run()?;
    // Errors in an interactive session have already been displayed, and do not affect the exit status.
    Ok(Status::Success)
}

/// Blocks SIGQUIT: `Ctrl-\` is next to Enter on the keyboard, and would end the session.
pub fn block_sigquit() -> io::Result<()> {
    Ok(SigSet::from(Signal::SIGQUIT).thread_block()?)
}
