//! The side effects of each operation, and the memory that it reads and writes.

use super::{AliasClass, BinaryOp, Callee, FunctionId, GlobalId, Instruction, Op, RuntimeFunction};
use oxc_index::IndexSlice;
use std::ops::{BitOr, BitOrAssign};

/// A set of memory locations: one bit for each alias class, and the rest for globals, several of which may share a
/// bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AliasSet(u64);

impl AliasSet {
    pub const NONE: AliasSet = AliasSet(0);
    pub const ALL: AliasSet = AliasSet(u64::MAX);
    pub const CAPACITY: usize = 64;
    const CLASS_BIT_COUNT: u32 = 16;

    pub fn from_class(class: AliasClass) -> AliasSet {
        AliasSet(1 << class as u32)
    }

    pub fn from_global(global: GlobalId) -> AliasSet {
        AliasSet(1 << (AliasSet::CLASS_BIT_COUNT + global.raw() % (u64::BITS - AliasSet::CLASS_BIT_COUNT)))
    }

    pub fn overlaps(self, other: AliasSet) -> bool {
        self.0 & other.0 != 0
    }

    /// The index of each set bit, which is below `CAPACITY`.
    pub fn iter_indices(self) -> impl Iterator<Item = usize> {
        let without_lowest = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
        let remaining_bits = std::iter::successors(Some(self.0), without_lowest);
        remaining_bits.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

impl BitOr for AliasSet {
    type Output = AliasSet;

    fn bitor(self, other: AliasSet) -> AliasSet {
        AliasSet(self.0 | other.0)
    }
}

impl BitOrAssign for AliasSet {
    fn bitor_assign(&mut self, other: AliasSet) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// The memory that a load reads.
    pub reads: AliasSet,
    pub writes: AliasSet,
    /// The operation may raise a run-time error, but does so deterministically for given operands.
    pub can_trap: bool,
    /// The operation may perform I/O, trigger a garbage collection or not terminate.
    pub has_side_effects: bool,
    /// Each execution of the operation returns a new object.
    pub allocates: bool,
}

impl Effects {
    /// Whether the operation must execute even if its result is unused.
    pub fn is_observable(self) -> bool {
        self.can_trap || self.has_side_effects || self.writes != AliasSet::NONE
    }

    /// Whether the operation has no effect, and its result depends only on its operands.
    pub fn is_pure(self) -> bool {
        !self.is_observable() && !self.allocates && self.reads == AliasSet::NONE
    }
}

/// The memory that a call of each function may write. A function without an entry may write any.
pub type CalleeWrites = IndexSlice<FunctionId, [AliasSet]>;

impl Instruction {
    pub fn get_effects(&self) -> Effects {
        self.get_effects_with_callees(IndexSlice::from_slice(&[]))
    }

    pub fn get_effects_with_callees(&self, callees: &CalleeWrites) -> Effects {
        let no_effects = Effects::default();
        let make_call_effects =
            |writes| Effects { writes, can_trap: true, has_side_effects: true, ..no_effects };
        match self.op {
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) => Effects {
                can_trap: matches!(self.operands[1].as_constant(), None | Some(0 | -1)),
                ..no_effects
            },
            Op::Copy
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Compare(_)
            | Op::Select(_)
            | Op::LoadFunction(_) => no_effects,
            Op::Float(_) | Op::Call(Callee::Math(_)) => no_effects,
            Op::Generic(_) => Effects { can_trap: true, ..no_effects },
            Op::Allocate(_) => Effects { allocates: true, ..no_effects },
            Op::CheckHeap | Op::WriteBarrier(_) | Op::Address => {
                Effects { has_side_effects: true, ..no_effects }
            }
            Op::Load(access) if access.class.is_immutable() => no_effects,
            Op::Load(access) => Effects { reads: AliasSet::from_class(access.class), ..no_effects },
            Op::Store(access) => Effects { writes: AliasSet::from_class(access.class), ..no_effects },
            Op::LoadGlobal(global) => Effects { reads: AliasSet::from_global(global), ..no_effects },
            Op::StoreGlobal(global) => Effects { writes: AliasSet::from_global(global), ..no_effects },
            Op::Check(..) => Effects { can_trap: true, ..no_effects },
            Op::Call(Callee::Function(id)) => {
                make_call_effects(callees.get(id).copied().unwrap_or(AliasSet::ALL))
            }
            Op::Call(Callee::Runtime(RuntimeFunction::ArraySet)) => {
                make_call_effects(AliasSet::from_class(AliasClass::ArrayElement))
            }
            Op::Call(Callee::Runtime(RuntimeFunction::ArrayDelete)) => make_call_effects(
                AliasSet::from_class(AliasClass::ArrayLength)
                    | AliasSet::from_class(AliasClass::ArrayElements),
            ),
            Op::Call(Callee::Runtime(_) | Callee::Eqv) => make_call_effects(AliasSet::NONE),
            Op::Call(_) => make_call_effects(AliasSet::ALL),
        }
    }

    /// Whether the instruction may execute on a path where the program would not have executed it. An operation that
    /// is safe only because of a preceding branch or check is not speculatable.
    pub fn is_speculatable(&self) -> bool {
        match self.op {
            Op::Load(access) => matches!(access.class, AliasClass::ArrayLength | AliasClass::ArrayElements),
            Op::Binary(BinaryOp::DivideUnsigned | BinaryOp::RemainderUnsigned) => {
                self.operands[1].as_constant().is_some_and(|divisor| divisor != 0)
            }
            Op::Call(_) => false,
            _ => self.get_effects().is_pure(),
        }
    }
}
