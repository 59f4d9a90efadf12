//! Whether a run may change files and start processes.
//!
//! A run that the user did not request is *speculative*: `:step`, `compare`, `check`, `export`, the verification of
//! `:save`, and every replay. Scheme's file ports then use a [`FileOverlay`], and the worker's system call filter
//! stops the run before any other effect outside the worker.

use super::file_overlay::{FileOverlay, is_write_access};
use nix::fcntl::OFlag;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Effects {
    #[default]
    Real,
    Speculative(Rc<FileOverlay>),
    /// Real effects, after inputs that ran only speculatively, as when a demo skips steps. Files that those inputs
    /// created in the overlay stay readable.
    RealWithFallback(Rc<FileOverlay>),
}

impl Effects {
    /// Creates the effects of a speculative run that starts from the files visible under `self`.
    pub fn fork_speculative(&self) -> Effects {
        let parent = match self {
            Effects::Real => None,
            Effects::Speculative(overlay) => Some(overlay.clone()),
            Effects::RealWithFallback(overlay) => Some(overlay.select_files_missing_on_disk().into()),
        };
        Effects::Speculative(FileOverlay::with_parent(parent).into())
    }

    /// Returns the path at which this process can read the file that a run sees at `path`, if there is one.
    pub fn find_file(&self, path: &Path) -> Option<PathBuf> {
        let resolved = match self {
            Effects::Speculative(overlay) => overlay.resolve_path(path),
            Effects::RealWithFallback(overlay) if overlay.is_only_overlaid(path) => {
                overlay.resolve_path(path)
            }
            _ => Some(path.into()),
        };
        resolved.filter(|resolved| resolved.exists())
    }

    /// Returns `None` if the worker must open `path` itself.
    pub fn open_file(&self, path: &Path, flags: OFlag) -> io::Result<Option<File>> {
        match self {
            Effects::Real => Ok(None),
            Effects::Speculative(overlay) => overlay.open_file(path, flags),
            Effects::RealWithFallback(overlay) => {
                if overlay.is_only_overlaid(path) && !flags.contains(OFlag::O_TRUNC) {
                    return overlay.open_file(path, flags);
                }
                if is_write_access(flags) {
                    overlay.remove_entry(path);
                }
                Ok(None)
            }
        }
    }

    /// Returns false if the worker must delete `path` itself.
    pub fn delete_file(&self, path: &Path) -> io::Result<bool> {
        match self {
            Effects::Real => Ok(false),
            Effects::Speculative(overlay) => overlay.delete_file(path).map(|()| true),
            Effects::RealWithFallback(overlay) => {
                let is_done = overlay.is_only_overlaid(path);
                overlay.remove_entry(path);
                Ok(is_done)
            }
        }
    }
}
