//! The constants and error messages that the compiler, the tree interpreter and the C runtime must agree on.
//!
//! They are defined only here. `build/runtime_constants.rs` generates the runtime's `runtime_constants.h` from
//! this module, Scheme's tags and the value formats.

pub mod context;
pub mod messages;

/// The size of the stack that compiled code runs on, and of the one for hand-written assembly.
pub const STACK_BYTES: usize = 256 << 20;
/// The default heap limit in bytes. `--heap-limit` overrides it.
pub const DEFAULT_HEAP_LIMIT: u64 = 2 << 30;
/// The length of the runtime's `cells` array, which holds a session's variables and functions.
pub const MAX_CELLS: u32 = 1 << 20;

/// The bytes that an array counts against the heap limit besides its elements: its handle, and `malloc`'s header and
/// padding.
pub const ARRAY_OVERHEAD_BYTES: u64 = 48;
/// The REPL prints at most this many elements of an array.
pub const MAX_DISPLAYED_ELEMENTS: usize = 20;

/// The size in bytes of `read_int`'s line buffer. A line that fills it is an error.
pub const LINE_CAPACITY: usize = 4096;
/// An error message quotes at most this many bytes of an invalid line.
pub const MAX_QUOTED_BYTES: usize = 40;
/// The result of the runtime's line hook at the end of input.
pub const LINE_END_OF_INPUT: i64 = -1;
/// The result of the runtime's line hook after Ctrl-C.
pub const LINE_INTERRUPTED: i64 = -2;
