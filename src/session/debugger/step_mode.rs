//! The stop condition of each stepping command.

use crate::compiler::pipeline::Compilation;
use crate::trace::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepMode {
    Instruction,
    IrInstruction,
    /// Stops at the next instruction of the current call, or of its caller.
    Over,
    Out,
    /// Runs to the end, or back to the start, of the recording.
    Continue,
}

pub struct StepRequest {
    pub mode: StepMode,
    pub origin: Step,
}

impl StepRequest {
    pub fn is_satisfied_by(&self, step: &Step, compilations: &[Compilation]) -> bool {
        let get_location = |step: &Step| {
            let listing = compilations[step.object_index].get_listing();
            (step.object_index, step.depth, listing.map(|listing| listing.lines[step.line_index].position))
        };
        match self.mode {
            StepMode::Instruction => true,
            // A loop of a single IR instruction keeps its location, so also stop on returning to the same line.
            StepMode::IrInstruction => {
                get_location(step) != get_location(&self.origin) || step.line_index == self.origin.line_index
            }
            StepMode::Over => step.depth <= self.origin.depth,
            StepMode::Out => step.depth < self.origin.depth,
            StepMode::Continue => false,
        }
    }
}
