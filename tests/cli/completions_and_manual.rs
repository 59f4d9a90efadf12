//! Shell completions and the manual page.

use crate::common::{RunResult, TempHome, run_cutaway};
use std::process::Command;

/// Lists the subcommands and flags in the output of `cutaway ARGUMENTS --help`.
fn list_names_in_help(arguments: &[&str]) -> Vec<String> {
    let help = run_cutaway(&[arguments, &["--help"]].concat(), "").expect_success();
    let rows = help.lines().filter(|line| line.starts_with("  ") && !line.starts_with("       "));
    let names = rows.filter_map(|row| row.split_whitespace().find(|word| !word.ends_with(',')));
    names.filter(|&name| name != "help").map(String::from).collect()
}

#[test]
fn completes_subcommands_flags_and_values_in_bash() {
    let home = TempHome::new();
    let script =
        home.write_file("cutaway.bash", home.run_cutaway(&["completions", "bash"], "").expect_success());
    let completion_script = r#"source "$0"; COMP_WORDS=(cutaway "$@"); COMP_CWORD=$#
        _cutaway cutaway "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
    let cases = [
        ("ru", "run runtime"),
        ("show --js", "--json"),
        ("--lang s", "scheme"),
        ("run --engine ", "native interp"),
        ("build --syntax ", "att intel nasm"),
        ("--notation i", "infix"),
        ("--views t", "tokens types"),
        ("--radix ", "hex binary"),
        ("-O ", "0 1 2"),
        ("--without inl", "inline"),
        ("completions z", "zsh"),
    ];
    for (command_line, expected) in cases {
        let bash = Command::new("bash")
            .args(["-c", completion_script])
            .arg(&script)
            .args(command_line.split(' '))
            .output();
        assert_eq!(RunResult::from(bash.unwrap()).expect_success().trim_end(), expected, "{command_line}");
    }
}

#[test]
fn generates_zsh_and_fish_completions_despite_invalid_settings() {
    let home = TempHome::new();
    home.write_file("config/cutaway/config.toml", "broken");
    for shell in ["zsh", "fish"] {
        let script = home.run_cutaway(&["completions", shell], "").expect_success();
        assert!(["scheme", "nasm", "heap-limit"].iter().all(|word| script.contains(word)), "{script}");
    }
    home.run_cutaway(&["completions", "no-such-shell"], "").expect_failure(2, "bash");
}

#[test]
fn lists_every_subcommand_and_flag_in_manual_page() {
    let page = run_cutaway(&["manual"], "").expect_success().replace("\\-", "-");
    assert!(page.contains(".TH CUTAWAY 1") && page.contains("EXIT STATUS"), "{page}");
    let names = list_names_in_help(&[]);
    assert!(names.len() > 20);
    for name in &names {
        let subcommand_flags = if name.starts_with('-') { Vec::new() } else { list_names_in_help(&[name]) };
        for word in subcommand_flags.iter().chain([name]) {
            assert!(page.contains(word.as_str()), "{word} of {name}");
        }
    }
}
