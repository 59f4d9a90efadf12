//! A private temporary directory for one input's files. It exists from the call of `cc` until the object is loaded.

use super::ToolError;
use super::signals::DeferredSignals;
use nix::sys::statvfs::{FsFlags, statvfs};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, io};
use tempfile::TempDir;

pub struct TempDirectory {
    // Fields drop in this order, so the directory is removed before a deferred signal terminates the process.
    directory: TempDir,
    signals: DeferredSignals,
}

impl TempDirectory {
    pub fn new() -> Result<TempDirectory, ToolError> {
        let signals = DeferredSignals::new();
        let mut builder = tempfile::Builder::new();
        let directory = builder
            .prefix("cutaway-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(get_parent_directory());
        Ok(TempDirectory { directory: directory.map_err(create_write_error)?, signals })
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, ToolError> {
        let path = self.path().join(name);
        fs::write(&path, contents).map_err(create_write_error)?;
        Ok(path)
    }

    /// Whether a signal is deferred until this directory is removed. If so, the owner should stop and drop it.
    pub fn has_deferred_signal(&self) -> bool {
        self.signals.is_pending()
    }
}

/// Diagnoses the loader's `reason`, which is "failed to map segment" for both a `noexec` mount and a failed `mmap`.
pub fn diagnose_load_failure(reason: String) -> ToolError {
    const MAPPING_FAILURES: [&str; 5] =
        ["failed to map", "cannot map", "memory protection", "Cannot allocate memory", "out of memory"];
    if statvfs(&get_parent_directory()).is_ok_and(|mount| mount.flags().contains(FsFlags::ST_NOEXEC)) {
        ToolError::TempDirectoryNoexec { directory: get_parent_directory() }
    } else if MAPPING_FAILURES.iter().any(|failure| reason.contains(failure)) {
        ToolError::MappingFailed
    } else {
        ToolError::NotLoaded { reason }
    }
}

fn get_parent_directory() -> PathBuf {
    Some(env::temp_dir())
        .filter(|directory| !directory.as_os_str().is_empty())
        .unwrap_or_else(|| "/tmp".into())
}

pub fn create_write_error(cause: io::Error) -> ToolError {
    ToolError::TempDirectoryUnwritable { directory: get_parent_directory(), cause }
}
