//! Records the code before and after each pass, for the views that show passes as diffs.

use crate::compiler::frontend::scheme::compile::Step;
use crate::compiler::ir::print::Notation;
use crate::compiler::ir::{ENTRY, Function, Module, print};
use crate::compiler::isa::{self, FrameLayout, Location, Syntax};
use crate::compiler::opt::{self, PassInfo};
use crate::compiler::source::Origin;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The value of `PassChange::function` for a pass that rewrites the whole input at once.
pub const WHOLE_INPUT: &str = "the whole input";

/// One run of one pass that changed one function.
pub struct PassChange {
    /// The position of this run in the schedule. The changes that one run makes to several functions share it.
    pub schedule_index: usize,
    pub pass: &'static PassInfo,
    pub function: Rc<str>,
    pub before: Rc<[CodeLine]>,
    pub after: Rc<[CodeLine]>,
}

pub struct CodeLine {
    pub text: String,
    pub origin: Origin,
}

pub struct PassLog {
    notation: Notation,
    changes: Vec<PassChange>,
    frontend_step_count: usize,
    /// The input of the next pass.
    current_lines: Rc<[CodeLine]>,
}

impl PassLog {
    pub fn new(notation: Notation) -> PassLog {
        PassLog { notation, changes: Vec::new(), frontend_step_count: 0, current_lines: Rc::default() }
    }

    /// Sets `function` as the input of the next pass.
    pub fn begin_function(&mut self, module: &Module, function: &Function) {
        self.current_lines = self.print_function(module, function).collect();
    }

    /// `schedule_index` counts from the optimizer's first pass, and `function` is the output of `pass`.
    pub fn record_pass(
        &mut self,
        schedule_index: usize,
        pass: &'static PassInfo,
        module: &Module,
        function: &Function,
    ) {
        let after = self.print_function(module, function).collect();
        self.add_change(self.frontend_step_count + schedule_index, pass, function.name.clone(), after);
    }

    /// Records register allocation, if it spilled a variable or rewrote the IR. Its main result is not in the IR, so
    /// a line for each location in `frame` lists the variables there.
    pub fn record_allocation(
        &mut self,
        module: &Module,
        function: &Function,
        frame: &FrameLayout,
        syntax: Syntax,
    ) {
        let code_lines: Vec<CodeLine> = self.print_function(module, function).collect();
        let has_spilled = frame.locations.iter().any(|location| matches!(location, Some(Location::Slot(_))));
        if !has_spilled && has_equal_text(&self.current_lines, &code_lines) {
            return;
        }
        let mut variables_by_location: BTreeMap<Location, Vec<String>> = BTreeMap::new();
        for (location, name) in frame.locations.iter().zip(print::name_variables(function)) {
            if let Some(location) = *location {
                variables_by_location.entry(location).or_default().push(name);
            }
        }
        let location_lines = variables_by_location.into_iter().map(|(location, names)| {
            let prefix = match location {
                Location::Register(_) => "in",
                Location::Slot(_) => "spilled to",
                Location::StackArgument(_) => "passed at",
            };
            let operand = isa::print::format_location(frame, location, syntax);
            CodeLine { text: format!("{prefix} {operand}: {}", names.join(", ")), origin: function.origin }
        });
        let after = code_lines.into_iter().chain(location_lines).collect();
        self.add_change(usize::MAX, get_pass("registers"), function.name.clone(), after);
    }

    /// Records the `steps` of Scheme's front end. The first has an empty input, so its diff is the whole program.
    pub fn record_frontend_steps(&mut self, steps: Vec<Step>) {
        self.frontend_step_count = steps.len();
        for (schedule_index, step) in steps.into_iter().enumerate() {
            let after =
                step.rows.into_iter().map(|line| CodeLine { text: line.text, origin: line.span.into() });
            self.add_change(schedule_index, get_pass(step.name), WHOLE_INPUT.into(), after.collect());
        }
    }

    fn print_function(&self, module: &Module, function: &Function) -> impl Iterator<Item = CodeLine> + use<> {
        let lines = print::print_function(module, ENTRY, function, self.notation).into_iter();
        lines.map(|line| CodeLine { text: line.text, origin: line.origin })
    }

    fn add_change(
        &mut self,
        schedule_index: usize,
        pass: &'static PassInfo,
        function: Rc<str>,
        after: Rc<[CodeLine]>,
    ) {
        let before = std::mem::replace(&mut self.current_lines, after.clone());
        if !has_equal_text(&before, &after) {
            self.changes.push(PassChange { schedule_index, pass, function, before, after });
        }
    }

    /// Returns the changes in schedule order. They are recorded grouped by function, because all passes of a phase run on one
    /// function before the next.
    pub fn into_changes(mut self) -> Vec<PassChange> {
        self.changes.sort_by_key(|change| change.schedule_index);
        self.changes
    }
}

fn get_pass(name: &str) -> &'static PassInfo {
    opt::find_pass(name).expect("every recorded pass has a row in `PASSES`")
}

fn has_equal_text(before: &[CodeLine], after: &[CodeLine]) -> bool {
    before.iter().map(|line| &line.text).eq(after.iter().map(|line| &line.text))
}
