//! Generates statements. Each occupies whole lines, and its nested statements are indented.

use super::{Generator, MIN_ARRAY_LENGTH, Type};
use crate::rng::SeededRng;

const MAX_ITERATIONS: u64 = MIN_ARRAY_LENGTH + 5;

impl Generator {
    /// Emits one to four statements, and may then print the variables that they declared.
    pub(super) fn emit_statements(&mut self, depth: u32) {
        let first = self.variables.len();
        for _ in 0..self.sample_integer_between(1, 4) {
            self.emit_statement(depth);
        }
        if self.execution_count < 100 && self.sample_bool(60) {
            self.emit_variable_prints(first);
        }
    }

    pub(super) fn emit_statement(&mut self, depth: u32) {
        let may_nest = depth > 0 && self.is_within_budget(300);
        let ty = self.choose_item(&[
            Type::Int,
            Type::Int,
            Type::Int,
            Type::Int,
            Type::Bool,
            Type::Array,
            Type::Operation,
        ]);
        let ty = if ty == Type::Operation && self.operations.is_empty() { Type::Int } else { ty };
        let simple = match self.sample_integer_below(22) {
            0..=2 if may_nest => return self.emit_conditional(depth - 1),
            3 | 4 if may_nest => return self.emit_counted_loop(depth - 1),
            5 | 6 if may_nest => return self.emit_array_loop(depth - 1),
            7 if may_nest && self.sample_bool(50) => return self.emit_many_live_variables(),
            8 if may_nest => return self.emit_temporary_array(depth - 1),
            9..=11 => return self.emit_declaration(ty),
            12 => self.generate_exit(2),
            13 => self.generate_call(Type::Unit, 2).map(|call| call + ";"),
            14 | 15 => {
                self.generate_element(2).map(|element| format!("{element} = {};", self.generate_int(2)))
            }
            16 if self.sample_error(15) => {
                self.choose_variable(Type::Array, false).map(|it| format!("int_array_delete({it});"))
            }
            16 => Some(format!("{};", self.generate_int(2))),
            17 => Some(format!("print_int({});", self.generate_int(3))),
            18 => self
                .choose_variable(Type::Int, true)
                .map(|name| format!("{name} = {name} + {};", self.generate_int(2))),
            _ => None,
        };
        let generate_assignment = |this: &mut Generator| {
            this.choose_variable(ty, true)
                .map(|name| format!("{name} = {};", this.generate_expression(ty, 3)))
        };
        match simple.or_else(|| generate_assignment(self)) {
            Some(text) => self.emit_line(&text),
            None => self.emit_declaration(ty),
        }
    }

    pub(super) fn emit_declaration(&mut self, ty: Type) {
        let value = if ty == Type::Array && self.sample_bool(60) {
            self.generate_constant(ty)
        } else {
            self.generate_expression(ty, 2)
        };
        let name = self.generate_name(if ty == Type::Array { "a" } else { "v" });
        self.emit_line(&format!("var {name} = {value};"));
        self.bind_variable(&name, ty, true);
    }

    /// Generates a guarded `break`, `continue` or `return`, if one is valid here.
    pub(super) fn generate_exit(&mut self, depth: u32) -> Option<String> {
        let result = self.result;
        let exit = match result {
            _ if !self.loop_exits.is_empty() && self.sample_bool(80) => {
                self.choose_item(self.loop_exits).into()
            }
            None => return None,
            Some(Type::Unit) => "return".into(),
            Some(ty) => format!("return {}", self.generate_expression(ty, depth)),
        };
        Some(format!(
            "if {} and {} % 3 == 1 then {{ {exit}; }};",
            self.generate_expression(Type::Bool, depth),
            self.generate_int(0)
        ))
    }

    fn emit_conditional(&mut self, depth: u32) {
        let condition = self.generate_expression(Type::Bool, 3);
        self.emit_line(&format!("if {condition} then {{"));
        self.emit_scope(1, |this| this.emit_statements(depth));
        if self.sample_bool(50) {
            self.emit_line("} else {");
            self.emit_scope(1, |this| this.emit_statements(depth));
        }
        self.emit_line("};");
    }

    fn emit_counted_loop(&mut self, depth: u32) {
        let (i, iterations, step) =
            (self.generate_name("i"), self.sample_integer_below(7), self.sample_integer_between(1, 3));
        let bound = if self.sample_bool(30) {
            format!("{} % 7", self.generate_int(1))
        } else {
            iterations.to_string()
        };
        let (start, condition, advance) = match self.sample_integer_below(6) {
            0 => (bound, format!("{i} > 0"), format!("{i} - {step}")),
            1 => (
                format!("{} % 1000", self.generate_int(1)),
                format!("{i} != 0"),
                format!("{i} / {}", step + 2),
            ),
            2 => ((i64::MAX - iterations as i64).to_string(), format!("{i} > 0"), format!("{i} + {step}")),
            3 => ("-1".into(), format!("{i} <= {bound}"), format!("{i} + {step}")),
            _ => ("0".into(), format!("{i} < {bound}"), format!("{i} + 1")),
        };
        // A `continue` in the condition would restart this loop before its counter is updated.
        let condition =
            if condition.contains("continue") { format!("{i} < {iterations}") } else { condition };
        let advances_first = self.sample_bool(50);
        let advance = format!("{i} = {advance}; ");
        let (first, last) = if advances_first { (&*advance, "") } else { ("", &*advance) };
        self.emit_line(format!("var {i} = {start}; while {condition} do {{ {first}").trim_end());
        self.emit_scope(8, |this| {
            this.loop_exits = if advances_first { &["break", "continue"] } else { &["break"] };
            this.bind_variable(&i, Type::Int, false);
            this.emit_statements(depth);
        });
        self.emit_line(&format!("{last}}};"));
        self.bind_variable(&i, Type::Int, false);
    }

