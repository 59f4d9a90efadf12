//! Instruction selection for the operations that only Scheme uses: its calls, its heap and its numbers.

mod calls;
mod heap;
mod numbers;
mod safepoints;
