//! Compiles Scheme's library to assembly with cutaway's own compiler.

use super::files::{get_output_path, write_output};
use crate::compiler::pipeline;
use std::env;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

/// Set this environment variable to debug a compiler that fails on the library. Scheme can then be shown, but not run.
pub const WITHOUT_LIBRARY: &str = "CUTAWAY_WITHOUT_LIBRARY";

const OUTPUT_NAME: &str = "scheme_library.s";

/// The compiler recurses over the library's syntax trees.
const COMPILER_STACK_BYTES: usize = 256 << 20;

/// The thread returns the path of the assembly, or `None` if `WITHOUT_LIBRARY` is set.
pub fn spawn_compiler() -> JoinHandle<Option<PathBuf>> {
    let compile_if_enabled = || env::var_os(WITHOUT_LIBRARY).is_none().then(write_assembly);
    let builder = thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
    builder.spawn(compile_if_enabled).expect("the build script can spawn a thread")
}

fn write_assembly() -> PathBuf {
    // This executable contains both the compiler and the library's source, so an output newer than it is up to date.
    let read_mtime = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let output = get_output_path(OUTPUT_NAME);
    if read_mtime(&output) > read_mtime(&env::current_exe().expect("the build script has a path")) {
        return output;
    }
    let assembly = pipeline::compile_library().unwrap_or_else(|error| {
        panic!("Scheme's library does not compile (set {WITHOUT_LIBRARY} to build without it):\n{error}")
    });
    write_output(OUTPUT_NAME, &assembly)
}
