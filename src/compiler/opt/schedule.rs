//! The schedule: which passes each level runs, and in what order. `ordering.rs` gives the reasons for the order.

use super::Level;
use super::Pass::{self, *};

/// Groups of passes, in order. Every function completes a phase before any starts the next, and the analyses of the
/// whole module, such as callee effects and type predictions, are recomputed for each phase.
type Phase = &'static [&'static [Pass]];

/// Each of these passes creates opportunities for the others, and they clean up after most of the remaining passes.
#[rustfmt::skip]
const SIMPLIFY: &[Pass] = &[
    ConstantPropagation, CopyPropagation, AlgebraicSimplification,
    ValueNumbering, DeadCodeElimination, CfgSimplification,
];

const O1: &[Phase] = &[&[&[SsaConstruction], SIMPLIFY, SIMPLIFY]];

#[rustfmt::skip]
const O2: &[Phase] = &[
    // Calls. Each function is simplified before its callers decide whether to inline it.
    &[
        &[SsaConstruction],
        SIMPLIFY,
        &[Inlining, CopyPropagation, AlgebraicSimplification, Inlining, JumpThreading],
        SIMPLIFY,
        &[TailDuplication, TailRecursionElimination, CopyPropagation, RecursiveInlining],
    ],
    // Loops.
    &[
        &[GlobalPromotion, CopyPropagation, LoopInvariantCodeMotion],
        SIMPLIFY,
        &[ValueRanges, DivisionByConstant, AlgebraicSimplification, ValueNumbering, DeadCodeElimination],
        &[CfgSimplification, StoreSinking, IfConversion, CfgSimplification],
        &[LoopRotation, CopyPropagation, LoopInvariantCodeMotion, TailDuplication],
        SIMPLIFY,
        &[LoopVersioning, DeadCodeElimination, AddressFolding, DeadCodeElimination],
        &[StrengthReduction, ValueNumbering, LoopLoadElimination, LoopUnrolling],
        SIMPLIFY,
    ],
];

const SCHEME_O1: &[Phase] = &[&[&[SsaConstruction], SIMPLIFY, &[TagCheckElimination], SIMPLIFY]];

/// No pass here may create an interior pointer, which the garbage collector could not update.
#[rustfmt::skip]
const SCHEME_O2: &[Phase] = &[
    // Calls.
    &[
        &[SsaConstruction],
        SIMPLIFY,
        &[KnownCalls, Inlining, CopyPropagation, ValueNumbering],
        &[KnownCalls, Inlining, CopyPropagation, TagCheckElimination, JumpThreading],
        SIMPLIFY,
        &[TagCheckElimination, ScalarReplacement, TailDuplication, TailRecursionElimination],
        &[CopyPropagation, RecursiveInlining, CopyPropagation],
    ],
    // Arithmetic and loops.
    &[
        &[TypeSpecialization, CopyPropagation, ConstantPropagation, TagCheckElimination, KnownCalls],
        &[CfgSimplification, GlobalPromotion, CopyPropagation, LoopPeeling, CopyPropagation, TagCheckElimination],
        SIMPLIFY,
        &[KnownCalls, JumpThreading, CopyPropagation, TagCheckElimination, ValueRanges, DivisionByConstant],
        SIMPLIFY,
        &[Unboxing, CopyPropagation, IfConversion, CfgSimplification],
        &[LoopRotation, CopyPropagation, TailDuplication, TagCheckElimination],
        SIMPLIFY,
        &[AddressFolding, DeadCodeElimination],
    ],
];

/// Returns the passes of each phase at `level`. `is_scheme` selects the schedule for tagged values.
pub fn list_phases(level: Level, is_scheme: bool) -> impl Iterator<Item = Vec<Pass>> {
    let phases = match (level, is_scheme) {
        (Level::O0, _) => &[],
        (Level::O1, false) => O1,
        (Level::O1, true) => SCHEME_O1,
        (Level::O2, false) => O2,
        (Level::O2, true) => SCHEME_O2,
    };
    phases.iter().map(|phase| phase.concat())
}

impl Pass {
    /// The lowest level that runs the pass, in any language.
    pub fn get_lowest_level(self) -> Level {
        let is_scheduled = |&level: &Level| {
            list_phases(level, false).chain(list_phases(level, true)).any(|phase| phase.contains(&self))
        };
        Level::ALL.into_iter().find(is_scheduled).expect("every pass is in a schedule")
    }
}
