//! Runs programs. `cc` builds assembly into a shared object, which a worker process loads to call `entry`. A typed
//! tree runs in the interpreter, in this process. Either way the result is a value or a diagnostic.

mod compare;
#[cfg(native)]
mod debug;
mod executor;
mod interpreter_host;
mod job;
#[cfg(native)]
mod kernel_abi;
#[cfg(native)]
mod native_executor;
mod options;
mod record;
mod report;
#[cfg(not(native))]
mod unsupported;
#[cfg(native)]
mod worker;

pub use compare::compare_engines;
pub use executor::Executor;
pub use job::{Checkpoint, Job, VariableLocation};
pub use options::{ExecutionMode, ExecutorOptions};
pub use record::record_program;
pub use report::{HeapStatistics, PauseReason, RecoveryStatus, RunReport};
#[cfg(not(native))]
pub use unsupported::{NativeExecutor, Tracer, serve_if_worker};
#[cfg(native)]
pub use {debug::tracer::Tracer, native_executor::NativeExecutor, worker::server::serve_if_worker};
