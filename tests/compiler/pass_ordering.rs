//! Checks the pass schedule of every level against the table of ordering constraints.

use cutaway::compiler::opt::ordering::{ConstraintKind, ORDERING_CONSTRAINTS, OrderingConstraint};
use cutaway::compiler::opt::{Level, Pass, list_phases};

fn build_schedule(level: Level, is_scheme: bool) -> Vec<Pass> {
    list_phases(level, is_scheme).flatten().collect()
}

fn list_schedules() -> Vec<Vec<Pass>> {
    Level::ALL
        .into_iter()
        .flat_map(|level| [false, true].map(|is_scheme| build_schedule(level, is_scheme)))
        .collect()
}

/// Returns whether `schedule` satisfies `constraint`, or `None` if it lacks either pass.
fn evaluate_constraint(constraint: &OrderingConstraint, schedule: &[Pass]) -> Option<bool> {
    let find_first = |pass| schedule.iter().position(|&scheduled| scheduled == pass);
    let find_last = |pass| schedule.iter().rposition(|&scheduled| scheduled == pass);
    Some(match constraint.kind {
        ConstraintKind::Enables => find_first(constraint.earlier)? < find_first(constraint.later)?,
        ConstraintKind::IsFollowedBy => find_last(constraint.earlier)? < find_last(constraint.later)?,
        ConstraintKind::AlwaysPrecedes => find_last(constraint.earlier)? < find_first(constraint.later)?,
    })
}

#[test]
fn satisfies_every_constraint_in_every_schedule() {
    for constraint @ OrderingConstraint { earlier, kind, later, reason } in ORDERING_CONSTRAINTS {
        let outcomes: Vec<bool> = list_schedules()
            .iter()
            .filter_map(|schedule| evaluate_constraint(constraint, schedule))
            .collect();
        assert!(!outcomes.is_empty(), "no schedule runs both {earlier:?} and {later:?}");
        assert!(!outcomes.contains(&false), "a schedule violates {earlier:?} {kind:?} {later:?}: {reason}");
    }
}

#[test]
fn rejects_two_passes_in_opposite_order() {
    for constraint in ORDERING_CONSTRAINTS {
        assert_eq!(evaluate_constraint(constraint, &[constraint.later, constraint.earlier]), Some(false));
    }
}

#[test]
fn constructs_ssa_first() {
    for schedule in list_schedules().iter().filter(|schedule| !schedule.is_empty()) {
        assert_eq!(schedule[0], Pass::SsaConstruction);
    }
}

#[test]
fn excludes_strength_reduction_from_scheme() {
    for level in Level::ALL {
        assert!(!build_schedule(level, true).contains(&Pass::StrengthReduction));
    }
}
