//! Snapshots and layout properties of the panes and diagnostics.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway};
use cutaway::compiler::frontend::Language;
use cutaway::compiler::pipeline::{Options, compile_source};
use cutaway::compiler::source::Sources;
use cutaway::view::{LayoutMode, RenderOptions, Text, ViewSet, render_views};
use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

const SUM: &str = "1 + 2 * 3";
const BRANCH: &str = "if 3 < 10 then { print_int(3*7); }";
const FUNCTION: &str = "fun half(n: Int): Int { n / 2 }";

/// Returns the output of the prompt for `lines`, on a pipe of `width` columns.
fn render_session(width: usize, lines: &[&str]) -> String {
    let width = width.to_string();
    let arguments = lines.iter().flat_map(|line| ["-e", line]);
    let result = run_cutaway(&["--width", &width].into_iter().chain(arguments).collect::<Vec<_>>(), "");
    result.stdout + &result.stderr
}

/// Returns the output for the last of `lines` only.
fn render_last_input(width: usize, lines: &[&str]) -> String {
    render_session(width, lines)[render_session(width, &lines[..lines.len() - 1]).len()..].to_string()
}

fn show_program(arguments: &[&str], program: &str) -> String {
    run_cutaway(&[&["show", "-"], arguments].concat(), program).expect_success()
}

fn generate_long_program() -> String {
    let statements: String = (1000..1200).map(|number| format!("print_bool({number} < 5); ")).collect();
    format!("if false then {{ {statements}}} else {{}}; 42")
}

#[test]
fn renders_four_columns_on_wide_screen() {
    assert_snapshot!(render_session(160, &[BRANCH]));
}

#[test]
fn renders_tokens_horizontally_at_80_columns() {
    assert_snapshot!(render_session(80, &[BRANCH]));
}

#[test]
fn keeps_ir_beside_assembly_at_60_columns() {
    assert_snapshot!(render_session(60, &[BRANCH]));
}

#[test]
fn renders_stacked_layout() {
    assert_snapshot!(render_session(160, &[":layout stacked", SUM]));
}

#[test]
fn wraps_lines_in_forced_columns() {
    assert_snapshot!(render_session(60, &[":layout columns", SUM]));
}

#[test]
fn reveals_hidden_lines_in_show() {
    assert_snapshot!(render_last_input(160, &["7 / 2", ":show"]));
}

#[test]
fn shows_only_requested_function() {
    let content = render_last_input(160, &[&format!("{FUNCTION} half(9000)"), ":show half"]);
    assert!(!content.contains("9000"), "{content}");
    assert_snapshot!(content);
}

#[test]
fn marks_focus_without_color() {
    assert_snapshot!(render_last_input(160, &[SUM, ":focus 2 * 3"]));
}

#[test]
fn prints_error_after_completed_stages() {
    assert_snapshot!(render_session(80, &["1 + (2 < 3)"]));
}

#[test]
fn aligns_diagnostic_with_wide_characters() {
    let home = TempHome::new();
    home.write_file("wide.mini", "var x = 1;\r\n/* 日本語 \x1b[2J */\tx + true\r\n");
    assert_snapshot!(home.run_cutaway(&["run", "wide.mini"], "").stderr);
}

#[test]
fn trims_long_line_in_diagnostic() {
    let terms = "1 + ".repeat(5000);
    let error = run_cutaway(&["run", "-"], &format!("{terms}true + {terms}1")).stderr;
    assert!(error.contains("true") && error.len() < 1000, "{error}");
}

#[test]
fn wraps_rows_losslessly_at_every_width() {
    let name = "Q".repeat(90);
    let program = format!("{FUNCTION} var {name} = half(8); while {name} > 0 do {name} = {name} - 1");
    let count_letters = |screen: &str| screen.matches('Q').count();
    let expected_count = count_letters(&show_program(&["--width", "1000"], &program));
    for width in (20..200).step_by(7) {
        let screen = show_program(&["--width", &width.to_string()], &program);
        assert!(screen.lines().all(|row| row.width() <= width), "wider than {width}:\n{screen}");
        assert_eq!(count_letters(&screen), expected_count, "at {width}:\n{screen}");
    }
}

#[test]
fn prints_depth_instead_of_deep_indentation() {
    let tree = show_program(&["--views", "ast", "--width", "200"], &format!("{}1", "1 + ".repeat(20_000)));
    assert!(tree.contains("(depth 20000) 1"));
    assert!(tree.lines().all(|row| row.width() < 80));
}

