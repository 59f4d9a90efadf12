//! The duration of `build -O2`, and its growth with the source size.

use crate::compiled::{PROGRAMS, create_build_command, create_gcc_command, get_source_path, has_gcc};
use crate::timing::{run_and_measure_peak_rss, run_for_output, time_interleaved};
use crate::{figures, generated};
use std::fs;
use std::process::Command;

/// The runtime archive that cutaway embeds, and links into every mini program.
const RUNTIME_ARCHIVE: &str = concat!(env!("OUT_DIR"), "/libcutaway_common.a");

/// Compares `build -O2` with the `cc` call that assembles and links the same assembly.
pub fn measure_small() {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let [assembly, executable] = ["program.s", "program"].map(|name| directory.path().join(name));
    let mut cc = Command::new("cc");
    cc.arg("-o").args([&executable, &assembly]).arg(RUNTIME_ARCHIVE);
    let ratios = PROGRAMS.map(|(name, _)| {
        run_for_output(create_build_command(&get_source_path(name, "mini"), &assembly).arg("-S"), "");
        let mut build_command = create_build_command(&get_source_path(name, "mini"), &executable);
        let [build_time, cc_time] =
            time_interleaved(15, [&mut || run_command(&mut build_command), &mut || run_command(&mut cc)]);
        figures::print_ratio(name, build_time, cc_time, None);
        (build_time.div_duration_f64(cc_time), name)
    });
    figures::print_worst("time", &ratios, Some(1.4));
}

pub fn measure_large() {
    if !has_gcc() {
        return;
    }
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let [mini, c, ours, peer] =
        ["large.mini", "large.c", "ours", "peer"].map(|name| directory.path().join(name));
    fs::write(&mini, generated::generate_many_functions(20_000))
        .expect("the temporary directory is writable");
    fs::write(&c, generated::generate_many_c_functions(20_000)).expect("the temporary directory is writable");
    let [our_time, peer_time] = time_interleaved(
        3,
        [&mut || run_command(&mut create_build_command(&mini, &ours)), &mut || {
            run_command(&mut create_gcc_command(&c, &peer))
        }],
    );
    let [ours, peer] = [ours, peer].map(|program| run_for_output(&mut Command::new(program), "100\n"));
    assert_eq!(ours, peer);
    figures::print_ratio("20,000 lines / gcc -O2", our_time, peer_time, Some(0.2));
}

/// Uses `-S`, because the fixed cost of `cc` would hide the growth of the compiler's own time.
pub fn measure_growth() {
    measure_shape_growth("many functions", generated::generate_many_functions);
    measure_shape_growth("one function", generated::generate_one_function);
    measure_shape_growth("long-lived variables", generated::generate_long_lived_variables);
}

fn measure_shape_growth(shape: &str, generate: fn(usize) -> String) {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let [mut small, mut large] = [2_000, 20_000].map(|line_count| {
        let path = directory.path().join(format!("{line_count}.mini"));
        fs::write(&path, generate(line_count)).expect("the temporary directory is writable");
        let mut command = create_build_command(&path, &path.with_extension("s"));
        command.arg("-S");
        command
    });
    let [large_time, small_time] =
        time_interleaved(5, [&mut || run_command(&mut large), &mut || run_command(&mut small)]);
    figures::print_ratio(&format!("{shape}: time"), large_time, small_time, Some(15.0));
    let [large, small] =
        [large, small].map(|mut command| run_and_measure_peak_rss(&mut command, "").1 as f64);
    figures::print_factor(&format!("{shape}: peak memory"), large / small, Some(15.0));
}

fn run_command(command: &mut Command) {
    run_for_output(command, "");
}
