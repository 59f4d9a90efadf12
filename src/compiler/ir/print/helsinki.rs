//! The notation of the Helsinki course: `Call(<, [x1, x3], x4)`.

use super::{NotationPrinter, OperandFormatter, format_label, split_allocation};
use crate::compiler::ir::*;

pub const PRINTER: NotationPrinter =
    NotationPrinter { format_phi, format_instruction, format_terminator, format_data_declaration };

fn format_phi(phi: &Phi, formatter: &OperandFormatter) -> String {
    format!("Phi([{}], {})", formatter.format_phi_inputs(phi), formatter.format_operand(phi.result))
}

fn format_instruction(
    instruction: &Instruction,
    trap_operands: &[Operand],
    formatter: &OperandFormatter,
) -> String {
    let operands = &instruction.operands[..];
    let list = formatter.format_operands(operands);
    let result = instruction.result.map_or("unit".into(), |result| formatter.format_operand(result));
    match instruction.op {
        Op::Copy => match operands[0] {
            Operand::Var(_) => format!("Copy({list}, {result})"),
            Operand::Int(_) => format!("LoadIntConst({list}, {result})"),
            Operand::Bool(_) => format!("LoadBoolConst({list}, {result})"),
            _ => format!("LoadConst({list}, {result})"),
        },
        op @ (Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Float(_)) => {
            format!("Call({}, [{list}], {result})", op.get_operator_name())
        }
        op @ Op::Generic(_) => {
            format!(
                "Generic({}, [{}], {result})",
                op.get_operator_name(),
                formatter.format_operands(&operands[..2])
            )
        }
        Op::Allocate(object) => {
            let (name, fields) = split_allocation(object, operands);
            format!("Allocate({name}, [{}], {result})", formatter.format_operands(fields))
        }
        Op::CheckHeap => "CheckHeap()".into(),
        Op::WriteBarrier(access) => format!("WriteBarrier({}, [{list}])", format_access(access, formatter)),
        Op::Address => format!("Address({list}, {result})"),
        Op::Select(condition) => {
            let choices = formatter.format_operands(&operands[2..]);
            format!("Select({}, {choices}, {result})", format_condition(condition, operands, formatter))
        }
        Op::Load(access) => format!("Load({}, [{list}], {result})", format_access(access, formatter)),
        Op::Store(access) => format!("Store({}, [{list}])", format_access(access, formatter)),
        Op::LoadGlobal(id) => format!("LoadGlobal({}, {result})", formatter.format_global(id)),
        Op::StoreGlobal(id) => format!("StoreGlobal({list}, {})", formatter.format_global(id)),
        Op::LoadFunction(callee) => {
            format!("LoadFunction({}, {result})", formatter.format_function(callee).unwrap_or_default())
        }
        Op::Call(callee) => {
            let (function, arguments) = formatter.format_call(callee, operands);
            format!("Call({function}, [{arguments}], {result})")
        }
        Op::Check(condition, trap) => {
            let trap = format_trap(trap, trap_operands, formatter);
            format!("Check({}, {trap})", format_condition(condition, operands, formatter))
        }
    }
}

fn format_terminator(
    terminator: &Terminator,
    trap_operands: &[Operand],
    formatter: &OperandFormatter,
) -> String {
    let operands = &terminator.operands[..];
    match terminator.kind {
        TerminatorKind::Jump(target) => format!("Jump({})", format_label(target)),
        TerminatorKind::Branch(condition, targets) => {
            let [if_true, if_false] = targets.map(format_label);
            format!("CondJump({}, {if_true}, {if_false})", format_condition(condition, operands, formatter))
        }
        TerminatorKind::Return => format!("Return({})", formatter.format_operands(operands)),
        TerminatorKind::TailCall(callee) => {
            let (function, arguments) = formatter.format_call(callee, operands);
            format!("TailCall({function}, [{arguments}])")
        }
        TerminatorKind::Trap(trap) => format!("Trap({})", format_trap(trap, trap_operands, formatter)),
    }
}

fn format_data_declaration(name: &str, value: i64) -> String {
    format!("Data({name}, {value})")
}

fn format_condition(condition: Condition, operands: &[Operand], formatter: &OperandFormatter) -> String {
    formatter.format_boolean_test(condition, operands).unwrap_or_else(|| {
        format!("{}, [{}]", condition.get_symbol(), formatter.format_operands(&operands[..2]))
    })
}

fn format_trap(trap: TrapCode, operands: &[Operand], formatter: &OperandFormatter) -> String {
    match operands {
        [] => trap.get_name().into(),
        _ => format!("{}, [{}]", trap.get_name(), formatter.format_operands(operands)),
    }
}

fn format_access(access: MemoryAccess, formatter: &OperandFormatter) -> String {
    match (formatter.get_field_name(access), access.get_displacement()) {
        (Some(field), _) => field.into(),
        (None, 0) => access.class.get_name().into(),
        (None, displacement) => format!("{}{displacement:+}", access.class.get_name()),
    }
}
