//! Append-only storage for rarely read bytes, backed by an unnamed temporary file.

use nix::sys::statvfs::fstatvfs;
use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::rc::Rc;

/// The size at which the buffer is flushed. A short session never creates the file.
const BYTES_PER_WRITE: usize = 256 << 10;
/// The minimum free disk space to leave: `cc` uses the same disk, and the user cannot delete an unnamed file.
const MIN_FREE_DISK_BYTES: u128 = 64 << 20;

#[derive(Clone, Default)]
pub struct Spool(Rc<RefCell<SpoolStorage>>);

#[derive(Default)]
struct SpoolStorage {
    file: Option<File>,
    bytes_in_file: u64,
    /// The bytes that follow those in the file. It grows while the disk is full.
    buffer: Vec<u8>,
}

/// A handle to a range of bytes in a [`Spool`].
pub struct SpoolEntry {
    spool: Spool,
    start: u64,
    length: usize,
}

impl Spool {
    pub fn append_bytes(&self, bytes: &[u8]) -> SpoolEntry {
        let mut contents = self.0.borrow_mut();
        let start = contents.bytes_in_file + contents.buffer.len() as u64;
        contents.buffer.extend(bytes);
        if contents.buffer.len() >= BYTES_PER_WRITE && contents.flush_buffer().is_ok() {
            contents.bytes_in_file += std::mem::take(&mut contents.buffer).len() as u64;
        }
        SpoolEntry { spool: self.clone(), start, length: bytes.len() }
    }
}

impl SpoolStorage {
    fn flush_buffer(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = &*self.file.insert(file);
        let disk = fstatvfs(file)?;
        let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
        if free < MIN_FREE_DISK_BYTES + self.buffer.len() as u128 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        file.write_all_at(&self.buffer, self.bytes_in_file)
    }
}

impl SpoolEntry {
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let contents = self.spool.0.borrow();
        match &contents.file {
            Some(file) if self.start < contents.bytes_in_file => {
                let mut bytes = vec![0; self.length];
                file.read_exact_at(&mut bytes, self.start).map(|()| bytes)
            }
            _ => Ok(contents.buffer[(self.start - contents.bytes_in_file) as usize..][..self.length].into()),
        }
    }
}
