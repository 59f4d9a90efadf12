//! The plain data of a recorded run. `exec` produces it and `view` draws it, so neither imports the other.

mod comparison;
mod heap_snapshot;
mod recording;

pub use comparison::{CapturedOutput, ComparedRun};
pub use heap_snapshot::{HeapField, HeapObject, HeapSnapshot};
pub use recording::{RUN_TIMEOUT, Recording, Step, TracedObject, WholeRun};
