//! A recording as a table of the executed instructions and their effects.

use super::inspector::TraceInspector;
use crate::compiler::ir::scheme::tagged::TAG_MASK;
use crate::compiler::isa::{self, InstructionEffect, Register, Statement};
use crate::trace::Step;
use crate::view::text::{Text, TextStyle, align_columns};

impl TraceInspector<'_> {
    /// Renders a heading and the first `max_steps` steps.
    pub fn render_table(&self, max_steps: usize) -> Vec<Text> {
        let steps = &self.recording.steps;
        let number_width = steps.len().min(max_steps).to_string().len().max("step".len());
        let heading = [&format!("{:>number_width$}", "step"), "function", "instruction", "effect"];
        let mut rows = vec![heading.map(|title| Text::from_styled(title, TextStyle::Title)).to_vec()];
        rows.extend(steps.iter().take(max_steps).enumerate().map(|(index, step)| {
            vec![
                Text::from_styled(&format!("{:>number_width$}", index + 1), TextStyle::Dim),
                Text::from_styled(self.get_function_name(step.object_index, step.line_index), TextStyle::Dim),
                Text::from_plain(&self.format_instruction(step)),
                Text::from_styled(&self.describe_effects(step, steps.get(index + 1)), TextStyle::Note),
            ]
        }));
        align_columns(rows)
    }

    fn describe_effects(&self, step: &Step, after: Option<&Step>) -> String {
        let mut effects = after.map_or_else(Vec::new, |after| self.describe_writes(step, after));
        let printed = self.recording.get_output(
            step.output_length
                ..after.map_or(self.recording.count_output_bytes(), |after| after.output_length),
        );
        if !printed.is_empty() {
            const MAX_QUOTED_BYTES: usize = 60;
            let rest = if printed.len() > MAX_QUOTED_BYTES { "…" } else { "" };
            effects.push(format!(
                "prints {:?}{rest}",
                String::from_utf8_lossy(&printed[..printed.len().min(MAX_QUOTED_BYTES)])
            ));
        }
        effects.join(", ")
    }

    /// Uses the instruction's destination where it is known, so that a write of an unchanged value is reported too.
    fn describe_writes(&self, step: &Step, after: &Step) -> Vec<String> {
        use InstructionEffect::*;
        let describe_result = |register| self.describe_register(register, after);
        if after.follows_library_code {
            let has_returned = after.depth < step.depth || self.is_fallthrough(step, after);
            let function = self.get_function_name(after.object_index, after.line_index);
            return vec![if has_returned {
                describe_result(isa::RETURN_REGISTER)
            } else {
                format!("goes on in {function}")
            }];
        }
        let Some(effect) = self.get_line(step).get_effect(self.is_scheme()) else {
            let changed = isa::DISPLAYED_REGISTERS
                .into_iter()
                .filter(|&candidate| step.get_register(candidate) != after.get_register(candidate));
            return changed
                .map(describe_result)
                .chain((step.flags != after.flags).then(|| format_flags(after)))
                .collect();
        };
        // The recording has no words outside the frame, and no names for the slots of hand-written code.
        let shows_stored_value = step.operand_address.is_none() || self.is_handwritten(step);
        let describe_store = |word| vec![format!("memory = {}", self.format_word(word))];
        match effect {
            SetsFlags => vec![format_flags(after)],
            BranchesConditionally if self.is_fallthrough(step, after) => vec!["not taken".into()],
            BranchesConditionally => vec!["taken".into()],
            WritesRegisters(registers) => registers.into_iter().map(describe_result).collect(),
            WritesLowByte { register, name } => {
                vec![format!("{name} = {}", after.get_register(register) as u8)]
            }
            // The other bits are part of an address, which differs from run to run.
            WritesTagBits(register) => {
                vec![format!(
                    "low three bits of {register} = {}",
                    after.get_register(register) as i64 & TAG_MASK
                )]
            }
            StoresImmediate(value) if shows_stored_value => describe_store(value as u64),
            StoresRegister { register, byte_count } if shows_stored_value => match byte_count {
                8 => describe_store(step.get_register(register)),
                _ if !self.is_handwritten(step) => Vec::new(),
                4 => describe_store(step.get_register(register) as i32 as u64),
                _ => describe_store(step.get_register(register) & 0xff),
            },
            StoresImmediate(_) | StoresRegister { .. } | WritesMemory => {
                Vec::from_iter(self.describe_slot(step, after))
            }
        }
    }

    fn is_handwritten(&self, step: &Step) -> bool {
        matches!(self.get_line(step).statement, Statement::Handwritten(_))
    }

    fn describe_register(&self, register: Register, step: &Step) -> String {
        let word = step.get_register(register);
        let value =
            if register.is_float() { format!("{:?}", f64::from_bits(word)) } else { self.format_word(word) };
        format!("{register} = {value}")
    }

    fn describe_slot(&self, step: &Step, after: &Step) -> Option<String> {
        let address = step.operand_address?;
        let name = if self.is_handwritten(step) {
            "the word there".into()
        } else {
            self.get_slot_name(step, address)
        };
        Some(format!("{name} = {}", self.format_word(after.get_stack_word(address)?)))
    }

    fn is_fallthrough(&self, step: &Step, after: &Step) -> bool {
        self.recording.objects[step.object_index]
            .as_ref()
            .filter(|_| step.object_index == after.object_index)
            .is_some_and(|object| {
                object.code.get_offset(step.line_index) + object.code.get_bytes(step.line_index).len()
                    == object.code.get_offset(after.line_index)
            })
    }

    fn format_word(&self, word: u64) -> String {
        match (self.classify_pointer(word), self.decode_scheme_value(word)) {
            (Some(_), Some(kind)) => format!("<{kind}>"),
            (Some(pointee), None) => format!("<{pointee}>"),
            (None, Some(value)) => format!("{} ({value})", word as i64),
            (None, None) => (word as i64).to_string(),
        }
    }
}

fn format_flags(step: &Step) -> String {
    isa::decode_flags(step.flags).map(|(name, value)| format!("{name}={value}")).join(" ")
}
