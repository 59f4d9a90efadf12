//! Single-steps a disposable fork of the worker, and records each instruction.
//!
//! Inside code that has a listing, the processor single-steps. When control leaves that code, every instruction is
//! replaced with a breakpoint and the tracee runs at full speed. It therefore stops on any re-entry: a return, a
//! callback from the library or a continuation.

use super::call_stack;
use super::call_stack::{CallStack, LineFrameInfo};
use super::tracee::{MemoryMapping, Tracee};
use crate::compiler::frontend::ValueFormat;
use crate::compiler::isa::{self, HandwrittenAssembly, STACK_POINTER};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, Stage};
use crate::exec::PauseReason;
use crate::exec::kernel_abi::{RegisterState, read_float_registers};
use crate::exec::worker::group::WorkerProcess;
use crate::exec::worker::protocol::{Reply, Request};
use crate::exec::worker::supervisor::{
    create_interrupt_diagnostic, create_runtime_diagnostic, serve_file_request,
};
use crate::system::{Effects, ReadResult, ToolError};
use crate::toolchain::BuildArtifact;
use crate::trace::{Recording, Step, TracedObject};
use nix::sys::signal::Signal;
use nix::sys::wait::WaitStatus;
use std::io::{self, PipeReader, Read};
use std::time::Instant;

const DEFAULT_MAX_STACK_WORDS: u64 = 32;

pub struct Tracer {
    tracee: Tracee,
    effects: Effects,
    recording: Recording,
    /// One text section for each element of `recording.objects`.
    text_sections: Vec<TextSection>,
    state: TracerState,
    call_stack: CallStack,
    uses_floats: bool,
    has_value: bool,
    needs_line: bool,
    /// Set after library code has run, which may have mapped more memory.
    is_memory_map_stale: bool,
    last_used_word: u64,
    /// Whether the traced code has no caller, in which case its frame is the whole stack.
    is_bare_lines: bool,
    max_stack_words: u64,
    is_recording: bool,
}

/// A compilation's object, and the name of the file that the worker loaded it from.
pub struct LoadedObject<'a> {
    pub artifact: &'a BuildArtifact,
    pub file_name: &'a str,
}

