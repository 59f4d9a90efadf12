//! Generates bodies: internal definitions and effects, and then an expression whose value is a number.
//!
//! A definition may read a number that is defined later, and a definition may move below its uses, so a variable
//! can be referenced or read before it is initialized. No procedure can call one that was generated after it,
//! which rules out unbounded recursion.
//!
//! R7RS makes it an error to return twice from an initializer, and the engines differ on whether that creates
//! a new location. Only a stored procedure could observe that, so none refers to an internal definition.

use super::{Generator, Variable, templates};
use crate::rng::SeededRng;

impl Generator {
    pub(super) fn generate_body(&mut self, depth: u64) -> String {
        let outer_count = self.variables.len();
        let misorder_percent = if self.is_portable { 0 } else { self.misorder_percent };
        let inner_depth = depth.saturating_sub(1);
        // At depth 0 a body has no definition, so that bodies nest finitely.
        let number_count = if depth == 0 { 0 } else { self.sample_integer_between(1, 2) };
        let (mut forms, mut postponed) = (Vec::new(), Vec::new());
        for _ in 0..number_count {
            let name = self.generate_name('u');
            let is_declared_early = self.sample_bool(2 * misorder_percent);
            if is_declared_early {
                self.declare_number(&name);
            }
            if self.sample_bool(60) {
                let is_postponed = self.sample_bool(misorder_percent);
                if is_postponed { &mut postponed } else { &mut forms }
                    .push(self.generate_definition(inner_depth));
            }
            forms.push(format!("(define {name} {})", self.generate_expression('U', depth)));
            if !is_declared_early {
                self.declare_number(&name);
            }
            // Chez needs all definitions first.
            if !self.is_portable && self.sample_bool(30) {
                forms.push(self.generate_expression('E', inner_depth));
            }
        }
        forms.append(&mut postponed);
        forms.push(self.generate_expression('N', depth));
        self.variables.truncate(outer_count);
        forms.join(" ")
    }

    fn declare_number(&mut self, name: &str) {
        let is_assignable = self.sample_bool(25);
        self.variables.push(Variable {
            name: name.into(),
            kind: 'N',
            is_assignable,
            is_internal_definition: true,
            cost: 0,
        });
    }

    /// Generates a definition of any kind. Its variable stays in scope.
    fn generate_definition(&mut self, depth: u64) -> String {
        let (outer_count, execution_count) = (self.variables.len(), self.execution_count);
        let choices = if self.sample_bool(self.core_percent) {
            templates::CORE_DEFINITIONS
        } else {
            templates::DEFINITIONS
        };
        let template = self.choose_item(choices);
        let form = self.fill_template(template, depth);
        let defined = self.variables.split_off(outer_count).pop();
        self.variables.extend(defined.map(|variable| Variable { is_internal_definition: true, ..variable }));
        self.execution_count = execution_count;
        form
    }
}
