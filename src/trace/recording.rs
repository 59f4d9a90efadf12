//! The recorded steps of a traced run, which the stepper and exported pages replay.

use crate::compiler::codegen::MachineCode;
use crate::compiler::isa::Register;
use crate::compiler::source::Diagnostic;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

/// Older steps are dropped, so that an infinite loop uses bounded memory.
const MAX_STEPS: usize = 50_000;
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// The time limit for running a whole program after recording has stopped.
pub const RUN_TIMEOUT: Duration = Duration::from_secs(5);
/// The length of the prefix, and of the suffix, that are kept of a whole program's output.
const OUTPUT_EXCERPT_BYTES: usize = 32 << 10;

#[derive(Clone, Default)]
pub struct Recording {
    /// The most recent steps.
    pub steps: VecDeque<Step>,
    /// The number of steps before `steps[0]`.
    pub dropped_step_count: usize,
    /// The code of each compilation, starting with the one that runs. `None` for one that is not traced.
    pub objects: Vec<Option<TracedObject>>,
    /// The address of the return address of `entry`.
    pub stack_top: u64,
    /// The process's mapped address ranges in ascending order, which distinguish a pointer from an integer.
    pub mapped_ranges: Vec<Range<u64>>,
    /// The formatted value or the run-time error. `None` until the run ends.
    pub outcome: Option<Result<Option<String>, Diagnostic>>,
    /// The status that the program passed to `exit`.
    pub exit_status: Option<u8>,
    /// The first [`OUTPUT_EXCERPT_BYTES`], which `output` drops in a long run.
    output_prefix: Vec<u8>,
    output: Vec<u8>,
    dropped_output_bytes: usize,
}

#[derive(Clone)]
pub struct TracedObject {
    pub address: u64,
    pub code: Rc<MachineCode>,
}

/// The machine state before an instruction executes.
#[derive(Clone, Debug)]
pub struct Step {
    /// An index into [`Recording::objects`].
    pub object_index: usize,
    /// The instruction's index in that object's listing.
    pub line_index: usize,
    /// The general-purpose registers, in the order of [`Register`].
    pub registers: [u64; 16],
    /// The low 64 bits of each floating-point register, if the code uses any.
    pub floats: Option<Box<[u64; 16]>>,
    pub flags: u32,
    /// The number of active calls, including this one.
    pub depth: u32,
    /// The address of this call's return address.
    pub frame: u64,
    /// The frame's words from `stack_start` upwards. For a large frame, only those near the last access.
    pub stack: Box<[u64]>,
    pub stack_start: u64,
    /// The address in the frame that the instruction's memory operand refers to.
    pub operand_address: Option<u64>,
    /// Whether untraced code ran since the previous step.
    pub follows_library_code: bool,
    /// The number of bytes printed so far.
    pub output_length: usize,
}

impl Step {
    pub fn get_register(&self, register: Register) -> u64 {
        match self.registers.get(register as usize) {
            Some(&word) => word,
            None => self.floats.as_ref().map_or(0, |floats| floats[register as usize - self.registers.len()]),
        }
    }

    pub fn get_stack_word(&self, address: u64) -> Option<u64> {
        let offset = address.checked_sub(self.stack_start).filter(|offset| offset % 8 == 0)?;
        self.stack.get(offset as usize / 8).copied()
    }
}

impl Recording {
    /// Returns the total step count, including dropped steps.
    pub fn count_steps(&self) -> usize {
        self.dropped_step_count + self.steps.len()
    }

    pub fn get_step(&self, number: usize) -> Option<&Step> {
        self.steps.get(number.checked_sub(self.dropped_step_count)?)
    }

    pub fn count_output_bytes(&self) -> usize {
        self.dropped_output_bytes + self.output.len()
    }

    /// Returns the part of the output range `bytes` that has not been dropped.
    pub fn get_output(&self, bytes: Range<usize>) -> &[u8] {
        let [start, end] = [bytes.start, bytes.end].map(|at| at.saturating_sub(self.dropped_output_bytes));
        &self.output[start..end]
    }

    /// Returns the object index and line index of the instruction at `address`.
    pub fn find_line(&self, address: u64) -> Option<(usize, usize)> {
        self.objects.iter().enumerate().find_map(|(index, object)| {
            let TracedObject { address: start, code } = object.as_ref()?;
            Some((index, code.find_line(address.checked_sub(*start)? as usize)?))
        })
    }

    pub fn is_address(&self, word: u64) -> bool {
        let next = self.mapped_ranges.partition_point(|range| range.end < word);
        self.mapped_ranges.get(next).is_some_and(|range| range.start <= word)
    }

    pub fn add_step(&mut self, step: Step) {
        if self.steps.len() == MAX_STEPS {
            self.steps.pop_front();
            self.dropped_step_count += 1;
        }
        self.steps.push_back(step);
    }

    pub fn add_output(&mut self, bytes: &[u8]) {
        self.output_prefix.extend(bytes.iter().take(OUTPUT_EXCERPT_BYTES - self.output_prefix.len()));
        self.output.extend_from_slice(bytes);
        if self.output.len() > 2 * MAX_OUTPUT_BYTES {
            self.dropped_output_bytes += self.output.drain(..MAX_OUTPUT_BYTES).len();
        }
    }

    /// All the output or, if it is long, its start and end around a line that counts the omitted bytes.
    pub fn format_output_excerpt(&self) -> String {
        let omitted_count = self.count_output_bytes().saturating_sub(2 * OUTPUT_EXCERPT_BYTES);
        let suffix = self.get_output(self.output_prefix.len() + omitted_count..self.count_output_bytes());
        let gap = if omitted_count > 0 {
            format!("\n… {omitted_count} bytes omitted …\n")
        } else {
            String::new()
        };
        String::from_utf8_lossy(&[&self.output_prefix, gap.as_bytes(), suffix].concat()).into()
    }
}

/// A whole program's first steps, and the outcome of its entire run.
pub struct WholeRun {
    pub first_steps: Recording,
    pub output: String,
    /// The value as text or the run-time error. `None` if the run reached [`RUN_TIMEOUT`].
    pub outcome: Option<Result<Option<String>, Diagnostic>>,
    pub exit_status: Option<u8>,
}
