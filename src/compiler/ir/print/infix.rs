//! The notation of most textbooks: `x4 = x1 < x3`.

use super::{NotationPrinter, OperandFormatter, format_label, split_allocation};
use crate::compiler::ir::parse::is_instruction_name;
use crate::compiler::ir::*;

pub const PRINTER: NotationPrinter =
    NotationPrinter { format_phi, format_instruction, format_terminator, format_data_declaration };

fn format_phi(phi: &Phi, formatter: &OperandFormatter) -> String {
    format!("{} = phi({})", formatter.format_operand(phi.result), formatter.format_phi_inputs(phi))
}

fn format_instruction(
    instruction: &Instruction,
    trap_operands: &[Operand],
    formatter: &OperandFormatter,
) -> String {
    let operands = &instruction.operands[..];
    let operand = |index: usize| formatter.format_operand(operands[index]);
    let value = match instruction.op {
        Op::Copy => operand(0),
        Op::Unary(UnaryOp::Negate) => format!("-{}", operand(0)),
        Op::Unary(op) => format!("{} {}", op.get_symbol(), operand(0)),
        op @ Op::Float(_) if operands.len() == 1 => format!("{}({})", op.get_operator_name(), operand(0)),
        op @ (Op::Binary(_) | Op::Compare(_) | Op::Float(_)) => {
            format!("{} {} {}", operand(0), op.get_operator_name(), operand(1))
        }
        op @ Op::Generic(_) => format!("generic {} {} {}", operand(0), op.get_operator_name(), operand(1)),
        Op::Allocate(object) => {
            let (name, fields) = split_allocation(object, operands);
            format!("new {name}({})", formatter.format_operands(fields))
        }
        Op::CheckHeap => "check heap".into(),
        Op::WriteBarrier(access) => format!("write_barrier {}", format_access(access, operands, formatter)),
        Op::Address => format!("address {}", operand(0)),
        Op::Select(condition) => {
            format!("{} ? {} : {}", format_condition(condition, operands, formatter), operand(2), operand(3))
        }
        Op::Load(access) => format_access(access, operands, formatter),
        Op::Store(access) => {
            format!("{} = {}", format_access(access, operands, formatter), operand(operands.len() - 1))
        }
        Op::LoadGlobal(id) => format!("global {}", formatter.format_global(id)),
        Op::StoreGlobal(id) => format!("global {} = {}", formatter.format_global(id), operand(0)),
        Op::LoadFunction(callee) => format!("&{}", formatter.format_function(callee).unwrap_or_default()),
        Op::Call(callee) => {
            let (function, arguments) = formatter.format_call(callee, operands);
            // At the start of a line, `Copy(a, b)` would be read as an instruction of the other notation.
            let prefix =
                if instruction.result.is_none() && is_instruction_name(&function) { "unit = " } else { "" };
            format!("{prefix}{function}({arguments})")
        }
        Op::Check(condition, trap) => {
            let trap = format_trap(trap, trap_operands, formatter);
            format!("check {} else {trap}", format_condition(condition, operands, formatter))
        }
    };
    match instruction.result {
        Some(result) => format!("{} = {value}", formatter.format_operand(result)),
        None => value,
    }
}

fn format_terminator(
    terminator: &Terminator,
    trap_operands: &[Operand],
    formatter: &OperandFormatter,
) -> String {
    let operands = &terminator.operands[..];
    match terminator.kind {
        TerminatorKind::Jump(target) => format!("goto {}", format_label(target)),
        TerminatorKind::Branch(condition, targets) => {
            let [if_true, if_false] = targets.map(format_label);
            format!("if {} goto {if_true} else {if_false}", format_condition(condition, operands, formatter))
        }
        TerminatorKind::Return => format!("return {}", formatter.format_operands(operands)).trim_end().into(),
        TerminatorKind::TailCall(callee) => {
            let (function, arguments) = formatter.format_call(callee, operands);
            format!("tail {function}({arguments})")
        }
        TerminatorKind::Trap(trap) => format!("trap {}", format_trap(trap, trap_operands, formatter)),
    }
}

fn format_data_declaration(name: &str, value: i64) -> String {
    format!("data {name} = {value}")
}

fn format_condition(condition: Condition, operands: &[Operand], formatter: &OperandFormatter) -> String {
    formatter.format_boolean_test(condition, operands).unwrap_or_else(|| {
        let [left, right] = [operands[0], operands[1]].map(|operand| formatter.format_operand(operand));
        format!("{left} {} {right}", condition.get_symbol())
    })
}

fn format_trap(trap: TrapCode, operands: &[Operand], formatter: &OperandFormatter) -> String {
    match operands {
        [] => trap.get_name().into(),
        _ => format!("{}({})", trap.get_name(), formatter.format_operands(operands)),
    }
}

fn format_access(access: MemoryAccess, operands: &[Operand], formatter: &OperandFormatter) -> String {
    let base = formatter.format_operand(operands[0]);
    match (formatter.get_field_name(access), access.scale, access.get_displacement()) {
        (Some(field), ..) => format!("{base}.{field}"),
        (None, 0, displacement) => format!("{base}[{displacement}]"),
        (None, _, 0) => format!("{base}[{}]", formatter.format_operand(operands[1])),
        (None, _, displacement) => {
            format!("{base}[{}{displacement:+}]", formatter.format_operand(operands[1]))
        }
    }
}
