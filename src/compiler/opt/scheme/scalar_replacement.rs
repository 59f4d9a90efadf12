//! Scalar replacement of aggregates (`scalars`): replaces an object that does not escape its function with one
//! variable for each field.
//!
//! ```text
//!     b = box 0                              n = 0
//!     loop: set-box! b (unbox b + 1)   =>    loop: n = n + 1
//! ```
//!
//! Requires SSA. A continuation captures a copy of each variable but shares each object, so a mutated object is
//! replaced only in a program whose continuations cannot be invoked twice.
//!
//! Algorithm: escape analysis by counting uses. An object escapes unless every use is the base of an access to one of
//! its own fields. Those accesses become copies, and SSA is reconstructed.

use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use rustc_hash::FxHashMap;

pub fn replace_objects_with_scalars(function: &mut Function, context: &PassContext) {
    let allows_stores = context.module.scheme.is_some_and(|scheme| scheme.is_single_shot);
    let objects = find_non_escaping_objects(function, allows_stores);
    if objects.is_empty() {
        return;
    }
    let mut fields = FxHashMap::<(Var, MemoryAccess), Var>::default();
    for id in function.order.clone() {
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let Instruction { op, ref operands, result, origin } = instruction;
            let base =
                operands.first().and_then(|base| base.as_var()).filter(|base| objects.contains_key(base));
            let replacement = match (op, base, result.filter(|object| objects.contains_key(object))) {
                (Op::Allocate(object_type), _, Some(object)) => {
                    let mut initialize_field = |(index, &word)| {
                        let field = function.clone_variable(object);
                        fields.insert((object, MemoryAccess::from_object_word(object_type, index)), field);
                        Instruction::new_copy(word, field, origin)
                    };
                    operands.iter().enumerate().map(&mut initialize_field).collect()
                }
                (Op::Load(access), Some(object), _) => {
                    vec![Instruction::new(Op::Copy, &[fields[&(object, access)].into()], result, origin)]
                }
                (Op::Store(access), Some(object), _) => {
                    vec![Instruction::new_copy(operands[1], fields[&(object, access)], origin)]
                }
                (Op::WriteBarrier(_), Some(_), _) => Vec::new(),
                _ => vec![instruction],
            };
            function.blocks[id].instructions.extend(replacement);
        }
    }
    ssa::construct_ssa(function);
}

/// Escape analysis: returns the objects that are used only to access their own fields, each with its type and its size
/// in words. A store counts as an escape unless `allows_stores`.
fn find_non_escaping_objects(
    function: &Function,
    allows_stores: bool,
) -> FxHashMap<Var, (Option<tagged::ObjectType>, usize)> {
    let mut objects = FxHashMap::default();
    let mut escaping_use_counts = function.count_uses();
    for Instruction { op, operands, result, .. } in function.iter_instructions() {
        match (*op, operands.first().and_then(|base| base.as_var())) {
            (Op::Allocate(object_type), _) if object_type != Some(tagged::ObjectType::Flonum) => {
                objects.extend(result.map(|object| (object, (object_type, operands.len()))))
            }
            (Op::Load(access) | Op::Store(access) | Op::WriteBarrier(access), Some(base)) => {
                let is_field = objects.get(&base).is_some_and(|&(object_type, word_count)| {
                    (0..word_count).any(|index| MemoryAccess::from_object_word(object_type, index) == access)
                });
                escaping_use_counts[base] -=
                    u32::from(is_field && (allows_stores || matches!(op, Op::Load(_))));
            }
            _ => {}
        }
    }
    objects.retain(|&object, _| escaping_use_counts[object] == 0);
    objects
}
