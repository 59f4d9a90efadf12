//! Generates expressions. Each is an atom or is parenthesized, so precedence never matters.

use super::functions::{MAX_DEPTH, OPERATION_COST};
use super::{Function, Generator, MIN_ARRAY_LENGTH, Type};
use crate::rng::SeededRng;

const BOUNDARY_VALUES: [i64; 10] =
    [i64::MIN, i64::MIN + 1, i64::MAX, i64::MAX - 1, -1, 0, 1 << 31, (1 << 31) - 1, -(1 << 31) - 1, 1 << 32];
const DIVISORS: [i64; 16] =
    [1, 2, 3, 4, 5, 7, 8, 10, 641, 1_000_000_007, 1 << 32, -2, -3, -16, i64::MAX, i64::MIN];

impl Generator {
    pub(super) fn generate_literal(&mut self) -> String {
        let value = match self.sample_integer_below(12) {
            0 => self.choose_item(&BOUNDARY_VALUES),
            1 => self.next_u64() as i64 >> self.sample_integer_below(50),
            2 => (1_i64 << self.sample_integer_below(63)) - self.sample_integer_below(2) as i64,
            3 | 4 => self.sample_integer_below(200) as i64 - 100,
            _ => self.sample_integer_below(10) as i64,
        };
        value.to_string()
    }

    pub(super) fn generate_expression(&mut self, ty: Type, depth: u32) -> String {
        self.cost += self.execution_count;
        if depth == 0 || self.sample_bool(15) {
            return self.generate_leaf(ty);
        }
        let depth = depth - 1;
        let compound = match (self.sample_integer_below(20), ty) {
            (0 | 1, _) => self
                .choose_variable(ty, true)
                .map(|name| format!("({name} = {})", self.generate_expression(ty, depth))),
            (2, _) => {
                let [condition, then_value, else_value] =
                    [Type::Bool, ty, ty].map(|ty| self.generate_expression(ty, depth));
                Some(format!("(if {condition} then {then_value} else {else_value})"))
            }
            (3, _) => self
                .generate_exit(depth)
                .map(|exit| format!("({{ {exit} {} }})", self.generate_expression(ty, depth))),
            (4..=6, _) => self.generate_call(ty, depth),
            _ => None,
        };
        compound.unwrap_or_else(|| match ty {
            Type::Int => self.generate_int_operation(depth),
            Type::Bool => self.generate_bool_operation(depth),
            _ => self.generate_leaf(ty),
        })
    }

    fn generate_leaf(&mut self, ty: Type) -> String {
        let variable = self
            .choose_variable(ty, false)
            .filter(|_| self.sample_bool(if ty == Type::Array { 95 } else { 70 }));
        variable.unwrap_or_else(|| self.generate_constant(ty))
    }

    pub(super) fn generate_constant(&mut self, ty: Type) -> String {
        match ty {
            Type::Int => self.generate_literal(),
            Type::Bool => self.sample_bool(50).to_string(),
            Type::Unit => "({})".into(),
            Type::Array => format!("int_array_create({})", MIN_ARRAY_LENGTH + self.sample_integer_below(5)),
            Type::Operation => self.choose_item(&self.operations.clone()),
        }
    }

    pub(super) fn generate_int(&mut self, depth: u32) -> String {
        self.generate_expression(Type::Int, depth)
    }

    fn generate_int_operation(&mut self, depth: u32) -> String {
        match self.sample_integer_below(24) {
            0 => format!("(- {})", self.generate_int(depth)),
            1..=4 => format!(
                "({} {} {})",
                self.generate_int(depth),
                self.choose_item(&["/", "%"]),
                self.generate_divisor(depth)
            ),
            5..=7 => self.generate_element(depth).unwrap_or_else(|| self.generate_literal()),
            8 => match self.generate_element(depth) {
                Some(element) => format!("({element} = {})", self.generate_int(depth)),
                None => self.generate_literal(),
            },
            9 => format!(
                "int_array_get({}, {})",
                self.generate_expression(Type::Array, depth),
                self.generate_index(depth)
            ),
            10 => format!("int_array_length({})", self.generate_expression(Type::Array, depth)),
            11 if self.result.is_none() && self.execution_count < 20 || self.sample_error(20) => {
                "read_int()".into()
            }
            12 | 13 if self.is_within_budget(OPERATION_COST) => {
                match self.choose_variable(Type::Operation, false) {
                    Some(operation) => {
                        self.cost += OPERATION_COST * self.execution_count;
                        format!("{operation}({}, {})", self.generate_int(depth), self.generate_int(depth))
                    }
                    None => self.generate_literal(),
                }
            }
            14 => {
                // A common subexpression, which value numbering must merge unless a side effect intervenes.
                let (repeated, between) = (self.generate_int(depth.min(1)), self.generate_int(depth));
                format!("({repeated} + {between} {} {repeated})", self.choose_item(&["+", "-", "*"]))
            }
            _ => format!(
                "({} {} {})",
                self.generate_int(depth),
                self.choose_item(&["+", "+", "-", "*"]),
                self.generate_int(depth)
            ),
        }
    }

