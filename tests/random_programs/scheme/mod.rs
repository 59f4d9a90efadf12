//! Generates terminating Scheme programs from a seed, by instantiating templates.
//!
//! A letter names each kind of value:
//!
//! | Kinds | Values |
//! |---|---|
//! | `N`, `I`, `C` | any number, an exact integer, a loop's counter (never assigned) |
//! | `B`, `L`, `V`, `S`, `R` | a boolean, a short list, a vector of four, a string, a record |
//! | `P`, `Q`, `W`, `Z` | procedures of one, two, eight, and one or more numbers |
//! | `J`, `D`, `K` | a procedure of two integers, a recursion that takes its depth, an escape |
//! | `E`, `X` | an effect, a number or an error |
//! | `O`, `U`, `G` | a body, the value of one of its definitions, a variable that holds a continuation to re-enter |
//! | `p`, `A`, `e` | a library procedure of one number, any library value, an effect that makes no call |
//! | `n`, `i`, `d`, `x` | literals: a number, an integer, a divisor, an index |
//!
//! Only library procedures are assigned, and a stored procedure only reads a variable. So no procedure outlives
//! an escape that it holds, and the cost of each is known.
//! Each top-level form is one line, so that any can be deleted.

mod body;
mod templates;

use crate::TestCase;
use crate::rng::SeededRng;
use std::collections::HashMap;

/// The approximate maximum number of expressions that one top-level form evaluates.
const BUDGET: u64 = 1500;

const SMALL_INTEGERS: &[&str] = &["0", "1", "2", "3", "-1", "-5", "7", "10", "100"];
/// Integers near the fixnum limits, their square root, and the limit of exact integers in a float.
const BOUNDARY_VALUES: &[&str] = &[
    "1152921504606846975",
    "1152921504606846974",
    "-1152921504606846976",
    "576460752303423488",
    "1073741824",
    "-2147483648",
    "9007199254740993",
    "1152921504606846976",
    "-1152921504606846977",
    "36893488147419103232",
];
const FLOATS: &[&str] = &["0.0", "-0.0", "1.0", "0.5", "-2.25", "0.1", "3.0", "9007199254740992.0"];
const RATIOS: &[&str] = &["1/2", "-2/3", "7/4"];

/// Generates a long program, which terminates at its first uncaught error.
pub fn generate_program(seed: u64) -> TestCase {
    generate_long_program(Generator::new(seed))
}

/// Generates a long program that has the same semantics in Chez Scheme.
pub fn generate_portable(seed: u64) -> TestCase {
    generate_long_program(Generator { is_portable: true, ..Generator::new(seed) })
}

fn generate_long_program(mut generator: Generator) -> TestCase {
    let mut program = String::from(templates::PRELUDE);
    for index in 0..14 {
        let definition = generator.choose_item(templates::DEFINITIONS);
        program += &generator.generate_top_level_form(definition);
        if index > 5 {
            program += &generator.generate_top_level_form("(show [list $N $N $T])");
        }
    }
    TestCase { program: program + "(show (call-thunks))\n", input: String::new() }
}

/// Generates `program_count` short programs that share no variable, so that they can run in one process. All but
/// the last run under a handler. The last is likely to fail, which exposes the span of its error.
pub fn generate_batch(seed: u64, program_count: u64) -> Vec<String> {
    let generate_short_program = |index: u64| {
        let mut generator = Generator::new(seed * program_count + index);
        let is_last = index + 1 == program_count;
        generator.name_count = index as usize * 1000;
        // The optimizer applies more transformations to a file that never references `call/cc`.
        generator.avoids_call_cc = seed.is_multiple_of(4);
        generator.misorder_percent = generator.choose_item(&[0, 10, 40]);
        if is_last {
            generator.error_percent = 60;
        }
        let definition = generator.choose_item(templates::INFALLIBLE_DEFINITIONS);
        generator.depths = (1, 1);
        let definition = generator.generate_top_level_form(definition);
        let is_reentered = !generator.avoids_call_cc && generator.sample_bool(30);
        let body = if is_reentered { templates::REENTERED_BODY } else { "$O" };
        let run = if is_last { "(show (@m))" } else { "(run-guarded @m)" };
        generator.depths = if generator.core_percent > 50 { (2, 2) } else { (1, 2) };
        definition + &generator.generate_top_level_form(&format!("(define (@m) {body}) {run}"))
    };
    (0..program_count).map(generate_short_program).collect()
}

/// Joins `programs`, which come from `generate_batch`, into one file.
pub fn join_batch(programs: &[String]) -> TestCase {
    let program = [templates::PRELUDE, templates::BATCH_PRELUDE, &programs.concat()].concat();
    TestCase { program, input: String::new() }
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: char,
    is_assignable: bool,
    is_internal_definition: bool,
    /// The cost of one call, if the variable is a procedure.
    cost: u64,
}

#[derive(Default)]
struct Generator {
    state: u64,
    boundary_percent: u64,
    float_percent: u64,
    /// The probability of an error outside a `guard`. It is zero for most programs, so that they run to completion.
    error_percent: u64,
    /// The probability that an expression or a definition uses the core templates.
    core_percent: u64,
    /// The probability that a body references a later definition.
    misorder_percent: u64,
    /// Excludes the templates that are marked `{!}`, and references to later definitions.
    is_portable: bool,
    avoids_call_cc: bool,
    /// The minimum and maximum depth of a top-level form.
    depths: (u64, u64),
    name_count: usize,
    variables: Vec<Variable>,
    /// The maximum execution count of the code that is being generated.
    execution_count: u64,
    cost: u64,
}

