use std::process::ExitCode;

/// The compiler's stages recurse over trees that may be nested 10,000 deep. Only touched pages use physical memory.
const STACK_BYTES: usize = 512 << 20;

fn main() -> ExitCode {
    cutaway::exec::serve_if_worker();
    if !cutaway::compiler::memory_probe::is_available(STACK_BYTES + (1 << 20)) {
        eprintln!(
            "error: out of memory: cannot allocate {} MiB for the compiler's stack\nhelp: raise `ulimit -v`",
            STACK_BYTES >> 20
        );
        return ExitCode::from(2);
    }
    stacker::grow(STACK_BYTES, cutaway::cli::main)
}
