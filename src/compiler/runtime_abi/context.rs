//! The layout of Scheme's `struct context`, which `runtime/scheme/context.h` documents and `context.c` asserts.
//!
//! Offsets are in bytes. Compiled code uses the first three and the last, and the assembly stubs use all of them.

/// The address at which a heap check fails.
pub const HEAP_LIMIT_OFFSET: i32 = 0;
/// The nursery's start address, which the write barrier reads.
pub const NURSERY_OFFSET: i32 = 8;
pub const NURSERY_SIZE_OFFSET: i32 = 16;
pub const FREE_OFFSET: i32 = 24;
pub const STACK_POINTER_OFFSET: i32 = 32;
pub const STACK_BASE_OFFSET: i32 = 40;
pub const CONTINUATION_OFFSET: i32 = 48;
pub const REMEMBERED_NEXT_OFFSET: i32 = 56;
pub const REMEMBERED_END_OFFSET: i32 = 64;
/// An array indexed by argument number, for the arguments that are not passed in registers.
pub const ARGUMENTS_OFFSET: i32 = 256;

/// The length of the context's `arguments` array.
pub const MAX_ARGUMENTS: usize = 1 << 22;
/// The heap limit is this many bytes before the nursery's end, so one heap check covers that much allocation.
pub const BYTES_PER_HEAP_CHECK: usize = 4096;
