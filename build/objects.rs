//! Compiles the runtime's sources, and archives the objects for the worker and for standalone executables.

use super::files::{get_file_name, has_extension};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

pub struct Object {
    source: PathBuf,
    path: PathBuf,
}

impl Object {
    fn has_source_name(&self, name: &str) -> bool {
        get_file_name(&self.source) == name
    }
}

/// Compiles the C and the assembly among `sources`. The directory of each header is on the include path, because
/// an `#include` names only the file, as the flat directory of `cutaway runtime` requires.
pub fn compile_sources(sources: &[PathBuf]) -> Vec<Object> {
    let (headers, sources): (Vec<_>, Vec<_>) = sources.iter().partition(|path| has_extension(path, &["h"]));
    let mut build = cc::Build::new();
    // Without debug information, gdb steps over the runtime's functions in a user's program.
    build.std("gnu11").opt_level(2).debug(false).force_frame_pointer(false);
    build.includes(headers.iter().filter_map(|header| header.parent()).collect::<BTreeSet<_>>());
    build.warnings(true).extra_warnings(true).warnings_into_errors(env::var_os("CI").is_some());
    let paths = build.files(&sources).compile_intermediates();
    sources.into_iter().cloned().zip(paths).map(|(source, path)| Object { source, path }).collect()
}

/// Links everything but `main.c` into the binary, and exports the symbols that the file `exports` lists.
pub fn link_into_worker(objects: &[Object], exports: &Path) {
    prepare_archive(objects, |object| !object.has_source_name("main.c"))
        // Most of the runtime is referenced only by objects loaded later, so the linker must not drop any member.
        .link_lib_modifier("+whole-archive")
        .compile("cutaway_runtime");
    println!("cargo::rustc-link-arg-bins=-Wl,--dynamic-list={}", exports.display());
}

/// Writes the archives that `cutaway build` links. Scheme's runtime is large, so the other languages link an archive
/// without it.
pub fn write_executable_archives(objects: &[Object], runtime: &Path) {
    let is_linked = |object: &Object| !object.has_source_name("worker_libc.c");
    let is_for_scheme = |object: &Object| {
        object.source.starts_with(runtime.join("scheme"))
            || get_file_name(&object.source).starts_with("scheme_")
    };
    prepare_archive(objects, |object| is_linked(object) && !is_for_scheme(object))
        .cargo_metadata(false)
        .compile("cutaway_common");
    prepare_archive(objects, is_linked).cargo_metadata(false).compile("cutaway_whole");
}

fn prepare_archive(objects: &[Object], is_member: impl Fn(&Object) -> bool) -> cc::Build {
    let mut build = cc::Build::new();
    build.objects(objects.iter().filter(|object| is_member(object)).map(|object| &object.path));
    build
}
