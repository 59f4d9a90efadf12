//! The optimization levels.

/// Selects the schedule of passes. Results never depend on it, except for the maximum recursion depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Level {
    /// No optimization, for readability: each variable has a stack slot.
    #[default]
    O0,
    /// The scalar optimizations, and register allocation.
    O1,
    /// Every pass that applies to the language.
    O2,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::O0, Level::O1, Level::O2];
    pub const HIGHEST: Level = Level::O2;

    /// The digit that follows `-O`.
    pub fn get_name(self) -> &'static str {
        match self {
            Level::O0 => "0",
            Level::O1 => "1",
            Level::O2 => "2",
        }
    }
}
