//! Parses one instruction in the notation of the Helsinki course: `Call(<, [x1, x3], x4)`.

use super::ast::{AccessAst, Atom, IrStatement, StatementForm as Form};
use super::line_cursor::LineCursor;
use super::{IrTokenKind, ParseResult};
use crate::compiler::source::{Diagnostic, Stage};

/// An example of each instruction, for the help of a syntax error.
const EXAMPLES: &[&str] = &[
    "LoadIntConst(10, x1)",
    "LoadBoolConst(true, x1)",
    "LoadConst('10, x1)",
    "Copy(x1, x2)",
    "Call(f, [x1, x2], x3)",
    "Phi([L0: x1, L2: x2], x3)",
    "Select(<, [x1, x2], x3, x4, x5)",
    "Load(element, [x1, i], x2)",
    "Store(element, [x1, i, x2])",
    "LoadGlobal(g, x1)",
    "StoreGlobal(x1, g)",
    "LoadFunction(f, x1)",
    "Check(<u, [i, x1], bad_index)",
    "Label(L1)",
    "Jump(L1)",
    "CondJump(x1, L1, L2)",
    "Return(x1)",
    "Trap(missing_return)",
    "Data(g, 10)",
    "TailCall(f, [x1, x2])",
    "Generic(+, [x1, x2], x3)",
    "Allocate(pair, [x1, x2], x3)",
    "CheckHeap()",
    "WriteBarrier(car, [x1, x2])",
    "Address(x1, x2)",
];

pub fn list_instruction_names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().filter_map(|example| example.split('(').next())
}

pub fn is_instruction_name(name: &str) -> bool {
    find_example(name).is_some()
}

fn find_example(name: &str) -> Option<&'static str> {
    EXAMPLES
        .iter()
        .copied()
        .find(|example| example.strip_prefix(name).is_some_and(|rest| rest.starts_with('(')))
}

enum Argument {
    Atom(Atom),
    List(Vec<Atom>),
    PhiInputs(Vec<Atom>, Vec<Atom>),
}

/// `argument = atom | "Label" "(" NAME ")" | "[" operands "]" | "[" phi_inputs "]"`
fn parse_argument(cursor: &mut LineCursor) -> ParseResult<Argument> {
    if cursor.accept_token("[") {
        return match cursor.peek_text(1) {
            ":" => {
                cursor.parse_phi_inputs("]").map(|(labels, operands)| Argument::PhiInputs(labels, operands))
            }
            _ => cursor.parse_list("]", LineCursor::parse_operand).map(Argument::List),
        };
    }
    if cursor.peek_text(1) == "(" && cursor.accept_token("Label") {
        cursor.expect_token("(")?;
        let label = cursor.parse_name()?;
        return cursor.expect_token(")").map(|()| Argument::Atom(label));
    }
    cursor.parse_compound_atom().map(Argument::Atom)
}

/// `instruction = NAME "(" [ argument { "," argument } ] ")"`
pub fn parse_instruction(cursor: &mut LineCursor) -> ParseResult<IrStatement> {
    let span = cursor.get_line_span();
    let name = cursor.parse_name()?;
    let help = format!("write it like `{}`", find_example(&name.text).unwrap_or_default());
    cursor.expect_token("(")?;
    let arguments = cursor.parse_list(")", parse_argument).map_err(|error| error.with_help(&help))?;
    let (form, operands, result) = match_arguments(&name.text, &arguments).ok_or_else(|| {
        Diagnostic::new(Stage::Parser, span, format!("`{}` does not take these arguments", name.text))
            .with_help(help)
    })?;
    let result = result.filter(|result| &*result.text != "unit").cloned();
    Ok(IrStatement { form, operands, result, span })
}

