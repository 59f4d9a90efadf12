//! Runs every command and subcommand in every language, at every level, on both engines and after each kind of
//! input. Each must succeed or report why it does not apply. The lists are parsed from the binary's help.

use crate::common::{TempHome, run_cutaway};
use std::fs::{self, File};
use std::thread;

const WIDTH: usize = 80;
/// A command without side effects, which delimits the output of each command under test.
const DELIMITER: &str = ":help quit";

struct LanguageSamples {
    language: &'static str,
    extension: &'static str,
    valid_input: &'static str,
    /// Defines `f`, if the language has definitions.
    definition: &'static str,
    compile_error: &'static str,
    runtime_error: &'static str,
    /// Terms of other languages, which must not occur in the output for this one.
    foreign_words: &'static [&'static str],
}

const TAGGED_WORDS: &[&str] = &["fixnum", "#t", "#f", "procedure", "Scheme's"];

#[rustfmt::skip]
const SAMPLES: &[LanguageSamples] = &[
    LanguageSamples { language: "mini", extension: "mini", valid_input: "1", definition: "fun f(n: Int): Bool { n < 1 }", compile_error: "1 + )", runtime_error: "1 / 0", foreign_words: TAGGED_WORDS },
    LanguageSamples { language: "scheme", extension: "scm", valid_input: "1", definition: "(define (f n) (< n 1))", compile_error: "(if)", runtime_error: "(car 1)", foreign_words: &["true", "false", "Int"] },
    LanguageSamples { language: "lisp", extension: "lisp", valid_input: "(left (pair 1 true))", definition: "(define (f n) (< n 1))", compile_error: "(if)", runtime_error: "(left 1)", foreign_words: &["fixnum", "#t", "#f", "procedure", "Load(car"] },
    LanguageSamples { language: "toy", extension: "toy", valid_input: "1;", definition: "1; 2;", compile_error: "1 + );", runtime_error: "1 / 0;", foreign_words: TAGGED_WORDS },
    LanguageSamples { language: "bob", extension: "bob", valid_input: "print 1", definition: "var f = 1", compile_error: "print )", runtime_error: "print 1 / 0", foreign_words: TAGGED_WORDS },
    LanguageSamples { language: "asm", extension: "s", valid_input: "movq $1, %rax", definition: "entry: movq $1, %rax; ret\n", compile_error: "movq $1, %rx", runtime_error: "movq 1, %rax", foreign_words: &["fixnum", "#t", "#f", "procedure", "Scheme's", "interpreter makes", "variable on"] },
    LanguageSamples { language: "ir", extension: "ir", valid_input: "x = 1; return x", definition: "f(n):\nb = n < 1\nreturn b\n", compile_error: "x = ); return x", runtime_error: "x = 1 / 0; return x", foreign_words: &["fixnum", "#t", "#f", "procedure", "Scheme's", "interpreter makes"] },
];

#[derive(Clone, Copy)]
struct Configuration<'a> {
    samples: &'static LanguageSamples,
    engine: &'a str,
    level: &'a str,
}

impl Configuration<'_> {
    fn list_flags(&self) -> Vec<String> {
        let Configuration { samples, engine, level } = self;
        format!("--lang {} --engine {engine} -O{level} --width {WIDTH}", samples.language)
            .split(' ')
            .map(String::from)
            .collect()
    }
}

