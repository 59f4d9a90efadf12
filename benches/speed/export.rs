//! The time to export a page of a long program, with its passes and a recorded run.

use crate::figures;
use crate::timing::{run_for_output, time_interleaved};
use std::process::Command;

/// Ten lines, with a loop and a branch.
const FUNCTION: &str = "fun walk_N(start: Int): Int {
    var n = start + N;
    var steps = 0;
    while n > 1 do {
        if n % 2 == 0 then { n = n / 2; } else { n = 3 * n + 1; }
        steps = steps + 1;
    }
    steps
}
print_int(walk_N(27));
";

pub fn run_benchmark() {
    let create_exporter = |line_count: usize| {
        let program: String =
            (0..line_count / 10).map(|number| FUNCTION.replace('N', &number.to_string())).collect();
        move || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_cutaway"));
            assert!(
                run_for_output(command.args(["export", "-", "-o", "-"]), &program).contains("data-frames")
            );
        }
    };
    let [small, large] = time_interleaved(5, [&mut create_exporter(500), &mut create_exporter(5000)]);
    figures::print_latency("500 lines", small, 1000.0);
    figures::print_ratio("5,000 lines, against 500", large, small, Some(10.0));
}
