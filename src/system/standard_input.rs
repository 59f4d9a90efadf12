//! Standard input as lines of text, decoded as UTF-8 unless a byte order mark indicates UTF-16.

use super::{ReadResult, interrupt};
use encoding_rs::{Decoder, UTF_8};
use std::io::{self, BufRead, ErrorKind};

pub struct StandardInput {
    /// `None` after EOF, until a read has reported that EOF.
    decoder: Option<Decoder>,
    decoded: String,
    /// The length of the prefix of `decoded` that has been returned.
    consumed_length: usize,
}

impl Default for StandardInput {
    fn default() -> StandardInput {
        StandardInput { decoder: Some(UTF_8.new_decoder()), decoded: String::new(), consumed_length: 0 }
    }
}

impl StandardInput {
    /// Reads the next line, including its terminator. Returns an incomplete line once it exceeds `max_length` bytes.
    pub fn read_line(&mut self, max_length: usize) -> io::Result<Option<String>> {
        let mut searched = 0;
        loop {
            let rest = &self.decoded[self.consumed_length..];
            let length = match rest[searched..].find('\n') {
                Some(end) => searched + end + 1,
                None if self.decoder.is_none() || rest.len() > max_length => rest.len(),
                None => {
                    searched = rest.len();
                    self.fill_buffer()?;
                    continue;
                }
            };
            if length == 0 {
                // On a terminal, a program may continue reading after Ctrl-D.
                self.decoder = Some(UTF_8.new_decoder());
                return Ok(None);
            }
            self.consumed_length += length;
            return Ok(Some(rest[..length].into()));
        }
    }

    /// As [`Self::read_line`], for a running program, which Ctrl-C interrupts.
    pub fn read_for_program(&mut self, max_length: usize) -> ReadResult {
        loop {
            match self.read_line(max_length) {
                Ok(Some(line)) => return ReadResult::Line(line.into()),
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    if interrupt::take_pending() {
                        return ReadResult::Interrupted;
                    }
                }
                Ok(None) | Err(_) => return ReadResult::End,
            }
        }
    }

    pub fn has_buffered_line(&self) -> bool {
        self.decoded[self.consumed_length..].contains('\n')
    }

    fn fill_buffer(&mut self) -> io::Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        self.decoded.drain(..std::mem::take(&mut self.consumed_length));
        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf()?;
        self.decoded.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, count, _) = decoder.decode_to_string(bytes, &mut self.decoded, bytes.is_empty());
        if bytes.is_empty() {
            self.decoder = None;
        }
        stdin.consume(count);
        Ok(())
    }
}
