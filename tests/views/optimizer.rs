//! The optimizer's views: levels, pass diffs, the control-flow graph and live ranges.

use crate::common::terminal::Terminal;
use crate::common::{TempHome, run_cutaway};
use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

const CONSTANT_BRANCH: &str = "{ var x = 10; var y = 1 + x; if y > 7 then print_int(y); }";
const LOOP: &str = "fun f(n: Int) { while n > 0 do { if n < 5 then print_int(n); n = n - 1; } }";
const HIGH_REGISTER_PRESSURE: &str = "fun mix(a: Int, b: Int): Int { (a + b) * ((a - b) * (a * b + a)) }";

fn run_session(flags: &str, lines: &[&str]) -> String {
    let arguments: Vec<&str> = flags.split_whitespace().collect();
    let result = run_cutaway(&arguments, &lines.join("\n"));
    result.stdout + &result.stderr
}

fn show_program(flags: &str, program: &str) -> String {
    run_cutaway(&["show", "-"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>(), program)
        .expect_success()
}

#[test]
fn shows_pass_diffs_of_constant_branch() {
    assert_snapshot!(run_session("--views none --width 80", &[CONSTANT_BRANCH, ":passes"]));
}

#[test]
fn counts_instructions_on_level_change_without_running() {
    let screen = run_session("--views asm", &["1 + 2 * 3", ":opt 1"]);
    assert!(screen.ends_with("-O0 → -O1: 15 → 2 instructions (not run again)\n"), "{screen}");
    assert_eq!(
        run_session("-q", &[CONSTANT_BRANCH, ":opt 2", ":regs 3", ":opt", ":regs"]),
        "11\nlevel: -O2\nregisters: 3\n"
    );
}

#[test]
fn toggles_selects_and_lists_passes() {
    let run_commands = |lines: &[&str]| run_session("-q -O1", &[&[LOOP, CONSTANT_BRANCH], lines].concat());
    assert!(run_commands(&[":passes"]).contains("constants ─"));
    assert!(!run_commands(&[":passes off constants", ":passes"]).contains("constants ─"));
    assert_eq!(
        run_commands(&[":passes off constants", ":passes on constants", ":passes"]),
        run_commands(&[":passes"])
    );
    assert!(!run_commands(&[":passes cleanup"]).contains("constants ─"));
    assert!(run_commands(&[":passes f"]).contains("Phi("));
    assert!(run_commands(&[":passes off hoist", ":passes list"]).contains(" off "));
    assert!(run_commands(&[":passes off ssa", ":passes"]).contains("ssa is off"));
    assert!(run_commands(&[":passes off hoists"]).contains("there is no pass `hoists`"));
    assert!(run_commands(&[":passes g"]).contains("no function `g`"));
    assert!(run_commands(&[":regs 2"]).contains("from 3 to 14"));
}

#[test]
fn shows_passes_of_every_input_with_flag() {
    let screen = run_session("--passes -O1 --views none", &["1 + 2", "3 * 4"]);
    assert_eq!(screen.matches("constants ─").count(), 2, "{screen}");
    assert!(screen.ends_with("=> 12 : Int\n"), "{screen}");
}

#[test]
fn links_json_diffs_and_diagrams_to_source() {
    let json = show_program("-O1 --passes --json --views cfg,live", "read_int() * (2 + 3)");
    let document: serde_json::Value = serde_json::from_str(&json).unwrap();
    let views = document["views"].as_array().unwrap();
    assert_eq!(views.iter().map(|view| &view["name"]).collect::<Vec<_>>(), ["cfg", "live", "passes"]);
    for view in views {
        let mut lines = view["lines"].as_array().unwrap().iter();
        let multiplication = lines.find(|line| line["text"].as_str().unwrap().contains("Call(*")).unwrap();
        assert_eq!(multiplication["span"][0], 0, "{view}");
    }
}

#[test]
fn includes_instructions_in_standalone_cfg() {
    assert_snapshot!(show_program("--views cfg --notation infix", LOOP));
}

#[test]
fn aligns_diagrams_with_code() {
    assert_snapshot!(run_session("-O1 --views cfg,ir,live,asm --width 160", &[LOOP]));
}

#[test]
fn shows_live_ranges_without_register_allocation() {
    assert_snapshot!(show_program("--views live --notation infix", HIGH_REGISTER_PRESSURE));
}

#[test]
fn shows_spill_under_register_limit_at_80_columns() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["-O1", "--views", "ir,live,asm"], 80, 24);
    assert!(!terminal.enter_line(HIGH_REGISTER_PRESSURE).contains("x1 (%rsp)"));
    terminal.enter_line(":regs 3");
    let screen = terminal.wait_for_text("instructions");
    assert!(screen.contains("mini> :regs 3") && screen.contains("x1 (%rsp)"), "{screen}");
}

#[test]
fn hides_ast_for_cfg_at_80_columns() {
    let home = TempHome::new();
    let mut terminal = Terminal::spawn_at_prompt(&home, &["-O1"], 80, 24);
    terminal.enter_line(LOOP);
    terminal.enter_line(":cfg");
    let screen = terminal.wait_for_text("tokens, AST and some lines of code folded");
    assert!(screen.contains("mini> :cfg") && screen.contains("╭─▶") && screen.contains("╰──"), "{screen}");
}

#[test]
fn fits_diagrams_to_every_width() {
    let nested =
        format!("fun g(n: Int) {{ {} print_int(n); {} }}", "while n > 0 do { ".repeat(30), "}".repeat(30));
    let many_live_values = format!("{}1{}", "read_int() + (".repeat(60), ")".repeat(60));
    let program = format!("{LOOP} {nested} {many_live_values}");
    let wide = show_program("--views cfg,ir,live --width 1000", &program);
    assert!(
        wide.lines().all(|row| row.width() < 150) && wide.contains("▶L") && wide.contains("(no bar)"),
        "{wide}"
    );
    for (width, views) in (20..160).step_by(20).zip(["all", "cfg", "live"].iter().cycle()) {
        let screen = show_program(&format!("-O1 --passes --views {views} --width {width}"), &program);
        assert!(screen.lines().all(|row| row.width() <= width), "wider than {width}:\n{screen}");
    }
}

#[test]
fn marks_inlined_code_of_focused_call() {
    use cutaway::compiler::frontend::Language;
    use cutaway::compiler::opt::Level;
    use cutaway::compiler::{pipeline, source};
    use cutaway::view::{RenderOptions, render_views};
    let text = "fun square(n: Int): Int { n * n } square(read_int()) + 1";
    let mut sources = source::Sources::default();
    let id = sources.add(None, text.into()).id;
    let options = pipeline::Options {
        level: Level::O2,
        keeps_view_data: true,
        ..pipeline::Options::new(Language::Mini)
    };
    let focus = vec![source::Span::new(id, text.rfind("square").unwrap()..text.rfind(" +").unwrap())];
    let drawing = RenderOptions { focus, ..RenderOptions::new("ir".parse().unwrap(), 80) };
    let rows = render_views(&pipeline::compile_source(&sources, id, None, &options), &sources, &drawing);
    let has_mark =
        |part| rows.iter().map(ToString::to_string).find(|row| row.contains(part)).unwrap().starts_with('▸');
    assert!(has_mark("Call(*") && !has_mark("Call(+"));
}
