//! Interprets a recording with the compiler's metadata: decodes each word, and finds the variables that each stack
//! slot holds.

use crate::compiler::codegen::Symbol;
use crate::compiler::ir;
use crate::compiler::ir::FunctionId;
use crate::compiler::ir::scheme::tagged;
use crate::compiler::isa::{self, Location, Register, Statement};
use crate::compiler::pipeline::Compilation;
use crate::compiler::runtime_abi::STACK_BYTES;
use crate::compiler::source::Sources;
use crate::trace::{Recording, Step};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// The name of a slot lists at most this many of the variables that share it.
const MAX_SLOT_VARIABLES: usize = 3;

#[derive(Clone, Copy)]
pub struct TraceInspector<'a> {
    pub recording: &'a Recording,
    /// The compilation of each object in the recording.
    pub compilations: &'a [Compilation],
    pub sources: &'a Sources,
    pub names: &'a NameCache,
}

impl<'a> TraceInspector<'a> {
    pub fn get_line(&self, step: &Step) -> &'a isa::AssemblyLine {
        self.get_listing_line(step.object_index, step.line_index)
    }

    fn get_listing_line(&self, object_index: usize, line: usize) -> &'a isa::AssemblyLine {
        &self.compilations[object_index].get_listing().expect("every traced compilation has a listing").lines
            [line]
    }

    pub fn format_instruction(&self, step: &Step) -> String {
        let syntax = self.compilations[step.object_index].get_listing().map(|listing| listing.syntax);
        let uncommented = isa::AssemblyLine { comment: None, ..self.get_line(step).clone() };
        isa::print::format_line(&uncommented, syntax.unwrap_or_default(), self.sources).trim().into()
    }

    fn find_function(
        &self,
        object_index: usize,
        line: usize,
    ) -> Option<(&'a ir::Function, &'a isa::FrameLayout)> {
        let id = FunctionId::from_raw(self.get_listing_line(object_index, line).position.function);
        let compilation = &self.compilations[object_index];
        compilation.get_ir()?.functions.get(id).zip(compilation.get_frames().get(id))
    }

    pub fn get_function_name(&self, object_index: usize, line: usize) -> &'a str {
        let find_last_label = || {
            (0..=line).rev().find_map(|line| match &self.get_listing_line(object_index, line).statement {
                Statement::Label(Symbol::Named(name)) => Some(&**name),
                _ => None,
            })
        };
        self.find_function(object_index, line)
            .map(|(function, _)| &*function.name)
            .or_else(find_last_label)
            .unwrap_or("input")
    }

    pub fn is_scheme(&self) -> bool {
        self.compilations[0].language.has_tagged_values()
    }

    /// Returns `None` if `word` is not an address.
    pub(super) fn classify_pointer(&self, word: u64) -> Option<Pointee<'a>> {
        let offset = word.wrapping_sub(self.recording.stack_top) as i64;
        if let Some((object_index, line)) = self.recording.find_line(word) {
            Some(Pointee::Function(self.get_function_name(object_index, line)))
        } else if (-(STACK_BYTES as i64)..=0).contains(&offset) {
            Some(Pointee::Stack { offset })
        } else {
            self.recording.is_address(word).then_some(Pointee::Other)
        }
    }

    /// Describes `word` as a Scheme value, or returns `None` if it cannot be one.
    pub(super) fn decode_scheme_value(&self, word: u64) -> Option<String> {
        if !self.is_scheme() {
            return None;
        }
        let dialect = self.compilations[0].language.get_dialect();
        let value = word as i64;
        let tag = value & tagged::TAG_MASK;
        let kind = dialect.translate_term(tagged::TAG_NAMES[tag as usize]);
        match (self.classify_pointer(word), tag) {
            (None, tagged::FIXNUM) => Some(format!("{kind} {}", value >> tagged::TAG_BITS)),
            (None, tagged::IMMEDIATE) if is_known_immediate(value) => Some(dialect.format_immediate(value)),
            (_, tagged::FIXNUM | tagged::IMMEDIATE) => None,
            (Some(Pointee::Other), _) => Some(kind.into()),
            _ => None,
        }
    }

    /// Yields each step before `step`, paired with its successor, in reverse execution order.
    fn iterate_history(&self, step: &Step) -> impl Iterator<Item = (&'a Step, &'a Step)> {
        let from_step =
            self.recording.steps.iter().rev().skip_while(move |cached| !std::ptr::eq(*cached, step));
        from_step.clone().skip(1).zip(from_step)
    }

    /// Returns the addresses in `step`'s frame that compiled code has allocated and not yet stored to. They hold
    /// stale data from earlier calls. Hand-written code can store through any pointer, so its slots are never
    /// reported.
    pub(super) fn find_unwritten_slots(&self, step: &Step) -> FxHashSet<u64> {
        let addresses = (step.stack_start..step.frame).step_by(8).take(step.stack.len());
        let mut worklist: Vec<u64> = addresses.collect();
        let mut unwritten = FxHashSet::default();
        for (earlier, later) in self.iterate_history(step) {
            if worklist.is_empty() {
                break;
            }
            if let Some(Ok(index)) = earlier.operand_address.map(|address| worklist.binary_search(&address)) {
                worklist.remove(index);
            }
            let allocated_count =
                worklist.partition_point(|&address| address < earlier.get_register(isa::STACK_POINTER));
            let line = self.get_line(earlier);
            // A continuation can restore another frame at the same addresses, so the function and the value must match.
            let is_allocation = line.can_allocate_stack()
                && (earlier.object_index, line.position.function)
                    == (step.object_index, self.get_line(step).position.function);
            let is_unchanged = |&address: &u64| {
                later.get_stack_word(address).is_none_or(|old| Some(old) == step.get_stack_word(address))
            };
            unwritten.extend(
                worklist.drain(..allocated_count).filter(|address| is_allocation && is_unchanged(address)),
            );
        }
        unwritten
    }

    /// Whether `register` holds a value that the runtime wrote, before the run or during a call, and so is not a
    /// Scheme value.
    pub(super) fn is_register_stale(&self, register: Register, step: &Step) -> bool {
        let mut history = self.iterate_history(step);
        match history.find(|(earlier, later)| earlier.get_register(register) != later.get_register(register))
        {
            Some((earlier, later)) => {
                let has_returned = later.follows_library_code
                    && later.frame >= earlier.frame
                    && !self.is_function_entry(later);
                has_returned && register != isa::RETURN_REGISTER
            }
            None => self.recording.dropped_step_count == 0,
        }
    }

    fn is_function_entry(&self, step: &Step) -> bool {
        let previous_line =
            step.line_index.checked_sub(1).map(|line| self.get_listing_line(step.object_index, line));
        previous_line.is_some_and(|line| matches!(line.statement, Statement::Label(Symbol::Named(_))))
    }

    /// Returns the names of the variables in the stack slot at `address`, or the slot's purpose.
    pub fn get_slot_name(&self, step: &Step, address: u64) -> String {
        let word_offset = step.frame.wrapping_sub(address) as i64 / 8;
        let key = (step.object_index, self.get_line(step).position.function, word_offset);
        self.names
            .slots
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.compute_slot_name(step, word_offset))
            .clone()
    }

    /// `word_offset` counts words down from the return address.
    fn compute_slot_name(&self, step: &Step, word_offset: i64) -> String {
        let (function, frame) = match self.find_function(step.object_index, step.line_index) {
            _ if word_offset == 0 => return "return address".into(),
            Some(found) => found,
            None => return String::new(),
        };
        let saved = frame.saved_registers.len() as i64;
        let word_count = i64::from(frame.get_size() / 8);
        let location = match word_offset {
            ..0 => Location::StackArgument((-word_offset - 1) as u32),
            _ if word_offset <= saved => {
                return format!("saved {}", frame.saved_registers[word_offset as usize - 1]);
            }
            _ if word_offset > word_count => return "pushed".into(),
            _ if frame.has_frame_pointer() => Location::Slot((word_offset - saved - 1) as u32),
            _ => Location::Slot((word_count - word_offset) as u32),
        };
        let occupants =
            frame.locations.iter_enumerated().filter(|(_, assigned)| **assigned == Some(location));
        let names = self.get_variable_names(step, function);
        let mut variables: Vec<&str> =
            occupants.take(MAX_SLOT_VARIABLES + 1).map(|(variable, _)| names[variable].as_str()).collect();
        match variables.len() {
            0 if matches!(location, Location::Slot(slot) if slot >= frame.slot_count) => {
                variables.push("padding")
            }
            0 => variables.push("saved value"),
            count if count > MAX_SLOT_VARIABLES => variables[MAX_SLOT_VARIABLES] = "…",
            _ => {}
        }
        variables.join(" ")
    }

    fn get_variable_names(&self, step: &Step, function: &ir::Function) -> Rc<VariableNames> {
        let key = (step.object_index, self.get_line(step).position.function);
        let mut cached = self.names.variables.borrow_mut();
        cached.entry(key).or_insert_with(|| ir::print::name_variables(function).into()).clone()
    }
}

fn is_known_immediate(word: i64) -> bool {
    let is_character = word & 0xff == tagged::CHARACTER && (0..=char::MAX as i64).contains(&(word >> 8));
    is_character || (tagged::FALSE..=tagged::UNBOUND).contains(&word)
}

/// The target of an address. It is displayed symbolically, since addresses differ between runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointee<'a> {
    Function(&'a str),
    Stack { offset: i64 },
    Other,
}

impl fmt::Display for Pointee<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Pointee::Function(name) => write!(out, "in {name}"),
            Pointee::Stack { offset: 0 } => write!(out, "top"),
            Pointee::Stack { offset } => write!(out, "top{offset}"),
            Pointee::Other => write!(out, "address"),
        }
    }
}

type VariableNames = IndexVec<ir::Var, String>;

/// Caches each function's variable and slot names, which are too slow to compute at every step of a large function.
#[derive(Default)]
pub struct NameCache {
    variables: RefCell<FxHashMap<(usize, u32), Rc<VariableNames>>>,
    slots: RefCell<FxHashMap<(usize, u32, i64), String>>,
}