#[derive(Default)]
struct TextSection {
    /// The code with every instruction replaced by breakpoints.
    breakpoint_bytes: Vec<u8>,
    frame_info: Vec<LineFrameInfo>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TracerState {
    Stopped,
    Stepping,
    InLibrary,
    /// Control has re-entered traced code, and the tracee is in the signal handler that flushes its output.
    Flushing,
    /// Recording has stopped, and the tracee runs to completion without breakpoints.
    FreeRunning,
}

impl Tracer {
    /// `process` has loaded the first compilation, and is waiting for [`Request::Continue`].
    pub fn attach(
        process: WorkerProcess,
        output: PipeReader,
        objects: &[(&Compilation, Option<LoadedObject>)],
        effects: Effects,
    ) -> Result<Tracer, ToolError> {
        let tracee = Tracee::seize(process, output).map_err(ToolError::TracingDenied)?;
        let mappings = tracee.read_mappings();
        let (mut recording, mut text_sections) = (Recording::default(), Vec::new());
        for (compilation, loaded) in objects {
            let (object, text) = loaded
                .as_ref()
                .and_then(|loaded| locate_text_section(compilation, loaded, &mappings))
                .unzip();
            recording.objects.push(object);
            text_sections.push(text.unwrap_or_default());
        }
        if recording.objects[0].is_none() {
            return Err(ToolError::from_mismatched_object());
        }
        let tracer = Tracer {
            tracee,
            effects,
            recording,
            text_sections,
            state: TracerState::InLibrary,
            call_stack: CallStack::default(),
            uses_floats: objects.iter().any(|(compilation, _)| uses_floats(compilation)),
            has_value: objects[0]
                .0
                .frontend
                .result
                .as_ref()
                .is_some_and(|result| result.format != ValueFormat::Unit),
            needs_line: false,
            is_memory_map_stale: true,
            last_used_word: 0,
            is_bare_lines: objects[0].0.get_handwritten().is_some_and(HandwrittenAssembly::is_bare_lines),
            max_stack_words: DEFAULT_MAX_STACK_WORDS,
            is_recording: true,
        };
        tracer.set_breakpoints(true).map_err(ToolError::TracingDenied)?;
        tracer.tracee.process.channel.send(&Request::Continue).map_err(ToolError::Worker)?;
        Ok(tracer)
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn into_recording(self) -> Recording {
        self.recording
    }

    /// Sets how many words of the frame each step keeps.
    pub fn set_max_stack_words(&mut self, word_count: u64) {
        self.max_stack_words = word_count;
    }

    /// From the next instruction boundary on, [`Self::advance`] lets the tracee run at full speed.
    pub fn stop_recording(&mut self) {
        self.is_recording = false;
    }

    /// Records steps until `is_target_reached` returns true or `deadline` passes. It may be called again after any pause.
    pub fn advance(
        &mut self,
        deadline: Instant,
        is_target_reached: &mut dyn FnMut(&Recording) -> bool,
    ) -> Result<PauseReason, ToolError> {
        let pause = loop {
            if self.recording.outcome.is_some() {
                break PauseReason::Ended;
            } else if self.needs_line {
                break PauseReason::NeedsLine;
            } else if self.handle_next_event().map_err(ToolError::Worker)?
                && is_target_reached(&self.recording)
            {
                break PauseReason::ReachedTarget;
            } else if Instant::now() >= deadline {
                break PauseReason::TimedOut;
            }
        };
        if pause != PauseReason::Ended {
            self.refresh_memory_map();
        }
        Ok(pause)
    }

    pub fn send_line(&mut self, read_result: ReadResult) {
        self.needs_line = false;
        if read_result == ReadResult::Interrupted {
            self.recording.outcome = Some(Err(create_interrupt_diagnostic()));
        } else {
            // If the tracee has died, the next poll detects that.
            let _ = self.tracee.process.channel.send(&Request::Line(read_result));
        }
    }

    fn refresh_memory_map(&mut self) {
        if std::mem::take(&mut self.is_memory_map_stale)
            && let mappings @ [_, ..] = self.tracee.read_mappings().as_slice()
        {
            self.recording.mapped_ranges = mappings.iter().map(|mapping| mapping.addresses.clone()).collect();
        }
    }

    /// Handles the tracee's next stop, message or output. Returns whether a step was recorded.
    fn handle_next_event(&mut self) -> io::Result<bool> {
        if self.state == TracerState::Stopped {
            self.state = if self.is_recording { TracerState::Stepping } else { TracerState::FreeRunning };
            self.continue_tracee()?;
        }
        let events = self.tracee.poll_events();
        if events.has_output {
            self.read_output();
        }
        if events.has_message && self.handle_message() {
            return Ok(false);
        }
        let termination = match self.tracee.poll_status()? {
            WaitStatus::Stopped(_, signal) => return self.handle_signal(signal),
            WaitStatus::PtraceEvent(..) => return self.continue_tracee().map(|()| false),
            WaitStatus::Exited(_, status) => format!("the program exited with status {status}"),
            WaitStatus::Signaled(_, signal, _) => format!("the stepped process was killed by {signal}"),
            _ => return Ok(false),
        };
        self.read_output();
        // A final message may have arrived since the poll.
        self.handle_message();
        self.recording.outcome.get_or_insert(Err(Diagnostic::new(Stage::RunTime, None, termination)));
        Ok(false)
    }

    fn read_output(&mut self) {
        let mut block = [0; 64 << 10];
        let length = self.tracee.output.read(&mut block).unwrap_or(0);
        self.recording.add_output(&block[..length]);
    }

    fn handle_message(&mut self) -> bool {
        let Ok((reply, _)) = self.tracee.process.channel.receive() else { return false };
        self.read_output();
        match reply {
            Reply::NeedsLine => self.needs_line = true,
            Reply::NeedsFile { path, operation } => {
                serve_file_request(&self.tracee.process.channel, &self.effects, path.as_ref(), operation);
                return true;
            }
            Reply::Finished { value, exit_status, .. } => {
                self.recording.exit_status = exit_status;
                self.recording.outcome = Some(Ok(value.filter(|_| self.has_value)))
            }
            Reply::RuntimeError { message, help, site: frame_info, is_stop, .. } => {
                self.recording.outcome =
                    Some(Err(create_runtime_diagnostic(message, help, frame_info, is_stop)))
            }
            _ => {}
        }
        self.refresh_memory_map();
        true
    }

    fn continue_tracee(&self) -> io::Result<()> {
        if self.state == TracerState::Stepping { self.tracee.step() } else { self.tracee.resume(None) }
    }

    fn handle_signal(&mut self, signal: Signal) -> io::Result<bool> {
        let mut registers = RegisterState::read_from_tracee(self.tracee.process.pid)?;
        let hit_breakpoint = signal == Signal::SIGTRAP
            && self.recording.find_line(registers.get_breakpoint_address()).is_some();
        match (self.state, signal) {
            (TracerState::FreeRunning, _) => self.tracee.resume(Some(signal))?,
            (TracerState::Stepping, Signal::SIGTRAP)
                if self.recording.find_line(registers.get_program_counter()).is_some() =>
            {
                return self.add_step(&registers, false).map(|()| true);
            }
            (TracerState::Stepping, Signal::SIGTRAP) => self.enter_library(None)?,
            // The timer signal only flushes output, which was flushed on entry to traced code.
            (TracerState::Stepping, Signal::SIGVTALRM) => self.tracee.step()?,
            (TracerState::Stepping, _) => self.enter_library(Some(signal))?,
            (state, _) if hit_breakpoint => {
                registers.rewind_to_breakpoint(self.tracee.process.pid)?;
                if state == TracerState::Flushing {
                    self.set_breakpoints(false)?;
                    self.read_output();
                    return self.add_step(&registers, true).map(|()| true);
                }
                // Delivering the timer signal now attributes the output to the step that printed it.
                self.state = TracerState::Flushing;
                self.tracee.resume(Some(Signal::SIGVTALRM))?;
            }
            // The step over a filtered system call is reported after its SIGSYS.
            (_, Signal::SIGTRAP) if self.tracee.is_step_report()? => self.tracee.resume(None)?,
            _ => self.tracee.resume(Some(signal))?,
        }
        Ok(false)
    }

    fn enter_library(&mut self, signal: Option<Signal>) -> io::Result<()> {
        (self.state, self.is_memory_map_stale) = (TracerState::InLibrary, true);
        self.set_breakpoints(true)?;
        self.tracee.resume(signal)
    }

    fn set_breakpoints(&self, are_enabled: bool) -> io::Result<()> {
        for (object, text) in self.recording.objects.iter().zip(&self.text_sections) {
            match object {
                Some(object) if are_enabled => {
                    self.tracee.write_memory(object.address, &text.breakpoint_bytes)?
                }
                Some(object) => self.tracee.write_memory(object.address, object.code.text())?,
                None => {}
            }
        }
        Ok(())
    }

    fn add_step(&mut self, state: &RegisterState, follows_library_code: bool) -> io::Result<()> {
        let (registers, program_counter) = (state.to_array(), state.get_program_counter());
        let stack_pointer = registers[STACK_POINTER as usize];
        let (object, line) = self.recording.find_line(program_counter).ok_or(io::ErrorKind::InvalidData)?;
        let TracedObject { address: start, code } =
            self.recording.objects[object].as_ref().ok_or(io::ErrorKind::InvalidData)?;
        let instruction = isa::summarize_instruction(&code.text()[(program_counter - start) as usize..]);
        if self.recording.count_steps() == 0 {
            self.find_stack_top(stack_pointer);
        }

        let frame_info = self.text_sections[object].frame_info[line];
        let (depth, frame) = self.call_stack.record_instruction(
            frame_info,
            program_counter,
            stack_pointer,
            follows_library_code,
        );
        if instruction.is_call {
            self.call_stack.record_call(program_counter + instruction.byte_count as u64, stack_pointer);
        }
        let has_caller = !self.is_bare_lines || frame != self.recording.stack_top;
        let end = frame.saturating_add(8 * (u64::from(has_caller) + frame_info.argument_words));
        let operand_address = instruction
            .stack_operand
            .map(|(base, displacement)| registers[base as usize].wrapping_add(displacement))
            .filter(|address| (stack_pointer..end).contains(address));

        let words = (end.saturating_sub(stack_pointer) / 8).min(self.max_stack_words);
        let around_last_use = self.last_used_word.saturating_sub(4 * words) & !7;
        let stack_start = around_last_use.min(end - 8 * words).max(stack_pointer);
        self.last_used_word = operand_address.unwrap_or(self.last_used_word);

        self.recording.add_step(Step {
            object_index: object,
            line_index: line,
            registers,
            floats: self
                .uses_floats
                .then(|| read_float_registers(self.tracee.process.pid))
                .transpose()?
                .map(Box::new),
            flags: state.get_flags(),
            depth,
            frame,
            stack: self.tracee.read_words(stack_start, words as usize),
            stack_start,
            operand_address,
            follows_library_code,
            output_length: self.recording.count_output_bytes(),
        });
        self.state = TracerState::Stopped;
        Ok(())
    }

    fn find_stack_top(&mut self, initial_stack_pointer: u64) {
        self.recording.stack_top = initial_stack_pointer;
        if self.is_bare_lines {
            let mut stacks = self.tracee.read_mappings().into_iter().map(|mapping| mapping.addresses);
            let stack = stacks.find(|addresses| addresses.contains(&initial_stack_pointer.wrapping_sub(1)));
            self.recording.stack_top = stack.map_or(initial_stack_pointer, |stack| stack.end);
            self.call_stack = CallStack::with_stack_top(self.recording.stack_top);
        }
    }
}

/// Finds a compilation's text section in the tracee's address space.
fn locate_text_section(
    compilation: &Compilation,
    loaded: &LoadedObject,
    mappings: &[MemoryMapping],
) -> Option<(TracedObject, TextSection)> {
    let code = compilation.get_machine_code().cloned()?;
    let first = mappings.iter().find(|mapping| mapping.path.rsplit('/').next() == Some(loaded.file_name))?;
    let text = TextSection {
        breakpoint_bytes: code.mask_line_bytes(isa::BREAKPOINT),
        frame_info: call_stack::compute_line_frame_info(compilation),
    };
    Some((TracedObject { address: first.addresses.start + code.text_address(), code }, text))
}

fn uses_floats(compilation: &Compilation) -> bool {
    let mut lines = compilation.get_listing().into_iter().flat_map(|listing| &listing.lines);
    lines.any(|line| line.list_registers().iter().any(|register| register.is_float()))
}