/// The form, the operands and the result of the instruction `name`, if `arguments` have a shape that it takes.
fn match_arguments<'a>(name: &str, arguments: &'a [Argument]) -> Option<(Form, Vec<Atom>, Option<&'a Atom>)> {
    use Argument::{Atom as One, List, PhiInputs};
    let is_bool = |value: &Atom| matches!(&*value.text, "true" | "false" | "True" | "False");
    // A test is either a Bool, or an operator and a list of two operands.
    let (test, tested, after_test) = match arguments {
        [One(operator), List(tested), rest @ ..] if tested.len() == 2 => {
            (Some(operator.clone()), tested.clone(), rest)
        }
        [One(truth), rest @ ..] => (None, vec![truth.clone()], rest),
        _ => (None, Vec::new(), &[][..]),
    };
    Some(match (name, arguments, after_test) {
        ("LoadIntConst", [One(value), One(result)], _) if value.kind == IrTokenKind::Number => {
            (Form::Copy, vec![value.clone()], Some(result))
        }
        ("LoadBoolConst", [One(value), One(result)], _) if is_bool(value) => {
            (Form::Copy, vec![Atom { text: value.text.to_lowercase().into(), ..*value }], Some(result))
        }
        ("LoadConst", [One(value), One(result)], _) => {
            (Form::LoadTaggedConstant, vec![value.clone()], Some(result))
        }
        ("Copy", [One(value), One(result)], _) => (Form::Copy, vec![value.clone()], Some(result)),
        ("Address", [One(value), One(result)], _) => (Form::Address, vec![value.clone()], Some(result)),
        ("Call", [One(callee), List(operands), One(result)], _) => {
            (Form::Call(callee.clone()), operands.clone(), Some(result))
        }
        ("Generic", [One(operator), List(operands), One(result)], _) if operands.len() == 2 => {
            (Form::Generic(operator.clone()), operands.clone(), Some(result))
        }
        ("Allocate", [One(object), List(fields), One(result)], _) => {
            (Form::Allocate(object.clone()), fields.clone(), Some(result))
        }
        ("Phi", [PhiInputs(labels, inputs), One(result)], _) => {
            (Form::Phi(labels.clone()), inputs.clone(), Some(result))
        }
        ("Load", [One(class), List(address), One(result)], _) => {
            (Form::Load(AccessAst::Class(class.clone())), address.clone(), Some(result))
        }
        ("Store", [One(class), List(operands)], _) => {
            (Form::Store(AccessAst::Class(class.clone())), operands.clone(), None)
        }
        ("WriteBarrier", [One(class), List(operands)], _) => {
            (Form::WriteBarrier(AccessAst::Class(class.clone())), operands.clone(), None)
        }
        ("LoadGlobal", [One(global), One(result)], _) => {
            (Form::LoadGlobal(global.clone()), Vec::new(), Some(result))
        }
        ("StoreGlobal", [One(value), One(global)], _) => {
            (Form::StoreGlobal(global.clone()), vec![value.clone()], None)
        }
        ("LoadFunction", [One(function), One(result)], _) => {
            (Form::LoadFunction(function.clone()), Vec::new(), Some(result))
        }
        ("CheckHeap", [], _) => (Form::CheckHeap, Vec::new(), None),
        ("Select", _, [One(if_true), One(if_false), One(result)]) => {
            (Form::Select(test), [tested, vec![if_true.clone(), if_false.clone()]].concat(), Some(result))
        }
        ("Check", _, [One(trap)]) => (Form::Check(test, trap.clone()), tested, None),
        ("Check", _, [One(trap), List(details)]) => {
            (Form::Check(test, trap.clone()), [&tested[..], details].concat(), None)
        }
        ("CondJump", _, [One(if_true), One(if_false)]) => {
            (Form::Branch(test, if_true.clone(), Some(if_false.clone())), tested, None)
        }
        ("Label", [One(label)], _) => (Form::Label(label.clone()), Vec::new(), None),
        ("Jump", [One(target)], _) => (Form::Jump(target.clone()), Vec::new(), None),
        ("Return", [], _) => (Form::Return, Vec::new(), None),
        ("Return", [One(value)], _) => (Form::Return, vec![value.clone()], None),
        ("Trap", [One(trap)], _) => (Form::Trap(trap.clone()), Vec::new(), None),
        ("Trap", [One(trap), List(details)], _) => (Form::Trap(trap.clone()), details.clone(), None),
        ("TailCall", [One(callee), List(operands)], _) => {
            (Form::TailCall(callee.clone()), operands.clone(), None)
        }
        _ => return None,
    })
}
