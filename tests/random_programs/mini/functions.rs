//! Generates functions: non-recursive ones, those that are used as values, and each form of recursion.

use super::{Function, Generator, Type};
use crate::rng::SeededRng;

pub const MAX_DEPTH: u64 = 5;
pub const OPERATION_COST: u64 = 100;

impl Generator {
    pub(super) fn emit_operation_function(&mut self) -> String {
        self.emit_nonrecursive_function(vec![Type::Int; 2], Type::Int, OPERATION_COST)
    }

    pub(super) fn emit_function(&mut self) {
        let count = if self.sample_bool(30) {
            self.sample_integer_between(6, 12)
        } else {
            self.sample_integer_below(4)
        };
        let types = [Type::Int, Type::Int, Type::Int, Type::Int, Type::Bool, Type::Array, Type::Operation];
        let parameters = (0..count).map(|_| self.choose_item(&types)).collect();
        if self.sample_bool(45) {
            return self.emit_recursive_functions(parameters);
        }
        let result = if self.sample_bool(20) { Type::Unit } else { self.choose_item(&types) };
        self.emit_nonrecursive_function(parameters, result, 4000);
    }

    fn emit_nonrecursive_function(&mut self, parameters: Vec<Type>, result: Type, budget: u64) -> String {
        let name = self.generate_name("f");
        (self.cost, self.budget, self.result) = (0, budget, Some(result));
        let (names, declarations) = self.generate_parameters(&parameters);
        self.emit_line(&format!("fun {name}({}): {} {{", declarations.join(", "), result.as_str()));
        self.emit_scope(1, |this| {
            names.iter().zip(&parameters).for_each(|(name, &ty)| this.bind_variable(name, ty, true));
            if this.sample_bool(80) {
                this.emit_statements(3);
            }
            let value = this.generate_expression(result, 3);
            this.emit_result(&value);
        });
        self.finish_function(Function {
            name: name.clone(),
            is_recursive: false,
            parameters,
            result,
            cost: self.cost,
        });
        name
    }

    /// Emits a self-recursive function, or a cycle of mutually recursive functions.
    fn emit_recursive_functions(&mut self, mut parameters: Vec<Type>) {
        parameters.insert(0, Type::Int);
        let cycle: Vec<String> =
            (0..self.choose_item(&[1, 1, 1, 2, 3])).map(|_| self.generate_name("r")).collect();
        let result = self.choose_item(&[Type::Int, Type::Int, Type::Int, Type::Int, Type::Bool, Type::Unit]);
        let is_tree_recursive = result == Type::Int && self.sample_bool(30);
        (self.cost, self.budget, self.result) = (0, 10_000, Some(result));
        for (name, next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            let (names, declarations) = self.generate_parameters(&parameters);
            let base = if result == Type::Int && self.sample_bool(70) {
                names[0].clone()
            } else {
                self.generate_constant(result)
            };
            let (guard, closing) = match self.sample_bool(50) {
                true => (format!("if n <= 0 then {{ return {base}; }};"), "}"),
                false => (format!("if n < 1 then {base} else {{"), "} }"),
            };
            let guard = guard.replace("return ({})", "return");
            self.emit_line(&format!(
                "fun {name}(n: Int, {}): {} {{ {guard}",
                declarations.join(", "),
                result.as_str()
            ));
            self.emit_scope(if is_tree_recursive { 1 << MAX_DEPTH } else { MAX_DEPTH }, |this| {
                this.bind_variable("n", Type::Int, false);
                names.iter().zip(&parameters).for_each(|(name, &ty)| this.bind_variable(name, ty, true));
                if this.sample_bool(50) {
                    this.emit_statements(1);
                }
                let call = this.generate_recursive_call(next, &names, &parameters);
                let operand = if is_tree_recursive {
                    this.generate_recursive_call(name, &names, &parameters)
                } else {
                    this.generate_expression(result, 1)
                };
                let value = this.combine_with_call(call, operand, result);
                if closing == "}" { this.emit_result(&value) } else { this.emit_line(&value) }
            });
            self.emit_line(closing);
        }
        self.result = None;
        let name = cycle[0].clone();
        self.functions.push(Function { name, is_recursive: true, parameters, result, cost: self.cost });
    }

    /// Generates a call of `callee` whose arguments often accumulate, stay unchanged or are permuted, which tests
    /// tail-recursion elimination.
    fn generate_recursive_call(&mut self, callee: &str, names: &[String], types: &[Type]) -> String {
        let mut arguments = vec![format!("n - {}", self.choose_item(&[1, 1, 1, 2]))];
        for (name, &ty) in names.iter().zip(types) {
            let same_type_names: Vec<&String> =
                names.iter().zip(types).filter(|it| *it.1 == ty).map(|it| it.0).collect();
            arguments.push(match self.sample_integer_below(4) {
                0 if ty == Type::Int => {
                    format!("{name} {} {}", self.choose_item(&["+", "*"]), self.generate_int(1))
                }
                0 | 1 => name.clone(),
                2 => self.choose_item(&same_type_names).clone(),
                _ => self.generate_expression(ty, 1),
            });
        }
        format!("{callee}({})", arguments.join(", "))
    }

    /// Returns `call` as a tail call, or as either operand of a binary operator.
    fn combine_with_call(&mut self, call: String, operand: String, result: Type) -> String {
        let operator = match result {
            _ if self.sample_bool(35) => return call,
            Type::Int => self.choose_item(&["+", "+", "*", "-"]),
            Type::Bool => self.choose_item(&["and", "or", "!="]),
            _ => ";",
        };
        if self.sample_bool(50) {
            format!("{call} {operator} {operand}")
        } else {
            format!("{operand} {operator} {call}")
        }
    }

    /// Returns the names of new parameters of `types`, and their declarations.
    fn generate_parameters(&mut self, types: &[Type]) -> (Vec<String>, Vec<String>) {
        let declare_parameter = |ty: &Type| {
            let name = self.generate_name("p");
            (name.clone(), format!("{name}: {}", ty.as_str()))
        };
        types.iter().map(declare_parameter).unzip()
    }

    fn emit_result(&mut self, value: &str) {
        let result = self.result;
        let text = match result {
            Some(Type::Unit) => value.into(),
            _ if self.sample_error(5) => {
                format!("if {} then {{ return {value}; }};", self.generate_expression(Type::Bool, 1))
            }
            _ if self.sample_bool(50) => format!("return {value};"),
            _ => value.into(),
        };
        self.emit_line(&text);
    }

    fn finish_function(&mut self, function: Function) {
        self.emit_line("}");
        self.result = None;
        self.functions.push(function);
    }
}
