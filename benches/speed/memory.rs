//! The memory use of a session: idle, after 20,000 inputs, and at its peak.

use crate::figures;
use crate::prompt::Prompt;
use crate::timing::{compute_median, measure_time};
use std::fs;
use std::time::Duration;

pub fn measure_idle() {
    let mut prompt = Prompt::spawn();
    prompt.evaluate_input("1 + 2 * 3", 7);
    print_memory(&prompt, Some(20.0));
}

pub fn measure_endurance() {
    let mut prompt = Prompt::spawn();
    let times: Vec<Duration> = (0..20_000)
        .map(|n| measure_time(|| prompt.evaluate_input(&format!("{n} * 3 + 1"), n * 3 + 1)))
        .collect();
    figures::print_duration("an input among the first 1,000", compute_median(&times[..1000]));
    figures::print_duration("an input among the last 1,000", compute_median(&times[times.len() - 1000..]));
    print_memory(&prompt, None);
}

/// The label, source and target in megabytes of each program. Each evaluates to 0.
const SCHEME_PROGRAMS: [(&str, &str, Option<f64>); 3] = [
    (
        "200 million short-lived pairs",
        "(define (churn n pair) (if (= n 0) (car pair) (churn (- n 1) (cons (- n 1) n)))) (churn 200000000 #f)",
        Some(100.0),
    ),
    (
        "100 million mutual tail calls",
        "(define (ping n) (if (= n 0) 0 (pong (- n 1)))) (define (pong n) (ping (- n 1))) (ping 100000000)",
        Some(100.0),
    ),
    (
        "a recursion one million deep",
        "(define (zeros n) (if (= n 0) '() (cons 0 (zeros (- n 1))))) (car (zeros 1000000))",
        None,
    ),
];

/// Measures at the prompt's default `-O0`, where no optimization can eliminate the allocations.
pub fn measure_scheme() {
    for (label, program, target) in SCHEME_PROGRAMS {
        let mut prompt = Prompt::spawn_with_language("scheme");
        prompt.evaluate_input(program, 0);
        let read_peak_bytes =
            |process_id| read_proc_field(process_id, "status", "VmHWM:").unwrap_or(0) * 1024;
        figures::print_megabytes(
            label,
            list_process_tree(prompt.get_process_id()).into_iter().map(read_peak_bytes).sum(),
            target,
        );
    }
}

/// The processes share most of their pages, so the sum of their resident set sizes is an overestimate.
fn print_memory(prompt: &Prompt, target: Option<f64>) {
    let processes = list_process_tree(prompt.get_process_id());
    let sum_field =
        |field: &str| processes.iter().map(|&process_id| read_memory_bytes(process_id, field)).sum();
    figures::print_megabytes("REPL, worker and checkpoints: proportional size", sum_field("Pss:"), target);
    figures::print_megabytes("the same, counting shared pages in each", sum_field("Rss:"), None);
}

fn list_process_tree(process_id: u32) -> Vec<u32> {
    let entries = fs::read_dir("/proc").expect("/proc is mounted");
    let process_ids = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children = process_ids
        .filter(|&candidate| read_proc_field(candidate, "status", "PPid:") == Some(process_id.into()));
    children.flat_map(list_process_tree).chain([process_id]).collect()
}

/// Reads the field `name` of `smaps_rollup` in bytes. Returns 0 for a checkpoint process that has just exited.
fn read_memory_bytes(process_id: u32, name: &str) -> u64 {
    read_proc_field(process_id, "smaps_rollup", name).unwrap_or(0) * 1024
}

fn read_proc_field(process_id: u32, file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{process_id}/{file}")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