/// Runs `check` in each language, on each engine and at each level, and panics with all the failures that it
/// returns.
fn check_every_configuration(check: impl Fn(Configuration) -> Vec<String> + Sync) {
    let (engines, levels) = (list_choices("engine"), list_choices("opt"));
    let check_language = |language: String| {
        let samples =
            SAMPLES.iter().find(|samples| samples.language == language).expect("each language has samples");
        let configurations = engines
            .iter()
            .flat_map(|engine| levels.iter().map(move |level| Configuration { samples, engine, level }));
        let check_and_label = |configuration: Configuration| {
            check(configuration)
                .iter()
                .map(|failure| format!("{}: {failure}", configuration.list_flags().join(" ")))
                .collect::<Vec<_>>()
        };
        configurations.flat_map(check_and_label).collect::<Vec<_>>()
    };
    let failures: Vec<String> = thread::scope(|scope| {
        let threads: Vec<_> = list_choices("lang")
            .into_iter()
            .map(|language| scope.spawn(|| check_language(language)))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

fn list_choices(command: &str) -> Vec<String> {
    let help = run_cutaway(&["-q"], &format!(":help {command}")).expect_success();
    let listed = help.lines().find_map(|line| line.strip_prefix("choices: "));
    listed.unwrap_or_default().split_whitespace().map(String::from).collect()
}

/// Lists each command, without an argument and with each kind of argument. `INPUT` and `EXTENSION` are
/// placeholders.
fn list_commands() -> Vec<String> {
    let help = run_cutaway(&["-q"], ":help").expect_success();
    let mut commands = Vec::new();
    for mut words in help.lines().filter_map(|line| line.strip_prefix(':')).map(str::split_whitespace) {
        let (name, usage) = (words.next().unwrap(), words.next().unwrap());
        let listed = list_choices(name);
        let arguments = match (name, usage) {
            ("quit", _) => continue,
            ("lang" | "help", _) => vec![""],
            ("width", _) => vec!["", "60"],
            ("show", _) => vec!["", "f"],
            ("focus", _) => vec!["", "1"],
            ("explain", _) => vec!["", "all", "ret"],
            ("passes", _) => vec!["", "f", "constants", "off hoist", "on hoist"],
            ("export", _) => vec!["page.html", "ir picture.svg", "bytes picture.svg"],
            ("save", _) => vec!["--force lesson.md", "--force saved.EXTENSION"],
            ("load", _) => vec!["valid.EXTENSION"],
            (_, "FILE|INPUT") => vec!["INPUT"],
            (_, "[INPUT]" | "[EXPR]") => vec!["", "INPUT"],
            _ if !listed.is_empty() => [""].into_iter().chain(listed.iter().map(String::as_str)).collect(),
            _ if !usage.starts_with(['[', 'F']) => vec![""],
            _ => panic!("`:{name} {usage}` needs sample arguments in `list_commands`"),
        };
        commands.extend(arguments.iter().map(|argument| format!(":{name} {argument}").trim().to_owned()));
    }
    commands
}

/// Returns the exit status, and standard output and standard error interleaved in the order of writing.
fn run_with_merged_output(home: &TempHome, arguments: &[String], input: &str) -> (Option<i32>, String) {
    let output = File::create(home.get_path("output")).unwrap();
    let mut command = home.build_command(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    command.stdin(File::open(home.write_file("input", input)).unwrap());
    let status = command.stdout(output.try_clone().unwrap()).stderr(output).status().unwrap();
    (status.code(), fs::read_to_string(home.get_path("output")).unwrap())
}

/// Describes the first defect in `response`, the output of a command or a subcommand.
fn find_output_defect(response: &str, foreign_words: &[&str]) -> Option<String> {
    let contains_word = |word: &&&str| {
        response.match_indices(**word).any(|(offset, word)| {
            let is_word_character = |character: char| character.is_alphanumeric() || "._".contains(character);
            let rest = &response[offset + word.len()..];
            // The procedure linkage table belongs to every language.
            let is_plt = rest.trim_start_matches([' ', '\n', '│']).starts_with("linkage");
            !response[..offset].ends_with(is_word_character)
                && !rest.starts_with(is_word_character)
                && !is_plt
        })
    };
    // On a pipe, errors and notes are not wrapped.
    let is_too_wide = |line: &str| {
        line.chars().count() > WIDTH && !line.starts_with("error: ") && !line.starts_with("note: ")
    };
    let is_horizontal_rule = |line: &str| line.chars().all(|character| "─┼".contains(character));
    match foreign_words.iter().chain(&["bug in cutaway", "panicked", "C compiler failed"]).find(contains_word)
    {
        _ if response.trim().is_empty() => Some("prints nothing".into()),
        Some(word) => Some(format!("prints `{word}`")),
        None if response.lines().any(is_too_wide) => Some("is too wide".into()),
        None => response
            .lines()
            .last()
            .filter(|line| is_horizontal_rule(line))
            .map(|_| "has an empty pane".into()),
    }
}

#[test]
fn runs_or_rejects_every_command() {
    let (commands, levels) = (list_commands(), list_choices("opt"));
    assert!(commands.len() > 80, "{commands:?}");
    check_every_configuration(|configuration| {
        let LanguageSamples { valid_input, definition, compile_error, runtime_error, .. } =
            configuration.samples;
        let edited = format!("{valid_input}\n:edit");
        let preceding_inputs = ["", valid_input, definition, compile_error, runtime_error, &edited];
        // The preceding inputs are distributed over the levels, with another offset for each engine.
        // `ALL_COMBINATIONS=1` runs each at every level.
        let rotation = levels.iter().position(|level| level == configuration.level).unwrap()
            + usize::from(configuration.engine == "native");
        let is_selected = |(index, _): &(usize, &str)| {
            (index + rotation) % levels.len() == 0 || std::env::var_os("ALL_COMBINATIONS").is_some()
        };
        preceding_inputs
            .into_iter()
            .enumerate()
            .filter(is_selected)
            .flat_map(|(_, preceding_input)| check_commands(configuration, preceding_input, &commands))
            .collect()
    });
}

fn check_commands(configuration: Configuration, preceding_input: &str, commands: &[String]) -> Vec<String> {
    let LanguageSamples { language, extension, valid_input, foreign_words, .. } = configuration.samples;
    let home = TempHome::new().with_env("VISUAL", "true");
    home.write_file(&format!("valid.{extension}"), valid_input);
    let mut script = format!("{preceding_input}\n");
    for command in commands {
        let expanded = command.replace("INPUT", valid_input).replace("EXTENSION", extension);
        script += &format!("{DELIMITER}\n{expanded}\n{DELIMITER}\n");
        script += &match command[1..].split(' ').next().unwrap() {
            "undo" | "reset" | "load" | "edit" => format!(":reset\n{preceding_input}\n"),
            "time" | "value" if command.contains("INPUT") => format!(":reset\n{preceding_input}\n"),
            "engine" => format!(":engine {}\n", configuration.engine),
            "opt" => format!(":opt {}\n", configuration.level),
            "width" => format!(":width {WIDTH}\n"),
            "layout" => ":layout auto\n".into(),
            "syntax" => ":syntax att\n".into(),
            // Reset the views to one that is cheap to render, whatever the command did to them.
            _ => ":views tokens\n".into(),
        };
    }
    let (status, output) = run_with_merged_output(
        &home,
        &[configuration.list_flags(), vec!["--views=tokens".into()]].concat(),
        &script,
    );
    let responses: Vec<&str> =
        output.split(&format!("{language}> {DELIMITER}\n")).skip(1).step_by(2).collect();
    assert!(
        matches!(status, Some(0..=2)) && responses.len() == commands.len(),
        "{:?} {preceding_input}\n{output}",
        configuration.list_flags()
    );

    let describe_failure = |(command, response): (&String, &str)| {
        // Skip the output of `DELIMITER` and the echo of the command.
        let response = response.splitn(4, '\n').nth(3).unwrap();
        // `:help` covers every language, and the first passes of lisp show its translation to Scheme.
        let allows_foreign_words =
            command == ":help" || command.starts_with(":passes") && *language == "lisp";
        let defect = find_output_defect(response, if allows_foreign_words { &[] } else { foreign_words });
        let defect = defect.or_else(|| is_view_missing(command, response).then(|| "omits the view".into()));
        Some(format!("after `{preceding_input}`, `{command}` {}\n{response}", defect?))
    };
    commands.iter().zip(responses).filter_map(describe_failure).collect()
}

fn is_view_missing(command: &str, response: &str) -> bool {
    let Some(view) = command.strip_prefix(':').and_then(|rest| rest.strip_suffix(" on")) else {
        return false;
    };
    let title = if view == "asm" { "assembly" } else { view };
    ![title, "views: ", "no later stages"].iter().any(|marker| response.to_lowercase().contains(marker))
}

#[test]
fn runs_or_rejects_every_subcommand() {
    let help = run_cutaway(&["--help"], "").expect_success();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let subcommands: Vec<&str> = listed.collect();
    assert!(subcommands.contains(&"run"), "{help}");
    let (levels, views) = (list_choices("opt"), list_choices("views"));
    check_every_configuration(|configuration| {
        let LanguageSamples { extension, valid_input, compile_error, runtime_error, foreign_words, .. } =
            configuration.samples;
        let level = levels.iter().position(|level| level == configuration.level).unwrap();
        let failing = [*compile_error, runtime_error, ""][level % 3];
        let (home, file) = (TempHome::new(), format!("program.{extension}"));
        let mut failures = Vec::new();
        for (program, subcommand) in [*valid_input, failing]
            .into_iter()
            .flat_map(|program| subcommands.iter().map(move |name| (program, *name)))
        {
            home.write_file(&file, program);
            let options: Vec<String> = match subcommand {
                "show" => views
                    .iter()
                    .filter(|view| *view != "none")
                    .map(|view| format!("--views={view}"))
                    .collect(),
                "build" => vec!["-S -o built.s".into(), "-o built".into()],
                "export" => vec!["-o page.html".into(), "--views=cfg -o picture.svg".into()],
                "run" | "compare" => vec![String::new()],
                _ => {
                    let usage = run_cutaway(&["help", subcommand], "").stdout;
                    assert!(
                        !usage.contains("<FILE>"),
                        "`{subcommand}` takes a program, and needs a row here"
                    );
                    continue;
                }
            };
            for options in options {
                let words =
                    [subcommand, &file].into_iter().chain(options.split_whitespace()).map(String::from);
                let (status, output) = run_with_merged_output(
                    &home,
                    &words.chain(configuration.list_flags()).collect::<Vec<_>>(),
                    "",
                );
                let may_be_silent = status == Some(0) && !["show", "compare"].contains(&subcommand);
                let defect = find_output_defect(&output, foreign_words)
                    .filter(|_| !(may_be_silent && output.is_empty()));
                let defect =
                    defect.or((!matches!(status, Some(0 | 1))).then(|| format!("exits with {status:?}")));
                failures.extend(
                    defect
                        .map(|defect| format!("`{subcommand} {options}` of `{program}` {defect}\n{output}")),
                );
            }
        }
        failures
    });
}
