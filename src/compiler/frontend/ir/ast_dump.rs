//! The AST view of IR text: functions, their statements, and each statement's operands.

use crate::compiler::frontend::common::tree_dump::{DumpNode, TreeDump};
use crate::compiler::ir::parse::ast::{AccessAst, Atom, IrStatement, ModuleAst, StatementForm as Form};
use crate::compiler::source::Span;

pub fn dump_module(module: &ModuleAst) -> TreeDump {
    let mut nodes = Vec::new();
    let mut add_node =
        |depth, label: String, span: Span| nodes.push(DumpNode { depth, label, annotation: None, span });
    for function in &module.functions {
        add_node(0, format!("function {}", function.get_name()), function.span);
        function
            .parameters
            .iter()
            .for_each(|name| add_node(1, format!("parameter {}", name.text), name.span));
        for statement in &function.body {
            add_node(1, describe_statement(statement), statement.span);
            statement.operands.iter().for_each(|operand| add_node(2, operand.text.to_string(), operand.span));
        }
    }
    for (name, value) in &module.data {
        add_node(0, format!("data {}", name.text), name.span.extend_to(value.span));
        add_node(1, value.text.to_string(), value.span);
    }
    nodes
}

/// Returns the node label for `statement`: its result variable, its kind, and the names in it that are not operands.
fn describe_statement(statement: &IrStatement) -> String {
    fn get_access_atom(access: &AccessAst) -> Vec<&Atom> {
        let (AccessAst::Class(atom) | AccessAst::Subscript(atom)) = access;
        vec![atom]
    }
    let (kind, atoms): (&str, Vec<&Atom>) = match &statement.form {
        Form::Label(label) => ("label", vec![label]),
        Form::Phi(labels) => ("phi", labels.iter().collect()),
        Form::Copy | Form::LoadTaggedConstant => ("copy", vec![]),
        Form::Operator(name) => ("operator", vec![name]),
        Form::Generic(name) => ("generic", vec![name]),
        Form::Call(callee) => ("call", vec![callee]),
        Form::Select(test) => ("select", test.iter().collect()),
        Form::Load(access) => ("load", get_access_atom(access)),
        Form::Store(access) => ("store", get_access_atom(access)),
        Form::WriteBarrier(access) => ("write barrier", get_access_atom(access)),
        Form::LoadGlobal(name) => ("load global", vec![name]),
        Form::StoreGlobal(name) => ("store global", vec![name]),
        Form::LoadFunction(name) => ("function address", vec![name]),
        Form::Check(test, trap) => ("check", test.iter().chain([trap]).collect()),
        Form::Allocate(object) => ("allocate", vec![object]),
        Form::CheckHeap => ("check heap", vec![]),
        Form::Address => ("address", vec![]),
        Form::Jump(target) => ("jump", vec![target]),
        Form::Branch(test, if_true, if_false) => {
            ("branch", test.iter().chain([if_true]).chain(if_false).collect())
        }
        Form::Return => ("return", vec![]),
        Form::Trap(trap) => ("trap", vec![trap]),
        Form::TailCall(callee) => ("tail call", vec![callee]),
    };
    let assignment = statement.result.iter().flat_map(|result| [&*result.text, "="]);
    assignment.chain([kind]).chain(atoms.into_iter().map(|atom| &*atom.text)).collect::<Vec<_>>().join(" ")
}
