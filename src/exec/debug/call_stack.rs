//! Tracks the call stack of a traced run.
//!
//! Counting `call` and `ret` is not enough: a tail call never returns, the library calls back into user code, and a
//! continuation discards frames or restores them at other addresses. So a call is active while its frame is on the
//! stack.

use crate::compiler::codegen::AssemblyLineKind;
use crate::compiler::isa::{AssemblyLine, Location};
use crate::compiler::pipeline::Compilation;

/// The frame layout of the function that contains one line of the listing.
#[derive(Clone, Copy, Default)]
pub struct LineFrameInfo {
    starts_function: bool,
    /// The distance from the stack pointer to the return address after the prologue. `None` for handwritten code.
    frame_bytes: Option<u64>,
    /// The number of arguments that the caller passed on the stack.
    pub argument_words: u64,
}

/// Returns one entry for each line of the listing.
pub fn compute_line_frame_info(compilation: &Compilation) -> Vec<LineFrameInfo> {
    let function_info: Vec<LineFrameInfo> = (compilation.get_frames().iter())
        .map(|frame| LineFrameInfo {
            starts_function: false,
            frame_bytes: Some(frame.get_size() as u64),
            argument_words: (frame.locations.iter())
                .filter_map(|location| match location {
                    Some(Location::StackArgument(index)) => Some(u64::from(*index) + 1),
                    _ => None,
                })
                .max()
                .unwrap_or(0),
        })
        .collect();
    let mut starts_function = false;
    let frame_info = |line: &AssemblyLine| {
        let function = function_info.get(line.position.function as usize).copied().unwrap_or_default();
        let frame_info = LineFrameInfo { starts_function, ..function };
        match line.get_kind() {
            AssemblyLineKind::Function => starts_function = true,
            AssemblyLineKind::Instruction => starts_function = false,
            _ => {}
        }
        frame_info
    };
    compilation.get_listing().into_iter().flat_map(|listing| &listing.lines).map(frame_info).collect()
}

#[derive(Default)]
pub struct CallStack {
    /// Ordered from outermost to innermost.
    frames: Vec<CallFrame>,
    /// The last instruction was a `call`.
    is_calling: bool,
}

struct CallFrame {
    /// The address of the frame's return address.
    base: u64,
    /// The instruction pointer and stack pointer at which the frame's latest call returns.
    resume_point: Option<(u64, u64)>,
}

impl CallStack {
    /// Creates the call stack of code that has no caller.
    pub fn with_stack_top(stack_top: u64) -> CallStack {
        CallStack { frames: vec![CallFrame { base: stack_top, resume_point: None }], is_calling: false }
    }

    /// Updates the stack for the next instruction. Returns the call depth and the address of the return address.
    pub fn record_instruction(
        &mut self,
        frame_info: LineFrameInfo,
        program_counter: u64,
        stack_pointer: u64,
        follows_library_code: bool,
    ) -> (u32, u64) {
        while self.frames.pop_if(|frame| frame.base < stack_pointer).is_some() {}
        let is_return = self
            .frames
            .last()
            .is_some_and(|frame| frame.resume_point == Some((program_counter, stack_pointer)));
        let past_prologue = frame_info.frame_bytes.map(|bytes| stack_pointer.wrapping_add(bytes));
        let past_prologue = past_prologue.or(self.frames.is_empty().then_some(stack_pointer));
        let base = match follows_library_code {
            false if self.frames.is_empty() => past_prologue,
            false => self.is_calling.then_some(stack_pointer),
            true if is_return => None,
            true if frame_info.starts_function => Some(stack_pointer),
            true => past_prologue,
        };
        if let Some(base) = base {
            while self.frames.pop_if(|frame| frame.base <= base).is_some() {}
            self.frames.push(CallFrame { base, resume_point: None });
        }
        self.is_calling = false;
        (self.frames.len() as u32, self.frames.last().map_or(stack_pointer, |frame| frame.base))
    }

    /// Records that the instruction last passed to `record_instruction` is a call.
    pub fn record_call(&mut self, return_address: u64, stack_pointer: u64) {
        self.is_calling = true;
        if let Some(frame) = self.frames.last_mut() {
            frame.resume_point = Some((return_address, stack_pointer));
        }
    }
}
