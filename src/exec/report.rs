//! The results that an executor returns.

use crate::compiler::source::Diagnostic;
use crate::toolchain::BuildArtifact;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct RunReport {
    /// The formatted value, or `None` for unit. After a run-time error, memory is as it was before the job.
    pub outcome: Result<Option<String>, Diagnostic>,
    /// The user pressed Ctrl-C, so inputs queued after this job are discarded too.
    pub was_interrupted: bool,
    /// Where the interrupt stopped native code: the path of an object, and the offset within it.
    pub interrupt_address: Option<(PathBuf, u64)>,
    /// The object of `interrupt_address`, if it belongs to this input or a recent one.
    pub interrupted_object: Option<Rc<BuildArtifact>>,
    /// The `cc` command, quoted for a shell. `None` if `cc` did not run.
    pub command: Option<String>,
    pub object: Option<Rc<BuildArtifact>>,
    pub build_time: Duration,
    pub load_time: Duration,
    pub run_time: Duration,
    /// The program's exit status, if it called `exit` or returned from `main`.
    pub exit_status: Option<u8>,
    /// The signal that ended a whole program, as it would have ended an executable.
    pub fatal_signal: Option<i32>,
    /// The collector's statistics, or `None` in a language without a collector.
    pub heap: Option<HeapStatistics>,
}

impl RunReport {
    /// Creates a report with no build and zero timings.
    pub fn from_outcome(outcome: Result<Option<String>, Diagnostic>) -> RunReport {
        RunReport {
            outcome,
            was_interrupted: false,
            interrupt_address: None,
            interrupted_object: None,
            command: None,
            object: None,
            build_time: Duration::ZERO,
            load_time: Duration::ZERO,
            run_time: Duration::ZERO,
            exit_status: None,
            fatal_signal: None,
            heap: None,
        }
    }
}

/// The garbage collector's counters for one run. The layout matches the runtime's C struct.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct HeapStatistics {
    pub bytes_allocated: u64,
    /// The total count of minor and major collections.
    pub collections: u64,
    pub full_collections: u64,
    pub nanoseconds_collecting: u64,
}

/// Whether the worker has survived since it was last used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecoveryStatus {
    Intact,
    /// The worker terminated while idle, and its checkpoint process replaced it with no loss of state.
    Replaced,
    /// The checkpoint process died too. A new worker has started, and the session must replay its inputs.
    Lost,
}

/// Why `Tracer::advance` returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PauseReason {
    ReachedTarget,
    TimedOut,
    /// The program is blocked until `Tracer::send_line` is called.
    NeedsLine,
    Ended,
}
