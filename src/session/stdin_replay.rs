//! Records the lines that a program reads, so that they can be replayed, and a digest of its output.

use crate::system::{Console, ReadResult};
use std::io;
use std::time::Duration;

/// The result of each read; `None` is EOF.
pub type LinesRead = Vec<Option<Vec<u8>>>;

/// The length and CRC-32 of an output stream, which take constant memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct OutputDigest {
    pub length: usize,
    checksum: u32,
}

impl OutputDigest {
    pub fn append(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        *self = OutputDigest { length: self.length + bytes.len(), checksum: hasher.finalize() };
    }
}

/// The input, output and duration of one run.
pub struct RunRecord {
    pub lines_read: LinesRead,
    pub output: OutputDigest,
    pub run_time: Duration,
}

pub struct RecordingConsole<'a> {
    pub console: &'a mut dyn Console,
    pub lines_read: LinesRead,
    pub output: OutputDigest,
}

impl Console for RecordingConsole<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.append(bytes);
        self.console.write(bytes)
    }

    fn read_line(&mut self) -> ReadResult {
        let read_result = self.console.read_line();
        self.lines_read.push(if let ReadResult::Line(line) = &read_result {
            Some(line.clone())
        } else {
            None
        });
        read_result
    }
}

/// Replays recorded lines as standard input, and discards the output, which has already been printed once.
pub struct ReplayingConsole<'a>(std::slice::Iter<'a, Option<Vec<u8>>>);

impl<'a> ReplayingConsole<'a> {
    pub fn new(lines: &'a LinesRead) -> ReplayingConsole<'a> {
        ReplayingConsole(lines.iter())
    }
}

impl Console for ReplayingConsole<'_> {
    fn write(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self) -> ReadResult {
        self.0.next().cloned().flatten().map_or(ReadResult::End, ReadResult::Line)
    }
}
