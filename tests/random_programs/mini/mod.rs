//! Generates well-typed, terminating mini programs from a seed.
//!
//! No statement assigns to a loop counter or a recursion depth, and a function is called only where its
//! estimated cost fits the budget. The termination condition of a loop or a recursion is on its first or last
//! line, so deleting a whole statement never makes the program diverge.

mod expressions;
mod functions;
mod statements;

use crate::TestCase;
use crate::rng::SeededRng;

/// The minimum length of a generated array, so smaller indices are always in bounds.
const MIN_ARRAY_LENGTH: u64 = 8;
/// The number of lines that a program can read before the end of input.
const INPUT_LINE_COUNT: u64 = 300;

pub fn generate_program(seed: u64) -> TestCase {
    let mut generator = Generator { state: seed, execution_count: 1, ..Generator::default() };
    generator.allows_errors = generator.sample_bool(25);
    generator.emit_program();
    let input = (0..INPUT_LINE_COUNT).map(|_| generator.generate_literal() + "\n").collect();
    TestCase { program: generator.text, input }
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Bool,
    Unit,
    Array,
    /// `(Int, Int) => Int`
    Operation,
}

impl Type {
    fn as_str(self) -> &'static str {
        match self {
            Type::Int => "Int",
            Type::Bool => "Bool",
            Type::Unit => "Unit",
            Type::Array => "IntArray",
            Type::Operation => "(Int, Int) => Int",
        }
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_assignable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    /// Whether it takes a recursion depth, which must be small, before `parameters`.
    is_recursive: bool,
    parameters: Vec<Type>,
    result: Type,
    cost: u64,
}

#[derive(Default)]
struct Generator {
    state: u64,
    text: String,
    indent: usize,
    name_count: usize,
    /// Whether the program may contain run-time errors. It is false for most programs, so that they run to
    /// completion.
    allows_errors: bool,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The functions that are used as values. None of them makes an indirect call.
    operations: Vec<String>,
    /// The result type of the function that is being generated.
    result: Option<Type>,
    /// The keywords that may exit the body of the innermost loop.
    loop_exits: &'static [&'static str],
    /// The maximum execution count of the current code, for one call of its function.
    execution_count: u64,
    cost: u64,
    budget: u64,
}

impl SeededRng for Generator {
    fn get_state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }
}

impl Generator {
    fn emit_program(&mut self) {
        for ty in [Type::Int, Type::Int, Type::Int, Type::Bool, Type::Array, Type::Array] {
            self.emit_declaration(ty);
        }
        self.operations = (0..3).map(|_| self.emit_operation_function()).collect();
        self.emit_declaration(Type::Operation);
        for _ in 0..self.sample_integer_between(2, 7) {
            self.emit_function();
        }
        (self.cost, self.budget) = (0, 300_000);
        for function in self.functions.clone() {
            let call = self.generate_call_to(&function, 1);
            self.emit_print(&call, function.result);
            self.emit_statement(3);
        }
        self.emit_variable_prints(0);
    }

    /// Decides whether to generate code that may fail at run time.
    fn sample_error(&mut self, percent: u64) -> bool {
        self.allows_errors && self.sample_bool(percent)
    }

    fn generate_name(&mut self, prefix: &str) -> String {
        self.name_count += 1;
        format!("{prefix}{}", self.name_count)
    }

    fn bind_variable(&mut self, name: &str, ty: Type, is_assignable: bool) {
        self.variables.push(Variable { name: name.into(), ty, is_assignable });
    }

    /// Picks a variable of type `ty`. Recent ones are preferred, so that values flow from one statement into the
    /// next.
    fn choose_variable(&mut self, ty: Type, must_be_assignable: bool) -> Option<String> {
        let candidates =
            self.variables.iter().filter(|it| it.ty == ty && (it.is_assignable || !must_be_assignable));
        let names: Vec<String> = candidates.map(|it| it.name.clone()).collect();
        let first = if self.sample_bool(50) { names.len().saturating_sub(4) } else { 0 };
        (!names.is_empty()).then(|| self.choose_item(&names[first..]))
    }

    fn emit_line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "  ".repeat(self.indent));
    }

    /// Calls `emit_body` for an indented scope that executes at most `max_iterations` times.
    fn emit_scope(&mut self, max_iterations: u64, emit_body: impl FnOnce(&mut Generator)) {
        let outer = (self.variables.len(), self.execution_count, self.loop_exits);
        self.indent += 1;
        self.execution_count *= max_iterations;
        emit_body(self);
        self.indent -= 1;
        self.variables.truncate(outer.0);
        (self.execution_count, self.loop_exits) = (outer.1, outer.2);
    }

    fn is_within_budget(&self, cost: u64) -> bool {
        self.cost + cost * self.execution_count <= self.budget
    }
}
