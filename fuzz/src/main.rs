//! Every fuzz target, in one binary since linking is slow. `FUZZ_TARGET` names the one to run; `fuzz/run` sets it.
//!
//! A case is a text followed by a few bytes that choose the settings.

#![no_main]

mod case;
mod checks;
mod language;
mod lesson;
mod prompt;

use case::FuzzCase;
use cutaway::compiler::frontend::Language;
use cutaway::system::ToolError;
use cutaway::toolchain;
use std::sync::LazyLock;

/// The stack size that the `cutaway` binary uses.
const STACK_BYTES: usize = 512 << 20;

type Target = Box<dyn Fn(FuzzCase) + Send + Sync>;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    assert!(
        matches!(toolchain::build_shared_object("", Default::default()), Err(ToolError::UnsupportedHost)),
        "build with CUTAWAY_WITHOUT_NATIVE, so that no fuzzed text is assembled or run as native code"
    );
    match std::env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "lesson" => Box::new(lesson::run_case),
        "prompt" => Box::new(prompt::run_case),
        name => {
            let language = Language::from_name(name).expect("FUZZ_TARGET is a language, lesson or prompt");
            Box::new(move |case| language::run_case(language, case))
        }
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(case) = FuzzCase::new(bytes) {
        stacker::grow(STACK_BYTES, || TARGET(case));
    }
});
