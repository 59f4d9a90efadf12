//! The tree interpreter against CPython, on the same programs, from start to exit.

use crate::figures;
use crate::timing::{find_installed, run_for_output, time_interleaved};
use std::path::Path;
use std::process::Command;

const ITERATIONS: usize = 3;

/// The name and input size of each program. It has a `.mini` and a `.py` file in `interpreted/`, and reads the
/// size.
const PROGRAMS: [(&str, u32); 6] = [
    ("fibonacci", 29),
    ("sieve", 1_000_000),
    ("collatz", 20_000),
    ("sort", 2_000),
    ("matrix", 110),
    ("fold", 600_000),
];

pub fn run_benchmark() {
    let Some(python) = find_installed(&["python3"]) else {
        return figures::print_missing_peer("CPython", "Debian has it in python3");
    };
    for (name, size) in PROGRAMS {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/interpreted").join(name);
        let mut ours = Command::new(env!("CARGO_BIN_EXE_cutaway"));
        ours.args(["run", "--engine", "interp"]).arg(path.with_extension("mini"));
        let mut peer = Command::new(python);
        // `-E` ignores environment variables such as PYTHONUNBUFFERED, which would slow CPython.
        peer.arg("-E").arg(path.with_extension("py"));
        let input = format!("{size}\n");
        let expected = run_for_output(&mut peer, &input);
        let run_and_check = |command: &mut Command| assert_eq!(run_for_output(command, &input), expected);
        let [ours, peer] = time_interleaved(
            ITERATIONS,
            [&mut || run_and_check(&mut ours), &mut || run_and_check(&mut peer)],
        );
        figures::print_ratio(&format!("{name} / {python}"), ours, peer, Some(1.0));
    }
}
