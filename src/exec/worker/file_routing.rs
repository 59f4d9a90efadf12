//! The worker's side of file access: it routes the files of Scheme's ports to the disk or to the REPL's overlay.

use super::protocol::{EffectsKind, FileOperation, FileResult, Reply, Request};
use super::repl_channel::get_repl_channel;
use super::speculative_stop::stop_speculative_run;
use crate::system::file_overlay::{NULL_DEVICE, is_write_access};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl, open};
use nix::libc;
use nix::sys::stat::{Mode, fstat};
use nix::unistd::{Whence, lseek, unlink};
use std::collections::BTreeMap;
use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io, ptr};

struct Routing {
    effects: EffectsKind,
    /// The original path of each overlaid file, keyed by device and inode number.
    overlaid_paths: BTreeMap<(u64, u64), PathBuf>,
}

static ROUTING: Mutex<Routing> =
    Mutex::new(Routing { effects: EffectsKind::Real, overlaid_paths: BTreeMap::new() });

fn with_routing<T>(action: impl FnOnce(&mut Routing) -> T) -> T {
    action(&mut ROUTING.lock().expect("a panic ends the worker"))
}

/// Sets the effects of the next run. Files that earlier inputs left open are reopened under the new effects if
/// those differ in being speculative, or if this process is a fork that has an overlay of its own.
pub fn set_effects(effects: EffectsKind, has_new_overlay: bool) -> io::Result<()> {
    let previous = with_routing(|routing| std::mem::replace(&mut routing.effects, effects));
    let is_speculative = effects == EffectsKind::Speculative;
    if !has_new_overlay && is_speculative == (previous == EffectsKind::Speculative) {
        return Ok(());
    }
    let numbers =
        fs::read_dir("/proc/self/fd")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    for number in numbers.collect::<Vec<RawFd>>() {
        // SAFETY: `F_GETFD` accepts any `number`. It fails for the closed descriptor that listed the directory.
        let is_open = unsafe { libc::fcntl(number, libc::F_GETFD) } >= 0;
        if is_open && number > libc::STDERR_FILENO && number != get_repl_channel().as_fd().as_raw_fd() {
            // SAFETY: descriptor `number` is open, and no program is running that could close it.
            reopen_descriptor(unsafe { BorrowedFd::borrow_raw(number) }, is_speculative)?;
        }
    }
    Ok(())
}

/// Points `descriptor` at a new open file description, so that neither its writes nor its offset are shared.
fn reopen_descriptor(descriptor: BorrowedFd, is_speculative: bool) -> io::Result<()> {
    let flags = OFlag::from_bits_truncate(fcntl(descriptor, FcntlArg::F_GETFL)?)
        & (OFlag::O_ACCMODE | OFlag::O_APPEND);
    let status = fstat(descriptor)?;
    let overlaid_path =
        with_routing(|routing| routing.overlaid_paths.get(&(status.st_dev, status.st_ino)).cloned());
    let path =
        overlaid_path.or_else(|| fs::read_link(format!("/proc/self/fd/{}", descriptor.as_raw_fd())).ok());
    let is_regular_file = status.st_mode & libc::S_IFMT == libc::S_IFREG;
    let replacement = match path.filter(|_| is_regular_file).and_then(|path| open_file(&path, flags).ok()) {
        Some(file) => lseek(&file, lseek(descriptor, 0, Whence::SeekCur)?, Whence::SeekSet).map(|_| file)?,
        None if is_speculative && is_write_access(flags) => open(NULL_DEVICE, flags, Mode::empty())?,
        None => return Ok(()),
    };
    // SAFETY: `replacement` and `descriptor` are open, and `descriptor` stays open.
    Errno::result(unsafe { libc::dup3(replacement.as_raw_fd(), descriptor.as_raw_fd(), libc::O_CLOEXEC) })?;
    Ok(())
}

/// The descriptor of the standard stream that `path` names.
pub fn find_standard_stream(path: &Path) -> Option<BorrowedFd<'static>> {
    let name = ["/dev/fd", "/proc/self/fd", "/dev"]
        .iter()
        .find_map(|directory| path.strip_prefix(directory).ok())?;
    let number = match name.to_str()? {
        "stdin" | "0" => libc::STDIN_FILENO,
        "stdout" | "1" => libc::STDOUT_FILENO,
        "stderr" | "2" => libc::STDERR_FILENO,
        _ => return None,
    };
    // SAFETY: the worker is started with all three standard streams open.
    Some(unsafe { BorrowedFd::borrow_raw(number) })
}

pub fn open_file(path: &Path, flags: OFlag) -> nix::Result<OwnedFd> {
    let effects = with_routing(|routing| routing.effects);
    if effects != EffectsKind::Real {
        if let Some(stream) = find_standard_stream(path) {
            return nix::unistd::dup(stream);
        }
        if let Some((absolute_path, Some(file))) = send_file_request(path, FileOperation::Open(flags.bits()))?
        {
            let status = fstat(&file)?;
            with_routing(|routing| {
                routing.overlaid_paths.insert((status.st_dev, status.st_ino), absolute_path)
            });
            return Ok(file);
        }
    }
    if effects == EffectsKind::Speculative && is_write_access(flags) {
        stop_speculative_run(
            format_args!("writing to `{}`, which is not a regular file", path.display()),
            ptr::null(),
        );
    }
    open(path, flags, Mode::from_bits_truncate(0o666))
}

fn delete_file(path: &Path) -> nix::Result<()> {
    let is_routed = with_routing(|routing| routing.effects != EffectsKind::Real);
    if is_routed && send_file_request(path, FileOperation::Delete)?.is_some() { Ok(()) } else { unlink(path) }
}

/// Returns the absolute path and any opened file, or `None` if the REPL left `operation` to this process.
fn send_file_request(
    path: &Path,
    operation: FileOperation,
) -> nix::Result<Option<(PathBuf, Option<OwnedFd>)>> {
    // The program may have changed this process's working directory.
    let path = std::path::absolute(path).map_err(|_| Errno::ENOENT)?;
    let request = Reply::NeedsFile { path: path.clone().into(), operation };
    match get_repl_channel().send(&request).and_then(|()| get_repl_channel().receive()) {
        Ok((Request::File(FileResult::Done), file)) => Ok(Some((path, file))),
        Ok((Request::File(FileResult::NotOverlaid), _)) => Ok(None),
        Ok((Request::File(FileResult::Failed(errno)), _)) => Err(Errno::from_raw(errno)),
        _ => Err(Errno::EIO),
    }
}

/// # Safety
/// `path` is a C string that outlives `'a`.
pub unsafe fn borrow_path<'a>(path: *const c_char) -> &'a Path {
    // SAFETY: guaranteed by the caller.
    Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()))
}

fn convert_to_c_result(result: nix::Result<c_int>) -> c_int {
    result.inspect_err(|errno| errno.set()).unwrap_or(-1)
}

/// The runtime's `cutaway_open_hook`.
///
/// # Safety
/// `path` is a C string.
pub unsafe extern "C" fn handle_open(path: *const c_char, flags: c_int) -> c_int {
    // SAFETY: guaranteed by the caller.
    convert_to_c_result(
        open_file(unsafe { borrow_path(path) }, OFlag::from_bits_retain(flags)).map(OwnedFd::into_raw_fd),
    )
}

/// The runtime's `cutaway_unlink_hook`.
///
/// # Safety
/// `path` is a C string.
pub unsafe extern "C" fn handle_unlink(path: *const c_char) -> c_int {
    // SAFETY: guaranteed by the caller.
    convert_to_c_result(delete_file(unsafe { borrow_path(path) }).map(|()| 0))
}
