//! A soak test: a long, seeded session of valid inputs, errors, interrupts, `:undo` and killed processes, in mini
//! and Scheme, checked against a model of the expected state.
//!
//! `SOAK_STEPS=5000 cargo test --release --test exec soak -- --nocapture` is the full run. `SOAK_SEED` picks another session.
#![cfg(native)]

use crate::common::TempHome;
use crate::common::running_process::{Process, RunningProcess};
use fastrand::Rng;
use nix::sys::signal::Signal;
use std::collections::BTreeMap;
use std::time::Duration;

const SLOT_COUNT: usize = 4;
const MODULUS: i64 = 10_007;
/// Losing the worker together with its checkpoint process causes a replay of the whole session. That may happen
/// only in this many initial steps, or the run time would be quadratic in the step count.
const STEPS_WITH_REPLAYS: usize = 500;
/// After every checkpoint process is killed, a response waits for a replay of the whole session.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(600);

/// The input templates of one language. `#` is a placeholder for a slot index, and `@` for a number.
struct InputTemplates {
    name: &'static str,
    prelude: &'static [&'static str],
    define_variable: &'static str,
    define_function: &'static str,
    /// Assigns the variable and the array element of one slot, using the slot's function.
    update_slot: &'static str,
    /// Prints a slot's variable, element and function's result.
    print_slot: &'static str,
    /// Corrupts the state, and then evaluates the expression that replaces `?`.
    corrupt_then: &'static str,
    runtime_errors: &'static [&'static str],
    infinite_loop: &'static str,
    compile_errors: &'static [&'static str],
}

const LANGUAGES: [InputTemplates; 2] = [
    InputTemplates {
        name: "mini",
        prelude: &["var a = int_array_create(4)", "fun down(n: Int): Int { 1 + down(n + 1) / 2 }"],
        define_variable: "var v# = @",
        define_function: "fun f#(n: Int): Int { n + @ }",
        update_slot: "{ v# = f#(v# + a[#]) % 10007; a[#] = @; }",
        print_slot: "print_int(v#); print_int(a[#]); print_int(f#(0));",
        corrupt_then: "{ v# = -1; a[#] = -1; ?; }",
        runtime_errors: &[
            "1 / (v# - v#)",
            "a[4]",
            "int_array_delete(a); a[0]",
            "int_array_create(-1)",
            "down(0)",
        ],
        infinite_loop: "print_int(7); while true do {}",
        compile_errors: &["var v# = true + 1", "fun f#(n: Int): Int { unknown }", "v# = )"],
    },
    InputTemplates {
        name: "scheme",
        prelude: &["(define a (make-vector 4 (list 0)))", "(define (show x) (display x) (newline))"],
        define_variable: "(define v# @)",
        define_function: "(define (f# n) (+ n @))",
        update_slot: "(begin (set! v# (modulo (f# (+ v# (car (vector-ref a #)))) 10007)) (vector-set! a # (make-list 9000 @)))",
        print_slot: "(show v#) (show (car (vector-ref a #))) (show (f# 0))",
        corrupt_then: "(begin (set! v# -1) (set! f# car) (vector-fill! a 0) ?)",
        runtime_errors: &["(car v#)", "(vector-ref a 4)", "(error \"no\")", "(raise 'up)", "(unbound)"],
        infinite_loop: "(show 7) (let churn () (vector-set! a 0 (make-list 99 0)) (churn))",
        compile_errors: &["(define (f# n) (if))", "(begin (define v# 0) (lambda))", ")"],
    },
];

#[derive(Clone, Copy, Default)]
struct Slot {
    variable: i64,
    element: i64,
    addend: i64,
}

#[derive(Clone, Copy, Default)]
struct Model {
    current: [Slot; SLOT_COUNT],
    before_last_input: Option<[Slot; SLOT_COUNT]>,
}

struct SoakTest {
    session: RunningProcess,
    rng: Rng,
    language: usize,
    models: [Model; 2],
}

