//! Writes output files atomically, so that a failed write leaves an existing file intact.

use super::ToolError;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// The name and contents of each source file of the runtime.
const RUNTIME_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_files.rs"));

#[derive(Clone, Copy)]
pub enum FileKind {
    Text = 0o666,
    Executable = 0o777,
}

/// Whether `path` is `-`, or another name of the file that standard output is open on.
pub(super) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
        || get_file_id(path, io::stdout())
            .is_some_and(|id| Some(id) == get_file_id(Path::new("-"), io::stdout()))
}

/// Writes `bytes` to `path` atomically. `-` is standard output.
pub fn write_output(path: &Path, bytes: &[u8], kind: FileKind) -> Result<(), ToolError> {
    if is_standard_output(path) {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).map_err(ToolError::Output);
    }
    let written = match fs::metadata(path) {
        // Renaming a file onto a device or a pipe would replace it.
        Ok(found) if !found.is_file() => fs::write(path, bytes),
        Ok(_) => fs::canonicalize(path).and_then(|target| replace_atomically(&target, bytes, kind)),
        Err(_) => replace_atomically(path, bytes, kind),
    };
    written.map_err(|cause| create_write_error(path, cause))
}

/// Replaces the text of a file that still contains `old`, and preserves its encoding, byte order mark and
/// permissions.
pub fn rewrite_text(path: &Path, old: &str, new: &str) -> Result<(), ToolError> {
    let rewrite = || {
        let (bytes, permissions) = (fs::read(path)?, fs::metadata(path)?.permissions());
        let (current_contents, encoding, is_damaged) = UTF_8.decode(&bytes);
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        } else if is_damaged {
            return Err(io::Error::other("it is not UTF-8, and rewriting it would lose characters"));
        } else if current_contents != old {
            return Err(io::Error::other("it has changed since it was read"));
        }
        let byte_order_mark = if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
        let text = format!("{byte_order_mark}{new}");
        let bytes = match encoding {
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        };
        replace_atomically(&fs::canonicalize(path)?, &bytes, FileKind::Text)
    };
    rewrite().map_err(|cause| create_write_error(path, cause))
}

/// Writes nothing if any file would change, since `directory` may contain a student's own `main.c`.
pub fn write_runtime(directory: &Path) -> Result<(), ToolError> {
    for (name, text) in RUNTIME_FILES {
        let path = directory.join(name);
        if path.symlink_metadata().is_ok()
            && !fs::read(&path).is_ok_and(|current_contents| current_contents == text.as_bytes())
        {
            let cause =
                io::Error::other("a different file has that name; move it, or choose another directory");
            return Err(create_write_error(&path, cause));
        }
    }
    fs::create_dir_all(directory).map_err(|cause| create_write_error(directory, cause))?;
    RUNTIME_FILES
        .iter()
        .try_for_each(|(name, text)| write_output(&directory.join(name), text.as_bytes(), FileKind::Text))
}

fn replace_atomically(path: &Path, bytes: &[u8], kind: FileKind) -> io::Result<()> {
    // A rename is atomic only within one file system. The umask narrows these permissions as usual.
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cutaway-").permissions(Permissions::from_mode(kind as u32));
    let mut temp_file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    if let (FileKind::Text, Ok(old)) = (kind, fs::metadata(path)) {
        temp_file.as_file().set_permissions(old.permissions())?;
    }
    temp_file.write_all(bytes)?;
    temp_file.persist(path)?;
    Ok(())
}

/// The device and inode numbers, which all names of a file share.
pub(super) type FileId = (u64, u64);

/// Returns the `FileId` of `path`. If `path` is `-`, returns that of `dash_stream`.
pub(super) fn get_file_id(path: &Path, dash_stream: impl AsFd) -> Option<FileId> {
    get_metadata(path, dash_stream).ok().map(|file| (file.dev(), file.ino()))
}

pub(super) fn get_metadata(path: &Path, dash_stream: impl AsFd) -> io::Result<Metadata> {
    if path == Path::new("-") {
        File::from(dash_stream.as_fd().try_clone_to_owned()?).metadata()
    } else {
        fs::metadata(path)
    }
}

pub(super) fn create_write_error(path: &Path, cause: io::Error) -> ToolError {
    ToolError::Unwritable { name: path.display().to_string(), cause }
}
