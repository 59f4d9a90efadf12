//! The panes of the machine's state: registers, flags, the frame and the output.

use super::inspector::TraceInspector;
use super::state_values::StateEntry;
use crate::compiler::isa::{self, Register};
use crate::trace::Step;
use crate::view::layout::PaneLine;
use crate::view::text::{Text, TextStyle};

const REGISTER_NAME_WIDTH: usize = 4;
const SLOT_ADDRESS_WIDTH: usize = 7;

pub(super) fn render_flags(step: &Step, baseline: &Step) -> Text {
    let mut text = Text::default();
    for ((name, value), (_, old)) in
        isa::decode_flags(step.flags).into_iter().zip(isa::decode_flags(baseline.flags))
    {
        let (mark, style) = match value {
            _ if value != old => ("▸", TextStyle::Value),
            0 => (" ", TextStyle::Dim),
            _ => (" ", TextStyle::Plain),
        };
        text.push(mark, TextStyle::Mark).push(&format!("{name}={value}"), style);
    }
    text
}

/// Renders `entries` as lines, with their locations, slot names and values in aligned columns.
fn render_state(entries: Vec<StateEntry>, location_width: usize) -> Vec<PaneLine> {
    let measure_name = |name: &String| Text::from_plain(name).width();
    let name_width = entries.iter().flat_map(|entry| &entry.slot_name).map(measure_name).max().unwrap_or(0);
    let render_entry = |entry: StateEntry| {
        let mut text = Text::from_styled(&format!("{:location_width$}", entry.location), TextStyle::Note);
        if let Some(name) = &entry.slot_name {
            let name_end = text.width() + 1 + name_width;
            text.push(&format!(" {name}"), TextStyle::Plain)
                .pad_to_width(name_end)
                .push(" ", TextStyle::Plain);
        }
        text.append(entry.value);
        PaneLine { is_marked: entry.has_changed, ..text.into() }
    };
    entries.into_iter().map(render_entry).collect()
}

impl TraceInspector<'_> {
    pub(super) fn render_registers(
        &self,
        registers: &[Register],
        step: &Step,
        baseline: &Step,
    ) -> Vec<PaneLine> {
        render_state(self.describe_registers(registers, step, baseline), REGISTER_NAME_WIDTH)
    }

    pub(super) fn render_stack(&self, step: &Step, baseline: &Step) -> Vec<PaneLine> {
        render_state(self.describe_stack(step, baseline), SLOT_ADDRESS_WIDTH)
    }

    /// Renders the last `line_count` lines of the first `output_length` bytes of output.
    pub(super) fn render_output(&self, output_length: usize, line_count: usize) -> Vec<PaneLine> {
        const MAX_SCANNED_BYTES: usize = 4096;
        let text = String::from_utf8_lossy(
            self.recording.get_output(output_length.saturating_sub(MAX_SCANNED_BYTES)..output_length),
        );
        let lines: Vec<&str> = text.lines().collect();
        lines[lines.len().saturating_sub(line_count)..]
            .iter()
            .map(|text| Text::from_plain(text).into())
            .collect()
    }
}
