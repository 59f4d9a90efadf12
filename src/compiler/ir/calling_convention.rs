//! Calling conventions, by the properties that code generation and the passes depend on. The target describes
//! the registers that each one uses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallingConvention {
    /// The platform's convention for C. Values are untagged, and a trap ends the program.
    C,
    /// Values are tagged, tail calls are proper, and a trap raises a condition that the program can handle.
    Scheme,
}

impl CallingConvention {
    /// Whether variables hold tagged values, so that the function needs heap checks and a stack map at each safepoint.
    pub fn is_garbage_collected(self) -> bool {
        self == CallingConvention::Scheme
    }

    /// Whether a call in tail position is a `TailCall` terminator, which must not grow the stack.
    pub fn has_tail_calls(self) -> bool {
        self == CallingConvention::Scheme
    }
}