#[test]
fn links_every_json_view_to_source() {
    let document: serde_json::Value = serde_json::from_str(&show_program(&["--json"], "1 + 234")).unwrap();
    assert_eq!(document["version"], 1);
    let views = document["views"].as_array().unwrap();
    assert_eq!(views.iter().map(|view| &view["name"]).collect::<Vec<_>>(), ["tokens", "ast", "ir", "asm"]);
    for view in views {
        let lines = view["lines"].as_array().unwrap();
        let literal = lines.iter().find(|line| line["text"].as_str().unwrap().contains("234")).unwrap();
        assert_eq!(literal["span"], serde_json::json!([4, 7]), "{view}");
    }
}

#[test]
fn colors_spans_consistently_and_distinctly() {
    let output = show_program(&["--color", "always", "--width", "160"], "111 + 222 * 333");
    let find_colors = |text: &str| -> Vec<&str> {
        let segments = output.split("\x1b[").filter_map(|segment| segment.split_once('m'));
        segments.filter(|(_, content)| content.contains(text)).map(|(color, _)| color).collect()
    };
    let [first, second, third] = ["111", "222", "333"].map(find_colors);
    for literal in [&first, &second, &third] {
        assert!(literal.len() >= 4 && literal.iter().all(|color| *color == literal[0]), "{literal:?}");
    }
    assert!(first[0] != second[0] && second[0] != third[0]);
}

#[test]
fn fits_first_examples_in_80_by_24() {
    for (name, input, expected) in
        [("projector_sum", SUM, "=> 7 : Int"), ("projector_branch", BRANCH, "\n21\n")]
    {
        let home = TempHome::new();
        let screen = Terminal::spawn_at_prompt(&home, &[], 80, 24).enter_line(input);
        let screen =
            &screen[screen.rfind(&format!("mini> {input}")).expect("the input is still on the screen")..];
        assert!(screen.contains(expected) && !screen.contains("cut to fit"), "{screen}");
        assert_snapshot!(name, screen);
    }
}

#[test]
fn truncates_long_program_around_focus() {
    let home = TempHome::new();
    home.write_file("long.mini", generate_long_program());
    let mut terminal = Terminal::spawn_at_prompt(&home, &[], 80, 24);
    let truncated = terminal.enter_line(":load long.mini");
    for expected in ["tokens", "AST", "IR", "assembly", ":show", "=> 42"] {
        assert!(truncated.contains(expected), "no {expected} in:\n{truncated}");
    }
    let focused = terminal.enter_line(":focus 1150 < 5");
    for expected in ["▸1150", "LoadIntConst(1150", "$1150"] {
        assert!(focused.contains(expected), "no {expected} in:\n{focused}");
    }
}

#[test]
fn fits_rendering_to_any_screen_size() {
    let mut sources = Sources::default();
    let source = sources.add(None, format!("{FUNCTION} var {} = half(8); {BRANCH}", "long_name_".repeat(9)));
    let options = Options { keeps_view_data: true, ..Options::new(Language::Mini) };
    let compilation = compile_source(&sources, source.id, None, &options);
    let multiplication_offset = source.text.find("3*7").unwrap();
    for (index, width) in (20..170).step_by(5).enumerate() {
        for height in [4, 9, 21, 47, 90] {
            let drawing = RenderOptions {
                height: Some(height),
                layout: LayoutMode::ALL[index % 3],
                focus: Vec::from_iter(
                    (index % 2 == 0)
                        .then(|| source.create_span(multiplication_offset..multiplication_offset + 3)),
                ),
                ..RenderOptions::new(ViewSet::default(), width)
            };
            let rows = render_views(&compilation, &sources, &drawing);
            let screen = rows.iter().map(|row| format!("{row}\n")).collect::<String>();
            let fits = rows.len() <= height && screen.lines().all(|row| row.width() <= width);
            assert!(fits && screen.contains(":show"), "{drawing:?}\n{screen}");
        }
    }
}

#[test]
fn wraps_wide_characters_by_display_width() {
    let text = "日本語のテキスト, 한국어 e\u{301}e\u{301} 🦀🦀🦀🦀🦀🦀🦀🦀🦀";
    for width in 2..40 {
        let rows: Vec<String> = Text::from_plain(text).wrap_code(width).iter().map(Text::to_string).collect();
        assert!(rows.iter().all(|row| row.width() <= width), "{width}: {rows:?}");
        assert_eq!(rows.concat().replace([' ', '↳'], ""), text.replace(' ', ""));
    }
}
