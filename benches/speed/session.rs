//! Whether input latency grows with the length of a session. Each function stays loaded, so `fork` copies more.

use crate::figures;
use crate::prompt::Prompt;
use crate::timing::{compute_median, measure_time};
use std::time::Duration;

/// A definition, and nine expressions that use it.
const INPUTS_PER_GROUP: u32 = 10;
const GROUPS_IN_SHORT_SESSION: i64 = 20;
const SHORT_SESSION_COUNT: i64 = 10;

/// Interleaves one long session with ten short ones.
pub fn run_benchmark() {
    let mut long = Prompt::spawn();
    let (mut long_times, mut short_times) = (Vec::new(), Vec::new());
    for session_index in 0..SHORT_SESSION_COUNT {
        let mut short = Prompt::spawn();
        for group in 0..GROUPS_IN_SHORT_SESSION {
            long_times
                .push(measure_time_per_input(&mut long, session_index * GROUPS_IN_SHORT_SESSION + group));
            short_times.push(measure_time_per_input(&mut short, group));
        }
    }
    figures::print_ratio(
        "over the whole session",
        compute_median(&long_times),
        compute_median(&short_times),
        Some(1.3),
    );
    let tail_start = long_times.len() - GROUPS_IN_SHORT_SESSION as usize;
    figures::print_ratio(
        "over its last 200 inputs",
        compute_median(&long_times[tail_start..]),
        compute_median(&short_times[tail_start..]),
        None,
    );
}

fn measure_time_per_input(prompt: &mut Prompt, group: i64) -> Duration {
    let total = measure_time(|| {
        prompt.send_input(&format!("fun add{group}(n: Int): Int {{ n + {group} }}"));
        for n in 1..i64::from(INPUTS_PER_GROUP) {
            prompt.evaluate_input(&format!("add{group}({n}) * 2"), (n + group) * 2);
        }
    });
    total / INPUTS_PER_GROUP
}
