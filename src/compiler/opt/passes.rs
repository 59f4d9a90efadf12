//! The table of passes: the implementation, short name, standard title, other names and description of each.
//!
//! It also names the passes that run before and after the optimizer, so that `:passes`, `--without`, `:explain`,
//! completion and exported pages read one table.

use super::cfg::*;
use super::interprocedural::*;
use super::loops::*;
use super::scalar::*;
use super::scheme::*;
use super::{Level, PassContext};
use crate::compiler::ir::{Function, ssa};
use Pass::*;
use PassKind::*;
use enumset::{EnumSet, EnumSetType};

/// A pass of the optimizer, which rewrites the IR and can be disabled. The order is that of [`PASSES`].
#[derive(Debug, EnumSetType)]
pub enum Pass {
    SsaConstruction,
    ConstantPropagation,
    CopyPropagation,
    AlgebraicSimplification,
    ValueNumbering,
    DeadCodeElimination,
    CfgSimplification,
    JumpThreading,
    Inlining,
    TailDuplication,
    TailRecursionElimination,
    RecursiveInlining,
    GlobalPromotion,
    LoopInvariantCodeMotion,
    ValueRanges,
    DivisionByConstant,
    StoreSinking,
    IfConversion,
    LoopRotation,
    LoopVersioning,
    AddressFolding,
    StrengthReduction,
    LoopLoadElimination,
    LoopUnrolling,
    TagCheckElimination,
    KnownCalls,
    ScalarReplacement,
    TypeSpecialization,
    LoopPeeling,
    Unboxing,
}

pub type PassSet = EnumSet<Pass>;

pub struct PassInfo {
    kind: PassKind,
    /// The short name, which saved lessons and JSON contain.
    pub name: &'static str,
    /// The name that textbooks use.
    pub title: &'static str,
    /// Other standard names and abbreviations, separated by `, `.
    aliases: &'static str,
    /// One sentence on what the pass does.
    pub description: &'static str,
}

#[derive(Clone, Copy)]
enum PassKind {
    /// Rewrites the core tree of Scheme or lisp, at every level.
    SchemeFrontEnd,
    Optimizer(Pass, fn(&mut Function, &PassContext)),
    RegisterAllocation,
}

