//! A copy-on-write overlay of the file system, which receives the writes of a speculative run.
//!
//! Each overlaid file is an unnamed temporary file, so none outlives this process.

use nix::errno::Errno;
use nix::fcntl::{OFlag, open};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::stat::Mode;
use nix::unistd::{AccessFlags, access};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{io, iter};

pub const NULL_DEVICE: &str = "/dev/null";

#[derive(Debug, Default)]
pub struct FileOverlay {
    /// The overlay of the enclosing speculative run, which this one reads and never changes.
    parent: Option<Rc<FileOverlay>>,
    /// Keyed by canonical path.
    entries: RefCell<FxHashMap<PathBuf, Entry>>,
}

#[derive(Clone, Debug)]
enum Entry {
    Written(Rc<File>),
    Deleted,
}

impl PartialEq for FileOverlay {
    fn eq(&self, other: &FileOverlay) -> bool {
        std::ptr::eq(self, other)
    }
}

impl FileOverlay {
    pub fn with_parent(parent: Option<Rc<FileOverlay>>) -> FileOverlay {
        FileOverlay { parent, ..FileOverlay::default() }
    }

    /// The path at which this process can read the current contents of `path`. `None` if the run deleted it.
    pub fn resolve_path(&self, path: &Path) -> Option<PathBuf> {
        match self.find_entry(&self.canonicalize_path(path)) {
            None => Some(path.into()),
            Some(Entry::Written(file)) => Some(get_descriptor_path(&file)),
            Some(Entry::Deleted) => None,
        }
    }

    /// Opens `path` as `open(2)` would, with the same errors. Returns `None` if the overlay does not apply: `flags`
    /// only read a file that is not overlaid, or `path` is a device or a pipe.
    pub fn open_file(&self, path: &Path, flags: OFlag) -> io::Result<Option<File>> {
        let key = self.canonicalize_path(path);
        let current = self.resolve_path(path).filter(|current| current.exists());
        let is_overlaid = self.find_entry(&key).is_some();
        if !is_write_access(flags) {
            let reopen = || reopen_file(&current.ok_or(Errno::ENOENT)?, flags);
            return is_overlaid.then(reopen).transpose();
        }
        match &current {
            Some(current) if current.is_dir() => return Err(Errno::EISDIR.into()),
            Some(current) if key == Path::new(NULL_DEVICE) => return reopen_file(current, flags).map(Some),
            Some(current) if !current.is_file() => return Ok(None),
            Some(current) => access(current, AccessFlags::W_OK)?,
            None if flags.contains(OFlag::O_CREAT) => check_directory_is_writable(&key)?,
            None => return Err(Errno::ENOENT.into()),
        }
        if let Some(Entry::Written(file)) = self.entries.borrow().get(&key) {
            return reopen_file(&get_descriptor_path(file), flags).map(Some);
        }
        raise_descriptor_limit()?;
        let mut copy = tempfile::tempfile()?;
        if let Some(current) = current.filter(|_| !flags.contains(OFlag::O_TRUNC)) {
            io::copy(&mut File::open(current)?, &mut copy)?;
        }
        let opened = reopen_file(&get_descriptor_path(&copy), flags)?;
        self.entries.borrow_mut().insert(key, Entry::Written(copy.into()));
        Ok(Some(opened))
    }

    /// Deletes `path` as `unlink(2)` would, with the same errors.
    pub fn delete_file(&self, path: &Path) -> io::Result<()> {
        // A symbolic link is deleted itself, and its target stays.
        let key = canonicalize_directory(path);
        match self.find_entry(&key) {
            Some(Entry::Deleted) => return Err(Errno::ENOENT.into()),
            None if fs::symlink_metadata(path)?.is_dir() => return Err(Errno::EISDIR.into()),
            _ => check_directory_is_writable(&key)?,
        }
        self.entries.borrow_mut().insert(key, Entry::Deleted);
        Ok(())
    }

    /// Whether `path` exists in this overlay and not on disk.
    pub fn is_only_overlaid(&self, path: &Path) -> bool {
        !path.exists() && matches!(self.find_entry(&self.canonicalize_path(path)), Some(Entry::Written(_)))
    }

    /// Returns an overlay of the files that exist only in this overlay.
    pub fn select_files_missing_on_disk(&self) -> FileOverlay {
        let mut entries = self.entries.borrow().clone();
        entries.retain(|path, _| self.is_only_overlaid(path));
        FileOverlay { parent: None, entries: entries.into() }
    }

    /// Makes the file on disk visible at `path` again.
    pub fn remove_entry(&self, path: &Path) {
        let key = self.canonicalize_path(path);
        self.entries.borrow_mut().remove(&key);
    }

    /// Follows the symbolic links that the run has not deleted, even to a target that does not exist.
    fn canonicalize_path(&self, path: &Path) -> PathBuf {
        const MAX_LINK_DEPTH: usize = 40;
        let follow_link = |link: &PathBuf| {
            let target = link.read_link().ok().filter(|_| self.find_entry(link).is_none())?;
            Some(canonicalize_directory(&link.with_file_name(target)))
        };
        let chain = iter::successors(Some(canonicalize_directory(path)), follow_link);
        chain.take(MAX_LINK_DEPTH).last().expect("it starts with `path`")
    }

    fn find_entry(&self, key: &Path) -> Option<Entry> {
        self.entries.borrow().get(key).cloned().or_else(|| self.parent.as_ref()?.find_entry(key))
    }
}

pub fn is_write_access(flags: OFlag) -> bool {
    flags.intersects(OFlag::O_ACCMODE | OFlag::O_CREAT | OFlag::O_TRUNC)
}

/// Resolves every component of `path` but the last, which need not exist.
fn canonicalize_directory(path: &Path) -> PathBuf {
    let resolve =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolve().unwrap_or_else(|| path.into())
}

fn check_directory_is_writable(file: &Path) -> nix::Result<()> {
    // The final `.` gives ENOTDIR if the parent is a file.
    access(&file.with_file_name("."), AccessFlags::W_OK | AccessFlags::X_OK)
}

fn get_descriptor_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Opens `path` with `flags`. Unlike a descriptor from `dup`, the result has an independent file offset.
fn reopen_file(path: &Path, flags: OFlag) -> io::Result<File> {
    Ok(open(path, flags.difference(OFlag::O_CREAT | OFlag::O_NOFOLLOW) | OFlag::O_CLOEXEC, Mode::empty())?
        .into())
}

/// Every overlaid file holds a descriptor, and the usual soft limit is only 1,024.
fn raise_descriptor_limit() -> nix::Result<()> {
    let (_, hard_limit) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, hard_limit, hard_limit)
}