    fn generate_divisor(&mut self, depth: u32) -> String {
        match self.sample_integer_below(5) {
            _ if self.sample_error(4) => self.choose_item(&["0", "-1", "-1"]).into(),
            _ if self.sample_error(6) => self.generate_int(depth),
            0 => format!("({} % 50 + 51)", self.generate_int(depth)),
            1 => format!("({} * 4 + 1)", self.generate_int(depth)),
            2 => self.sample_integer_between(2, 1000).to_string(),
            _ => self.choose_item(&DIVISORS).to_string(),
        }
    }

    pub(super) fn generate_element(&mut self, depth: u32) -> Option<String> {
        Some(format!("{}[{}]", self.choose_variable(Type::Array, false)?, self.generate_index(depth)))
    }

    fn generate_index(&mut self, depth: u32) -> String {
        match self.sample_integer_below(3) {
            _ if self.sample_error(3) => format!("{} % 13", self.generate_int(depth)),
            0 => format!(
                "({} % {MIN_ARRAY_LENGTH} + {MIN_ARRAY_LENGTH}) % {MIN_ARRAY_LENGTH}",
                self.generate_int(depth)
            ),
            1 => format!("{} % 4 + 3", self.generate_int(depth)),
            _ => self.sample_integer_below(MIN_ARRAY_LENGTH).to_string(),
        }
    }

    fn generate_bool_operation(&mut self, depth: u32) -> String {
        let (ty, operators): (Type, &[&str]) = match self.sample_integer_below(12) {
            0 => return format!("(not {})", self.generate_expression(Type::Bool, depth)),
            1 => {
                return format!(
                    "({} % {} == 0)",
                    self.generate_int(depth),
                    self.sample_integer_between(2, 4)
                );
            }
            2..=4 => (Type::Bool, &["and", "or"]),
            5 if self.operations.is_empty() => (Type::Bool, &["==", "!="]),
            5 => (self.choose_item(&[Type::Bool, Type::Array, Type::Operation, Type::Unit]), &["==", "!="]),
            _ => (Type::Int, &["<", "<=", ">", ">=", "==", "!="]),
        };
        format!(
            "({} {} {})",
            self.generate_expression(ty, depth),
            self.choose_item(operators),
            self.generate_expression(ty, depth)
        )
    }

    pub(super) fn generate_call(&mut self, result: Type, depth: u32) -> Option<String> {
        let candidates =
            self.functions.iter().filter(|it| it.result == result && self.is_within_budget(it.cost));
        let candidates: Vec<Function> = candidates.cloned().collect();
        let function = (!candidates.is_empty()).then(|| self.choose_item(&candidates))?;
        Some(self.generate_call_to(&function, depth.min(1)))
    }

    pub(super) fn generate_call_to(&mut self, function: &Function, depth: u32) -> String {
        self.cost += function.cost * self.execution_count;
        let recursion = function.is_recursive.then(|| match self.sample_bool(70) {
            true => self.sample_integer_between(1, MAX_DEPTH).to_string(),
            false => format!("{} % {MAX_DEPTH}", self.generate_int(depth)),
        });
        let arguments = function.parameters.iter().map(|&ty| self.generate_expression(ty, depth));
        format!(
            "{}({})",
            function.name,
            recursion.into_iter().chain(arguments).collect::<Vec<_>>().join(", ")
        )
    }
}