/// A kind of step: its name, its weight out of 1000, and its action.
type Step = (&'static str, u32, fn(&mut SoakTest));
const STEPS: &[Step] = &[
    ("valid input", 480, SoakTest::send_valid_input),
    ("compile error", 100, SoakTest::send_compile_error),
    ("run-time error", 120, SoakTest::send_runtime_error),
    ("interrupted loop", 50, |soak| soak.stop_loop(SoakTest::send_interrupt, "interrupted")),
    ("interrupt at any moment", 50, |soak| soak.disturb_valid_input(SoakTest::send_interrupt)),
    ("undo", 80, SoakTest::undo_input),
    ("workers killed in a loop", 30, |soak| soak.stop_loop(SoakTest::kill_workers, "killed")),
    ("workers killed at any moment", 30, |soak| soak.disturb_valid_input(SoakTest::kill_workers)),
    ("workers killed while idle", 30, |soak| soak.kill_workers()),
    ("one checkpoint killed", 25, SoakTest::kill_checkpoint),
    ("all killed", 5, SoakTest::kill_all_descendants),
];
const LATE_KILL: Step = ("one checkpoint killed between checks", 0, |soak| {
    soak.check_both_languages("the steps before a kill");
    soak.kill_checkpoint();
    soak.check_both_languages("a kill");
});

#[test]
fn preserves_state_and_leaks_no_resources() {
    let read_setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let home = TempHome::new();
    let mut soak = SoakTest::new(&home, read_setting("SOAK_SEED", 1));
    let (initial, mut peak, mut counts) = (soak.count_resources(), [0; 3], BTreeMap::new());
    let weighted: Vec<&Step> = STEPS.iter().flat_map(|step| vec![step; step.1 as usize]).collect();
    for index in 0..read_setting("SOAK_STEPS", 80) as usize {
        // Even a short run has a step of each kind.
        let (name, _, step) = match STEPS.get(index).unwrap_or(soak.rng.choice(&weighted).unwrap()) {
            ("one checkpoint killed" | "all killed", ..) if index >= STEPS_WITH_REPLAYS => &LATE_KILL,
            step => step,
        };
        *counts.entry(name).or_insert(0) += 1;
        soak.vary_settings();
        step(&mut soak);
        // A check is itself an input, so skip some: otherwise `:undo` and kills would only ever follow a check.
        if soak.rng.bool() {
            soak.check_state(&format!("step {index}, {name}"));
        }
        if index % 10 == 0 {
            let current = soak.count_resources();
            peak = std::array::from_fn(|kind| peak[kind].max(current[kind]));
            assert!(home.list_temp_files().is_empty(), "after step {index}");
        }
    }
    soak.check_both_languages("the end");
    let last = soak.count_resources();
    println!("{counts:#?}\nprocesses, and descriptors of the prompt and of any other:");
    println!("{initial:?} at first, {peak:?} at most, {last:?} at last");
    // Terminated checkpoint processes are reaped one or two inputs later, and the session log takes one descriptor.
    assert!(peak[0] <= initial[0] + 6 && peak[1] <= initial[1] + 1 && peak[2] <= initial[2] + 2);

    let processes = soak.session.get_process().list_descendants();
    assert_eq!(soak.session.wait_for_exit().status, 1);
    assert!(processes.iter().all(|process| process.has_exited()) && home.list_temp_files().is_empty());
}

impl SoakTest {
    fn new(home: &TempHome, seed: u64) -> SoakTest {
        let session = RunningProcess::spawn_with_merged_stderr(home, &["-q"]);
        let mut soak =
            SoakTest { session, rng: Rng::with_seed(seed), language: 0, models: Default::default() };
        for (language, templates) in LANGUAGES.iter().enumerate() {
            soak.switch_language(language);
            let slots = (0..SLOT_COUNT).flat_map(|slot| {
                [templates.define_variable, templates.define_function]
                    .map(|template| fill_template(template, slot, 0))
            });
            for input in templates.prelude.iter().map(|&input| input.into()).chain(slots) {
                assert_eq!(soak.send_input(&input), "");
            }
            soak.check_state("the start");
        }
        soak
    }

    fn send_valid_input(&mut self) {
        let (input, after) = self.generate_input();
        assert_eq!(self.send_input(&input), "", "{input}");
        self.commit_slots(after);
    }

    fn send_compile_error(&mut self) {
        let input = self.pick_input(self.get_templates().compile_errors);
        let response = self.send_input(&input);
        assert!(response.starts_with("error[") && !response.contains("run time"), "{input}\n{response}");
    }

    fn send_runtime_error(&mut self) {
        let failing = self.pick_input(self.get_templates().runtime_errors);
        let input = self.pick_input(&[self.get_templates().corrupt_then]).replace('?', &failing);
        let response = self.send_input(&input);
        assert!(response.starts_with("error[run time]"), "{input}\n{response}");
    }

    fn stop_loop(&mut self, stop: fn(&SoakTest), message: &str) {
        let input = self
            .pick_input(&[self.get_templates().corrupt_then])
            .replace('?', self.get_templates().infinite_loop);
        self.session.send_line(&input);
        assert_eq!(self.session.read_line_with_timeout(RESPONSE_TIMEOUT), "7");
        stop(self);
        let response = self.read_response();
        assert!(response.contains(message), "{response}");
    }

    /// Calls `disturb` at a random time during a valid input. The input may fail, but the response must then report
    /// it.
    fn disturb_valid_input(&mut self, disturb: fn(&SoakTest)) {
        let (input, after) = self.generate_input();
        self.session.send_line(&input);
        std::thread::sleep(Duration::from_micros(self.rng.u64(..15_000)));
        disturb(self);
        match self.read_response() {
            response if response.is_empty() => self.commit_slots(after),
            response => {
                assert!(
                    response.contains("interrupted") || response.contains("killed"),
                    "{input}\n{response}"
                )
            }
        }
    }

    fn undo_input(&mut self) {
        let (response, model) = (self.send_input(":undo"), &mut self.models[self.language]);
        assert_eq!(response.contains("nothing to undo"), model.before_last_input.is_none(), "{response}");
        model.current = model.before_last_input.take().unwrap_or(model.current);
    }

    fn send_interrupt(&self) {
        self.session.get_process().send_signal(Signal::SIGINT);
    }

    fn kill_workers(&self) {
        self.session
            .get_process()
            .find_live_descendants("cutaway-worker")
            .into_iter()
            .for_each(Process::kill);
    }

    fn kill_checkpoint(&mut self) {
        let (checkpoints, choice) =
            (self.session.get_process().find_live_descendants("cutaway-copy"), self.rng.u8(..));
        checkpoints.into_iter().cycle().nth(choice.into()).into_iter().for_each(Process::kill);
    }

    fn kill_all_descendants(&mut self) {
        self.session.get_process().list_descendants().into_iter().for_each(Process::kill);
    }

    fn vary_settings(&mut self) {
        match self.rng.u8(..10) {
            0 => self.switch_language(1 - self.language),
            level @ 1..=3 => assert_eq!(self.send_input(&format!(":opt {}", level - 1)), ""),
            _ => {}
        }
    }

    fn switch_language(&mut self, language: usize) {
        self.language = language;
        assert_eq!(self.send_input(&format!(":lang {}", self.get_templates().name)), "");
    }

    fn check_both_languages(&mut self, context: &str) {
        for _ in &LANGUAGES {
            self.switch_language(1 - self.language);
            self.check_state(context);
        }
    }

    fn check_state(&mut self, context: &str) {
        let prints: Vec<String> =
            (0..SLOT_COUNT).map(|slot| fill_template(self.get_templates().print_slot, slot, 0)).collect();
        let slots = self.models[self.language].current;
        let format_slot = |slot: &Slot| format!("{}\n{}\n{}\n", slot.variable, slot.element, slot.addend);
        assert_eq!(
            self.send_input(&prints.join(" ")),
            slots.iter().map(format_slot).collect::<String>(),
            "after {context}"
        );
        self.commit_slots(slots);
    }

    /// Returns a valid input, and the slots that are expected after it.
    fn generate_input(&mut self) -> (String, [Slot; SLOT_COUNT]) {
        let (index, number) = (self.rng.usize(..SLOT_COUNT), self.rng.i64(0..MODULUS));
        let (templates, mut after) = (self.get_templates(), self.models[self.language].current);
        let slot = &mut after[index];
        let template;
        (template, *slot) = match self.rng.u8(..4) {
            0 => (templates.define_variable, Slot { variable: number, ..*slot }),
            1 => (templates.define_function, Slot { addend: number, ..*slot }),
            _ => {
                let variable = (slot.variable + slot.element + slot.addend) % MODULUS;
                (templates.update_slot, Slot { variable, element: number, ..*slot })
            }
        };
        (fill_template(template, index, number), after)
    }

    fn commit_slots(&mut self, after: [Slot; SLOT_COUNT]) {
        let model = &mut self.models[self.language];
        *model = Model { current: after, before_last_input: Some(model.current) };
    }

    fn pick_input(&mut self, templates: &[&str]) -> String {
        fill_template(self.rng.choice(templates).unwrap(), self.rng.usize(..SLOT_COUNT), 0)
    }

    fn get_templates(&self) -> &'static InputTemplates {
        &LANGUAGES[self.language]
    }

    fn send_input(&mut self, input: &str) -> String {
        self.session.send_line(input);
        self.read_response()
    }

    /// Reads up to the output of `:layout`, which has no side effects and serves as a delimiter.
    fn read_response(&mut self) -> String {
        self.session.send_line(":layout");
        let lines = std::iter::repeat_with(|| self.session.read_line_with_timeout(RESPONSE_TIMEOUT));
        lines.take_while(|line| line != "layout: auto").map(|line| line + "\n").collect()
    }

    /// Returns the count of descendant processes (including zombies), the REPL's descriptor count, and the maximum
    /// descriptor count of a descendant.
    fn count_resources(&self) -> [usize; 3] {
        let (repl, descendants) = (self.session.get_process(), self.session.get_process().list_descendants());
        [
            descendants.len(),
            repl.count_open_files(),
            descendants.iter().map(|process| process.count_open_files()).max().unwrap_or(0),
        ]
    }
}

fn fill_template(template: &str, slot: usize, number: i64) -> String {
    template.replace('#', &slot.to_string()).replace('@', &number.to_string())
}
