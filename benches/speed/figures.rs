//! Prints one line for each measurement, with its target if it has one.

use std::fmt::Display;
use std::time::Duration;

pub fn print_ratio(label: &str, ours: Duration, peer: Duration, target: Option<f64>) {
    let ratio = ours.as_secs_f64() / peer.as_secs_f64();
    let figure = format!("{} / {} = {ratio:.2}×", format_milliseconds(ours), format_milliseconds(peer));
    print_line(label, &figure, &format_verdict(ratio, target, "×"));
}

pub fn print_factor(label: &str, factor: f64, target: Option<f64>) {
    print_line(label, &format!("{factor:.2}×"), &format_verdict(factor, target, "×"));
}

pub fn print_geometric_mean<Name>(label: &str, ratios: &[(f64, Name)], target: Option<f64>) {
    let mean = (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    print_factor(&format!("{label}, geometric mean"), mean, target);
}

pub fn print_worst(label: &str, ratios: &[(f64, impl Display)], target: Option<f64>) {
    let (ratio, name) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are programs");
    print_factor(&format!("{label}, worst ({name})"), *ratio, target);
}

pub fn print_megabytes(label: &str, bytes: u64, target: Option<f64>) {
    let megabytes = bytes as f64 / 1e6;
    print_line(label, &format!("{megabytes:.1} MB"), &format_verdict(megabytes, target, " MB"));
}

pub fn print_duration(label: &str, time: Duration) {
    print_line(label, &format_milliseconds(time), "");
}

pub fn print_latency(label: &str, time: Duration, target_milliseconds: f64) {
    print_line(
        label,
        &format_milliseconds(time),
        &format_verdict(time.as_secs_f64() * 1e3, Some(target_milliseconds), " ms"),
    );
}

pub fn print_missing_peer(peer: &str, help_text: &str) {
    println!("  NOT COMPARED: {peer} is not installed ({help_text})");
}

fn format_milliseconds(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}

fn format_verdict(figure: f64, target: Option<f64>, unit: &str) -> String {
    target.map_or_else(String::new, |target| {
        format!("target {target}{unit}: {}", if figure <= target { "met" } else { "MISSED" })
    })
}

fn print_line(label: &str, figure: &str, verdict: &str) {
    println!("{}", format!("  {label:<44} {figure:>30}   {verdict}").trim_end());
}
