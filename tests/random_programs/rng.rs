//! The seeded random number generator of the program generators.

pub trait SeededRng {
    fn get_state_mut(&mut self) -> &mut u64;

    /// SplitMix64. It is implemented here so that a seed generates the same program with any version of a library.
    fn next_u64(&mut self) -> u64 {
        let state = self.get_state_mut();
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn sample_integer_below(&mut self, limit: u64) -> u64 {
        self.next_u64() % limit
    }

    fn sample_integer_between(&mut self, min: u64, max: u64) -> u64 {
        min + self.sample_integer_below(max - min + 1)
    }

    fn sample_bool(&mut self, percent: u64) -> bool {
        self.sample_integer_below(100) < percent
    }

    fn choose_item<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.sample_integer_below(choices.len() as u64) as usize].clone()
    }
}
