//! Parallel move resolution: orders simultaneous moves so that none overwrites the source of a later one.
//!
//! ```text
//!     (a, b, c) = (b, a, a)      =>      c = a;  temporary = a;  a = b;  b = temporary
//! ```
//!
//! The moves are sorted topologically by their dependencies. Each cycle that remains is broken with one temporary.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// `moves` are pairs of source and destination, with distinct destinations. `get_location` identifies the storage
/// of an operand. `create_temporary` is called once for each cycle, with the source that it must hold.
pub fn sequentialize_moves<T: Clone, L: Eq + Hash>(
    mut moves: Vec<(T, T)>,
    get_location: impl Fn(&T) -> L,
    mut create_temporary: impl FnMut(&T) -> T,
) -> Vec<(T, T)> {
    moves.retain(|(source, destination)| get_location(source) != get_location(destination));
    let writers: FxHashMap<L, usize> =
        moves.iter().zip(0..).map(|((_, destination), index)| (get_location(destination), index)).collect();
    // For each move, the index of the move that overwrites its source, and so must follow it.
    let dependents: Vec<Option<usize>> =
        moves.iter().map(|(source, _)| writers.get(&get_location(source)).copied()).collect();
    let mut dependency_counts = vec![0; moves.len()];
    dependents.iter().flatten().for_each(|&dependent| dependency_counts[dependent] += 1);

    let mut sequence = Vec::new();
    let mut is_emitted = vec![false; moves.len()];
    for first in 0..moves.len() {
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| dependency_counts[index] == 0 && !is_emitted[index]) {
            is_emitted[index] = true;
            sequence.push(moves[index].clone());
            next = dependents[index].inspect(|&dependent| dependency_counts[dependent] -= 1);
        }
    }
    // Every remaining move is part of a cycle.
    for first in 0..moves.len() {
        if !is_emitted[first] {
            let (source, destination) = moves[first].clone();
            let temporary = create_temporary(&source);
            sequence.push((source, temporary.clone()));
            for index in std::iter::successors(dependents[first], |&index| dependents[index])
                .take_while(|&index| index != first)
            {
                is_emitted[index] = true;
                sequence.push(moves[index].clone());
            }
            sequence.push((temporary, destination));
        }
    }
    sequence
}
