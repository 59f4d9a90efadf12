//! The declarations of the C runtime's headers, in `runtime/`, that the worker uses. The two must agree.

use super::protocol::CallSite;
use crate::exec::HeapStatistics;
use std::ffi::{c_char, c_int, c_long, c_void};

pub type EntryFunction = unsafe extern "C" fn() -> c_long;

#[repr(C)]
pub struct RuntimeError {
    pub message: *const c_char,
    pub help: *const c_char,
    pub site: *const CallSite,
}

// SAFETY: these match the definitions in `runtime/`. Those marked `safe` only return free pages or read counters.
unsafe extern "C" {
    pub static mut cutaway_modules: *mut c_void;
    pub static mut cutaway_interrupt_address: *const c_void;
    pub static mut cutaway_heap_limit: usize;
    pub static mut cutaway_exit_status: c_int;
    pub static mut cutaway_input_is_lisp: bool;
    pub static mut cutaway_last_value: i64;
    pub static mut cutaway_launcher: *const c_void;
    pub static mut cutaway_linked_c: *mut c_void;
    pub static mut cutaway_error_hook: Option<extern "C" fn(&RuntimeError)>;
    pub static mut cutaway_line_hook: Option<unsafe extern "C" fn(*mut u8, usize) -> c_long>;
    pub static mut cutaway_open_hook: unsafe extern "C" fn(*const c_char, c_int) -> c_int;
    pub static mut cutaway_unlink_hook: unsafe extern "C" fn(*const c_char) -> c_int;
    pub static mut cutaway_foreign_code_hook: Option<extern "C" fn()>;

    pub fn cutaway_raise_error_at(
        site: *const CallSite,
        help: *const c_char,
        format: *const c_char,
        ...
    ) -> !;
    pub fn cutaway_find_handwritten_site(context: *const c_void) -> *const CallSite;
    pub fn cutaway_find_scheme_site() -> *const CallSite;
    pub fn cutaway_run(entry: EntryFunction) -> c_long;
    pub fn cutaway_describe_value(word: c_long, format: u32) -> *mut c_char;
    pub fn cutaway_describe_cell(cell_index: u32, format: u32) -> *mut c_char;
    pub fn cutaway_describe_global(name: *const c_char, format: u32) -> *mut c_char;
    pub fn cutaway_unregister_scheme(newest: *const c_void) -> bool;
    pub safe fn cutaway_get_heap_statistics() -> HeapStatistics;
    pub safe fn cutaway_release_scheme_heap();
    pub fn cutaway_release_stack();
    pub safe fn cutaway_release_heap();
}
