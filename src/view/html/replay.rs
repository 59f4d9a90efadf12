//! A program's run: its outcome as text, and its first steps as the data that `replay.js` plays.

use super::markup::{Escaped, Markup, sanitize_lines};
use super::panes;
use crate::compiler::source::{Sources, sanitize_text};
use crate::trace::{RUN_TIMEOUT, WholeRun};
use crate::view::debugger::{NameCache, NamedValue, StackWindow, TraceInspector};
use crate::view::panes::content::RenderContext;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub struct Replay {
    pub run: WholeRun,
    /// Whether the program tried to read a line after the end of standard input.
    pub reached_end_of_input: bool,
}

/// One step, delta-encoded against the preceding frames.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReplayFrame {
    /// The index of the assembly line that executes next.
    line: usize,
    registers: Vec<NamedValue>,
    /// Stack slots by index, from the highest address of the stack frame down.
    slots: Vec<(usize, NamedValue)>,
    /// The start and end index of the slots that were recorded, and the number of slots in the stack frame.
    slot_range: [usize; 3],
    output: String,
}

pub fn write_replay(out: &mut Markup, replay: &Result<Replay, String>, context: &RenderContext) {
    let recording = match replay {
        Ok(replay) if !replay.run.first_steps.steps.is_empty() => &replay.run.first_steps,
        Ok(_) => return write_missing_replay(out, "it took no step in its own code"),
        Err(reason) => return write_missing_replay(out, reason),
    };
    let frames = build_frames(&TraceInspector {
        recording,
        compilations: std::slice::from_ref(context.compilation),
        sources: context.sources,
        names: &NameCache::default(),
    });
    let data = serde_json::to_string(&frames).expect("serializing strings and numbers cannot fail");
    let step_count = recording.count_steps();
    let summary = match &recording.outcome {
        None => format!("the first {step_count} instructions, as the CPU ran them"),
        Some(Ok(_)) => format!("all {step_count} instructions, as the CPU ran them"),
        Some(Err(error)) => format!("{step_count} instructions, and then an error: {}", error.message),
    };
    panes::write_pane_header(out, "run", "run", &Escaped(&sanitize_text(&summary)).to_string());
    write!(out, include_str!("assets/replay.html"), last = frames.len() - 1, frames = Escaped(&data));
    write!(out, "</section>");
}

fn write_missing_replay(out: &mut Markup, reason: &str) {
    let subtitle = format!("No run was recorded: {}", Escaped(&sanitize_lines(reason)));
    panes::write_pane_header(out, "run", "run", &subtitle);
    write!(out, "</section>");
}

impl Replay {
    /// Describes the outcome of the whole run, as a verb phrase whose subject is the run.
    pub fn describe_outcome(&self) -> String {
        let outcome = match (&self.run.outcome, self.run.exit_status) {
            (None, _) => format!("was stopped at the time limit of {} seconds", RUN_TIMEOUT.as_secs()),
            (Some(Err(_)), _) => "ended with a run-time error".into(),
            (Some(Ok(_)), Some(status)) => format!("exited with status {status}"),
            (Some(Ok(_)), None) => "ended normally".into(),
        };
        if self.reached_end_of_input {
            format!("{outcome}, after it reached the end of its input")
        } else {
            outcome
        }
    }

    /// Writes the pane with the whole run's output, and its value or diagnostic.
    pub(super) fn write_outcome(&self, out: &mut Markup, sources: &Sources) {
        panes::write_pane_header(out, "outcome", "outcome", &format!("the run {}", self.describe_outcome()));
        write!(out, r#"<div class="scroll"><div>"#);
        // HTML drops a newline that directly follows `<pre>`.
        write!(out, "<pre>\n{}</pre>", Escaped(&sanitize_lines(&self.run.output)));
        match &self.run.outcome {
            Some(Ok(Some(value))) => out.write_output(&format!("=> {value}")),
            Some(Err(error)) => out.write_diagnostic(error, sources),
            Some(Ok(None)) | None => {}
        }
        write!(out, "</div></div></section>");
    }
}

fn build_frames(run: &TraceInspector) -> Vec<ReplayFrame> {
    let recording = run.recording;
    let used = run.list_used_registers();
    let mut frames = Vec::new();
    // The state that the script has after applying the frames so far.
    let (mut known_registers, mut known_slots, mut output_length) = (Vec::new(), FxHashMap::default(), 0);
    for (index, step) in recording.steps.iter().enumerate() {
        let baseline = &recording.steps[index.saturating_sub(1)];
        let registers = run.read_registers(&used, step, baseline);
        let changed_registers = registers
            .iter()
            .enumerate()
            .filter(|&(index, register)| known_registers.get(index) != Some(register));
        let StackWindow { first_index, slots, slot_count } = run.read_stack(step, baseline);
        let slot_range = [first_index, first_index + slots.len(), slot_count];
        let changed_slots = (first_index..)
            .zip(slots)
            .filter(|(index, slot)| known_slots.insert(*index, slot.clone()).as_ref() != Some(slot));
        // The last frame also includes the output that the runtime prints after `entry` has returned.
        let output_end = if index + 1 == recording.steps.len() {
            recording.count_output_bytes()
        } else {
            step.output_length
        };
        frames.push(ReplayFrame {
            line: step.line_index,
            registers: changed_registers.map(|(_, register)| register.clone()).collect(),
            slots: changed_slots.collect(),
            slot_range,
            output: sanitize_lines(&String::from_utf8_lossy(recording.get_output(output_length..output_end))),
        });
        (known_registers, output_length) = (registers, output_end);
    }
    frames
}
