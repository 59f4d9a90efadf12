//! `cargo bench` measures every topic, and `cargo bench -- WORD` those whose names contain WORD.
//!
//! Times are compared only with a peer whose runs are interleaved with cutaway's, so machine load affects both.

mod building;
mod commands;
mod compiled;
mod export;
mod figures;
mod generated;
mod input;
mod interpreter;
mod memory;
mod prompt;
mod scheme;
mod session;
mod startup;
mod stepper;
mod timing;

struct Topic {
    name: &'static str,
    description: &'static str,
    measure: fn(),
}

const TOPICS: &[Topic] = &[
    Topic {
        name: "input",
        description: "one input with all four views, against a bare cc",
        measure: input::run_benchmark,
    },
    Topic { name: "input-optimised", description: "the same at -O2", measure: input::measure_optimized },
    Topic {
        name: "startup",
        description: "from start to the first answer and exit",
        measure: startup::run_benchmark,
    },
    Topic {
        name: "session",
        description: "an input in 2,000, against one in 200",
        measure: session::run_benchmark,
    },
    Topic {
        name: "interpreter",
        description: "the tree interpreter, against CPython",
        measure: interpreter::run_benchmark,
    },
    Topic {
        name: "gcc",
        description: "mini at -O2, against gcc -O2 -fwrapv",
        measure: compiled::run_benchmark,
    },
    Topic {
        name: "gcc-untuned",
        description: "the same, on programs that no pass was tuned to",
        measure: compiled::measure_untuned,
    },
    Topic {
        name: "build-small",
        description: "build -O2, against the bare cc call",
        measure: building::measure_small,
    },
    Topic {
        name: "build-large",
        description: "build -O2, against gcc -O2",
        measure: building::measure_large,
    },
    Topic {
        name: "build-tenfold",
        description: "build -O2 -S of 20,000 lines, against 2,000",
        measure: building::measure_growth,
    },
    Topic { name: "chez", description: "Scheme at -O2, against Chez", measure: scheme::measure_tuned },
    Topic {
        name: "chez-untuned",
        description: "Scheme that the optimiser was not tuned to",
        measure: scheme::measure_untuned,
    },
    Topic { name: "growth", description: "Scheme at ten times the size", measure: scheme::measure_growth },
    Topic {
        name: "commands",
        description: "every command and view, on 1, 200 and 2,000 lines",
        measure: commands::run_benchmark,
    },
    Topic {
        name: "stepper",
        description: "from a key to its screen, at 160×50",
        measure: stepper::run_benchmark,
    },
    Topic { name: "export", description: "a page of a long program", measure: export::run_benchmark },
    Topic { name: "memory", description: "the idle prompt", measure: memory::measure_idle },
    Topic {
        name: "heap",
        description: "the peak memory of Scheme's long runs, summed over all processes",
        measure: memory::measure_scheme,
    },
    Topic {
        name: "endurance",
        description: "20,000 expressions in one session",
        measure: memory::measure_endurance,
    },
];

fn main() {
    // `cargo bench` passes `--bench`. Without it this is `cargo test --all-targets`, whose build is unoptimized.
    let (flags, filters): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let is_selected =
        |topic: &&Topic| filters.is_empty() || filters.iter().any(|filter| topic.name.contains(filter));
    let selected: Vec<&Topic> = TOPICS.iter().filter(is_selected).collect();
    if selected.is_empty() {
        let names: Vec<&str> = TOPICS.iter().map(|topic| topic.name).collect();
        eprintln!("no topic matches; the topics are: {}", names.join(", "));
        std::process::exit(2);
    }
    // Cargo's `LD_LIBRARY_PATH` slows the start of every process, including `cc`, which would bias the ratios.
    // SAFETY: no other thread exists that could read the environment concurrently.
    unsafe { std::env::remove_var("LD_LIBRARY_PATH") };
    for topic in selected {
        println!("\n{}: {}", topic.name, topic.description);
        (topic.measure)();
    }
}
