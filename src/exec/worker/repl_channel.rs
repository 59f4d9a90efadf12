//! The worker's end of its socket to the REPL process.

use super::protocol::Channel;
use std::sync::OnceLock;

/// Global, because the runtime's hooks need it.
pub static REPL_CHANNEL: OnceLock<Channel> = OnceLock::new();

pub fn get_repl_channel() -> &'static Channel {
    REPL_CHANNEL.get().expect("only a worker has a channel to the REPL")
}
