//! Use-before-initialization analysis: finds the globals that a function may use before their declaration
//! executes.
//!
//! ```text
//! print_int(f());  var g = 1;  fun f(): Int { g }
//! ```
//!
//! Only those globals need a run-time check. A function is assumed to execute from the first top-level item
//! that references it, directly or transitively.

use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// `Symbol` identifies a function or a variable.
pub struct InitializationAnalysis<Symbol> {
    references: FxHashMap<Symbol, Vec<Symbol>>,
    /// The top level's references and declarations, in execution order.
    events: Vec<TopLevelEvent<Symbol>>,
}

enum TopLevelEvent<Symbol> {
    PossibleCall(Symbol),
    Declaration(Symbol),
}

impl<Symbol> Default for InitializationAnalysis<Symbol> {
    fn default() -> Self {
        InitializationAnalysis { references: FxHashMap::default(), events: Vec::new() }
    }
}

impl<Symbol: Copy + Eq + Hash> InitializationAnalysis<Symbol> {
    pub fn record_reference(&mut self, user: Symbol, used: Symbol) {
        self.references.entry(user).or_default().push(used);
    }

    pub fn record_top_level_use(&mut self, function: Symbol) {
        self.events.push(TopLevelEvent::PossibleCall(function));
    }

    pub fn record_declaration(&mut self, variable: Symbol) {
        self.events.push(TopLevelEvent::Declaration(variable));
    }

    pub fn find_early_uses(&self) -> Vec<Symbol> {
        let mut reachable = FxHashSet::default();
        let mut early_uses = Vec::new();
        for event in &self.events {
            match *event {
                TopLevelEvent::Declaration(variable) => early_uses.extend(reachable.get(&variable)),
                TopLevelEvent::PossibleCall(function) => {
                    let mut worklist = vec![function];
                    while let Some(next) = worklist.pop() {
                        if reachable.insert(next) {
                            worklist.extend(self.references.get(&next).into_iter().flatten());
                        }
                    }
                }
            }
        }
        early_uses
    }
}
