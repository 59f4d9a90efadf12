//! Executables from `build -O2`, with their bounds checks, against gcc's from the same algorithms in C.

use crate::figures;
use crate::prompt::create_cutaway_command;
use crate::timing::{find_installed, run_for_output, time_interleaved};
use std::path::{Path, PathBuf};
use std::process::Command;

const ITERATIONS: usize = 5;

/// The name and input size of each program. It has a `.mini` and a `.c` file in `compiled/`, and reads the size.
pub const PROGRAMS: [(&str, u32); 15] = [
    ("fibonacci", 39),
    ("takeuchi", 11),
    ("queens", 12),
    ("quicksort", 1_500_000),
    ("insertion", 35_000),
    ("mergesort", 1_500_000),
    ("knapsack", 4_500),
    ("edit_distance", 8_000),
    ("sieve", 50_000),
    ("collatz", 700_000),
    ("digits", 7_000_000),
    ("primes", 1_000_000),
    ("matrix", 150),
    ("life", 220),
    ("bytecode", 8_000_000),
];

/// Held-out programs, which measure how the optimizer generalizes. No pass may be tuned to them.
const UNTUNED_PROGRAMS: [(&str, u32); 4] = [
    ("untuned/heapsort", 1_000_000),
    ("untuned/shortest_paths", 550),
    ("untuned/union_find", 20_000),
    ("untuned/partitions", 75),
];

pub fn run_benchmark() {
    compare_with_gcc(&PROGRAMS);
}

pub fn measure_untuned() {
    compare_with_gcc(&UNTUNED_PROGRAMS);
}

fn compare_with_gcc(programs: &[(&str, u32)]) {
    if !has_gcc() {
        return;
    }
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let [ours, peer] = ["ours", "peer"].map(|name| directory.path().join(name));
    let mut ratios = Vec::new();
    for &(name, size) in programs {
        run_for_output(&mut create_build_command(&get_source_path(name, "mini"), &ours), "");
        run_for_output(&mut create_gcc_command(&get_source_path(name, "c"), &peer), "");
        let input = format!("{size}\n");
        let expected = run_for_output(&mut Command::new(&peer), &input);
        let run_and_check = |program: &Path| {
            assert_eq!(run_for_output(&mut Command::new(program), &input), expected, "{name}")
        };
        let [ours, peer] =
            time_interleaved(ITERATIONS, [&mut || run_and_check(&ours), &mut || run_and_check(&peer)]);
        figures::print_ratio(name, ours, peer, None);
        ratios.push((ours.div_duration_f64(peer), name));
    }
    figures::print_geometric_mean("time", &ratios, Some(1.1));
    figures::print_worst("time", &ratios, Some(2.0));
}

pub fn get_source_path(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/compiled").join(name).with_extension(extension)
}

pub fn create_build_command(source: &Path, output: &Path) -> Command {
    let mut command = create_cutaway_command();
    command.args(["build", "-O2"]).arg(source).arg("-o").arg(output);
    command
}

/// With `-fwrapv`, C's integers wrap as mini's do.
pub fn create_gcc_command(source: &Path, output: &Path) -> Command {
    let mut command = Command::new("gcc");
    command.args(["-O2", "-fwrapv", "-Wall", "-Wextra"]).arg(source).arg("-o").arg(output);
    command
}

/// Whether gcc is installed. Prints a notice if it is not.
pub fn has_gcc() -> bool {
    let is_installed = find_installed(&["gcc"]).is_some();
    if !is_installed {
        figures::print_missing_peer("gcc", "Debian has it in gcc");
    }
    is_installed
}
