//! The line history file, which concurrent sessions share.
//!
//! rustyline does not write the file, because it truncates first, so a full disk would lose the whole history. This
//! module only appends complete entries, or replaces the file atomically. rustyline does not read it either, because it
//! stops at the first invalid UTF-8 byte.

use crate::system;
use crate::system::FileKind;
use rustyline::history::{FileHistory, History};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// The first line of rustyline's file format. Each subsequent line is one entry.
const HEADER: &str = "#V2\n";

pub struct HistoryFile {
    pub path: PathBuf,
    /// Encoded entries whose write failed, to be retried.
    unsaved_lines: String,
}

impl HistoryFile {
    /// Loads the file at `path` into `history`, and compacts it if evicted entries make up more than half of it.
    pub fn open(path: PathBuf, history: &mut FileHistory) -> io::Result<HistoryFile> {
        let lock = lock_history(&path);
        if let Ok(metadata) = fs::metadata(&path) {
            let bytes = fs::read(&path)?;
            let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0;
            for line in text.lines().skip_while(|line| *line == HEADER.trim_end()) {
                history.add_owned(unescape_entry(line)).map_err(io::Error::other)?;
            }
            let compacted =
                HEADER.to_owned() + &history.iter().map(|entry| encode_entry(entry)).collect::<String>();
            if lock.is_ok() && metadata.len() > 2 * compacted.len() as u64 {
                // If compaction fails, the original file is still valid.
                let _ = system::write_output(&path, compacted.as_bytes(), FileKind::Text);
            }
        }
        Ok(HistoryFile { path, unsaved_lines: String::new() })
    }

    pub fn is_up_to_date(&self) -> bool {
        self.unsaved_lines.is_empty()
    }

    /// Appends `entry`. On failure the file is unchanged, and `entry` is retried with the next one.
    pub fn append_entry(&mut self, entry: &str) -> io::Result<()> {
        self.unsaved_lines += &encode_entry(entry);
        let _lock = lock_history(&self.path)?;
        let mut file = open_private_file(&self.path)?;
        let (length, mut last_byte) = (file.metadata()?.len(), [0]);
        let prefix = match file.read_at(&mut last_byte, length.saturating_sub(1))? {
            0 => HEADER,
            _ if last_byte == *b"\n" => "",
            _ => "\n",
        };
        if let Err(error) = file.write_all([prefix, &self.unsaved_lines].concat().as_bytes()) {
            return file.set_len(length).and(Err(error));
        }
        self.unsaved_lines.clear();
        Ok(())
    }
}

/// The inverse of [`encode_entry`].
fn unescape_entry(line: &str) -> String {
    line.split(r"\\").map(|part| part.replace(r"\n", "\n")).collect::<Vec<_>>().join("\\")
}

fn encode_entry(entry: &str) -> String {
    entry.replace('\\', r"\\").replace('\n', r"\n") + "\n"
}

/// Locks a separate lock file, because the history file itself is replaced during compaction.
fn lock_history(history: &Path) -> io::Result<File> {
    fs::create_dir_all(history.parent().unwrap_or(history))?;
    let file = open_private_file(&history.with_extension("lock"))?;
    file.lock().map(|()| file)
}

fn open_private_file(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).mode(0o600).open(path)
}
