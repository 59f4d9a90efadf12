//! The values of the registers and stack slots at one step, which the stepper's panes and the HTML replay lay out.

use super::inspector::{Pointee, TraceInspector};
use crate::compiler::isa::{self, FRAME_POINTER, Register, STACK_POINTER};
use crate::compiler::source::sanitize_text;
use crate::trace::Step;
use crate::view::text::{Text, TextStyle};

/// The state of one register or stack slot.
pub(super) struct StateEntry {
    /// The register's name, or the slot's address as a base register and an offset.
    pub location: String,
    /// The variables or the purpose of a stack slot. `None` for a register.
    pub slot_name: Option<String>,
    pub value: Text,
    pub has_changed: bool,
}

/// A location, its description, and whether the last step changed its value. `replay.js` reads it as an array.
pub type NamedValue = (String, String, bool);

/// The recorded slots of a stack frame. Indices count from its highest address, so a push renumbers nothing.
pub struct StackWindow {
    pub first_index: usize,
    pub slots: Vec<NamedValue>,
    /// The number of slots in the whole frame.
    pub slot_count: usize,
}

impl StateEntry {
    fn into_named_value(self) -> NamedValue {
        let description = format!("{} {}", self.slot_name.unwrap_or_default(), self.value);
        (self.location, sanitize_text(description.trim_start()).into(), self.has_changed)
    }
}

impl TraceInspector<'_> {
    /// Returns the registers that the first compilation's code uses.
    pub fn list_used_registers(&self) -> Vec<Register> {
        self.compilations[0].get_listing().map(isa::list_used_registers).unwrap_or_default()
    }

    /// Returns the values of `registers`, followed by the names of the flags that are set.
    pub fn read_registers(&self, registers: &[Register], step: &Step, baseline: &Step) -> Vec<NamedValue> {
        let [flags, baseline_flags] = [step, baseline].map(|step| {
            let set_flags = isa::decode_flags(step.flags).into_iter().filter(|&(_, value)| value == 1);
            set_flags.map(|(name, _)| name).collect::<Vec<_>>().join(" ")
        });
        let has_changed = flags != baseline_flags;
        let values =
            self.describe_registers(registers, step, baseline).into_iter().map(StateEntry::into_named_value);
        values.chain([("flags".into(), flags, has_changed)]).collect()
    }

    pub fn read_stack(&self, step: &Step, baseline: &Step) -> StackWindow {
        let slots: Vec<NamedValue> =
            self.describe_stack(step, baseline).into_iter().map(StateEntry::into_named_value).collect();
        let window_end = step.stack_start.saturating_add(8 * slots.len() as u64);
        let count_slots = |start: u64, end: u64| (end.saturating_sub(start) / 8) as usize;
        let first_index = count_slots(window_end, step.frame.saturating_add(8));
        let slot_count =
            first_index + slots.len() + count_slots(step.get_register(STACK_POINTER), step.stack_start);
        StackWindow { first_index, slots, slot_count }
    }

    pub(super) fn describe_registers(
        &self,
        registers: &[Register],
        step: &Step,
        baseline: &Step,
    ) -> Vec<StateEntry> {
        let describe_register = |&register: &Register| {
            let word = step.get_register(register);
            let has_changed = word != baseline.get_register(register);
            let style = select_value_style(has_changed);
            let value = match register {
                // The names of floating-point registers fill their column, so the value needs a separator.
                _ if register.is_float() => Text::from_styled(&format!(" {:?}", f64::from_bits(word)), style),
                _ if let Some(label) =
                    isa::describe_scheme_register(register).filter(|_| self.is_scheme()) =>
                {
                    let mut value = Text::from_styled(&abbreviate_address(word), style);
                    value.push(&format!(" {label}"), TextStyle::Dim);
                    value
                }
                _ if self.is_scheme()
                    && self.classify_pointer(word) == Some(Pointee::Other)
                    && self.is_register_stale(register, step) =>
                {
                    Text::from_styled(&abbreviate_address(word), style)
                }
                _ => self.render_word(word, has_changed),
            };
            StateEntry { location: register.to_string(), slot_name: None, value, has_changed }
        };
        registers.iter().map(describe_register).collect()
    }

    /// Returns the slots of the stack frame with the highest address first, as textbooks draw it.
    pub(super) fn describe_stack(&self, step: &Step, baseline: &Step) -> Vec<StateEntry> {
        let stack_pointer = step.get_register(STACK_POINTER);
        let has_frame_pointer =
            !self.is_scheme() && step.get_register(FRAME_POINTER) == step.frame.wrapping_sub(8);
        let base = if has_frame_pointer { FRAME_POINTER } else { STACK_POINTER };
        let unwritten = self.find_unwritten_slots(step);
        let describe_slot = |address: u64| {
            let word = step.get_stack_word(address).unwrap_or(0);
            let was_pushed =
                address == stack_pointer && baseline.get_register(STACK_POINTER) == stack_pointer + 8;
            let is_unwritten = unwritten.contains(&address);
            let has_changed =
                !is_unwritten && baseline.get_stack_word(address).map_or(was_pushed, |old| old != word);
            let value = match self.classify_pointer(word) {
                Some(pointee) if address == step.frame && pointee != Pointee::Other => {
                    Text::from_styled(&pointee.to_string(), select_value_style(has_changed))
                }
                _ if address == step.frame => Text::from_styled("in runtime", TextStyle::Dim),
                _ if is_unwritten => Text::from_styled("unwritten", TextStyle::Dim),
                _ => self.render_word(word, has_changed),
            };
            let location = format!("{base}{:+}", address.wrapping_sub(step.get_register(base)) as i64);
            StateEntry { location, slot_name: Some(self.get_slot_name(step, address)), value, has_changed }
        };
        (0..step.stack.len() as u64).rev().map(|index| describe_slot(step.stack_start + 8 * index)).collect()
    }

    fn render_word(&self, word: u64, has_changed: bool) -> Text {
        let pointee = self.classify_pointer(word);
        let digits = if pointee.is_some() { abbreviate_address(word) } else { (word as i64).to_string() };
        let mut text = Text::from_styled(&digits, select_value_style(has_changed));
        let pointee = pointee.filter(|&pointee| pointee != Pointee::Other).map(|pointee| pointee.to_string());
        if let Some(description) = self.decode_scheme_value(word).or(pointee) {
            text.push(
                &format!(" {description}"),
                if has_changed { TextStyle::Plain } else { TextStyle::Dim },
            );
        }
        text
    }
}

/// Formats the low 16 bits of `word`, which are enough to distinguish nearby addresses.
fn abbreviate_address(word: u64) -> String {
    format!("0x…{:04x}", word as u16)
}

fn select_value_style(has_changed: bool) -> TextStyle {
    if has_changed { TextStyle::Value } else { TextStyle::Plain }
}