    /// Emits a loop that is a candidate for bounds-check elimination, or occasionally one that is off by one.
    fn emit_array_loop(&mut self, depth: u32) {
        let (array, i) = (self.generate_name("a"), self.generate_name("i"));
        let value = self.generate_expression(Type::Array, 0);
        let (behind, ahead) = (self.sample_integer_below(3) as i64, self.sample_integer_below(3) as i64);
        let length = if self.sample_bool(70) {
            format!("int_array_length({array})")
        } else {
            MIN_ARRAY_LENGTH.to_string()
        };
        let (low, margin) =
            (behind - i64::from(self.sample_error(10)), ahead - i64::from(self.sample_error(10)));
        let (start, condition, advance) = match self.sample_integer_below(4) {
            0 => (format!("{length} - {}", margin + 1), format!("{i} >= {low}"), "- 1"),
            1 => (low.to_string(), format!("{i} + {margin} < {length}"), "+ 2"),
            2 => (low.to_string(), format!("{i} <= {length} - {}", margin + 1), "+ 1"),
            _ if margin == 0 => (low.to_string(), format!("{i} < {length}"), "+ 1"),
            _ => (low.to_string(), format!("{i} < {length} - {margin}"), "+ 1"),
        };
        self.emit_line(&format!("var {array} = {value}; var {i} = {start}; while {condition} do {{"));
        self.emit_scope(MAX_ITERATIONS, |this| {
            this.loop_exits = &["break"];
            this.bind_variable(&array, Type::Array, false);
            this.bind_variable(&i, Type::Int, false);
            if this.sample_bool(40) {
                this.emit_statements(depth);
            }
            let (term, target) = (this.generate_int(1), this.choose_item(&[ahead, 0, -behind]));
            this.emit_line(&format!(
                "{array}[{i} + {target}] = {array}[{i} - {behind}] + {array}[{i} + {ahead}] + {term};"
            ));
            if let Some(sum) = this.choose_variable(Type::Int, true) {
                this.emit_line(&format!("{sum} = {sum} + {array}[{i}];"));
            }
        });
        self.emit_line(&format!("{i} = {i} {advance}; }};"));
    }

    /// Emits more values than there are registers, all live across a call.
    fn emit_many_live_variables(&mut self) {
        let first = self.variables.len();
        for _ in 0..self.sample_integer_between(6, 18) {
            self.emit_declaration(Type::Int);
        }
        let call = self.generate_call(Type::Int, 1).unwrap_or_else(|| self.generate_literal());
        self.emit_print(&call, Type::Int);
        self.emit_variable_prints(first);
    }

    /// Creates, uses and deletes an array. Its name is not bound, so no alias can outlive it.
    fn emit_temporary_array(&mut self, depth: u32) {
        let (array, size, value) = (self.generate_name("a"), self.generate_int(1), self.generate_int(1));
        let min_length = if self.sample_error(10) { 0 } else { 9 };
        self.emit_line(&format!(
            "var {array} = int_array_create({size} % 5 + {min_length}); {array}[2] = {value};"
        ));
        self.emit_statement(depth);
        self.emit_line(&format!(
            "print_int({array}[2] + int_array_length({array})); int_array_delete({array});"
        ));
        if self.sample_error(15) {
            self.emit_line(&format!("{array}[2];"));
        }
    }

    pub(super) fn emit_variable_prints(&mut self, first: usize) {
        let variables = self.variables[first..].to_vec();
        variables.iter().for_each(|variable| self.emit_print(&variable.name, variable.ty));
    }

    pub(super) fn emit_print(&mut self, value: &str, ty: Type) {
        self.cost += self.execution_count * if ty == Type::Array { 4 * MAX_ITERATIONS } else { 4 };
        self.emit_line(&match ty {
            Type::Int => format!("print_int({value});"),
            Type::Bool => format!("print_bool({value});"),
            Type::Unit => format!("{value};"),
            Type::Operation => format!("print_bool({value} == {});", self.operations[0]),
            Type::Array => format!(
                "{{ var a = {value}; var h = 0; var k = 0; \
                 while k < int_array_length(a) do {{ h = h * 31 + a[k]; k = k + 1; }} print_int(h); }};"
            ),
        });
    }
}
