//! The latency of every command and view, in every language, on programs of 1, 200 and 2,000 lines.

use crate::figures;
use crate::prompt::Prompt;
use crate::stepper::Screen;
use crate::timing::{compute_median, measure_time};
use std::fs;
use std::time::Duration;

const ONE_LINE_TARGET_MILLISECONDS: f64 = 50.0;
const MAX_GROWTH: f64 = 15.0;
/// Growth ratios of times below this are dominated by noise.
const MIN_COMPARED_TIME: Duration = Duration::from_millis(20);
const LINE_COUNTS: [usize; 3] = [1, 200, 2000];
const SESSION_COUNT: usize = 3;
const VIEWS: [&str; 9] = ["tokens", "ast", "types", "cfg", "ir", "live", "asm", "bytes", "all"];

struct Language {
    name: &'static str,
    extension: &'static str,
    one_line: &'static str,
    /// A long program repeats this fragment, with a new number for each `_K`, and ends with `epilogue`.
    fragment: &'static str,
    epilogue: &'static str,
}

#[rustfmt::skip]
const LANGUAGES: [Language; 6] = [
    Language { name: "mini", extension: "mini", one_line: "if 3 < 10 then 6 * 7 else 0",
               fragment: include_str!("fragments/fragment.mini.in"), epilogue: "total_0" },
    Language { name: "scheme", extension: "scm", one_line: "(map (lambda (x) (* x x)) '(1 2 3))",
               fragment: include_str!("fragments/fragment.scm.in"), epilogue: "answer_0" },
    Language { name: "lisp", extension: "lisp", one_line: "(let ((x 3)) (pair x (add1 x)))",
               fragment: include_str!("fragments/fragment.lisp.in"), epilogue: "(chain_0 9)" },
    Language { name: "toy", extension: "toy", one_line: "1 + 2 * 3",
               fragment: include_str!("fragments/fragment.toy.in"), epilogue: "" },
    Language { name: "bob", extension: "bob", one_line: "print 3 * 7",
               fragment: include_str!("fragments/fragment.bob.in"), epilogue: "" },
    Language { name: "asm", extension: "s", one_line: "entry: mov $3, %eax; ret",
               fragment: include_str!("fragments/fragment.s.in"), epilogue: "entry: jmp sum_0" },
];

pub fn run_benchmark() {
    for language in &LANGUAGES {
        let mut rows: Vec<(String, [Duration; 3])> = Vec::new();
        for level in ["-O0", "-O2"] {
            let [one, short, long] = LINE_COUNTS
                .map(|line_count| measure_medians(language, &language.generate_program(line_count), level));
            let build_row = |(index, (command, _)): (usize, &(String, Duration))| {
                (format!("{level} {command}"), [one[index].1, short[index].1, long[index].1])
            };
            rows.extend(one.iter().enumerate().map(build_row));
        }
        for (index, line_count) in LINE_COUNTS.into_iter().enumerate() {
            let (command, times) =
                rows.iter().max_by_key(|(_, times)| times[index]).expect("there are commands");
            let label = format!("{}, {line_count}: slowest is {command}", language.name);
            match line_count {
                1 => figures::print_latency(&label, times[index], ONE_LINE_TARGET_MILLISECONDS),
                _ => figures::print_duration(&label, times[index]),
            }
        }
        let slow = rows.iter().filter(|(_, [.., long])| *long >= MIN_COMPARED_TIME);
        let growth: Vec<_> =
            slow.map(|(command, [_, short, long])| (long.div_duration_f64(*short), command)).collect();
        figures::print_worst(&format!("{}, growth", language.name), &growth, Some(MAX_GROWTH));
    }
}

fn measure_medians(language: &Language, program: &str, level: &str) -> Vec<(String, Duration)> {
    let sessions: Vec<_> = (0..SESSION_COUNT).map(|_| time_session(language, program, level)).collect();
    let compute_command_median =
        |index: usize| compute_median(&sessions.iter().map(|times| times[index].1).collect::<Vec<_>>());
    sessions[0]
        .iter()
        .enumerate()
        .map(|(index, (command, _))| (command.clone(), compute_command_median(index)))
        .collect()
}

fn time_session(language: &Language, program: &str, level: &str) -> Vec<(String, Duration)> {
    let directory = tempfile::tempdir().expect("a temporary directory can be created");
    let file = format!("p.{}", language.extension);
    fs::write(directory.path().join(&file), program).expect("the temporary directory is writable");
    let mut prompt = Prompt::spawn_in_directory(directory.path(), &["--lang", language.name, level]);
    prompt.run_command(":vars");
    let mut times = Vec::new();
    let mut time_command = |command: &str, label: &str| {
        times.push((label.to_owned(), measure_time(|| prompt.run_command(command))))
    };
    language.list_commands(&file, level).iter().for_each(|command| time_command(command, command));
    for view in VIEWS {
        time_command(&format!(":views {view}"), &format!(":views {view}"));
        time_command(":show", &format!(":show of {view}"));
    }
    [":views tokens,ast,ir,asm", ":edit", ":undo", ":reset"]
        .iter()
        .for_each(|command| time_command(command, command));
    assert!(prompt.wait_for_success(), "a command failed in {}", language.name);

    for command in [":step", ":explore"] {
        let mut screen = Screen::spawn_at_prompt(&file, program, &["--lang", language.name, level]);
        times.push((format!("{command} screen"), measure_time(|| screen.open_full_screen(command))));
    }
    times
}

impl Language {
    fn generate_program(&self, line_count: usize) -> String {
        if line_count == 1 {
            return format!("{}\n", self.one_line);
        }
        let number_fragment = |number: usize| {
            let mut text = String::new();
            for (index, part) in self.fragment.split("_K").enumerate() {
                let separator = if text.ends_with(char::is_alphanumeric) { "_" } else { "" };
                text.extend((index > 0).then(|| format!("{separator}{number}")));
                text += part;
            }
            text
        };
        (0..line_count / self.fragment.lines().count()).map(number_fragment).collect::<String>()
            + self.epilogue
            + "\n"
    }

    /// Lists the commands that apply to this language, except those that select views.
    fn list_commands(&self, file: &str, level: &str) -> Vec<String> {
        const COMMON_COMMANDS: &str = ":export a.html, :save a.md, :show, :focus 3, :focus, :syntax intel, :syntax att, \
            :notation infix, :notation course, :layout stacked, :layout auto, :width 100, :width 160, :theme dark, \
            :regs 14, :explain, :explain idivq, :step, :vars, :cc, :time, :help, :export ast a.svg";
        let mut commands = vec![format!(":load {file}"), format!(":opt {level}")];
        commands.extend(COMMON_COMMANDS.split(", ").map(String::from));
        if self.name != "asm" {
            commands.extend([":passes", ":export cfg b.svg"].map(String::from));
            commands.extend([format!(":compare {file}"), format!(":save a.{}", self.extension)]);
        }
        commands.extend(matches!(self.name, "scheme" | "lisp").then(|| ":value".into()));
        commands
    }
}
