//! The tree-walking interpreter for the typed tree. Its results and errors match those of native code.
//!
//! The tree is type-checked, so values are untagged. As in native code, each is one word: an integer, 0 or 1,
//! an array handle or a function index. Unit is 0.
//!
//! This file holds the state that persists across inputs, and `evaluate` evaluates expressions.

mod built_ins;
mod evaluate;
mod heap;
mod host;
mod runtime_error;

use super::frontend::common::typed::{BUILT_INS, Global, Program};
use super::frontend::common::value_format::ValueFormat;
use super::ir::{FunctionId, GlobalId, GlobalStorage};
use super::source::Diagnostic;
use crate::compiler::runtime_abi::DEFAULT_HEAP_LIMIT;
use heap::{Heap, Word};
pub use host::{Halt, Host};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Interpreter {
    /// The value of every global, indexed by slot.
    globals: Vec<Word>,
    cell_slots: FxHashMap<u32, usize>,
    /// Every function that a value can refer to. Their function values follow those of the built-ins.
    functions: Vec<(Rc<LoadedProgram>, FunctionId)>,
    heap: Heap,
    undo_checkpoint: Option<Checkpoint>,
}

/// A program whose globals and functions have been assigned indices in the interpreter's tables.
struct LoadedProgram {
    program: Rc<Program>,
    global_slots: IndexVec<GlobalId, GlobalSlot>,
    first_function: usize,
}

#[derive(Clone, Copy)]
struct GlobalSlot {
    index: usize,
    initialized_flag: Option<GlobalId>,
}

/// The state that is needed to roll back one input.
struct Checkpoint {
    globals: Vec<Word>,
    function_count: usize,
    heap: heap::Journal,
}

impl Interpreter {
    pub fn new(heap_limit: Option<u64>) -> Interpreter {
        Interpreter {
            globals: Vec::new(),
            cell_slots: FxHashMap::default(),
            functions: Vec::new(),
            heap: Heap::new(heap_limit.unwrap_or(DEFAULT_HEAP_LIMIT)),
            undo_checkpoint: None,
        }
    }

    /// Runs the top level of `program`, and returns its value printed in `format`. A failed run is rolled
    /// back.
    pub fn run_program(
        &mut self,
        program: &Rc<Program>,
        format: ValueFormat,
        host: &mut dyn Host,
    ) -> Result<String, Diagnostic> {
        let globals = self.globals.clone();
        let function_count = self.functions.len();
        let loaded = self.load_program(program);
        let result = evaluate::evaluate_program(self, &loaded, host);
        let checkpoint = Checkpoint { globals, function_count, heap: self.heap.take_journal() };
        match result {
            Ok(_) => self.undo_checkpoint = Some(checkpoint),
            Err(_) => self.restore_checkpoint(checkpoint),
        }
        result.map(|word| self.format_value(word, format))
    }

    /// Rolls back the last successful input. Returns false if it was already rolled back.
    pub fn undo_input(&mut self) -> bool {
        self.undo_checkpoint.take().map(|checkpoint| self.restore_checkpoint(checkpoint)).is_some()
    }

    pub fn format_cell(&self, cell: u32, format: ValueFormat) -> String {
        self.format_value(self.cell_slots.get(&cell).map_or(0, |&slot| self.globals[slot]), format)
    }

    fn format_value(&self, word: Word, format: ValueFormat) -> String {
        match format {
            ValueFormat::Scheme | ValueFormat::Lisp | ValueFormat::Registers => {
                unreachable!("a typed program has no tagged values")
            }
            ValueFormat::Int => word.to_string(),
            ValueFormat::Bool => (word != 0).to_string(),
            ValueFormat::Unit => "unit".into(),
            ValueFormat::IntArray => self.heap.format_array(word),
            ValueFormat::Function => "<function>".into(),
        }
    }

    fn load_program(&mut self, program: &Rc<Program>) -> Rc<LoadedProgram> {
        let allocate_global = |global: &Global| GlobalSlot {
            index: self.allocate_slot(global),
            initialized_flag: global.initialized_flag,
        };
        let global_slots = program.globals.iter().map(allocate_global).collect();
        let first_function = self.functions.len();
        let loaded = Rc::new(LoadedProgram { program: program.clone(), global_slots, first_function });
        // No value can refer to `entry`, so a program without other functions is not retained.
        if program.functions.len() > 1 {
            self.functions.extend(program.functions.indices().map(|id| (loaded.clone(), id)));
        }
        for (id, function) in program.functions.iter_enumerated() {
            if let Some(cell) = function.cell {
                self.globals[loaded.global_slots[cell].index] = loaded.get_function_value(id);
            }
        }
        loaded
    }

    fn allocate_slot(&mut self, global: &Global) -> usize {
        let mut push_slot = || {
            self.globals.push(global.initial_value);
            self.globals.len() - 1
        };
        match global.storage {
            Some(GlobalStorage::Cell(cell)) => *self.cell_slots.entry(cell).or_insert_with(push_slot),
            Some(GlobalStorage::Data) | None => push_slot(),
        }
    }

    fn restore_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.globals = checkpoint.globals;
        self.cell_slots.retain(|_, slot| *slot < self.globals.len());
        self.functions.truncate(checkpoint.function_count);
        self.heap.roll_back(checkpoint.heap);
    }
}

impl LoadedProgram {
    fn get_function_value(&self, id: FunctionId) -> Word {
        (BUILT_INS.len() + self.first_function + id.index()) as Word
    }
}
