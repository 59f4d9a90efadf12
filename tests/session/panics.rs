//! Recovery from a panic in cutaway. Fault injection exists only in debug builds.

#![cfg(debug_assertions)]

use crate::common::TempHome;
use crate::common::terminal::Terminal;

const BUG_REPORT: &str = "this is a bug in cutaway";

fn create_home_with_injected_panic(component: &str) -> TempHome {
    TempHome::new().with_env("CUTAWAY_TRIPWIRE", component).with_env("RUST_BACKTRACE", "0")
}

#[test]
fn keeps_definitions_after_panic_on_pipe() {
    for (component, engine) in [("lexer", "native"), ("optimiser", "native"), ("optimiser", "interp")] {
        let input = "var x = 40\nif true then x = 0 # tripwire\nx + 2\n";
        let result = create_home_with_injected_panic(component).run_cutaway(&["--engine", engine], input);
        assert_eq!(result.stderr.lines().count(), 2, "{result:#?}");
        assert!(
            result
                .expect_failure(2, &format!("injected panic in the {component}"))
                .ends_with("=> 42 : Int\n")
        );
    }
}

#[test]
fn exits_with_short_message_after_panic_in_subcommand() {
    let home = create_home_with_injected_panic("optimiser");
    home.write_file("a.mini", "1 # tripwire");
    for command in ["run", "show", "build", "compare", "export"] {
        let result = home.run_cutaway(&[command, "a.mini"], "");
        assert_eq!(result.stderr.lines().count(), 2, "{result:#?}");
        result.expect_failure(2, BUG_REPORT);
    }
}

#[test]
fn recovers_from_panic_in_highlighter_completer_and_explorer() {
    for component in ["lexer", "completion", "explorer"] {
        let home = create_home_with_injected_panic(component);
        let mut terminal = Terminal::spawn_at_prompt(&home, &["--views", "none"], 80, 24);
        terminal.enter_line("var total = 40");
        let screen = terminal.enter_line(if component == "explorer" {
            ":explore 1 # tripwire"
        } else {
            "1 # tripwire\t"
        });
        assert_eq!(screen.contains(BUG_REPORT), component != "completion", "{screen}");
        assert!(screen.contains("1 # tripwire") && !terminal.read_screen().alternate_screen(), "{screen}");
        assert!(terminal.enter_line("total + 2").contains("=> 42"));
        terminal.press_keys("\x04");
        assert_eq!(terminal.wait_for_exit(), 0);
        assert!(terminal.is_cooked());
    }
}
