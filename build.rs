//! Compiles the runtime into the binary, so that it is never compiled at run time: the C and the assembly with
//! `cc`, and Scheme's library with cutaway's own compiler, which this script includes as a module.

#![allow(dead_code, unused_imports, reason = "only the path from Scheme to assembly is needed here")]
#![allow(clippy::enum_variant_names, reason = "the library exports the enums that are private here")]

#[path = "src/toolchain/c_prototypes.rs"]
mod c_prototypes;
#[path = "src/compiler/mod.rs"]
mod compiler;

mod build {
    pub mod files;
    pub mod libc_prototypes;
    pub mod objects;
    pub mod runtime_constants;
    pub mod scheme_library;
    pub mod unicode_tables;
}

use build::files::{self, has_extension, write_output};
use build::{libc_prototypes, objects, runtime_constants, scheme_library, unicode_tables};
use std::env;
use std::path::{Path, PathBuf};

/// Set this environment variable to build as for a host that cannot run the generated assembly.
const WITHOUT_NATIVE: &str = "CUTAWAY_WITHOUT_NATIVE";

fn main() {
    println!("cargo::rustc-check-cfg=cfg(native)");
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-changed=history");
    for variable in [WITHOUT_NATIVE, scheme_library::WITHOUT_LIBRARY, "CI"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let runtime = root.join("runtime");
    let is_native = is_target_supported() && env::var_os(WITHOUT_NATIVE).is_none();

    let library_thread = scheme_library::spawn_compiler();
    let mut sources = collect_runtime_sources(&runtime);
    sources.extend(is_native.then(|| libc_prototypes::write_table(&runtime)));
    let runtime_objects = is_native.then(|| objects::compile_sources(&sources));
    let library = Vec::from_iter(library_thread.join().expect("Scheme's library must compile"));

    files::write_file_table("runtime_files.rs", &[sources, library.clone()].concat());
    files::write_file_table("lesson_files.rs", &files::list_files(&root.join("history"), &["md"]));
    if let Some(mut all_objects) = runtime_objects {
        println!("cargo::rustc-cfg=native");
        all_objects.extend(objects::compile_sources(&library));
        objects::link_into_worker(&all_objects, &runtime.join("exports.list"));
        objects::write_executable_archives(&all_objects, &runtime);
    }
}

fn is_target_supported() -> bool {
    let read_target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    read_target("ARCH") == "x86_64" && read_target("OS") == "linux"
}

/// Returns the C, the headers and the assembly of `runtime`, and the generated headers.
fn collect_runtime_sources(runtime: &Path) -> Vec<PathBuf> {
    let mut sources = files::list_files(runtime, &["c", "h", "s"]);
    for source in sources.iter_mut().filter(|source| has_extension(source, &["s"])) {
        *source = runtime_constants::write_assembly_with_constants(source);
    }
    sources.push(write_output("runtime_constants.h", &runtime_constants::generate_header()));
    sources.push(write_output("unicode_tables.h", &unicode_tables::generate_header()));
    sources
}
