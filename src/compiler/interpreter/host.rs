//! The interpreter's interface to its host process. The interpreter performs no I/O itself.

/// The interpreter's interface for I/O and interruption.
pub trait Host {
    fn write_output(&mut self, text: &[u8]) -> Result<(), Halt>;

    /// Returns `None` at the end of input. A line may be truncated after `LINE_CAPACITY` bytes.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Halt>;

    /// Called periodically during execution. Returns `Err` to interrupt the program.
    fn poll_interrupt(&mut self) -> Result<(), Halt>;
}

/// The host's request to stop the program.
pub struct Halt;
