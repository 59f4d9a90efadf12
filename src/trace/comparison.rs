//! The result of one run of `compare`.

use crate::compiler::source::Diagnostic;
use std::time::Duration;

pub struct ComparedRun {
    pub name: String,
    /// The instruction count of the compiled program, or `None` for the interpreter.
    pub instruction_count: Option<usize>,
    /// The time of the compiler's stages and of `cc`.
    pub compile_time: Duration,
    pub run_time: Duration,
    pub command: Option<String>,
    pub output: CapturedOutput,
    pub error: Option<Diagnostic>,
    /// False for `eval`, which interprets Scheme and lisp: its error spans the whole top-level form.
    pub has_exact_span: bool,
}

#[derive(Default, PartialEq, Eq)]
pub struct CapturedOutput {
    pub prefix: Vec<u8>,
    pub line_count: usize,
    pub checksum_of_rest: u64,
}

impl ComparedRun {
    /// Returns the first two of `runs` that differ in their output or their error.
    pub fn find_disagreement(runs: &[ComparedRun]) -> Option<[&ComparedRun; 2]> {
        let mut pairs = runs.iter().flat_map(|left| runs.iter().map(move |right| [left, right]));
        pairs.find(|[left, right]| !left.has_same_result(right))
    }

    fn has_same_result(&self, other: &ComparedRun) -> bool {
        let compares_spans = self.has_exact_span && other.has_exact_span;
        let get_error = |run: &ComparedRun| {
            run.error.as_ref().map(|error| (error.message.clone(), error.span.filter(|_| compares_spans)))
        };
        self.output == other.output && get_error(self) == get_error(other)
    }
}