impl SeededRng for Generator {
    fn get_state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut generator = Generator { state: seed, depths: (2, 3), ..Generator::default() };
        generator.boundary_percent = generator.choose_item(&[0, 10, 40]);
        generator.float_percent = generator.choose_item(&[0, 10, 30, 80]);
        generator.core_percent = generator.choose_item(&[0, 30, 90]);
        if generator.sample_bool(20) {
            (generator.error_percent, generator.misorder_percent) = (2, 5);
        }
        generator
    }

    fn generate_top_level_form(&mut self, template: &str) -> String {
        let globals = self.variables.len();
        (self.cost, self.execution_count) = (0, 1);
        let depth = self.sample_integer_between(self.depths.0, self.depths.1);
        let form = self.fill_template(template, depth);
        let defined = self.variables.split_off(globals).pop();
        self.variables.extend(defined);
        form + "\n"
    }

    fn generate_expression(&mut self, kind: char, depth: u64) -> String {
        self.cost += self.execution_count;
        let is_leaf = depth == 0 || self.cost + 20 * self.execution_count > BUDGET || self.sample_bool(20);
        let choices = match kind {
            'n' | 'i' => return self.generate_literal(kind).into(),
            'O' => return self.generate_body(depth),
            'N' if !is_leaf && self.sample_bool(self.error_percent) => templates::get_compound_templates('X'),
            'N' if !is_leaf && self.sample_bool(self.core_percent) => templates::CORE_NUMBERS,
            'X' | 'U' => templates::get_compound_templates(kind),
            _ if is_leaf || templates::get_compound_templates(kind).is_empty() => {
                templates::get_leaf_templates(kind)
            }
            _ => templates::get_compound_templates(kind),
        };
        let candidates: Vec<&str> =
            choices.iter().copied().filter(|it| self.is_allowed(it) && self.has_variables_for(it)).collect();
        let template = self.choose_item(&candidates);
        let (scope, execution_count) = (self.variables.len(), self.execution_count);
        let text = self.fill_template(template, depth.saturating_sub(1));
        self.variables.truncate(scope);
        self.execution_count = execution_count;
        text
    }

    fn generate_literal(&mut self, kind: char) -> &'static str {
        if kind == 'n' && self.sample_bool(self.float_percent) {
            self.choose_item(FLOATS)
        } else if self.sample_bool(self.boundary_percent) {
            let choices = if kind == 'n' && self.sample_bool(20) { RATIOS } else { BOUNDARY_VALUES };
            self.choose_item(choices)
        } else {
            self.choose_item(SMALL_INTEGERS)
        }
    }

    fn fill_template(&mut self, template: &str, depth: u64) -> String {
        let (cost_before, execution_count_before) = (self.cost, self.execution_count);
        let mut names = HashMap::new();
        let mut text = String::new();
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            match character {
                '$' => text += &self.generate_expression(characters.next().unwrap(), depth),
                '^' | '~' | '&' => text += &self.choose_variable(character, characters.next().unwrap()),
                '@' => {
                    text += names
                        .entry(characters.next().unwrap())
                        .or_insert_with_key(|&it| self.generate_name(it))
                        .as_str()
                }
                '{' => match characters.by_ref().take_while(|&it| it != '}').collect::<Vec<_>>()[..] {
                    ['!'] => {}
                    [count] => self.execution_count *= u64::from(count.to_digit(10).unwrap()),
                    ['-', letter] => self.variables.retain(|it| it.name != names[&letter]),
                    [letter, kind] => {
                        let is_procedure = "PQWZJD".contains(kind);
                        let cost =
                            if is_procedure { (self.cost - cost_before) / execution_count_before } else { 0 };
                        let is_assignable = self.sample_bool(35);
                        self.variables.push(Variable {
                            name: names[&letter].clone(),
                            kind,
                            is_assignable,
                            is_internal_definition: false,
                            cost,
                        });
                    }
                    _ => panic!("invalid marker in {template}"),
                },
                _ => text.push(character),
            }
        }
        text
    }

    fn generate_name(&mut self, letter: char) -> String {
        self.name_count += 1;
        format!("{letter}{}", self.name_count)
    }

    fn find_candidates(&self, marker: char, kind: char) -> impl Iterator<Item = &Variable> {
        let is_match = move |it: &&Variable| match marker {
            _ if it.kind != kind => false,
            '~' => it.is_assignable,
            '&' => !it.is_internal_definition,
            _ => true,
        };
        self.variables.iter().filter(is_match).filter(|it| it.cost * self.execution_count <= BUDGET)
    }

    fn is_allowed(&self, template: &str) -> bool {
        !(self.is_portable && template.contains("{!}") || self.avoids_call_cc && template.contains("call/cc"))
    }

    fn has_variables_for(&self, template: &str) -> bool {
        let mut markers =
            template.chars().zip(template.chars().skip(1)).filter(|(marker, _)| "^~&".contains(*marker));
        markers.all(|(marker, kind)| self.find_candidates(marker, kind).next().is_some())
    }

    /// Picks a variable of `kind`. Recent ones are preferred, so that loops and procedures use their own variables.
    fn choose_variable(&mut self, marker: char, kind: char) -> String {
        let candidates: Vec<Variable> = self.find_candidates(marker, kind).cloned().collect();
        let first = if self.sample_bool(60) { candidates.len().saturating_sub(2) } else { 0 };
        let variable = self.choose_item(&candidates[first..]);
        self.cost += variable.cost * self.execution_count;
        variable.name
    }
}
