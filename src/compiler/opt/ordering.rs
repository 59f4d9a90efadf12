//! The ordering constraints between passes, each with its reason. A test checks every schedule against them.
//!
//! Two more rules need no table: SSA construction is the first pass, because all the others require SSA, and
//! strength reduction never runs on Scheme, because it creates interior pointers.

use super::Pass::{self, *};

/// Relates two passes in each schedule that runs `earlier` and `later`, possibly several times.
pub struct OrderingConstraint {
    pub earlier: Pass,
    pub kind: ConstraintKind,
    pub later: Pass,
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum ConstraintKind {
    /// `earlier` runs before the first run of `later`, whose input it prepares.
    Enables,
    /// `later` runs after the last run of `earlier`, whose output it completes.
    IsFollowedBy,
    /// Every run of `earlier` precedes every run of `later`, which would destroy the patterns that `earlier` matches.
    AlwaysPrecedes,
}

use ConstraintKind::*;

const fn order_passes(
    earlier: Pass,
    kind: ConstraintKind,
    later: Pass,
    reason: &'static str,
) -> OrderingConstraint {
    OrderingConstraint { earlier, kind, later, reason }
}

#[rustfmt::skip]
pub const ORDERING_CONSTRAINTS: &[OrderingConstraint] = &[
    order_passes(AlgebraicSimplification, IsFollowedBy, DeadCodeElimination,
        "Reassociation and branch fusion bypass an instruction, but do not delete it."),
    order_passes(ConstantPropagation, IsFollowedBy, DeadCodeElimination,
        "The computations that only an unreachable block used become dead."),
    order_passes(ConstantPropagation, IsFollowedBy, CfgSimplification,
        "A folded branch is a jump, often to a block that can then be merged."),
    order_passes(ConstantPropagation, Enables, DivisionByConstant,
        "A divisor is recognized as constant only if it is a literal operand."),
    order_passes(AlgebraicSimplification, Enables, ValueRanges,
        "Range analysis reads the condition of the branch itself, so the comparison must be fused with it."),
    order_passes(KnownCalls, Enables, Inlining,
        "Only a direct call can be inlined."),
    order_passes(Inlining, Enables, ScalarReplacement,
        "An object that is passed to a call escapes."),
    order_passes(Inlining, Enables, GlobalPromotion,
        "A call that writes a global prevents its promotion in the enclosing loop, and an inlined store does not."),
    order_passes(TailDuplication, Enables, TailRecursionElimination,
        "A call is recognized as a tail call only in the block that returns its result."),
    order_passes(TailRecursionElimination, AlwaysPrecedes, RecursiveInlining,
        "Inlining a recursive call in tail position would copy the body in place of making a loop of it."),
    order_passes(TailRecursionElimination, Enables, LoopPeeling,
        "A loop in Scheme is a tail-recursive procedure until its tail calls become back edges."),
    order_passes(ValueRanges, AlwaysPrecedes, DivisionByConstant,
        "Range analysis makes a division unsigned, whose expansion is shorter, and finds none after expansion."),
    order_passes(ValueRanges, AlwaysPrecedes, LoopVersioning,
        "A check that is proved statically needs neither a guard nor a second copy of its loop."),
    order_passes(StoreSinking, Enables, IfConversion,
        "An arm that contains a store or a check cannot be executed speculatively."),
    order_passes(LoopRotation, IsFollowedBy, LoopInvariantCodeMotion,
        "An instruction that can trap is hoisted only from the header, and rotation makes the body the header."),
    order_passes(LoopRotation, Enables, LoopVersioning,
        "Versioning computes the last index from an exit test in the latch."),
    order_passes(LoopRotation, Enables, LoopLoadElimination,
        "The load must be in the header, which holds only the exit test until the loop is rotated."),
    order_passes(LoopInvariantCodeMotion, Enables, LoopVersioning,
        "A check is removed only if the array's length is loaded outside the loop."),
    order_passes(LoopInvariantCodeMotion, Enables, StrengthReduction,
        "An address is reduced only if its base is loaded outside the loop."),
    order_passes(LoopVersioning, Enables, AddressFolding,
        "An index that a bounds check reads is not folded."),
    order_passes(LoopVersioning, Enables, StrengthReduction,
        "An index that a bounds check reads is not reduced."),
    order_passes(AddressFolding, Enables, LoopLoadElimination,
        "The store and the load must have the same index variable, and differ only in their offsets."),
    order_passes(LoopVersioning, IsFollowedBy, DeadCodeElimination,
        "Versioning emits a start and a step for each candidate check, even one that it then keeps."),
    order_passes(AddressFolding, IsFollowedBy, DeadCodeElimination,
        "Folding an index leaves its addition unused."),
    order_passes(StrengthReduction, IsFollowedBy, DeadCodeElimination,
        "Reducing an index leaves its original arithmetic unused."),
    order_passes(StrengthReduction, AlwaysPrecedes, LoopUnrolling,
        "An induction variable is recognized by its single increment, and an unrolled loop has two."),
    order_passes(LoopLoadElimination, AlwaysPrecedes, LoopUnrolling,
        "Forwarding needs an induction variable, which is not recognized with the two increments of an unrolled loop."),
    order_passes(GlobalPromotion, IsFollowedBy, CopyPropagation,
        "Promotion turns each access to a global into a copy."),
    order_passes(TypeSpecialization, IsFollowedBy, TagCheckElimination,
        "Specialization guards every operand, even one whose type is already known."),
    order_passes(TypeSpecialization, Enables, ValueRanges,
        "Range analysis has rules for machine arithmetic, and none for generic arithmetic."),
    order_passes(TypeSpecialization, Enables, Unboxing,
        "Generic arithmetic boxes its result internally, and specialization makes that allocation an instruction."),
    order_passes(LoopPeeling, IsFollowedBy, TagCheckElimination,
        "Peeling makes the loop's invariant type checks redundant, but does not remove them."),
];