const fn define_pass(kind: PassKind, [name, title, aliases, description]: [&'static str; 4]) -> PassInfo {
    PassInfo { kind, name, title, aliases, description }
}

#[rustfmt::skip]
pub static PASSES: &[PassInfo] = &[
    define_pass(Optimizer(SsaConstruction, |function, _| ssa::construct_ssa(function)), [
        "ssa", "SSA construction",
        "static single assignment, static single assignment form, SSA form, SSA conversion, phi insertion, mem2reg",
        "Static single assignment form: gives each assignment its own variable, with a phi where control flow merges."]),
    define_pass(Optimizer(ConstantPropagation, constant_propagation::propagate_constants), [
        "constants", "sparse conditional constant propagation",
        "constant folding, constant propagation, constant folding and propagation, conditional constant propagation, \
         SCCP",
        "Constant folding and constant propagation: evaluates constant expressions at compile time, and removes the \
         branches that they decide."]),
    define_pass(Optimizer(CopyPropagation, copy_propagation::propagate_copies), [
        "copies", "copy propagation", "",
        "After a copy b = a, replaces each use of b with a, provided that neither has been assigned since."]),
    define_pass(Optimizer(AlgebraicSimplification, algebraic_simplification::simplify_expressions), [
        "algebra", "algebraic simplification",
        "algebraic identities, instruction combining, instcombine, reassociation",
        "Applies identities such as x * 1 = x, and fuses each comparison with its branch."]),
    define_pass(Optimizer(ValueNumbering, value_numbering::number_values), [
        "numbering", "global value numbering",
        "common subexpression elimination, common subexpression, common subexpressions, value numbering, redundant \
         load elimination, CSE, GCSE, GVN",
        "Common subexpression elimination: reuses the result of an equal computation, load or check that dominates \
         this one."]),
    define_pass(Optimizer(DeadCodeElimination, dead_code_elimination::eliminate_dead_code), [
        "dead-code", "dead code elimination",
        "dead code removal, DCE",
        "Deletes each instruction that has no side effect and an unused result."]),
    define_pass(Optimizer(CfgSimplification, simplification::simplify_cfg), [
        "cleanup", "CFG simplification",
        "control-flow graph simplification, control-flow simplification, simplify CFG, block merging",
        "Bypasses empty basic blocks, and merges blocks that always execute in sequence."]),
    define_pass(Optimizer(JumpThreading, jump_threading::thread_jumps), [
        "thread", "jump threading", "",
        "Redirects an edge to the target of a later branch, if that edge determines the branch's outcome."]),
    define_pass(Optimizer(Inlining, inlining::inline_calls), [
        "inline", "function inlining",
        "inlining, inline expansion, procedure inlining, procedure integration",
        "Replaces a call with a copy of the callee's body."]),
    define_pass(Optimizer(TailDuplication, tail_duplication::duplicate_return_blocks), [
        "returns", "tail duplication",
        "return duplication",
        "Copies a short return block into its predecessors, which exposes tail calls and early returns."]),
    define_pass(Optimizer(TailRecursionElimination, tail_recursion::eliminate_tail_recursion), [
        "tail-recursion", "tail-recursion elimination",
        "tail-recursion optimisation, tail-call elimination, tail-call optimisation, TRE, TCE, TCO",
        "Turns a recursive tail call into a loop. An accumulator first makes a call followed by + or * a tail call."]),
    define_pass(Optimizer(RecursiveInlining, recursive_inlining::inline_recursive_calls), [
        "self-inline", "recursive inlining",
        "self-inlining, recursion unrolling",
        "Inlines a small recursive function into itself, which removes most of its calls."]),
    define_pass(Optimizer(GlobalPromotion, global_promotion::promote_globals), [
        "globals", "register promotion",
        "scalar promotion, global promotion",
        "Keeps a global variable in a register throughout a loop in which no call can write it."]),
    define_pass(Optimizer(LoopInvariantCodeMotion, invariant_code_motion::hoist_loop_invariants), [
        "hoist", "loop-invariant code motion",
        "loop-invariant, invariant code motion, code motion, hoisting, LICM",
        "Moves a computation whose operands do not change in a loop to the loop's preheader."]),
    define_pass(Optimizer(ValueRanges, value_ranges::propagate_ranges), [
        "ranges", "value-range analysis",
        "bounds-check elimination, array bounds-check elimination, range-check elimination, range analysis, \
         value-range propagation, BCE, VRP",
        "Bounds-check elimination: computes an interval for each integer, and deletes the checks that cannot fail."]),
    define_pass(Optimizer(DivisionByConstant, division_by_constant::expand_constant_divisions), [
        "division", "division by constants",
        "division by a constant, division by constant, magic-number division",
        "Replaces a division by a constant with shifts, or with a multiplication by a scaled reciprocal."]),
    define_pass(Optimizer(StoreSinking, store_sinking::sink_stores), [
        "factor", "store sinking",
        "code hoisting, code sinking, code factoring",
        "Moves a store that both arms of a branch share to their merge block, and their shared check above the \
         branch (code hoisting)."]),
    define_pass(Optimizer(IfConversion, if_conversion::convert_branches), [
        "if-conversion", "if-conversion",
        "predication",
        "Executes both arms of a small branch and selects the result, so there is no branch to mispredict."]),
    define_pass(Optimizer(LoopRotation, rotation::rotate_loops), [
        "rotate", "loop rotation",
        "loop inversion, rotation",
        "Moves a loop's exit test to the bottom, so that an iteration executes one jump instead of two."]),
    define_pass(Optimizer(LoopVersioning, versioning::version_loops), [
        "versioning", "loop versioning", "",
        "Tests a loop's first and last index before it and, if both are in bounds, runs a copy without bounds checks."]),
    define_pass(Optimizer(AddressFolding, address_folding::fold_addresses), [
        "addressing", "address-mode folding",
        "addressing-mode folding, address folding, offset folding",
        "Moves the constant part of an index into the offset of its load or store."]),
    define_pass(Optimizer(StrengthReduction, strength_reduction::reduce_strength), [
        "strength", "induction-variable strength reduction",
        "strength reduction, loop strength reduction, operator strength reduction, LSR, OSR",
        "Replaces the arithmetic of an array index with an induction variable, which costs one addition in each \
         iteration."]),
    define_pass(Optimizer(LoopLoadElimination, load_elimination::eliminate_loop_loads), [
        "carry", "loop-carried store-to-load forwarding",
        "store-to-load forwarding, loop load elimination, predictive commoning",
        "Keeps the value that one iteration stores in a register, so that the next need not load it."]),
    define_pass(Optimizer(LoopUnrolling, unrolling::unroll_loops), [
        "unroll", "loop unrolling",
        "unrolling",
        "Duplicates a small loop's body, so that only every second iteration takes the back edge."]),
    define_pass(Optimizer(TagCheckElimination, tag_check_elimination::eliminate_tag_checks), [
        "tags", "type-check elimination",
        "tag-check elimination, type recovery",
        "Infers the possible tags of each value, and deletes the type checks that cannot fail."]),
    define_pass(Optimizer(KnownCalls, known_calls::resolve_known_calls), [
        "known", "known-call optimisation",
        "known calls, known-function optimisation, devirtualisation",
        "Devirtualisation: replaces a call through a known closure with a direct call of its code."]),
    define_pass(Optimizer(ScalarReplacement, scalar_replacement::replace_objects_with_scalars), [
        "scalars", "scalar replacement",
        "escape analysis, scalar replacement of aggregates, SRA, SROA",
        "Escape analysis finds the objects that do not escape their function, and their fields become variables."]),
    define_pass(Optimizer(TypeSpecialization, type_specialization::specialize_arithmetic), [
        "specialise", "speculative type specialisation",
        "type specialisation, specialisation, type speculation",
        "Guards each operand's type and uses machine arithmetic, with generic code as the fallback."]),
    define_pass(Optimizer(LoopPeeling, peeling::peel_loops), [
        "peel", "loop peeling",
        "peeling",
        "Copies a loop's first iteration in front of it, which makes its loop-invariant checks redundant."]),
    define_pass(Optimizer(Unboxing, unboxing::unbox_flonums), [
        "unbox", "flonum unboxing",
        "unboxing, float unboxing, allocation sinking",
        "Keeps flonums as unboxed doubles around loops, and allocates a box only where one is used."]),
    define_pass(RegisterAllocation, [
        "registers", "register allocation",
        "register assignment, regalloc, spilling, SSA destruction, out of SSA",
        "Assigns each variable a register or spills it to a stack slot, turns phis into copies (SSA destruction), and \
         orders the blocks."]),
    define_pass(SchemeFrontEnd, [
        "expansion", "macro expansion and desugaring",
        "macro expansion, desugaring",
        "Rewrites each macro use and derived form, until only a few core forms of Scheme remain."]),
    define_pass(SchemeFrontEnd, [
        "simplification", "source-level simplification",
        "fixing letrec",
        "Distinguishes primitives from calls and, from -O1, removes unnecessary lambdas and variables."]),
    define_pass(SchemeFrontEnd, [
        "assignment conversion", "assignment conversion",
        "assignment elimination, mutable variable elimination",
        "Puts each assigned local variable in a heap-allocated box, which closures can share."]),
    define_pass(SchemeFrontEnd, [
        "closure conversion", "closure conversion",
        "lambda lifting",
        "Turns each lambda into a top-level procedure, which receives its free variables in a closure or as \
         arguments."]),
    define_pass(SchemeFrontEnd, [
        "tail calls", "tail-call marking",
        "tail-call analysis, tail position",
        "Marks each call in tail position, which is then compiled as a jump."]),
];

const _: () = {
    let mut index = 0;
    while index < PassSet::variant_count() as usize {
        assert!(
            matches!(PASSES[index].kind, Optimizer(pass, _) if pass as usize == index),
            "`PASSES` must start with a row for each `Pass`, in the order of the enum"
        );
        index += 1;
    }
};

impl Pass {
    pub fn iter() -> impl Iterator<Item = Pass> {
        PassSet::all().iter()
    }

    pub fn get_info(self) -> &'static PassInfo {
        &PASSES[self as usize]
    }

    pub fn get_name(self) -> &'static str {
        self.get_info().name
    }

    pub fn get_description(self) -> &'static str {
        self.get_info().description
    }

    pub(super) fn run(self, function: &mut Function, context: &PassContext) {
        let Optimizer(_, transform) = self.get_info().kind else { unreachable!("checked at compile time") };
        transform(function, context);
    }
}

impl PassInfo {
    /// The short name, the title and the aliases, in that order.
    pub fn iter_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name, self.title].into_iter().chain(self.aliases.split_terminator(", "))
    }

    /// The title and the description as two sentences, for a view that has no heading for the title.
    pub fn format_title_and_description(&self) -> String {
        let (initial, rest) = self.title.split_at(1);
        format!("{}{rest}. {}", initial.to_uppercase(), self.description)
    }

    /// The lowest level that runs the pass.
    pub fn get_lowest_level(&self) -> Level {
        match self.kind {
            SchemeFrontEnd => Level::O0,
            Optimizer(pass, _) => pass.get_lowest_level(),
            RegisterAllocation => Level::O1,
        }
    }

    /// Returns the optimizer's pass, or an error that says why this pass cannot be switched on or off.
    pub fn to_optimizer_pass(&self) -> Result<Pass, String> {
        let reason = match self.kind {
            Optimizer(pass, _) => return Ok(pass),
            SchemeFrontEnd => "Scheme and lisp need it at every level",
            RegisterAllocation => "it always runs from -O1",
        };
        Err(format!("{} cannot be switched on or off: {reason}", self.title))
    }
}
