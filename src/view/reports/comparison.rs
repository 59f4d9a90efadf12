//! The report of `compare`: bar charts of code size and time, whether the runs agree, and the program's output.

use crate::trace::ComparedRun;
use crate::view::text::{Text, TextStyle};
use std::time::Duration;

const MAX_OUTPUT_LINES: usize = 4;
const NAME_WIDTH: usize = 9;
const VALUE_WIDTH: usize = 11;
const MAX_BAR_WIDTH: usize = 56;
const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// A bar's length, in any unit, and the text beside it.
type Measurement = (f64, String);

pub fn render_comparison(runs: &[ComparedRun], width: usize) -> Vec<Text> {
    let available_width = width.saturating_sub(NAME_WIDTH + VALUE_WIDTH + 1).clamp(1, MAX_BAR_WIDTH);
    let count_instructions = |run: &ComparedRun| {
        run.instruction_count.map_or((0.0, "none".into()), |count| (count as f64, count.to_string()))
    };
    let mut rows = render_bar_chart("instructions", runs, available_width, count_instructions);
    rows.extend(render_bar_chart("compile time", runs, available_width, |run| {
        convert_to_milliseconds(run.compile_time)
    }));
    rows.extend(render_bar_chart("run time", runs, available_width, |run| {
        convert_to_milliseconds(run.run_time)
    }));
    match ComparedRun::find_disagreement(runs) {
        None => rows.extend(render_common_result(runs)),
        Some(pair) => rows.extend(render_first_difference(pair)),
    }
    rows
}

fn render_bar_chart(
    title: &str,
    runs: &[ComparedRun],
    available_width: usize,
    measure: impl Fn(&ComparedRun) -> Measurement,
) -> Vec<Text> {
    let measurements: Vec<Measurement> = runs.iter().map(measure).collect();
    let max_value = measurements.iter().map(|(size, _)| *size).fold(f64::MIN_POSITIVE, f64::max);
    let mut rows = vec![Text::from_styled(title, TextStyle::Title)];
    for ((run, (size, text)), color_index) in runs.iter().zip(measurements).zip(0..) {
        // Round up, so that a small nonzero value has a visible bar.
        let eighths = (size / max_value * (8 * available_width) as f64).ceil() as usize;
        let mut row = Text::from_plain(&format!("  {}", run.name));
        row.pad_to_width(NAME_WIDTH).push(&format!("{text:>VALUE_WIDTH$} "), TextStyle::Plain);
        row.push(&("█".repeat(eighths / 8) + PARTIAL_BLOCKS[eighths % 8]), TextStyle::SpanColor(color_index));
        rows.push(row.trim_end());
    }
    rows
}

fn convert_to_milliseconds(time: Duration) -> Measurement {
    let milliseconds = time.as_secs_f64() * 1e3;
    (milliseconds, format!("{milliseconds:.3} ms"))
}

fn render_common_result(runs: &[ComparedRun]) -> Vec<Text> {
    let output = &runs[0].output;
    let count = output.line_count;
    let output_summary = match count {
        0 => "no output".into(),
        1 => "1 line of output".into(),
        _ => format!("{count} lines of output"),
    };
    let error_suffix = if runs[0].error.is_some() { ", then the same error" } else { "" };
    let mut verdict = Text::from_styled(&format!("all {} runs agree", runs.len()), TextStyle::Value);
    verdict.push(&format!(": {output_summary}{error_suffix}"), TextStyle::Plain);

    let mut rows = vec![verdict];
    let text = String::from_utf8_lossy(&output.prefix);
    rows.extend(text.lines().take(MAX_OUTPUT_LINES).map(|line| Text::from_plain(&format!("  {line}"))));
    if count > MAX_OUTPUT_LINES {
        rows.push(Text::from_styled(&format!("  … {} more", count - MAX_OUTPUT_LINES), TextStyle::Dim));
    }
    rows
}

/// Describes both `runs` at the first output line where they differ.
fn render_first_difference(runs: [&ComparedRun; 2]) -> Vec<Text> {
    let [left, right] = runs.map(|run| String::from_utf8_lossy(&run.output.prefix));
    let common = left.lines().zip(right.lines()).take_while(|(left, right)| left == right).count();
    let mut verdict = Text::from_styled("the runs differ", TextStyle::Error);
    verdict.push(&format!(" at line {} of the output", common + 1), TextStyle::Plain);
    let rows = runs.iter().zip([&left, &right]).map(|(run, text)| {
        let behavior = match (text.lines().nth(common), &run.error) {
            (Some(line), _) => format!("prints {line}"),
            _ if run.output.line_count > common => "prints more than is kept, and differs in that".into(),
            (None, Some(error)) => format!("fails: {}", error.message),
            (None, None) => "ends".into(),
        };
        let mut row = Text::from_plain(&format!("  {}", run.name));
        row.pad_to_width(NAME_WIDTH).push(&behavior, TextStyle::Plain);
        row
    });
    std::iter::once(verdict).chain(rows).collect()
}
