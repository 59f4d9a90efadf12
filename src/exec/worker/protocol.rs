//! The messages between the REPL process and a worker, and the socket that carries them.
//!
//! A message is its length followed by its `postcard` encoding. Program output goes through a separate pipe, so that
//! a program cannot forge a message by printing one.

use crate::compiler::frontend::ValueFormat;
use crate::exec::{HeapStatistics, VariableLocation};
use crate::system::signals::retry_on_eintr;
use crate::system::{Effects, ReadResult};
use crate::trace::HeapSnapshot;
use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recv, recvmsg, sendmsg};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// The `argv[0]` that starts this binary as a worker. `argv[1]` is the descriptor of its socket.
pub const WORKER_NAME: &str = "cutaway-worker";

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The first request. It has no reply.
    Configure { in_session: bool, heap_limit: Option<u64> },
    /// Answered by `Loaded` or `NotLoaded`; then any number of `NeedsLine` and `NeedsFile`; then `RuntimeError`, or
    /// `Forked` and `Finished`. A whole program exits instead of sending the last two.
    Run {
        object: OsString,
        linked: Option<OsString>,
        format: ValueFormat,
        keep_loaded: bool,
        effects: EffectsKind,
    },
    /// The response to `NeedsLine`.
    Line(ReadResult),
    /// The response to `NeedsFile`. The descriptor of an opened file is attached.
    File(FileResult),
    /// Answered by `Formatted`.
    FormatVariable { location: VariableLocation, format: ValueFormat },
    /// Answered by `Inspected`.
    InspectLastValue,
    /// Answered by `Forked`.
    Fork,
    /// Answered by `Forked`. A checkpoint process that receives it stays idle. The new process serves one `Run`.
    ForkToTrace,
    /// A process forked for tracing waits for `Continue` after sending `Loaded`, while the tracer attaches.
    Continue,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply<'a> {
    Loaded {
        load_time: Duration,
    },
    NotLoaded {
        reason: String,
    },
    NeedsLine,
    NeedsFile {
        path: OsString,
        operation: FileOperation,
    },
    Finished {
        value: Option<String>,
        run_time: Duration,
        exit_status: Option<u8>,
        heap: Option<HeapStatistics>,
    },
    /// Reports a run-time error. The worker exits after sending this reply.
    RuntimeError {
        message: Cow<'a, str>,
        help: Option<Cow<'a, str>>,
        site: Option<CallSite>,
        /// Set if a speculative run stopped before a side effect, in which case the program has no error.
        is_stop: bool,
        /// After Ctrl-C: the path of the object that was running, and the offset within it.
        interrupt_address: Option<(Cow<'a, str>, u64)>,
    },
    Formatted(Option<String>),
    /// The heap snapshot, or `None` if no Scheme input has run.
    Inspected(Option<HeapSnapshot>),
    /// The new process's socket is attached, unless `fork` failed.
    Forked {
        pid: Option<i32>,
    },
}

/// [`Effects`] without the overlay, which the REPL holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EffectsKind {
    Real,
    Speculative,
    RealWithFallback,
}

impl From<&Effects> for EffectsKind {
    fn from(effects: &Effects) -> EffectsKind {
        match effects {
            Effects::Real => EffectsKind::Real,
            Effects::Speculative(_) => EffectsKind::Speculative,
            Effects::RealWithFallback(_) => EffectsKind::RealWithFallback,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FileOperation {
    /// Opens the file with these `open(2)` flags.
    Open(i32),
    Delete,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FileResult {
    Done,
    /// The worker must use the file on disk.
    NotOverlaid,
    /// The operation failed with this `errno` value.
    Failed(i32),
}

/// The source span of a call instruction. The layout matches the runtime's C struct.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct CallSite {
    pub offset: u32,
    pub source: u32,
    pub start: u32,
    pub end: u32,
    pub line: u32,
}

const HEADER_BYTES: usize = size_of::<u32>();

pub struct Channel(UnixStream);

impl Channel {
    pub fn new_pair() -> io::Result<(Channel, Channel)> {
        UnixStream::pair().map(|(descriptor, other)| (Channel(descriptor), Channel(other)))
    }

    /// Does not allocate for a short message, since a run-time error may be reported from inside `malloc`.
    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        self.send_with_descriptor(message, None)
    }

    pub fn send_with_descriptor(
        &self,
        message: &impl Serialize,
        attached_descriptor: Option<BorrowedFd>,
    ) -> io::Result<()> {
        let mut frame = SmallVec::<u8, 1024>::from([0; HEADER_BYTES]);
        postcard::to_extend(message, &mut frame).map_err(io::Error::other)?;
        let length = u32::try_from(frame.len() - HEADER_BYTES).map_err(io::Error::other)?;
        frame[..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());

        let descriptor = attached_descriptor.map(|descriptor| descriptor.as_raw_fd());
        let rights = descriptor.is_some().then_some(ControlMessage::ScmRights(descriptor.as_slice()));
        let (socket, bytes) = (self.0.as_raw_fd(), [IoSlice::new(&frame)]);
        let sent = retry_on_eintr(|| {
            sendmsg::<()>(socket, &bytes, rights.as_slice(), MsgFlags::MSG_NOSIGNAL, None)
        })?;
        (&self.0).write_all(&frame[sent..])
    }

    /// Receives the next message and its attached descriptor. Fails if the peer has closed the socket.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Option<OwnedFd>)> {
        let mut header = [0; HEADER_BYTES];
        let (received, attached_descriptor) = retry_on_eintr(|| self.receive_header(&mut header))?;
        (&self.0).read_exact(&mut header[received..])?;
        let mut body = vec![0; u32::from_le_bytes(header) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, attached_descriptor))
    }

    /// A descriptor is attached to the first byte of its message, and a plain `read` would discard it.
    fn receive_header(&self, buffer: &mut [u8]) -> nix::Result<(usize, Option<OwnedFd>)> {
        let (mut space, mut buffers) = (nix::cmsg_space!(RawFd), [IoSliceMut::new(buffer)]);
        let flags = MsgFlags::MSG_CMSG_CLOEXEC;
        let message = recvmsg::<()>(self.0.as_raw_fd(), &mut buffers, Some(&mut space), flags)?;
        let descriptor = message.cmsgs().into_iter().flatten().find_map(|control| match control {
            ControlMessageOwned::ScmRights(descriptors) => descriptors.first().copied(),
            _ => None,
        });
        // SAFETY: the kernel has just created this descriptor, so nothing else owns it.
        let attached_descriptor = descriptor.map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) });
        Ok((message.bytes, attached_descriptor))
    }

    /// Whether the peer is connected and no message is pending.
    pub fn is_idle(&self) -> bool {
        recv(self.0.as_raw_fd(), &mut [0], MsgFlags::MSG_PEEK | MsgFlags::MSG_DONTWAIT) == Err(Errno::EAGAIN)
    }
}

impl From<OwnedFd> for Channel {
    fn from(socket: OwnedFd) -> Channel {
        Channel(socket.into())
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
