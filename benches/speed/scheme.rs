//! Compares Scheme executables with Chez's whole-program compilation, and with their own time at ten times the input
//! size.
//!
//! Each program reads its input size, which its header comment specifies. Start-up time is subtracted from every
//! measurement.

use crate::figures;
use crate::prompt::create_cutaway_command;
use crate::timing::{find_installed, run_and_measure_peak_rss, run_for_output, time_interleaved};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

const ITERATIONS: usize = 3;
const STARTUP_ITERATIONS: usize = 15;
const EMPTY_PROGRAM: &str = "(display (read))";

pub fn measure_tuned() {
    compare_with_chez("scheme");
}

/// Measures the held-out programs. No pass may be tuned to them, or they no longer predict the speed of other
/// programs.
pub fn measure_untuned() {
    compare_with_chez("scheme-untuned");
}

fn compare_with_chez(directory: &str) {
    let Some(chez) = find_installed(&["chezscheme", "chez"]) else {
        return figures::print_missing_peer("Chez Scheme", "Debian has it in chezscheme");
    };
    let our_startup = Executable::compile_with_cutaway(EMPTY_PROGRAM).measure_startup();
    let peer_startup = Executable::compile_with_chez(chez, EMPTY_PROGRAM).measure_startup();
    let (mut time_ratios, mut memory_ratios) = (Vec::new(), Vec::new());
    for Program { name, source, size } in load_programs(directory) {
        let (mut ours, mut peer) =
            (Executable::compile_with_cutaway(&source), Executable::compile_with_chez(chez, &source));
        let expected = peer.run_with_size(size);
        let run_and_check =
            |executable: &mut Executable| assert_eq!(executable.run_with_size(size), expected, "{name}");
        let [our_time, peer_time] = time_interleaved(
            ITERATIONS,
            [&mut || run_and_check(&mut ours), &mut || run_and_check(&mut peer)],
        );
        let (our_time, peer_time) = (our_time.saturating_sub(our_startup), peer_time - peer_startup);
        figures::print_ratio(&format!("{name} / {chez}"), our_time, peer_time, None);
        time_ratios.push((our_time.div_duration_f64(peer_time), name.clone()));
        memory_ratios.push((ours.peak_memory as f64 / peer.peak_memory as f64, name));
    }
    figures::print_geometric_mean("time", &time_ratios, Some(0.8));
    figures::print_worst("time", &time_ratios, Some(2.0));
    figures::print_worst("peak memory", &memory_ratios, Some(2.0));
}

/// Linear growth gives 10×, and quadratic 100×. The target allows for a logarithmic factor and for cache effects.
pub fn measure_growth() {
    let startup = Executable::compile_with_cutaway(EMPTY_PROGRAM).measure_startup();
    for Program { name, source, size } in load_programs("growth") {
        let (mut large, mut small) =
            (Executable::compile_with_cutaway(&source), Executable::compile_with_cutaway(&source));
        let times = time_interleaved(
            ITERATIONS,
            [&mut || drop(large.run_with_size(size * 10)), &mut || drop(small.run_with_size(size))],
        );
        let [large, small] = times.map(|time| time.saturating_sub(startup));
        figures::print_ratio(&format!("{name}, {} / {size}", size * 10), large, small, Some(25.0));
    }
    let Program { source, size, .. } = Program::from_file(&get_bench_path("factorial.scm"));
    let mut factorial = Executable::compile_with_cutaway(&source);
    let [time] =
        time_interleaved(ITERATIONS, [&mut || assert_eq!(factorial.run_with_size(size).len(), 16_326)]);
    figures::print_duration(&format!("(fact {size}), from start to exit"), time);
}

struct Program {
    name: String,
    source: String,
    size: u64,
}

impl Program {
    fn from_file(path: &Path) -> Program {
        let source = fs::read_to_string(path).expect("the program is readable");
        let size = source.lines().find_map(|line| line.strip_prefix("; size: ")?.parse().ok());
        let name = path.file_stem().expect("the path has a file name").to_string_lossy().into();
        Program { name, size: size.expect("the program has a `; size:` header"), source }
    }
}

fn get_bench_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed").join(name)
}

fn load_programs(directory: &str) -> Vec<Program> {
    let entries = fs::read_dir(get_bench_path(directory)).expect("the benchmark directory exists");
    let mut programs: Vec<Program> = entries
        .map(|entry| Program::from_file(&entry.expect("the directory entry is readable").path()))
        .collect();
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    programs
}

struct Executable {
    command: Command,
    /// The peak resident set size over all runs so far, in kilobytes.
    peak_memory: i64,
    _directory: TempDir,
}

impl Executable {
    fn compile_with_cutaway(source: &str) -> Executable {
        Executable::compile(source, |source, compiled| {
            run_for_output(
                create_cutaway_command().args(["build", "-O2"]).arg(source).arg("-o").arg(compiled),
                "",
            );
            Command::new(compiled)
        })
    }

    fn compile_with_chez(chez: &str, source: &str) -> Executable {
        Executable::compile(source, |source, compiled| {
            run_for_output(
                Command::new(chez).arg("--script").args([&get_bench_path("chez.ss"), source, compiled]),
                "",
            );
            let mut command = Command::new(chez);
            command.arg("--program").arg(compiled);
            command
        })
    }

    fn compile(source: &str, compile: impl FnOnce(&Path, &Path) -> Command) -> Executable {
        let directory = TempDir::new().expect("a temporary directory can be created");
        let path = directory.path().join("program.scm");
        fs::write(&path, source).expect("the temporary directory is writable");
        Executable {
            command: compile(&path, &directory.path().join("program")),
            peak_memory: 0,
            _directory: directory,
        }
    }

    fn measure_startup(mut self) -> Duration {
        let [time] = time_interleaved(STARTUP_ITERATIONS, [&mut || assert_eq!(self.run_with_size(0), "0")]);
        time
    }

    /// Runs the executable with `size` as its input, and returns its output.
    fn run_with_size(&mut self, size: u64) -> String {
        let (output, peak) = run_and_measure_peak_rss(&mut self.command, &format!("{size}\n"));
        self.peak_memory = self.peak_memory.max(peak);
        output
    }
}
